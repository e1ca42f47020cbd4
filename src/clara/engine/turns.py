"""Taking a thread's next turn. A message that keeps failing is set aside, so that it blocks nobody."""

import logging

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from clara.customers import turn as customers
from clara.customers.joining import answer_joiner
from clara.desk import Deliver, Desk
from clara.matters.events import Envelope
from clara.staff import turn as staff
from clara.store.alerts import alert
from clara.store.inbox import finish, next_in
from clara.store.journal import TurnTaken
from clara.store.tables import Inbound

log = logging.getLogger(__name__)
MOST_ATTEMPTS = 3


class EngineUnavailable(Exception):
    """Temporal cannot be reached, or this process is stopping."""


OUTAGES = (OperationalError, InterfaceError, PoolTimeout, EngineUnavailable)
"""Not the message's fault: retried for as long as they last."""


def take_next_turn(desk: Desk, thread: str, deliver: Deliver) -> bool:
    """True if the thread has more waiting."""
    with desk.store.read() as db:
        row = next_in(db, thread)
    if row is None:
        return False
    try:
        _take(desk, row, deliver)
    except TurnTaken:
        pass
    except OUTAGES:
        raise
    except Exception as error:
        log.exception("A turn failed", extra={"inbox_id": row.id})
        _count_failure(desk, row, deliver, error)
    with desk.store.read() as db:
        return next_in(db, thread) is not None


def _take(desk: Desk, row: Inbound, deliver: Deliver) -> None:
    whose, _, person_id = row.thread.partition(":")
    if row.kind == "event":
        deliver(Envelope.model_validate(row.data))
        with desk.store.write() as db:
            finish(db, [row.id])
    elif row.kind == "joined_matter_ended":
        answer_joiner(desk, row, deliver)
    elif whose == "customer":
        customers.take_turn(desk, person_id, row, deliver)
    else:
        staff.take_turn(desk, row, deliver)


def _count_failure(desk: Desk, row: Inbound, deliver: Deliver, error: Exception) -> None:
    last = row.attempts + 1 >= MOST_ATTEMPTS
    whose, _, person_id = row.thread.partition(":")
    try:
        if last and row.kind == "message" and whose == "customer":
            customers.give_up(desk, person_id, row, deliver)
        elif last and row.kind == "message":
            staff.give_up(desk, row)
    except OUTAGES:
        raise
    except Exception:
        log.exception("A failed message could not be handed to anyone", extra={"inbox_id": row.id})
    with desk.store.write() as db:
        stored = db.get_one(Inbound, row.id)
        stored.attempts += 1
        if last and stored.state == "new":
            stored.state = "failed"
            why = f"Inbox row {row.id} was set aside after {MOST_ATTEMPTS} tries ({type(error).__name__})."
            alert(db, row.id + ":failed", why, desk.clock.now(), row.company_id)
