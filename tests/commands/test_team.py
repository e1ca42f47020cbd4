import json

import pytest

from tests.service.lockers import BEN, ROSA, ROSAS_DESK, ROSAS_MOBILE


@pytest.fixture
def team(clara):
    return lambda: {
        each["name"]: each for each in map(json.loads, clara("team", "list", "--json").splitlines())
    }


def test_a_person_is_added_last_and_each_edit_changes_only_what_it_names(clara, imported, team):
    clara("team", "add", "Helen Marsh", "--role", "property_manager", "--email", "Helen@Staff.example")
    clara("team", "edit", "helen", "--mobile", "(512) 555-0103", "--prefers", "text", "--days-off", "sat-sun")
    clara("team", "edit", "helen@staff.example", "--work-phone", ROSAS_DESK, "--alias", "hm@staff.example")
    assert list(team()) == ["Rosa Delgado", "Ben Okafor", "Helen Marsh"]
    assert team()["Helen Marsh"].items() >= {
        "role": "property_manager",
        "email": "helen@staff.example",
        "aliases": ["hm@staff.example"],
        "mobile": "+15125550103",
        "work_phone": ROSAS_DESK,
        "prefers": "text",
        "days_off": ["Saturday", "Sunday"],
    }.items()  # fmt: skip
    clara("team", "edit", "Helen", "--alias", "none", "--days-off", "none")
    assert (team()["Helen Marsh"]["aliases"], team()["Helen Marsh"]["days_off"]) == ([], [])
    assert "Rosa Delgado (leasing agent, default person)" in clara("team", "list")


def test_a_mistake_is_named_and_changes_nothing(clara, imported, team):
    before = team()
    for cause, *arguments in [
        ("needs an email address or a phone", "add", "Ann Lee", "--role", "leasing_agent"),
        ("already Ben Okafor's", "add", "Ann Lee", "--role", "leasing_agent", "--email", BEN),
        ("already on the team", "add", "ben okafor", "--role", "leasing_agent", "--email", "b@staff.example"),
        ("not an email address", "edit", "Ben", "--name", "Benjamin Okafor", "--email", "ben"),
        ("already Rosa Delgado's", "edit", "Ben", "--mobile", ROSAS_MOBILE),
        ("--days-off", "edit", "Ben", "--days-off", "someday"),
        ("Nothing to change", "edit", "Ben", "--mobile", ""),
        ("Rosa Delgado, Ben Okafor", "edit", "Zed", "--admin"),
        ("not one of Ben Okafor's numbers", "retire", "Ben", ROSAS_MOBILE),
        ("after today", "away", "Ben", "--until", "2020-01-01"),
        ("--until DAY or --back", "away", "Ben"),
        ("a company must have one", "remove", "Rosa"),
        ("--company", "list", "--company", "Oak Homes"),
    ]:
        assert cause in clara("team", *arguments, status=2)
    assert team() == before


def test_a_company_with_no_default_person_is_refused(clara, company_file):
    company_file.write_text(company_file.read_text().replace("default_person: Rosa Delgado\n", ""))
    assert "default_person" in clara("import", company_file, status=2)
    assert "No company is set up" in clara("team", "list", status=2)


def test_a_retired_number_is_not_staff_and_no_import_brings_it_back(clara, office, company_file, team, mind):
    clara("team", "retire", "Rosa", "512-555-0101")
    clara("import", company_file)
    rosa = team()["Rosa Delgado"]
    assert (rosa["mobile"], rosa["work_phone"], rosa["retired"]) == (None, ROSAS_DESK, [ROSAS_MOBILE])
    office.text(ROSAS_MOBILE, mind.asks("teach", "The garage is free."))
    assert "garage" not in clara("knowledge", "list")
    assert [matter.customer for matter in office.matters()] == ["(512) 555-0101"]


def test_removing_a_member_moves_their_matters_and_the_customer_is_still_answered(clara, office, mind, team):
    office.text("Priya", "How much is the garage?")
    clara("team", "default", "Ben")
    assert "Open matters to pass on: 1" in clara("team", "remove", ROSA)
    (ask,) = office.settle()
    assert ask.to == "Ben" and "How much is the garage?" in ask.text
    assert {name: each["open_matters"] for name, each in team().items()} == {"Ben Okafor": 1}
    sent = office.email("Ben", mind.answer("The garage is $95 a month."), re="Priya")
    assert [message.to for message in sent if "$95" in message.text] == ["Priya", "Ben"]


def test_what_waits_on_someone_marked_away_moves_on_and_they_are_asked_again_once_back(clara, office):
    office.text("Priya", "How much is the garage?")
    assert "2099-01-04" in clara("team", "away", "Rosa", "--until", "2099-01-04")
    assert [message.to for message in office.settle()] == ["Ben"]
    assert "away" not in clara("team", "away", "Rosa", "--back")
    office.text("Omar", "Is there storage?")
    assert [matter.owner for matter in office.matters()] == ["Ben", "Rosa"]
