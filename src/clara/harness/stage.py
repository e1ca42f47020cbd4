"""The real engine in a throwaway home, with a clock that moves when told. It can send nothing outside."""

import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import SecretStr
from sqlalchemy import func, select

from clara.app import Clara, Services, local_channel_file, running
from clara.channels.local import recorded
from clara.clock import SetClock
from clara.config import Config
from clara.engine.dev_server import DevServer
from clara.engine.outbox import is_under_way
from clara.engine.texts_in import receive_missed_call
from clara.errors import ClaraError
from clara.facts import Channel
from clara.harness.writing_in import CLARAS_NUMBER, write_email, write_text
from clara.imports.company_file import import_company, read_company
from clara.matters.events import Envelope, Ticked
from clara.matters.matter import Matter
from clara.minds.mind import Mind
from clara.store.matters import matters_where, record_milestone
from clara.store.offices import hours_of
from clara.store.tables import Company, Customer, Inbound, MatterRow, Member, Outbound
from clara.words.contacts import first_name

SETTLE_SECONDS = 300


@dataclass(frozen=True)
class Sent:
    to: str
    via: Channel
    text: str
    """An email's subject and body."""
    to_staff: bool
    at: datetime


@dataclass(frozen=True)
class Seen:
    customer: str
    state: str
    owner: str
    matter: Matter


@contextmanager
def throwaway_temporal() -> Iterator[str]:
    """The address of a dev server that keeps nothing. Several stages can share it."""
    with (
        tempfile.TemporaryDirectory(prefix="clara-") as home,
        DevServer(Path(home), keep_state=False) as server,
    ):
        yield server.address


@contextmanager
def staged(
    company_file: Path,
    start: datetime | None = None,
    *,
    settings: Mapping[str, object] | None = None,
    mind: Mind | None = None,
    temporal: str = "",
    database_url: str = "",
    public_url: str = "",
) -> Iterator["Stage"]:
    """`start` is the company's local time, by default the present."""
    company = read_company(company_file)
    now = start.replace(tzinfo=ZoneInfo(str(company.timezone))) if start else datetime.now(UTC)
    with ExitStack() as stack:
        # Built without reading the environment, so that no real database, cluster or account is touched.
        config = Config.model_construct(
            home=Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="clara-"))),
            database_url=SecretStr(database_url),
            public_url=public_url,
            temporal_address=temporal or stack.enter_context(throwaway_temporal()),
            temporal_queue=f"stage-{uuid.uuid4().hex[:8]}",
        )
        clock = SetClock(now)
        clara = stack.enter_context(running(config, Services(), clock=clock, mind=mind))
        with clara.desk.store.write() as db:
            row = db.get_one(Company, import_company(db, company, clock.now()).company_id)
            row.settings = {**row.settings, **(settings or {})}
        yield Stage(clara, clock, row)


