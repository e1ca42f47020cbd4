"""A company's team, hours and settings, read as the `Office` that `decide` takes."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.facts import Channel
from clara.matters.office import Office, Settings, Teammate
from clara.matters.office_hours import OfficeHours
from clara.store.consent import has_opted_out
from clara.store.tables import Company, Member, Property


def team_of(db: Session, company_id: str) -> list[Member]:
    """The current team, in Team order."""
    current = select(Member).where(Member.company_id == company_id, ~Member.removed)
    return list(db.scalars(current.order_by(Member.position, Member.id)))


def properties_of(db: Session, company_id: str) -> list[Property]:
    return list(db.scalars(select(Property).where(Property.company_id == company_id).order_by(Property.name)))


def settings_of(db: Session, company_id: str) -> Settings:
    return Settings.model_validate(db.get_one(Company, company_id).settings)


def hours_of(db: Session, company_id: str, property_id: str | None = None) -> OfficeHours:
    """The company's hours, in the property's time zone."""
    hours = db.get_one(Company, company_id).hours
    timezone = db.get_one(Property, property_id).timezone if property_id else None
    return OfficeHours.model_validate({**hours, "timezone": timezone or hours["timezone"]})


def addresses_of(db: Session, member: Member) -> dict[Channel, str]:
    """Where a member can be reached: their email, and their mobile or else their work phone."""
    found: dict[Channel, str] = {}
    if member.email and member.email not in member.bad_addresses:
        found["email"] = member.email
    for number in (member.mobile, member.work_phone):
        if number and number not in member.bad_addresses and not has_opted_out(db, member.company_id, number):
            return {**found, "sms": number}
    return found


def is_away(member: Member, now: datetime) -> bool:
    return member.away_until is not None and (member.away_from or now) <= now < member.away_until


def office_of(db: Session, company_id: str, property_id: str | None, now: datetime) -> Office:
    company = db.get_one(Company, company_id)
    hours = hours_of(db, company_id, property_id)
    today = hours.local(now).weekday()
    team = tuple(
        Teammate(
            id=member.id,
            role=member.role,
            reachable=bool(member.email and member.email not in member.bad_addresses)
            or bool(addresses_of(db, member)),
            present=not is_away(member, now) and today not in member.days_off,
        )
        for member in team_of(db, company_id)
    )
    return Office.model_validate(
        {
            "team": team,
            "default_id": company.default_member_id,
            "hours": hours,
            "routing": company.routing,
            "settings": company.settings,
        }
    )
