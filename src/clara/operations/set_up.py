"""What is missing from each company's set-up."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from clara.customers.door import is_same_person
from clara.matters.office import DEFAULT_ROLES
from clara.operations.findings import Finding, fine, note, problem
from clara.store.offices import addresses_of, properties_of, settings_of, team_of
from clara.store.tables import Company, Customer, Member, Policy, Unit
from clara.words.contacts import shown_phone


def check_companies(db: Session, live: Sequence[str], now: datetime) -> Iterator[Finding]:
    """`live` names the company's addresses, `sms_number` and `email`, whose channels are connected."""
    companies = db.scalars(select(Company).order_by(Company.name)).all()
    if not companies:
        yield problem("None is set up. Run `clara import` on a company file.")
    for address in live:
        if len(lacking := [each.name for each in companies if not getattr(each, address)]) > 1:
            yield problem(
                f"Clara cannot tell {' from '.join(lacking)}. Set `{address}` in each company file."
            )
    for company in companies:
        team = team_of(db, company.id)
        found = [*_team(db, company, team), *_properties(db, company, now)]
        if not any(finding.level == "problem" for finding in found):
            found.insert(
                0, fine(f"the default person is {db.get_one(Member, company.default_member_id).name}.")
            )
        yield from (Finding(level, f"{company.name}: {text}") for level, text in found)


def _team(db: Session, company: Company, team: list[Member]) -> Iterator[Finding]:
    for member in team:
        ways = addresses_of(db, member)
        if not ways:
            yield problem(f"{member.name} has no working email or phone. Save one with `clara team edit`.")
        elif "sms" not in ways:
            yield note(f"{member.name} cannot be texted in an emergency. Use `clara team edit --mobile`.")
        for address in member.bad_addresses:
            yield note(f"{shown_phone(address)} failed for {member.name}. Save it again once it works.")
        numbers = [number for number in (member.mobile, member.work_phone) if number]
        theirs = select(Customer).where(Customer.company_id == company.id, Customer.mobile.in_(numbers))
        for customer in db.scalars(theirs):
            if not is_same_person(member, customer):
                yield problem(
                    f"{customer.label}'s record has {member.name}'s number. Correct it and import again."
                )
    for role in sorted({*(DEFAULT_ROLES | company.routing).values()} - {member.role for member in team}):
        yield note(f"nobody is a {role.replace('_', ' ')}, so the default person gets that work.")
    if not any(member.admin and member.email for member in team):
        yield note("no admin has an email address, so nobody can edit the Team page. Use `clara team edit`.")


def _properties(db: Session, company: Company, now: datetime) -> Iterator[Finding]:
    places, stale_days = properties_of(db, company.id), settings_of(db, company.id).stale_days
    if not places:
        yield problem("it has no property. Add one to the company file and import it.")
    for place in places:
        if not place.office_phone:
            yield note(f"{place.name} has no `office_phone` to give a customer whom nobody has answered.")
        if not db.scalar(select(Policy.id).filter_by(property_id=place.id, status="active").limit(1)):
            yield note(f"Clara knows nothing about {place.name} yet, so she will ask staff everything.")
        as_of = db.scalar(select(func.max(Unit.as_of)).filter_by(property_id=place.id))
        if as_of and now - as_of > timedelta(days=stale_days):
            yield note(
                f"{place.name}'s units date from {as_of:%Y-%m-%d}, so she asks first. Import them again."
            )
