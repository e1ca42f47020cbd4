"""Fact rows and drafts: what the writer may use, and what the guard checks it against."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Language = Literal["en", "es"]
Channel = Literal["sms", "email"]
CustomerRole = Literal["prospect", "applicant", "resident"]
Task = Literal[
    "knowledge",
    "tour_logistics",
    "paperwork",
    "exception",
    "renewal",
    "maintenance",
    "collections",
    "emergency",
    "other",
]
Action = Literal["tour_booked", "tour_moved", "tour_cancelled", "renewal_accepted", "matter_opened"]
FactKind = Literal[
    "knowledge",  # the property's own sheet
    "taught",  # a policy from staff
    "one_off",  # a staff answer for this customer only
    "record",  # this customer's record, a unit, the office's details
    "renewal_offer",
    "current_rent",
    "calendar",  # this customer's tour, or open slots
    "action",  # the result of something Clara did this turn
]


class Value(BaseModel):
    """An immutable value that can be stored as JSON."""

    model_config = ConfigDict(frozen=True)


class Fact(Value):
    """One statement that Clara can point to. Its text stands alone and is fit to say to the customer."""

    id: str
    kind: FactKind
    text: str
    question: str = ""
    """The question that it was taught for, which helps recall. Never shown to a writer."""


class Sentence(Value):
    text: str
    fact_ids: tuple[str, ...] = ()


class Draft(Value):
    sentences: tuple[Sentence, ...]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)
