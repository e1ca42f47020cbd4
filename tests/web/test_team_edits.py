"""An admin's forms on the Team page."""

import pytest

from clara.store.tables import Member
from tests.standins.mind import ScriptedMind
from tests.web.visitors import Visitor, parsed, words

DETAILS = "form:has([name=name])"


@pytest.fixture
def office(stage):
    return stage(mind=ScriptedMind())


@pytest.fixture
def helen(office):
    return Visitor(office, "Helen")


def page_of(office, name):
    return f"/team/{office.person(name).id}"


def record(answer):
    return {words(row.dt): words(row.dd) for row in parsed(answer).select("aside .record > div")}


def test_a_person_is_added_and_saving_details_leaves_their_phones(office, helen):
    ann = {
        "name": "Ann Lee",
        "email": "ann@juniper.example",
        "mobile": "303-555-0104",
        "days_off": ["5", "6"],
    }
    before = record(helen.submit("/team/new", "main form", **ann))
    assert (before["Mobile"], before["Days off"]) == ("(303) 555-0104", "Saturday, Sunday")

    changes = {
        "prefers": "sms",
        "role": "company_admin",
        "admin": "true",
        "aliases": "a@x.example, b@x.example",
    }
    after = record(helen.submit(page_of(office, "Ann"), DETAILS, **changes))

    assert after == before | {"Prefers": "Texts"}
    ann = office.person("Ann")
    assert (ann.role, ann.admin, ann.aliases) == ("company_admin", True, ["a@x.example", "b@x.example"])


def test_a_number_is_retired_only_once_that_is_confirmed(office, helen):
    rosa = page_of(office, "Rosa")
    confirming = helen.read(rosa).select_one("[aria-label='Retire work phone']")["href"]
    assert words(helen.read(confirming).h1) == "Retire (303) 555-0100?"
    assert office.person("Rosa").work_phone == "+13035550100"

    shown = record(helen.submit(confirming, "main form"))

    assert (shown["Mobile"], shown["Work phone"], shown["Retired"]) == (
        "(303) 555-0101",
        "None",
        "(303) 555-0100",
    )


def test_time_away_and_the_default_person_change_whom_clara_asks(office, helen):
    rosa = page_of(office, "Rosa")
    office.text("Priya", "Is there a sauna?")

    assert (
        record(helen.submit(rosa, "[action$=away]", back_on="2027-03-08"))["Away"] == "From Mar 2, back Mar 8"
    )
    assert "Ben" in [sent.to for sent in office.settle()]
    assert "Away" not in record(helen.post(f"{rosa}/back", data={"token": helen.token()}))

    helen.submit(page_of(office, "Ben"), "[action$=default]")
    assert [sent.to for sent in office.text("Omar", "Is there a gym?") if sent.to_staff] == ["Ben"]


def test_a_bounced_address_is_tried_again_only_when_an_admin_says_so(office, helen):
    ben = page_of(office, "Ben")
    with office.store.write() as db:
        db.get_one(Member, office.person("Ben").id).bad_addresses = ["ben@juniper.example"]

    assert record(helen.submit(ben, DETAILS))["Email"] == "ben@juniper.example Bounced"
    again = helen.read(ben).select_one(f"{DETAILS} [formaction]")["formaction"]
    assert record(helen.post(again, data={"token": helen.token()}))["Email"] == "ben@juniper.example"


def test_a_mistake_is_named_keeps_what_was_typed_and_changes_nothing(office, helen):
    ben, herself, before = page_of(office, "Ben"), page_of(office, "Helen"), helen.get("/team").text

    for cause, address, form, typed in [
        ("phone number", ben, "[action$=work_phone]", {"number": "555"}),
        ("already Rosa Delgado's", ben, "[action$=mobile]", {"number": "303 555 0101"}),
        ("retire it", ben, "[action$=mobile]", {"number": ""}),
        ("needs a name", ben, DETAILS, {"name": " "}),
        ("not left empty", ben, DETAILS, {"email": ""}),
        ("not an email address", ben, DETAILS, {"name": "Benjamin Okafor", "aliases": "ben"}),
        ("after today", ben, "[action$=away]", {"back_on": "2027-03-02"}),
        ("date", ben, "[action$=away]", {"back_on": "soon"}),
        ("an email address or a phone", "/team/new", DETAILS, {"name": "Ann Lee"}),
        ("only admin", herself, DETAILS, {"admin": []}),
        ("remove yourself", f"{herself}/remove", "main form", {}),
        ("default person", f"{page_of(office, 'Rosa')}/remove", "main form", {}),
    ]:
        page = parsed(helen.submit(address, form, **typed), 400)
        assert cause in page.select_one("[role=alert]").text
        for name, value in typed.items():
            assert value == [] or page.select_one(f"{form} [name={name}]")["value"] == value

    assert helen.get("/team").text == before
