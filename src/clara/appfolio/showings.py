"""Bringing Clara's tours into line with AppFolio's showings."""

import re
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.appfolio.records import Showing
from clara.customers import door
from clara.customers.calendar import upcoming_tours
from clara.customers.tours import tour_changed
from clara.store.columns import derived_id
from clara.store.tables import Customer, Outbound, Tour, Unit

WAITING = ("queued", "sending", "unknown")
_REFERENCE = re.compile(r"Booked by Clara, reference (\S+)\.")


def reference(tour_id: str) -> str:
    """Stands in a showing's notes, so that Clara knows her own even if she never heard its id."""
    return f"Booked by Clara, reference {tour_id}."


def tour_for(db: Session, company_id: str, showing: Showing) -> Tour | None:
    tours = select(Tour).filter_by(company_id=company_id)
    tour = db.scalars(tours.filter_by(appfolio_id=showing.id)).first()
    if tour is None and (mine := _REFERENCE.search(showing.notes)):
        return db.scalars(tours.filter_by(id=mine[1], appfolio_id=None)).first()
    return tour


def changes_to(db: Session, tour: Tour) -> list[Outbound]:
    """What Clara has queued for AppFolio about a tour, oldest first."""
    rows = select(Outbound).filter_by(thread=f"appfolio:{tour.customer_id}", kind="showing")
    return [row for row in db.scalars(rows.order_by(Outbound.arrival)) if row.data["tour_id"] == tour.id]


def follow_showing(db: Session, tour: Tour, showing: Showing, now: datetime) -> None:
    if showing.is_cancelled:
        changed = tour.status == "booked"
        tour.status = "cancelled"
    elif showing.is_booked:
        changed = (tour.status, tour.starts_at) != ("booked", showing.start_at)
        tour.status, tour.starts_at, tour.ends_at = "booked", showing.start_at, showing.end_at
    else:
        return
    if changed:
        _changed(db, db.get_one(Customer, tour.customer_id), tour, now)


def add_tour(db: Session, customer: Customer, showing: Showing, now: datetime) -> None:
    """A showing that staff booked in AppFolio. It takes its slot on Clara's calendar."""
    for tour in upcoming_tours(db, customer.id, now):
        if not tour.appfolio_id and tour.starts_at == showing.start_at:
            tour.appfolio_id = showing.id
            return
    unit = db.scalars(
        select(Unit).filter_by(company_id=customer.company_id, appfolio_id=showing.unit_id)
    ).first()
    if unit is None:
        return
    tour = Tour(
        id=derived_id("showing", customer.company_id, showing.id),
        company_id=customer.company_id,
        property_id=unit.property_id,
        customer_id=customer.id,
        starts_at=showing.start_at,
        ends_at=showing.end_at,
        status="booked",
        revision=0,
        unit_id=unit.id,
        appfolio_id=showing.id,
    )
    db.add(tour)
    _changed(db, customer, tour, now)


def _changed(db: Session, customer: Customer, tour: Tour, now: datetime) -> None:
    introduced = customer.introduced
    tour_changed(db, customer, tour, now)
    if customer.last_message_at is None and not introduced and not changes_to(db, tour):
        why = "They have never written to Clara, so they have not agreed to hear from her."
        door.move_draft(db, f"{tour.id}:{tour.revision}:reminder", "withdrawn", now, why)
