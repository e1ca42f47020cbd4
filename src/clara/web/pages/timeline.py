"""A matter with everything that happened to it, for the `matter` macro in timeline.html."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.matters.events import Envelope
from clara.matters.matter import Ending, State
from clara.matters.office_hours import OfficeHours
from clara.store.offices import hours_of
from clara.store.tables import Customer, Inbound, MatterEvent, MatterRow, Member, Outbound
from clara.web.pages import happenings
from clara.web.pages.messages import SHOWN, WRITTEN, Message, received, sent

STATES: dict[State, str] = {
    "waiting_on_staff": "Waiting on staff",
    "human_owned": "With staff",
    "resolved": "Resolved",
    "expired": "Expired",
}
_ENDINGS: dict[Ending, str] = {
    "answered": "Answered",
    "handled_by_staff": "Handled by staff",
    "subject_closed": "No longer applies",
    "withdrawn": "No longer needed",
    "appointment_passed": "The tour time passed",
    "quiet": "Went quiet",
}


@dataclass(frozen=True)
class Happening:
    kind: ClassVar[str] = "event"

    text: str
    details: tuple[str, ...]
    at: datetime
    arrival: int
    state: State | None
    """The matter's new state, if the event changed it."""


@dataclass(frozen=True)
class Timeline:
    """Times are the property's own."""

    kind: ClassVar[str] = "matter"
    states: ClassVar[dict[State, str]] = STATES

    id: str
    token: str
    asked: str
    nature: str
    customer: Customer
    state: State
    ending: str
    owner: str
    joined_to: str | None
    at: datetime
    arrival: int
    due_at: datetime | None
    closed_at: datetime | None
    entries: tuple[Happening | Message, ...]
    released: dict[str, int]
    """The arrival of the event that held or sent each of its drafts."""


def timeline_of(db: Session, row: MatterRow) -> Timeline:
    return timelines_of(db, db.get_one(Customer, row.customer_id), [row])[0]


def timelines_of(
    db: Session, customer: Customer, rows: Sequence[MatterRow], *, internal_only: bool = False
) -> list[Timeline]:
    """One customer's matters. `internal_only` leaves out what their conversation already shows."""
    ids, hours = [row.id for row in rows], hours_of(db, customer.company_id, customer.property_id)
    team = db.execute(select(Member.id, Member.name).filter_by(company_id=customer.company_id))
    names = {f"staff:{member_id}": name for member_id, name in team} | {customer.thread: customer.label}
    events: defaultdict[str, list[MatterEvent]] = defaultdict(list)
    outgoing: defaultdict[str | None, list[Outbound]] = defaultdict(list)
    messages: defaultdict[str | None, list[Message]] = defaultdict(list)
    for event in db.scalars(select(MatterEvent).where(MatterEvent.matter_id.in_(ids))):
        events[event.matter_id].append(event)
    for out in db.scalars(select(Outbound).where(Outbound.matter_id.in_(ids), SHOWN)):
        if out.audience == "staff" or not internal_only:
            outgoing[out.matter_id].append(out)
    for came in db.scalars(select(Inbound).where(Inbound.matter_id.in_(ids), WRITTEN)):
        messages[came.matter_id].append(received(came, names.get(came.thread, "A shared phone"), hours))
    timelines = []
    for row in rows:
        history, matter = sorted(events[row.id], key=lambda event: event.number), row.matter
        released = {
            effect["answer"]["draft_id"]: event.arrival + 1
            for event in history
            for effect in event.effects
            if effect["effect"] in ("SendAnswer", "HoldAnswer")
        }
        entries: list[Happening | Message] = [
            *_happenings(history, names, customer, hours),
            *messages[row.id],
            *sent(outgoing[row.id], names, hours, released),
        ]
        timelines.append(
            Timeline(
                id=row.id,
                token=row.token,
                asked=row.asked,
                nature="Emergency"
                if matter.is_emergency
                else "Question"
                if row.path == "ask"
                else "Hand-off",
                customer=customer,
                state=row.state,
                ending=_ENDINGS[matter.ending] if matter.ending else "",
                owner=names.get(f"staff:{row.owner_id}", "A former teammate"),
                joined_to=row.joined_to,
                at=hours.local(row.opened_at),
                arrival=row.arrival,
                due_at=row.due_at and hours.local(row.due_at),
                closed_at=row.closed_at and hours.local(row.closed_at),
                entries=tuple(sorted(entries, key=lambda entry: entry.arrival)),
                released=released,
            )
        )
    return timelines


def _happenings(
    history: list[MatterEvent], names: dict[str, str], customer: Customer, hours: OfficeHours
) -> list[Happening]:
    def name(member_id: str) -> str:
        return names.get(f"staff:{member_id}", "A former teammate")

    found: list[Happening] = []
    state, arrival, who = None, 0, customer.short_label
    for row in history:
        event = Envelope(matter_id=row.matter_id, event_id=row.event_id, kind=row.kind, data=row.data).open()
        text, why = happenings.told(event, name, who, hours)
        details = [why, *(line for effect in row.effects for line in happenings.followed(effect, name, who))]
        # Two workers' clocks may disagree; the events' numbers never do.
        arrival = max(row.arrival, arrival + 1)
        changed = row.state if state not in (None, row.state) else None
        found.append(Happening(text, tuple(filter(None, details)), hours.local(row.at), arrival, changed))
        state = row.state
    return found
