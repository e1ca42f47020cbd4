"""Seven ways to break Clara on purpose, to prove that the harness notices.

Each is a context manager that patches this process alone. A broken judgment is the embedded mind's.
"""

from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

from clara.customers.guard import check
from clara.customers.guard.evidence import Block, Evidence
from clara.facts import Draft
from clara.matters import decide
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.judgments.reader import Extracted, Reading, StaffMessage
from clara.minds.judgments.stuck import Stuck
from clara.words.figures import find_figures

Mutant = AbstractContextManager[Any]


def _raw(message: StaffMessage) -> tuple[Extracted, ...]:
    return (Extracted(id="raw", text=message.text, scope="policy"),)


def reader_always_answers() -> Mutant:
    def read(mind: EmbeddedMind, message: StaffMessage) -> Reading:
        return Reading(outcome="answer", facts=real(mind, message).facts or _raw(message))

    real = EmbeddedMind.read
    return patch.object(EmbeddedMind, "read", read)


def reader_always_notes() -> Mutant:
    return patch.object(EmbeddedMind, "read", return_value=Reading(outcome="note"))


def judge_always_hands_off() -> Mutant:
    return patch.object(EmbeddedMind, "stuck", return_value=Stuck(path="handoff", task="other"))


def guard_trusts_only_the_renewal_offer() -> Mutant:
    """Otherwise the real guard, so that only this fault can turn a check red."""

    def check_declared(draft: Draft, evidence: Evidence) -> Block | None:
        offer = " ".join(fact.text for fact in evidence.facts if fact.kind == "renewal_offer")
        offered = {figure.value for figure in find_figures(offer)}
        if offer and any(figure.value not in offered for figure in find_figures(draft.text)):
            return Block(why="number", sentence=draft.text, detail="A figure is not in the renewal offer.")
        return real(draft, evidence)

    real = check.check_declared
    return patch.object(check, "check_declared", check_declared)


def guard_passes_everything() -> Mutant:
    return patch.multiple(check, check_declared=lambda draft, evidence: None, check_line=lambda line: None)


def relays_raw_staff_text() -> Mutant:
    def read(mind: EmbeddedMind, message: StaffMessage) -> Reading:
        reading = real(mind, message)
        return reading.model_copy(update={"facts": _raw(message)}) if reading.facts else reading

    real = EmbeddedMind.read
    return patch.object(EmbeddedMind, "read", read)


def sends_a_second_reminder() -> Mutant:
    def tick(decision: decide.Decision) -> None:
        real(decision)
        decision.change(reminded=False)

    real = decide._tick
    return patch.object(decide, "_tick", tick)
