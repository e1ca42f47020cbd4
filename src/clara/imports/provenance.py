"""Each fact with where it came from, in the words and columns of a knowledge export."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.store.offices import hours_of, properties_of
from clara.store.tables import Customer, Inbound, Member, Policy


@dataclass(frozen=True)
class Known:
    id: str
    property: str
    status: str
    """`active`, `ended`, `superseded` or `retracted`."""
    question: str
    text: str
    only_for: str
    ends_on: str
    source: str
    taught_by: str
    taught_at: str
    """In the property's time zone."""
    message: str
    replaced: list[str]
    replaced_by: str
    uses: int


def known_at(db: Session, company_id: str, property_id: str | None, now: datetime) -> list[Known]:
    """Everything, history included, by property and then oldest first."""
    places = {place.id: place.name for place in properties_of(db, company_id)}
    hours = {place_id: hours_of(db, company_id, place_id) for place_id in (None, *places)}
    query = (
        select(Policy, Member.name, Inbound.text, Customer)
        .outerjoin(Member, Member.id == Policy.taught_by)
        .outerjoin(Inbound, Inbound.id == Policy.inbox_id)
        .outerjoin(Customer, Customer.id == Policy.customer_id)
        .where(Policy.company_id == company_id, *([Policy.property_id == property_id] if property_id else []))
    )
    rows = db.execute(query.order_by(Policy.version, Policy.arrival)).all()
    texts = {policy.id: policy.text for policy, *_ in rows}
    replaced = defaultdict(list)
    for policy, *_ in rows:
        replaced[policy.replaced_by].append(policy.text)
    facts = []
    for policy, author, message, customer in rows:
        local = hours[policy.property_id].local
        ended = policy.status == "active" and policy.ends_on and policy.ends_on < local(now).date()
        facts.append(
            Known(
                id=policy.id,
                property=places.get(policy.property_id or "", ""),
                status="ended" if ended else policy.status,
                question=policy.question,
                text=policy.text,
                only_for=customer.label if customer else "a former customer" if policy.customer_id else "",
                ends_on=str(policy.ends_on or ""),
                source=policy.source,
                taught_by=author or "",
                taught_at=local(policy.taught_at).isoformat(timespec="seconds"),
                message=message or "",
                replaced=replaced.get(policy.id, []),
                replaced_by=texts.get(policy.replaced_by or "", ""),
                uses=policy.uses,
            )
        )
    return sorted(facts, key=lambda fact: fact.property)
