"""Sign-in links and the browser sessions that they become. Only a hash of either is kept as a row's id."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Literal
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from clara.staff_door import tell_staff
from clara.store.offices import addresses_of
from clara.store.tables import Company, Member, SignIn

Kind = Literal["link", "session"]

LINK_MINUTES = 15
LIFETIMES: dict[Kind, timedelta] = {"link": timedelta(minutes=LINK_MINUTES), "session": timedelta(days=30)}
MOST_LIVE_LINKS = 3
"""Anyone can ask for a link, so this bounds the mail that a stranger can cause."""


def members_at(db: Session, email: str) -> list[Member]:
    """One address can be on several companies' teams."""
    return list(db.scalars(select(Member).where(Member.email == email.strip().lower(), ~Member.removed)))


def new_link(db: Session, member: Member, public_url: str, now: datetime, then: str = "/") -> str:
    query = "" if then == "/" else f"?{urlencode({'then': then}, safe='/')}"
    return f"{public_url}/sign-in/{_issue(db, member, 'link', now)}{query}"


def email_link(db: Session, member: Member, public_url: str, now: datetime, then: str) -> None:
    db.get_one(Member, member.id, with_for_update=True)
    live = select(func.count()).where(SignIn.member_id == member.id, *_live("link", now))
    # Without a working address the door to staff would send a text, perhaps to a shared phone.
    if "email" not in addresses_of(db, member) or (db.scalar(live) or 0) >= MOST_LIVE_LINKS:
        return
    company, link = db.get_one(Company, member.company_id).name, new_link(db, member, public_url, now, then)
    text = (
        f"Here is your link to sign in for {company}:\n\n{link}\n\n"
        f"It works once, for {LINK_MINUTES} minutes. If you did not ask for it, you can ignore it."
    )
    key, subject = f"sign_in:{_hashed(link)}", f"Sign in to Clara at {company}"
    tell_staff(db, member, key, text, now, subject=subject, kind="sign_in", channel="email", urgent=True)


def holder_of(db: Session, kind: Kind, secret: str, now: datetime) -> Member | None:
    held = select(Member).join(SignIn, SignIn.member_id == Member.id)
    return db.scalar(held.where(SignIn.id == _hashed(secret), *_live(kind, now), ~Member.removed))


def redeem(db: Session, link_secret: str, now: datetime) -> str | None:
    """Use a link up, and return a new session's secret. Of two tries at once, the delete lets one through."""
    member = holder_of(db, "link", link_secret, now)
    return _issue(db, member, "session", now) if member and revoke(db, link_secret) else None


def revoke(db: Session, secret: str) -> bool:
    return db.scalar(delete(SignIn).where(SignIn.id == _hashed(secret)).returning(SignIn.id)) is not None


def _issue(db: Session, member: Member, kind: Kind, now: datetime) -> str:
    db.execute(delete(SignIn).where(SignIn.member_id == member.id, SignIn.expires_at <= now))
    secret = secrets.token_hex(24)
    db.add(
        SignIn(
            id=_hashed(secret),
            company_id=member.company_id,
            member_id=member.id,
            kind=kind,
            created_at=now,
            expires_at=now + LIFETIMES[kind],
        )
    )
    return secret


def _live(kind: Kind, now: datetime) -> tuple[ColumnElement[bool], ...]:
    return SignIn.kind == kind, SignIn.expires_at > now


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
