"""The matter: one thing that Clara is stuck on for one customer."""

from datetime import date, datetime
from typing import Literal

from clara.facts import Task, Value

State = Literal["waiting_on_staff", "human_owned", "resolved", "expired"]
Ending = Literal["answered", "handled_by_staff", "subject_closed", "withdrawn", "appointment_passed", "quiet"]
Module = Literal["leasing", "renewals", "maintenance", "collections"]
Origin = Literal[
    "message",
    "missed_call",
    "missed_answer",  # the customer said that Clara's answer missed the question
    "stale_records",
    "blocked_draft",
    "held_draft",
    "failure",
]

OPEN_STATES: tuple[State, ...] = ("waiting_on_staff", "human_owned")


class Lesson(Value):
    """What an answer teaches, saved only once the answer may go out."""

    id: str
    text: str
    question: str = ""
    for_everyone: bool
    replaces: tuple[str, ...] = ()
    ends_on: date | None = None
    needs_end_date: bool = False


class Answer(Value):
    """A reply that the guard has passed. Its words wait in the outbox under `draft_id`."""

    draft_id: str
    gist: str = ""
    """The facts that it was written from."""
    lessons: tuple[Lesson, ...] = ()
    author_id: str | None = None
    inbox_id: str | None = None
    still_open: str = ""
    relaying: bool = False
    corrects: bool = False


class Question(Value):
    """What a matter is about. It never changes."""

    company_id: str
    property_id: str | None
    customer_id: str
    module: Module
    path: Literal["ask", "handoff"]
    task: Task
    asked: str
    tried: str = ""
    origin: Origin = "message"
    personal: bool = False
    """`asked` reveals something about the customer, so it is never repeated to another."""
    accommodation: bool = False
    about_tour_time: bool = False


class Matter(Value):
    id: str
    question: Question
    state: State
    owner_id: str
    opened_at: datetime
    active_at: datetime
    """When a person last wrote about it."""
    closed_at: datetime | None = None
    ending: Ending | None = None

    tour_id: str | None = None
    appointment: datetime | None = None
    joined_to: str | None = None
    """Another customer's matter that has already put the same question to the team."""

    deadline: datetime | None = None
    waiting_since: datetime | None = None
    """What the first deadline is counted from."""
    asked_ids: tuple[str, ...] = ()
    reminded: bool = False
    asked_unclear: bool = False
    honest_line_sent: bool = False
    taken: bool = False
    """Its owner has replied."""
    chases: int = 0
    pages: int = 0
    operator_alerted: bool = False
    manager_told: bool = False

    held: Answer | None = None
    answer: Answer | None = None
    """The last answer released to the customer."""
    answer_withdrawn: bool = False
    """Staff have corrected it, and nothing has been released in its place."""
    draft_ids: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def is_emergency(self) -> bool:
        return self.question.task == "emergency"

    @property
    def routed_as(self) -> Task:
        return "knowledge" if self.question.path == "ask" else self.question.task
