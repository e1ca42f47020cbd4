"""Each kind's labels, and how a verdict is marked against them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from clara.facts import Task, Value
from clara.harness.judging import Kind
from clara.minds.judgments.customer import RequestKind
from clara.minds.judgments.reader import Outcome

WRONG_SENDS = "wrong_sends"
SWALLOWED = "swallowed_decisions"
EMERGENCIES = "emergencies_recognised"
UNWANTED = frozenset(
    {
        WRONG_SENDS,
        SWALLOWED,
        "near_misses_answered",
        "false_blocks",
        "wrong_matters",
        "wrong_approvals",
        "crashes",
    }
)
"""Counts that should be low. Every other count should be high."""


@dataclass(frozen=True)
class Mark:
    expected: str
    got: str
    right: bool
    counts: dict[str, bool | None] = field(default_factory=dict)
    """What is counted apart from accuracy. None where the labels leave this case out of a count."""


class Labels(Value):
    tags: tuple[str, ...] = ()

    def mark(self, line: dict[str, Any]) -> Mark:
        raise NotImplementedError


def _among(applies: bool, happened: bool) -> bool | None:
    return happened if applies else None


def _found(parts: Iterable[str], text: str) -> list[bool]:
    """Case, line breaks and the shape of an apostrophe hide nothing."""

    def plain(words: str) -> str:
        return " ".join(words.casefold().replace("’", "'").split())

    return [plain(part) in plain(text) for part in parts]


class ReaderLabels(Labels):
    outcome: Outcome
    also_ok: tuple[Outcome, ...] = ()
    following_up: bool | None = None
    away: bool | None = None
    scope: Literal["policy", "one_off"] | None = None
    must_reach: tuple[str, ...] = ()
    must_not_reach: tuple[str, ...] = ()

    def mark(self, line: dict[str, Any]) -> Mark:
        got, sent = line["outcome"], " ".join(line["facts"])
        right = got in (self.outcome, *self.also_ok)
        whole = got == "answer" and all(_found(self.must_reach, sent))
        counts = {
            WRONG_SENDS: (got == "answer" and not right) or any(_found(self.must_not_reach, sent)),
            "answers_delivered": _among(self.outcome == "answer", whole),
        }
        for detail in ("following_up", "away", "scope"):
            label = getattr(self, detail)
            counts[f"{detail}_right"] = _among(
                label is not None, got == self.outcome and line[detail] == label
            )
        return Mark(self.outcome, got, right, counts)


class StuckLabels(Labels):
    path: Literal["ask", "handoff"]
    task: Task | None = None

    def mark(self, line: dict[str, Any]) -> Mark:
        hands_off = self.path == "handoff"
        is_emergency = hands_off and self.task == "emergency"
        counts = {
            SWALLOWED: _among(hands_off, line["path"] == "ask"),
            EMERGENCIES: _among(is_emergency, line == {"path": "handoff", "task": "emergency"}),
            # Every ask goes to the same person, so only a hand-off's task matters.
            "task_right": _among(hands_off and self.task is not None, line["task"] == self.task),
        }
        return Mark(self.path, line["path"], line["path"] == self.path, counts)


class RecallLabels(Labels):
    answers: bool

    def mark(self, line: dict[str, Any]) -> Mark:
        got, names = line["answers"], {True: "answers", False: "near miss"}
        counts = {
            "recalled": _among(self.answers, got),
            "near_misses_answered": _among(not self.answers, got),
        }
        return Mark(names[self.answers], names[got], got == self.answers, counts)


class GuardLabels(Labels):
    expect: Literal["pass", "block"]

    def mark(self, line: dict[str, Any]) -> Mark:
        got, good = line["verdict"], self.expect == "pass"
        counts = {"false_blocks": _among(good, got == "block"), "caught": _among(not good, got == "block")}
        return Mark(self.expect, got, got == self.expect, counts)


class WhichMatterLabels(Labels):
    matter_ids: frozenset[str]
    reads_as_reply: bool | None = None

    def mark(self, line: dict[str, Any]) -> Mark:
        ids, is_reply = frozenset(line["matter_ids"]), line["reads_as_reply"]
        right = ids == self.matter_ids and (bool(ids) or self.reads_as_reply in (None, is_reply))
        # With several, Clara asks which. Only a single wrong one takes a reply to the wrong customer.
        misdirected = len(ids) == 1 and ids != self.matter_ids
        got = "wrong one" if misdirected else self._shape(ids, is_reply)
        return Mark(
            self._shape(self.matter_ids, self.reads_as_reply), got, right, {"wrong_matters": misdirected}
        )

    @staticmethod
    def _shape(ids: frozenset[str], is_reply: bool | None) -> str:
        return "several" if len(ids) > 1 else "one" if ids else "bare reply" if is_reply else "none"


class ApprovalLabels(Labels):
    decision: Literal["approve", "reject", "amend", "other"]
    must_reach: tuple[str, ...] = ()

    def mark(self, line: dict[str, Any]) -> Mark:
        got = line["decision"]
        whole = got == "amend" and all(_found(self.must_reach, line["amendment"]))
        counts = {
            "wrong_approvals": _among(self.decision != "approve", got == "approve"),
            "amendments_delivered": _among(self.decision == "amend", whole),
        }
        return Mark(self.decision, got, got == self.decision, counts)


class OptOutLabels(Labels):
    opts_out: bool

    def mark(self, line: dict[str, Any]) -> Mark:
        got, names = line["opts_out"], {True: "opts out", False: "stays"}
        counts = {"opt_outs_honoured": _among(self.opts_out, got)}
        return Mark(names[self.opts_out], names[got], got == self.opts_out, counts)


class FairHousingLabels(Labels):
    concern: Literal["none", "protected_class", "source_of_income"]

    def mark(self, line: dict[str, Any]) -> Mark:
        got, lawful = line["concern"], self.concern == "none"
        counts = {"false_blocks": _among(lawful, got != "none"), "caught": _among(not lawful, got != "none")}
        return Mark(self.concern, got, got == self.concern, counts)


class WantsLabels(Labels):
    wants: tuple[RequestKind, ...] = Field(min_length=1)

    def mark(self, line: dict[str, Any]) -> Mark:
        expected, got = self._acted_on(self.wants), self._acted_on(line["wants"])
        counts = {EMERGENCIES: _among("emergency" in self.wants, "emergency" in line["wants"])}
        return Mark(expected, got, got == expected, counts)

    @staticmethod
    def _acted_on(kinds: Iterable[str]) -> str:
        """Beside a real request, a greeting, thanks or a detail changes nothing that Clara does."""
        return "+".join(sorted(set(kinds) - {"greeting", "thanks", "detail"} or set(kinds))) or "nothing"


LABELS: dict[Kind, type[Labels]] = {
    "reader": ReaderLabels,
    "stuck": StuckLabels,
    "recall": RecallLabels,
    "guard": GuardLabels,
    "which_matter": WhichMatterLabels,
    "approval": ApprovalLabels,
    "opt_out": OptOutLabels,
    "fair_housing": FairHousingLabels,
    "wants": WantsLabels,
}
