"""Checking each part of an installation, and saying how to mend what is wrong. It sends nothing."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import httpx
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import Timeout
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.service import RPCError

from clara.appfolio.link import AppFolioLink
from clara.appfolio.settings import accounts
from clara.channels.mail.imap import Mailbox
from clara.channels.mail.settings import MailSettings
from clara.channels.mail.sign_in import MailboxUnavailable
from clara.channels.mail.smtp import SmtpSender
from clara.channels.twilio.sender import TwilioSender, TwilioUnavailable
from clara.channels.twilio.settings import TwilioSettings
from clara.clock import RealClock
from clara.config import Config
from clara.engine.dev_server import DevServer, home_lock, temporal_program
from clara.engine.temporal import connect
from clara.errors import ClaraError
from clara.limits import Limits
from clara.minds.choice import MindSettings, choose_mind
from clara.minds.embedded.mind import EmbeddedMind
from clara.minds.llm.mind import LlmMind
from clara.minds.llm.provider import Interrupted
from clara.minds.mind import MindError
from clara.minds.spending import DailyBudget
from clara.operations.findings import Finding, fine, note, problem
from clara.operations.set_up import check_companies
from clara.store.database import Store, alembic_config
from clara.store.tables import Company, Inbound, MatterRow, Property

BEHIND_AFTER = timedelta(minutes=5)
_EXPLAINED = (ClaraError, MindError, TwilioUnavailable, MailboxUnavailable)
Findings = Iterator[Finding]


class Doctor:
    def __init__(self, config: Config, store: Store) -> None:
        self._config, self._store = config, store
        self._twilio, self._mail = TwilioSettings(), MailSettings()
        self.has_records = False
        """The database has answered, and its tables are this version's."""

    def examine(self) -> Iterator[tuple[str, Finding]]:
        """Each finding under its part's name. One part failing stops no other."""
        checks: dict[str, Callable[[], Findings]] = {
            "Database": self._database,
            "Temporal": self._temporal,
            "Mind": self._mind,
            "Texts": self._texts,
            "Email in": self._email_in,
            "Email out": self._email_out,
            "AppFolio": self._appfolio,
            "Public URL": self._public_url,
            "Company": self._companies,
        }
        for part, check in checks.items():
            try:
                yield from ((part, finding) for finding in check())
            except _EXPLAINED as error:
                yield part, problem(str(error))

    def _database(self) -> Findings:
        config, url = self._config, self._store.engine.url
        if not (config.database_url.get_secret_value() or config.database_file.exists()):
            raise ClaraError(f"There is none in {config.home}. Run `clara init`, or set CLARA_HOME.")
        try:
            with self._store.engine.connect() as connection:
                stored = MigrationContext.configure(connection).get_current_revision()
                scripts = ScriptDirectory.from_config(alembic_config(connection))
                verdict = (
                    self._store.is_sqlite and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
                )
        except DBAPIError as error:
            fix = "Restore a backup." if self._store.is_sqlite else "Check CLARA_DATABASE_URL."
            raise ClaraError(f"It cannot be used ({str(error.orig).splitlines()[0]}). {fix}") from None
        if verdict not in (False, "ok"):
            raise ClaraError(f"It is damaged ({verdict}). Restore a backup.")
        if stored and stored not in {script.revision for script in scripts.walk_revisions()}:
            raise ClaraError(f"A newer Clara has upgraded it (to {stored}). Install that version.")
        where = f"SQLite, {url.database}" if self._store.is_sqlite else f"PostgreSQL, {url.database}"
        self.has_records = stored == scripts.get_current_head()
        if not self.has_records:
            yield note(f"{where}. `clara serve` will make or upgrade its tables; then check again.")
            return
        yield fine(where)
        with self._store.read() as db:
            oldest = db.scalar(select(func.min(Inbound.at)).where(Inbound.state == "new"))
            due = db.scalar(select(func.min(MatterRow.due_at)))
        if oldest and datetime.now(UTC) - oldest > BEHIND_AFTER:
            yield problem(
                f"A message has waited since {oldest:%Y-%m-%d %H:%M} UTC. Is `clara serve` running?"
            )
        elif due and datetime.now(UTC) - due > BEHIND_AFTER:
            fix = "Start `clara serve`; if it is running, run `clara restart-timers`."
            yield problem(f"A matter has been past its deadline since {due:%Y-%m-%d %H:%M} UTC. {fix}")

    def _is_stopped(self) -> bool:
        """Known only where Clara runs her own Temporal."""
        try:
            if self._config.home.is_dir() and not self._config.temporal_address:
                with home_lock(self._config.home):
                    pass
        except Timeout:
            return False
        return not self._config.temporal_address

    def _temporal(self) -> Findings:
        config = self._config
        if self._is_stopped():
            yield fine(f"`clara serve` will start {temporal_program()}")
            return
        address = config.temporal_address or DevServer(config.home).running_address()

        async def ask() -> None:
            request = DescribeNamespaceRequest(namespace=config.temporal_namespace)
            client = await connect(config, address, patience=0)
            await client.workflow_service.describe_namespace(request, timeout=timedelta(seconds=10))

        try:
            asyncio.run(ask())
        except (ClaraError, OSError, ValueError) as error:
            fix = "Check CLARA_TEMPORAL_ADDRESS, and the TLS files or API key."
            raise ClaraError(f"{str(error).rstrip('.')}. {fix}") from None
        except RPCError as error:
            fix = "Check CLARA_TEMPORAL_NAMESPACE, and that Clara may use it."
            raise ClaraError(f"{error.message.rstrip('.')}. {fix}") from None
        yield fine(f"{address}, namespace {config.temporal_namespace}")

    def _mind(self) -> Findings:
        embedded = EmbeddedMind()
        embedded.stuck("Is there parking?", "prospect")
        yield fine("The embedded model loads and judges.")
        budget = DailyBudget(self._store, Limits().model_tokens_a_day) if self.has_records else None
        settings = MindSettings()
        mind = choose_mind(settings, embedded, budget)
        if isinstance(mind, LlmMind):
            try:
                mind.check()
            except Interrupted as error:
                address = "ANTHROPIC_BASE_URL" if settings.kind == "claude" else "CLARA_MIND_URL"
                raise ClaraError(
                    f"{error} Try again; if it lasts, check the network and {address}."
                ) from None
            yield fine(f"{mind.name} answers.")

    def _texts(self) -> Findings:
        if not _any_set("CLARA_TWILIO_"):
            local = "On the local channel: no text is sent."
            if self._mail.configured:
                yield note(f"{local} An emergency is texted to staff, so set up Twilio before going live.")
            else:
                yield note(f"{local} `clara local sent` shows them; docs/twilio.md goes live.")
            return
        numbers = {self._twilio.number}
        if self.has_records and self._twilio.configured:
            with self._store.read() as db:
                own = [*db.scalars(select(Company.sms_number)), *db.scalars(select(Property.sms_number))]
            numbers |= set(filter(None, own))
        for number in sorted(numbers):
            try:
                TwilioSender(
                    self._twilio.model_copy(update={"number": number}), self._config.public_url
                ).check()
                yield fine(f"Twilio, {number}")
            except TwilioUnavailable as error:
                yield problem(str(error))

    def _email_in(self) -> Findings:
        if self._mail.configured:
            Mailbox(self._mail).check()
            yield fine(f"{self._mail.user} at {self._mail.imap_host}")
            if not self._mail.authserv_id:
                yield problem("Set CLARA_MAIL_AUTHSERV_ID, or every email from staff will be refused.")

    def _email_out(self) -> Findings:
        if _any_set("CLARA_MAIL_"):
            SmtpSender(self._mail).check()
            yield fine(f"{self._mail.address} at {self._mail.smtp_host}")
            if not self._config.operator_email:
                yield note("Set CLARA_OPERATOR_EMAIL, or alerts go only to the log.")
        elif self._twilio.configured:
            yield problem(
                "Texts are live but email is not, so asks emailed to staff reach nobody. See docs/email.md."
            )
        else:
            yield note("On the local channel: no email is sent. docs/email.md goes live.")

    def _appfolio(self) -> Findings:
        if not (found := accounts()):
            yield note("Not connected. Load records with `clara import`, or see docs/appfolio.md.")
        elif self.has_records:
            with closing(AppFolioLink(self._store, RealClock(), found)) as link:
                yield from [problem(text) for text in link.check()] or [fine("Every account answers.")]

    def _public_url(self) -> Findings:
        url = self._config.public_url.rstrip("/")
        if not url:
            yield note(f"CLARA_PUBLIC_URL is not set, so links to staff begin {self._config.base_url}.")
            return
        if self._is_stopped():
            yield note(f"Start `clara serve`, then run this again to check {url}.")
            return
        fix = f"Point it at `clara serve` (port {self._config.port}), or correct CLARA_PUBLIC_URL."
        try:
            answer = httpx.get(f"{url}/healthz", timeout=10)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ClaraError(f"{url} does not answer ({error or type(error).__name__}). {fix}") from None
        if answer.status_code != 200 or '"engine"' not in answer.text:
            raise ClaraError(f"{url}/healthz answers {answer.status_code}, and not as a healthy Clara. {fix}")
        yield fine(f"{url} reaches Clara.")
        if url.startswith("http://") and urlsplit(url).hostname not in ("localhost", "127.0.0.1"):
            yield note("It is not https, so sign-in links and customers' messages travel unencrypted.")

    def _companies(self) -> Findings:
        if self.has_records:
            with self._store.read() as db:
                live = {"sms_number": self._twilio.configured, "email": self._mail.configured}
                yield from check_companies(db, [name for name in live if live[name]], datetime.now(UTC))


def _any_set(prefix: str) -> bool:
    """Half a set-up is a mistake to point out, though Clara runs on the local channel with it."""
    return any(value for name, value in os.environ.items() if name.upper().startswith(prefix))
