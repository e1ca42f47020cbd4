"""The one door to staff. Everything through it lands in that person's own thread."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Session

from clara.channels.twilio.sender import split_text
from clara.facts import Channel
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.offices import addresses_of
from clara.store.tables import Inbound, Member, Outbound
from clara.store.tables.messages import OutboundKind
from clara.words.contacts import first_name

DEFAULT_SUBJECT = "A note from Clara"


def tell_staff(
    db: Session,
    member: Member,
    key: str,
    text: str,
    now: datetime,
    *,
    subject: str = DEFAULT_SUBJECT,
    kind: OutboundKind = "notice",
    matter_id: str | None = None,
    reply_to: Inbound | None = None,
    channel: Channel | None = None,
    urgent: bool = False,
    data: dict[str, Any] | None = None,
) -> None:
    """Queue a message, once for each `key`: where they just wrote from, else by `channel` or preference."""
    if db.get(Outbound, derived_id(key, 0)):
        return
    addresses = {reply_to.channel: reply_to.address} if reply_to else addresses_of(db, member)
    wanted = channel or member.prefers
    way = wanted if wanted in addresses else next(iter(addresses), None)
    if way is None:
        alert(
            db,
            key,
            f"{member.name} has no working email address or phone.",
            now,
            member.company_id,
            matter_id,
        )
        return
    if (
        reply_to
        and reply_to.subject
        and (matter_id is None or subject.rsplit(" ", 1)[-1] in reply_to.subject)
    ):
        subject = reply_subject(reply_to.subject)
    parts = split_text(text) if way == "sms" else [f"Hi {first_name(member.name)},\n\n{text}\n\nClara"]
    db.add_all(
        Outbound(
            id=derived_id(key, number),
            key=key,
            company_id=member.company_id,
            thread=reply_to.thread if reply_to else member.thread,
            audience="staff",
            kind=kind,
            channel=way,
            address=addresses[way],
            subject=" ".join(subject.split()) if way == "email" else "",
            text=part,
            data=data or {},
            matter_id=matter_id,
            inbox_id=reply_to.id if reply_to else None,
            urgent=urgent,
            at=now,
            not_before=now,
        )
        for number, part in enumerate(parts)
    )


def reply_subject(subject: str) -> str:
    return subject if subject[:3].casefold() == "re:" else f"Re: {subject}"
