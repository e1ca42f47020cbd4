"""The one door to customers. It takes only a `CheckedReply`, and seals what it lets through."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from clara.channels.twilio.sender import split_text
from clara.customers.guard.checked import CheckedReply
from clara.customers.guard.evidence import Block
from clara.customers.lines import PROMISES, Line
from clara.facts import Channel, Fact
from clara.staff_door import reply_subject
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.consent import has_opted_out
from clara.store.database import note_work
from clara.store.offices import team_of
from clara.store.tables import Company, Customer, Inbound, MatterRow, Member, Outbound, Property
from clara.store.tables.messages import OutboundKind, OutboundState
from clara.words.contacts import first_name, shown_phone, words_of


def is_same_person(member: Member, customer: Customer) -> bool:
    """A team member who also lives here, as against a staff number typed into the wrong record."""
    return set(words_of(member.name)) == set(words_of(customer.name))


def ways_to(
    db: Session, customer: Customer, now: datetime, *, despite_opt_out: bool = False
) -> dict[Channel, str]:
    """Where a customer can be reached, the channel that they last used first."""
    others = [member for member in team_of(db, customer.company_id) if not is_same_person(member, customer)]
    found: dict[Channel, str] = {}
    listed: dict[Channel, str | None] = {"sms": customer.mobile, "email": customer.email}
    for channel, address in sorted(listed.items(), key=lambda pair: pair[0] != customer.channel):
        if not address or address in customer.bad_addresses:
            continue
        if holder := next(
            (m for m in others if address in (m.mobile, m.work_phone, m.email, *m.aliases)), None
        ):
            if db.info.get("writes"):
                text = f"{holder.name}'s details are on customer record {customer.id}; nothing goes there."
                alert(db, derived_id(customer.id, address), text, now, customer.company_id)
        elif channel == "email" or despite_opt_out or not has_opted_out(db, customer.company_id, address):
            found[channel] = address
    return found


def place_of(db: Session, customer: Customer) -> str:
    if customer.property_id:
        return db.get_one(Property, customer.property_id).name
    return db.get_one(Company, customer.company_id).name


def honest_line(db: Session, customer: Customer) -> Line:
    phone = db.get_one(Property, customer.property_id).office_phone if customer.property_id else None
    default = db.get_one(Member, db.get_one(Company, customer.company_id).default_member_id)
    phone = phone or default.work_phone
    return (
        Line(name="honest", values={"phone": shown_phone(phone)}) if phone else Line(name="honest_no_number")
    )


def tell_customer(
    db: Session,
    customer: Customer,
    key: str,
    reply: CheckedReply,
    now: datetime,
    *,
    kind: OutboundKind = "reply",
    state: Literal["queued", "drafted"] = "queued",
    matter_id: str | None = None,
    not_before: datetime | None = None,
    urgent: bool = False,
    data: dict[str, Any] | None = None,
) -> bool:
    """Queue a reply, once for each `key`. False if there is no way to reach the customer."""
    if not isinstance(reply, CheckedReply):
        raise TypeError("Only a CheckedReply may go to a customer.")
    lines = (*reply.before, *reply.after)
    for line in lines:
        if line.name in PROMISES and not (line.matter_id and db.get(MatterRow, line.matter_id)):
            raise ValueError(f"The line {line.name!r} is a promise, and no stored matter is behind it.")
    if db.get(Outbound, derived_id(key, 0)):
        return True
    last_word = any(line.name == "opted_out" for line in lines)
    ways = ways_to(db, customer, now, despite_opt_out=urgent or last_word)
    if not ways:
        return False
    said = reply.said(customer.language)
    if not customer.introduced:
        introduction = Line(name="introduction", values={"place": place_of(db, customer)}).said(
            customer.language
        )
        hello = f"{_hello(customer)}! " if next(iter(ways)) == "sms" else ""
        said = f"{said} {introduction}" if urgent else f"{hello}{introduction} {said}"
        customer.introduced = state == "queued" and not_before is None
    row = Outbound(
        key=key,
        kind=kind,
        state=state,
        facts=[fact.model_dump(mode="json") for fact in reply.facts],
        data={**(data or {}), "said": said, "last_word": last_word},
        matter_id=matter_id,
        urgent=urgent,
        at=now,
        not_before=not_before or now,
    )
    _address(db, customer, row, key, *next(iter(ways.items())))
    return True


def send_another_way(db: Session, failed: Outbound, now: datetime) -> bool:
    """Queue what could not be delivered on the customer's other channel, if they have one."""
    customer = db.get_one(Customer, failed.thread.removeprefix("customer:"))
    tried = set(
        db.scalars(select(Outbound.channel).where(Outbound.key == failed.key, Outbound.state == "failed"))
    )
    for channel, address in ways_to(db, customer, now).items():
        if channel not in tried and is_sealed(failed):
            if not db.get(Outbound, derived_id(f"{failed.key}:{channel}", 0)):
                _address(db, customer, failed, f"{failed.key}:{channel}", channel, address, "queued")
            return True
    return False


