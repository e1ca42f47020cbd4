"""`clara serve` under load, with the embedded mind, SQLite and Temporal's dev server on a file.

Texts arrive by signed webhook and leave through the Twilio stand-in. Email is on the local channel.
The load, the stand-in, Temporal and Clara all share the machine.
"""

import argparse
import asyncio
import gc
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import httpx
import yaml
from sqlalchemy import func, insert, select

from benchmarks.bare_workflow import bare_rate
from clara.app import make_desk
from clara.config import Config
from clara.engine.dev_server import DevServer, free_port
from clara.engine.temporal import Workflows, connect
from clara.engine.workflows import MatterWorkflow
from clara.harness.writing_in import write_email
from clara.imports.company_file import import_company, read_company
from clara.matters import deadlines
from clara.matters.decide import open_matter
from clara.matters.events import Opened
from clara.matters.matter import Question
from clara.store.columns import derived_id
from clara.store.database import Store
from clara.store.offices import office_of, properties_of
from clara.store.tables import Company, Customer, Inbound, MatterRow, Outbound
from tests.service.processes import Process
from tests.standins.twilio import NUMBER, TwilioStandIn, signature

AGENT = "agent@bench.example"
KNOWN = "How much is the application fee?"
TOPICS = ["a storage unit", "a garage", "a replacement mailbox key", "the guest suite", "valet trash"]
PROPERTIES = 20
KNOWLEDGE = [
    "The application fee is $45 per adult.",
    "Cats and dogs are welcome, up to two per home.",
    "The pool is open from 8 am to 9 pm.",
    "Every apartment has a washer and dryer.",
    "Quiet hours start at 10 pm.",
    "Rent is due on the first of the month.",
]


def line_of(number):
    return f"+1512555{number:04d}"


