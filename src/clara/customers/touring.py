"""What Clara does when a customer writes about a tour."""

from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import islice
from typing import Any

from clara.customers import statements
from clara.customers.calendar import Calendar, next_tour
from clara.customers.lines import Line
from clara.customers.tours import cancel_tour, set_tour
from clara.customers.work import Worksheet
from clara.minds.judgments.stuck import Stuck
from clara.store.tables import Tour
from clara.words.times import find_whens

OFFERED = 3
NO_OFFER: dict[str, Any] = {}


@dataclass(frozen=True)
class Wanted:
    day: date | None = None
    clock: time | None = None
    until: time | None = None
    firm: bool = True
    """False where the words leave a choice, such as a run of days."""


def time_wanted(text: str, now: datetime, current: datetime | None = None) -> Wanted:
    """The last day and the last time that the text names, passing over the tour's present ones."""
    whens = find_whens(text, now)
    days = [when for when in whens if when.day]
    timed = [when for when in whens if when.clock]
    if current:
        days = [when for when in days if not when.includes_day(current.date())] or days
        timed = [when for when in timed if when.until or when.clock != current.time()] or timed
    day, clock = (found[-1] if found else None for found in (days, timed))
    firm = not (day and (day.last_day or day.at_odds))
    on = current.date() if current and day and day.weekday == current.weekday() else day.day if day else None
    if clock is None:
        return Wanted(on, firm=firm)
    if current and clock.until and not clock.part_of_day and clock.clock == current.time():
        return Wanted(on, clock.until, firm=firm)
    return Wanted(on, clock.clock, clock.until, firm)


def tell_time(sheet: Worksheet) -> None:
    if tour := next_tour(sheet.db, sheet.customer.id, sheet.now):
        _state(sheet, tour, "stands")
    else:
        sheet.facts.append(statements.no_tour(sheet.customer.language))
        sheet.ask_back(Line(name="offer_tour"), "tour", {})


def cancel(sheet: Worksheet) -> None:
    if tour := next_tour(sheet.db, sheet.customer.id, sheet.now):
        cancel_tour(sheet.db, sheet.customer, tour, sheet.now)
        sheet.actions.add("tour_cancelled")
        _state(sheet, tour, "cancelled")
    else:
        sheet.facts.append(statements.no_tour(sheet.customer.language))


def arrange(sheet: Worksheet, text: str, offer: dict[str, Any] = NO_OFFER, *, agreed: bool = False) -> None:
    """Book or move to the time asked for if it is free, and otherwise offer some that are.

    `offer` is what Clara last offered, and `agreed` is a plain yes to it.
    """
    customer, now = sheet.customer, sheet.local_now
    tour = next_tour(sheet.db, customer.id, sheet.now)
    calendar = Calendar(
        sheet.db, tour.property_id if tour else str(customer.property_id), sheet.now, ignoring=tour
    )
    current = calendar.hours.local(tour.starts_at) if tour else None
    offered = [datetime.fromisoformat(slot) for slot in offer.get("slots", ())]
    wanted = time_wanted(text, now, current)
    if agreed and len(offered) == 1 and wanted == Wanted():
        wanted = Wanted(offered[0].date(), offered[0].time())
    likely = [slot for slot in offered if slot.time() == wanted.clock] or offered
    meant = likely[0] if likely else current
    day = wanted.day or (meant.date() if meant and wanted.clock else None)
    clock = wanted.clock or (
        current.time() if current and wanted.day and wanted.day != current.date() else None
    )
    start = calendar.hours.at(day, clock) if day and clock and wanted.firm and not wanted.until else None
    if tour and start == tour.starts_at:
        _state(sheet, tour, "stands")
    elif start and calendar.is_free(start):
        booked = set_tour(sheet.db, customer, tour, start, sheet.now, sheet.key)
        sheet.actions.add("tour_moved" if tour else "tour_booked")
        _state(sheet, booked, "moved" if tour else "booked")
    elif free := _alternatives(calendar, max(day or now.date(), now.date()), clock, wanted.until):
        missed = start is not None or (day is not None and wanted.firm and free[0].date() != day)
        if tour:
            _state(sheet, tour, "stands")
        sheet.facts.append(statements.slots(free, customer.language, instead=missed))
        sheet.ask_back(Line(name="which_time"), "tour", {"slots": [slot.isoformat() for slot in free]})
    else:
        sheet.open_matter(
            text, Stuck(path="handoff", task="tour_logistics"), tried="I found no free tour time."
        )


def _alternatives(calendar: Calendar, day: date, clock: time | None, until: time | None) -> list[datetime]:
    """Free times on the first day that has any: nearest the time asked for, or spread over the day."""
    free = [calendar.hours.local(slot) for slot in islice(calendar.free_slots(day), 200)]
    if clock and until:
        free = [slot for slot in free if clock <= slot.time() < until] or free
    free = [slot for slot in free if slot.date() == free[0].date()]
    if clock and not until:
        return sorted(
            sorted(free, key=lambda s: abs(s - datetime.combine(s.date(), clock, s.tzinfo)))[:OFFERED]
        )
    return free[:: max(1, len(free) // OFFERED)][:OFFERED]


def _state(sheet: Worksheet, tour: Tour, state: statements.TourState) -> None:
    starts = tour.starts_at.astimezone(sheet.local_now.tzinfo)
    sheet.facts.append(statements.tour(state, starts, sheet.customer.language))
