"""A message that will not arrive goes another way, or to another person. It is never just lost."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.channels.sender import Refused
from clara.customers import door
from clara.matters.events import AssignmentRefused, CustomerOptedOut, OwnerLeft, ReplyFailed
from clara.staff_door import tell_staff
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.consent import opt_out
from clara.store.matters import open_matters_of, post_event, post_owner_left
from clara.store.offices import addresses_of
from clara.store.tables import Customer, Inbound, MatterEvent, Member, Outbound


def undelivered(db: Session, row: Outbound, refusal: Refused, now: datetime) -> None:
    row.state, row.why = "failed", str(refusal)
    if refusal.opted_out:
        opt_out(db, row.company_id, row.address, now)
    person_id = row.thread.partition(":")[2]
    person = db.get(Customer, person_id) if row.audience == "customer" else db.get(Member, person_id)
    if person and refusal.bad_address and not refusal.opted_out:
        person.bad_addresses = sorted({*person.bad_addresses, row.address})
    if row.audience == "appfolio" and row.matter_id:
        post_event(db, row.company_id, row.matter_id, row.id, AssignmentRefused(at=now, why=row.why))
    elif isinstance(person, Member):
        _for_staff(db, row, person, refusal, now)
    elif isinstance(person, Customer):
        _for_customer(db, row, person, refusal, now)
    if row.audience != "operator" and not refusal.opted_out:
        alert(
            db,
            row.id,
            f"A {row.channel} message ({row.audience}) was not delivered: {row.why}",
            now,
            row.company_id,
            row.matter_id,
        )


def has_another_way(db: Session, row: Outbound, now: datetime) -> bool:
    person_id = row.thread.partition(":")[2]
    if row.audience == "customer":
        return bool(door.ways_to(db, db.get_one(Customer, person_id), now).keys() - {row.channel})
    member = db.get(Member, person_id)
    return bool(member and not row.data.get("rerouted") and addresses_of(db, member).keys() - {row.channel})


def _for_staff(db: Session, row: Outbound, member: Member, refusal: Refused, now: datetime) -> None:
    bounced = row.channel == "email" and refusal.bad_address
    reroute = has_another_way(db, row, now) and row.kind not in ("sign_in", "introduction")
    if bounced or (not reroute and row.kind == "ask"):
        post_owner_left(db, member, row.id, OwnerLeft(at=now, member_id=member.id, why="unreachable"))
    if reroute and not (bounced and row.kind == "ask"):
        text = row.text.split("\n\n", 1)[-1].removesuffix("\n\nClara") if row.channel == "email" else row.text
        tell_staff(
            db,
            member,
            f"{row.id}:rerouted",
            text,
            now,
            kind=row.kind,
            matter_id=row.matter_id,
            channel="sms" if row.channel == "email" else "email",
            urgent=row.urgent,
            data={**row.data, "rerouted": True},
        )


def _for_customer(db: Session, row: Outbound, customer: Customer, refusal: Refused, now: datetime) -> None:
    if row.data.get("last_word") or door.send_another_way(db, row, now):
        return
    if row.kind == "answer" and row.matter_id:
        post_event(db, row.company_id, row.matter_id, row.key, ReplyFailed(at=now, draft_id=row.key))
    elif refusal.opted_out:
        for matter in open_matters_of(db, customer.id):
            told = select(MatterEvent.id).filter_by(matter_id=matter.id, kind=CustomerOptedOut.__name__)
            if db.scalar(told.limit(1)) is None:
                post_event(db, row.company_id, matter.id, "opted_out", CustomerOptedOut(at=now))


def outdated(db: Session, row: Outbound, now: datetime) -> None:
    """A reply was withdrawn because its facts changed, so the customer is still owed one."""
    if row.kind == "answer" and row.matter_id:
        post_event(
            db, row.company_id, row.matter_id, row.key, ReplyFailed(at=now, draft_id=row.key, outdated=True)
        )
    else:
        asked = row.data.get("asked", "")
        inbox_id = derived_id("outdated", row.key)
        db.merge(
            Inbound(
                id=inbox_id,
                company_id=row.company_id,
                thread=row.thread,
                kind="outdated_reply",
                text=asked,
                at=now,
            )
        )
