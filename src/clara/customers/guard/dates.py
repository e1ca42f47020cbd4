"""Tour times match the calendar, and other days and times match a fact."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from clara.customers.guard.evidence import Block
from clara.customers.guard.line import Line
from clara.words.clocks import other_half
from clara.words.times import When, find_whens, weekdays_spanned

_DEADLINE = re.compile(r"\b(?:after|through|thru) $", re.IGNORECASE)
_JOINED_ACROSS = re.compile(r"\b(?:and|but|y|pero)\b", re.IGNORECASE)


def is_on_calendar(when: When, tours: Sequence[datetime]) -> bool:
    return any(when.includes_day(tour.date()) and when.includes_clock(tour.time()) for tour in tours)


def check_tour_time(line: Line) -> Block | None:
    tours = line.evidence.tours
    if not tours and "tour_cancelled" in line.evidence.actions and line.claim.supported:
        return None  # It names the tour that was just cancelled.
    if line.claims("tour_cancelled") or not (
        line.claims("tour_time", "tour_booked", "tour_moved") or _echoes_request(line)
    ):
        return None
    if not tours and (line.whens or not line.claims("tour_booked", "tour_moved")):
        return line.block("tour_time", "It confirms a tour, and the calendar has none for this customer.")
    whens = [part for when in line.whens for part in _clauses(when, line)]
    if line.claims("tour_moved"):
        whens = [
            replace(when, clock=when.until, until=None) if when.until and not when.part_of_day else when
            for when in whens
        ]
    right = [when for when in whens if is_on_calendar(when, tours)]
    for when in whens:
        if when not in right and not _is_aside(when, right, line):
            shown = " and ".join(
                f"{tour:%a %b} {tour.day} at {tour.hour % 12 or 12}:{tour:%M %p}" for tour in tours
            )
            return line.block(
                "tour_time", f"It says {line.words(when.start, when.end)}; the calendar has {shown}."
            )
    return None


def check_dates(line: Line) -> Block | None:
    if (
        line.evidence.actions & {"tour_moved", "tour_cancelled"}
        and line.claims("tour_moved", "tour_cancelled")
        and not line.fact_whens
    ):
        return None  # The old time has left the calendar, and no fact gives it.
    known = [*line.fact_whens, *line.asked_whens]
    for when in line.whens:
        if not (line.claim.kinds or known or line.evidence.tours or when.at_odds):
            continue  # It only suggests a time, and nothing says otherwise.
        if when.at_odds:
            detail = f"In {line.words(when.start, when.end)}, the weekday and the date disagree."
        elif not (_clock_held(when, line) and _day_held(when, line)):
            detail = f"No fact gives {line.words(when.start, when.end)}."
        else:
            continue
        return line.block("tour_time" if line.evidence.tours and not line.fact_whens else "number", detail)
    return None


def _echoes_request(line: Line) -> bool:
    """A tour was just set, and the only time that the draft gives is the one asked for."""
    evidence = line.evidence
    if not evidence.actions & {"tour_booked", "tour_moved"}:
        return False
    asked = {clock for when in line.asked_whens for clock in when.clocks}
    return any(asked.intersection(when.clocks) for when in line.whens) and not any(
        when.clocks and is_on_calendar(when, evidence.tours) for when in find_whens(line.draft, evidence.now)
    )


def _clauses(when: When, line: Line) -> list[When]:
    """In "your tour is tomorrow and we open at 9", the day and the time are about different things."""
    if when.day and when.clock and _JOINED_ACROSS.search(line.text, when.start, when.end):
        return [
            replace(when, clock=None, until=None, part_of_day=False),
            replace(when, day=None, other_days=(), last_day=None),
        ]
    return [when]


def _is_aside(when: When, right: list[When], line: Line) -> bool:
    """Beside the right time, a sentence may name the old one, the one asked about, or the office's hours."""
    if not right:
        # A wrong time that a fact about something else happens to hold is still wrong.
        return (
            not when.clocks
            and when.day == line.evidence.now.date()
            and bool(line.evidence.actions)
            and not line.claims("tour_time")
        )
    if when.clocks and not any(each.clocks for each in right):
        return line.claims("fact") and _clock_in(when, line.fact_whens)
    if line.claims("tour_moved"):
        return True
    return _clock_held(when, line) and _day_held(when, line)


def _clock_in(when: When, others: Sequence[When]) -> bool:
    known = {clock for other in others for clock in other.clocks}
    named = [] if when.part_of_day else [clock for clock in (when.clock, when.until) if clock is not None]
    return all(clock in known or (not when.half_known and other_half(clock) in known) for clock in named)


def _clock_held(when: When, line: Line) -> bool:
    # A tour's start, and its end or the time to arrive where a fact gives the minutes.
    minutes = [int(each.value) for each in line.fact_figures if each.unit == "minutes" and each.value < 600]
    tours = [
        When(clock=(tour + timedelta(minutes=shift)).time())
        for tour in line.evidence.tours
        for shift in (0, *minutes, *(-each for each in minutes))
    ]
    if _clock_in(when, [*line.fact_whens, *tours, *line.asked_whens]):
        return True
    numbers = {figure.value for figure in line.fact_figures}
    return when.bare and all(not clock.minute and (clock.hour % 12 or 12) in numbers for clock in when.clocks)


def _day_held(when: When, line: Line) -> bool:
    if when.day is None or when.counted:
        return True
    others = [other for other in (*line.fact_whens, *line.asked_whens) if other.day]
    others += [When(tour.date(), dated=True) for tour in line.evidence.tours]
    if any(_same_day(when, other) for other in others):
        return True
    if when.dated:
        return any(when.includes_day(day) for day in _reckoned(line, others))
    if not line.evidence.tours and not any(other.day for other in line.fact_whens):
        return True
    if when.last_day or any(weekdays_spanned(fact.text) for fact in line.facts):
        return True
    if when.weekday is not None:
        return False
    # "Today" and "tomorrow" are often only manner, so they are wrong only as the draft's one day.
    drafted = find_whens(line.draft, line.evidence.now)
    return line.claims("promise") or any(
        _same_day(each, other) for each in drafted if each.day for other in others
    )


def _same_day(when: When, other: When) -> bool:
    if other.weekday is not None and not when.last_day and not when.dated:
        return any(day.weekday() == other.weekday for day in when.days)
    if when.dated and len(other.said) == 1 and other.dated:  # "The 1st" comes round every month.
        return other.said <= when.said
    if when.dated and other.last_day and not other.dated:
        return other.last_day in when.days or other.day in when.days
    ends = [*other.days, *filter(None, [other.last_day])]
    return any(map(when.includes_day, ends)) or any(map(other.includes_day, when.days[:1]))


def _reckoned(line: Line, others: Sequence[When]) -> list[date]:
    """A stated number of days from today or from a known day, and the day after a deadline."""
    today = line.evidence.now.date()
    spans = [
        int(figure.value) for figure in line.fact_figures if figure.unit == "days" and figure.value < 1000
    ]
    starts = [today, *(other.days[0] for other in others)]
    reckoned = [start + timedelta(days=sign * span) for start in starts for span in spans for sign in (1, -1)]
    reckoned += [
        day + timedelta(days=1)
        for fact in line.facts
        for when in find_whens(fact.text, line.evidence.now)
        if when.day_span and _DEADLINE.search(fact.text, 0, when.day_span[0])
        for day in when.days
    ]
    return reckoned if others else [today, *reckoned]
