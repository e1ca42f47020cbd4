"""What staff do in AppFolio reaches Clara."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from threading import Event

import pytest

from clara.appfolio import sync
from clara.appfolio.bookmark import Claim
from clara.channels.sender import TryLater
from clara.store.tables import Alert, Customer, Member, Outbound, Property, Tour, Unit
from tests.store.rows import NOW, add_matter

LONG_AGO = "2020-01-01T00:00:00Z"


def hours(count):
    return NOW + timedelta(hours=count)


def booked(elm):
    """Omar's tour is in 24 hours, in both systems, with a matter that hangs on it."""
    elm.sync()
    elm.send(elm.book(24))
    with elm.store.write() as db:
        add_matter(db, "gate", tour=elm.one(Tour))
    elm.sync()
    return elm.appfolio.all("showings")[0]


def test_users_are_matched_by_email_or_alias(elm):
    elm.maria.update(Email="m@old.example", LastUpdatedAt=LONG_AGO)
    elm.sync()
    assert {m.id: m.appfolio_id for m in elm.rows(Member)} == {"dana": elm.dana["Id"], "maria": None}
    elm.change(Member, "maria", aliases=["m@old.example"])
    elm.sync()
    assert elm.one(Member, id="maria").appfolio_id == elm.maria["Id"]


@pytest.mark.parametrize("prefix", ["/api/v0", ""])
def test_every_page_is_read(elm, prefix):
    elm.appfolio.page_prefix, elm.appfolio.page_caps["leads"] = prefix, 10
    for number in range(25):
        elm.lead(PhoneNumber=None, Email=f"lead{number}@mail.example")
    elm.sync()
    assert len(elm.rows(Customer, channel="email")) == 25


def test_a_later_sync_asks_only_for_what_changed_until_another_property_is_linked(elm):
    oak = elm.appfolio.add_property()
    elm.lead(PropertyId=oak, FirstName="Ana", PhoneNumber="312-555-0177", LastUpdatedAt=LONG_AGO)
    elm.sync()
    elm.sync()
    first, second = (r.query["filters[LastUpdatedAtFrom]"] for r in elm.appfolio.seen if r.path == "/leads")
    assert first == "1970-01-01T00:00:00Z"
    assert datetime.now(UTC) - datetime.fromisoformat(second) < timedelta(hours=1)
    assert len(elm.rows(Customer)) == 1
    with elm.store.write() as db:
        db.add(Property(id="oak", company_id="elm", name="Oak Row", appfolio_id=oak))
    elm.sync()
    assert elm.one(Customer, property_id="oak").name == "Ana Diaz"


@pytest.mark.parametrize(
    ("known", "fields"),
    [
        ({}, {}),
        ({"email": "omar@mail.example"}, {"PhoneNumber": None, "Email": "Omar@Mail.example"}),
        ({"appfolio_id": "his"}, {"Id": "his", "PhoneNumber": "ask his wife"}),
    ],
)
def test_a_lead_matches_its_customer_by_phone_email_or_id(elm, known, fields):
    elm.change(Customer, "omar", **known)
    lead = elm.lead(FirstName="O.", **fields)
    elm.sync()
    omar = elm.one(Customer)
    assert (omar.name, omar.appfolio_id, omar.guest_card_id) == ("Omar Diaz", lead["Id"], lead["GuestCardId"])


def test_a_lead_that_is_over_adds_no_customer(elm):
    elm.lead(PhoneNumber="312-555-0177", Status="inactive")
    elm.sync()
    assert [customer.id for customer in elm.rows(Customer)] == ["omar"]


def test_an_application_and_then_a_lease_reach_the_open_matters_once_each(elm):
    lead = elm.lead()
    with elm.store.write() as db:
        add_matter(db, "before")
    elm.appfolio.edit(lead, Status="applied")
    elm.sync()
    with elm.store.write() as db:
        add_matter(db, "after", "paperwork")
    elm.appfolio.edit(lead, Status="applied_review")
    elm.sync()
    assert (elm.one(Customer).role, elm.events()) == ("applicant", [("before", "SubjectClosed")])
    elm.appfolio.edit(lead, Status="converted")
    elm.sync()
    assert elm.one(Customer).role == "resident"
    assert ("after", "SubjectClosed") in elm.events()


@pytest.mark.parametrize(
    ("status", "listed", "available_on"),
    [
        ("Vacant", None, date(2027, 3, 1)),
        ("Vacant", "2027-03-10", date(2027, 3, 10)),
        ("Notice", "2027-04-01", date(2027, 4, 1)),
        ("Notice", None, None),
        ("Vacant Rented", "2027-03-10", None),
        ("Notice Rented", "2027-04-01", None),
        ("Occupied", "2026-01-01", None),
    ],
)
def test_only_an_unrented_unit_is_available(elm, status, listed, available_on):
    elm.unit.update(Status=status, AvailableOn=listed)
    elm.sync()
    unit = elm.one(Unit)
    assert (unit.available_on, unit.rent, unit.bedrooms, unit.bathrooms) == (available_on, 1850, 2, 1.5)


def test_an_imported_unit_is_linked_by_name_and_market_rent_is_never_quoted(elm):
    with elm.store.write() as db:
        db.add(Unit(id="mine", company_id="elm", property_id="court", name="5a", rent=Decimal(1), as_of=NOW))
    elm.unit.update(ListedRent=None, MarketRent="1700.00")
    elm.sync()
    assert [(u.id, u.appfolio_id, u.rent) for u in elm.rows(Unit)] == [("mine", elm.unit["Id"], None)]


