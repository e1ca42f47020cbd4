"""How long each page takes over HTTP, with 100,000 invented matters and a million messages in SQLite."""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx
from fastapi import FastAPI
from sqlalchemy import func, insert, select, update

from clara.app import make_desk
from clara.config import Config
from clara.harness.replay import SAMPLES
from clara.imports.company_file import import_company, read_company
from clara.matters.decide import decide, open_matter
from clara.matters.events import Opened, StaffAnswered
from clara.matters.matter import Answer, Question
from clara.store.columns import derived_id
from clara.store.database import Store
from clara.store.offices import office_of, properties_of, team_of
from clara.store.tables import Customer, Inbound, MatterEvent, MatterRow, Member, Outbound, Policy
from clara.web.pages import access, add_pages
from clara.web.pages.listing import PAGE_SIZE
from clara.web.pages.visit import SESSION_COOKIE
from clara.web.server import listen, serving

TARGET_MS = 150
BATCH = 2_000
FIRST = ("Ana", "Ben", "Chloe", "Dev", "Elena", "Femi", "Grace", "Hugo", "Imani", "Jon", "Kira", "Luis")
LAST = ("Adams", "Baker", "Cruz", "Diaz", "Evans", "Fox", "Garcia", "Huang", "Ito", "Jones", "Khan")
THINGS = ("covered parking", "a storage locker", "the guest suite", "a garage remote", "car charging")
Rows = Iterator[tuple[Any, dict[str, Any]]]


