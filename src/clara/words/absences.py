"""The days that an absence covers."""

import re
from datetime import date, datetime, timedelta

from clara.words.times import find_whens

_DAY_BACK = re.compile(r"(?i)\b(?:until|till?|back|return\w*|hasta|regres\w+|vuelvo)\b[^.!?]{0,24}$")
_LAST_DAY = re.compile(r"(?i)\b(?:through|thru|rest of)\b[^.!?]{0,12}$")
_FURTHEST = timedelta(days=240)
"""A date that has just passed reads as next year's, and is no return date."""


def absence(text: str, now: datetime) -> tuple[date, date | None]:
    """The first day away, and the day back if the text gives one. `now` is local."""
    today = now.date()
    whens = [w for w in find_whens(text, now) if w.day and (w.last_day or w.day) - today < _FURTHEST]
    if not whens:
        return today, None
    first, last = whens[0], max(whens, key=lambda when: when.last_day or when.day or today)
    # A preposition may have been read as part of the date.
    lead_in = text[: last.start] + re.split(r"(?<=\s)", text[last.start :], maxsplit=1)[0]
    day = last.day or today
    if _DAY_BACK.search(lead_in):
        back = day if day > today else day + timedelta(days=7 if last.weekday is not None else 1)
    else:
        back = (last.last_day or day) + timedelta(days=1)
    starts_now = first is last and (_DAY_BACK.search(lead_in) or _LAST_DAY.search(lead_in))
    return today if starts_now else min(first.day or today, back), back
