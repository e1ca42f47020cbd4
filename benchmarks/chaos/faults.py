"""What goes wrong. Each fault returns whether Clara met it, so that a run counts only those that bit."""

import random
import threading
import time
from collections import Counter, defaultdict, deque

from benchmarks.chaos.timeline import Timeline
from tests.standins import mail, twilio

MEETING_SECONDS = 60
REFUSING_SECONDS = 1.5
LAST_AT = 0.85
"""The last fault comes while there is still traffic to meet it."""


def _met(condition):
    deadline = time.monotonic() + MEETING_SECONDS
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


def _kill(kind):
    def fault(clara, chance):
        process = chance.choice(getattr(clara, kind))
        was_serving = _met(lambda: process.is_ready)
        clara.kill(process)
        return was_serving

    return fault


def _kill_temporal(clara, _chance):
    clara.kill_temporal()
    time.sleep(2)  # Until it has a new process to kill.
    return True


def _cut_connections(*, refusing):
    def fault(clara, _chance):
        name = clara.database_url.rpartition("/")[2]
        hers = "FROM pg_stat_activity WHERE datname = %s"
        with clara.postgres.connect() as admin:
            met = _met(lambda: admin.execute(f"SELECT pid {hers}", [name]).rowcount > 1)
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {not refusing}")
            admin.execute(f"SELECT pg_terminate_backend(pid) {hers}", [name])
            time.sleep(REFUSING_SECONDS * refusing)
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        return met

    return fault


def _model(*faults, calls):
    def fault(clara, chance):
        clara.model.fail_always(chance.choice(faults))
        before = len(clara.model.calls)
        _met(lambda: len(clara.model.calls) >= before + calls)
        met = len(clara.model.calls) > before
        clara.model.recover()
        return met

    return fault


def _sends(queue_of, *faults):
    def fault(clara, chance):
        queue = queue_of(clara)
        queue.extend(chance.sample(faults, len(faults)))
        _met(lambda: not queue)
        met = len(queue) < len(faults)
        queue.clear()
        return met

    return fault


def _texts(clara):
    return clara.twilio.send_faults


def _mails(clara):
    return clara.mail.smtp.faults


FAULTS = {
    ("worker", "killed"): _kill("workers"),
    ("web process", "killed"): _kill("webs"),
    ("Temporal", "killed"): _kill_temporal,
    ("PostgreSQL", "drops connections"): _cut_connections(refusing=False),
    ("PostgreSQL", "refuses connections"): _cut_connections(refusing=True),
    ("model", "fails"): _model("500", "429", "malformed", calls=8),
    ("model", "hangs"): _model("hang", calls=3),
    ("Twilio", "fails"): _sends(_texts, twilio.TOO_MANY, twilio.SERVER_ERROR, twilio.ACCEPT_THEN_ERROR),
    ("Twilio", "hangs"): _sends(_texts, twilio.HANG, twilio.ACCEPT_THEN_HANG),
    ("SMTP", "fails"): _sends(_mails, "451 4.3.0 Try later", "421 4.7.0 Busy", mail.ACCEPT_THEN_DROP),
    ("SMTP", "hangs"): _sends(_mails, mail.HANG),
}


class Faults:
    def __init__(self, clara, seed, rounds):
        """Each round has every fault once, in an order of its own."""
        self._clara, self.met, self._closing = clara, Counter(), False
        self.timeline = Timeline(len(FAULTS) * rounds)
        self._one_at_a_time = defaultdict(threading.Lock)
        chance = random.Random(seed)
        order = [name for _ in range(rounds) for name in chance.sample(list(FAULTS), len(FAULTS))]
        self._plan = deque(
            (place / len(order) * LAST_AT, name, chance.random()) for place, name in enumerate(order, 1)
        )

    def reach(self, share):
        """Start the faults that are due once this share of the customers has written."""
        while self._plan and self._plan[0][0] <= share:
            self.timeline.after(0, self._cause, *self._plan.popleft()[1:])

    def never_met(self):
        return [name for name in map(" ".join, FAULTS) if not self.met[name]]

    def close(self):
        self._closing = True
        self.timeline.close()

    def _cause(self, name, seed):
        with self._one_at_a_time[name[0]]:
            if not self._closing:
                self.met[" ".join(name)] += bool(FAULTS[name](self._clara, random.Random(seed)))
