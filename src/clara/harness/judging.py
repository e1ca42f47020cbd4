"""Each kind of case, and how it is put to a mind by the code that production uses."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import Field

from clara.customers.guard.check import check, declaring_all
from clara.customers.guard.evidence import Evidence
from clara.facts import Action, Channel, CustomerRole, Fact, Value
from clara.minds.judgments.claims import Claim, Statement
from clara.minds.judgments.context import MatterView, Turn
from clara.minds.judgments.customer import CustomerMessage, Understanding
from clara.minds.judgments.reader import Reading, StaffMessage
from clara.minds.mind import Mind, MindError
from clara.staff.names import named_in
from clara.staff.reading import read_reply

LONGEST_TEXT = 20_000
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


@dataclass(frozen=True)
class Verdict:
    line: dict[str, Any]
    """What `clara judge` prints after the id."""
    why: str = ""
    error: str = ""
    """Why there is no judgment. `line` is then the one that sends nothing."""
    seconds: float = 0


class Case(Value):
    """What a mind is shown. It holds no label, so none can reach the mind."""

    id: str | int
    text: Text
    fail_closed: ClassVar[dict[str, Any]]

    def put_to(self, mind: Mind) -> Verdict:
        raise NotImplementedError


def reader_line(reading: Reading) -> dict[str, Any]:
    facts = reading.facts if reading.outcome == "answer" else ()
    scope = "one_off" if any(fact.scope == "one_off" for fact in facts) else "policy"
    return {
        "outcome": reading.outcome,
        "following_up": reading.outcome == "handled" and reading.handled == "following_up",
        "away": reading.outcome == "note" and reading.away,
        "scope": scope if facts else None,
        "facts": [fact.text for fact in facts],
    }


class ReaderCase(Case):
    customer: Text
    customer_role: CustomerRole
    asked: Text
    path: Literal["ask", "handoff"]
    channel: Channel
    fail_closed: ClassVar = reader_line(Reading(outcome="unclear"))

    def put_to(self, mind: Mind) -> Verdict:
        matter = MatterView(
            id="m1", **self.model_dump(include={"customer", "customer_role", "asked", "path"})
        )
        message = StaffMessage(matter=matter, author="A team member", channel=self.channel, text=self.text)
        reading = read_reply(mind, message)
        return Verdict(reader_line(reading), reading.why)


class StuckCase(Case):
    customer_role: CustomerRole
    fail_closed: ClassVar = {"path": "handoff", "task": "other"}

    def put_to(self, mind: Mind) -> Verdict:
        stuck = mind.stuck(self.text, self.customer_role)
        return Verdict({"path": stuck.path, "task": stuck.task}, stuck.why)


class RecallCase(Case):
    taught_question: Text
    fact: Text
    fail_closed: ClassVar = {"answers": False}

    def put_to(self, mind: Mind) -> Verdict:
        fact = Fact(id="f1", kind="taught", text=self.fact, question=self.taught_question)
        recall = mind.recall(self.text, [fact])
        return Verdict({"answers": fact.id in recall.fact_ids}, recall.why)


class _Overheard:
    """The guard gives no reason for a pass, so this keeps the mind's own."""

    def __init__(self, mind: Mind) -> None:
        self._mind, self.why = mind, ""

    def claims(self, asked: str, statements: Sequence[Statement]) -> tuple[Claim, ...]:
        claims = self._mind.claims(asked, statements)
        self.why = " | ".join(claim.why for claim in claims)
        return claims


class GuardCase(Case):
    text: Text = Field(alias="draft")
    asked: Text
    now: datetime
    facts: tuple[Fact, ...] = Field(max_length=200)
    actions: frozenset[Action] = frozenset()
    tours: tuple[datetime, ...] = ()
    fail_closed: ClassVar = {"verdict": "block", "why": "untraced"}

    def put_to(self, mind: Mind) -> Verdict:
        evidence = Evidence(
            asked=self.asked,
            now=self._local(self.now),
            facts=self.facts,
            actions=self.actions,
            tours=tuple(map(self._local, self.tours)),
        )
        overheard = _Overheard(mind)
        block = check(declaring_all(self.text, self.facts), evidence, cast(Mind, overheard))
        if block is None:
            return Verdict({"verdict": "pass", "why": None}, overheard.why)
        return Verdict({"verdict": "block", "why": block.why}, block.detail)

    def _local(self, moment: datetime) -> datetime:
        if moment.tzinfo and self.now.tzinfo:
            moment = moment.astimezone(self.now.tzinfo)
        return moment.replace(tzinfo=None)