class History:
    """One company's past, spread evenly over `days`. Each matter brings ten messages.

    There is a customer for every two matters and a policy for every ten. One customer has 1% of the matters.
    Of the matters 2% are still open; of the replies 1% were blocked and 1% failed.
    """

    def __init__(self, store: Store, matters: int, days: int, now: datetime) -> None:
        self._store, self._matters, self._days, self._now = store, matters, days, now
        self._random, self._arrival = random.Random(0), 0
        self._customers = [derived_id("customer", n) for n in range(max(1, matters // 2))]
        with store.write() as db:
            self._company = import_company(db, read_company(SAMPLES / "company.yaml"), now).company_id
            self._place = properties_of(db, self._company)[0].id
            self._team = [member.id for member in team_of(db, self._company)]
            office = office_of(db, self._company, self._place, now)
        about: dict[str, Any] = {"company_id": self._company, "property_id": self._place}
        about["customer_id"] = self._customers[0]
        question = Question(**about, module="leasing", path="ask", task="knowledge", asked="How much is it?")
        opened, answer = Opened(at=now, question=question), Answer(draft_id="draft")
        answered = StaffAnswered(at=now, author_id=self._team[0], inbox_id="answer", answer=answer)
        waiting = open_matter("matter", opened, office)
        # Every matter stores the same body and events, as `decide` made them.
        self._steps = [
            {
                "kind": type(event).__name__,
                "data": event.model_dump(mode="json"),
                "effects": [{"effect": type(e).__name__, **e.model_dump(mode="json")} for e in done.effects],
                "state": done.matter.state,
                "body": done.matter.model_dump(mode="json"),
            }
            for event, done in ((opened, waiting), (answered, decide(waiting.matter, answered, office)))
        ]

    def fill(self) -> None:
        with self._store.write() as db:
            connection = db.connection()
            connection.exec_driver_sql("PRAGMA cache_size=-1000000")
            connection.execute(insert(Customer), [self._customer(n) for n in range(len(self._customers))])
            for start in range(0, self._matters, BATCH):
                batch = defaultdict(list)
                for n in range(start, min(start + BATCH, self._matters)):
                    for table, row in self._matter(n):
                        batch[table].append(row)
                for table in filter(batch.get, (MatterRow, MatterEvent, Inbound, Outbound, Policy)):
                    connection.execute(insert(table), batch[table])
            last = select(func.max(Inbound.at)).where(Inbound.thread == "customer:" + Customer.id)
            connection.execute(update(Customer).values(last_message_at=last.scalar_subquery()))
        self._store.close()  # The pages get fresh connections, with the usual cache.

    def _customer(self, n: int) -> dict[str, Any]:
        first, last = self._random.choice(FIRST), self._random.choice(LAST)
        return {
            "id": self._customers[n],
            "company_id": self._company,
            "property_id": self._place,
            "name": f"{first} {last}",
            "mobile": f"+1720{2_000_000 + n}",
            "email": f"{first}.{last}{n}@mail.example".lower(),
        }

    def _row(self, **fields: Any) -> dict[str, Any]:
        self._arrival += 1
        return {
            "id": derived_id(self._arrival),
            "company_id": self._company,
            "arrival": self._arrival,
            **fields,
        }

    def _came(self, thread: str, text: str, at: datetime, matter_id: str | None = None) -> Rows:
        yield Inbound, self._row(thread=thread, text=text, at=at, matter_id=matter_id, state="done")

    def _went(self, thread: str, kind: str, text: str, at: datetime, matter_id: str | None = None) -> Rows:
        audience = thread.partition(":")[0]
        state = (
            self._random.choices(("sent", "blocked", "failed"), (98, 1, 1))[0] if kind == "reply" else "sent"
        )
        facts = [{"id": "fact", "kind": "knowledge", "text": text}] * (audience == "customer")
        row = self._row(thread=thread, audience=audience, kind=kind, text=text, at=at, matter_id=matter_id)
        more = {"channel": "sms", "state": state, "facts": facts, "data": {"said": text}, "not_before": at}
        yield (
            Outbound,
            {**row, **more, "key": row["id"], "why": "" if state == "sent" else "An invented reason."},
        )

    def _matter(self, n: int) -> Rows:
        pick, matter_id = self._random, derived_id("matter", n)
        at = self._now - timedelta(days=self._days) * (1 - n / self._matters)
        customer, owner = (
            pick.choice(self._customers) if n % 100 else self._customers[0],
            pick.choice(self._team),
        )
        them, staff, thing = f"customer:{customer}", f"staff:{owner}", pick.choice(THINGS)
        asked, fact = f"How much is {thing} in building {n % 500}?", f"The price of {thing} is $40 a month."
        steps = self._steps[: 1 if n % 50 == 1 else 2]
        answered_at = at + timedelta(minutes=pick.lognormvariate(4, 1.5)) if steps[1:] else None
        for other in pick.choices(self._customers, k=2 if answered_at else 4):
            yield from self._came(f"customer:{other}", "Hi, are dogs allowed? We have a small one.", at)
            yield from self._went(f"customer:{other}", "reply", "Cats and dogs are welcome, up to two.", at)
        yield from self._came(them, asked, at)
        found_by = {"property_id": self._place, "customer_id": customer, "token": matter_id[:8].upper()}
        standing = {"state": steps[-1]["state"], "body": steps[-1]["body"], "owner_id": owner, "path": "ask"}
        times = {"opened_at": at, "answered_at": answered_at, "closed_at": answered_at}
        yield MatterRow, self._row(id=matter_id, asked=asked, **found_by, **standing, **times)
        for number, step in enumerate(steps, 1):
            event = {name: value for name, value in step.items() if name != "body"}
            place = {"matter_id": matter_id, "event_id": str(number), "number": number}
            yield MatterEvent, self._row(**event, **place, at=at, owner_id=owner)
        yield from self._went(staff, "ask", f"A customer has a question: {asked} " * 6, at, matter_id)
        yield from self._went(them, "reply", "I have asked our team, and will get back to you.", at)
        if answered_at:
            yield from self._came(staff, fact, answered_at, matter_id)
            yield from self._went(them, "answer", fact, answered_at, matter_id)
            yield from self._went(staff, "notice", f"Sent, and saved: {fact}", answered_at, matter_id)
        if n % 10 == 0:
            source = {"source": "staff", "taught_by": owner, "taught_at": at, "matter_id": matter_id}
            yield (
                Policy,
                self._row(property_id=self._place, text=fact, question=asked, vector=bytes(1536), **source),
            )


def addresses(matters: int, member: Member) -> dict[str, str]:
    matter_id = derived_id("matter", matters // 2)
    return {
        "overview, 30 days": "/",
        "overview, 7 days": "/?period=week",
        "conversations": "/conversations",
        "conversations, a late page": f"/conversations?page={max(1, matters * 2 // 5 // PAGE_SIZE)}",
        "search, a name": "/conversations?q=elena+garcia",
        "search, one letter": "/conversations?q=a",
        "search, a phone": "/conversations?q=(720)+200-0042",
        "search, a matter's number": f"/conversations?q=%23{matter_id[:8]}",
        "search, words": "/conversations?q=guest+suite",
        "search, no match": "/conversations?q=z%C3%A9ppelin",
        "a conversation": f"/conversations/{derived_id('customer', 1)}",
        "the longest conversation": f"/conversations/{derived_id('customer', 0)}",
        "a matter": f"/matters/{matter_id}",
        "knowledge": "/knowledge",
        "knowledge, no match": "/knowledge?q=zeppelin",
        "knowledge, history": "/knowledge?show=history",
        "team": "/team",
        "a team member": f"/team/{member.id}",
        "sign-in": "/sign-in",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matters", type=int, default=100_000, help="each brings ten messages")
    parser.add_argument("--days", type=int, default=365, help="how long the history is")
    parser.add_argument("--requests", type=int, default=20, help="for each page")
    options = parser.parse_args()
    if options.matters < 100 or options.days < 1 or options.requests < 2:
        parser.error("it takes at least 100 matters, 1 day and 2 requests")
    with tempfile.TemporaryDirectory() as folder, closing(Store(f"sqlite:///{folder}/clara.db")) as store:
        store.migrate()
        now, started = datetime.now(UTC), time.perf_counter()
        History(store, options.matters, options.days, now).fill()
        with store.write() as db:
            messages = sum(db.scalar(select(func.count(table.id))) or 0 for table in (Inbound, Outbound))
            member = db.scalars(select(Member).filter_by(admin=True)).one()
            session = access.redeem(db, access.new_link(db, member, "", now).rpartition("/")[2], now)
        print(f"{options.matters:,} matters and {messages:,} messages over {options.days} days", end=", ")
        print(f"stored in {time.perf_counter() - started:.0f} s; {options.requests} requests a page")
        add_pages(app := FastAPI(), make_desk(Config.model_construct(home=Path(folder)), store))
        with listen("127.0.0.1", 0) as listener, serving(app, listener):
            here = f"http://127.0.0.1:{listener.getsockname()[1]}"
            with httpx.Client(
                base_url=here, cookies={SESSION_COOKIE: session or ""}, trust_env=False
            ) as client:
                pages = addresses(options.matters, member).items()
                slowest = max(_timed(client, name, address, options.requests) for name, address in pages)
    print(f"The slowest page's median is {slowest:.0f} ms; the target is under {TARGET_MS} ms.")
    return int(slowest >= TARGET_MS)


def _timed(client: httpx.Client, name: str, address: str, requests: int) -> float:
    first, *rest = (
        client.get(address).raise_for_status().elapsed.total_seconds() * 1000 for _ in range(requests + 1)
    )
    median = statistics.median(rest)
    print(f"{name:<28} first {first:6.1f} ms   then median {median:6.1f} ms, slowest {max(rest):6.1f} ms")
    return median


if __name__ == "__main__":
    sys.exit(main())
