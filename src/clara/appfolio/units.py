"""Bringing Clara's units into line with AppFolio's."""

from collections.abc import Sequence
from datetime import date, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.appfolio.records import Home
from clara.store.columns import derived_id
from clara.store.offices import hours_of
from clara.store.tables import Unit
from clara.words.contacts import words_of


def take_units(
    db: Session,
    company_id: str,
    homes: Sequence[Home],
    places: dict[str, str],
    seen: dict[str, str],
    now: datetime,
) -> None:
    """`seen` holds a digest of each unit as last read, and is brought up to date.

    A unit is rewritten only when AppFolio's own figures change, so "5A is leased" from staff stands.
    """
    if not homes:
        return
    units = list(db.scalars(select(Unit).filter_by(company_id=company_id)))
    by_id = {unit.appfolio_id: unit for unit in units if unit.appfolio_id}
    by_name = {(unit.property_id, *words_of(unit.name)): unit for unit in units if not unit.appfolio_id}
    today = hours_of(db, company_id).local(now).date()
    for home in homes:
        property_id, digest = places.get(home.property_id), derived_id(home.model_dump_json())
        if property_id is None or (home.id in by_id and seen.get(home.id) == digest):
            continue
        unit = by_id.get(home.id) or by_name.pop((property_id, *words_of(home.name)), None)
        if unit is None:
            unit_id = derived_id(company_id, "unit", home.id)
            unit = db.get(Unit, unit_id) or Unit(id=unit_id, company_id=company_id)
        unit.appfolio_id, unit.property_id, unit.name, unit.as_of = home.id, property_id, home.name, now
        unit.bedrooms, unit.bathrooms = home.bedrooms, home.bathrooms
        # MarketRent is the office's own figure, and is never quoted.
        unit.rent, unit.available_on = home.listed_rent or None, _available_on(home, today)
        db.add(unit)
        by_id[home.id], seen[home.id] = unit, digest


def _available_on(home: Home, today: date) -> date | None:
    if home.status == "Vacant":
        return home.available_on or today
    return home.available_on if home.status == "Notice" else None
