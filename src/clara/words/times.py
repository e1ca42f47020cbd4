"""When something is: each day that a text names, joined with its time."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from itertools import pairwise

from clara.words.clocks import Clock, find_clocks, other_half
from clara.words.days import Day, find_days
from clara.words.numerals import fold

_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_THROUGH = re.compile(r"\.? ?(?:-|to|through|thru|a|al) ?")
_RUNS = {
    r"weekdays?|weeknights?|m-f|entre semana": range(5),
    r"(?<!this )(?<!next )weekends?|fines de semana": range(5, 7),
    r"daily|every ?day|(?:7|seven) days a week|todos los dias": range(7),
}
_NEW_CLAUSE = re.compile(r"\b(?:and|or|but|so|to|not|instead|y|o|pero)\b")


@dataclass(frozen=True)
class When:
    day: date | None = None
    clock: time | None = None
    until: time | None = None
    """The end of a part of the day or of a range. "From 2 to 4" is a range even where it means a move."""
    start: int = 0
    end: int = 0
    day_span: tuple[int, int] | None = None
    clock_span: tuple[int, int] | None = None
    last_day: date | None = None
    """The end of a run of days, such as "next week" or "March 3-5"."""
    other_days: tuple[date, ...] = ()
    """What else the words could mean: the later "next Friday", last month's "the 9th"."""
    weekday: int | None = None
    """Set where the day is named by its weekday alone. Monday is 0."""
    dated: bool = False
    """The day of the month was given."""
    counted: bool = False
    """ "In three days", which may be a length of time rather than a day."""
    at_odds: bool = False
    """The weekday and the date disagree. `day` follows the date."""
    said: frozenset[str] = frozenset()
    """What the words fix of the day, whatever today is."""
    half_known: bool = True
    """False where morning or afternoon was assumed."""
    part_of_day: bool = False
    bare: bool = False
    """The time is a plain number."""

    @property
    def days(self) -> tuple[date, ...]:
        return (self.day, *self.other_days) if self.day else ()

    @property
    def clocks(self) -> tuple[time, ...]:
        """Each time that it names: both ends of a range, and both halves of the day if neither was said."""
        named = [] if self.part_of_day else [each for each in (self.clock, self.until) if each is not None]
        return (*named, *(other_half(each) for each in named if not self.half_known))

    def includes_day(self, day: date) -> bool:
        if self.day and self.last_day:
            return self.day <= day <= self.last_day
        return not self.at_odds and (self.day is None or day in self.days)

    def includes_clock(self, clock: time) -> bool:
        if self.part_of_day and self.clock and self.until:
            # People stretch the parts: 7 is still morning, and 5:30 is afternoon or evening.
            earliest, latest = {8: (0, 11), 12: (12, 18)}.get(self.clock.hour, (16, 23))
            return earliest <= clock.hour <= latest
        return self.clock is None or clock in self.clocks


def find_whens(text: str, now: datetime) -> list[When]:
    """In order of mention. A time with no day in its sentence has `day` None."""
    folded = fold(text)
    if re.fullmatch(r"\s*\d\d?\s*[.?!]*\s*", folded):
        return [
            _when(None, replace(clock, start=0, end=len(text)))
            for clock in find_clocks(f"at {folded.strip()}", [])
        ]
    days = find_days(folded, now.date())
    clocks = _settled(folded, find_clocks(folded, days))
    pairs: list[tuple[Day | None, Clock | None]] = [
        (_day_of(folded, clock, days, clocks), clock) for clock in clocks
    ]
    pairs += [(day, None) for day in days if all(day is not taken for taken, _ in pairs)]
    return sorted((_when(day, clock) for day, clock in pairs), key=lambda when: (when.start, when.end))


def weekdays_spanned(text: str) -> set[int]:
    """The weekdays inside runs such as "Mon-Fri", "weekends" and "daily". Monday is 0."""
    folded = fold(text)
    spanned = {day for words, days in _RUNS.items() if re.search(rf"\b(?:{words})\b", folded) for day in days}
    for first, last in pairwise(find_days(folded, date(2028, 1, 1))):
        if (
            first.weekday is not None
            and last.weekday is not None
            and _THROUGH.fullmatch(folded, first.end, last.start)
        ):
            spanned |= {(first.weekday + step) % 7 for step in range((last.weekday - first.weekday) % 7 + 1)}
    return spanned


def _gap(folded: str, one: Day | Clock, other: Day | Clock) -> str:
    return folded[min(one.end, other.end) : max(one.start, other.start)]


def _settled(folded: str, clocks: list[Clock]) -> list[Clock]:
    """In "this evening at 8", the part of the day only says which 8."""
    settled: list[Clock] = []
    for clock in clocks:
        last = settled[-1] if settled else None
        gap = _gap(folded, last, clock) if last else ""
        if (
            not last
            or last.part_of_day == clock.part_of_day
            or len(gap) > 16
            or _NEW_CLAUSE.search(gap)
            or _SENTENCE_END.search(gap)
        ):
            settled.append(clock)
            continue
        part, exact = (last, clock) if last.part_of_day else (clock, last)
        if not exact.half_known and exact.until is None:
            agrees = (exact.at.hour < 12) == (part.at.hour < 12)
            exact = replace(exact, at=exact.at if agrees else other_half(exact.at), half_known=True)
        settled[-1] = exact
    return settled


def _day_of(folded: str, clock: Clock, days: list[Day], clocks: list[Clock]) -> Day | None:
    """The nearest day in its sentence. A later clause's day counts only in a list: "2 or 3 tomorrow"."""

    def distance(day: Day) -> tuple[bool, int]:
        gap = _gap(folded, day, clock)
        return bool(_NEW_CLAUSE.search(gap)), len(gap) + (4 if day.start > clock.start and "," in gap else 0)

    def fits(day: Day) -> bool:
        gap = _gap(folded, day, clock)
        if len(gap) > 120 or _SENTENCE_END.search(gap.removeprefix(".") if len(gap) < 6 else gap):
            return False
        listed = any(clock.start < other.start < day.start for other in clocks)
        return day.start <= clock.start or listed or not _NEW_CLAUSE.search(gap)

    return min(filter(fits, days), key=distance, default=None)


def _when(day: Day | None, clock: Clock | None) -> When:
    parts = [part for part in (day, clock) if part]
    when = When(start=min(part.start for part in parts), end=max(part.end for part in parts))
    if day:
        when = replace(
            when,
            day=day.readings[0],
            day_span=(day.start, day.end),
            other_days=day.readings[1:],
            last_day=day.last,
            weekday=day.weekday,
            dated=day.dated,
            counted=day.counted,
            at_odds=day.at_odds,
            said=day.said,
        )
    if clock:
        when = replace(
            when,
            clock=clock.at,
            clock_span=(clock.start, clock.end),
            until=clock.until,
            half_known=clock.half_known,
            part_of_day=clock.part_of_day,
            bare=clock.bare,
        )
    return when
