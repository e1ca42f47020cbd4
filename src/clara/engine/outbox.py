"""The only sender. It claims a row, looks at it once more, sends it, and records what happened."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, and_, or_, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from clara.channels.sender import OutcomeUnknown, Outgoing, Refused, Sender, TryLater
from clara.desk import Desk
from clara.engine import failures, rechecks
from clara.engine.addressing import outgoing
from clara.engine.turns import OUTAGES
from clara.knowledge.policies import count_uses
from clara.store.alerts import alert
from clara.store.consent import has_opted_out
from clara.store.tables import Outbound

log = logging.getLogger(__name__)

SENDS_AT_ONCE = 4
"""For each channel, and as many again for its emergencies, so that one that hangs holds up no other."""
ALERT_AFTER = 5
ANOTHER_WAY_AFTER = 8
GIVE_UP_AFTER = timedelta(hours=24)


def is_due(now: datetime) -> ColumnElement[bool]:
    """Ready to send, or claimed so long ago that its sender must have died."""
    retry = or_(Outbound.retry_at.is_(None), Outbound.retry_at <= datetime.now(UTC))
    return and_(is_under_way(now), retry)


def is_under_way(now: datetime) -> ColumnElement[bool]:
    return and_(Outbound.state.in_(("queued", "sending", "unknown")), Outbound.not_before <= now)


def record_sent(db: Session, row: Outbound, provider_id: str, now: datetime) -> None:
    """The provider has taken it, by its answer to the send or by a report that overtook the answer."""
    if row.sent_at is None:
        count_uses(db, rechecks.policies_behind(row))
    row.provider_id, row.sent_at = provider_id or None, row.sent_at or now


@dataclass(frozen=True)
class _Claim:
    row: Outbound
    message: Outgoing
    interrupted: bool


class Outbox:
    def __init__(
        self,
        desk: Desk,
        senders: Mapping[str, Sender],
        to_appfolio: Callable[[Outbound], str],
        own_address: str,
    ) -> None:
        self._desk, self._senders, self._to_appfolio, self._own_address = (
            desk,
            senders,
            to_appfolio,
            own_address,
        )
        self._pools = {
            (name, urgent): ThreadPoolExecutor(SENDS_AT_ONCE, f"send-{name}")
            for name in (*senders, "appfolio")
            for urgent in (False, True)
        }
        self._busy: set[str] = set()
        self._lease = timedelta(seconds=desk.limits.send_seconds)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)

    def start_what_is_due(self, when_done: Callable[[], None]) -> None:
        """Start each thread's oldest due message, so that one person's messages go in order."""
        now = self._desk.clock.now()
        # A text holds back the next until Twilio has taken it, or it has failed so often that it may never.
        holds_back = and_(
            Outbound.channel == "sms", Outbound.sent_at.is_(None), Outbound.attempts < ANOTHER_WAY_AFTER
        )
        waiting = select(Outbound.id, Outbound.thread, Outbound.channel, Outbound.urgent, is_due(now))
        waiting = waiting.where(is_under_way(now), or_(is_due(now), holds_back))
        busy = set(self._busy)
        with self._desk.store.read() as db:
            rows = db.execute(waiting.order_by(Outbound.urgent.desc(), Outbound.arrival)).all()
        for row_id, thread, channel, urgent, due in rows:
            if (lane := f"{channel} {thread}") not in busy and due:
                self._busy.add(lane)
                self._pools[channel, urgent].submit(self._send_in_lane, row_id, lane, when_done)
            busy.add(lane)

    def _send_in_lane(self, row_id: str, lane: str, when_done: Callable[[], None]) -> None:
        try:
            self.send(row_id)
        except Exception:
            log.exception("A send was interrupted", extra={"outbox_id": row_id})
        else:
            self._busy.discard(lane)
            when_done()
        finally:
            self._busy.discard(lane)

    def send(self, row_id: str) -> None:
        claim = self._claim_or_set_aside(row_id)
        if claim is None:
            return
        outcome: str | Exception | None
        try:
            outcome = self._hand_over(claim)
        except (TryLater, Refused, OutcomeUnknown) as error:
            outcome = error
        except Exception as error:
            log.exception("A channel failed", extra={"outbox_id": row_id})
            outcome = OutcomeUnknown(f"the channel failed ({type(error).__name__})")
        with self._desk.store.write() as db:
            row = db.get_one(Outbound, row_id, with_for_update=True)
            # A status callback may have said more already.
            if row.state == "sending" and row.attempts == claim.row.attempts:
                self._settle(db, row, outcome)

    def _claim_or_set_aside(self, row_id: str) -> _Claim | None:
        try:
            with self._desk.store.write() as db:
                return self._claim(db, row_id)
        except (IntegrityError, *OUTAGES):
            raise
        except Exception as error:
            log.exception("A message could not be prepared", extra={"outbox_id": row_id})
            refusal = Refused(f"It could not be prepared ({type(error).__name__}).", bad_address=False)
        with self._desk.store.write() as db:
            if row := self._lock_if_due(db, row_id):
                failures.undelivered(db, row, refusal, self._desk.clock.now())
        return None

    def _lock_if_due(self, db: Session, row_id: str) -> Outbound | None:
        due = select(Outbound).where(Outbound.id == row_id, is_due(self._desk.clock.now()))
        return db.scalars(due.with_for_update()).first()

    def _claim(self, db: Session, row_id: str) -> _Claim | None:
        row, now = self._lock_if_due(db, row_id), self._desk.clock.now()
        if row is None:
            return None
        interrupted = row.state != "queued"
        if not interrupted and not self._may_go(db, row, now):
            return None
        row.state, row.attempts = "sending", row.attempts + 1
        row.tried_at, row.retry_at = row.tried_at or datetime.now(UTC), datetime.now(UTC) + self._lease
        with db.no_autoflush:
            return _Claim(row, outgoing(db, row, self._own_address, with_twins=interrupted), interrupted)

    def _may_go(self, db: Session, row: Outbound, now: datetime) -> bool:
        exempt = row.data.get("last_word") or (row.urgent and row.audience == "customer")
        if why := rechecks.reason_to_withdraw(db, row, now):
            row.state, row.why = "withdrawn", why
            if why == rechecks.OUTDATED:
                failures.outdated(db, row, now)
        elif row.channel == "sms" and not exempt and has_opted_out(db, row.company_id, row.address):
            failures.undelivered(db, row, Refused("The number has opted out.", opted_out=True), now)
        elif morning := rechecks.end_of_quiet_hours(db, row, now):
            row.not_before = morning
        else:
            return True
        return False

    def _hand_over(self, claim: _Claim) -> str | None:
        """The provider's id. None if an interrupted send turns out not to have gone."""
        if claim.row.channel == "appfolio":
            return self._to_appfolio(claim.row)
        sender = self._senders[claim.row.channel]
        return sender.reconcile(claim.message) if claim.interrupted else sender.send(claim.message)

    def _settle(self, db: Session, row: Outbound, outcome: str | Exception | None) -> None:
        now = self._desk.clock.now()
        tried_for = datetime.now(UTC) - (row.tried_at or datetime.now(UTC))
        if isinstance(outcome, str):
            row.state, row.why = "sent", ""
            record_sent(db, row, outcome, now)
        elif isinstance(outcome, Refused):
            failures.undelivered(db, row, outcome, now)
        elif outcome is None:
            row.state, row.retry_at = "queued", None
        elif tried_for > GIVE_UP_AFTER or (
            isinstance(outcome, TryLater)
            and row.attempts >= ANOTHER_WAY_AFTER
            and failures.has_another_way(db, row, now)
        ):
            failures.undelivered(db, row, Refused(str(outcome), bad_address=False), now)
        else:
            # After an unknown outcome the provider gets time to list the text before it is asked about it.
            backoff = self._lease / 120 * 2 ** min(row.attempts, 9)
            asked_for = (
                timedelta(seconds=outcome.seconds or 0) if isinstance(outcome, TryLater) else self._lease / 4
            )
            row.state, row.why = "queued" if isinstance(outcome, TryLater) else "unknown", str(outcome)
            row.retry_at = datetime.now(UTC) + max(backoff, asked_for)
            if row.attempts >= ALERT_AFTER and row.audience != "operator":
                key = f"{row.channel}:{datetime.now(UTC):%F %H}"
                alert(db, key, f"Sending by {row.channel} keeps failing: {outcome}", now, row.company_id)
