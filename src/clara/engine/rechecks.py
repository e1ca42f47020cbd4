"""The last look at a message before it goes: consent, quiet hours and whether it is still true."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers.door import is_sealed
from clara.store.offices import hours_of, settings_of
from clara.store.tables import Customer, Inbound, MatterRow, Member, Outbound, Policy, Tour

IN_CONVERSATION = timedelta(minutes=15)
OUTDATED = "A fact that it relied on had changed."


def policies_behind(row: Outbound) -> list[str]:
    return [fact["id"] for fact in row.facts if fact["kind"] in ("knowledge", "taught", "one_off")]


def reason_to_withdraw(db: Session, row: Outbound, now: datetime) -> str:
    """Empty if the message may go."""
    matter = db.get(MatterRow, row.matter_id) if row.matter_id else None
    if (row.audience == "customer" or row.thread.startswith("customer:")) and not is_sealed(row):
        return "It did not come through the guard."
    if row.audience == "staff":
        member = db.get(Member, row.thread.removeprefix("staff:"))
        if member and (member.removed or row.address in member.retired_numbers):
            return "The address is no longer a team member's."
        return "The matter had closed." if matter and row.kind == "ask" and matter.closed_at else ""
    if row.audience != "customer":
        return ""
    if matter and row.kind == "honest_line" and (matter.state == "resolved" or matter.matter.answer):
        return "The matter had been answered."
    if row.kind == "tour_reminder":
        tour = db.get(Tour, row.data["tour_id"])
        stands = (
            tour
            and tour.status == "booked"
            and now < tour.starts_at == datetime.fromisoformat(row.data["starts_at"])
        )
        return "" if stands else "The tour had changed or begun."
    relied_on = policies_behind(row)
    statuses = db.scalars(select(Policy.status).where(Policy.id.in_(relied_on))) if relied_on else ()
    return OUTDATED if any(status != "active" for status in statuses) else ""


def end_of_quiet_hours(db: Session, row: Outbound, now: datetime) -> datetime | None:
    """When a text that must wait may go. None if it may go now."""
    if row.channel != "sms" or row.urgent:
        return None
    customer = db.get(Customer, row.thread.removeprefix("customer:")) if row.audience == "customer" else None
    settings = settings_of(db, row.company_id)
    hours = hours_of(db, row.company_id, customer.property_id if customer else None)
    local, starts, ends = hours.local(now), settings.quiet_from, settings.quiet_until
    quiet = starts <= local.time() < ends if starts <= ends else not ends <= local.time() < starts
    if not quiet:
        return None
    theirs = select(Inbound.at).where(
        Inbound.thread == row.thread, Inbound.address != "", Inbound.kind != "auto_reply"
    )
    wrote_at = db.scalar(theirs.order_by(Inbound.arrival.desc()).limit(1))
    if wrote_at and now - wrote_at <= IN_CONVERSATION:
        return None
    return hours.at(local.date() + timedelta(days=local.time() >= ends), ends)
