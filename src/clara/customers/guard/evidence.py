"""What the guard checks a draft against, and what it says when it blocks one."""

from datetime import datetime
from typing import Literal

from clara.facts import Action, Fact, Value

Why = Literal["number", "action", "tour_time", "promise", "untraced"]


class Evidence(Value):
    asked: str
    now: datetime
    """The property's local time."""
    facts: tuple[Fact, ...]
    """The same rows that the writer had."""
    actions: frozenset[Action]
    """What really happened this turn."""
    tours: tuple[datetime, ...]
    """This customer's tours, in the property's local time."""
    team: tuple[str, ...] = ()
    """The staff's first names."""


class Block(Value):
    why: Why
    sentence: str
    detail: str
    """In plain words, for staff."""
