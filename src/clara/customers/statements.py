"""Records as fact rows: each a sentence that is fit to say to the customer, in their language."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from typing import Literal

from clara.facts import Fact, FactKind, Language
from clara.matters.office_hours import OfficeHours
from clara.store.tables import Customer, Property, Unit
from clara.words import spelling
from clara.words.contacts import shown_phone

TourState = Literal["booked", "moved", "stands", "cancelled"]
_TOURS: dict[TourState, tuple[str, str]] = {
    "booked": ("Your tour is booked for {}.", "Su recorrido quedó programado para el {}."),
    "moved": ("Your tour is now on {}.", "Su recorrido ahora es el {}."),
    "stands": ("Your tour is on {}.", "Su recorrido es el {}."),
    "cancelled": ("Your tour on {} is cancelled.", "Su recorrido del {} quedó cancelado."),
}


def _fact(fact_id: str, kind: FactKind, language: Language, english: str, spanish: str) -> Fact:
    return Fact(id=fact_id, kind=kind, text=spanish if language == "es" else english)


def who(customer: Customer) -> str:
    """A customer as staff need them: name, phone and email."""
    contacts = [c for c in (shown_phone(customer.mobile or ""), customer.email) if c and c != customer.label]
    return ", ".join([customer.label, *contacts])


def where(place: Property) -> str:
    return f"{place.name}, {place.address}" if place.address else place.name


def office(place: Property, hours: OfficeHours, language: Language) -> list[Fact]:
    week = _week(hours, language)
    facts = [_fact("hours", "record", language, f"The office is open {week}.", f"La oficina abre {week}.")]
    if place.address:
        address = place.address
        facts.append(
            _fact(
                "address",
                "record",
                language,
                f"Our address is {address}.",
                f"Nuestra dirección es {address}.",
            )
        )
    if place.office_phone:
        phone = shown_phone(place.office_phone)
        english, spanish = f"The office phone number is {phone}.", f"El teléfono de la oficina es {phone}."
        facts.append(_fact("phone", "record", language, english, spanish))
    return facts


def _week(hours: OfficeHours, language: Language) -> str:
    to, joiner = ("a", "y") if language == "es" else ("to", "and")

    def times(weekday: int) -> str:
        today = sorted((o.opens, o.closes) for o in hours.week if o.weekday == weekday)
        return f" {joiner} ".join(
            f"{spelling.clock(opens)} {to} {spelling.clock(closes)}" for opens, closes in today
        )

    runs = []
    for stretch, weekdays in groupby(range(7), times):
        names = [spelling.weekday(weekday, language) for weekday in weekdays]
        days = names[0] if len(names) == 1 else f"{names[0]} {to} {names[-1]}"
        if stretch:
            runs.append(f"{days} {'de' if language == 'es' else 'from'} {stretch}")
    return spelling.series(runs, joiner)


def own_record(customer: Customer) -> list[Fact]:
    language, facts = customer.language, []
    if unit := customer.unit:
        facts.append(_fact("unit", "record", language, f"Your unit is {unit}.", f"Su unidad es la {unit}."))
    if customer.rent is not None:
        rent = spelling.money(customer.rent)
        english, spanish = f"Your current rent is {rent} a month.", f"Su renta actual es de {rent} al mes."
        facts.append(_fact("rent", "current_rent", language, english, spanish))
    if customer.lease_ends:
        ends = spelling.full_date(customer.lease_ends, language)
        facts.append(
            _fact(
                "lease", "record", language, f"Your lease ends on {ends}.", f"Su contrato termina el {ends}."
            )
        )
    return facts


def home(unit: Unit, today: date, language: Language) -> Fact:
    spanish = language == "es"
    size = ""
    if unit.bedrooms == 0:
        size = "estudio" if spanish else "studio"
    elif unit.bedrooms:
        size = f"{unit.bedrooms} recámara{'s' * (unit.bedrooms > 1)}" if spanish else f"{unit.bedrooms} bed"
    baths = ""
    if unit.bathrooms:
        baths = f"{unit.bathrooms:g} " + (f"baño{'s' * (unit.bathrooms > 1)}" if spanish else "bath")
    layout = f" ({', '.join(filter(None, (size, baths)))})" if size or baths else ""
    if unit.available_on is None:
        english, other = f"Unit {unit.name} is not available.", f"La unidad {unit.name} no está disponible."
        return _fact(f"unit-{unit.id}", "record", language, english, other)
    day, ready = spelling.month_and_day(unit.available_on, language), unit.available_on <= today
    rent = spelling.money(unit.rent or Decimal(0))
    return _fact(
        f"unit-{unit.id}",
        "record",
        language,
        f"Unit {unit.name}{layout} is {rent} a month and available {'now' if ready else day}.",
        f"La unidad {unit.name}{layout} cuesta {rent} al mes y está libre {'ya' if ready else f'el {day}'}.",
    )


def no_homes(language: Language, *, matching: bool) -> Fact:
    english = f"We have nothing {'like that ' * matching}available right now."
    return _fact(
        "no-homes", "record", language, english, f"Por ahora no tenemos nada {'así ' * matching}disponible."
    )


def more_homes(count: int, language: Language) -> Fact:
    return _fact(
        "more-homes", "record", language, f"We also have {count} more.", f"También tenemos {count} más."
    )


def tour(state: TourState, starts: datetime, language: Language) -> Fact:
    """`starts` is local, here and below."""
    english, spanish = (text.format(spelling.day_and_time(starts, language)) for text in _TOURS[state])
    return _fact("tour", "calendar" if state == "stands" else "action", language, english, spanish)


def no_tour(language: Language) -> Fact:
    return _fact(
        "tour", "calendar", language, "You have no tour booked.", "No tiene un recorrido programado."
    )


def slots(free: Sequence[datetime], language: Language, *, instead: bool) -> Fact:
    joiner, at = ("o", "a las") if language == "es" else ("or", "at")
    days = [
        f"{spelling.day(day, language)} {at} {spelling.series([spelling.clock(s) for s in starts], joiner)}"
        for day, starts in groupby(free, datetime.date)
    ]
    offer = f", {joiner} ".join(days)
    english = (
        f"That time isn't open, but I have {offer}." if instead else f"I have tour times open on {offer}."
    )
    spanish = f"{'Ese horario no está libre, pero tengo' if instead else 'Tengo horarios libres'} el {offer}."
    return _fact("slots", "calendar", language, english, spanish)


def offer(months: int, rent: Decimal, language: Language) -> Fact:
    price = spelling.money(rent)
    english, spanish = (
        f"You can renew for {months} months at {price} a month.",
        f"Puede renovar por {months} meses a {price} al mes.",
    )
    return _fact(f"offer-{months}", "renewal_offer", language, english, spanish)


def offer_expired(on: date, language: Language) -> Fact:
    day = spelling.month_and_day(on, language)
    english, spanish = f"Your renewal offer expired on {day}.", f"Su oferta de renovación venció el {day}."
    return _fact("offer-expired", "record", language, english, spanish)


def acceptance(months: int, rent: Decimal, language: Language) -> Fact:
    price = spelling.money(rent)
    english = f"I've recorded that you accept the renewal of {months} months at {price} a month."
    spanish = f"Registré que acepta la renovación de {months} meses a {price} al mes."
    return _fact("acceptance", "action", language, english, spanish)
