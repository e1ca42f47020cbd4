"""What does each sentence of a draft claim, and do its facts back it?"""

from typing import Literal

from clara.facts import Fact, Value

ClaimKind = Literal[
    "fact",
    "tour_booked",
    "tour_moved",
    "tour_cancelled",
    "renewal_accepted",
    "other_action",
    "tour_time",  # states when this customer's tour is, or that it stands
    "promise",
    "named_promise",
]


class Statement(Value):
    """A sentence with the facts that its writer declared for it."""

    text: str
    facts: tuple[Fact, ...]


class Claim(Value):
    kinds: tuple[ClaimKind, ...]
    """Empty for a pleasantry, a question, an offer or a read-back."""
    supported: bool
    """The statement's facts back what it says."""
    why: str = ""
