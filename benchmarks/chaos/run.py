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

CUSTOMERS_A_SECOND = 2.5
CUSTOMERS_A_ROUND = 80
SHORTEST_SECONDS = 8
SPARE_CUSTOMERS = 100
"""One writes whenever Clara has caught up while a fault is still waiting for her to meet it."""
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

    def play(self, seconds, settle_seconds):
        """The planned customers write over `seconds`. The rest are spare."""
        for place, customer in enumerate(self.customers[: self.planned]):
            self.people.timeline.after(place / self.planned * seconds, self.people.write_in, customer)
        spares, next_spare = self.customers[self.planned :], time.monotonic() + seconds
        deadline = next_spare + settle_seconds
        self.unfinished = "the run"
        while self.unfinished and time.monotonic() < deadline:
            time.sleep(0.05)
            self.clara.supervise()
            if spares and time.monotonic() > next_spare and not self.faults.timeline.advance():
                next_spare = time.monotonic() + 1
                if (left := self._left()) and not left.inbox:
                    self.people.write_in(spares.pop(0))
            self.unfinished = self._advance()

    def _advance(self):
        if not all([self.faults.timeline.advance(), self.people.advance()]):
            return "customers, staff or faults"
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
    seconds = max(SHORTEST_SECONDS, matters / CUSTOMERS_A_SECOND)
    with installed(folder, postgres, companies, webs, workers) as clara:
        people = People(clara.twilio, clara.mail, customers, seed)
        # The last fault comes while there is still traffic to meet it.
        faults = Faults(clara, seed, math.ceil(matters / CUSTOMERS_A_ROUND), 0.8 * seconds)
        with closing(people.timeline), closing(faults.timeline):
            run = Run(clara, matters, customers, people, faults)
            run.play(seconds, settle_seconds)
            yield run
