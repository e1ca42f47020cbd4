"""What Clara knows, and where each fact came from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.knowledge.policies import in_force
from clara.store.offices import properties_of
from clara.store.tables import Customer, Inbound, Member, Policy
from clara.web.pages.listing import holds, page_of, tidied
from clara.web.pages.visit import PageNumber, PageRoute, Visit

router = APIRouter(route_class=PageRoute)

Shelf = Literal["policies", "one-offs", "history"]
SHELVES: dict[Shelf, str] = {"policies": "In use", "one-offs": "One-offs", "history": "History"}


@router.get("/knowledge")
def knowledge(visit: Visit, show: Shelf = "policies", q: str = "", page: PageNumber = 1) -> Response:
    search, current = tidied(q), in_force(visit.now.date())
    # In an expression: nearly every policy has no customer, so that index would be the slow way.
    for_everyone = Policy.customer_id.concat("").is_(None)
    shelves = {"policies": current & for_everyone, "one-offs": current & ~for_everyone, "history": ~current}
    facts = select(Policy).where(Policy.company_id == visit.company.id, shelves[show])
    with visit.desk.store.read() as db:
        if search:
            facts = facts.where(holds(db, search, Policy.text, Policy.question))
        newest = facts.order_by(Policy.taught_at.desc(), Policy.arrival.desc(), Policy.id)
        found = page_of(db, newest, page, show=show, q=search)
        related = _related(db, visit.company.id, found.rows)
    return visit.show("knowledge.html", page=found, search=search, shelf=show, shelves=SHELVES, **related)


def _related(db: Session, company_id: str, facts: Sequence[Policy]) -> dict[str, Any]:
    replaced = defaultdict(list)
    for older in db.scalars(select(Policy).where(Policy.replaced_by.in_([fact.id for fact in facts]))):
        replaced[older.replaced_by].append(older.text)
    # A correction retracts what the matter's earlier answer taught, and leaves no other link to it.
    siblings = select(Policy).where(Policy.matter_id.in_({fact.matter_id for fact in facts}))
    for older, fact in product(db.scalars(siblings.order_by(Policy.arrival)), facts):
        earlier = older.inbox_id != fact.inbox_id and older.arrival < fact.arrival
        if older.matter_id == fact.matter_id and older.status == "retracted" and earlier:
            replaced[fact.id].append(older.text)
    newer = select(Policy.id, Policy.text).where(Policy.id.in_({fact.replaced_by for fact in facts}))
    said = select(Inbound.id, Inbound.text).where(Inbound.id.in_({fact.inbox_id for fact in facts}))
    only_for = select(Customer).where(Customer.id.in_({fact.customer_id for fact in facts}))
    return {
        "replaced": replaced,
        "newer": dict(db.execute(newer).all()),
        "said": dict(db.execute(said).all()),
        "customers": {customer.id: customer.label for customer in db.scalars(only_for)},
        "teachers": dict(db.execute(select(Member.id, Member.name).filter_by(company_id=company_id)).all()),
        "places": {place.id: place.name for place in properties_of(db, company_id)},
    }
