"""Finding a company's conversations."""

import re

from sqlalchemy import ColumnElement, func, select, union_all
from sqlalchemy.orm import Session

from clara.store.tables import Customer, Inbound, MatterRow
from clara.web.pages.listing import holds

MESSAGES_SEARCHED = 20_000
"""The newest that the company received. Reading every message ever stored would take seconds."""
_CUSTOMER = "customer:"


def customer_matches(db: Session, company_id: str, search: str) -> ColumnElement[bool]:
    """Their details, a matter's number or their recent words match."""
    described = holds(db, search, Customer.name, Customer.email, Customer.unit)
    if re.fullmatch(r"[\s()+.-]*\d[\d\s()+.-]*", search):
        described |= Customer.mobile.contains(re.sub(r"\D", "", search))
    numbered = select(MatterRow.customer_id).where(MatterRow.token == search.removeprefix("#").upper())

    ours = Inbound.company_id == company_id
    since = db.scalar(
        select(Inbound.at).where(ours).order_by(Inbound.at.desc()).offset(MESSAGES_SEARCHED).limit(1)
    )
    wrote = select(func.substr(Inbound.thread, len(_CUSTOMER) + 1)).where(
        ours, Inbound.kind == "message", Inbound.thread.like(f"{_CUSTOMER}%"), holds(db, search, Inbound.text)
    )
    return described | Customer.id.in_(
        union_all(numbered, wrote.where(Inbound.at >= since) if since else wrote)
    )
