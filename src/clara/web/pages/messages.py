"""Inbox and outbox rows as a page shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar, Literal

from clara.facts import Fact, FactKind
from clara.matters.office_hours import OfficeHours
from clara.store.tables import Inbound, Outbound
from clara.store.tables.messages import HEARD, OutboundState

SHOWN = Outbound.kind.not_in(("sign_in", "alert", "assign", "showing"))
"""A sign-in email holds a secret, and the rest are not messages to a person in the office."""

_SOURCES: dict[FactKind, str] = {
    "knowledge": "Property sheet",
    "taught": "Taught by staff",
    "one_off": "For this customer only",
    "record": "Records",
    "renewal_offer": "Renewal offer",
    "current_rent": "Current rent",
    "calendar": "Calendar",
    "action": "Done by Clara",
}
_STATUSES: dict[OutboundState, str] = {
    "drafted": "Draft, not sent",
    "held": "Held for approval",
    "queued": "Waiting to send",
    "sending": "Sending",
    "unknown": "Delivery not confirmed",
    "sent": "",
    "delivered": "",
    "failed": "Not delivered",
    "withdrawn": "Withdrawn, not sent",
    "blocked": "Blocked by the guard",
}
_REMARKS = {
    "missed_call": "Missed call",
    "stop": "Opted out of texts",
    "auto_reply": "Automatic reply",
    "over_limit": "Over a limit: read only for an emergency",
    "tapback": "Reaction",
}
WRITTEN = Inbound.kind.in_(("message", *_REMARKS))
"""What a person did, as against the engine's own rows and mail that was refused."""


@dataclass(frozen=True)
class Message:
    kind: ClassVar[str] = "message"

    by: Literal["customer", "staff", "clara"]
    person: str
    """Who wrote it, or whom Clara wrote it to."""
    internal: bool
    channel: str
    text: str
    at: datetime
    arrival: int
    subject: str = ""
    state: str = ""
    status: str = ""
    why: str = ""
    unsent: bool = False
    facts: tuple[tuple[str, str], ...] = ()
    """Each one's source and text."""
    ends_turn: bool = False


def received(row: Inbound, person: str, hours: OfficeHours) -> Message:
    internal = not row.thread.startswith("customer:")
    pictures = "Sent a picture, which Clara cannot read" if row.data.get("pictures") else ""
    return Message(
        by="staff" if internal else "customer",
        person=person,
        internal=internal,
        channel="Call" if row.kind == "missed_call" else _channel(row),
        text=row.text,
        at=hours.local(row.at),
        arrival=row.arrival,
        subject="" if internal else row.subject,
        status=_REMARKS.get(row.kind, pictures),
    )


def sent(
    rows: Iterable[Outbound], names: Mapping[str, str], hours: OfficeHours, released: Mapping[str, int]
) -> list[Message]:
    """One message for the parts of each text. `released` places a draft after the event that let it go."""
    wholes: dict[tuple[str, str], list[Outbound]] = {}
    for row in sorted(rows, key=lambda row: row.arrival):
        wholes.setdefault((row.key, row.channel), []).append(row)
    return [_whole(parts, names, hours, released) for parts in wholes.values()]


def _whole(
    parts: list[Outbound], names: Mapping[str, str], hours: OfficeHours, released: Mapping[str, int]
) -> Message:
    row = next((part for part in parts if part.state not in ("sent", "delivered")), parts[0])
    scheduled = row.state == "queued" and row.not_before > row.at
    facts = [Fact.model_validate(fact) for fact in row.facts]
    return Message(
        by="clara",
        person=names.get(row.thread, "a shared phone"),
        internal=row.audience != "customer",
        channel=_channel(row),
        text=row.data.get("said") or " ".join(part.text for part in parts),
        at=hours.local(row.not_before if row.state in HEARD else row.at),
        arrival=released.get(row.key, row.arrival),
        state=row.state,
        status="Scheduled" if scheduled else _STATUSES[row.state],
        why=row.why,
        unsent=row.state not in HEARD or scheduled,
        facts=tuple((_SOURCES[fact.kind], fact.text) for fact in facts),
        ends_turn="asked" in row.data,
    )


def _channel(row: Inbound | Outbound) -> str:
    return "Text" if row.channel == "sms" else "Email"
