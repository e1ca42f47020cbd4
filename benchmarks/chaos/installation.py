"""Clara as production runs her: several processes, PostgreSQL and a Temporal of its own, all on loopback."""

import json
import random
import signal
import threading
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime

import psutil
import psycopg
import yaml
from psycopg.rows import namedtuple_row

from clara.engine.dev_server import DevServer
from clara.imports.company_file import import_company, read_company
from clara.store.database import Store
from tests.service import lockers
from tests.service.processes import Process
from tests.standins.http import free_port
from tests.standins.mail import MailStandIn
from tests.standins.models import KEY, serve_model
from tests.standins.twilio import TwilioStandIn

PUBLIC_URL = "https://clara.maple.example"
# Production's waits, shortened so that a run sees each of them end.
TIMEOUT_SECONDS, SEND_SECONDS = 3, 12


class Installation:
    def __init__(self, stack, folder, postgres, companies, webs, workers):
        self.folder, self.postgres = folder, postgres
        self.database_url = postgres.fresh_database()
        self._import(companies)
        self.temporal = stack.enter_context(DevServer(folder / "temporal"))
        self.mail = stack.enter_context(MailStandIn())
        self.model = stack.enter_context(serve_model("openai", lockers.verdict))
        self.twilio = stack.enter_context(TwilioStandIn([each.number for each in companies], PUBLIC_URL))
        ports = [free_port() for _ in range(webs)]
        # A load balancer with no health check: it keeps trying a process that is dead.
        self.twilio.forward_to = lambda: f"http://127.0.0.1:{random.choice(ports)}"

        def process(name, *arguments):
            variables = self._variables() | {"CLARA_HOME": folder / name}
            return stack.enter_context(Process(arguments, variables, folder / f"{name}.log")).launch()

        self.webs = [process(f"web-{n}", "serve", "--port", port) for n, port in enumerate(ports)]
        self.workers = [process(f"worker-{n}", "worker") for n in range(workers)]
        self.processes = [*self.webs, *self.workers]
        self.crashes = []
        """The logs of processes that had started and then ended without being killed."""
        self._restarting = threading.Lock()
        for each in self.processes:
            each.await_ready()

    def rows(self, query, *values):
        with psycopg.connect(self.database_url, autocommit=True, row_factory=namedtuple_row) as connection:
            cursor = connection.execute(query, values)
            return cursor.fetchall() if cursor.description else []

    def kill(self, process):
        with self._restarting:
            process.kill()
            process.launch()

    def kill_temporal(self):
        """Its watcher starts it again on the same port and file."""
        record = json.loads((self.folder / "temporal" / "temporal.json").read_text())
        server = psutil.Process(record["pid"])
        assert str(self.temporal.port) in server.cmdline()
        server.send_signal(signal.SIGKILL)

    def supervise(self):
        """As systemd would. A process that starts while the database is refusing exits, and that is right."""
        with self._restarting:
            for process in self.processes:
                if not process.is_alive:
                    self.crashes += [process.log.name] * process.has_been_ready
                    process.launch()

    def _import(self, companies):
        path = self.folder / "company.yaml"
        with closing(Store(self.database_url)) as store:
            store.migrate()
            for company in companies:
                path.write_text(yaml.safe_dump(company.file()))
                with store.write() as db:
                    import_company(db, read_company(path), datetime.now(UTC))

    def _variables(self):
        return {
            "CLARA_DATABASE_URL": self.database_url,
            "CLARA_TEMPORAL_ADDRESS": self.temporal.address,
            "CLARA_PUBLIC_URL": PUBLIC_URL,
            "CLARA_LIMIT_SEND_SECONDS": SEND_SECONDS,
            "CLARA_LIMIT_MODEL_TOKENS_A_DAY": 10**12,
            "CLARA_MIND_URL": f"{self.model.url}/v1",
            "CLARA_MIND_KEY": KEY,
            "CLARA_MIND_JUDGE_MODEL": "house-model",
            "CLARA_MIND_TIMEOUT": TIMEOUT_SECONDS,
            "CLARA_MIND_RETRIES": 1,
            "CLARA_MIND_FIRST_WAIT": 0.1,
            **self.mail.environment(timeout=TIMEOUT_SECONDS, poll_seconds=1.5),
            **self.twilio.environment(timeout=TIMEOUT_SECONDS),
        }


@contextmanager
def installed(folder, postgres, companies, webs, workers):
    with ExitStack() as stack:
        yield Installation(stack, folder, postgres, companies, webs, workers)
