"""What the playground shows: one customer's phone, one team member's inbox, and the matters between."""

import re
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from urllib.parse import urlencode

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from clara.facts import Channel
from clara.harness.stage import Stage
from clara.store.columns import derived_id
from clara.store.offices import hours_of, team_of
from clara.store.tables import Customer, Inbound, MatterEvent, MatterRow, Member, Outbound
from clara.web.pages.messages import WRITTEN
from clara.web.pages.timeline import Timeline, timeline_of

NEWCOMER = "new"
MOST_SHOWN = 100
_ARRIVED = Outbound.state.in_(("sent", "delivered"))


@dataclass(frozen=True)
class Choice:
    """What the visitor has picked. It is the page's address, so a reload or a second tab keeps it."""

    customer: str = ""
    member: str = ""
    matter: str = ""
    reply: str = ""
    """The id of the email being answered; or `email` or `sms`, for a message that answers none."""
    pane: str = ""

    def url(self, path: str = "/", **changes: str) -> str:
        picked = {name: value for name, value in asdict(replace(self, **changes)).items() if value}
        return f"{path}?{urlencode(picked)}" if picked else path


@dataclass(frozen=True)
class Note:
    """A message as its reader's own phone or mail program shows it."""

    id: str
    mine: bool
    channel: str
    at: datetime
    subject: str
    text: str
    matter_id: str | None
    missed_call: bool = False

    @property
    def pieces(self) -> list[str]:
        """Words and the links to its matter, in turn."""
        if self.mine or not self.matter_id:
            return [self.text]
        return re.split(rf"(http://\S+/matters/{self.matter_id})", self.text)


class Scene:
    def __init__(self, db: Session, stage: Stage, choice: Choice) -> None:
        self._db, self.company, self.choice = db, stage.company, choice
        self._hours = hours_of(db, self.company.id)
        self.now = self._hours.local(stage.clock.now())
        self.is_open = any(opens <= self.now < closes for opens, closes in self._hours.on(self.now.date()))
        due = next_moment(db, self.now)
        self.due = due and self._hours.local(due)

        last_event = select(func.max(MatterEvent.arrival)).filter_by(matter_id=MatterRow.id).scalar_subquery()
        self.matters = db.scalars(select(MatterRow).order_by(last_event.desc()).limit(MOST_SHOWN)).all()
        row = db.get(MatterRow, choice.matter) or next(iter(self.matters), None)
        self.timeline: Timeline | None = timeline_of(db, row) if row else None

        everyone = db.scalars(select(Customer).order_by(Customer.name == "", Customer.name))
        self.customers = [each for each in everyone if each.mobile or each.email]
        self.labels = {each.id: each.short_label for each in self.customers}
        first = min(self.customers, key=lambda each: each.role != "prospect", default=None)
        self.customer = db.get(Customer, choice.customer) if choice.customer else first
        self.phone = self._notes([self.customer.thread]) if self.customer else []

        self.team = team_of(db, self.company.id)
        self.member = db.get(Member, choice.member) or db.get_one(Member, self.company.default_member_id)
        self.number = self.member.mobile or self.member.work_phone
        shared_phone = f"phone:{derived_id(self.company.id, self.number)}"
        self.inbox = self._notes([self.member.thread, shared_phone])
        self.channel, self.answering = self._reply()

    def _notes(self, threads: list[str]) -> list[Note]:
        wrote = select(Inbound).where(Inbound.thread.in_(threads), WRITTEN).order_by(Inbound.arrival)
        heard = select(Outbound).where(Outbound.thread.in_(threads), _ARRIVED).order_by(Outbound.arrival)
        notes = [self._note(row, row.at) for row in self._db.scalars(wrote)]
        notes += [self._note(row, row.sent_at or row.at) for row in self._db.scalars(heard)]
        return sorted(notes, key=lambda note: note.at)[-MOST_SHOWN:]

    def _note(self, row: Inbound | Outbound, at: datetime) -> Note:
        mine, local = isinstance(row, Inbound), self._hours.local(at)
        return Note(
            row.id, mine, row.channel, local, row.subject, row.text, row.matter_id, row.kind == "missed_call"
        )

    def _reply(self) -> tuple[Channel, Note | None]:
        """Unless the visitor chooses, staff answer Clara's last message to them."""
        wanted, heard = self.choice.reply, [note for note in self.inbox if not note.mine]
        last = next((note for note in heard if note.id == wanted), heard[-1] if heard else None)
        if wanted not in ("email", "sms"):
            if last and last.channel == "email":
                return "email", last
            wanted = "sms" if last else self.member.prefers
        return "sms" if self.number and (wanted == "sms" or not self.member.email) else "email", None


def next_moment(db: Session, now: datetime) -> datetime | None:
    """When Clara will next do something by herself."""
    waiting = select(func.min(Outbound.not_before)).where(Outbound.state == "queued")
    moments = db.scalar(select(func.min(MatterRow.due_at))), db.scalar(waiting)
    return min((moment for moment in moments if moment and moment > now), default=None)
