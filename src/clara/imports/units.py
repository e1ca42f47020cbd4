"""Saving units."""

from datetime import UTC, datetime

from sqlalchemy import select

from clara.imports.entries import UnitEntry
from clara.imports.job import Job
from clara.imports.ledger import assign
from clara.imports.names import unit_key
from clara.store.columns import derived_id
from clara.store.offices import hours_of
from clara.store.tables import Property, Unit

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Units:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._today = hours_of(job.db, job.company_id).local(job.now).date()
        units = job.db.scalars(select(Unit).where(Unit.company_id == job.company_id))
        self._units = {(unit.property_id, unit_key(unit.name)): unit for unit in units}
        self._listed: dict[str, UnitEntry] = {}

    def save(self, place: Property, entry: UnitEntry, *, vacant: bool = False) -> None:
        """With no `available` day, a unit is free today if it is `vacant`, and otherwise leased."""
        job = self._job
        unit, new, changed = self._describe(place, entry)
        available_on = entry.available or (self._today if vacant else None)
        if job.ledger.news(unit.id, {"available": entry.available or ("now" if vacant else "leased")}):
            changed |= assign(unit, {"available_on": available_on})
        if bool(unit.available_on) != bool(available_on) or (entry.rent and unit.rent != entry.rent):
            job.report.warnings.append(
                f"Unit {unit.name} at {place.name} keeps its rent and availability, "
                "which changed in Clara's records after this file last changed them."
            )
        unit.as_of = job.now
        job.count("units", unit.id, new=new, changed=changed)

    def save_unrented(self, place: Property, entry: UnitEntry) -> Unit:
        """From a report that says a unit can be rented, but not when or for how much."""
        unit, new, changed = self._describe(place, entry)
        if self._job.ledger.news(unit.id, {"available": "unknown"}) and not unit.available_on:
            # A record this old makes Clara ask the team, where a fresh one would say "leased".
            changed |= assign(unit, {"as_of": _LONG_AGO})
        self._job.count("units", unit.id, new=new, changed=changed)
        return unit

    def lease_all_but(self, place: Property, names: set[str]) -> None:
        """A unit that an earlier vacancy report listed, and this one does not, has been leased."""
        job, kept = self._job, {unit_key(name) for name in names}
        for (property_id, key), unit in self._units.items():
            if property_id == place.id and key not in kept and job.ledger.gave(unit.id, "available"):
                job.ledger.news(unit.id, {"available": None})
                unit.as_of = job.now
                if assign(unit, {"available_on": None}):
                    job.report.count("units", unit.id, "updated")
                    job.report.warnings.append(
                        f"Unit {unit.name} at {place.name} has left the report, so it counts as leased."
                    )

    def _describe(self, place: Property, entry: UnitEntry) -> tuple[Unit, bool, bool]:
        """The unit, whether it is new, and whether its size or rent changed."""
        job, key = self._job, (place.id, unit_key(entry.name))
        found = self._units.get(key)
        unit = found or Unit(id=derived_id("unit", *key), company_id=job.company_id, property_id=place.id)
        first = self._listed.setdefault(unit.id, entry)
        if (first.rent, first.available) != (entry.rent, entry.available):
            raise ValueError(f"unit {entry.name} is also on an earlier row, with another rent or date")
        if not found:
            unit.name, unit.as_of = entry.name, job.now
            self._units[key] = unit
            job.db.add(unit)
        said = {"bedrooms": entry.bedrooms, "bathrooms": entry.bathrooms, "rent": entry.rent}
        return unit, not found, job.ledger.merge(unit, unit.id, said)
