"""Prospects, applicants and residents, their tours and their consent."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from clara.facts import Channel, CustomerRole, Language
from clara.store.columns import CompanyRow
from clara.words.contacts import first_name, shown_phone


class Customer(CompanyRow):
    __tablename__ = "customers"
    __table_args__ = (
        Index(None, "company_id", "mobile"),
        Index(None, "company_id", "email"),
        # A search of the conversations reads this alone, newest first, until it has a page.
        Index(
            "ix_customers_search", "company_id", "last_message_at", "id", "name", "email", "unit", "mobile"
        ),
        Index(None, "company_id", "appfolio_id"),
    )

    property_id: Mapped[str | None] = mapped_column(ForeignKey("properties.id"))
    name: Mapped[str] = mapped_column(default="")
    role: Mapped[CustomerRole] = mapped_column(Text, default="prospect")
    mobile: Mapped[str | None]
    email: Mapped[str | None]
    bad_addresses: Mapped[list[str]] = mapped_column(default=list)
    channel: Mapped[Channel] = mapped_column(Text, default="sms")
    """The one that they last used."""
    language: Mapped[Language] = mapped_column(Text, default="en")
    introduced: Mapped[bool] = mapped_column(default=False)
    """Clara has told them that she is an AI."""
    last_message_at: Mapped[datetime | None]

    unit: Mapped[str | None]
    rent: Mapped[Decimal | None]
    lease_ends: Mapped[date | None]
    offer: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    """The renewal offer's terms: `{"months": 12, "rent": "1520"}`."""
    offer_expires: Mapped[date | None]
    offer_as_of: Mapped[datetime | None]
    accepted_months: Mapped[int | None]
    accepted_rent: Mapped[Decimal | None]
    accepted_at: Mapped[datetime | None]

    appfolio_id: Mapped[str | None]
    """The lead."""
    guest_card_id: Mapped[str | None]

    @property
    def thread(self) -> str:
        return f"customer:{self.id}"

    @property
    def label(self) -> str:
        """What staff call them: their name, else their number or address."""
        return self.name or shown_phone(self.mobile or "") or self.email or "Unknown"

    @property
    def short_label(self) -> str:
        return first_name(self.name) or self.label


class Tour(CompanyRow):
    __tablename__ = "tours"
    __table_args__ = (Index(None, "property_id", "starts_at"), Index(None, "company_id", "starts_at"))

    property_id: Mapped[str] = mapped_column(ForeignKey("properties.id"))
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    status: Mapped[Literal["booked", "cancelled"]] = mapped_column(Text, default="booked")
    revision: Mapped[int] = mapped_column(default=0)
    unit_id: Mapped[str | None]
    appfolio_id: Mapped[str | None] = mapped_column(index=True)


class TourBlock(CompanyRow):
    """A stretch in which staff want no tours."""

    __tablename__ = "tour_blocks"

    property_id: Mapped[str] = mapped_column(ForeignKey("properties.id"), index=True)
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    member_id: Mapped[str]


class OptOut(CompanyRow):
    """A number that has asked for no more texts. Its id derives from the company and the number."""

    __tablename__ = "opt_outs"

    at: Mapped[datetime]
