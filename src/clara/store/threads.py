"""A person's conversation, and the question that Clara last put to them."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from clara.store.tables import Inbound, Outbound, Pending
from clara.store.tables.messages import HEARD

PENDING_FOR = timedelta(days=3)


class Said(NamedTuple):
    by_clara: bool
    text: str


def sent_to(db: Session, thread: str, now: datetime, limit: int) -> list[Outbound]:
    """Clara's latest messages in a thread, newest first. Drafts that never went are not among them."""
    heard = select(Outbound).where(Outbound.thread == thread, Outbound.not_before <= now)
    # The state is tested in an expression so that SQLite keeps to the thread's index.
    heard = heard.where(Outbound.state.concat("").in_(HEARD))
    return list(db.scalars(heard.order_by(Outbound.arrival.desc()).limit(limit)))


def last_turns(db: Session, thread: str, before: int, now: datetime, limit: int = 6) -> list[Said]:
    """The turns that came before the message with arrival `before`, oldest first."""
    theirs = select(Inbound).where(
        Inbound.thread == thread, Inbound.kind == "message", Inbound.arrival < before
    )
    rows: list[Inbound | Outbound] = [*db.scalars(theirs.order_by(Inbound.arrival.desc()).limit(limit))]
    rows += [row for row in sent_to(db, thread, now, limit) if row.kind != "sign_in"]
    rows.sort(key=lambda row: row.arrival)
    return [Said(isinstance(row, Outbound), row.text) for row in rows[-limit:]]


def pending_in(db: Session, thread: str, now: datetime) -> Pending | None:
    pending = db.get(Pending, thread)
    return pending if pending and now - pending.at < PENDING_FOR else None


def await_reply(
    db: Session, company_id: str, thread: str, kind: str, data: dict[str, Any], now: datetime
) -> None:
    db.merge(Pending(id=thread, company_id=company_id, kind=kind, data=data, at=now))


def clear_pending(db: Session, thread: str) -> None:
    db.execute(delete(Pending).where(Pending.id == thread))
