"""What staff can ask of Clara unprompted."""

from datetime import time, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.customers.calendar import Calendar
from clara.customers.judging import property_named
from clara.customers.touring import time_wanted
from clara.customers.tours import set_tour
from clara.matters.events import OwnerLeft
from clara.matters.matter import Matter
from clara.minds.judgments.staff_request import StaffRequest, StaffRequestKind
from clara.staff import teaching
from clara.staff.names import named_in
from clara.staff.pad import Pad
from clara.store.columns import derived_id
from clara.store.matters import IS_OPEN, matters_where, post_owner_left
from clara.store.offices import addresses_of, hours_of, properties_of, settings_of
from clara.store.tables import Customer, MatterRow, Property, Tour, TourBlock, Unit
from clara.words import spelling
from clara.words.absences import absence
from clara.words.contacts import mentions
from clara.words.figures import find_figures
from clara.words.times import find_whens

LISTED = 15
ABOUT_THEMSELVES: tuple[StaffRequestKind, ...] = (
    "whats_open",
    "prefer_text",
    "prefer_email",
    "returned",
    "away",
)
ABOUT_A_UNIT: tuple[StaffRequestKind, ...] = ("unit_leased", "unit_vacant", "unit_rent")
NO_REQUEST: tuple[StaffRequestKind, ...] = ("thanks", "reply", "other")


def carry_out(
    pad: Pad, request: StaffRequest, place: Property | None = None, matter: Matter | None = None
) -> None:
    match request.kind:
        case "whats_open":
            _whats_open(pad)
        case "prefer_text" | "prefer_email":
            _prefer(pad, by_text=request.kind == "prefer_text")
        case "away":
            pad.reply(f"Noted, nothing sent. {mark_away(pad)}")
        case "returned":
            pad.change_member(away_from=None, away_until=None)
            pad.reply("Welcome back. I'll send things your way again.")
        case "move_tour":
            _move_tour(pad, matter)
        case "block_tours":
            _block_tours(pad, place)
        case "unit_leased" | "unit_vacant" | "unit_rent":
            pad.reply(update_unit(pad, request.kind, place))
        case "teach":
            teaching.teach(pad, request, place)
        case "forget":
            teaching.forget(pad, matter)
        case "reply":
            pad.reply("I have nothing open that fits that, so nothing sent.")
        case "other":
            pad.reply(
                "Noted, nothing sent. I haven't saved it; if it's a policy, tell me in one plain sentence."
            )
        case "thanks":
            pass


def mark_away(pad: Pad, *, already: bool = False, besides: str | None = None) -> str:
    """`already`: they are away now, whatever first day the text gives."""
    with pad.desk.store.read() as db:
        hours = hours_of(db, pad.member.company_id)
        longest = timedelta(days=settings_of(db, pad.member.company_id).away_days)
    first, back = absence(pad.text, hours.local(pad.now))
    starts = pad.now if already else max(pad.now, hours.at(first, time.min))
    ends = hours.at(back, time.min) if back else starts + longest
    pad.change_member(away_from=starts, away_until=ends)
    if starts == pad.now:
        left = OwnerLeft(at=pad.now, member_id=pad.member.id, why="away")
        pad.writes.append(lambda db: post_owner_left(db, pad.member, pad.row.id, left, besides=besides))
    since = "" if starts == pad.now else f" from {spelling.day(first)}"
    return f"I have you as away{since} until {spelling.day(hours.local(ends))}."


def _whats_open(pad: Pad) -> None:
    with pad.desk.store.read() as db:
        matters = matters_where(db, MatterRow.owner_id == pad.member.id, IS_OPEN, limit=LISTED + 1)
        lines = [_listed(db.get_one(Customer, m.question.customer_id), m) for m in matters[-LISTED:]]
    more = [f"There are older ones too: {pad.desk.public_url}/team"] * (len(matters) > LISTED)
    pad.reply("\n".join(["Open with you:", *lines, *more]) if lines else "Nothing is open with you.")


def _listed(customer: Customer, matter: Matter) -> str:
    owned = "yours to handle" if matter.state == "human_owned" else "needs an answer"
    wanted = "draft to approve" if matter.held else owned
    return f'- {customer.label}: "{spelling.excerpt(matter.question.asked)}" ({wanted})'


def _prefer(pad: Pad, *, by_text: bool) -> None:
    channel = "sms" if by_text else "email"
    with pad.desk.store.read() as db:
        possible = channel in addresses_of(db, pad.member)
    if possible:
        pad.change_member(prefers=channel)
        pad.reply(f"Done, I'll {'text' if by_text else 'email'} you from now on.")
    else:
        pad.reply(f"I have no working {'number' if by_text else 'email'} for you. An admin can add one.")