class Stage:
    """People are named by first name. Each action returns what Clara sent because of it."""

    def __init__(self, clara: Clara, clock: SetClock, company: Company) -> None:
        self.clara, self.clock, self.company = clara, clock, company
        self.store = clara.desk.store
        self._reported = 0

    def person(self, name: str) -> Member | Customer:
        with self.store.read() as db:
            people: list[Member | Customer] = [*db.scalars(select(Member)), *db.scalars(select(Customer))]
        for person in people:
            if name.casefold() in (person.name.casefold(), first_name(person.name).casefold()):
                return person
        raise ClaraError(f"nobody in the company file is called {name!r}")

    @property
    def local_now(self) -> datetime:
        with self.store.read() as db:
            return hours_of(db, self.company.id).local(self.clock.now())

    def _number(self, who: str, work_phone: bool = False) -> str:
        if who.startswith("+"):
            return who
        person = self.person(who)
        number = getattr(person, "work_phone", None) if work_phone else person.mobile
        if not number:
            raise ClaraError(f"{who} has no {'work phone' if work_phone else 'mobile'} in the company file")
        return str(number)

    def text(self, who: str, words: str, *, work_phone: bool = False, settle: bool = True) -> list[Sent]:
        """`who` may also be a number in E.164, for a stranger."""
        write_text(self.clara.desk, self.company, self._number(who, work_phone), words)
        return self.settle() if settle else []

    def email(self, who: str, words: str, *, re: str | None = None, auto_reply: bool = False) -> list[Sent]:
        """With `re`, a reply to Clara's latest email about that customer. `who` may be an address."""
        person = None if "@" in who else self.person(who)
        if person and not person.email:
            raise ClaraError(f"{who} has no email in the company file")
        parent = self._latest_email(person, re) if person and re else None
        return self.reply(person.email or "" if person else who, words, parent, auto_reply=auto_reply)

    def reply(
        self, address: str, words: str, parent: Outbound | None, *, auto_reply: bool = False
    ) -> list[Sent]:
        write_email(self.clara.desk, self.company, address, words, parent, auto_reply=auto_reply)
        return self.settle()

    def _latest_email(self, person: Member | Customer, about: str) -> Outbound:
        customer = self.person(about)
        emails = select(Outbound).filter_by(thread=person.thread, channel="email", state="sent")
        with self.store.read() as db:
            theirs = set(db.scalars(select(MatterRow.id).filter_by(customer_id=customer.id)))
            for row in db.scalars(emails.order_by(Outbound.arrival.desc())):
                if row.matter_id in theirs or customer.name in row.subject or person.id == customer.id:
                    return row
        raise ClaraError(f"Clara has sent {first_name(person.name)} no email about {about} to reply to")

    def missed_call(self, who: str) -> list[Sent]:
        called = self.company.sms_number or CLARAS_NUMBER
        receive_missed_call(self.clara.desk, uuid.uuid4().hex, self._number(who), called)
        return self.settle()

    def applied(self, who: str) -> list[Sent]:
        person = self.person(who)
        if not isinstance(person, Customer):
            raise ClaraError(f"{who} is not a customer")
        with self.store.write() as db:
            record_milestone(db, db.get_one(Customer, person.id), "application", self.clock.now())
        return self.settle()

    def wait(self, elapsed: timedelta) -> list[Sent]:
        """Move the clock to each due moment in turn, and tick what is due then."""
        end, sent = self.clock.now() + elapsed, []
        while self.clock.now() < end:
            later = (Outbound.state == "queued", Outbound.not_before > self.clock.now())
            with self.store.read() as db:
                moments = (
                    db.scalar(select(func.min(MatterRow.due_at))),
                    db.scalar(select(func.min(Outbound.not_before)).where(*later)),
                )
            self.clock.move_to(min([end, *filter(None, moments)]))
            self.store.on_work()
            sent += self.settle()
        return sent

    def settle(self) -> list[Sent]:
        """Return once the store shows no unfinished inbox row and nothing due."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            now = self.clock.now()
            with self.store.read() as db:
                unread = db.scalars(select(Inbound.kind).filter_by(state="new")).all()
                unsent = db.scalars(select(Outbound.kind).where(is_under_way(now))).all()
                due = db.scalars(
                    select(MatterRow.id).where(MatterRow.due_at <= now).order_by(MatterRow.arrival)
                ).all()
                # On PostgreSQL these reads see different moments, and a failed send adds an inbox row.
                unread = unread or db.scalars(select(Inbound.kind).filter_by(state="new")).all()
            if not (unread or unsent or due):
                return self._newly_sent()
            if time.monotonic() > deadline or not self.clara.engine.is_running:
                raise ClaraError(
                    f"the step did not settle: inbox {unread}, outbox {unsent}, due matters {due}"
                )
            if due and not (unread or unsent):
                self.clara.engine.deliver(Envelope.of(due[0], "tick", Ticked(at=now)))
            else:
                time.sleep(0.01)

    def _newly_sent(self) -> list[Sent]:
        lines = recorded(local_channel_file(self.clara.config))[self._reported :]
        self._reported += len(lines)
        sent = []
        with self.store.read() as db:
            for line in lines:
                row = db.get_one(Outbound, line["key"])
                person_id = row.thread.partition(":")[2]
                person = db.get(Customer, person_id) or db.get(Member, person_id)
                to = first_name(person.name if person else "") or line["to"]
                text = f"{line['subject']}\n{line['text']}" if line["subject"] else line["text"]
                via: Channel = "sms" if line["via"] == "sms" else "email"
                sent.append((row.arrival, Sent(to, via, text, row.audience != "customer", self.clock.now())))
        return [message for _, message in sorted(sent, key=lambda pair: pair[0])]

    def matters(self) -> list[Seen]:
        """Every matter so far, oldest first."""
        with self.store.read() as db:
            return [
                Seen(
                    db.get_one(Customer, matter.question.customer_id).short_label,
                    matter.state,
                    first_name(db.get_one(Member, matter.owner_id).name),
                    matter,
                )
                for matter in matters_where(db)
            ]
