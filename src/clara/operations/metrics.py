"""What Prometheus reads. Counts and ages only: no label names a person or a company."""

from collections.abc import Iterator
from datetime import UTC, datetime

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from clara.desk import Desk
from clara.engine.outbox import is_under_way
from clara.engine.turns import OUTAGES
from clara.matters.matter import OPEN_STATES
from clara.store.matters import IS_OPEN
from clara.store.tables import Alert, Inbound, MatterRow, ModelUse, Outbound

REQUEST_SECONDS = Histogram("clara_request_seconds", "Time to answer a request.", ["route", "status"])
CHORE_FAILURES = Counter("clara_chore_failures", "Rounds of a chore that failed.", ["chore"])
CHORE_DONE_AT = Gauge("clara_chore_done_timestamp_seconds", "When a chore last succeeded.", ["chore"])


def exposition(desk: Desk) -> bytes:
    """This process's figures, then the installation's, which every process reports alike."""
    registry = CollectorRegistry()
    registry.register(_Installation(desk))
    return generate_latest(REGISTRY) + generate_latest(registry)


class _Installation(Collector):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def collect(self) -> list[Metric]:
        try:
            with self._desk.store.read() as db:
                figures = list(_figures(db, self._desk.clock.now()))
        except OUTAGES:
            figures = []
        return [*figures, GaugeMetricFamily("clara_database_up", "1 if it answered.", bool(figures))]


def _figures(db: Session, now: datetime) -> Iterator[Metric]:
    def gauge(name: str, meaning: str, value: float | None) -> Metric:
        return GaugeMetricFamily(f"clara_{name}", meaning, value or 0)

    def age(moment: datetime | None) -> float:
        return max(0.0, (now - moment).total_seconds()) if moment else 0

    unread, since = db.execute(select(func.count(), func.min(Inbound.at)).where(Inbound.state == "new")).one()
    yield gauge("inbox_waiting", "Inbox rows whose turn has not finished.", unread)
    yield gauge("inbox_oldest_seconds", "How long the oldest of them has waited.", age(since))
    set_aside = db.scalar(select(func.count()).where(Inbound.state == "failed"))
    yield gauge("inbox_set_aside", "Inbox rows given up on.", set_aside)

    unsent, since = db.execute(
        select(func.count(), func.min(Outbound.not_before)).where(is_under_way(now))
    ).one()
    yield gauge("outbox_waiting", "Messages that are due and have not gone.", unsent)
    yield gauge("outbox_oldest_seconds", "How long the oldest of them has waited.", age(since))
    failed = db.scalar(select(func.count()).where(Outbound.state == "failed"))
    yield gauge("outbox_failed", "Messages that could not be delivered.", failed)

    by_state = select(MatterRow.state, func.count()).where(IS_OPEN).group_by(MatterRow.state)
    counts = {row.state: row[1] for row in db.execute(by_state)}
    matters = GaugeMetricFamily("clara_open_matters", "Open matters.", labels=["state"])
    for state in sorted(OPEN_STATES):
        matters.add_metric([state], counts.get(state, 0))
    yield matters
    earliest = db.scalar(select(func.min(MatterRow.due_at)))
    yield gauge("timer_late_seconds", "How far past its deadline the latest matter is.", age(earliest))

    yield gauge("alerts", "Alerts raised so far.", db.scalar(select(func.count(Alert.id))))
    use = db.get(ModelUse, datetime.now(UTC).date())
    yield gauge("model_tokens_today", "A hosted model's tokens since midnight UTC.", use.tokens if use else 0)