def _move_tour(pad: Pad, matter: Matter | None) -> None:
    def write(db: Session) -> None:
        booked = select(Tour, Customer).join(Customer).where(Tour.company_id == pad.member.company_id)
        booked = booked.where(Tour.status == "booked", Tour.starts_at > pad.now - timedelta(hours=12))
        tours = {tour.id: (tour, customer) for tour, customer in db.execute(booked)}
        named = named_in(pad.text, {tour_id: customer.name for tour_id, (_, customer) in tours.items()})
        if not named and matter:
            named = [
                tour_id
                for tour_id, (tour, _) in tours.items()
                if tour.customer_id == matter.question.customer_id
            ]
        if len(named) != 1:
            pad.reply("I couldn't tell whose tour that is, so nothing has changed. Please use the full name.")
            return
        tour, customer = tours[named[0]]
        calendar = Calendar(db, tour.property_id, pad.now, ignoring=tour)
        current = calendar.hours.local(tour.starts_at)
        wanted = time_wanted(pad.text, calendar.hours.local(pad.now), current)
        starts_at = calendar.hours.at(wanted.day or current.date(), wanted.clock or current.time())
        if wanted.until or not wanted.firm or starts_at <= pad.now or not (wanted.day or wanted.clock):
            pad.reply(f"I couldn't tell the new time, so the tour is still {spelling.day_and_time(current)}.")
            return
        set_tour(db, customer, tour, starts_at, pad.now, pad.row.id, by=pad.member.id)
        when = spelling.day_and_time(calendar.hours.local(starts_at))
        pad.reply(f"{customer.short_label}'s tour is now {when}. Nothing sent to them.")
        if calendar.clashes(starts_at):
            pad.reply("It overlaps another tour or a blocked time.")

    pad.writes.append(write)


def _block_tours(pad: Pad, place: Property | None) -> None:
    if (where := teaching.place_meant(pad, place)) is None:
        return

    def write(db: Session) -> None:
        hours = hours_of(db, where.company_id, where.id)
        whens = find_whens(pad.text, hours.local(pad.now))
        if not whens:
            pad.reply("I couldn't tell when, so nothing is blocked. Which day and hours?")
        for number, when in enumerate(whens):
            day = when.day or hours.local(pad.now).date()
            # One time alone ("after 3", "at noon") closes the rest of that day: too much is the safe side.
            starts = hours.at(day, when.clock or time.min)
            ends = hours.at(when.last_day or day, when.until or time.max)
            block_id = derived_id("block", pad.row.id, number)
            db.add(
                TourBlock(
                    id=block_id,
                    company_id=where.company_id,
                    property_id=where.id,
                    starts_at=starts,
                    ends_at=ends,
                    member_id=pad.member.id,
                )
            )
            days = spelling.day(day) + (f" through {spelling.day(when.last_day)}" if when.last_day else "")
            span = f" from {spelling.clock(when.clock)}" if when.clock else ""
            span += f" to {spelling.clock(when.until)}" if when.until else ""
            pad.reply(f"I'll book no tours on {days}{span}.")
            inside = select(Customer).join(Tour).where(Tour.property_id == where.id, Tour.status == "booked")
            if booked := db.scalars(inside.where(Tour.ends_at > starts, Tour.starts_at < ends)).all():
                pad.reply(f"Still booked then: {spelling.series([customer.label for customer in booked])}.")

    pad.writes.append(write)


def units_named(pad: Pad, place: Property | None) -> list[Unit]:
    with pad.desk.store.read() as db:
        place = place or property_named(pad.text, properties_of(db, pad.member.company_id))
        units = select(Unit).where(
            Unit.property_id == place.id if place else Unit.company_id == pad.member.company_id
        )
        said = pad.text.casefold()
        return [
            unit
            for unit in db.scalars(units)
            if unit.name[:1].casefold() in said and mentions(pad.text, unit.name)
        ]


def update_unit(pad: Pad, kind: StaffRequestKind, place: Property | None) -> str:
    """Availability and rent change the unit, never policy. Returns what to tell the writer."""
    units = units_named(pad, place)
    if len({unit.property_id for unit in units}) > 1:
        teaching.place_meant(pad, None)
        return ""
    if not units or (len(units) > 1 and kind != "unit_leased"):
        return "I couldn't match that to one unit on record, so nothing has changed."
    with pad.desk.store.read() as db:
        local_now = hours_of(db, units[0].company_id, units[0].property_id).local(pad.now)
    figures = [f for f in find_figures(pad.text) if f.unit in ("money", "number") and f.value >= 100]
    rents = [figure.value for figure in figures if str(figure.value) != units[0].name]
    day = next((when.day for when in reversed(find_whens(pad.text, local_now)) if when.day), local_now.date())
    if kind == "unit_rent" and not rents:
        return f"I couldn't tell the new rent for {units[0].name}, so nothing has changed."

    def write(db: Session) -> None:
        for unit in (db.get_one(Unit, each.id) for each in units):
            unit.as_of = pad.now
            if kind != "unit_rent":
                unit.available_on = None if kind == "unit_leased" else day
            if rents and kind != "unit_leased":
                unit.rent = rents[-1]

    pad.writes.append(write)
    names = spelling.series([unit.name for unit in units])
    if kind == "unit_leased":
        return f"I've marked {names} as leased."
    price = f" at {spelling.money(rents[-1])} a month" if rents else ""
    return f"I now have {names}{f' available {spelling.day(day)}' if kind == 'unit_vacant' else ''}{price}."
