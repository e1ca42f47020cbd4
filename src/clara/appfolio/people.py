"""Matching AppFolio's users to the team, and its leads to customers."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.appfolio.records import Lead, User
from clara.store.columns import derived_id
from clara.store.matters import record_milestone
from clara.store.offices import team_of
from clara.store.tables import Customer, Member

NO_NAME = "(unknown)"
"""AppFolio requires both names, and someone who texts may have given neither."""


def user_for(member: Member, users: Sequence[User]) -> User | None:
    by_email = {user.email: user for user in users if user.email}
    return next((by_email[email] for email in (member.email, *member.aliases) if email in by_email), None)


def take_users(db: Session, company_id: str, users: Sequence[User]) -> None:
    """`users` is the whole list, so a member who is not on it loses their link."""
    for member in team_of(db, company_id):
        user = user_for(member, users)
        member.appfolio_id = user.id if user else None


def customer_for(db: Session, company_id: str, lead: Lead) -> Customer | None:
    for column, value in (("appfolio_id", lead.id), ("mobile", lead.phone_number), ("email", lead.email)):
        same = select(Customer).filter_by(company_id=company_id, **{column: value})
        # A number that a household shares goes to whoever has no lead yet.
        same = same.order_by(Customer.appfolio_id.is_not(None), Customer.id)
        if value and (customer := db.scalars(same).first()):
            return customer
    return None


def take_lead(
    db: Session, company_id: str, property_id: str, lead: Lead, now: datetime, *, touring: bool = False
) -> Customer | None:
    """Link the lead to its customer, who is added if new. What Clara already knows of them stands."""
    customer = customer_for(db, company_id, lead)
    past = lead.is_finished and not touring
    if customer is None:
        if past or not (lead.phone_number or lead.email or touring):
            return None
        customer = Customer(
            id=derived_id(company_id, "lead", lead.id), company_id=company_id, role="prospect"
        )
        customer.channel = "sms" if lead.phone_number else "email"
        customer = db.get(Customer, customer.id) or customer
        db.add(customer)
    elif past and customer.appfolio_id != lead.id and customer.property_id != property_id:
        return None
    if not customer.appfolio_id and customer.property_id in (None, property_id):
        customer.appfolio_id, customer.property_id = lead.id, property_id
    if customer.appfolio_id == lead.id:
        customer.guest_card_id = lead.guest_card_id or customer.guest_card_id
        names = (name for name in (lead.first_name, lead.last_name) if name and name != NO_NAME)
        customer.name = customer.name or " ".join(names)
        _fill_contacts(db, customer, lead)
    elif not lead.guest_card_id or customer.guest_card_id != lead.guest_card_id:
        return customer
    # Only a change of role is news. Otherwise any edit of an applicant's lead would end their hand-offs.
    if lead.status == "converted" and customer.role != "resident":
        record_milestone(db, customer, "lease", now)
    elif lead.has_applied and customer.role == "prospect":
        record_milestone(db, customer, "application", now)
    return customer


def _fill_contacts(db: Session, customer: Customer, lead: Lead) -> None:
    """An address that is already another customer's stays theirs alone, so replies find one person."""
    for column, value in (("mobile", lead.phone_number), ("email", lead.email)):
        holders = select(Customer.id).filter_by(company_id=customer.company_id, **{column: value})
        if value and not getattr(customer, column) and db.scalars(holders).first() is None:
            setattr(customer, column, value)
