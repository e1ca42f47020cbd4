"""The inbox as a queue: what is unfinished, and marking it done."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from clara.store.tables import Inbound, Step


def next_in(db: Session, thread: str) -> Inbound | None:
    waiting = select(Inbound).filter_by(state="new", thread=thread)
    return min(db.scalars(waiting), key=lambda row: row.arrival, default=None)


def unfinished(db: Session) -> dict[str, str]:
    """The thread of each unfinished row."""
    return {
        row.id: row.thread for row in db.execute(select(Inbound.id, Inbound.thread).filter_by(state="new"))
    }


def finish(db: Session, inbox_ids: Sequence[str]) -> None:
    """The last thing that a turn does. Its stored steps have no further use."""
    db.execute(update(Inbound).where(Inbound.id.in_(inbox_ids)).values(state="done"))
    db.execute(delete(Step).where(Step.inbox_id.in_(inbox_ids)))