class Bench:
    def __init__(self, stack):
        home, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
        self.config, self.url = Config.model_construct(home=home), f"http://127.0.0.1:{port}"
        self.store = stack.enter_context(closing(Store(self.config.store_url)))
        self.store.migrate()
        self._import(home / "company.yaml")
        twilio = stack.enter_context(TwilioStandIn([NUMBER, *map(line_of, range(PROPERTIES))]))
        variables = {
            "CLARA_HOME": home,
            "CLARA_PORT": port,
            "CLARA_PUBLIC_URL": self.url,
            **twilio.environment(),
        }
        self.serve = stack.enter_context(Process(["serve"], variables, home / "serve.log")).start()
        self.temporal = DevServer(home).running_address()
        self.http, self._callers = stack.enter_context(httpx.Client(trust_env=False, timeout=60)), count()

    def _import(self, path):
        places = [
            {"name": f"Court {n}", "sms_number": line_of(n), "knowledge": KNOWLEDGE}
            for n in range(PROPERTIES)
        ]
        company = {
            "company": "Bench Homes",
            "timezone": "UTC",
            "office_hours": {"mon-sun": "00:00-23:59"},
            "default_person": "Ada Agent",
            "settings": {"quiet_from": "00:00", "quiet_until": "00:00"},
            "team": [{"name": "Ada Agent", "role": "leasing_agent", "email": AGENT}],
            "properties": places,
        }
        path.write_text(yaml.safe_dump(company))
        with self.store.write() as db:
            self.company = db.get_one(
                Company, import_company(db, read_company(path), datetime.now(UTC)).company_id
            )

    def text(self, words, place=0):
        """From a new prospect. Returns the seconds until the webhook was acknowledged."""
        caller, url = next(self._callers), f"{self.url}/twilio/sms"
        form = {
            "MessageSid": f"SM{caller:032d}",
            "From": f"+1720{2000000 + caller}",
            "To": line_of(place),
            "Body": words,
        }
        headers = {"X-Twilio-Signature": signature(url, form)}
        started = time.perf_counter()
        self.http.post(url, data=form, headers=headers).raise_for_status()
        return time.perf_counter() - started

    def count(self, table, *conditions):
        with self.store.read() as db:
            return db.scalar(select(func.count()).select_from(table).where(*conditions))

    def settle(self):
        deadline, unsent = time.monotonic() + 600, Outbound.state.in_(("queued", "sending"))
        while self.count(Inbound, Inbound.state == "new") or self.count(Outbound, unsent):
            assert time.monotonic() < deadline and self.serve.is_alive, self.serve.output
            time.sleep(0.05)

    def whole_matters(self):
        """Returns how many were asked, answered and sent, and the seconds taken."""
        desk, started = make_desk(self.config, self.store), time.perf_counter()
        for topic in TOPICS:
            for place in range(PROPERTIES):
                self.text(f"How much is {topic}?", place)
        self.settle()
        with self.store.read() as db:
            asks = db.execute(
                select(Outbound, MatterRow.asked)
                .join(MatterRow, MatterRow.id == Outbound.matter_id)
                .where(Outbound.kind == "ask")
            ).all()
        for ask, asked in asks:
            topic = asked.removeprefix("How much is ").rstrip("?").capitalize()
            write_email(desk, self.company, AGENT, f"{topic} is $35.", ask)
        self.settle()
        return self.count(
            Outbound, Outbound.kind == "answer", Outbound.state == "sent"
        ), time.perf_counter() - started

    def acknowledgements(self, seconds=15, rate=20):
        with ThreadPoolExecutor(16) as pool:
            started, posts = time.perf_counter(), []
            for number in range(seconds * rate):
                time.sleep(max(0, started + number / rate - time.perf_counter()))
                posts.append(pool.submit(self.text, KNOWN))
            waits = [post.result() for post in posts]
        self.settle()
        return waits

    def replies(self, turns=60):
        """Seconds from posting a known question to its reply's row in the outbox, one at a time."""
        waits, newest = [], select(Outbound).order_by(Outbound.arrival.desc()).limit(1)
        for _ in range(turns):
            started = time.time_ns()
            self.text(KNOWN)
            self.settle()
            with self.store.read() as db:
                reply = db.scalars(newest).one()
            assert "$45" in reply.text and reply.arrival > started, reply.text
            waits.append((reply.arrival - started) / 1e9)
        return waits

    def open_matters_up_to(self, total):
        """Each has its row, and a running workflow asleep on its timer. Their rows are inserted in bulk."""
        now, customers, matters = datetime.now(UTC), [], []
        with self.store.write() as db:
            places = properties_of(db, self.company.id)
            office = office_of(db, self.company.id, None, now)
            for number in range(
                db.scalar(select(func.count()).where(MatterRow.closed_at.is_(None)).select_from(MatterRow)),
                total,
            ):
                key, asked = derived_id("bench", number), f"Is there room for hobby number {number}?"
                where = {"company_id": self.company.id, "property_id": places[number % PROPERTIES].id}
                question = Question(
                    **where, customer_id=key, module="leasing", path="ask", task="knowledge", asked=asked
                )
                matter = open_matter(key, Opened(at=now, question=question), office).matter
                found_by = {
                    "state": matter.state,
                    "owner_id": matter.owner_id,
                    "path": "ask",
                    "asked": asked,
                    "token": key[:8],
                }
                times = {"opened_at": now, "due_at": deadlines.due(matter, office)}
                customers.append({"id": key, **where, "name": f"Person {number}"})
                matters.append(
                    {
                        "id": key,
                        "customer_id": key,
                        **where,
                        **found_by,
                        **times,
                        "body": matter.model_dump(mode="json"),
                    }
                )
            db.execute(insert(Customer), customers)
            db.execute(insert(MatterRow), matters)
        asyncio.run(self._start_workflows([matter["id"] for matter in matters]))

    async def _start_workflows(self, matter_ids):
        workflows = Workflows(await connect(self.config, self.temporal), self.config.temporal_queue)

        async def start(matter_id):
            where = {"id": workflows.matter_workflow_id(matter_id), "task_queue": workflows.matter_queue}
            handle = await workflows.client.start_workflow(MatterWorkflow.run, matter_id, **where)
            async for event in handle.fetch_history_events(wait_new_event=True):
                if event.HasField("timer_started_event_attributes"):
                    return

        for first in range(0, len(matter_ids), 50):
            await asyncio.gather(*map(start, matter_ids[first : first + 50]))

    def megabytes(self):
        """Resident memory of Clara's own process, and of Temporal's dev server."""
        children = self.serve.descendants()
        own = children[0].parent()
        return own.memory_info().rss / 1e6, sum(child.memory_info().rss for child in children) / 1e6


def percentile(waits, rank):
    return statistics.quantiles(waits, n=100, method="inclusive")[rank - 1] * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--open", type=int, nargs="*", default=[1_000, 10_000], help="open matters to time replies at"
    )
    # The timing threads share this interpreter with the stand-in, whose pauses are not Clara's.
    gc.freeze()
    sys.setswitchinterval(0.001)
    with ExitStack() as stack:
        sizes, bench = parser.parse_args().open, Bench(stack)
        bench.replies(3)
        offered = len(TOPICS) * PROPERTIES
        bare = asyncio.run(bare_rate(bench.temporal, offered))
        whole, seconds = bench.whole_matters()
        print(
            f"Whole matters: {whole} of {offered}, {whole / seconds:.1f} a second; "
            f"bare workflows {bare:.1f}; ratio {whole / seconds / bare:.2f}",
            flush=True,
        )
        waits = bench.acknowledgements()
        print(
            f"Webhook at 20 a second: median {percentile(waits, 50):.0f} ms, "
            f"99th percentile {percentile(waits, 99):.0f} ms",
            flush=True,
        )
        for size in [0, *sizes]:
            if size:
                bench.open_matters_up_to(size)
            waits = bench.replies()
            own, temporal = bench.megabytes()
            print(
                f"Known question, {size:,} matters added: median {percentile(waits, 50):.0f} ms, "
                f"95th percentile {percentile(waits, 95):.0f} ms; "
                f"Clara {own:.0f} MB, Temporal {temporal:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
