"""Saving customers without doubling them, with their renewal offers and tours."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from sqlalchemy import select

from clara.customers.tours import tour_changed
from clara.imports.entries import CustomerEntry, Term
from clara.imports.job import Job
from clara.imports.ledger import assign
from clara.store.columns import derived_id
from clara.store.matters import IS_OPEN, record_milestone
from clara.store.offices import hours_of, settings_of, team_of
from clara.store.tables import Customer, MatterRow, Property, Tour
from clara.words.contacts import shown_phone, words_of

_PROGRESS = ("prospect", "applicant", "resident")


def name_key(name: str) -> str:
    """The first and last names: one report has "Dana M. Whitfield" where another has "Dana Whitfield"."""
    words = words_of(name)
    return " ".join(words[:1] + [word for word in words[1:] if len(word) > 1])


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
            return None
        customer = found or Customer(id=first_id, company_id=job.company_id, role=entry.role, offer=[])
        if found and found.id in self._seen and found.role == "resident" != entry.role:
            return found
        said = entry.model_dump(include={"name", "mobile", "email", "language", "unit", "rent", "lease_ends"})
        if found and found.role == "resident" != entry.role:
            # An old guest card says nothing of where a resident lives now.
            said = {name: said[name] for name in ("mobile", "email") if getattr(found, name) is None}
        else:
            said["property_id"] = place.id
        for name in ("mobile", "email"):
            if owner := self._holder(said.get(name), customer):
                job.report.warnings.append(
                    f"{entry.name} has the same {name} as {owner.label}, who keeps it: "
                    "Clara must know whose records a message may draw on."
                )
                said[name] = None
        changed = job.ledger.merge(customer, customer.id, said) | self._advance(customer, entry)
        if not found:
            job.db.add(customer)
        self._index(customer)
        self._seen.add(customer.id)
        self._report_staff_number(customer)
        job.count("customers", customer.id, new=not found, changed=changed)
        if entry.renewal_offer:
            self.offer(customer, entry.renewal_offer, entry.offer_expires)
        if entry.tour:
            self._book(place, customer, entry.tour)
        return customer

    def named(self, place: Property, name: str, unit: str | None) -> list[Customer]:
        namesakes = self._by_name.get((place.id, name_key(name)), [])
        return [c for c in namesakes if not (unit and c.unit) or c.unit.casefold() == unit.casefold()]

    def offer(self, customer: Customer, terms: list[Term], expires: date | None) -> None:
        """An offer with other terms is a new one, which has not been accepted yet."""
        job, had_one = self._job, bool(customer.offer)
        offer = [{"months": term.months, "rent": str(term.rent)} for term in terms]
        news = job.ledger.news(customer.id, {"offer": sorted(map(str, offer)), "offer_expires": expires})
        changed = "offer_expires" in news and assign(customer, {"offer_expires": expires})
        if "offer" in news and sorted(map(str, offer)) != sorted(map(str, customer.offer)):
            changed = assign(customer, {"offer": offer, "offer_expires": expires})
            if all((t.months, t.rent) != (customer.accepted_months, customer.accepted_rent) for t in terms):
                customer.accepted_months = customer.accepted_rent = customer.accepted_at = None
        customer.offer_as_of = job.now
        job.count("renewal offers", customer.id, new=not had_one, changed=changed)

    def withdraw_offer(self, customer: Customer) -> None:
        """Take back an offer that this kind of file made. An acceptance stands."""
        if self._job.ledger.news(customer.id, {"offer": None, "offer_expires": None}) and customer.offer:
            customer.offer, customer.offer_expires = [], None
            self._job.report.count("renewal offers", customer.id, "retracted")

    def _find(self, place: Property, entry: CustomerEntry) -> Customer | None:
        contacts = [contact for contact in (entry.mobile, entry.email) if contact]
        sharing = [customer for contact in contacts for customer in self._by_contact.get(contact, ())]
        name = name_key(entry.name)
        same = [customer for customer in sharing if name_key(customer.name) == name]
        # Someone who wrote in before the import has no name yet, or only the one that they gave.
        strangers = [
            customer
            for customer in sharing
            if customer.id not in self._seen
            and (not customer.unit or set(words_of(customer.name)) & set(name.split()[:1]))
            and (not self._job.ledger.knows(customer.id) or name_key(customer.name)[:3] == name[:3])
        ]
        namesakes = [
            customer
            for customer in self.named(place, entry.name, entry.unit)
            if (entry.unit and customer.unit)
            or not (contacts and (customer.mobile or customer.email))
            or (self._job.report.kind == "company file" and customer.id not in self._seen)
        ]
        return next(iter(same + (namesakes if len(namesakes) == 1 else []) + strangers), None)

    def _holder(self, contact: str | None, customer: Customer) -> Customer | None:
        holders = [c for c in self._by_contact.get(contact or "", ()) if contact in (c.mobile, c.email)]
        return holders[0] if holders and customer not in holders else None

    def _advance(self, customer: Customer, entry: CustomerEntry) -> bool:
        """A customer only moves on, from prospect to applicant to resident."""
        if _PROGRESS.index(entry.role) <= _PROGRESS.index(customer.role):
            return False
        if customer.id in self._with_matters:
            subject = "lease" if entry.role == "resident" else "application"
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
