"""A member, a unit and a customer as a file describes them, whichever kind of file it is."""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from clara.facts import Channel, CustomerRole, Language
from clara.imports import values
from clara.matters.office import Role
from clara.words.contacts import email_address, phone_number

LONGEST_FACT = 1000


def parsed(parse: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda given: parse(given) if isinstance(given, str) else given)


def _days_off(given: Any) -> list[int]:
    named = given if isinstance(given, list) else [given]
    return sorted({number for text in named for number in values.weekdays(str(text))})


ONE_OR_MANY = parsed(lambda text: [text])
ANY_CASE = parsed(lambda text: "_".join(text.lower().split()))
Name = Annotated[str, StringConstraints(min_length=1, max_length=200), parsed(lambda t: " ".join(t.split()))]
Phone = Annotated[str, parsed(phone_number)]
Email = Annotated[str, parsed(email_address)]
Money = Annotated[Decimal, parsed(values.money), Field(gt=0)]
Day = Annotated[date, parsed(values.day)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {k: v for k, v in given.items() if v not in (None, "") or k not in cls.model_fields}


class MemberEntry(Entry):
    name: Name
    role: Annotated[Role, ANY_CASE]
    email: Email | None = None
    aliases: Annotated[list[Email], ONE_OR_MANY] = Field(default_factory=list)
    mobile: Phone | None = None
    work_phone: Phone | None = None
    admin: bool | None = None
    prefers: Annotated[Channel, parsed(lambda text: text.lower().replace("text", "sms"))] | None = None
    days_off: Annotated[list[int], BeforeValidator(_days_off)] | None = None


class UnitEntry(Entry):
    name: Name
    bedrooms: int | None = Field(None, ge=0, le=20)
    bathrooms: float | None = Field(None, ge=0, le=20)
    rent: Money | None = None
    available: Day | None = None


class Term(Entry):
    months: int = Field(ge=1, le=60)
    rent: Money


class CustomerEntry(Entry):
    name: Name
    role: Annotated[CustomerRole, ANY_CASE] = "prospect"
    mobile: Phone | None = None
    email: Email | None = None
    language: Annotated[Language, ANY_CASE] | None = None
    unit: Name | None = None
    rent: Money | None = None
    lease_ends: Day | None = None
    renewal_offer: list[Term] = Field(default_factory=list)
    offer_expires: Day | None = None
    tour: Annotated[datetime, parsed(values.local_moment)] | None = None
    """In the property's time zone."""
