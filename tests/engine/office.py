"""Clara in this process with her real channels: Twilio's client, SMTP, IMAP and a scripted model over HTTP.

from tests.engine.office import model, office, open_office  # noqa: F401
"""

import uuid
from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import pytest
from pydantic import SecretStr
from sqlalchemy import select

from clara.app import Clara, Services, running
from clara.channels.mail.imap import Mailbox
from clara.config import Config
from clara.engine.mail_in import read_mailbox
from clara.engine.outbox import is_under_way
from clara.imports.company_file import import_company, read_company
from clara.minds.choice import choose_mind
from clara.store.tables import Alert, Inbound, MatterRow, Outbound
from clara.web.server import listen, make_app, serving
from tests.service import lockers
from tests.standins.http import wait_until
from tests.standins.mail import MailStandIn, text_of
from tests.standins.models import serve_model
from tests.standins.twilio import TwilioStandIn

PUBLIC_URL = "https://proxy.maple.example/clara"


@dataclass
class Office:
    clara: Clara
    twilio: TwilioStandIn
    mail: MailStandIn
    mailbox: Mailbox

    @property
    def store(self):
        return self.clara.desk.store

    def rows(self, table, **which):
        with self.store.read() as db:
            return db.scalars(select(table).filter_by(**which)).all()

    def alerts(self):
        return "\n".join(alert.text for alert in self.rows(Alert))

    def states(self):
        return [row.state for row in sorted(self.rows(MatterRow), key=lambda row: row.arrival)]

    def settle(self):
        def is_quiet():
            unsent = select(Outbound.id).where(is_under_way(self.clara.desk.clock.now()))
            with self.store.read() as db:
                return not db.scalar(
                    select(select(Inbound.id).filter_by(state="new").exists() | unsent.exists())
                )

        wait_until(is_quiet, "Clara to finish", 60)

    def text(self, sender, words, **fields):
        """Returns what the sender heard because of it."""
        before = len(self.twilio.texts_to(sender))
        assert self.twilio.text_in(sender, words, **fields).status_code == 200
        self.settle()
        return self.twilio.texts_to(sender)[before:]

    def ask(self, locker, sender=lockers.PRIYA):
        """Returns the mail that staff got."""
        self.text(sender, lockers.question(locker))
        return self.mail.smtp.sent[-1]

    def poll(self):
        read_mailbox(self.clara.desk, self.mailbox, self.clara.services.mail)
        self.settle()

    def mails_to(self, address):
        return [text_of(mail) for mail in self.mail.sent_to(address)]

    def request(self, method, path, **options):
        return httpx.request(method, self.twilio.forward_to + path, trust_env=False, timeout=30, **options)


@pytest.fixture(scope="module")
def model():
    with serve_model("openai", lockers.verdict) as server:
        yield server


@pytest.fixture
def open_office(temporal, model, tmp_path, monkeypatch):
    with ExitStack() as stack:

        def start(*, limits=None, config=None, mind=lambda scripted: scripted, twilio=True, **company):
            for name, value in {"send_seconds": 0.4, **(limits or {})}.items():
                monkeypatch.setenv(f"CLARA_LIMIT_{name.upper()}", str(value))
            monkeypatch.setattr("clara.engine.engine.SWEEP_SECONDS", 0.03)
            mail = stack.enter_context(MailStandIn())
            phones = stack.enter_context(TwilioStandIn(public_url=PUBLIC_URL))
            chosen = {
                "home": tmp_path,
                "public_url": PUBLIC_URL,
                "database_url": SecretStr(""),
                **(config or {}),
            }
            settings = Config(temporal_address=temporal, temporal_queue=uuid.uuid4().hex, **chosen)
            services = Services(phones.settings(timeout=1) if twilio else None, mail.settings())
            scripted = choose_mind(model.reset(lockers.verdict).settings(), None)
            clara = stack.enter_context(running(settings, services, mind=mind(scripted)))
            with clara.desk.store.write() as db:
                import_company(
                    db, read_company(lockers.company_file(tmp_path, **company)), clara.desk.clock.now()
                )
            listener = stack.enter_context(listen("127.0.0.1", 0))
            stack.enter_context(serving(make_app(clara), listener))
            phones.forward_to = f"http://127.0.0.1:{listener.getsockname()[1]}"
            office = Office(clara, phones, mail, Mailbox(services.mail))
            stack.callback(office.mailbox.close)
            office.poll()
            return office

        yield start


@pytest.fixture
def office(open_office):
    return open_office()
