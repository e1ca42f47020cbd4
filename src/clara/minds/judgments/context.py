"""What several judgments are shown."""

from typing import Literal

from clara.facts import CustomerRole, Value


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
