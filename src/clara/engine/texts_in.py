"""Texts, calls and delivery reports coming in."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.channels.sender import Refused
from clara.channels.twilio.webhooks import Status, Text
from clara.desk import Desk
from clara.engine import failures
from clara.engine.inbox import accept, customer_at
from clara.engine.outbox import record_sent
from clara.errors import ClaraError
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.consent import opt_in, opt_out
from clara.store.offices import properties_of, team_of
from clara.store.tables import Company, Inbound, Member, Outbound, Property

RESENDS_WHILE_UNREACHABLE = 2
UNREACHABLE_WAIT = timedelta(minutes=15)


class UnknownNumber(ClaraError):
    """No company has the number that was texted or called."""


def _called(db: Session, number: str) -> tuple[Company, Property | None]:
    if place := db.scalars(select(Property).filter_by(sms_number=number)).first():
        return db.get_one(Company, place.company_id), place
    companies = db.scalars(select(Company).filter_by(sms_number=number)).all()
    companies = companies or db.scalars(select(Company).filter_by(sms_number=None).limit(2)).all()
    if len(companies) != 1:
        raise UnknownNumber(f"No one company has the number {number}. Set sms_number in its company file.")
    places = properties_of(db, companies[0].id)
    return companies[0], places[0] if len(places) == 1 else None


def _staff_at(db: Session, company_id: str, number: str) -> list[Member]:
    team = team_of(db, company_id)
    return [m for m in team if m.mobile == number] or [m for m in team if m.work_phone == number]


def receive_text(desk: Desk, text: Text) -> None:
    """Store a text. One already stored changes nothing."""
    now, inbox_id = desk.clock.now(), derived_id("sms", text.sid)
    try:
        with desk.store.write(caller_waits=True) as db:
            if db.get(Inbound, inbox_id) is None:
                _store_text(
                    db,
                    desk,
                    text,
                    Inbound(id=inbox_id, channel="sms", address=text.sender, text=text.body, at=now),
                )
    except UnknownNumber as error:
        with desk.store.write() as db:
            alert(db, f"{text.to}:{now.date()}", str(error), now)
        raise


def _store_text(db: Session, desk: Desk, text: Text, row: Inbound) -> None:
    company, place = _called(db, text.to)
    staff = _staff_at(db, company.id, text.sender)
    person = (
        staff[0] if staff else customer_at(db, company.id, "sms", text.sender, place.id if place else None)
    )
    row.company_id, row.thread, row.data = company.id, person.thread, {"pictures": text.pictures}
    if len(staff) > 1:
        row.thread = f"phone:{derived_id(company.id, text.sender)}"
        row.data = {"member_ids": [member.id for member in staff]}
    # Twilio answers the carriers' keywords itself.
    if text.tapback:
        row.kind, row.state = "tapback", "done"
    elif text.consent == "stop":
        opt_out(db, company.id, text.sender, row.at)
        row.kind, row.state = "stop", "done" if staff else "new"
    elif text.consent == "start":
        opt_in(db, company.id, text.sender)
        row.state = "new" if text.also_words else "done"
    accept(db, row, person, desk.limits)


def number_to_ring(desk: Desk, called: str) -> str | None:
    """The default person's work phone, or else the property's office phone."""
    with desk.store.read() as db:
        company, place = _called(db, called)
        phones = (
            db.get_one(Member, company.default_member_id).work_phone,
            place.office_phone if place else None,
        )
    return next((phone for phone in phones if phone and phone != called), None)


def receive_missed_call(desk: Desk, call_id: str, caller: str, called: str) -> None:
    inbox_id = derived_id("call", call_id)
    with desk.store.write(caller_waits=True) as db:
        company, place = _called(db, called)
        if db.get(Inbound, inbox_id) is None and not _staff_at(db, company.id, caller):
            customer = customer_at(db, company.id, "sms", caller, place.id if place else None)
            row = Inbound(id=inbox_id, company_id=company.id, thread=customer.thread, kind="missed_call")
            row.channel, row.address, row.at = "sms", caller, desk.clock.now()
            accept(db, row, customer, desk.limits)


def receive_status(desk: Desk, outbox_id: str, status: Status) -> None:
    """Reports come in any order, and even before the send has been recorded. A final one stands."""
    with desk.store.write() as db:
        row = db.get(Outbound, outbox_id, with_for_update=True)
        if row is None or status.state is None or row.state in ("delivered", "failed", "withdrawn"):
            return
        earlier = row.data.get("undelivered", [])
        if status.sid in earlier or row.provider_id not in (None, status.sid):
            return
        record_sent(db, row, status.sid, desk.clock.now())
        if status.state != "failed":
            row.state = status.state
        elif status.try_later and len(earlier) < RESENDS_WHILE_UNREACHABLE and not row.urgent:
            row.data = {**row.data, "undelivered": [*earlier, status.sid]}
            row.state, row.why, row.provider_id = "queued", status.why, None
            row.retry_at = datetime.now(UTC) + UNREACHABLE_WAIT
        else:
            refusal = Refused(status.why, opted_out=status.opted_out, bad_address=status.bad_address)
            failures.undelivered(db, row, refusal, desk.clock.now())
