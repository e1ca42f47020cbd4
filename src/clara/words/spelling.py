"""How Clara writes figures, days and times: $1,850, 2:00 pm, Thursday, March 4."""

from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal

_WEEKDAYS = {
    "en": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    "es": ("lunes", "martes", "miércoles", "jueves", "viernes", "sábado", "domingo"),
}
_MONTHS = {
    "en": "January February March April May June July August September October November December",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
}


def money(amount: Decimal) -> str:
    return f"${amount:,.0f}" if amount == amount.to_integral_value() else f"${amount:,.2f}"


def clock(moment: time | datetime) -> str:
    return f"{moment.hour % 12 or 12}:{moment.minute:02d} {'am' if moment.hour < 12 else 'pm'}"


def weekday(number: int, language: str = "en") -> str:
    return _WEEKDAYS[language][number]


def month_and_day(when: date, language: str = "en") -> str:
    month = _MONTHS[language].split()[when.month - 1]
    return f"{when.day} de {month}" if language == "es" else f"{month} {when.day}"


def full_date(when: date, language: str = "en") -> str:
    return f"{month_and_day(when, language)}{' de' if language == 'es' else ','} {when.year}"


def day(when: date, language: str = "en") -> str:
    comma = "" if language == "es" else ","
    return f"{weekday(when.weekday(), language)}{comma} {month_and_day(when, language)}"


def day_and_time(moment: datetime, language: str = "en") -> str:
    at = "at" if language == "en" else "a la" if moment.hour % 12 == 1 else "a las"
    return f"{day(moment, language)} {at} {clock(moment)}"


def series(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def excerpt(text: str, length: int = 70) -> str:
    """The text on one line, cut at a word if it is long."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + "..."


def sentence(text: str) -> str:
    """The text with a capital and a full stop."""
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.rstrip('"”)').endswith((".", "!", "?")) else ".")
