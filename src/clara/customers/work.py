"""What one message comes to: facts to say, lines to add and events to deliver."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from clara.customers.calendar import next_tour
from clara.customers.lines import Line, LineName
from clara.facts import Action, Fact, Task, Value
from clara.matters.events import Envelope, Event, Opened
from clara.matters.matter import Answer, Module, Origin, Question
from clara.minds.judgments.stuck import Stuck
from clara.store.columns import derived_id
from clara.store.offices import hours_of
from clara.store.tables import Customer, MatterRow
from clara.store.threads import await_reply
from clara.words.times import find_whens

_MODULES: dict[Task, Module] = {
    "renewal": "renewals",
    "maintenance": "maintenance",
    "emergency": "maintenance",
    "collections": "collections",
}
_TRIED: dict[Origin, str] = {
    "message": "I found nothing on it in the property's knowledge or their record.",
    "missed_call": "I texted to say that someone will call back.",
    "missed_answer": "I answered from what I know, and they say that it missed the question.",
    "stale_records": "My records are too old to rely on.",
    "blocked_draft": "I drafted a reply that I could not back with facts, so I did not send it.",
    "held_draft": "I drafted a reply, which is held for approval.",
    "failure": "I could not process their message, so I have answered none of it.",
}


class Work(Value):
    asked: str
    facts: tuple[Fact, ...] = ()
    actions: frozenset[Action] = frozenset()
    lines: tuple[Line, ...] = ()
    question: Line | None = None
    """What Clara asks back. It ends the reply."""
    envelopes: tuple[Envelope, ...] = ()
    urgent: bool = False


@dataclass
class Worksheet:
    """Collects a `Work` inside the transaction that carries out its actions."""

    db: Session
    customer: Customer
    key: str
    now: datetime
    facts: list[Fact] = field(default_factory=list)
    actions: set[Action] = field(default_factory=set)
    lines: list[Line] = field(default_factory=list)
    question: Line | None = None
    envelopes: list[Envelope] = field(default_factory=list)
    urgent: bool = False

    @property
    def local_now(self) -> datetime:
        return hours_of(self.db, self.customer.company_id, self.customer.property_id).local(self.now)

    def work(self, asked: str) -> Work:
        return Work(
            asked=asked,
            facts=tuple(self.facts),
            actions=frozenset(self.actions),
            lines=tuple(self.lines),
            question=self.question,
            envelopes=tuple(self.envelopes),
            urgent=self.urgent,
        )

    def say(self, name: LineName, matter_id: str | None = None) -> None:
        self.lines.append(Line(name=name, matter_id=matter_id))

    def ask_back(self, line: Line | None, kind: str, data: dict[str, Any]) -> None:
        self.question = line or self.question
        await_reply(self.db, self.customer.company_id, self.customer.thread, kind, data, self.now)

    def send(self, matter_id: str, event: Event) -> None:
        self.envelopes.append(Envelope.of(matter_id, derived_id(self.key, len(self.envelopes)), event))

    def open_matter(
        self,
        asked: str,
        stuck: Stuck,
        origin: Origin = "message",
        *,
        line: LineName | None = None,
        tried: str = "",
        personal: bool = True,
        joins: str | None = None,
        held: Answer | None = None,
        module: Module | None = None,
    ) -> None:
        """Open a matter, with the line that promises a follow-up once it is stored."""
        customer = self.customer
        linked = stuck.task == "tour_logistics" and not stuck.accommodation
        tour = next_tour(self.db, customer.id, self.now) if linked else None
        leader = self.db.get_one(MatterRow, joins).matter if joins else None
        needs_person = stuck.path == "handoff" and origin == "message"
        question = Question(
            company_id=customer.company_id,
            property_id=customer.property_id,
            customer_id=customer.id,
            module=module or _MODULES.get(stuck.task, "leasing"),
            path=stuck.path,
            task=stuck.task,
            asked=asked,
            tried=tried
            or ("It needs a person, so I have not answered it." if needs_person else _TRIED[origin]),
            origin=origin,
            personal=personal,
            accommodation=stuck.accommodation,
            about_tour_time=tour is not None and self._names_another_time(asked, tour.starts_at),
        )
        matter_id = derived_id("matter", self.key, len(self.envelopes))
        opened = Opened(
            at=self.now,
            question=question,
            tour_id=tour.id if tour else None,
            appointment=tour.starts_at if tour else None,
            joined_to=joins,
            joined_owner_id=leader.owner_id if leader else None,
            joined_overdue=bool(leader and leader.honest_line_sent),
            held=held,
        )
        self.send(matter_id, opened)
        self.actions.add("matter_opened")
        if held is None:
            self.say(line or ("asked_team" if stuck.path == "ask" else "handed_off"), matter_id)

    def _names_another_time(self, asked: str, starts_at: datetime) -> bool:
        now = self.local_now
        starts = starts_at.astimezone(now.tzinfo)
        whens = find_whens(asked, now)
        return any(
            not when.includes_day(starts.date()) or not when.includes_clock(starts.time()) for when in whens
        )
