"""Finding a company's conversations."""

import re

from sqlalchemy import ColumnElement, CompoundSelect, func, select, union_all
from sqlalchemy.orm import Session

from clara.store.tables import Customer, Inbound, MatterRow
from clara.web.pages.listing import holds

MESSAGES_SEARCHED = 20_000
"""The newest that the company received. Reading every message ever stored would take seconds."""
_CUSTOMER = "customer:"


def from_customers() -> ColumnElement[bool]:
    return Inbound.thread.startswith(_CUSTOMER)


def customers_matching(db: Session, company_id: str, search: str) -> CompoundSelect[str]:
    """The ids of those whose details, matter number or recent words match."""
    digits = re.sub(r"\D", "", search) if re.fullmatch(r"[\d\s()+.-]*\d[\d\s()+.-]*", search) else ""
    details = Customer.name + " " + func.coalesce(Customer.email, "") + " " + func.coalesce(Customer.unit, "")
    described = (
        holds(details, search) | Customer.mobile.contains(digits) if digits else holds(details, search)
    )
    # The company is tested in an expression: one pass over the table beats a look-up for each row.
    people = select(Customer.id).where(Customer.company_id.concat("") == company_id, described)

    token = search.removeprefix("#").upper()
    numbered = select(MatterRow.customer_id).where(MatterRow.token == token)

    ours = Inbound.company_id == company_id
    since = db.scalar(
        select(Inbound.at).where(ours).order_by(Inbound.at.desc()).offset(MESSAGES_SEARCHED).limit(1)
    )
    wrote = select(func.substr(Inbound.thread, len(_CUSTOMER) + 1)).where(
        ours, Inbound.kind == "message", from_customers(), holds(Inbound.text, search)
    )
    return union_all(people, numbered, wrote.where(Inbound.at >= since) if since else wrote)
