"""Saving customers without doubling them."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import select, update

from clara.customers.tours import tour_changed
from clara.imports.entries import CustomerEntry
from clara.imports.job import Job
from clara.imports.ledger import assign
from clara.imports.names import name_key, unit_key
from clara.imports.offers import make_offer
from clara.store.columns import derived_id
from clara.store.matters import IS_OPEN, record_milestone
from clara.store.offices import hours_of, settings_of, team_of
from clara.store.tables import Customer, MatterRow, Property, Tour
from clara.words.contacts import shown_phone, words_of

_PROGRESS = ("prospect", "applicant", "resident")
_FIELDS = ("name", "mobile", "email", "language", "unit", "rent", "lease_ends")
_LEASE = ("unit", "rent", "lease_ends", "offer", "offer_expires", "offer_as_of")


class Customers:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._staff = [(n, m) for m in team_of(job.db, job.company_id) for n in {m.mobile, m.work_phone} if n]
        waiting = select(MatterRow.customer_id).where(MatterRow.company_id == job.company_id, IS_OPEN)
        self._with_matters = set(job.db.scalars(waiting))
        self._by_id: dict[str, Customer] = {}
        self._by_contact: defaultdict[str, list[Customer]] = defaultdict(list)
        self._by_name: defaultdict[tuple[str | None, str], list[Customer]] = defaultdict(list)
        self._seen: set[str] = set()
        for customer in job.db.scalars(select(Customer).where(Customer.company_id == job.company_id)):
            self._index(customer)

    def save(self, place: Property, entry: CustomerEntry) -> Customer | None:
        """None for someone who was imported before and has since been erased."""
        job = self._job
        contact = entry.mobile or entry.email or entry.unit
        first_id = derived_id("customer", job.company_id, place.id, name_key(entry.name), contact)
        found = self._find(place, entry) or self._by_id.get(first_id)
        if found is None and job.ledger.knows(first_id):
            job.report.count("customers", first_id, "skipped")
            return None
        customer = found or Customer(id=first_id, company_id=job.company_id, role=entry.role, offer=[])
        if customer.id != first_id:
            job.ledger.news(first_id, {})
        changed = job.ledger.merge(customer, customer.id, self._said(place, entry, customer))
        changed |= self._advance(customer, entry)
        if not found:
            job.db.add(customer)
        self._index(customer)
        self._seen.add(customer.id)
        self._report_staff_number(customer)
        job.count("customers", customer.id, new=not found, changed=changed)
        if entry.renewal_offer:
            make_offer(job, customer, entry.renewal_offer, entry.offer_expires)
        if entry.tour:
            self._book(place, customer, entry.tour)
        return customer

    def named(self, place: Property, name: str, unit: str | None) -> list[Customer]:
        namesakes = self._by_name.get((place.id, name_key(name)), [])
        return [c for c in namesakes if not (unit and c.unit) or unit_key(c.unit) == unit_key(unit)]

    def _said(self, place: Property, entry: CustomerEntry, customer: Customer) -> dict[str, Any]:
        said = {name: getattr(entry, name) for name in _FIELDS} | {"property_id": place.id}
        if customer.name and name_key(customer.name) == name_key(entry.name):
            said["name"] = customer.name
        if customer.unit and entry.unit and unit_key(customer.unit) == unit_key(entry.unit):
            said["unit"] = customer.unit
        if customer.role == "resident" != entry.role:
            # An old guest card says nothing of where a resident lives now.
            said = {name: said[name] for name in ("mobile", "email") if getattr(customer, name) is None}
        for name in ("mobile", "email"):
            if holder := self._holder(said.get(name), customer):
                self._job.report.warnings.append(
                    f"{entry.name} has the same {name} as {holder.label}, who keeps it: "
                    "Clara must know whose records a message may draw on."
                )
                said[name] = None
        return said

    def _find(self, place: Property, entry: CustomerEntry) -> Customer | None:
        contacts = [contact for contact in (entry.mobile, entry.email) if contact]
        sharing = [customer for contact in contacts for customer in self._by_contact.get(contact, ())]
        if same := [customer for customer in sharing if name_key(customer.name) == name_key(entry.name)]:
            return same[0]
        namesakes = [c for c in self.named(place, entry.name, entry.unit) if self._is_namesake(c, entry)]
        namesake = namesakes[0] if len(namesakes) == 1 else None
        stranger = next((customer for customer in sharing if self._is_stranger(customer, entry)), None)
        if namesake and stranger and not (namesake.mobile or namesake.email or namesake.last_message_at):
            return self._absorb(namesake, stranger)
        return namesake or stranger

    def _is_namesake(self, customer: Customer, entry: CustomerEntry) -> bool:
        """Whether a name is enough. Two prospects with one name and two numbers are two people."""
        if entry.unit and customer.unit:
            return True
        if self._job.report.kind == "company file" and self._job.ledger.knows(customer.id):
            return customer.id not in self._seen
        # With no unit and no contact in common, a guest card must not be given a resident's records.
        return not (entry.mobile or entry.email or customer.mobile or customer.email)

    def _is_stranger(self, customer: Customer, entry: CustomerEntry) -> bool:
        """Whether someone with this entry's number or address, but not its name, is the same person."""
        if customer.id in self._seen:
            return False
        wrote_in = customer.last_message_at and not (customer.unit or self._job.ledger.knows(customer.id))
        return bool(wrote_in) or words_of(customer.name)[:1] in ([], words_of(entry.name)[:1])

    def _absorb(self, listed: Customer, writer: Customer) -> Customer:
        """Join someone from a report without contacts to the conversation that they began meanwhile."""
        db = self._job.db
        for name in _LEASE:
            setattr(writer, name, getattr(listed, name))
        db.execute(update(Tour).where(Tour.customer_id == listed.id).values(customer_id=writer.id))
        self._by_name[listed.property_id, name_key(listed.name)].remove(listed)
        del self._by_id[listed.id]
        db.delete(listed)
        return writer

    def _holder(self, contact: str | None, customer: Customer) -> Customer | None:
        holders = [c for c in self._by_contact.get(contact or "", ()) if contact in (c.mobile, c.email)]
        return holders[0] if holders and customer not in holders else None

    def _advance(self, customer: Customer, entry: CustomerEntry) -> bool:
        """A customer only moves on, from prospect to applicant to resident."""
        if _PROGRESS.index(entry.role) <= _PROGRESS.index(customer.role):
            return False
        if customer.id in self._with_matters:
            subject: Literal["application", "lease"] = "lease" if entry.role == "resident" else "application"
            record_milestone(self._job.db, customer, subject, self._job.now)
        customer.role = entry.role
        return True

    def _book(self, place: Property, customer: Customer, local: datetime) -> None:
        job = self._job
        starts_at = hours_of(job.db, job.company_id, place.id).at(local.date(), local.time())
        ends_at = starts_at + timedelta(minutes=settings_of(job.db, job.company_id).tour_minutes)
        tour_id = derived_id("imported tour", customer.id)
        found = job.db.get(Tour, tour_id)
        news = job.ledger.news(customer.id, {"tour": local})
        times = {"starts_at": starts_at, "ends_at": ends_at, "status": "booked", "property_id": place.id}
        changed = bool(found and news and assign(found, times))
        if found and changed:
            tour_changed(job.db, customer, found, job.now)
        elif not found:
            job.db.flush()
            job.db.add(Tour(id=tour_id, company_id=job.company_id, customer_id=customer.id, **times))
        job.count("tours", tour_id, new=not found, changed=changed)

    def _report_staff_number(self, customer: Customer) -> None:
        for number, member in self._staff:
            if number == customer.mobile and name_key(member.name) != name_key(customer.name):
                self._job.report.warnings.append(
                    f"{customer.name}'s mobile, {shown_phone(number)}, is {member.name}'s number. "
                    "Clara will not send this customer's messages there. Correct the record."
                )

    def _index(self, customer: Customer) -> None:
        self._by_id[customer.id] = customer
        lists = [self._by_contact[contact] for contact in (customer.mobile, customer.email) if contact]
        for customers in (*lists, self._by_name[customer.property_id, name_key(customer.name)]):
            if customer not in customers:
                customers.append(customer)
