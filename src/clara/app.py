"""The wiring, once, for production, the demo and the tests."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import ColumnElement, select

from clara.appfolio.link import AppFolioLink
from clara.appfolio.settings import accounts
from clara.channels.local import LocalSender
from clara.channels.mail.settings import MailSettings
from clara.channels.mail.smtp import SmtpSender
from clara.channels.sender import Sender
from clara.channels.twilio.sender import TwilioSender
from clara.channels.twilio.settings import TwilioSettings
from clara.clock import Clock, RealClock
from clara.config import Config
from clara.desk import Desk
from clara.engine.dev_server import DevServer, HomeInUse
from clara.engine.engine import Engine
from clara.engine.outbox import Outbox
from clara.knowledge.shelf import BREADTH, REMOTE_BREADTH, Shelf
from clara.limits import Limits
from clara.matters.events import Ticked
from clara.minds.choice import MindSettings, choose_mind
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.mind import Mind
from clara.minds.spending import DailyBudget
from clara.store.database import Store
from clara.store.matters import IS_OPEN, post_event
from clara.store.tables import MatterRow

LOCAL_ADDRESS = "clara@clara.example"


@dataclass(frozen=True)
class Services:
    """The outside services. With none, Clara is on the local channel and can reach nothing."""

    twilio: TwilioSettings | None = None
    mail: MailSettings | None = None
    appfolio: bool = False

    @classmethod
    def from_environment(cls) -> "Services":
        twilio, mail = TwilioSettings(), MailSettings()
        return cls(twilio if twilio.configured else None, mail if mail.configured else None, appfolio=True)

    @property
    def own_address(self) -> str:
        return self.mail.address if self.mail else LOCAL_ADDRESS


@dataclass(frozen=True)
class Clara:
    config: Config
    services: Services
    desk: Desk
    engine: Engine
    appfolio: AppFolioLink
    senders: Mapping[str, Sender]


def local_channel_file(config: Config) -> Path:
    return config.home / "local-channel.jsonl"


def make_desk(config: Config, store: Store, clock: Clock | None = None, mind: Mind | None = None) -> Desk:
    clock, limits, embedded = clock or RealClock(), Limits(), EmbeddedMind()
    mind = mind or choose_mind(MindSettings(), embedded, DailyBudget(store, limits.model_tokens_a_day))
    shelf = Shelf(store, embedded, BREADTH if mind is embedded else REMOTE_BREADTH)
    return Desk(store, clock, mind, embedded, shelf, limits, config.base_url)


def make_senders(config: Config, services: Services) -> dict[str, Sender]:
    local = local_channel_file(config)
    return {
        "sms": TwilioSender(services.twilio, config.public_url)
        if services.twilio
        else LocalSender(local, "sms"),
        "email": SmtpSender(services.mail) if services.mail else LocalSender(local, "email"),
    }


@contextmanager
def running(
    config: Config,
    services: Services,
    *,
    clock: Clock | None = None,
    mind: Mind | None = None,
    may_join: bool = False,
) -> Iterator[Clara]:
    """Clara with her engine running. `may_join`: use the dev server of a Clara already in this home."""
    config.make_home()
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(config.store_url)))
        store.migrate()
        desk = make_desk(config, store, clock, mind)
        address = config.temporal_address or _dev_server(config, desk, stack, may_join)
        senders = make_senders(config, services)
        appfolio = AppFolioLink(store, desk.clock, accounts() if services.appfolio else [])
        stack.callback(appfolio.close)
        outbox = Outbox(desk, senders, appfolio.perform, services.own_address)
        engine = stack.enter_context(Engine(config, address, desk, outbox))
        yield Clara(config, services, desk, engine, appfolio, senders)


def _dev_server(config: Config, desk: Desk, stack: ExitStack, may_join: bool) -> str:
    server = DevServer(config.home)
    if not (config.home / "temporal.db").exists():
        restart_timers(desk.store, desk.clock.now())
    try:
        return stack.enter_context(server).address
    except HomeInUse:
        if not may_join:
            raise
        return server.running_address()


def restart_timers(store: Store, now: datetime, *only: ColumnElement[bool]) -> int:
    """Give each open matter a workflow. The tables are the record, so a new Temporal loses nothing."""
    with store.write() as db:
        matters = db.execute(select(MatterRow.id, MatterRow.company_id).where(IS_OPEN, *only)).all()
        for matter_id, company_id in matters:
            post_event(db, company_id, matter_id, f"restart:{now}", Ticked(at=now))
    return len(matters)
