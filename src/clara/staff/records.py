"""Answering a staff member's question from the records."""

from datetime import datetime
from decimal import Decimal

from sqlalchemy.orm import Session

from clara.customers import door, statements
from clara.customers.calendar import next_tour
from clara.facts import Fact
from clara.matters.matter import Matter
from clara.staff.pad import Pad
from clara.store.offices import hours_of
from clara.store.tables import Customer
from clara.store.threads import sent_to
from clara.words import spelling


def standing_of(db: Session, customer: Customer) -> str:
    unit = f" in unit {customer.unit}" if customer.unit else ""
    return f"{customer.role}{unit} at {door.place_of(db, customer)}"


def tour_of(db: Session, customer: Customer, now: datetime) -> str:
    tour = next_tour(db, customer.id, now)
    hours = hours_of(db, customer.company_id, customer.property_id)
    return spelling.day_and_time(hours.local(tour.starts_at)) if tour else ""


def answer_from_records(pad: Pad, matter: Matter) -> str:
    """What bears on the question comes first. The rest of the short record follows, in case that misses."""
    with pad.desk.store.read() as db:
        customer = db.get_one(Customer, matter.question.customer_id)
        today = hours_of(db, customer.company_id, customer.property_id).local(pad.now).date()
        record = _record(db, customer, matter, pad.now)
    policies = pad.desk.shelf.nearest(customer.property_id, pad.text, today)
    known = {fact.id: fact.text for fact in (*record, *policies)}
    first = [
        fact_id
        for fact_id in pad.desk.mind.recall(pad.text, [*record, *policies]).fact_ids
        if fact_id in known
    ]
    rest = " ".join(fact.text for fact in record if fact.id not in first)
    if first:
        return f"{' '.join(known[fact_id] for fact_id in first)}\n\nAlso on record: {rest}"
    return f"This is all that I have on record. {rest}"


def _record(db: Session, customer: Customer, matter: Matter, now: datetime) -> list[Fact]:
    name, tour = customer.short_label, tour_of(db, customer, now)
    terms = [
        f"{term['months']} months at {spelling.money(Decimal(str(term['rent'])))}" for term in customer.offer
    ]
    told = next(iter(sent_to(db, customer.thread, now, 1)), None)
    lines = {
        "who": f"{name} is {'an' if customer.role == 'applicant' else 'a'} {standing_of(db, customer)}.",
        "contact": f"Contact: {statements.who(customer)}.",
        "rent": customer.rent and f"The current rent is {spelling.money(customer.rent)} a month.",
        "lease": customer.lease_ends and f"The lease ends on {spelling.full_date(customer.lease_ends)}.",
        "offer": terms and f"The renewal offer is {spelling.series(terms, 'or')}.",
        "tour": tour and f"The tour is on {tour}.",
        "asked": f'{name} wrote: "{spelling.excerpt(matter.question.asked, 300)}"',
        "told": told and f'I last said: "{spelling.excerpt(told.data["said"], 200)}"',
    }
    return [
        Fact(id=key, kind="record", text=text)
        for key, text in lines.items()
        if isinstance(text, str) and text
    ]
