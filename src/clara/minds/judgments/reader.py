"""What does a staff reply mean?"""

from typing import Literal

from clara.facts import Channel, Value
from clara.minds.judgments.context import MatterView, Turn

Outcome = Literal["answer", "handled", "question", "note", "unclear"]
Handled = Literal["following_up", "done", "back_to_you"]


class StaffMessage(Value):
    matter: MatterView
    author: str
    channel: Channel
    text: str
    turns: tuple[Turn, ...] = ()


class Extracted(Value):
    """A part of a staff message that is meant for the customer, addressed to them."""

    id: str
    text: str
    scope: Literal["policy", "one_off"]
    leans: bool = False
    """It makes no sense without the question: a bare yes, or a bare figure."""
    temporary: bool = False
    """A special or a closure, which needs an end date."""


class Reading(Value):
    outcome: Outcome
    facts: tuple[Extracted, ...] = ()
    still_open: str = ""
    """On `answer`: the part of the question that is still unanswered."""
    relaying: bool = False
    """On `answer`: only an interim word for the customer, while the author keeps the matter."""
    sets_tour: bool = False
    """On `answer`: it sets a time for this customer's tour."""
    handled: Handled | None = None
    away: bool = False
    """On `note`: the author is out and cannot take it."""
    passes_on: bool = False
    """On `note`: the author says that a named teammate should get it."""
    bare_thanks: bool = False
    why: str = ""
