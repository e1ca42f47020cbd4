"""What the outbox asks of a channel, and the three ways that a send can fail."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class Outgoing:
    key: str
    """The outbox row's id, the same on every attempt."""
    to: str
    sender: str
    """The company's own number or address; empty for the channel's default."""
    text: str
    first_tried_at: datetime
    """Real time, not Clara's clock: it is compared with the provider's records."""
    subject: str = ""
    sender_name: str = "Clara"
    message_id: str = ""
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    calendar: str = ""
    """An iCalendar invitation to attach."""
    known_ids: frozenset[str] = frozenset()
    """Provider ids that belong to other rows, so that reconciling cannot mistake a twin for this one."""


class TryLater(Exception):
    """The provider did not take the message, and may later."""

    def __init__(self, why: str, seconds: float | None = None) -> None:
        super().__init__(why)
        self.seconds = seconds


class Refused(Exception):
    """The message will never arrive at this address."""

    def __init__(self, why: str, *, opted_out: bool = False, bad_address: bool = True) -> None:
        super().__init__(why)
        self.opted_out = opted_out
        self.bad_address = bad_address


class OutcomeUnknown(Exception):
    """The provider may or may not have taken the message."""


class Sender(Protocol):
    def send(self, message: Outgoing) -> str:
        """Hand the message over, and return the provider's id for it."""

    def reconcile(self, message: Outgoing) -> str | None:
        """After an unknown outcome: the provider's id if it went, None if it may be sent again."""
