"""Write a tour as an iCalendar invitation (RFC 5545 and 5546)."""

import re
from datetime import UTC, datetime
from urllib.parse import quote


def invitation(
    uid: str,
    sequence: int,
    starts_at: datetime,
    ends_at: datetime,
    summary: str,
    location: str,
    organizer: str,
    attendee: str,
    cancelled: bool = False,
) -> str:
    """The same `uid` with a higher `sequence` moves or cancels the event already in a calendar."""
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Clara//Tours//EN",
        f"METHOD:{'CANCEL' if cancelled else 'REQUEST'}",
        "BEGIN:VEVENT",
        f"UID:{_text(uid)}",
        f"SEQUENCE:{sequence}",
        f"DTSTAMP:{_moment(datetime.now(UTC))}",
        f"DTSTART:{_moment(starts_at)}",
        f"DTEND:{_moment(ends_at)}",
        f"SUMMARY:{_text(summary)}",
        f"LOCATION:{_text(location)}",
        f"ORGANIZER:mailto:{quote(organizer, safe='@+')}",
        f"ATTENDEE;ROLE=REQ-PARTICIPANT;RSVP=FALSE:mailto:{quote(attendee, safe='@+')}",
        f"STATUS:{'CANCELLED' if cancelled else 'CONFIRMED'}",
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    return "".join(_folded(line) for line in lines)


def _moment(moment: datetime) -> str:
    if moment.tzinfo is None:
        raise ValueError(f"an invitation needs a time zone for {moment}")
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    return "\\n".join(re.sub(r"([\\;,])", r"\\\1", text).splitlines())


def _folded(line: str) -> str:
    """Lines hold at most 75 bytes, and never half a character."""
    pieces = []
    while line:
        pieces.append(line.encode()[:74].decode(errors="ignore"))
        line = line[len(pieces[-1]) :]
    return "\r\n ".join(pieces) + "\r\n"