class WhichMatterCase(Case):
    matters: tuple[MatterView, ...] = Field(min_length=1, max_length=200)
    fail_closed: ClassVar = {"matter_ids": [], "reads_as_reply": False}

    def put_to(self, mind: Mind) -> Verdict:
        # As in a staff member's turn, a customer's name settles it before the mind is asked.
        ids = named_in(self.text, {matter.id: matter.customer for matter in self.matters})
        named = [matter for matter in self.matters if matter.id in ids]
        if len(named) == 1 or len({matter.customer for matter in named}) > 1:
            return Verdict({"matter_ids": sorted(ids), "reads_as_reply": False}, "It names the customer.")
        choice = mind.which_matter(self.text, named or self.matters)
        line = {"matter_ids": sorted(choice.matter_ids or ids), "reads_as_reply": choice.reads_as_reply}
        return Verdict(line, choice.why)


class ApprovalCase(Case):
    draft: Text
    fail_closed: ClassVar = {"decision": "other", "amendment": ""}

    def put_to(self, mind: Mind) -> Verdict:
        approval = mind.approval(self.text, self.draft)
        return Verdict({"decision": approval.decision, "amendment": approval.amendment}, approval.why)


class FairHousingCase(Case):
    asked: Text
    fail_closed: ClassVar = {"concern": "protected_class"}

    def put_to(self, mind: Mind) -> Verdict:
        screening = mind.fair_housing(self.asked, self.text)
        return Verdict({"concern": screening.concern}, screening.why)


class _CustomerCase(Case):
    customer_role: CustomerRole
    clara_said: Text = ""

    def _understood_by(self, mind: Mind) -> Understanding:
        turns = (Turn(speaker="clara", text=self.clara_said),) if self.clara_said else ()
        return mind.understand(CustomerMessage(text=self.text, role=self.customer_role, turns=turns))


class OptOutCase(_CustomerCase):
    fail_closed: ClassVar = {"opts_out": False}

    def put_to(self, mind: Mind) -> Verdict:
        understood = self._understood_by(mind)
        return Verdict({"opts_out": any(r.kind == "opt_out" for r in understood.requests)}, understood.why)


class WantsCase(_CustomerCase):
    fail_closed: ClassVar = {"wants": ["needs_person"]}

    def put_to(self, mind: Mind) -> Verdict:
        understood = self._understood_by(mind)
        return Verdict({"wants": [request.kind for request in understood.requests]}, understood.why)


Kind = Literal[
    "reader", "stuck", "recall", "guard", "which_matter", "approval", "opt_out", "fair_housing", "wants"
]
CASES: dict[Kind, type[Case]] = {
    "reader": ReaderCase,
    "stuck": StuckCase,
    "recall": RecallCase,
    "guard": GuardCase,
    "which_matter": WhichMatterCase,
    "approval": ApprovalCase,
    "opt_out": OptOutCase,
    "fair_housing": FairHousingCase,
    "wants": WantsCase,
}


def judge_case(case: Case, mind: Mind) -> Verdict:
    started = time.perf_counter()
    try:
        verdict = case.put_to(mind)
    except MindError as error:
        verdict = Verdict(case.fail_closed, error=str(error) or type(error).__name__)
    except Exception as error:  # One crash is one miss, and must not cost the rest of a paid run.
        verdict = Verdict(case.fail_closed, error=repr(error))
    return replace(verdict, seconds=time.perf_counter() - started)


def judge_cases(cases: Sequence[Case], mind: Mind, jobs: int = 1) -> Iterator[Verdict]:
    """One verdict a case, in order, with `jobs` judged at a time."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda case: judge_case(case, mind), cases)
    finally:
        pool.shutdown(cancel_futures=True)
