"""Erasing a person from the tables: their rows go, and their details come out of everyone else's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from clara.engine.effects import release_joiner
from clara.errors import ClaraError
from clara.knowledge import policies
from clara.knowledge.lessons import standing_alone
from clara.operations.personal_data import Holdings, Person
from clara.staff_door import tell_staff
from clara.store.columns import Row, derived_id
from clara.store.matters import IS_OPEN
from clara.store.offices import hours_of
from clara.store.tables import (
    Alert,
    Company,
    Customer,
    Inbound,
    MatterEvent,
    MatterRow,
    Member,
    Outbound,
    Pending,
    Policy,
    Step,
)
from clara.words import spelling
from clara.words.contacts import first_name

ERASED = "[erased]"
FORMER_MEMBER = "A former teammate"
_WORDED: dict[Any, tuple[str, ...]] = {
    Inbound: ("subject", "text", "data"),
    Outbound: ("subject", "text", "facts", "data", "why"),
    Step: ("value",),
    Pending: ("data",),
    MatterRow: ("asked", "body"),
    MatterEvent: ("data", "effects"),
    Policy: ("text", "question"),
    Alert: ("text",),
}
"""Every column in which one person's rows can hold another's words."""


@dataclass
class Erased:
    matter_ids: list[str]
    open_matters: int
    messages: int
    outbox_ids: set[str] = field(default_factory=set)
    """Those deleted or changed, of which the local channel has its own copy."""
    mentioned_in: set[str] = field(default_factory=set)
    """Other people's matters whose events held their details, as those workflows' histories still do."""
    retracted: int = 0


def erase(db: Session, person: Person, now: datetime) -> Erased:
    """An opt-out is kept: it is a hash of the number, and it is their own wish."""
    held = Holdings(db, person)
    _refuse_too_soon(db, held)
    wrote, heard = held.messages(Inbound), held.messages(Outbound)
    if isinstance(person, Member):
        # A shared phone's thread has the first copy of what they wrote from it.
        shared = select(Inbound).where(Inbound.thread.startswith("phone:"))
        copies = db.scalars(shared.filter_by(company_id=person.company_id))
        said = {row.text for row in wrote}
        wrote += [row for row in copies if row.text in said or held.are_named_in(row.text)]
    still_open = [row for row in held.matters if row.closed_at is None]
    erased = Erased([row.id for row in held.matters], len(still_open), len(wrote) + len(heard))
    erased.outbox_ids = {row.id for row in heard}
    scrubber = _Scrubber(held, {row.text for row in wrote if row.thread.startswith("staff:")})
    scrubber.quoted |= {row.text for row in heard if row.audience == "staff"}
    scrubber.quoted |= {row.text for row in wrote if row.thread == person.thread}

    for row in wrote:
        db.execute(delete(Step).where(Step.inbox_id == row.id))
        db.execute(update(Policy).where(Policy.inbox_id == row.id).values(inbox_id=None))
    _delete(db, [*wrote, *heard, *held.events(), *held.one_offs, *held.tours])
    db.execute(delete(Pending).where(Pending.id == person.thread))
    erased.retracted = _unlink_policies(db, held, scrubber)
    for joiner in db.scalars(select(MatterRow).where(MatterRow.joined_to.in_(erased.matter_ids))).all():
        release_joiner(db, joiner, (), now)
    _delete(db, held.matters)
    scrubber.sweep(db, erased)
    _tell_the_team(db, held, still_open, now)
    if isinstance(person, Customer):
        db.delete(person)
    else:  # Matters and policies refer to the row, so it stays, empty.
        person.name, person.aliases, person.bad_addresses, person.retired_numbers = FORMER_MEMBER, [], [], []
        person.email = person.mobile = person.work_phone = person.appfolio_id = None
        person.away_from, person.away_until, person.days_off = None, None, []
    return erased


def _refuse_too_soon(db: Session, held: Holdings) -> None:
    person = held.person
    if isinstance(person, Member) and not person.removed:
        raise ClaraError(f"{person.name} is still on the team. Run `clara team remove` first.")
    if db.scalar(select(MatterRow.id).where(MatterRow.owner_id == person.id, IS_OPEN).limit(1)):
        raise ClaraError(f"{person.name} still owns open matters. They move on while `clara serve` runs.")
    if db.scalar(select(Inbound.id).filter_by(thread=person.thread, state="new").limit(1)):
        raise ClaraError("Clara has yet to read their last message. She does that while `clara serve` runs.")
    if any(row.closed_at is None and row.matter.is_emergency for row in held.matters):
        raise ClaraError("They have an open emergency. Erase them once its owner has closed it.")


def _delete(db: Session, rows: Iterable[Row]) -> None:
    for row in rows:
        db.delete(row)
    db.flush()


def _unlink_policies(db: Session, held: Holdings, scrubber: "_Scrubber") -> int:
    """What staff taught stays, without the question. One that says nothing without it is retracted."""
    retracted = 0
    for matter in held.matters:
        quoting = standing_alone(matter.asked, "-").rpartition(" ")[0]
        for policy in db.scalars(select(Policy).filter_by(matter_id=matter.id)).all():
            scrubber.unquestioned.add(policy.id)
            policy.question, policy.matter_id, policy.vector, policy.embedder = "", None, None, None
            if quoting in policy.text:
                scrubber.phrases.add(quoting)
                retracted += policy.status == "active"
                policies.retract(db, policy)
    return retracted


def _tell_the_team(db: Session, held: Holdings, still_open: list[MatterRow], now: datetime) -> None:
    company = db.get_one(Company, held.person.company_id)
    why = "the customer's data has been erased. Nothing was sent to them."
    notes = [(row.owner_id, f"Matter #{row.token} is closed: {why}") for row in still_open]
    for tour in held.tours:
        if tour.status == "booked" and tour.starts_at > now:
            when = spelling.day_and_time(hours_of(db, company.id, tour.property_id).local(tour.starts_at))
            notes.append((company.default_member_id, f"The tour on {when} is off my calendar: {why}"))
    for member_id, note in notes:
        tell_staff(db, db.get_one(Member, member_id), derived_id("erased", note, now), note, now)


class _Scrubber:
    def __init__(self, held: Holdings, quoted: set[str]) -> None:
        self._held = held
        self.quoted = quoted
        """Deleted messages, of which a staff reply keeps the last few as context."""
        self.unquestioned: set[str] = set()
        self.phrases: set[str] = set()

    def sweep(self, db: Session, erased: Erased) -> None:
        pattern = re.compile("|".join([self._held.details.pattern, *map(re.escape, self.phrases)]), re.I)
        for table, columns in _WORDED.items():
            ours = select(table).filter_by(company_id=self._held.person.company_id)
            updates = [
                (row, name, clean)
                for row in db.scalars(ours.execution_options(yield_per=1000))
                for name in columns
                if (clean := self._column(row, name, pattern)) != getattr(row, name)
            ]
            for row, name, clean in updates:
                setattr(row, name, clean)
                if table is Outbound and name in ("subject", "text"):
                    erased.outbox_ids.add(row.id)
                elif table is MatterEvent and name == "data":
                    erased.mentioned_in.add(row.matter_id)
        for pending in db.scalars(select(Pending).filter_by(company_id=self._held.person.company_id)).all():
            if any(row.id in str(pending.data) for row in self._held.matters):
                db.delete(pending)

    def _column(self, row: Any, name: str, pattern: re.Pattern[str]) -> Any:
        value = self._clean(getattr(row, name), pattern)
        among_staff = isinstance(row, Inbound | Outbound) and not row.thread.startswith("customer:")
        if among_staff and name == "text" and self._held.are_named_in(value):
            return re.sub(rf"\b{re.escape(first_name(self._held.person.name))}\b", ERASED, value, flags=re.I)
        return value

    def _clean(self, value: Any, pattern: re.Pattern[str]) -> Any:
        if isinstance(value, str):
            return pattern.sub(ERASED, value)
        if isinstance(value, list):
            return [self._clean(each, pattern) for each in value]
        if not isinstance(value, dict):
            return value
        if "question" in value and value.get("id") in self.unquestioned:
            value = {**value, "question": ""}
        if "speaker" in value and (value["text"] in self.quoted or self._held.are_named_in(value["text"])):
            value = {**value, "text": ERASED}
        return {key: self._clean(each, pattern) for key, each in value.items()}
