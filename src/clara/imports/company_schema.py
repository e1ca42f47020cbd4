"""What a company file may hold. docs/company.md describes each key."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import time
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from clara.facts import Task
from clara.imports import values
from clara.imports.entries import (
    ANY_CASE,
    LONGEST_FACT,
    CustomerEntry,
    Day,
    Email,
    Entry,
    MemberEntry,
    Name,
    Phone,
    UnitEntry,
    parsed,
)
from clara.imports.names import unit_key
from clara.matters.office import Role, Settings
from clara.matters.office_hours import OfficeHours, Opening

_zones = cache(lambda: {name.lower(): name for name in available_timezones()})


def _zone(text: str) -> str:
    name = text.strip().lower().replace(" ", "_")
    if name not in _zones():
        close = get_close_matches(name, _zones(), 1, 0.8) or ["america/denver"]
        raise ValueError(f"{text!r} is not a time zone; write it like {_zones()[close[0]]}")
    return _zones()[name]


def _stretches(given: Any) -> list[tuple[time, time]]:
    text = ", ".join(map(str, given)) if isinstance(given, list) else str(given or "closed")
    found = []
    for part in text.split(",") if text.lower() != "closed" else ():
        ends = re.split(r"[-–]| to ", part)
        if len(ends) != 2:
            raise ValueError(f"{part.strip()!r} is not a stretch of hours; write it like 09:00-17:00")
        opens, closes = map(values.clock, ends)
        if closes <= opens:
            raise ValueError(f"{part.strip()!r} closes before it opens; write 5 pm as 17:00")
        found.append((opens, closes))
    return found


def _week(hours: dict[str, list[tuple[time, time]]]) -> list[Opening]:
    days = [(number, stretches) for days, stretches in hours.items() for number in values.weekdays(days)]
    _once((values.WEEKDAYS[number] for number, _ in days), "the day")
    week = [Opening(weekday=n, opens=a, closes=b) for n, stretches in sorted(days) for a, b in stretches]
    if not week:
        raise ValueError("the office must be open on at least one day")
    return week


def _fact(given: Any) -> Any:
    # YAML reads "- Parking: $50 a month" as a key and a value.
    if isinstance(given, dict) and [type(value) for value in given.values()] == [str]:
        given = ": ".join(*given.items())
    return " ".join(given.split()) if isinstance(given, str) else given


def _once(names: Iterable[str | None], what: str) -> None:
    for name, times in Counter(filter(None, names)).items():
        if times > 1:
            raise ValueError(f"{what} {name!r} appears twice")


Zone = Annotated[str, parsed(_zone)]
Stretches = Annotated[list[tuple[time, time]], BeforeValidator(_stretches)]


class PropertyEntry(Entry):
    name: Name
    address: str = ""
    office_phone: Phone | None = None
    timezone: Zone | None = None
    sms_number: Phone | None = None
    appfolio_id: str | None = None
    knowledge: list[Annotated[str, Field(min_length=1, max_length=LONGEST_FACT), BeforeValidator(_fact)]] = (
        Field(default_factory=list)
    )
    units: list[UnitEntry] = Field(default_factory=list)
    customers: list[CustomerEntry] = Field(default_factory=list)

    @field_validator("units")
    @classmethod
    def _each_unit_once(cls, units: list[UnitEntry]) -> list[UnitEntry]:
        _once((unit_key(unit.name).upper() for unit in units), "the unit")
        return units


class CompanyFile(Entry):
    company: Name
    timezone: Zone
    office_hours: Annotated[dict[str, Stretches], AfterValidator(lambda hours: _week(hours) and hours)]
    holidays: list[Day] = Field(default_factory=list)
    sms_number: Phone | None = None
    email: Email | None = None
    routing: dict[Task, Annotated[Role, ANY_CASE]] = Field(default_factory=dict)
    settings: Settings = Settings.model_validate({})
    team: list[MemberEntry] = Field(min_length=1)
    default_person: Name
    properties: list[PropertyEntry] = Field(min_length=1)
    _source: str = PrivateAttr("company.yaml")

    @property
    def source(self) -> str:
        """The file's name, which its knowledge carries."""
        return self._source

    def named(self, source: str) -> Self:
        self._source = source
        return self

    @property
    def hours(self) -> OfficeHours:
        week = tuple(_week(self.office_hours))
        return OfficeHours(timezone=self.timezone, week=week, holidays=frozenset(self.holidays))

    @field_validator("settings", mode="before")
    @classmethod
    def _clock_times(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        quiet = [key for key in ("quiet_from", "quiet_until") if isinstance(given.get(key), str)]
        return given | {key: values.clock(given[key]) for key in quiet}

    @field_validator("team")
    @classmethod
    def _each_member_once(cls, team: list[MemberEntry]) -> list[MemberEntry]:
        _once((member.name.title() for member in team), "the name")
        _once((address for member in team for address in {member.email, *member.aliases}), "the address")
        _once((member.mobile for member in team), "the mobile")
        return team

    @field_validator("default_person")
    @classmethod
    def _on_the_team(cls, name: str, info: ValidationInfo) -> str:
        names: dict[str, str] = {member.name.casefold(): member.name for member in info.data.get("team", ())}
        if names and name.casefold() not in names:
            raise ValueError(f"{name!r} is not on the team, which is {', '.join(names.values())}")
        return names.get(name.casefold(), name)

    @field_validator("properties")
    @classmethod
    def _each_property_once(cls, properties: list[PropertyEntry]) -> list[PropertyEntry]:
        _once((place.name.title() for place in properties), "the property")
        _once((place.sms_number for place in properties), "the sms_number")
        return properties

    @model_validator(mode="before")
    @classmethod
    def _has_a_default_person(cls, given: Any) -> Any:
        whole = isinstance(given, dict) and "company" in given and set(given) <= set(cls.model_fields)
        if whole and not given.get("default_person"):
            raise ValueError("'default_person' is missing. Name the member whom Clara asks when no role fits")
        return given
