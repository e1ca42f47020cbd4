"""The playground's routes, on the real engine."""

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient

from clara.harness.replay import SAMPLES
from clara.harness.stage import staged
from clara.web.playground import guide
from clara.web.playground.routes import make_playground
from clara.web.server import make_app
from tests.conftest import TUESDAY_MORNING
from tests.standins.mind import ScriptedMind

HERE = "http://127.0.0.1:8123"


@pytest.fixture(scope="module")
def office(temporal):
    options = {"mind": ScriptedMind("bike"), "temporal": temporal, "public_url": HERE}
    with staged(SAMPLES / "company.yaml", TUESDAY_MORNING, **options) as stage:
        yield stage


@pytest.fixture
def visitor(office):
    return visitor_to(office)


def visitor_to(office):
    return TestClient(make_playground(office, 8123), base_url=HERE, headers={"Origin": HERE})


def part(response, selector):
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "lxml").select_one(selector)


def test_the_guides_own_messages_play_the_whole_loop_with_the_embedded_model(stage):
    visitor = visitor_to(stage(public_url=HERE))
    shown = visitor.get("/")
    for step in guide.STEPS:
        assert step in part(shown, "#guide [aria-current]").text
        form = part(shown, "#guide form")
        shown = visitor.post(form["action"], data={"words": form.button["value"]})

    assert "She remembered" in part(shown, "#guide").text
    assert "$95" in part(shown, "#phone").text
    assert "doubt" not in part(visitor.get("/"), "#phone").text


def test_staff_can_answer_an_older_email_and_the_clock_brings_the_other_ones_reminder(visitor, office):
    theo, dana = (office.person(name).id for name in ("Theo", "Dana"))
    shown = visitor.post(f"/customer?customer={theo}", data={"words": "Is there a bike storage room?"})
    older = part(shown, "#inbox > :last-child .from a")["href"]
    visitor.post(f"/customer?customer={dana}", data={"words": "Which day is recycling picked up?"})

    action = part(visitor.get(older), "#staff-form")["action"]
    answer = office.clara.desk.mind.answer("There is a bike storage room in the basement.")
    shown = visitor.post(action, data={"words": answer})
    assert "basement" in part(shown, "#phone").text

    shown = visitor.post("/clock")
    assert "Dana is still waiting" in part(shown, "#inbox > :last-child").text
    assert "2:0" in part(shown, "#clock time").text


def test_a_strangers_markup_stays_text(visitor):
    shown = visitor.post("/customer?customer=new", data={"words": "<img src=x> is there a sauna?"})

    assert "<img src=x>" in part(shown, "#phone").text
    assert part(shown, "main img") is None
    assert "(720) 555-0150" in part(shown, "#customer-head [selected]").text


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {"Host": "elsewhere.example:8123"}],
)
def test_another_site_cannot_play(visitor, office, headers):
    before = office.clock.now()

    assert visitor.post("/clock", data={"minutes": "60"}, headers=headers).status_code == 403
    assert office.clock.now() == before


def test_another_sites_name_cannot_read_it(visitor):
    assert visitor.get("/", headers={"Host": "elsewhere.example:8123"}).status_code == 403


@pytest.mark.parametrize(
    ("path", "form", "cause"),
    [
        ("/customer", {"words": "  "}, "Write a message"),
        ("/clock", {"minutes": "-5"}, "whole minutes"),
        ("/clock", {"minutes": "9" * 40}, "a year at most"),
    ],
)
def test_bad_input_is_told_its_cause(visitor, path, form, cause):
    refused = visitor.post(path, data=form)

    assert (refused.status_code, cause in refused.text) == (400, True)


def test_the_real_server_has_no_playground(office):
    served = TestClient(make_app(office.clara), follow_redirects=False)

    assert {served.post(path).status_code for path in ("/customer", "/staff", "/clock", "/call")} == {404}
    assert served.get("/playground/playground.js").status_code == 404
