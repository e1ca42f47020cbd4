"""The fields of AppFolio's records that Clara reads."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_pascal

from clara.words import contacts


def _or_blank(parse: Callable[[str], str]) -> AfterValidator:
    def parsed(text: str) -> str:
        try:
            return parse(text)
        except ValueError:
            return ""

    return AfterValidator(parsed)


Email = Annotated[str, _or_blank(contacts.email_address)]
Phone = Annotated[str, _or_blank(contacts.phone_number)]
Moment = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]


class Theirs(BaseModel):
    model_config = ConfigDict(
        frozen=True, alias_generator=to_pascal, coerce_numbers_to_str=True, str_strip_whitespace=True
    )

    id: str

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, record: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in record.items() if value not in (None, "")}


class User(Theirs):
    email: Email = ""
    user_role: str = ""


class Lead(Theirs):
    property_id: str = ""
    guest_card_id: str = ""
    first_name: str = ""
    last_name: str = ""
    email: Email = ""
    phone_number: Phone = ""
    status: str = "active"
    rental_application_id: str = ""

    @property
    def is_finished(self) -> bool:
        return self.status in ("inactive", "applied_denied", "applied_canceled", "converted")

    @property
    def has_applied(self) -> bool:
        applying = self.status.startswith("applied") or self.status == "converting"
        return not self.is_finished and (applying or bool(self.rental_application_id))


class Home(Theirs):
    """A unit."""

    name: str = ""
    property_id: str = ""
    bedrooms: int | None = Field(default=None, ge=0, le=99)
    bathrooms: float | None = Field(default=None, ge=0, le=99)
    listed_rent: Decimal | None = Field(default=None, ge=0, le=10**7)
    available_on: date | None = None
    status: str = ""


class Showing(Theirs):
    lead_id: str = ""
    unit_id: str = ""
    start_at: Moment
    end_at: Moment
    status: str = "scheduled"
    notes: str = ""

    @property
    def is_cancelled(self) -> bool:
        return self.status in ("canceled", "prospect canceled", "canceled (unconfirmed)")

    @property
    def is_booked(self) -> bool:
        """A no-show, or one with a change in progress, is neither booked nor cancelled."""
        return self.status in ("scheduled", "confirmation pending", "prospect confirmed")
