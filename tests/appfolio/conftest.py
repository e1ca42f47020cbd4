"""Elm Homes, connected to the AppFolio stand-in."""

import os
import shutil
from datetime import timedelta
from itertools import count

import pytest
from sqlalchemy import select

from clara.appfolio import pace
from clara.appfolio.link import AppFolioLink
from clara.appfolio.settings import accounts
from clara.clock import SetClock
from clara.customers.tours import cancel_tour, set_tour
from clara.store.appfolio import tell_appfolio
from clara.store.database import Store
from clara.store.tables import Customer, Inbound, Outbound, Tour
from tests.standins.appfolio import AppFolio, stamp
from tests.standins.http import serve_handler
from tests.store.rows import NOW, add_company

COURT = "7d1c6a0e-0000-4000-8000-000000000001"


class Elm:
    def __init__(self, store, appfolio, monkeypatch):
        self.store, self.appfolio, self.clock, self.court = store, appfolio, SetClock(NOW), COURT
        self._monkeypatch, self._keys, self.links = monkeypatch, count(), []
        appfolio.add_property(COURT)
        self.dana = appfolio.add("users", Email="Dana@Elm.example")
        self.maria = appfolio.add("users", Email="maria@elm.example", UserRole="Property Manager")
        self.unit = appfolio.add(
            "units",
            Name="5A",
            PropertyId=COURT,
            Status="Vacant",
            Bedrooms=2,
            Bathrooms="1.5",
            ListedRent="1850.00",
        )
        self.connect()

    def connect(self, **variables):
        for name, value in (
            self.appfolio.variables() | {f"CLARA_APPFOLIO_{n}": v for n, v in variables.items()}
        ).items():
            self._monkeypatch.setenv(name, value)
        self.link = AppFolioLink(self.store, self.clock, accounts())
        self.links.append(self.link)
        return self.link

    def sync(self):
        self.link.sync("elm")

    def rows(self, table, **where):
        with self.store.read() as db:
            return list(db.scalars(select(table).filter_by(**where)))

    def one(self, table, **where):
        [row] = self.rows(table, **where)
        return row

    def change(self, table, row_id, **values):
        with self.store.write() as db:
            row = db.get_one(table, row_id)
            for name, value in values.items():
                setattr(row, name, value)

    def events(self):
        return [(row.data["matter_id"], row.data["kind"]) for row in self.rows(Inbound, kind="event")]

    def lead(self, **fields):
        omar = {"FirstName": "Omar", "LastName": "Diaz", "PhoneNumber": "(312) 555-0101", "PropertyId": COURT}
        return self.appfolio.add("leads", **omar | fields)

    def times(self, hours):
        start = NOW + timedelta(hours=hours)
        return {"StartAt": stamp(start), "EndAt": stamp(start + timedelta(minutes=30))}

    def hand_off(self, member_id="dana", note="Omar wants a call."):
        with self.store.write() as db:
            data = {"member_id": member_id, "note": note}
            tell_appfolio(db, db.get_one(Customer, "omar"), f"key{next(self._keys)}", "assign", data, NOW)
        return self._newest()

    def book(self, hours):
        """Book Omar's tour so many hours from now, or move it there."""
        with self.store.write() as db:
            tour = db.scalars(select(Tour)).first()
            set_tour(db, db.get_one(Customer, "omar"), tour, NOW + timedelta(hours=hours), NOW, "tour")
        return self._newest()

    def cancel(self):
        with self.store.write() as db:
            cancel_tour(db, db.get_one(Customer, "omar"), db.scalars(select(Tour)).one(), NOW)
        return self._newest()

    def send(self, row):
        """As the outbox does when all goes well."""
        their_id = self.link.perform(row)
        self.change(Outbound, row.id, state="sent")
        return their_id

    def _newest(self):
        return max(self.rows(Outbound, audience="appfolio"), key=lambda row: row.arrival)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """One server and one migrated database for a module, since each takes a while to start."""
    blank, current = tmp_path_factory.mktemp("appfolio") / "blank.db", []
    store = Store(f"sqlite:///{blank}")
    store.migrate()
    add_company(store, linked_to=COURT)
    store.close()

    async def handle(request):
        return await current[-1].handle(request)

    with serve_handler(handle) as url:
        yield blank, url, current


@pytest.fixture
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("CLARA_APPFOLIO_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def elm(served, no_variables, tmp_path, monkeypatch):
    """Rate limits are lifted on both sides, except where a test is about them."""
    blank, url, current = served
    appfolio = AppFolio()
    appfolio.url, appfolio.limits = url, ()
    current.append(appfolio)
    monkeypatch.setattr(pace, "LIMITS", ((4096, 0),))
    store = Store(f"sqlite:///{shutil.copy(blank, tmp_path / 'clara.db')}")
    elm = Elm(store, appfolio, monkeypatch)
    yield elm
    for link in elm.links:
        link.close()
    store.close()
