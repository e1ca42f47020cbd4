"""`clara export-scenario` and `clara reread`, on a store that holds a conversation."""

import json
from contextlib import closing
from datetime import timedelta

import pytest
import yaml

from clara.config import Config
from clara.imports.company_file import read_company
from clara.minds.judgments.context import MatterView
from clara.minds.judgments.reader import Reading, StaffMessage
from clara.store.database import Store
from clara.store.tables import Customer, Inbound, Outbound, Policy, Property
from tests.standins.models import serve_model
from tests.store.rows import NOW, add_company, add_matter

ASKED = "omar here, is there a bike room at Elm Court? Yolanda Pruitt said so. I'm on 312.555.0101"
NOTE = "Ask Maria, or his aunt Bea (bea@post.test, 9 Quarry Lane)"
ANSWER = "Hi Clara,\n\nTell Mr. Diaz it's $15 a month.\n\nDana"


def said(db, name, thread, text, minutes, **more):
    at = NOW + timedelta(minutes=minutes)
    db.add(Inbound(id=name, company_id="elm", thread=thread, text=text, at=at, state="done", **more))


def replied(db, name, text, minutes, outcome, channel="sms"):
    matter = MatterView(id="bikes", customer="Omar", customer_role="prospect", asked=ASKED, path="ask")
    message = StaffMessage(matter=matter, author="Dana", channel=channel, text=text)
    read = {"message": message.model_dump(mode="json"), "reading": Reading(outcome=outcome).model_dump()}
    said(db, name, "staff:dana", text, minutes, channel=channel, matter_id="bikes", data={"read": read})


def taught(db, text, minutes):
    at = NOW + timedelta(minutes=minutes)
    db.add(Policy(id=text, company_id="elm", property_id="court", text=text, source="staff", taught_at=at))


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("CLARA_HOME", str(tmp_path))
    monkeypatch.delenv("CLARA_DATABASE_URL", raising=False)
    with closing(Store(Config().store_url)) as store:
        store.migrate()
        add_company(store)
        with store.write() as db:
            db.get_one(Property, "court").address = "77 Wabash Crossing, Chicago, IL"
            db.add(Customer(id="yolanda", company_id="elm", name="Yolanda Pruitt", mobile="+13125550177"))
            add_matter(db, "bikes")
            taught(db, "Mail goes to 77 Wabash Crossing.", -60)
            taught(db, "The bike room is $15 a month.", 90)
            said(db, "asked", "customer:omar", ASKED, 0)
            said(db, "other", "customer:yolanda", "My rent will be late", 5)
            said(db, "unrelated", "staff:dana", "I am out on Friday", 6)
            ask = {"audience": "staff", "kind": "ask", "channel": "email", "at": NOW, "not_before": NOW}
            db.add(Outbound(id="a", key="a", company_id="elm", thread="staff:dana", matter_id="bikes", **ask))
        with store.write() as db:
            replied(db, "note", NOTE, 30, "note", "email")
            replied(db, "answer", ANSWER, 90, "unclear", "email")
        yield store


def test_an_export_holds_one_conversation_and_nobodys_details(clara, store, tmp_path):
    out = tmp_path / "out"
    assert clara("export-scenario", "(312) 555-0101", out, "--name", "Bea").code == 0
    scenario, company = (
        yaml.safe_load((out / "scenario.yaml").read_text()),
        read_company(out / "company.yaml"),
    )
    assert scenario["start"] == "2027-03-01 09:00"
    asked, wait, _, _, answer = scenario["steps"]
    (omar,), dana = company.properties[0].customers, company.default_person
    first, last = omar.name.split()
    assert asked["from"] == first
    assert asked["sms"].startswith(f"{first} here, is there a bike room at {company.properties[0].name}?")
    assert asked["sms"].endswith(omar.mobile[-4:])
    assert wait == {"wait": "30m"}
    assert answer == {"from": dana, "re": first, "email": ANSWER.replace("Diaz", last).replace("Dana", dana)}
    assert company.properties[0].knowledge == [f"Mail goes to {company.properties[0].address}."]

    written = "".join(path.read_text() for path in out.iterdir()).lower()
    real = "omar diaz dana maria yolanda pruitt bea elm 312 wabash quarry post.test"
    assert [word for word in real.split() if word in written] == []


def test_an_export_says_what_stops_it(clara, store, tmp_path):
    with store.write() as db:
        db.add(Customer(id="omar2", company_id="elm", name="Lee Diaz", email="lee@post.test"))
    (tmp_path / "company.yaml").write_text("mine")
    assert "2 customers fit 'diaz'" in clara("export-scenario", "diaz", tmp_path).err
    assert "No customer has" in clara("export-scenario", "Zed", tmp_path).err
    assert "has never written" in clara("export-scenario", "Lee@post.test", tmp_path).err
    assert "already exists" in clara("export-scenario", "omar diaz", tmp_path).err
    assert (tmp_path / "company.yaml").read_text() == "mine"


def test_reread_lists_only_what_changed_and_writes_nothing(clara, store, monkeypatch):
    def everything():
        with closing(store.engine.raw_connection()) as connection:
            return list(connection.driver_connection.iterdump())

    before = everything()
    with serve_model("claude", lambda call: Reading(outcome="note", why="For Clara.")) as claude:
        for name, value in {**claude.reach(), "clara_mind_retries": "0"}.items():
            monkeypatch.setenv(name.upper(), value)
        as_json, in_words = clara("reread", "--json"), clara("reread")
        claude.fail_always(500)
        down = clara("reread")
    change = json.loads(as_json.out)
    assert (change["id"], change["was"], change["now"]) == (
        "answer",
        {"outcome": "unclear"},
        {"outcome": "note"},
    )
    assert 'outcome: "unclear" -> "note"' in in_words.out
    assert (in_words.code, "1 of 2 changed" in in_words.err) == (0, True)
    assert (down.code, down.out, "2 could not be read" in down.err) == (1, "", True)
    assert everything() == before
