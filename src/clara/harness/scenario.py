"""The scenario file: a story in steps, each with what it expects."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NaiveDatetime,
    model_validator,
)

from clara.facts import Channel
from clara.imports.yaml_file import read_yaml
from clara.matters.matter import State
from clara.matters.office import Settings

LONGEST_WAIT = timedelta(days=366)


def elapsed(text: str) -> timedelta:
    parts = re.findall(r"(\d{1,6}(?:\.\d+)?) *([mhd]) *", text.lower())
    if not re.fullmatch(r"(\d{1,6}(\.\d+)? *[mhd] *)+", text.lower()):
        raise ValueError(f"{text!r} is not a wait; write one like 10m, 4h or 2d")
    total = sum(
        (timedelta(minutes=float(n) * {"m": 1, "h": 60, "d": 1440}[unit]) for n, unit in parts), timedelta()
    )
    if total > LONGEST_WAIT:
        raise ValueError(f"a wait can be at most {LONGEST_WAIT.days}d")
    return total


def _is_a_wait(text: str) -> str:
    elapsed(text)
    return text


Strings = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Hears(Strict):
    has: Strings = ()
    lacks: Strings = ()
    via: Channel | None = None
    optional: bool = False


class Step(Strict):
    sender: str | None = Field(None, alias="from")
    sms: str | None = None
    phone: Literal["work", "mobile"] = "mobile"
    email: str | None = None
    re: str | None = None
    auto_reply: bool = False
    call: Literal["missed"] | None = None
    applied: str | None = None
    wait: Annotated[str, AfterValidator(_is_a_wait)] | None = None

    hears: dict[str, Hears] | None = None
    matters: tuple[State, ...] | None = None
    owner: str | None = None

    @model_validator(mode="after")
    def _one_thing_happens(self) -> Self:
        from_someone = sum(each is not None for each in (self.sms, self.email, self.call))
        if from_someone + sum(each is not None for each in (self.applied, self.wait)) != 1:
            raise ValueError("a step needs exactly one of sms, email, call, applied and wait")
        if bool(from_someone) != bool(self.sender):
            raise ValueError("`from` goes with sms, email and call, and with nothing else")
        if (self.re or self.auto_reply) and self.email is None:
            raise ValueError("`re` and `auto_reply` go with email")
        return self

    @property
    def people(self) -> list[str]:
        return [
            name for name in (self.sender, self.re, self.applied, self.owner, *(self.hears or ())) if name
        ]


class Scenario(Strict):
    about: str = ""
    start: NaiveDatetime
    settings: Settings = Settings()
    steps: tuple[Step, ...] = Field(min_length=1)


def read_scenario(path: Path) -> Scenario:
    return read_yaml(path, Scenario)
