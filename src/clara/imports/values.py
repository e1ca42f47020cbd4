"""Amounts, days and clock times as offices write them. Each raises ValueError with the cause."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONEY = re.compile(r"(?:\$|USD)? ?(\d{1,3}(?:[, ']\d{3})+|\d+)(?:\.(\d{1,2})0*|,(\d{1,2}))? ?(?:\$|USD)?")
_CLOCK = re.compile(r"(\d{1,2})(?::(\d\d))?(?::\d\d)? ?(?:([ap])\.?m\.?)?")
_CLOCK_AFTER_DAY = re.compile(r"(?:,? |T| at )(\d{1,2}:\d\d.*|\d{1,2} ?[ap]\.?m\.?)$", re.IGNORECASE)
_DAY_FORMATS = (
    *("%Y-%m-%d", "%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%Y/%m/%d"),
    *("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
)


def money(text: str) -> Decimal:
    found = _MONEY.fullmatch(text.strip())
    if not found or re.fullmatch(r"\D*\d{1,3}\.\d{3}\D*", text):
        raise ValueError(f"{text!r} is not an amount in dollars; write it like 1,380.50")
    amount = Decimal(re.sub(r"\D", "", found[1])) + Decimal(f"0.{found[2] or found[3] or 0}")
    if amount >= 1_000_000:
        raise ValueError(f"{text!r} is too large for a month's rent")
    return amount.quantize(Decimal(1) if amount == int(amount) else Decimal("0.01"))


@lru_cache(maxsize=8192)
def day(text: str) -> date:
    """A day, with the month first as in the United States. A clock time after it is ignored."""
    bare = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|,", "", _CLOCK_AFTER_DAY.sub("", text.strip()))
    for form in _DAY_FORMATS:
        with suppress(ValueError):
            if 1900 < (found := datetime.strptime(bare, form).date()).year < 2200:
                return found
    raise ValueError(f"{text!r} is not a date; write it like 2027-03-15 or 03/15/2027")


def clock(text: str) -> time:
    if found := _CLOCK.fullmatch(text.strip().lower()):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24 and found[2]):
            return time(hour % 12 + 12 * (half == "p") if half else hour, minute)
    raise ValueError(f"{text!r} is not a time of day; write it like 17:00 or 5pm")


def local_moment(text: str) -> datetime:
    if not (found := _CLOCK_AFTER_DAY.search(text.strip())):
        raise ValueError(f"{text!r} is not a day and a time; write it like 2027-03-11 15:00")
    return datetime.combine(day(text), clock(found[1]))


def weekdays(text: str) -> list[int]:
    """From "sat", "mon-fri" or "mon, wed". Monday is 0."""
    found: list[int] = []
    for part in text.split(","):
        ends = [_weekday(end) for end in re.split(r"[-–]| to ", part, maxsplit=1)]
        found += [(ends[0] + n) % 7 for n in range((ends[-1] - ends[0]) % 7 + 1)]
    return found


def _weekday(text: str) -> int:
    name = text.strip().lower()
    for number, weekday in enumerate(WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name.removesuffix("s")):
            return number
    raise ValueError(f"{text.strip()!r} is not a day of the week; write it like mon or mon-fri")
