"""The inbox as a queue: what is unfinished, and marking it done."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from clara.store.journal import TurnTaken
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
    """End the first row's turn, with those answered in it. Only one worker can: another gets TurnTaken."""
    first, *others = inbox_ids
    done = update(Inbound).values(state="done")
    if not db.connection().execute(done.filter_by(id=first, state="new")).rowcount:
        raise TurnTaken
    if others:
        db.execute(done.where(Inbound.id.in_(others)))
    db.execute(delete(Step).where(Step.inbox_id.in_(inbox_ids)))
