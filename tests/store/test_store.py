"""The store behaves alike on SQLite and PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from threading import Barrier
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError, StatementError

from clara.appfolio.bookmark import Claim
from clara.customers.calendar import Calendar
from clara.customers.tours import set_tour
from clara.facts import Value
from clara.matters.events import CustomerDropped, Envelope
from clara.store.columns import Row
from clara.store.database import Store
from clara.store.inbox import finish
from clara.store.journal import Journal, TurnTaken
from clara.store.matters import open_matters_of, post_event
from clara.store.tables import Customer, Inbound, Policy, Property, Tour
from tests.standins.postgres import database_url, postgres  # noqa: F401
from tests.store.rows import NOW, add_company, add_matter


class Counted(Value):
    version: int


@pytest.fixture
def connect(database_url):  # noqa: F811
    """Each store stands for a process: it shares no lock or connection with another."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(Store(database_url)))


@pytest.fixture
def store(connect):
    store = connect()
    store.migrate()
    add_company(store)
    return store


def together(work, arguments):
    start = Barrier(len(arguments))
    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(lambda argument: (start.wait(20), work(argument))[1], arguments))


def increment(db):
    place = db.get_one(Property, "court", with_for_update=True)
    place.knowledge_version += 1
    return Counted(version=place.knowledge_version)


def version(store):
    with store.read() as db:
        return db.get_one(Property, "court").knowledge_version


def message(store):
    with store.write() as db:
        db.add(row := Inbound(id="in", company_id="elm", thread="customer:omar", at=NOW))
    return row


def test_the_migrations_make_the_tables_and_may_run_again(store):
    store.migrate()
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_eight_threads_lose_no_increment(store, connect):
    def count(store):
        for _ in range(10):
            with store.write() as db:
                increment(db)

    together(count, [store, connect()] * 4)
    assert version(store) == 80


def test_values_come_back_as_they_went_in(store):
    values = {
        "name": "Zoë O'Neil 🏠 %s; --",
        "rent": Decimal("1380.55"),
        "accepted_rent": Decimal("99999999.99"),
        "lease_ends": date(2028, 2, 29),
        "offer": [{"months": 12, "rent": "1520", "note": "añil"}],
        "introduced": True,
        "email": None,
    }
    second_half_past_one = datetime(2027, 11, 7, 1, 30, 0, 123456, ZoneInfo("America/Chicago"), fold=1)
    vector = bytes(range(256))
    with store.write() as db:
        db.add(Customer(id="zoe", company_id="elm", last_message_at=second_half_past_one, **values))
        db.add(Policy(id="p", company_id="elm", text="", source="staff", taught_at=NOW, vector=vector))
        matter = add_matter(db, "matter")
    with store.read() as db:
        zoe, policy = db.get_one(Customer, "zoe"), db.get_one(Policy, "p")
        assert {name: getattr(zoe, name) for name in values} == values
        assert zoe.last_message_at == datetime(2027, 11, 7, 7, 30, 0, 123456, UTC)
        assert (policy.vector, policy.arrival > 2**60) == (vector, True)
        assert open_matters_of(db, "omar") == [matter]


def test_a_time_without_a_zone_and_a_row_without_its_company_are_refused(store):
    with pytest.raises(StatementError, match="needs a time zone"), store.write() as db:
        db.get_one(Customer, "omar").last_message_at = datetime(2027, 3, 1)
    with pytest.raises(IntegrityError), store.write() as db:
        db.add(Customer(id="stray", company_id="nobody"))


def test_an_action_runs_once_however_its_turn_is_retried(store):
    def crash(db):
        increment(db)
        db.flush()
        raise RuntimeError

    row = message(store)
    with pytest.raises(RuntimeError):
        Journal(store, row).act("count", Counted, crash)
    results = [Journal(store, row).act("count", Counted, increment) for _ in range(2)]
    assert (results, version(store)) == ([Counted(version=1)] * 2, 1)


def test_an_action_takes_effect_once_when_two_workers_have_its_turn(store, connect):
    row = message(store)
    journals = [Journal(store, row), Journal(connect(), row)]
    results = together(lambda journal: journal.act("count", Counted, increment), journals)
    assert (results, version(store)) == ([Counted(version=1)] * 2, 1)


def test_only_one_of_two_workers_finishes_a_turn(store, connect):
    def reply(store):
        with suppress(TurnTaken), store.write() as db:
            finish(db, ["in"])
            increment(db)

    message(store)
    together(reply, [store, connect()])
    assert version(store) == 1


def test_an_event_is_posted_once_for_each_key_and_wakes_the_engine_after_the_commit(store):
    def posted():
        with store.read() as db:
            return [Envelope(**row.data).open() for row in db.scalars(select(Inbound))]

    woken, event = [], CustomerDropped(at=NOW)
    store.on_work = lambda: woken.append(len(posted()))
    for keys in (["a", "a"], ["a"], ["b"]):
        with store.write() as db:
            for key in keys:
                post_event(db, "elm", "matter", key, event)
    assert (posted(), woken) == ([event] * 2, [1, 2])


def test_two_people_racing_for_one_slot_get_one_booking(store, connect):
    slot = NOW + timedelta(days=1)
    with store.write() as db:
        db.add(Customer(id="ana", company_id="elm", property_id="court", mobile="+13125550102"))

    def book(racer):
        store, customer_id = racer
        with store.write() as db:
            free = Calendar(db, "court", NOW).is_free(slot)
            time.sleep(0.2)  # Long enough for the other to look too, if nothing stopped them.
            if free:
                set_tour(db, db.get_one(Customer, customer_id), None, slot, NOW, customer_id)
        return free

    assert sorted(together(book, [(store, "omar"), (connect(), "ana")])) == [False, True]
    with store.read() as db:
        assert db.scalar(select(func.count()).select_from(Tour)) == 1


def test_one_of_several_workers_gets_the_claim_to_sync(store, connect):
    def claim(store):
        with store.write() as db:
            return Claim("elm").hold(db)

    assert sum(together(claim, [store, connect()] * 2)) == 1
