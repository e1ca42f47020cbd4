"""What the encoder is asked and what it can say. Training and the shipped weights share this layout."""

from itertools import accumulate
from typing import Literal, get_args

from clara.facts import Task

Job = Literal[
    "reader",
    "customer",
    "recall",
    "same",
    "compare",
    "staff",
    "belongs",
    "approval",
    "fair",
    "claim",
    "support",
]
JOBS: tuple[Job, ...] = get_args(Job)

FLAG = ("no", "yes")
CLAIMS = ("fact", "booked", "moved", "cancelled", "renewed", "did", "tour", "promise", "named")


def _labels(words: str) -> tuple[str, ...]:
    return tuple(words.split())


HEADS: dict[str, tuple[str, ...]] = {
    # Read from single tokens.
    "reach": FLAG,
    "pronoun": _labels("none you your"),
    "request": _labels("outside first inside"),
    "name": FLAG,
    # Read from one request of a customer's.
    "kind": _labels(
        "ask person emergency units book move cancel when quote accept record"
        " chase drop missed optout ai yes no detail hello thanks"
    ),
    "follows": FLAG,
    "personal": FLAG,
    # Read from a whole text.
    "language": ("en", "es"),
    "danger": _labels("none property life"),
    "path": ("ask", "handoff"),
    "task": get_args(Task),
    "access": FLAG,
    "reader": _labels("policy oneoff will done back question note away pass thanks unclear"),
    "lean": FLAG,
    "partial": FLAG,
    "temp": FLAG,
    "tour": FLAG,
    "staff": _labels(
        "open text email away returned move block leased vacant rent teach forget thanks reply other"
    ),
    "approval": _labels("approve reject amend other"),
    "fair": _labels("ok unlawful income"),
    "recall": FLAG,
    "same": FLAG,
    "support": FLAG,
    "compare": _labels("apart agrees changes"),
    "belongs": _labels("no yes any"),
    **{f"claim.{claim}": FLAG for claim in CLAIMS},
    "interim": FLAG,
}

_ENDS = list(accumulate(len(labels) for labels in HEADS.values()))
COLUMNS = {head: slice(end - len(HEADS[head]), end) for head, end in zip(HEADS, _ENDS, strict=True)}
WIDTH = _ENDS[-1]


def customer_context(role: str, previous: str) -> str:
    return f"{role}: {previous}"


def reader_context(path: str, asked: str) -> str:
    return f"{path}: {asked}"


def fact_context(question: str, fact: str) -> str:
    return f"{question}\n{fact}" if question else fact
