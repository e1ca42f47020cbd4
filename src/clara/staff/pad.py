"""What a staff turn means to do. Nothing is written until every judgment has been made."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from clara.desk import Desk
from clara.facts import Value
from clara.matters.events import Envelope, Event
from clara.staff_door import DEFAULT_SUBJECT, tell_staff
from clara.store.columns import derived_id
from clara.store.journal import Journal
from clara.store.tables import Inbound, Member
from clara.store.threads import await_reply


class Plan(Value):
    envelopes: tuple[Envelope, ...] = ()


@dataclass
class Pad:
    desk: Desk
    journal: Journal
    member: Member
    row: Inbound
    now: datetime
    text: str
    """The words being acted on: this message, or the earlier one that it clears up."""
    writes: list[Callable[[Session], object]] = field(default_factory=list)
    envelopes: list[Envelope] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    about_a_unit: bool = False
    """The message updated a unit's availability or rent, which is never policy."""

    @property
    def by(self) -> dict[str, Any]:
        """The fields that every staff event has."""
        return {"at": self.now, "author_id": self.member.id, "inbox_id": self.row.id}

    def send(self, matter_id: str, event: Event) -> None:
        self.envelopes.append(Envelope.of(matter_id, derived_id(self.row.id, len(self.envelopes)), event))

    def reply(self, text: str) -> None:
        if text:
            self.said.append(text)

    def ask(self, question: str, kind: str, **data: Any) -> None:
        self.reply(question)
        waiting = {"text": self.text, "key": f"{self.row.id}:reply", **data}
        self.writes.append(
            lambda db: await_reply(db, self.member.company_id, self.row.thread, kind, waiting, self.now)
        )

    def change_member(self, **changes: object) -> None:
        def change(db: Session) -> None:
            member = db.get_one(Member, self.member.id)
            for name, value in changes.items():
                setattr(member, name, value)

        self.writes.append(change)

    def commit(self, db: Session) -> Plan:
        for write in self.writes:
            write(db)
        if self.said:
            row, text = self.row, " ".join(self.said)
            subject = row.subject or DEFAULT_SUBJECT
            tell_staff(
                db,
                self.member,
                f"{row.id}:reply",
                text,
                self.now,
                subject=subject,
                matter_id=row.matter_id,
                reply_to=row,
            )
        return Plan(envelopes=tuple(self.envelopes))