def _address(
    db: Session,
    customer: Customer,
    like: Outbound,
    name: str,
    channel: Channel,
    address: str,
    state: OutboundState | None = None,
) -> None:
    """Add the rows that carry one reply to one address: an email, or each part of a text."""
    said, subject, last_email = like.data["said"], "", None
    if channel == "email":
        theirs = select(Inbound).filter_by(thread=customer.thread, channel="email")
        last_email = db.scalars(theirs.order_by(Inbound.arrival.desc()).limit(1)).first()
        place = place_of(db, customer)
        subject = reply_subject(last_email.subject) if last_email and last_email.subject else place
        said = f"{_hello(customer)},\n\n{said}\n\nClara\n{place}"
    for number, part in enumerate(split_text(said) if channel == "sms" else [said]):
        row = Outbound(
            id=derived_id(name, number),
            key=like.key,
            company_id=customer.company_id,
            thread=customer.thread,
            audience="customer",
            kind=like.kind,
            channel=channel,
            address=address,
            subject=subject,
            text=part,
            facts=like.facts,
            data=like.data,
            matter_id=like.matter_id,
            inbox_id=last_email.id if last_email else None,
            urgent=like.urgent,
            state=state or like.state,
            at=like.at,
            not_before=like.not_before,
        )
        row.seal = _seal(row)
        db.add(row)


def _hello(customer: Customer) -> str:
    return f"{'Hola' if customer.language == 'es' else 'Hi'} {first_name(customer.name)}".strip()


def _seal(row: Outbound) -> str:
    return derived_id(row.id, row.address, row.subject, row.text, row.data.get("said"))


def is_sealed(row: Outbound) -> bool:
    """The row came through this door and has not been changed. The outbox sends no other to a customer."""
    return row.seal == _seal(row)


def keep_for_audit(
    db: Session,
    customer: Customer,
    key: str,
    draft: str,
    facts: tuple[Fact, ...],
    block: Block,
    matter_id: str,
    now: datetime,
) -> None:
    """Store a blocked draft, and tell the operator. It has no address and no seal, so nothing can send it."""
    alert(db, key, f"The guard blocked a draft ({block.why}).", now, customer.company_id, matter_id)
    db.merge(
        Outbound(
            id=derived_id(key, "blocked"),
            key=f"{key}:blocked",
            company_id=customer.company_id,
            thread=customer.thread,
            audience="customer",
            kind="reply",
            channel=customer.channel,
            text=draft,
            facts=[fact.model_dump(mode="json") for fact in facts],
            data={"block": block.model_dump(mode="json")},
            matter_id=matter_id,
            state="blocked",
            why=block.detail,
            at=now,
            not_before=now,
        )
    )


def move_draft(
    db: Session, key: str, to: Literal["queued", "held", "withdrawn"], now: datetime, why: str = ""
) -> None:
    """Release, hold or withdraw a reply by compare-and-set: one that is gone or withdrawn stays so."""
    sources = ("drafted", "held", "queued") if to == "withdrawn" else ("drafted", "held")
    unsent = update(Outbound).where(Outbound.key == key, Outbound.state.concat("").in_(sources))
    db.execute(
        unsent.values(state=to, why=why, not_before=now), execution_options={"synchronize_session": "fetch"}
    )
    note_work(db)


def draft_text(db: Session, key: str) -> str:
    row = db.get(Outbound, derived_id(key, 0))
    return str(row.data["said"]) if row else ""
