"""One customer's conversation as a scenario that `clara replay` plays, with people's details replaced."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import and_, or_, select
from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.harness.scrub import Scrubber
from clara.imports.values import WEEKDAYS
from clara.store.offices import hours_of, properties_of
from clara.store.tables import (
    Company,
    Customer,
    Inbound,
    MatterEvent,
    MatterRow,
    Member,
    Outbound,
    Policy,
    Property,
    Tour,
    Unit,
)
from clara.words.contacts import first_name, mentions, phone_number, words_of

PLAYED = ("message", "missed_call", "stop", "auto_reply")
Yaml = dict[str, Any]


def find_customer(db: Session, company_id: str, who: str) -> Customer:
    """By id, phone number, email address or name."""
    try:
        address = phone_number(who)
    except ValueError:
        address = who.strip().lower()
    everyone = db.scalars(select(Customer).where(Customer.company_id == company_id)).all()
    found = [each for each in everyone if address in (each.id, each.mobile, each.email)]
    found = found or [each for each in everyone if mentions(each.name, who)]
    if not found:
        raise ClaraError(f"No customer has the name, phone number, email address or id {who!r}.")
    if len(found) > 1:
        choices = ", ".join(f"{each.label} ({each.mobile or each.email or each.id})" for each in found[:10])
        raise ClaraError(f"{len(found)} customers fit {who!r}. Give a number or address instead: {choices}.")
    return found[0]


def _given(**entry: Any) -> Yaml:
    plain = {key: str(value) if isinstance(value, Decimal) else value for key, value in entry.items()}
    return {key: value for key, value in plain.items() if value not in (None, "", [], {})}


class Export:
    def __init__(self, db: Session, customer: Customer, other_names: Sequence[str] = ()) -> None:
        self._db, self._customer = db, customer
        self._company = db.get_one(Company, customer.company_id)
        self._hours = hours_of(db, customer.company_id, customer.property_id)
        self._matters = list(db.scalars(select(MatterRow.id).where(MatterRow.customer_id == customer.id)))
        about_them = and_(Inbound.matter_id.in_(self._matters), Inbound.thread.startswith("staff:"))
        said = select(Inbound).where(
            or_(Inbound.thread == customer.thread, about_them), Inbound.kind.in_(PLAYED)
        )
        self._rows = db.scalars(said.order_by(Inbound.at, Inbound.arrival)).all()
        if not self._rows:
            raise ClaraError(f"{customer.label} has never written to Clara, so there is nothing to export.")
        self._start = self._rows[0].at
        threads = {row.thread for row in self._rows}
        members = select(Member).where(Member.company_id == customer.company_id).order_by(Member.position)
        self._members = db.scalars(members).all()
        self._team = [member for member in self._members if not member.removed or member.thread in threads]
        self._places = properties_of(db, customer.company_id)
        self._home = next((p for p in self._places if p.id == customer.property_id), self._places[0])
        self._knowledge = self._known_at_the_start()
        self._cast(other_names)

    def _known_at_the_start(self) -> list[str]:
        """What was taught during the conversation is left for the scenario to teach again."""
        today = self._hours.local(self._start).date()
        rows = select(Policy).where(Policy.property_id == self._home.id, Policy.customer_id.is_(None))
        policies = self._db.scalars(rows.order_by(Policy.arrival)).all()
        later = {p.id for p in policies if p.taught_at > self._start or p.matter_id in self._matters}
        held = [p for p in policies if p.id not in later and (p.status == "active" or p.replaced_by in later)]
        return [policy.text for policy in held if (policy.ends_on or today) >= today]

    def _cast(self, other_names: Sequence[str]) -> None:
        """Gives a stand-in to everyone and everywhere that the store knows and the texts might name."""
        customer, texts = self._customer, [*(row.text for row in self._rows), *self._knowledge]
        people: list[Customer | Member] = [customer, *self._members]
        names = [each.name for each in (*people, *self._places, self._company)]
        self._scrubber = scrubber = Scrubber([*texts, *names, *other_names])
        self._names = {person.thread: scrubber.person(person.name) for person in people}
        for name in other_names:
            scrubber.person(name)
        self._place_names = {place.id: scrubber.place(place.name, "Court") for place in self._places}
        self._company_name = scrubber.place(self._company.name, "Homes")
        for address in filter(None, (place.address for place in self._places)):
            scrubber.address(address)
        words = {word for text in texts for word in words_of(text)}
        others = select(Customer.name).where(
            Customer.company_id == customer.company_id, Customer.id != customer.id
        )
        for name in self._db.scalars(others.order_by(Customer.id)):
            if words.intersection(words_of(name)):
                scrubber.person(name, bystander=True)
                words.difference_update(words_of(name))
        # Written now, so that each known number has its stand-in before a text gives only the end of it.
        self.company = self._company_file()

    def _phone(self, number: str | None) -> str | None:
        return self._scrubber.phone(number) if number else None

    def _email(self, address: str | None) -> str | None:
        return self._scrubber.email(address) if address else None

    def _local(self, moment: datetime) -> str:
        return f"{self._hours.local(moment):%Y-%m-%d %H:%M}"

    def _company_file(self) -> Yaml:
        week: dict[str, list[str]] = {}
        for each in self._hours.week:
            week.setdefault(WEEKDAYS[each.weekday], []).append(f"{each.opens:%H:%M}-{each.closes:%H:%M}")
        return _given(
            company=self._company_name,
            timezone=self._hours.timezone,
            office_hours={day: ", ".join(stretches) for day, stretches in week.items()},
            holidays=sorted(self._hours.holidays),
            routing=self._company.routing,
            settings=self._company.settings,
            default_person=self._names[f"staff:{self._company.default_member_id}"],
            team=[self._member(member) for member in self._team],
            properties=[self._property(self._home)],
        )

    def _member(self, member: Member) -> Yaml:
        return _given(
            name=self._names[member.thread],
            role=member.role,
            email=self._email(member.email or self._wrote_from(member.thread, "email")),
            mobile=self._phone(member.mobile),
            work_phone=self._phone(member.work_phone),
            prefers=member.prefers,
            days_off=[WEEKDAYS[day] for day in member.days_off],
        )

    def _wrote_from(self, thread: str, channel: str) -> str | None:
        return next(
            (row.address for row in self._rows if (row.thread, row.channel) == (thread, channel)), None
        )

    def _property(self, place: Property) -> Yaml:
        customer = self._customer
        units = self._db.scalars(select(Unit).where(Unit.property_id == place.id).order_by(Unit.name))
        person = _given(
            name=self._names[customer.thread],
            role=customer.role,
            mobile=self._phone(customer.mobile or self._wrote_from(customer.thread, "sms")),
            email=self._email(customer.email or self._wrote_from(customer.thread, "email")),
            unit=customer.unit and self._scrubber.scrub(customer.unit),
            rent=customer.rent,
            lease_ends=customer.lease_ends,
            renewal_offer=customer.offer,
            offer_expires=customer.offer_expires,
            tour=self._tour_at_the_start(),
        )
        return _given(
            name=self._place_names[place.id],
            address=place.address and self._scrubber.address(place.address),
            office_phone=self._phone(place.office_phone),
            knowledge=[self._scrubber.scrub(text) for text in self._knowledge],
            units=[self._unit(unit) for unit in units if unit.available_on],
            customers=[person],
        )

    def _unit(self, unit: Unit) -> Yaml:
        return _given(
            name=self._scrubber.scrub(unit.name),
            bedrooms=unit.bedrooms,
            bathrooms=unit.bathrooms,
            rent=unit.rent,
            available=unit.available_on,
        )

    def _tour_at_the_start(self) -> str | None:
        """A tour keeps no history, so its first time comes from a matter opened before Clara changed it."""
        tours = select(Tour).where(Tour.customer_id == self._customer.id, Tour.starts_at > self._start)
        tour = self._db.scalars(tours.order_by(Tour.starts_at)).first()
        if tour is None:
            return None
        notices = select(Outbound.arrival).where(
            Outbound.kind == "tour_notice", Outbound.key.startswith(tour.id), Outbound.at >= self._start
        )
        changed = min(self._db.scalars(notices), default=None)
        events = select(MatterEvent).where(MatterEvent.matter_id.in_(self._matters))
        for event in self._db.scalars(events.order_by(MatterEvent.arrival)):
            if event.data.get("tour_id") == tour.id and (changed is None or event.arrival < changed):
                return self._local(datetime.fromisoformat(event.data["appointment"]))
        return self._local(tour.starts_at) if changed is None and tour.status == "booked" else None

    @property
    def scenario(self) -> Yaml:
        steps: list[Yaml] = []
        played = 0
        for row in self._rows:
            minutes = int((row.at - self._start.replace(second=0, microsecond=0)).total_seconds() // 60)
            if minutes > played:
                steps.append({"wait": f"{minutes - played}m"})
                played = minutes
            steps.append({"from": first_name(self._names[row.thread]), **self._step(row)})
        return {"about": "An exported conversation.", "start": self._local(self._start), "steps": steps}

    def _step(self, row: Inbound) -> Yaml:
        if row.kind == "missed_call":
            return {"call": "missed"}
        text = self._scrubber.scrub(row.text) or ("STOP" if row.kind == "stop" else "")
        author = next((member for member in self._team if member.thread == row.thread), None)
        if row.channel == "sms":
            at_work = author and (not author.mobile or row.address == author.work_phone)
            return {"sms": text} | ({"phone": "work"} if at_work else {})
        about = first_name(self._names[self._customer.thread]) if author and self._was_emailed(row) else None
        return _given(re=about, auto_reply=row.kind == "auto_reply" or None) | {"email": text}

    def _was_emailed(self, row: Inbound) -> bool:
        emails = select(Outbound.id).where(
            Outbound.thread == row.thread,
            Outbound.channel == "email",
            Outbound.matter_id == row.matter_id,
            Outbound.arrival < row.arrival,
        )
        return self._db.scalars(emails).first() is not None
