"""When the office is open, and arithmetic in office hours."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field

from clara.facts import Value


class Opening(Value):
    weekday: int
    """Monday is 0."""
    opens: time
    closes: time


class OfficeHours(Value):
    timezone: str
    week: tuple[Opening, ...] = Field(min_length=1)
    holidays: frozenset[date] = frozenset()

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.timezone))

    def at(self, day: date, clock: time) -> datetime:
        """A local day and time, in UTC, where sums stay right across a clock change."""
        return datetime.combine(day, clock, ZoneInfo(self.timezone)).astimezone(UTC)

    def on(self, day: date) -> list[tuple[datetime, datetime]]:
        if day in self.holidays:
            return []
        today = [opening for opening in self.week if opening.weekday == day.weekday()]
        return sorted((self.at(day, opening.opens), self.at(day, opening.closes)) for opening in today)

    def after(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Every open stretch from `start` on, without end."""
        day = self.local(start).date()
        while True:
            yield from ((max(opens, start), closes) for opens, closes in self.on(day) if closes > start)
            day += timedelta(days=1)

    def add(self, start: datetime, duration: timedelta) -> datetime:
        stretches = self.after(start.astimezone(UTC))
        while True:
            opens, closes = next(stretches)
            if opens + duration <= closes:
                return opens + duration
            duration -= closes - opens
