"""Matters with their events, and what Clara has been taught."""

from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, LargeBinary, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from clara.matters.matter import Matter, State
from clara.store.columns import CompanyRow, arrival_order


class MatterRow(CompanyRow):
    """Written only by the matter's workflow. `body` is the matter; the other columns find it."""

    __tablename__ = "matters"
    __table_args__ = (
        Index(None, "company_id", "state", "opened_at"),
        Index("ix_matters_overview", "company_id", "opened_at", "answered_at", "customer_id"),
        Index(None, "company_id", "closed_at"),
        Index(None, "property_id", "state"),
        Index(None, "owner_id", "state"),
    )

    property_id: Mapped[str | None]
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    token: Mapped[str] = mapped_column(index=True)
    """Stands in the subject of every email about it, for providers that rewrite Message-IDs."""
    state: Mapped[State] = mapped_column(Text)
    owner_id: Mapped[str]
    path: Mapped[Literal["ask", "handoff"]] = mapped_column(Text)
    asked: Mapped[str]
    joined_to: Mapped[str | None] = mapped_column(index=True)
    opened_at: Mapped[datetime]
    answered_at: Mapped[datetime | None]
    """When staff first answered or took it."""
    closed_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None] = mapped_column(index=True)
    version: Mapped[int] = mapped_column(default=0)
    """How many events it has had."""
    arrival: Mapped[int] = arrival_order()
    body: Mapped[dict[str, Any]]

    @property
    def matter(self) -> Matter:
        return Matter.model_validate(self.body)


class MatterEvent(CompanyRow):
    __tablename__ = "matter_events"
    __table_args__ = (UniqueConstraint("matter_id", "event_id"), Index(None, "company_id", "kind", "at"))

    matter_id: Mapped[str] = mapped_column(ForeignKey("matters.id"))
    event_id: Mapped[str]
    number: Mapped[int]
    at: Mapped[datetime]
    kind: Mapped[str]
    data: Mapped[dict[str, Any]]
    effects: Mapped[list[dict[str, Any]]]
    """Each effect's fields, with its class name under `effect`."""
    state: Mapped[State] = mapped_column(Text)
    owner_id: Mapped[str]
    """The matter's state and owner afterwards."""
    arrival: Mapped[int] = arrival_order()


class Policy(CompanyRow):
    """Something true for everyone at a property, or a one-off if it has a `customer_id`."""

    __tablename__ = "policies"
    __table_args__ = (Index(None, "property_id", "version"), Index(None, "company_id", "taught_at"))

    property_id: Mapped[str | None]
    customer_id: Mapped[str | None] = mapped_column(index=True)
    text: Mapped[str]
    question: Mapped[str] = mapped_column(default="")
    status: Mapped[Literal["active", "superseded", "retracted"]] = mapped_column(Text, default="active")
    replaced_by: Mapped[str | None] = mapped_column(index=True)
    ends_on: Mapped[date | None]
    """The last day on which it holds."""
    source: Mapped[str]
    """`staff`, `operator`, or the name of the file that it came from."""
    taught_by: Mapped[str | None] = mapped_column(index=True)
    taught_at: Mapped[datetime]
    inbox_id: Mapped[str | None]
    matter_id: Mapped[str | None] = mapped_column(index=True)
    uses: Mapped[int] = mapped_column(default=0)
    version: Mapped[int] = mapped_column(default=0)
    """The property's `knowledge_version` when it last became active."""
    vector: Mapped[bytes | None] = mapped_column(LargeBinary, deferred=True)
    embedder: Mapped[str | None]
    arrival: Mapped[int] = arrival_order()
