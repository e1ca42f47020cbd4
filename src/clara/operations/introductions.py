"""Introducing Clara to each team member, and seeing whether the way back works."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from clara.facts import Channel
from clara.operations.findings import Finding, fine, note, problem
from clara.staff_door import tell_staff
from clara.store.columns import derived_id
from clara.store.offices import addresses_of
from clara.store.tables import Company, Inbound, Member, Outbound

_WORDS = (
    "I'm Clara, the AI assistant at {company}. When a customer needs something that I can't answer or do, "
    'I\'ll ask you, and you just reply. {save} Please reply "thanks" now, so that I know your replies arrive.'
)
_SAVE = {
    "email": "If this landed in spam, mark it as not spam, and add me to your contacts.",
    "sms": "Save this number: emergencies come from it at any hour.",
}


def introduce(db: Session, member: Member, now: datetime, *, again: bool = False) -> None:
    """Once for each address, so a new colleague or a new number gets one and nobody else does."""
    company = db.get_one(Company, member.company_id).name
    for channel, address in addresses_of(db, member).items():
        last = _latest(db, member, channel)
        if again or last is None or last.address != address:
            key = derived_id("introduction", member.id, channel, last.id if last else "")
            words = _WORDS.format(company=company, save=_SAVE[channel])
            tell_staff(
                db, member, key, words, now, subject="Hello from Clara", kind="introduction", channel=channel
            )


def replies_of(db: Session, member: Member) -> Iterator[Finding]:
    for channel in ("email", "sms"):
        if sent := _latest(db, member, channel):
            level, text = _standing(db, member, sent)
            yield Finding(level, f"{member.name}, {'email' if channel == 'email' else 'text'}: {text}")


def _latest(db: Session, member: Member, channel: Channel) -> Outbound | None:
    sent = select(Outbound).filter_by(thread=member.thread, kind="introduction", channel=channel)
    return db.scalars(sent.order_by(Outbound.arrival.desc()).limit(1)).first()


def _standing(db: Session, member: Member, sent: Outbound) -> Finding:
    shared_phone = f"phone:{derived_id(member.company_id, sent.address)}"
    since = select(Inbound).where(
        Inbound.thread.in_((member.thread, shared_phone)),
        Inbound.channel == sent.channel,
        Inbound.kind.in_(("message", "refused", "tapback", "stop")),
        Inbound.arrival > sent.arrival,
    )
    reply = db.scalars(since.order_by(Inbound.arrival.desc()).limit(1)).first()
    if reply and reply.kind == "refused":
        return problem(
            "the reply came back unauthenticated, so Clara refuses their mail. Check SPF, DKIM and DMARC "
            f"for {reply.address.rpartition('@')[2]}, and CLARA_MAIL_AUTHSERV_ID (docs/email.md)."
        )
    if reply and reply.kind == "stop":
        return problem("they opted out of texts, emergencies included. They can text START.")
    if reply:
        return fine("the reply came back authenticated." if sent.channel == "email" else "they replied.")
    if sent.state in ("failed", "withdrawn"):
        return problem(f"not delivered. {sent.why} Correct it with `clara team edit`, then use --again.")
    if sent.state not in ("sent", "delivered"):
        return note(f"waiting to go. {sent.why or '`clara serve` sends it; a text waits out quiet hours.'}")
    if str(sent.provider_id).startswith("local:"):
        return note("only recorded on the local channel. Use --again once it is live.")
    if sent.channel == "email":
        return note(
            "sent, with no reply yet. Have them look in spam, and reply from this address or an alias."
        )
    return note("sent, with no reply yet. If it never came, check the number's A2P 10DLC registration.")