def test_only_a_complete_sync_vouches_for_unchanged_units(elm):
    elm.unit["LastUpdatedAt"] = LONG_AGO
    elm.sync()
    elm.clock.move_to(hours(240))
    elm.appfolio.fail(500, "GET /showings")
    with pytest.raises(TryLater):
        elm.sync()
    assert elm.one(Unit).as_of == NOW
    elm.sync()
    assert elm.one(Unit).as_of == hours(240)


def test_what_staff_said_of_a_unit_stands_until_appfolio_changes_it(elm):
    elm.sync()
    elm.change(Unit, elm.one(Unit).id, available_on=None)
    elm.sync()
    assert elm.one(Unit).available_on is None
    elm.appfolio.edit(elm.unit, AvailableOn="2027-05-01")
    elm.sync()
    assert elm.one(Unit).available_on == date(2027, 5, 1)


def test_a_deleted_unit_stops_being_offered_at_the_daily_recount(elm, monkeypatch):
    elm.sync()
    elm.appfolio.records["units"].clear()
    monkeypatch.setattr(sync, "RECOUNT", timedelta(0))
    elm.sync()
    assert elm.one(Unit).available_on is None


def test_an_unreadable_unit_is_reported_once_and_left_to_age(elm):
    elm.sync()
    elm.appfolio.edit(elm.unit, ListedRent="call us")
    elm.appfolio.add("units", Name="6B", PropertyId=elm.court)
    elm.clock.move_to(hours(1))
    elm.sync()
    elm.sync()
    assert {unit.name: unit.as_of for unit in elm.rows(Unit)} == {"5A": NOW, "6B": hours(1)}
    assert "ListedRent" in elm.one(Alert).text


def test_a_showing_moved_in_appfolio_moves_the_tour_its_matter_and_its_reminder(elm):
    showing = booked(elm)
    assert elm.events() == []
    elm.appfolio.edit(showing, **elm.times(28))
    elm.sync()
    elm.sync()
    assert (elm.one(Tour).starts_at, elm.events()) == (hours(28), [("gate", "TourMoved")])
    assert elm.one(Outbound, kind="tour_reminder", state="queued").not_before == hours(26)
    assert elm.rows(Outbound, kind="showing", state="queued") == []


@pytest.mark.parametrize("status", ["canceled", "prospect canceled", "canceled (unconfirmed)"])
def test_a_showing_cancelled_in_appfolio_cancels_the_tour(elm, status):
    elm.appfolio.edit(booked(elm), Status=status)
    elm.sync()
    assert (elm.one(Tour).status, elm.events()) == ("cancelled", [("gate", "SubjectClosed")])
    assert elm.rows(Outbound, kind="tour_reminder", state="queued") == []


@pytest.mark.parametrize("status", ["prospect confirmed", "reschedule in progress", "cancel in progress"])
def test_a_status_that_settles_nothing_leaves_the_tour(elm, status):
    elm.appfolio.edit(booked(elm), Status=status)
    elm.sync()
    assert (elm.one(Tour).status, elm.events()) == ("booked", [])


def test_a_move_still_waiting_in_the_outbox_is_not_undone(elm):
    booked(elm)
    elm.book(26)
    elm.sync()
    assert elm.one(Tour).starts_at == hours(26)


def test_a_move_sent_while_the_old_time_was_being_read_is_not_undone(elm):
    booked(elm)
    elm.appfolio.after_answer = lambda *request: request == ("GET", "/showings") and elm.send(elm.book(26))
    elm.sync()
    assert elm.one(Tour).starts_at == hours(26)


def test_a_refused_move_stands_until_staff_move_the_showing_themselves(elm):
    showing = booked(elm)
    elm.change(Outbound, elm.book(26).id, state="failed")
    elm.sync()
    assert elm.one(Tour).starts_at == hours(26)
    elm.appfolio.edit(showing, **elm.times(28))
    elm.sync()
    assert elm.one(Tour).starts_at == hours(28)


@pytest.mark.parametrize(("wrote_at", "reminders"), [(None, 0), (NOW, 1)])
def test_a_showing_that_staff_booked_takes_its_slot_and_no_stranger_is_texted(elm, wrote_at, reminders):
    elm.change(Customer, "omar", last_message_at=wrote_at)
    lead = elm.lead()
    for start in (-24, 24):
        elm.appfolio.add("showings", LeadId=lead["Id"], UnitId=elm.unit["Id"], **elm.times(start))
    elm.sync()
    elm.sync()
    assert [(t.customer_id, t.starts_at) for t in elm.rows(Tour)] == [("omar", hours(24))]
    assert len(elm.rows(Outbound, state="queued")) == reminders


def test_a_showing_for_a_lead_that_was_over_still_takes_its_slot(elm):
    lead = elm.lead(FirstName="Ana", PhoneNumber="312-555-0177", Status="inactive")
    elm.appfolio.add("showings", LeadId=lead["Id"], UnitId=elm.unit["Id"], **elm.times(24))
    elm.sync()
    assert elm.one(Tour).customer_id == elm.one(Customer, name="Ana Diaz").id


def test_while_one_worker_syncs_the_others_stand_aside(elm):
    reading, go_on = Event(), Event()
    elm.appfolio.after_answer = lambda *request: (reading.set(), go_on.wait(20))
    with ThreadPoolExecutor() as pool:
        first = pool.submit(elm.link.sync_all)
        assert reading.wait(20)
        elm.connect().sync_all()
        go_on.set()
        first.result()
    assert [request.path for request in elm.appfolio.seen] == ["/users", "/units", "/leads", "/showings"]


def test_a_dead_workers_claim_runs_out(elm):
    with elm.store.write() as db:
        Claim("elm").hold(db, timedelta(seconds=-1))
    elm.sync()
    assert elm.one(Unit).name == "5A"
