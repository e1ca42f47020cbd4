"""Hand-offs and tours reach AppFolio, once."""

import pytest

from clara.appfolio.link import AppFolioLink
from clara.channels.sender import Refused, TryLater
from clara.store.tables import Customer, Member, Tour


def test_a_hand_off_creates_the_lead_assigns_it_and_notes_the_guest_card(elm):
    lead_id = elm.send(elm.hand_off())
    [lead] = elm.appfolio.all("leads")
    assert (lead["FirstName"], lead["LastName"], lead["AssignedUserId"]) == ("Omar", "Diaz", elm.dana["Id"])
    assert elm.appfolio.notes == [(lead["GuestCardId"], "Omar wants a call.")]
    assert lead_id == lead["Id"] == elm.one(Customer).appfolio_id


def test_the_card_follows_the_matter_there_and_back(elm):
    elm.maria["UserRole"] = "Leasing Agent"
    for member_id, user in (("dana", elm.dana), ("maria", elm.maria), ("dana", elm.dana)):
        elm.send(elm.hand_off(member_id))
        assert [lead["AssignedUserId"] for lead in elm.appfolio.all("leads")] == [user["Id"]]


def test_a_late_retry_does_not_take_the_card_back(elm):
    elm.maria["UserRole"] = "Leasing Agent"
    first, second = elm.hand_off("dana"), elm.hand_off("maria")
    elm.send(second)
    elm.send(first)
    assert elm.appfolio.all("leads")[0]["AssignedUserId"] == elm.maria["Id"]


def test_an_assignee_who_is_no_leasing_agent_is_refused_and_the_note_still_goes(elm):
    with pytest.raises(Refused, match="only to its Leasing Agents, and Maria is not one") as refusal:
        elm.send(elm.hand_off("maria"))
    assert not refusal.value.bad_address
    assert len(elm.appfolio.notes) == 1


def test_an_assignee_with_no_user_is_refused_until_an_alias_matches(elm):
    elm.dana["Email"] = "d.reyes@elm.example"
    with pytest.raises(Refused, match="No AppFolio user has Dana's email"):
        elm.send(elm.hand_off())
    elm.change(Member, "dana", aliases=["d.reyes@elm.example"])
    elm.send(elm.hand_off())
    assert elm.appfolio.all("leads")[0]["AssignedUserId"] == elm.dana["Id"]


def test_a_lead_that_appfolio_already_has_is_not_doubled(elm):
    lead = elm.lead()
    assert elm.send(elm.hand_off()) == lead["Id"]
    assert elm.appfolio.all("leads") == [lead]


def test_a_texter_with_no_name_does_not_overwrite_the_name_on_their_card(elm):
    lead = elm.lead()
    elm.change(Customer, "omar", name="")
    assert elm.send(elm.hand_off()) == lead["Id"]
    assert (lead["FirstName"], lead["LastName"]) == ("Omar", "Diaz")


def test_the_stand_in_for_a_missing_name_never_comes_back_as_one(elm):
    elm.change(Customer, "omar", name="")
    elm.send(elm.hand_off())
    elm.sync()
    assert elm.appfolio.all("leads")[0]["LastName"] == "(unknown)"
    assert elm.one(Customer).name == ""


def test_a_lead_merged_away_is_found_again(elm):
    elm.change(Customer, "omar", appfolio_id="7d1c6a0e-0000-4000-8000-00000000dead")
    lead = elm.lead()
    assert elm.send(elm.hand_off()) == lead["Id"] == elm.one(Customer).appfolio_id


def test_a_note_over_the_limit_is_cut(elm):
    elm.send(elm.hand_off(note="é" * 70_000))
    assert len(elm.appfolio.notes[0][1]) == 65_535


@pytest.mark.parametrize("step", ["POST /leads", "GET /leads", "PATCH /leads", "POST /leads/"])
def test_an_answer_lost_at_any_step_doubles_nothing(elm, step):
    row = elm.hand_off()
    elm.appfolio.fail(500, step, done=True)
    with pytest.raises(TryLater):
        elm.send(row)
    elm.send(row)
    assert [lead["AssignedUserId"] for lead in elm.appfolio.all("leads")] == [elm.dana["Id"]]
    assert len(elm.appfolio.notes) == 1


def test_a_company_with_no_account_has_nothing_to_do(elm):
    assert AppFolioLink(elm.store, elm.clock, []).perform(elm.hand_off()) == ""
    assert elm.appfolio.seen == []


def test_a_tour_is_booked_moved_and_cancelled_as_one_showing(elm):
    elm.sync()
    showing_id = elm.send(elm.book(24))
    [showing] = elm.appfolio.all("showings")
    assert showing_id == showing["Id"] == elm.one(Tour).appfolio_id
    assert showing.items() >= {**elm.times(24), "UnitId": elm.unit["Id"]}.items()
    elm.send(elm.book(26))
    assert showing.items() >= elm.times(26).items()
    elm.send(elm.cancel())
    assert [showing["Status"] for showing in elm.appfolio.all("showings")] == ["canceled"]


def test_a_tour_cancelled_before_it_was_sent_makes_no_showing(elm):
    elm.sync()
    rows = [elm.book(24), elm.cancel()]
    assert [elm.send(row) for row in rows] == ["", ""]
    assert elm.appfolio.all("showings") == []


@pytest.mark.parametrize("synced_between", [False, True])
def test_a_showing_made_unheard_is_moved_rather_than_doubled(elm, synced_between):
    elm.sync()
    booked = elm.book(24)
    elm.appfolio.fail(503, "POST /showings", done=True)
    with pytest.raises(TryLater):
        elm.send(booked)
    moved = elm.book(26)
    if synced_between:
        elm.sync()
    elm.send(booked)
    elm.send(moved)
    assert [showing["StartAt"] for showing in elm.appfolio.all("showings")] == [elm.times(26)["StartAt"]]
    assert len(elm.rows(Tour)) == 1


def test_a_showing_waits_for_the_first_sync_and_is_refused_if_there_is_no_unit(elm):
    elm.appfolio.records["units"].clear()
    row = elm.book(24)
    with pytest.raises(TryLater, match="units have not been read"):
        elm.send(row)
    elm.sync()
    with pytest.raises(Refused, match="lists none at Elm Court"):
        elm.send(row)
