"""Finding matters, and posting events to them from inside any transaction."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from clara.matters.events import Envelope, Event, OwnerLeft, SubjectClosed
from clara.matters.matter import OPEN_STATES, Matter
from clara.store.columns import derived_id
from clara.store.tables import Customer, Inbound, MatterRow, Member

IS_OPEN = MatterRow.state.in_(OPEN_STATES)


def matters_where(db: Session, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Matter]:
    """Oldest first. With a limit, the newest that many."""
    newest = select(MatterRow.body).where(*conditions).order_by(MatterRow.arrival.desc()).limit(limit)
    return [Matter.model_validate(body) for body in reversed(db.scalars(newest).all())]


def open_matters_of(db: Session, customer_id: str) -> list[Matter]:
    # Filtered here: given the state too, SQLite may scan every open matter instead of this customer's.
    return [matter for matter in matters_where(db, MatterRow.customer_id == customer_id) if matter.is_open]


def post_event(db: Session, company_id: str, matter_id: str, key: str, event: Event) -> None:
    """Leave an event in the inbox for the engine to deliver, once for each `key`."""
    inbox_id = derived_id("event", matter_id, key)
    if db.get(Inbound, inbox_id) is None:
        envelope = Envelope.of(matter_id, inbox_id, event).model_dump(mode="json")
        thread = f"matter:{matter_id}"
        db.add(
            Inbound(
                id=inbox_id, company_id=company_id, thread=thread, kind="event", data=envelope, at=event.at
            )
        )


def post_owner_left(
    db: Session, member: Member, key: str, event: OwnerLeft, *, besides: str | None = None
) -> None:
    """Tell each open matter of a member's that they cannot take it."""
    for matter_id in db.scalars(select(MatterRow.id).where(MatterRow.owner_id == member.id, IS_OPEN)).all():
        if matter_id != besides:
            post_event(db, member.company_id, matter_id, key, event)


def record_milestone(
    db: Session, customer: Customer, subject: Literal["application", "lease"], now: datetime
) -> None:
    """A customer's application has arrived, or their lease is signed."""
    if subject == "lease" or customer.role == "prospect":
        customer.role = "resident" if subject == "lease" else "applicant"
    for matter in open_matters_of(db, customer.id):
        post_event(db, customer.company_id, matter.id, subject, SubjectClosed(at=now, subject=subject))
