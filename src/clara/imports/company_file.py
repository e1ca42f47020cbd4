"""Importing a company file: the company, its team, its properties and what is known about them."""

from datetime import datetime
from pathlib import Path
from typing import Any, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.errors import ClaraError
from clara.facts import Task
from clara.imports.company_schema import CompanyFile, PropertyEntry
from clara.imports.customers import Customers
from clara.imports.job import Job
from clara.imports.ledger import Ledger, assign
from clara.imports.names import key_of
from clara.imports.offers import drop_offer
from clara.imports.policies import save_policies
from clara.imports.report import Report
from clara.imports.team import Team
from clara.imports.units import Units
from clara.imports.yaml_file import read_yaml
from clara.matters.office import Settings
from clara.store.columns import derived_id
from clara.store.offices import properties_of
from clara.store.tables import Company, Property

__all__ = ["CompanyFile", "Report", "import_company", "read_company"]


def read_company(path: Path) -> CompanyFile:
    return read_yaml(path, CompanyFile).named(path.name)


def import_company(db: Session, file: CompanyFile, now: datetime) -> Report:
    """Raises ClaraError where the file clashes with what is stored; the transaction must then be dropped."""
    known = {key_of(company.name): company for company in db.scalars(select(Company))}
    found = known.get(key_of(file.company))
    company = found or Company(id=derived_id("company", key_of(file.company)), default_member_id="")
    job = Job(db, company.id, now, Ledger(db, company.id, "company"), Report(file.source, company.id))
    try:
        _refuse_taken_addresses(db, company.id, file)
        changed = _save_company(job, company, file)
        changed |= _save_team(job, company, file)
        job.count("company", company.id, new=not found, changed=changed)
        places = [(_save_property(job, entry), entry) for entry in file.properties]
    except ValueError as error:
        raise ClaraError(f"{file.source}: {error}.") from None
    units = Units(job)
    for place, entry in places:
        save_policies(job, place, [("", text) for text in entry.knowledge])
        for unit in entry.units:
            units.save(place, unit)
    if people := [(place, listed) for place, entry in places for listed in entry.customers]:
        customers = Customers(job)
        for place, listed in people:
            if (customer := customers.save(place, listed)) and not listed.renewal_offer:
                drop_offer(job, customer)
    job.ledger.save()
    db.flush()
    return job.report


def _refuse_taken_addresses(db: Session, company_id: str, file: CompanyFile) -> None:
    """A number or address tells Clara which company a message is for, so no two can share one."""
    numbers = {file.sms_number, *(place.sms_number for place in file.properties)} - {None}
    for other in db.scalars(select(Company).where(Company.id != company_id)):
        theirs = {other.sms_number, other.email, *(place.sms_number for place in properties_of(db, other.id))}
        if taken := theirs & (numbers | {file.email}) - {None}:
            raise ValueError(f"{taken.pop()} already belongs to {other.name}")


def _save_company(job: Job, company: Company, file: CompanyFile) -> bool:
    hours = file.hours.model_dump(mode="json")
    said = {"name": file.company, "sms_number": file.sms_number, "email": file.email}
    changed = job.ledger.merge(company, company.id, said)
    hours["holidays"] = sorted(hours["holidays"])
    stated = file.settings.model_dump(mode="json", exclude_unset=True)
    settings = dict.fromkeys(Settings.model_fields) | stated
    routing: dict[str, Any] = {task: file.routing.get(task) for task in get_args(Task)}
    for name, wanted in (("hours", hours), ("settings", settings), ("routing", routing)):
        merged = (getattr(company, name) or {}) | {key: wanted[key] for key in job.ledger.news(name, wanted)}
        changed |= assign(company, {name: {k: v for k, v in sorted(merged.items()) if v is not None}})
    job.db.add(company)
    job.db.flush()
    return changed


def _save_team(job: Job, company: Company, file: CompanyFile) -> bool:
    team = Team(job)
    listed = {entry.name: team.save(entry, position) for position, entry in enumerate(file.team)}
    for member in team.members:
        if not member.removed and member not in listed.values() and job.ledger.knows(member.id):
            job.report.warnings.append(
                f"{member.name} is no longer in the file but is still on the team. "
                "Remove them on the Team page or with `clara team`."
            )
    default = listed[file.default_person]
    if not job.ledger.news(company.id, {"default": default.id}):
        return False
    if default.removed:
        raise ValueError(f"the default person, {default.name}, was removed from the team")
    if not (default.email or default.mobile or default.work_phone):
        raise ValueError(f"the default person, {default.name}, needs an email or a phone")
    return assign(company, {"default_member_id": default.id})


def _save_property(job: Job, entry: PropertyEntry) -> Property:
    places = properties_of(job.db, job.company_id)
    found = next((place for place in places if key_of(place.name) == key_of(entry.name)), None)
    place = found or Property(id=derived_id("property", job.company_id, key_of(entry.name)))
    for other in places:
        if other is not found and entry.sms_number and other.sms_number == entry.sms_number:
            raise ValueError(f"{entry.sms_number} already belongs to {other.name}")
    said = entry.model_dump(include={"name", "office_phone", "sms_number", "appfolio_id"})
    changed = job.ledger.merge(place, place.id, {**said, "address": entry.address or None})
    changed |= assign(place, {"company_id": job.company_id, "timezone": entry.timezone})
    job.db.add(place)
    job.db.flush()
    job.count("properties", place.id, new=not found, changed=changed)
    return place
