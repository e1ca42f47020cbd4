"""The tour calendar: what is booked and what is free. One tour at a time at a property."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import takewhile

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.store.offices import hours_of, settings_of
from clara.store.tables import Property, Tour, TourBlock

NOTICE = timedelta(minutes=30)
"""The least time between booking a tour and its start."""
HORIZON = timedelta(days=90)


def upcoming_tours(db: Session, customer_id: str, now: datetime) -> list[Tour]:
    tours = db.scalars(select(Tour).where(Tour.customer_id == customer_id))
    return sorted((t for t in tours if t.status == "booked" and t.ends_at > now), key=lambda t: t.starts_at)


def next_tour(db: Session, customer_id: str, now: datetime) -> Tour | None:
    return next(iter(upcoming_tours(db, customer_id, now)), None)


class Calendar:
    """One property's calendar. It locks the property until the transaction ends, so nobody double-books."""

    def __init__(self, db: Session, property_id: str, now: datetime, *, ignoring: Tour | None = None) -> None:
        place = db.get_one(Property, property_id, with_for_update={"key_share": True})
        self.hours = hours_of(db, place.company_id, property_id)
        self.length = timedelta(minutes=settings_of(db, place.company_id).tour_minutes)
        self._earliest, self._latest = now + NOTICE, now + HORIZON
        booked = select(Tour).filter_by(property_id=property_id, status="booked")
        booked = booked.where(Tour.starts_at > now - timedelta(days=1))
        blocks = select(TourBlock).where(TourBlock.property_id == property_id, TourBlock.ends_at > now)
        self._taken = [(tour.starts_at, tour.ends_at) for tour in db.scalars(booked) if tour is not ignoring]
        self._taken += [(block.starts_at, block.ends_at) for block in db.scalars(blocks)]

    def clashes(self, start: datetime) -> bool:
        return any(start < ends and starts < start + self.length for starts, ends in self._taken)

    def is_free(self, start: datetime) -> bool:
        today = self.hours.on(self.hours.local(start).date())
        is_open = any(opens <= start and start + self.length <= closes for opens, closes in today)
        return is_open and self._earliest <= start <= self._latest and not self.clashes(start)

    def free_slots(self, first_day: date) -> Iterator[datetime]:
        stretches = self.hours.after(self.hours.at(first_day, time.min))
        for opens, closes in takewhile(lambda stretch: stretch[0] <= self._latest, stretches):
            starts = (opens + self.length * number for number in range((closes - opens) // self.length))
            yield from filter(self.is_free, starts)
