"""An outbox row as its channel takes it: from which number or address, and in which email thread."""

from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.channels.mail.invitation import invitation
from clara.channels.sender import Outgoing
from clara.store.tables import Company, Customer, Inbound, Outbound, Property

MOST_REFERENCES = 10


def outgoing(db: Session, row: Outbound, own_address: str, *, with_twins: bool) -> Outgoing:
    company = db.get_one(Company, row.company_id)
    tried_at = row.tried_at or datetime.now(UTC)
    if row.channel != "email":
        customer = (
            db.get(Customer, row.thread.removeprefix("customer:")) if row.audience == "customer" else None
        )
        place = db.get(Property, customer.property_id) if customer and customer.property_id else None
        twins = (
            select(Outbound.provider_id)
            .filter_by(thread=row.thread, text=row.text)
            .where(Outbound.id != row.id)
        )
        known = frozenset(filter(None, db.scalars(twins))) if with_twins else frozenset()
        number = (place and place.sms_number) or company.sms_number or ""
        return Outgoing(row.id, row.address, number, row.text, tried_at, known_ids=known)
    sender = company.email or own_address
    row.message_id = row.message_id or f"<{row.id}@{sender.rpartition('@')[2]}>"
    references = _references(db, row)[-MOST_REFERENCES:]
    event = dict(row.data.get("invitation", {}))
    for name in event.keys() & {"starts_at", "ends_at"}:
        event[name] = datetime.fromisoformat(event[name])
    return Outgoing(
        row.id,
        row.address,
        sender,
        row.text,
        tried_at,
        subject=row.subject,
        sender_name=f"Clara at {company.name}",
        message_id=row.message_id,
        in_reply_to=references[-1] if references else "",
        references=references,
        calendar=invitation(**event, organizer=sender, attendee=row.address) if event else "",
    )


def _references(db: Session, row: Outbound) -> tuple[str, ...]:
    """A reply follows the mail that it answers; anything else about a matter follows Clara's earlier mail."""
    parent = db.get(Inbound, row.inbox_id) if row.inbox_id else None
    if parent and parent.data.get("message_id"):
        return (*parent.data.get("references", ()), parent.data["message_id"])
    if row.matter_id is None:
        return ()
    earlier = select(Outbound.thread, Outbound.message_id).where(
        Outbound.matter_id == row.matter_id, Outbound.id != row.id
    )
    return tuple(
        sent
        for thread, sent in db.execute(earlier.order_by(Outbound.arrival))
        if sent and thread == row.thread
    )
