"""One fault run, from an empty database until nothing is left to do or its time is up."""

import math
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass

import psycopg

from benchmarks.chaos.cast import Customer, cast
from benchmarks.chaos.faults import Faults
from benchmarks.chaos.installation import Installation, installed
from benchmarks.chaos.people import People

MOST_A_SECOND = 5
MOST_BEHIND, MOST_BEHIND_FOR_A_SPARE = 20, 4
CUSTOMERS_A_ROUND = 170
SHORTEST_SECONDS = 8
LOOK_AGAIN_SECONDS = 0.6
SPARE_CUSTOMERS = 100
"""They write only while a fault is still waiting for Clara to meet it."""
_UNFINISHED = """
SELECT (SELECT count(*) FROM inbox WHERE state = 'new') AS inbox,
       (SELECT count(*) FROM outbox WHERE state IN ('queued', 'sending', 'unknown')) AS outbox,
       (SELECT count(*) FROM matters WHERE due_at < timezone('utc', now()) + '30 minutes') AS reminders,
       %s - (SELECT max((value ->> 'last_uid')::int) FROM bookmarks WHERE id LIKE 'mailbox:%%') AS mailbox
"""


@dataclass
class Run:
    clara: Installation
    planned: int
    customers: list[Customer]
    people: People
    faults: Faults
    unfinished: str = ""
    """Empty once it has settled."""

    def play(self, settle_seconds):
        """Customers wait while Clara is behind, so a slow machine takes longer and is not swamped."""
        apart = max(SHORTEST_SECONDS / self.planned, 1 / MOST_A_SECOND)
        written, next_at, deadline = 0, 0, time.monotonic() + settle_seconds
        self.unfinished = "the run"
        while self.unfinished and (now := time.monotonic()) < deadline:
            time.sleep(0.05)
            self.clara.supervise()
            faults_over, is_planned = self.faults.timeline.advance(), written < self.planned
            if now > next_at and (is_planned or not faults_over) and written < len(self.customers):
                next_at = now + LOOK_AGAIN_SECONDS
                if self._backlog(written) < (MOST_BEHIND if is_planned else MOST_BEHIND_FOR_A_SPARE):
                    self.people.write_in(self.customers[written])
                    written, next_at = written + 1, now + apart
                    self.faults.reach(written / self.planned)
                    deadline = now + settle_seconds if is_planned else deadline
            if self.people.advance() and faults_over and not is_planned:
                self.unfinished = self._unfinished()

    def _backlog(self, written):
        sent = sum(len(customer.lockers) for customer in self.customers[:written])
        left = self._left()
        return sent - len(self.people.acknowledged) + (left.inbox if left else 0)

    def _unfinished(self):
        time.sleep(0.2)
        if (left := self._left()) is None:
            return "the database"
        # Clara may have sent something between the two looks.
        return str(left._asdict()) if any(left) or not self.people.advance() else ""

    def _left(self):
        try:
            return self.clara.rows(_UNFINISHED, len(self.people.replies))[0]
        except psycopg.OperationalError:
            return None


@contextmanager
def fault_run(folder, postgres, *, matters, seed, settle_seconds, webs=2, workers=2):
    """Yields the run once it is over, with Clara still running."""
    companies, customers = cast(matters, SPARE_CUSTOMERS, seed)
    with installed(folder, postgres, companies, webs, workers) as clara:
        people = People(clara.twilio, clara.mail, customers, seed)
        faults = Faults(clara, seed, math.ceil(matters / CUSTOMERS_A_ROUND))
        with closing(people.timeline), closing(faults):
            run = Run(clara, matters, customers, people, faults)
            run.play(settle_seconds)
            yield run
