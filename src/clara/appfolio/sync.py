"""One reading of a company's AppFolio: users, units, leads, then showings."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from pydantic import ValidationError
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from clara.appfolio import people, showings, units
from clara.appfolio.bookmark import Claim, progress_of, save_progress
from clara.appfolio.client import EPOCH, Client
from clara.appfolio.records import Home, Lead, Showing, Theirs, User
from clara.channels.sender import TryLater
from clara.clock import Clock
from clara.store.alerts import alert
from clara.store.columns import derived_id
from clara.store.database import Store
from clara.store.offices import properties_of
from clara.store.tables import Customer, Outbound, Tour, Unit

OVERLAP = timedelta(minutes=10)
"""Each sync reads this far back into the last, since the two clocks differ."""
RECOUNT = timedelta(days=1)
"""A deleted unit shows only by its absence from the whole list."""
PATIENCE = 65

T = TypeVar("T", bound=Theirs)


class Sync:
    def __init__(self, store: Store, clock: Clock, client: Client, company_id: str) -> None:
        self._store, self._clock, self._client, self._company_id = store, clock, client, company_id
        self._claim = Claim(company_id)
        self._unreadable: set[str] = set()

    def run(self) -> None:
        """Does nothing while another worker is at it. The bookmark moves only once all is read."""
        with self._store.write() as db:
            if not self._claim.hold(db):
                return
            self._progress = progress_of(db, self._company_id)
            self._places = {p.appfolio_id: p.id for p in properties_of(db, self._company_id) if p.appfolio_id}
        try:
            self._read_all()
        finally:
            with self._store.write() as db:
                self._claim.release(db)

    def _read_all(self) -> None:
        started, progress, account = datetime.now(UTC), self._progress, self._client.account
        source = derived_id(account.client_id, account.database_id, sorted(self._places.items()))
        since = progress.read_to - OVERLAP if progress.read_to and progress.source == source else EPOCH
        recount = since == EPOCH or started - (progress.units_counted_at or EPOCH) > RECOUNT
        # Always the whole list of users: someone new to the team may be years old in AppFolio.
        users = [user for page in self._pages("users", User, EPOCH) for user in page]
        with self._writing() as db:
            people.take_users(db, self._company_id, users)
        self._units(EPOCH if recount else since)
        for leads in self._pages("leads", Lead, since):
            with self._writing() as db:
                for lead in leads:
                    self._take_lead(db, lead)
        self._showings(since)
        with self._writing() as db:
            linked = Unit.property_id.in_(self._places.values()) & Unit.appfolio_id.is_not(None)
            db.execute(update(Unit).where(linked).values(as_of=self._clock.now()))
            ahead = select(Tour.appfolio_id).filter_by(company_id=self._company_id)
            upcoming = set(db.scalars(ahead.where(Tour.starts_at > self._clock.now() - RECOUNT)))
            progress.showings = {key: seen for key, seen in progress.showings.items() if key in upcoming}
            progress.read_to, progress.source = started, source
            progress.units_counted_at = started if recount else progress.units_counted_at
            save_progress(db, self._company_id, progress)

    def _units(self, since: datetime) -> None:
        homes = [home for page in self._pages("units", Home, since) for home in page]
        listed = {home.id for home in homes}
        with self._writing() as db:
            units.take_units(
                db, self._company_id, homes, self._places, self._progress.units, self._clock.now()
            )
            if since == EPOCH or self._unreadable:
                linked = Unit.property_id.in_(self._places.values()) & Unit.appfolio_id.is_not(None)
                for unit in db.scalars(select(Unit).where(linked)):
                    # Unlinked, a unit is no longer vouched for, and its record ages.
                    if unit.appfolio_id in self._unreadable:
                        unit.appfolio_id = None
                    elif since == EPOCH and unit.appfolio_id not in listed:
                        unit.appfolio_id, unit.available_on = None, None
            save_progress(db, self._company_id, self._progress)

    def _take_lead(self, db: Session, lead: Lead, *, touring: bool = False) -> Customer | None:
        if lead.property_id not in self._places:
            return None
        place_id = self._places[lead.property_id]
        return people.take_lead(db, self._company_id, place_id, lead, self._clock.now(), touring=touring)

    def _showings(self, since: datetime) -> None:
        # A change of Clara's that is waiting now, or is made from now on, may be newer than what is read.
        began = time.time_ns()
        with self._store.read() as db:
            rows = select(Outbound.id).filter_by(company_id=self._company_id, kind="showing")
            waiting = set(db.scalars(rows.where(Outbound.state.in_(showings.WAITING))))
        for page in self._pages("showings", Showing, since):
            with self._writing() as db:
                new = [showing for showing in page if not self._follow(db, showing, waiting, began)]
                new = [showing for showing in new if self._needs_a_slot(db, showing)]
            for showing in new:
                self._add(showing)

    def _follow(self, db: Session, showing: Showing, waiting: set[str], began: int) -> bool:
        """False if no tour is this showing's."""
        tour, now = showings.tour_for(db, self._company_id, showing), self._clock.now()
        if tour is None:
            return False
        db.refresh(tour, with_for_update=True)
        tour.appfolio_id = showing.id
        changes = showings.changes_to(db, tour)
        if any(row.id in waiting or row.arrival >= began or row.state in showings.WAITING for row in changes):
            return True
        digest = derived_id(showing.start_at, showing.is_cancelled)
        # After a refused change the showing is behind the tour, until someone changes it in AppFolio.
        refused = bool(changes) and changes[-1].state == "failed"
        behind = refused and self._progress.showings.get(showing.id, digest) == digest
        if max(tour.ends_at, showing.end_at) > now:
            self._progress.showings[showing.id] = digest
            if not behind:
                showings.follow_showing(db, tour, showing, now)
        return True

    def _needs_a_slot(self, db: Session, showing: Showing) -> bool:
        if not (showing.is_booked and showing.lead_id and showing.end_at > self._clock.now()):
            return False
        unit = select(Unit.id).filter_by(company_id=self._company_id, appfolio_id=showing.unit_id)
        return db.scalars(unit).first() is not None

    def _add(self, showing: Showing) -> None:
        theirs = select(Customer).filter_by(company_id=self._company_id, appfolio_id=showing.lead_id)
        with self._store.read() as db:
            known = db.scalars(theirs).first() is not None
        leads = [] if known else next(self._pages("leads", Lead, EPOCH, Id=showing.lead_id))
        with self._writing() as db:
            customer = self._take_lead(db, leads[0], touring=True) if leads else db.scalars(theirs).first()
            if customer and showings.tour_for(db, self._company_id, showing) is None:
                showings.add_tour(db, customer, showing, self._clock.now())
                self._progress.showings[showing.id] = derived_id(showing.start_at, showing.is_cancelled)

    def _pages(self, resource: str, kind: type[T], since: datetime, **filters: str) -> Iterator[list[T]]:
        """A record that cannot be read is reported, and does not hold up the others."""
        for page in self._client.pages(resource, since, patience=PATIENCE, **filters):
            read = []
            for record in page:
                try:
                    read.append(kind.model_validate(record))
                except ValidationError as error:
                    their_id, field = str(record.get("Id")), error.errors()[0]["loc"][0]
                    self._unreadable.add(their_id)
                    text = f"Clara skipped {their_id} among AppFolio's {resource}: its {field} is unreadable."
                    with self._writing() as db:
                        alert(db, f"{self._company_id}:{text}", text, self._clock.now(), self._company_id)
            yield read

    @contextmanager
    def _writing(self) -> Iterator[Session]:
        with self._store.write() as db:
            if not self._claim.hold(db):
                raise TryLater("The sync stalled, and another worker has taken it over.")
            yield db
