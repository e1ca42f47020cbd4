"""What does a customer want?"""

from typing import Literal

from clara.facts import CustomerRole, Language, Value
from clara.minds.judgments.context import Turn

RequestKind = Literal[
    "question",  # a policy, process or price
    "record",  # their own rent, lease dates or unit
    "needs_person",
    "emergency",
    "units",
    "book_tour",
    "move_tour",
    "cancel_tour",
    "tour_time",
    "quote_renewal",
    "accept_renewal",
    "chase",
    "drop",
    "missed",  # Clara's answer missed the question
    "opt_out",
    "is_ai",
    "yes",
    "no",
    "detail",  # supplies what Clara asked for, or asks for nothing
    "greeting",
    "thanks",
]


class CustomerMessage(Value):
    text: str
    role: CustomerRole
    turns: tuple[Turn, ...] = ()


class Request(Value):
    kind: RequestKind
    text: str
    """The customer's own words for this request. Code parses dates and figures from them."""
    question: str = ""
    """Only when `text` leans on the last turn: the request made to stand alone."""
    personal: bool = False
    """The words reveal something about the writer, so no other customer may hear them."""


class Understanding(Value):
    requests: tuple[Request, ...]
    language: Language = "en"
    name: str = ""
    """The writer's own name, if they give it."""
    why: str = ""
