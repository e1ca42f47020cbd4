"""What the workflows call. An outage is retried without end; any other failure is not."""

import logging
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy.exc import IntegrityError
from temporalio import activity
from temporalio.exceptions import ApplicationError

from clara.desk import Deliver, Desk
from clara.engine import recording
from clara.engine.recording import Standing
from clara.engine.turns import OUTAGES, take_next_turn
from clara.matters.events import Envelope
from clara.store.alerts import alert

log = logging.getLogger(__name__)


class Activities:
    """None takes Temporal's cancellation, which would be raised in the middle of a transaction."""

    def __init__(self, desk: Desk, deliver: Deliver) -> None:
        self._desk = desk
        self._deliver = deliver
        self._turns: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._finding_turn = threading.Lock()

    @activity.defn(name="take_turn", no_thread_cancel_exception=True)
    def take_turn(self, thread: str) -> bool:
        # After an outage Temporal may start a turn again while the first attempt is still running here.
        with self._finding_turn:
            one_at_a_time = self._turns.setdefault(thread, threading.Lock())
        with one_at_a_time:
            try:
                return take_next_turn(self._desk, thread, self._deliver)
            except OUTAGES as error:
                raise ApplicationError(f"An outage interrupted the turn ({type(error).__name__}).") from None

    @activity.defn(name="record_event", no_thread_cancel_exception=True)
    def record_event(self, envelope: Envelope) -> Standing:
        return self._recording(envelope.matter_id, lambda: recording.record(self._desk, envelope))

    @activity.defn(name="tick", no_thread_cancel_exception=True)
    def tick(self, matter_id: str) -> Standing:
        return self._recording(matter_id, lambda: recording.tick(self._desk, matter_id))

    def _recording(self, matter_id: str, record: Callable[[], Standing]) -> Standing:
        try:
            return record()
        except Exception as error:
            # A clash of keys is two workers storing one event; the second try finds it stored.
            clash = isinstance(error, IntegrityError) and activity.info().attempt < 3
            if not (clash or isinstance(error, OUTAGES)):
                log.exception("An event could not be recorded", extra={"matter_id": matter_id})
                with self._desk.store.write() as db:
                    why = f"An event could not be recorded ({type(error).__name__})."
                    alert(db, f"{matter_id}:{why}", why, self._desk.clock.now(), matter_id=matter_id)
                raise ApplicationError(why, non_retryable=True) from None
            raise ApplicationError(f"The store is unavailable ({type(error).__name__}).") from None
