"""A company, its team and its homes. Phone numbers are E.164 and email addresses lower case."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from clara.facts import Channel
from clara.matters.office import Role
from clara.store.columns import CompanyRow, Row


class Company(Row):
    __tablename__ = "companies"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    hours: Mapped[dict[str, Any]]
    """An `OfficeHours`."""
    settings: Mapped[dict[str, Any]] = mapped_column(default=dict)
    """The `Settings` that differ from the defaults."""
    routing: Mapped[dict[str, Any]] = mapped_column(default=dict)
    default_member_id: Mapped[str]
    sms_number: Mapped[str | None] = mapped_column(unique=True)
    email: Mapped[str | None] = mapped_column(unique=True)
    """The number and address at which this company's people write to Clara."""


class Member(CompanyRow):
    __tablename__ = "members"
    __table_args__ = (Index(None, "company_id", "position"),)

    name: Mapped[str]
    role: Mapped[Role] = mapped_column(Text)
    position: Mapped[int] = mapped_column(default=0)
    admin: Mapped[bool] = mapped_column(default=False)
    email: Mapped[str | None]
    aliases: Mapped[list[str]] = mapped_column(default=list)
    mobile: Mapped[str | None]
    work_phone: Mapped[str | None]
    prefers: Mapped[Channel] = mapped_column(Text, default="email")
    days_off: Mapped[list[int]] = mapped_column(default=list)
    """Weekdays; Monday is 0."""
    away_from: Mapped[datetime | None]
    away_until: Mapped[datetime | None]
    bad_addresses: Mapped[list[str]] = mapped_column(default=list)
    retired_numbers: Mapped[list[str]] = mapped_column(default=list)
    removed: Mapped[bool] = mapped_column(default=False)
    appfolio_id: Mapped[str | None]

    @property
    def thread(self) -> str:
        return f"staff:{self.id}"


class Property(CompanyRow):
    __tablename__ = "properties"
    __table_args__ = (Index(None, "company_id"),)

    name: Mapped[str]
    address: Mapped[str] = mapped_column(default="")
    office_phone: Mapped[str | None]
    timezone: Mapped[str | None]
    """Only where it differs from the company's."""
    sms_number: Mapped[str | None] = mapped_column(unique=True)
    knowledge_version: Mapped[int] = mapped_column(default=0)
    """Rises whenever a policy is added, so that every process knows to read it."""
    appfolio_id: Mapped[str | None]


class Unit(CompanyRow):
    __tablename__ = "units"

    property_id: Mapped[str] = mapped_column(ForeignKey("properties.id"), index=True)
    name: Mapped[str]
    bedrooms: Mapped[int | None]
    bathrooms: Mapped[float | None]
    rent: Mapped[Decimal | None]
    available_on: Mapped[date | None]
    """None while it is leased."""
    as_of: Mapped[datetime]
    appfolio_id: Mapped[str | None]
