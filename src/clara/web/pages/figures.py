"""The overview's figures. docs/pages.md defines each."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    DateTime,
    SQLColumnExpression,
    bindparam,
    case,
    func,
    select,
    type_coerce,
)
from sqlalchemy.orm import Session, aliased

from clara.matters.events import CustomerChased
from clara.matters.office_hours import OfficeHours
from clara.store.matters import IS_OPEN
from clara.store.tables import Inbound, MatterEvent, MatterRow, Outbound, Policy
from clara.store.tables.messages import OutboundState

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
        seconds = sorted(map(timedelta.total_seconds, lengths))
        ends = [bisect_left(seconds, start.total_seconds()) for start in list(bands.values())[1:]]
        by_band = dict(
            zip(bands, (end - start for start, end in pairwise([0, *ends, len(seconds)])), strict=True)
        )
        middle = timedelta(seconds=median(seconds)) if seconds else None
        return cls(len(seconds), middle, max(lengths, default=None), by_band)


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
        # Each list comes as one string, since a set in Python is several times faster than SQL's DISTINCT.
        wrote = select(func.aggregate_strings(Inbound.thread, " ")).where(
            self._ours(Inbound), Inbound.thread.like("customer:%")
        )
        wrote = wrote.where(
            Inbound.at >= start, Inbound.at < end, Inbound.kind.in_(("message", "missed_call"))
        )
        theirs = select(func.aggregate_strings("customer:" + MatterRow.customer_id, " "))
        opened = theirs.where(self._ours(MatterRow), MatterRow.opened_at >= start, MatterRow.opened_at < end)
        chased = theirs.join_from(MatterRow, MatterEvent).where(MatterEvent.at >= start, MatterEvent.at < end)
        chased = chased.where(self._ours(MatterEvent), MatterEvent.kind == CustomerChased.__name__)
        lists = select(*(func.coalesce(each.scalar_subquery(), "") for each in (wrote, opened, chased)))
        days = []
        for day, starts, ends in zip(self._days, self._midnights, self._midnights[1:], strict=False):
            threads, *stuck = self._db.connection().execute(lists, {"start": starts, "end": ends}).one()
            everyone = set(threads.split())
            with_staff = len(everyone.intersection(" ".join(stuck).split()))
            days.append(Day(day, len(everyone) - with_staff, with_staff))
        return days

    def waits(self) -> Lengths:
        """From a matter's opening until staff first answered or took it."""
        # Thousands of rows, so each is read as it is stored: a difference needs no time zone.
        opened_at, answered_at = (
            type_coerce(at, DateTime) for at in (MatterRow.opened_at, MatterRow.answered_at)
        )
        times = select(opened_at, answered_at).where(self._ours(MatterRow), self._within(MatterRow.opened_at))
        rows = self._db.connection().execute(times).all()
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
        """Questions that went to the team and taught no policy: `asked`, `times` and a `matter_id`."""
        first, first_id = aliased(MatterRow), func.coalesce(MatterRow.joined_to, MatterRow.id)
        first_words = select(first.asked).where(first.id == MatterRow.joined_to).scalar_subquery()
        taught = select(Policy.id).where(Policy.matter_id == first_id, Policy.status != "retracted")
        # In an expression: nearly every policy has no customer, so that index would be the slow way.
        taught = taught.where(Policy.customer_id.concat("").is_(None))
        asks = select(
            case((MatterRow.joined_to.is_(None), MatterRow.asked), else_=first_words).label("asked"),
            first_id.label("id"),
            MatterRow.opened_at,
            taught.exists().label("taught"),
        ).where(
            self._ours(MatterRow),
            self._within(MatterRow.opened_at),
            MatterRow.path == "ask",
            # She knew the answer to a draft that was only held for approval.
            MatterRow.body["question"]["origin"].as_string() != "held_draft",
        )
        ask, times = asks.subquery().c, func.count().label("times")
        questions = select(func.min(ask.asked).label("asked"), func.min(ask.id).label("matter_id"), times)
        untaught = questions.group_by(func.lower(ask.asked)).having(func.count().filter(ask.taught) == 0)
        most_asked = untaught.order_by(times.desc(), func.max(ask.opened_at).desc())
        return self._db.execute(most_asked.limit(MOST_GAPS)).all()

    def _ours(self, table: type[Inbound | Outbound | MatterRow | MatterEvent]) -> ColumnElement[bool]:
        return table.company_id == self._company_id

    def _within(self, column: SQLColumnExpression[datetime]) -> ColumnElement[bool]:
        return (column >= self._midnights[0]) & (column < self._midnights[-1])

    def _by_day(self, moments: Iterable[datetime]) -> list[int]:
        counts = Counter(bisect_right(self._midnights, moment) - 1 for moment in moments)
        return [counts[number] for number in range(len(self._days))]
