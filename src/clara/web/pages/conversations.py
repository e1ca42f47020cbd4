"""The list of conversations, one customer's conversation, and a matter's own page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Query
from fastapi.responses import Response
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from clara.customers.calendar import next_tour
from clara.customers.door import place_of
from clara.matters.matter import OPEN_STATES
from clara.store.consent import has_opted_out
from clara.store.offices import hours_of, properties_of
from clara.store.tables import Customer, Inbound, MatterRow, Outbound
from clara.web.pages.listing import holds, page_of, tidied
from clara.web.pages.messages import SHOWN, WRITTEN, Message, received, sent
from clara.web.pages.search import MESSAGES_SEARCHED, customer_matches
from clara.web.pages.timeline import STATES, Timeline, timeline_of, timelines_of
from clara.web.pages.visit import PageNumber, PageRoute, SignedIn, Visit

router = APIRouter(route_class=PageRoute)

TURNS_SHOWN = 40
"""A page of a conversation starts at one of the customer's messages, and holds this many of them."""
MATTERS_LISTED = 10
_END = 2**63 - 1
_Row = TypeVar("_Row", Inbound, Outbound, MatterRow)


@dataclass(frozen=True)
class Listed:
    customer: Customer
    place: str
    words: str
    at: datetime | None
    open_matters: Counter[str]


@router.get("/conversations")
def conversations(visit: Visit, q: str = "", page: PageNumber = 1) -> Response:
    search, company_id = tidied(q), visit.company.id
    wrote = select(Customer).where(Customer.company_id == company_id, Customer.last_message_at.is_not(None))
    with visit.desk.store.read() as db:
        if search:
            wrote = wrote.where(customer_matches(db, company_id, search))
        found = page_of(
            db, wrote.order_by(Customer.last_message_at.desc(), Customer.id.desc()), page, q=search
        )
        listed = _listed(db, visit, found.rows, search)
    return visit.show(
        "conversations.html",
        page=found,
        listed=listed,
        search=search,
        searched=MESSAGES_SEARCHED,
        states=STATES,
    )


def _listed(db: Session, visit: SignedIn, customers: Sequence[Customer], search: str) -> list[Listed]:
    ids = [customer.id for customer in customers]
    places = {place.id: place.name for place in properties_of(db, visit.company.id)}
    theirs = select(Inbound.text).where(Inbound.thread == "customer:" + Customer.id, WRITTEN)
    theirs = theirs.order_by(Inbound.arrival.desc()).limit(1)
    shown = [theirs.where(holds(db, search, Inbound.text))] if search else []
    preview = func.coalesce(*(each.scalar_subquery() for each in (*shown, theirs)), "")
    words = dict(db.execute(select(Customer.id, preview).where(Customer.id.in_(ids))).all())
    still_open: defaultdict[str, Counter[str]] = defaultdict(Counter)
    matters = select(MatterRow.customer_id, MatterRow.state).where(MatterRow.customer_id.in_(ids))
    for customer_id, state in db.execute(matters.where(MatterRow.state.concat("").in_(OPEN_STATES))):
        still_open[customer_id][state] += 1
    return [
        Listed(
            each,
            places.get(each.property_id or "", ""),
            words[each.id],
            each.last_message_at and visit.hours.local(each.last_message_at),
            still_open[each.id],
        )
        for each in customers
    ]


@router.get("/conversations/{customer_id}")
def conversation(
    visit: Visit, customer_id: str, before: Annotated[int, Query(ge=1, le=_END)] = _END
) -> Response:
    with visit.desk.store.read() as db:
        customer = visit.find(db, Customer, customer_id)
        entries, earlier = _entries(db, customer, before)
        about = _about(db, visit, customer)
    return visit.show(
        "conversation.html", entries=entries, earlier=earlier, is_latest=before == _END, **about
    )


def _entries(db: Session, customer: Customer, before: int) -> tuple[list[Message | Timeline], int | None]:
    """A page of the conversation, and what to ask for to get the page before it."""
    hours = hours_of(db, customer.company_id, customer.property_id)
    theirs = select(Inbound).where(Inbound.thread == customer.thread, WRITTEN, Inbound.arrival < before)
    wrote = db.scalars(theirs.order_by(Inbound.arrival.desc()).limit(TURNS_SHOWN + 1)).all()
    earlier = wrote[TURNS_SHOWN - 1].arrival if wrote[TURNS_SHOWN:] else None

    def on_page(table: type[_Row]) -> Select[_Row]:
        return select(table).where(table.arrival >= (earlier or 0), table.arrival < before)

    heard = db.scalars(on_page(Outbound).where(Outbound.thread == customer.thread, SHOWN))
    matters = db.scalars(on_page(MatterRow).where(MatterRow.customer_id == customer.id)).all()
    timelines = timelines_of(db, customer, matters, internal_only=True)
    released = {key: arrival for each in timelines for key, arrival in each.released.items()}
    messages = [received(row, customer.label, hours) for row in wrote[:TURNS_SHOWN]]
    messages += sent(heard, {customer.thread: customer.label}, hours, released)
    messages.sort(key=lambda message: message.arrival)

    def place(entry: Message | Timeline) -> tuple[int, int]:
        """A matter is stored before the reply that promises it, but reads better after."""
        if isinstance(entry, Message):
            return entry.arrival, 0
        later = (m for m in messages if m.arrival > entry.arrival and m.state != "blocked")
        reply = next(later, None)
        return reply.arrival if reply and reply.ends_turn else entry.arrival, entry.arrival

    entries: list[Message | Timeline] = [*messages, *timelines]
    return sorted(entries, key=place), earlier


@router.get("/matters/{matter_id}")
def matter(visit: Visit, matter_id: str) -> Response:
    with visit.desk.store.read() as db:
        timeline = timeline_of(db, visit.find(db, MatterRow, matter_id))
        about = _about(db, visit, timeline.customer)
    return visit.show("matter.html", t=timeline, **about)


def _about(db: Session, visit: SignedIn, customer: Customer) -> dict[str, Any]:
    """What customer.html shows beside a conversation or a matter."""
    hours = hours_of(db, customer.company_id, customer.property_id)
    tour = next_tour(db, customer.id, visit.now)
    matters = select(MatterRow.id, MatterRow.asked, MatterRow.state).filter_by(customer_id=customer.id)
    open_first = matters.order_by(MatterRow.closed_at.is_not(None), MatterRow.arrival.desc())
    return {
        "customer": customer,
        "place": place_of(db, customer),
        "tour_at": tour and hours.local(tour.starts_at),
        "opted_out": customer.mobile and has_opted_out(db, customer.company_id, customer.mobile),
        "matters": db.execute(open_first.limit(MATTERS_LISTED)).all(),
        "states": STATES,
    }
