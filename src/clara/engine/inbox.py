"""Storing what arrives, in the thread of whoever sent it. No model is called here."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.facts import Channel
from clara.limits import Limits
from clara.store.columns import derived_id
from clara.store.tables import Customer, Inbound, Member

LONGEST_KEPT = 50_000
"""Characters kept of an overlong message, half from each end, and read for an emergency."""


def customer_at(
    db: Session, company_id: str, channel: Channel, address: str, property_id: str | None = None
) -> Customer:
    """The customer with this number or address, made on first contact."""
    column = Customer.mobile if channel == "sms" else Customer.email
    known = db.scalars(select(Customer).where(Customer.company_id == company_id, column == address)).all()
    if known:
        return min(known, key=lambda each: (each.last_message_at is None, each.role != "resident", each.id))
    customer = Customer(company_id=company_id, property_id=property_id, bad_addresses=[], name="")
    customer.id = derived_id("customer", company_id, address)
    if holder := db.get(Customer, customer.id):
        if address in (holder.mobile, holder.email):  # Another transaction has just made them.
            return holder
        # Its first holder has since changed their details.
        customer.id = derived_id(customer.id, datetime.now().timestamp())
    customer.mobile, customer.email = (address, None) if channel == "sms" else (None, address)
    db.add(customer)
    db.flush()
    return customer


def accept(db: Session, row: Inbound, person: Customer | Member | None, limits: Limits) -> None:
    """Add a row that a person sent. One past a limit is kept, and marked to be read only for an emergency."""
    # PostgreSQL cannot store NUL.
    row.text, row.subject = (text.replace("\0", "") for text in (row.text or "", row.subject or ""))
    row.kind, row.data = row.kind or "message", row.data or {}
    if person and row.address in person.bad_addresses and row.kind == "message":
        person.bad_addresses = [address for address in person.bad_addresses if address != row.address]
    if isinstance(person, Customer):
        person.last_message_at, person.channel = row.at, row.channel
    if row.kind == "message":
        by_channel = limits.texts_an_hour if row.channel == "sms" else limits.emails_an_hour
        allowed = by_channel if isinstance(person, Customer) else limits.staff_messages_an_hour
        recent = select(Inbound.kind, Inbound.at).where(Inbound.thread == row.thread, Inbound.address != "")
        last_hour = [
            kind
            for kind, at in db.execute(recent.order_by(Inbound.arrival.desc()).limit(allowed))
            if row.at - at < timedelta(hours=1)
        ]
        if len(last_hour) >= allowed:
            # Said once: answering every one would keep another robot talking.
            row.kind, row.data = (
                "over_limit",
                {**row.data, "limit": "too_many", "tell": "over_limit" not in last_hour},
            )
        elif len(row.text) > limits.message_characters:
            row.kind, row.data = "over_limit", {**row.data, "limit": "too_long", "tell": True}
    if len(row.text) > LONGEST_KEPT:
        row.text = f"{row.text[: LONGEST_KEPT // 2]}\n…\n{row.text[-LONGEST_KEPT // 2 :]}"
    db.add(row)
