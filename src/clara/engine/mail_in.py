"""Email coming in: whose it is, which matter it answers, and reading the mailbox without losing any."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from clara.channels.mail.imap import Cursor, Mailbox
from clara.channels.mail.own_words import without_own_words
from clara.channels.mail.reading import Lead, Mail, SetAside, read_mail
from clara.channels.mail.settings import MailSettings
from clara.channels.sender import Refused
from clara.desk import Desk
from clara.engine import failures
from clara.engine.inbox import accept, customer_at
from clara.engine.turns import OUTAGES
from clara.staff_door import tell_staff
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.database import despite_clashes
from clara.store.offices import team_of
from clara.store.tables import Bookmark, Company, Customer, Inbound, MatterRow, Member, Outbound
from clara.store.threads import sent_to
from clara.words.contacts import phone_number
from clara.words.spelling import excerpt

log = logging.getLogger(__name__)
_TOKEN = re.compile(r"\[#([0-9A-F]{8})\]")
BOUNCES_WITHIN = timedelta(days=5)
LONGEST_ADDRESS = 254
REFUSED = (
    "An email in your name reached me without proof that it came from you, so I ignored it: nothing sent. "
    "If it was yours, please text it to me instead."
)


class _Overtaken(Exception):
    """Another process has moved the bookmark, and reads on from there."""


def read_mailbox(desk: Desk, mailbox: Mailbox, settings: MailSettings) -> None:
    """Take in all new mail. One that cannot be read is set aside with its reason, and holds up no other."""
    name = f"mailbox:{settings.user}:{settings.folder}"
    with desk.store.read() as db:
        cursor = _cursor(db.get(Bookmark, name))
    with suppress(_Overtaken):
        for fetched in mailbox.fetch_new(cursor):
            moving = partial(_moving_bookmark, desk, name, cursor, fetched.cursor)
            why = fetched.set_aside if fetched.raw is None else _take(desk, fetched.raw, settings, moving)
            if why or fetched.raw is None:
                with moving() as db:
                    if why:
                        text = f"Mail {fetched.cursor.last_uid} in {settings.folder} was set aside: {why}"
                        alert(db, f"{name}:{fetched.cursor}", text, desk.clock.now())
            cursor = fetched.cursor


def _cursor(kept: Bookmark | None) -> Cursor | None:
    return Cursor(**{**kept.value, "since": datetime.fromisoformat(kept.value["since"])}) if kept else None


@contextmanager
def _moving_bookmark(desk: Desk, name: str, old: Cursor | None, new: Cursor) -> Iterator[Session]:
    """A transaction that only one of several readers gets, so each mail is taken once and in order."""
    value = {**asdict(new), "since": new.since.isoformat()}
    with desk.store.write() as db:
        kept = db.get(Bookmark, name, with_for_update=True)
        if _cursor(kept) != old:
            raise _Overtaken
        if kept:
            kept.value = value
        else:
            db.add(Bookmark(id=name, value=value))
        yield db


def _take(
    desk: Desk, raw: bytes, settings: MailSettings, moving: Callable[[], AbstractContextManager[Session]]
) -> str:
    """Store a mail and move the bookmark past it together. Returns why not, if neither was done."""

    def store(mail: Mail) -> None:
        with moving() as db:
            _receive(db, desk, mail, settings.address)

    try:
        despite_clashes(partial(store, read_mail(raw, settings.authserv_id)))
    except SetAside as aside:
        return aside.reason
    except (_Overtaken, *OUTAGES):
        raise
    except Exception as error:
        log.exception("A mail could not be taken in")
        return f"it could not be stored ({type(error).__name__})"
    return ""


def receive_mail(desk: Desk, mail: Mail, own_address: str) -> None:
    """Store a mail. One already stored changes nothing. Raises SetAside if it is no company's."""
    with desk.store.write() as db:
        _receive(db, desk, mail, own_address)


def _receive(db: Session, desk: Desk, mail: Mail, own_address: str) -> None:
    inbox_id, now = derived_id("mail", mail.sender, mail.message_id), desk.clock.now()
    answered = _clara_sent(db, mail)
    if mail.kind == "bounce":
        _bounced(db, mail, answered, now)
        return
    if mail.kind == "receipt" or db.get(Inbound, inbox_id) is not None:
        return
    if max(len(mail.sender), len(mail.lead.email if mail.lead else "")) > LONGEST_ADDRESS:
        raise SetAside("its sender is longer than an email address can be")
    company = _company(db, mail, answered)
    if mail.sender in (own_address.lower(), company.email):
        return
    row = Inbound(id=inbox_id, company_id=company.id, channel="email", address=mail.sender, at=now)
    row.subject = excerpt(mail.subject, 200)
    row.data = {
        "message_id": mail.message_id,
        "references": mail.references[-10:],
        "authenticated": mail.authenticated,
    }
    team = team_of(db, company.id)
    if member := next((m for m in team if mail.sender in (m.email, *m.aliases)), None):
        _from_staff(db, desk, mail, row, member, answered)
    elif mail.kind == "human" and not mail.bulk and mail.sender:
        _from_customer(db, desk, mail, row, team)


