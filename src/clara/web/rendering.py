"""Templates, their filters, and the files that every page shares."""

import hashlib
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from clara.words import spelling
from clara.words.contacts import first_name, shown_phone

_HERE = Path(__file__).parent
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # An address can hold a sign-in secret.
    "X-Content-Type-Options": "nosniff",
}


def short_day(when: date, today: date | None = None) -> str:
    """With its year, if that is not `today`'s."""
    return f"{when:%b} {when.day}" + (f", {when.year}" if today and today.year != when.year else "")


def moment(when: datetime) -> str:
    return f"{short_day(when)}, {spelling.clock(when)}"


def span(length: timedelta) -> str:
    """A length of time as one would say it: 12 min, 3 h 5 min, 4 days."""
    hours, minutes = divmod(max(0, int(length.total_seconds()) // 60), 60)
    if hours >= 48:
        return f"{hours // 24:,} days"
    if hours:
        return f"{hours} h {minutes} min" if minutes and hours < 10 else f"{hours} h"
    return f"{minutes} min" if minutes else "under 1 min"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _initials(name: str) -> str:
    letters = [word[0] for word in name.split() if word[0].isalpha()]
    return "".join(letters[:1] + letters[1:][-1:]).upper() or "#"


@cache
def _static(name: str) -> str:
    """The address changes with the file, so that no browser keeps an old one."""
    return f"/static/{name}?v={hashlib.sha256((_HERE / 'static' / name).read_bytes()).hexdigest()[:8]}"


templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["static"] = _static
templates.filters |= {
    "clock": spelling.clock,
    "counted": counted,
    "excerpt": spelling.excerpt,
    "first_name": first_name,
    "full_date": spelling.full_date,
    "initials": _initials,
    "moment": moment,
    "money": spelling.money,
    "phone": shown_phone,
    "short_day": short_day,
    "span": span,
    "thousands": "{:,}".format,
    "weekday": spelling.weekday,
}


def render(template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    return HTMLResponse(templates.get_template(template).render(context), status, _HEADERS)


def mount_static(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
