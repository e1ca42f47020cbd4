"""What every process does besides turns: read the mailbox, sync AppFolio, report alerts."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from clara.app import Clara
from clara.channels.mail.imap import Mailbox, MailboxUnavailable
from clara.desk import Desk
from clara.engine.mail_in import read_mailbox
from clara.operations.alerting import report_alerts
from clara.operations.metrics import CHORE_DONE_AT, CHORE_FAILURES
from clara.store.alerts import alert

log = logging.getLogger(__name__)

ALERT_SECONDS = 1
APPFOLIO_SECONDS = 60
ALERT_AFTER_FAILURES = 5


@dataclass(frozen=True)
class Chore:
    name: str
    seconds: float
    do: Callable[[], None]


def chores_of(clara: Clara) -> list[Chore]:
    desk, mail = clara.desk, clara.services.mail
    chores = [
        Chore("alerts", ALERT_SECONDS, partial(report_alerts, desk, clara.config.operator_email)),
        Chore("appfolio", APPFOLIO_SECONDS, clara.appfolio.sync_all),
    ]
    if mail:
        chores.append(Chore("mailbox", mail.poll_seconds, partial(read_mailbox, desk, Mailbox(mail), mail)))
    return chores


@contextmanager
def doing(desk: Desk, chores: list[Chore]) -> Iterator[None]:
    """Each on a thread of its own, so that one that hangs holds up no other."""
    stopping = threading.Event()
    threads = [
        threading.Thread(target=_repeat, args=(desk, chore, stopping), name=chore.name, daemon=True)
        for chore in chores
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        # A chore is safe to abandon at any point, so a slow one is not waited for.
        deadline = time.monotonic() + 2
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))


def _repeat(desk: Desk, chore: Chore, stopping: threading.Event) -> None:
    failures = 0
    while not stopping.is_set():
        try:
            chore.do()
        except Exception as error:
            failures += 1
            _failed(desk, chore, error, failures)
        else:
            failures = 0
            CHORE_DONE_AT.labels(chore.name).set_to_current_time()
        stopping.wait(chore.seconds)


def _failed(desk: Desk, chore: Chore, error: Exception, failures: int) -> None:
    CHORE_FAILURES.labels(chore.name).inc()
    why = str(error) if isinstance(error, MailboxUnavailable) else type(error).__name__
    if (
        failures.bit_count() == 1
    ):  # The first, second, fourth and so on: a long outage does not flood the log.
        log.warning("A chore failed: %s", why, exc_info=error, extra={"chore": chore.name})
    if failures >= ALERT_AFTER_FAILURES:
        with suppress(Exception), desk.store.write() as db:  # The store may be what is failing.
            key = f"chore:{chore.name}:{datetime.now(UTC):%F %H}"
            alert(db, key, f"The {chore.name} chore keeps failing: {why}", desk.clock.now())
