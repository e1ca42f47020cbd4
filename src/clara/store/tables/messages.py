"""The inbox and the outbox. Together, by `thread`, they are each person's conversation."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from clara.facts import Channel
from clara.store.columns import CompanyRow, arrival_order

InboundKind = Literal[
    "message",
    "missed_call",
    "stop",
    "auto_reply",
    "over_limit",  # too long, or one too many: read only for an emergency
    "event",  # an envelope for a matter, from outside any turn
    "joined_matter_ended",
    "outdated_reply",
    "tapback",
    "refused",  # mail in a staff member's name that was not authenticated
]
OutboundState = Literal[
    "drafted",  # passed by the guard; its matter has not yet said what becomes of it
    "held",
    "queued",
    "sending",
    "unknown",
    "sent",
    "delivered",
    "failed",
    "withdrawn",
    "blocked",  # kept for audit only
]
OutboundKind = Literal[
    # To a customer.
    "reply",
    "answer",
    "honest_line",
    "tour_reminder",
    # To staff.
    "ask",
    "notice",
    "tour_notice",
    "introduction",
    "sign_in",
    # To AppFolio.
    "assign",
    "showing",
    # To the operator.
    "alert",
]
HEARD: tuple[OutboundState, ...] = ("queued", "sending", "unknown", "sent", "delivered")
"""States in which a message has gone, or is on its way."""


class Inbound(CompanyRow):
    __tablename__ = "inbox"
    __table_args__ = (
        Index(None, "thread", "arrival"),
        Index(None, "state", "thread"),
        Index(None, "company_id", "at", "kind", "thread"),
    )

    thread: Mapped[str]
    """`customer:ID`, `staff:ID`, `phone:COMPANY:NUMBER` for a shared work phone, or `matter:ID`."""
    kind: Mapped[InboundKind] = mapped_column(Text, default="message")
    channel: Mapped[Channel] = mapped_column(Text, default="sms")
    address: Mapped[str] = mapped_column(default="")
    subject: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    data: Mapped[dict[str, Any]] = mapped_column(default=dict)
    matter_id: Mapped[str | None] = mapped_column(index=True)
    at: Mapped[datetime]
    arrival: Mapped[int] = arrival_order()
    state: Mapped[Literal["new", "done", "failed"]] = mapped_column(Text, default="new")
    attempts: Mapped[int] = mapped_column(default=0)


class Step(CompanyRow):
    """A result that a turn stored before acting on it, so that a retry repeats nothing."""

    __tablename__ = "steps"

    inbox_id: Mapped[str] = mapped_column(ForeignKey("inbox.id"), index=True)
    name: Mapped[str]
    value: Mapped[dict[str, Any]]


class Outbound(CompanyRow):
    __tablename__ = "outbox"
    __table_args__ = (
        Index(None, "thread", "arrival"),
        Index(None, "state", "not_before"),
        Index(None, "company_id", "state", "at"),
    )

    key: Mapped[str] = mapped_column(index=True)
    """Shared by the parts of a long text, and by a copy sent another way."""
    thread: Mapped[str]
    audience: Mapped[Literal["customer", "staff", "operator", "appfolio"]] = mapped_column(Text)
    kind: Mapped[OutboundKind] = mapped_column(Text)
    channel: Mapped[Literal["sms", "email", "appfolio"]] = mapped_column(Text)
    address: Mapped[str] = mapped_column(default="")
    subject: Mapped[str] = mapped_column(default="")
    text: Mapped[str] = mapped_column(default="")
    facts: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    """The fact rows behind a message to a customer."""
    data: Mapped[dict[str, Any]] = mapped_column(default=dict)
    matter_id: Mapped[str | None] = mapped_column(index=True)
    inbox_id: Mapped[str | None]
    """The message that it replies to."""
    urgent: Mapped[bool] = mapped_column(default=False)
    seal: Mapped[str] = mapped_column(default="")
    at: Mapped[datetime]
    arrival: Mapped[int] = arrival_order()

    state: Mapped[OutboundState] = mapped_column(Text, default="queued")
    why: Mapped[str] = mapped_column(default="")
    """Why it is held, withdrawn, blocked or failed."""
    not_before: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)
    tried_at: Mapped[datetime | None]
    retry_at: Mapped[datetime | None]
    """Real time, unlike `at` and `not_before`: the first try, and the end of a claim or a back-off."""
    sent_at: Mapped[datetime | None]
    provider_id: Mapped[str | None] = mapped_column(index=True)
    message_id: Mapped[str | None] = mapped_column(index=True)


class Pending(CompanyRow):
    """The one question that Clara has put to a person and awaits the answer to. Its id is their thread."""

    __tablename__ = "pending"

    kind: Mapped[str]
    data: Mapped[dict[str, Any]]
    at: Mapped[datetime]