def _clara_sent(db: Session, mail: Mail) -> Outbound | None:
    ids = mail.replies_to[:30]
    rows = db.scalars(
        select(Outbound).where(or_(Outbound.message_id.in_(ids), Outbound.provider_id.in_(ids)))
    ).all()
    return min(
        rows,
        key=lambda row: ids.index(row.message_id if row.message_id in ids else row.provider_id),
        default=None,
    )


def _company(db: Session, mail: Mail, answered: Outbound | None) -> Company:
    companies = db.scalars(select(Company).where(Company.email.in_(mail.recipients))).all()
    if not companies and answered:
        return db.get_one(Company, answered.company_id)
    companies = companies or db.scalars(select(Company).filter_by(email=None).limit(2)).all()
    if len(companies) != 1:
        raise SetAside("it is not addressed to exactly one company; set `email` in each company file")
    return companies[0]


def _new_words(db: Session, mail: Mail, thread: str, now: datetime, answered: Outbound | None = None) -> str:
    sent = [row.text for row in (*sent_to(db, thread, now, 8), answered) if row and row.channel == "email"]
    return without_own_words(mail.text, sent, mail.quoted)


def _from_staff(
    db: Session, desk: Desk, mail: Mail, row: Inbound, member: Member, answered: Outbound | None
) -> None:
    row.thread, row.text = member.thread, _new_words(db, mail, member.thread, row.at, answered)
    if mail.kind == "auto_reply":
        # It can only mark them away, and its reply headers show that it answers Clara's own mail.
        if mail.authenticated or (answered and answered.thread == member.thread):
            row.kind = "auto_reply"
            accept(db, row, member, desk.limits)
        return
    if not mail.authenticated:
        row.kind, row.state = "refused", "done"
        key = f"refused:{member.id}:{row.at:%F %H}"
        why = f"Mail in {member.name}'s name was refused: the receiving server did not authenticate it."
        alert(db, key, why, row.at, member.company_id)
        tell_staff(db, member, key, REFUSED, row.at, channel="sms")
    elif answered and answered.company_id == member.company_id:
        row.matter_id = answered.matter_id
    elif token := _TOKEN.search(mail.subject):
        row.matter_id = db.scalar(
            select(MatterRow.id).filter_by(token=token[1], company_id=member.company_id).limit(1)
        )
    if not row.text and not mail.replies_to:
        row.text = mail.subject
    accept(db, row, member, desk.limits)


def _from_customer(db: Session, desk: Desk, mail: Mail, row: Inbound, team: list[Member]) -> None:
    if mail.lead:
        customer = _prospect(db, mail.lead, row, team)
        if customer is None:
            raise SetAside("it is a lead with no usable email address or phone number")
        row.text, row.data = mail.lead.text or mail.subject, {"authenticated": False}
    else:
        customer = customer_at(db, row.company_id, "email", mail.sender)
        customer.name = customer.name or ("" if "@" in mail.sender_name else excerpt(mail.sender_name, 60))
        row.text = _new_words(db, mail, customer.thread, row.at) or (
            "" if mail.replies_to or mail.attachments else mail.subject
        )
    row.thread = customer.thread
    accept(db, row, customer, desk.limits)


def _prospect(db: Session, lead: Lead, row: Inbound, team: list[Member]) -> Customer | None:
    """Anyone can type anything into a listing site, so a lead never adds an address to a known record."""
    phone = None
    with suppress(ValueError):
        phone = phone_number(lead.phone)
    row.channel, row.address = ("email", lead.email) if lead.email else ("sms", phone or "")
    if not row.address or any(row.address in (m.email, m.mobile, m.work_phone, *m.aliases) for m in team):
        return None
    customer = customer_at(db, row.company_id, row.channel, row.address)
    if not customer.name and customer.last_message_at is None:
        in_use = db.scalar(select(Customer.id).filter_by(company_id=row.company_id, mobile=phone).limit(1))
        customer.name, customer.mobile = (
            excerpt(lead.name, 60),
            customer.mobile or (None if in_use else phone),
        )
    return customer


def _bounced(db: Session, mail: Mail, answered: Outbound | None, now: datetime) -> None:
    """A bounce that names no mail of Clara's is about her latest to that address, however often it comes."""
    lately = select(Outbound).where(Outbound.sent_at > now - BOUNCES_WITHIN)
    for address in mail.failed:
        latest = lately.where(Outbound.address == address).order_by(Outbound.arrival.desc()).limit(1)
        row = answered if answered and answered.address == address else db.scalars(latest).first()
        if row and row.state != "failed":
            failures.undelivered(db, row, Refused("The email bounced."), now)
