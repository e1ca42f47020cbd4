"""Saving and ending renewal offers."""

from datetime import date
from decimal import Decimal

from clara.imports.entries import Term
from clara.imports.job import Job
from clara.imports.ledger import assign
from clara.store.matters import record_milestone
from clara.store.tables import Customer


def make_offer(job: Job, customer: Customer, terms: list[Term], expires: date | None) -> None:
    """A new offer ends an acceptance, unless it only amends the open one and keeps the accepted term."""
    before = _terms_of(customer)
    offered = {term.months: term.rent for term in terms}
    news = job.ledger.news(customer.id, {"offer": sorted(offered.items()), "offer_expires": expires})
    changed = "offer_expires" in news and assign(customer, {"offer_expires": expires})
    if "offer" in news and offered != before:
        offer = [{"months": months, "rent": str(rent)} for months, rent in offered.items()]
        changed = assign(customer, {"offer": offer, "offer_expires": expires})
        if not before or (customer.accepted_months, customer.accepted_rent) not in offered.items():
            customer.accepted_months = customer.accepted_rent = customer.accepted_at = None
    customer.offer_as_of = job.now
    job.count("renewal offers", customer.id, new=changed and not before, changed=changed)


def drop_offer(job: Job, customer: Customer) -> None:
    """The file lists this customer with no offer. Take back one that it made before."""
    if job.ledger.gave(customer.id, "offer"):
        end_offer(job, customer, signed=False, rent=None)


def end_offer(job: Job, customer: Customer, *, signed: bool, rent: Decimal | None) -> None:
    """An acceptance stands. A row with another `rent` is about an earlier year's offer, and ends nothing."""
    terms = _terms_of(customer)
    if not terms or (rent and rent not in terms.values()):
        job.report.count("renewal offers", customer.id, "skipped")
        return
    job.ledger.news(customer.id, {"offer": None, "offer_expires": None})
    customer.offer, customer.offer_expires = [], None
    if signed:
        record_milestone(job.db, customer, "lease", job.now)
    job.report.count("renewal offers", customer.id, "updated" if signed else "retracted")


def _terms_of(customer: Customer) -> dict[int, Decimal]:
    return {int(term["months"]): Decimal(str(term["rent"])) for term in customer.offer}
