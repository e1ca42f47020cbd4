"""What several judgments are shown."""

from collections.abc import Sequence
from typing import Literal

from clara.facts import CustomerRole, Fact, Value
from clara.minds.judgments.prompt import group, quoted

TURNS_SHOWN = 6


class Turn(Value):
    """One earlier message in the thread being judged."""

    speaker: Literal["customer", "staff", "clara"]
    text: str


class MatterView(Value):
    id: str
    customer: str
    customer_role: CustomerRole
    asked: str
    path: Literal["ask", "handoff"]
    said: str = ""
    """What Clara has told the customer about it."""


def show_turns(turns: Sequence[Turn]) -> str:
    shown = (quoted("turn", turn.text, speaker=turn.speaker) for turn in turns[-TURNS_SHOWN:])
    return group("earlier_turns", *shown) if turns else ""


def show_matter(matter: MatterView) -> str:
    return group(
        "matter",
        quoted("customer", matter.customer, role=matter.customer_role),
        quoted("asked", matter.asked),
        quoted("clara_told_them", matter.said) if matter.said else "",
        id=matter.id,
        path=matter.path,
    )


def show_fact(fact: Fact) -> str:
    return quoted("fact", fact.text, id=fact.id, kind=fact.kind)


def show_known(fact: Fact) -> str:
    """With the question that it was taught for: only for a judgment that returns ids, never words."""
    taught_for = quoted("taught_for", fact.question) if fact.question else ""
    return group("fact", quoted("says", fact.text), taught_for, id=fact.id, kind=fact.kind)
