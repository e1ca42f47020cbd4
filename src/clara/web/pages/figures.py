"""The overview's figures. docs/pages.md defines each."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median_low
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, func, select, union_all
from sqlalchemy.orm import Session

from clara.matters.events import CustomerChased
from clara.matters.office_hours import OfficeHours
from clara.store.matters import IS_OPEN
from clara.store.tables import Inbound, MatterEvent, MatterRow, Outbound, Policy
from clara.store.tables.messages import OutboundState
from clara.web.pages.search import from_customers

WAITS = {
    "Under 15 min": timedelta(0),
    "15 to 60 min": timedelta(minutes=15),
    "1 to 4 hours": timedelta(hours=1),
    "4 to 24 hours": timedelta(hours=4),
    "Over a day": timedelta(days=1),
}
AGES = {
    "Under 4 hours": timedelta(0),
    "4 to 24 hours": timedelta(hours=4),
    "1 to 3 days": timedelta(days=1),
    "3 to 7 days": timedelta(days=3),
    "Over a week": timedelta(days=7),
}
MOST_GAPS = 8
MOST_INCIDENTS = 3


class Day(NamedTuple):
    day: date
    alone: int
    with_staff: int


@dataclass(frozen=True)
class Lengths:
    """Lengths of time, and how many fall in each band."""

    count: int
    median: timedelta | None
    longest: timedelta | None
    bands: dict[str, int]

    @classmethod
    def of(cls, lengths: Sequence[timedelta], bands: dict[str, timedelta]) -> "Lengths":
        starts = list(bands.values())[1:]
        counts = Counter(bisect_right(starts, length) for length in lengths)
        by_band = {name: counts[number] for number, name in enumerate(bands)}
        return cls(
            len(lengths), median_low(lengths) if lengths else None, max(lengths, default=None), by_band
        )


@dataclass(frozen=True)
class Incidents:
    by_day: list[int]
    latest: Sequence[Any]
    """Each has `at`, `why`, `thread` and `matter_id`."""


class Figures:
    def __init__(self, db: Session, company_id: str, hours: OfficeHours, days: Sequence[date]) -> None:
        self._db, self._company_id, self._days = db, company_id, days
        self._midnights = [hours.at(day, time.min) for day in (*days, days[-1] + timedelta(days=1))]

    def conversations(self) -> list[Day]:
        """Each day's customers who wrote or called, by whether they opened or chased a matter that day."""
        start, end = bindparam("start", type_=Inbound.at.type), bindparam("end", type_=Inbound.at.type)
        thread = "customer:" + MatterRow.customer_id
        opened = select(thread).where(
            self._ours(MatterRow), MatterRow.opened_at >= start, MatterRow.opened_at < end
        )
        chased = select(thread).join(MatterEvent, MatterEvent.matter_id == MatterRow.id)
        chased = chased.where(self._ours(MatterEvent), MatterEvent.kind == CustomerChased.__name__)
        chased = chased.where(MatterEvent.at >= start, MatterEvent.at < end)
        wrote = (
            select(Inbound.thread)
            .distinct()
            .where(self._ours(Inbound), Inbound.at >= start, Inbound.at < end)
        )
        threads = wrote.where(Inbound.kind.in_(("message", "missed_call")), from_customers()).subquery()
        needed_staff = threads.c.thread.in_(union_all(opened, chased))
        counts = select(func.count(), func.count().filter(needed_staff)).select_from(threads)
        days = []
        for day, starts, ends in zip(self._days, self._midnights, self._midnights[1:], strict=False):
            everyone, with_staff = self._db.execute(counts, {"start": starts, "end": ends}).one()
            days.append(Day(day, everyone - with_staff, with_staff))
        return days

    def waits(self) -> Lengths:
        """From a matter's opening until staff first answered or took it."""
        times = select(MatterRow.opened_at, MatterRow.answered_at).where(MatterRow.answered_at.is_not(None))
        rows = self._db.execute(times.where(self._ours(MatterRow), self._within(MatterRow.opened_at)))
        return Lengths.of([answered - opened for opened, answered in rows if answered], WAITS)

    def promises(self, now: datetime) -> Lengths:
        """The age of every open matter, whenever it was opened."""
        opened = self._db.scalars(select(MatterRow.opened_at).where(self._ours(MatterRow), IS_OPEN))
        return Lengths.of([now - at for at in opened], AGES)

    def incidents(self, state: OutboundState) -> Incidents:
        """Messages to people that ended in this state. The parts of a long text count once."""
        ours = self._ours(Outbound), Outbound.state == state, self._within(Outbound.at)
        wanted = (*ours, Outbound.audience.in_(("customer", "staff")))
        moments = (
            select(func.min(Outbound.at)).where(*wanted).group_by(Outbound.key.concat(""), Outbound.channel)
        )
        latest = (
            select(Outbound.at, Outbound.why, Outbound.thread, Outbound.matter_id).distinct().where(*wanted)
        )
        newest = self._db.execute(latest.order_by(Outbound.at.desc()).limit(MOST_INCIDENTS)).all()
        return Incidents(self._by_day(self._db.scalars(moments)), newest)

    def gaps(self) -> Sequence[Any]:
        """Questions that went to the team and taught no policy: `asked`, `times`, `at` and a `matter_id`."""
        first_id = func.coalesce(MatterRow.joined_to, MatterRow.id)
        first = MatterRow.__table__.alias()
        first_words = select(first.c.asked).where(first.c.id == MatterRow.joined_to).scalar_subquery()
        taught = select(Policy.id).where(
            Policy.matter_id == first_id, Policy.customer_id.concat("").is_(None)
        )
        asks = select(
            func.coalesce(first_words, MatterRow.asked).label("asked"),
            first_id.label("matter_id"),
            MatterRow.opened_at,
            taught.exists().label("taught"),
        ).where(
            self._ours(MatterRow),
            self._within(MatterRow.opened_at),
            MatterRow.path == "ask",
            # She knew the answer to a draft that was only held for approval.
            MatterRow.body["question"]["origin"].as_string() != "held_draft",
        )
        ask = asks.subquery().c
        times, last = func.count().label("times"), func.max(ask.opened_at).label("at")
        questions = select(
            func.min(ask.asked).label("asked"), func.min(ask.matter_id).label("matter_id"), times, last
        )
        untaught = questions.group_by(func.lower(ask.asked)).having(func.count().filter(ask.taught) == 0)
        return self._db.execute(untaught.order_by(times.desc(), last.desc()).limit(MOST_GAPS)).all()

    def _ours(self, table: type[Inbound | Outbound | MatterRow | MatterEvent]) -> ColumnElement[bool]:
        return table.company_id == self._company_id

    def _within(self, column: SQLColumnExpression[datetime]) -> ColumnElement[bool]:
        return (column >= self._midnights[0]) & (column < self._midnights[-1])

    def _by_day(self, moments: Iterable[datetime]) -> list[int]:
        counts = Counter(bisect_right(self._midnights, moment) - 1 for moment in moments)
        return [counts[number] for number in range(len(self._days))]
