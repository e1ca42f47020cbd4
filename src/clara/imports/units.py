"""Saving units."""

from sqlalchemy import select

from clara.imports.entries import UnitEntry
from clara.imports.job import Job, key_of
from clara.imports.ledger import assign
from clara.store.columns import derived_id
from clara.store.tables import Property, Unit


class Units:
    def __init__(self, job: Job) -> None:
        self._job = job
        units = job.db.scalars(select(Unit).where(Unit.company_id == job.company_id))
        self._units = {(unit.property_id, key_of(unit.name)): unit for unit in units}

    def save(self, place: Property, entry: UnitEntry) -> Unit:
        """An entry with no `available` day is a unit that cannot be rented."""
        job, key = self._job, (place.id, key_of(entry.name))
        found = self._units.get(key)
        unit = found or Unit(id=derived_id("unit", *key), company_id=job.company_id, property_id=place.id)
        said = {"bedrooms": entry.bedrooms, "bathrooms": entry.bathrooms, "rent": entry.rent}
        changed = job.ledger.merge(unit, unit.id, said)
        if job.ledger.news(unit.id, {"available": entry.available or "leased"}):
            changed |= assign(unit, {"available_on": entry.available})
        if unit.available_on != entry.available or (entry.rent and unit.rent != entry.rent):
            job.report.warnings.append(
                f"Unit {unit.name} at {place.name} keeps the rent and availability that Clara was told "
                "after the file last changed them."
            )
        unit.as_of = job.now
        if not found:
            unit.name = entry.name
            self._units[key] = unit
            job.db.add(unit)
        job.count("units", unit.id, new=not found, changed=changed)
        return unit
