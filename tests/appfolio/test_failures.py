"""Signing in, rate limits and each failure that AppFolio documents."""

import httpx
import pytest

from clara.appfolio import pace
from clara.appfolio.pace import LIMITS
from clara.channels.sender import Refused, TryLater
from clara.store.tables import Alert, Company, Customer, Unit
from tests.standins import appfolio as contract
from tests.standins.http import free_port
from tests.store.rows import HOURS


def statuses(elm):
    return [request.status for request in elm.appfolio.seen]


def test_oauth_keeps_its_token_until_appfolio_drops_it(elm):
    elm.connect(DATABASE_ID=contract.DATABASE_ID)
    elm.sync()
    assert len(elm.appfolio.tokens) == 1
    elm.appfolio.tokens.clear()
    elm.send(elm.hand_off())
    assert (len(elm.appfolio.tokens), statuses(elm).count(401), len(elm.appfolio.notes)) == (1, 1, 1)


@pytest.mark.parametrize(
    "wrong",
    [
        {"CLIENT_SECRET": "mistyped"},
        {"DEVELOPER_ID": "mistyped"},
        {"DATABASE_ID": "mistyped"},
        {"DATABASE_ID": contract.DATABASE_ID, "CLIENT_SECRET": "mistyped"},
    ],
)
def test_wrong_credentials_are_named_and_never_quoted(elm, wrong):
    [problem] = elm.connect(**wrong).check()
    assert "CLARA_APPFOLIO_CLIENT_ID" in problem and "mistyped" not in problem
    with pytest.raises(Refused, match="does not accept Clara's credentials"):
        elm.send(elm.hand_off())


@pytest.mark.parametrize("status", [409, 500, 503, 533])
def test_a_passing_failure_is_tried_again(elm, status):
    row = elm.hand_off()
    elm.appfolio.fail(status, "PATCH")
    with pytest.raises(TryLater):
        elm.send(row)
    elm.send(row)
    assert (elm.appfolio.all("leads")[0]["AssignedUserId"], len(elm.appfolio.notes)) == (elm.dana["Id"], 1)


@pytest.mark.parametrize(
    ("status", "why"),
    [(400, "HTTP 400"), (403, "permission"), (404, "HTTP 404"), (422, "HTTP 422"), (701, "switched off")],
)
def test_a_lasting_failure_is_refused_in_plain_words(elm, status, why):
    elm.appfolio.fail(status, "PATCH")
    with pytest.raises(Refused, match=why):
        elm.send(elm.hand_off())


def test_a_read_only_plan_syncs_and_refuses_writes(elm):
    elm.appfolio.read_only = True
    elm.sync()
    assert elm.one(Unit).name == "5A"
    with pytest.raises(Refused, match="permission"):
        elm.send(elm.book(24))


def test_a_timeout_is_tried_again_and_replayed(elm):
    row = elm.hand_off()
    elm.appfolio.fail(200, "POST /leads/", done=True, stall=1.5)
    with pytest.raises(TryLater, match="Timeout"):
        elm.connect(TIMEOUT="1").perform(row)
    elm.connect(TIMEOUT="30").perform(row)
    assert (elm.appfolio.seen[-1].replayed, len(elm.appfolio.notes)) == (True, 1)


def test_nothing_listening_is_tried_again(elm):
    with pytest.raises(TryLater, match="did not answer"):
        elm.connect(URL=f"http://127.0.0.1:{free_port()}").perform(elm.hand_off())


@pytest.mark.parametrize(
    "page", ["<html>Sign in</html>", "{}", '{"data": [1]}', '{"data": [], "next_page_path": "/units?again"}']
)
def test_an_answer_that_is_not_a_list_is_not_taken_for_an_empty_one(elm, page):
    elm.sync()
    elm.appfolio.fail(200, "GET /units", page=page, times=2)
    with pytest.raises(TryLater):
        elm.sync()
    assert elm.one(Unit).available_on


def test_clara_stays_under_the_rate_limit(elm, monkeypatch):
    monkeypatch.setattr(pace, "LIMITS", LIMITS)
    elm.appfolio.limits, elm.appfolio.page_caps["leads"] = contract.LIMITS, 1
    for number in range(7):
        elm.lead(PhoneNumber=f"312-555-011{number}")
    elm.sync()
    assert statuses(elm) == [200] * 10


def test_a_short_429_is_waited_out(elm):
    elm.appfolio.limits = ((3, 1),)
    elm.appfolio.fail(429, "GET /users", headers={"Retry-After": "0.05"})
    elm.sync()
    assert statuses(elm)[:2] == [429, 200]
    assert elm.one(Unit).name == "5A"


def test_a_long_429_is_left_to_the_outbox_and_nothing_is_sent_meanwhile(elm):
    row = elm.hand_off()
    elm.appfolio.fail(429, headers={"Retry-After": "1800"})
    for _ in range(2):
        with pytest.raises(TryLater) as later:
            elm.send(row)
        assert 1700 < later.value.seconds <= 1800
    assert statuses(elm) == [429]


def test_maintenance_alerts_nobody_and_loses_nothing(elm):
    elm.sync()
    lead = elm.lead()
    elm.appfolio.maintenance = True
    elm.link.sync_all()
    with pytest.raises(TryLater, match="maintenance") as later:
        elm.send(elm.hand_off())
    assert (later.value.seconds, elm.rows(Alert)) == (300, [])
    elm.appfolio.maintenance = False
    elm.link.sync_all()
    assert elm.one(Customer).appfolio_id == lead["Id"]


def test_a_disabled_integration_alerts_once_for_each_outage(elm):
    counts = []
    for disabled in (True, True, False, True, True):
        elm.appfolio.disabled = disabled
        elm.link.sync_all()
        counts.append(len(elm.rows(Alert)))
    assert counts == [1, 1, 1, 2, 2]
    assert "enable it again" in elm.rows(Alert)[0].text


def test_one_companys_fault_does_not_stop_the_next(elm):
    with elm.store.write() as db:
        db.add(
            Company(id="ash", name="Ash Living", hours=HOURS.model_dump(mode="json"), default_member_id="x")
        )
    ash = elm.appfolio.variables("ASH_") | {"ASH_COMPANY": "ash living", "ASH_CLIENT_SECRET": "mistyped"}
    elm.connect(COMPANY="Elm Homes", **ash).sync_all()
    assert (elm.one(Alert).company_id, elm.one(Unit).company_id) == ("ash", "elm")
    assert "CLARA_APPFOLIO_ASH_CLIENT_ID" in elm.one(Alert).text


def test_the_stand_in_holds_a_careless_client_to_the_contract(elm):
    lead, headers = elm.lead(), {"X-AppFolio-Developer-ID": contract.DEVELOPER_ID, "Idempotency-Key": "one"}
    signed = {"auth": (contract.CLIENT_ID, contract.SECRET), "headers": headers}
    with httpx.Client(base_url=f"{elm.appfolio.url}/api/v0", **signed) as http:
        http.get("/leads")
        http.post("/leads", json={"FirstName": "Omar"})
        http.post(f"/leads/{lead['Id']}/notes", json={"Body": "The lead's id is not the card's."})
        for user_id in (elm.dana["Id"], None):
            http.patch(f"/leads/{lead['Id']}", json={"AssignedUserId": user_id})
        elm.appfolio.limits = ((5, 60),)
        http.get("/leads")
    assert statuses(elm) == [400, 400, 404, 200, 422, 429]
