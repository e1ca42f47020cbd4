"""Queueing a change for AppFolio."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy.orm import Session

from clara.store.columns import derived_id
from clara.store.tables import Customer, Outbound, Property


def tell_appfolio(
    db: Session,
    customer: Customer,
    key: str,
    kind: Literal["assign", "showing"],
    data: dict[str, Any],
    now: datetime,
    matter_id: str | None = None,
) -> None:
    """Queue it, if the customer is a lead there or their property is linked and they can become one."""
    linked = customer.property_id and db.get_one(Property, customer.property_id).appfolio_id
    if customer.appfolio_id or (linked and customer.role == "prospect"):
        db.add(
            Outbound(
                id=derived_id(key, 0),
                key=key,
                company_id=customer.company_id,
                thread=f"appfolio:{customer.id}",
                audience="appfolio",
                kind=kind,
                channel="appfolio",
                data={**data, "customer_id": customer.id},
                matter_id=matter_id,
                at=now,
                not_before=now,
            )
        )
