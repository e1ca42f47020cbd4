"""Booking, moving and cancelling a tour, with everything that must follow from it."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from clara.customers import door, statements
from clara.customers.guard.checked import fixed
from clara.customers.lines import Line
from clara.matters.events import Event, SubjectClosed, TourMoved
from clara.staff_door import tell_staff
from clara.store.appfolio import tell_appfolio
from clara.store.columns import derived_id
from clara.store.matters import open_matters_of, post_event
from clara.store.offices import hours_of, office_of, settings_of
from clara.store.tables import Customer, Member, Property, Tour
from clara.words import spelling


def set_tour(
    db: Session,
    customer: Customer,
    tour: Tour | None,
    starts_at: datetime,
    now: datetime,
    key: str,
    *,
    by: str | None = None,
    besides_matter: str | None = None,
) -> Tour:
    """Book a tour, or move the one given. `by` is the team member who did it, who needs no notice."""
    settings = settings_of(db, customer.company_id)
    moved = tour is not None
    if tour is None:
        tour = Tour(id=derived_id("tour", key), company_id=customer.company_id, customer_id=customer.id)
        tour.property_id, tour.revision, tour.status = str(customer.property_id), 0, "booked"
    tour.starts_at, tour.ends_at = starts_at, starts_at + timedelta(minutes=settings.tour_minutes)
    db.add(tour)
    tour_changed(db, customer, tour, now, besides_matter=besides_matter)
    _announce(db, customer, tour, "moved to" if moved else "booked for", now, by)
    return tour


def cancel_tour(db: Session, customer: Customer, tour: Tour, now: datetime) -> None:
    tour.status = "cancelled"
    tour_changed(db, customer, tour, now)
    _announce(db, customer, tour, "cancelled; it was", now, None)


def tour_changed(
    db: Session, customer: Customer, tour: Tour, now: datetime, *, besides_matter: str | None = None
) -> None:
    """Bring the tour's matters and its one reminder into line with it, whoever changed it."""
    door.move_draft(db, f"{tour.id}:{tour.revision}:reminder", "withdrawn", now, "The tour changed.")
    tour.revision += 1
    key = f"{tour.id}:{tour.revision}"
    booked = tour.status == "booked"
    event: Event = (
        TourMoved(at=now, appointment=tour.starts_at) if booked else SubjectClosed(at=now, subject="tour")
    )
    for matter in open_matters_of(db, customer.id):
        if matter.tour_id == tour.id and matter.id != besides_matter:
            post_event(db, customer.company_id, matter.id, key, event)
    remind_at = tour.starts_at - timedelta(hours=settings_of(db, customer.company_id).tour_reminder_hours)
    if booked and remind_at > now:
        starts = hours_of(db, customer.company_id, tour.property_id).local(tour.starts_at)
        place = db.get_one(Property, tour.property_id)
        values = {"when": spelling.day_and_time(starts, customer.language), "where": statements.where(place)}
        reminder = fixed(Line(name="tour_reminder", values=values))
        data = {"tour_id": tour.id, "starts_at": tour.starts_at.isoformat()}
        door.tell_customer(
            db,
            customer,
            f"{key}:reminder",
            reminder,
            now,
            kind="tour_reminder",
            not_before=remind_at,
            data=data,
        )


def _announce(
    db: Session, customer: Customer, tour: Tour, change: str, now: datetime, by: str | None
) -> None:
    key = f"{tour.id}:{tour.revision}"
    tell_appfolio(db, customer, f"{key}:showing", "showing", {"tour_id": tour.id}, now)
    office = office_of(db, customer.company_id, tour.property_id, now)
    agent_id = (office.chain("tour_logistics") or [office.default_id])[0]
    if agent_id == by:
        return
    place = db.get_one(Property, tour.property_id)
    when = spelling.day_and_time(office.hours.local(tour.starts_at))
    invitation = {
        "uid": tour.id,
        "sequence": tour.revision,
        "starts_at": tour.starts_at.isoformat(),
        "ends_at": tour.ends_at.isoformat(),
        "summary": f"Tour: {customer.label}",
        "location": statements.where(place),
        "cancelled": tour.status == "cancelled",
    }
    tell_staff(
        db,
        db.get_one(Member, agent_id),
        f"{key}:notice",
        f"The tour of {place.name} for {statements.who(customer)} is {change} {when}.",
        now,
        subject=f"Tour: {customer.label}, {when}",
        kind="tour_notice",
        data={"invitation": invitation},
    )
