"""Saving a report export into a company. A row that cannot be used is rejected, and the rest go in."""

from collections import defaultdict
from datetime import datetime

from sqlalchemy.orm import Session

from clara.imports.customers import Customers
from clara.imports.entries import CustomerEntry, MemberEntry
from clara.imports.exports import Export, Home, Item, Renewal
from clara.imports.job import Job
from clara.imports.ledger import Ledger
from clara.imports.names import first_name_first, key_of, people_in
from clara.imports.offers import end_offer, make_offer
from clara.imports.places import choose_property, property_called
from clara.imports.report import Report
from clara.imports.spreadsheets import Row
from clara.imports.team import Team
from clara.imports.units import Units
from clara.store.offices import properties_of
from clara.store.tables import Customer, Property


def import_export(db: Session, export: Export, company_id: str, only: str | None, now: datetime) -> Report:
    """`only` names the one property to import."""
    table = export.table
    report = Report(table.source, company_id, table.kind, warnings=list(table.warnings))
    job = Job(db, company_id, now, Ledger(db, company_id, table.kind), report)
    rejected = list(export.rejected)
    if table.kind == "team list":
        _save_team(job, export, rejected)
    else:
        _Rows(job, export, only, rejected).save()
    report.rejections += [
        f"row {row.number}: {why}" for row, why in sorted(rejected, key=lambda r: r[0].number)
    ]
    if not table.rows:
        report.warnings.append("There are no rows under the header.")
    job.ledger.save()
    db.flush()
    return report


def _save_team(job: Job, export: Export, rejected: list[tuple[Row, str]]) -> None:
    team = Team(job)
    for row, (entry,) in export.items:
        assert isinstance(entry, MemberEntry)
        try:
            team.save(entry)
        except ValueError as error:
            rejected.append((row, str(error)))


class _Rows:
    def __init__(self, job: Job, export: Export, only: str | None, rejected: list[tuple[Row, str]]) -> None:
        self._job, self._export, self._rejected = job, export, rejected
        self._units, self._customers = Units(job), Customers(job)
        self._renewals: defaultdict[Customer, list[Renewal]] = defaultdict(list)
        self._unpriced = 0
        places = properties_of(job.db, job.company_id)
        self._only = choose_property(places, only) if only else None
        texts = {row["property"] for row in export.table.rows}
        self._places = {text: property_called(places, text) for text in texts - {""}}
        if self._only and list(self._places.values()) == [None]:
            self._places = dict.fromkeys(self._places, self._only)
        if texts == {""}:
            unnamed = f"{export.table.source} does not say which property it is for."
            self._places[""] = self._only or choose_property(places, None, unnamed)
        elif len(places) == 1 and set(self._places.values()) == {places[0]}:
            self._places[""] = places[0]

    def save(self) -> None:
        report = self._job.report
        for row, items in self._export.items:
            place = self._places.get(row["property"])
            if not items or (self._only and row["property"] and place is not self._only):
                report.count("rows", str(row.number), "skipped")
            elif place is None:
                why = f"the property {row['property']!r} is not in the company file"
                self._rejected.append((row, why if row["property"] else "the property is missing"))
            else:
                try:
                    for item in items:
                        self._save(place, item)
                except ValueError as error:
                    self._rejected.append((row, str(error)))
        self._settle_renewals()
        if report.kind == "vacancies":
            self._lease_the_unlisted()
        if self._unpriced:
            report.warnings.append(
                f"Unrented units with no date or asking rent: {self._unpriced}. "
                "Clara asks the team about them until you import the vacancy report."
            )

    def _save(self, place: Property, item: Item) -> None:
        match item:
            case CustomerEntry():
                self._customers.save(place, item)
            case Home(state="unrented"):
                self._unpriced += not self._units.save_unrented(place, item.unit).available_on
            case Home():
                self._units.save(place, item.unit, vacant=item.state == "vacant")
            case Renewal():
                self._note_renewal(place, item)

    def _residents(self, place: Property, tenant: str, unit: str | None) -> list[Customer]:
        residents = []
        for name in dict.fromkeys([first_name_first(tenant), *people_in(tenant)]):
            found = [c for c in self._customers.named(place, name, unit) if c.role == "resident"]
            if len(found) > 1:
                raise ValueError(
                    f"several residents are called {name}, and the unit does not tell them apart"
                )
            residents += found
        return residents

    def _note_renewal(self, place: Property, renewal: Renewal) -> None:
        residents = self._residents(place, renewal.tenant, renewal.unit)
        if not residents and renewal.state == "open":
            where = f" in unit {renewal.unit}" if renewal.unit else ""
            raise ValueError(
                f"no resident{where} is called {renewal.tenant}; import the tenant directory first"
            )
        for resident in residents:
            for other in self._renewals[resident]:
                if (
                    other.term
                    and renewal.term
                    and other.term.months == renewal.term.months
                    and other.rent != renewal.rent
                ):
                    raise ValueError(f"an earlier row offers {renewal.term.months} months at another rent")
            self._renewals[resident].append(renewal)

    def _settle_renewals(self) -> None:
        # Half an offer would misstate the resident's choices, so one bad row holds back the others.
        doubtful = {key_of(row["tenant"]) for row, _ in self._rejected}
        for resident, renewals in self._renewals.items():
            if any(key_of(renewal.tenant) in doubtful for renewal in renewals):
                self._job.report.warnings.append(
                    f"{resident.name}'s offer is left as it was, since one of its rows was rejected."
                )
            elif terms := [renewal.term for renewal in renewals if renewal.term]:
                expires = min((r.expires for r in renewals if r.expires), default=None)
                make_offer(self._job, resident, terms, expires)
            else:
                last = max(reversed(renewals), key=lambda renewal: renewal.state == "signed")
                end_offer(self._job, resident, signed=last.state == "signed", rent=last.rent)

    def _lease_the_unlisted(self) -> None:
        listed: defaultdict[Property | None, set[str]] = defaultdict(set)
        for row in self._export.table.rows:
            listed[self._places.get(row["property"])].add(row["unit"] or row["property"].split(" - ")[0])
        for place in [self._only] if self._only else [place for place in listed if place]:
            self._units.lease_all_but(place, listed[place] | listed.get(None, set()))
