"""Twilio's webhooks, health and metrics, over HTTP and behind a proxy that changes the address."""

from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from pydantic import SecretStr

from clara.store.tables import Customer, Inbound
from tests.engine.office import PUBLIC_URL, model, office, open_office  # noqa: F401
from tests.service.lockers import PRIYA, ROSAS_DESK, ROSAS_MOBILE, question
from tests.standins.postgres import postgres  # noqa: F401
from tests.standins.twilio import NUMBER, signature

# ruff: noqa: F811

TEXT = {"MessageSid": "SM1", "From": PRIYA, "To": NUMBER, "Body": question(1)}
HOOKS = ("sms", "status", "voice", "voice/screen", "voice/accept", "voice/ended")


def twiml(response):
    assert response.status_code == 200
    return ElementTree.fromstring(response.text)


def test_only_what_twilio_signed_for_the_public_address_is_taken(office):
    for hook in HOOKS:
        path = f"/twilio/{hook}"
        assert office.request("POST", path, data=TEXT).status_code == 403
        assert office.twilio.post(PUBLIC_URL + path, TEXT, token="another").status_code == 403
    for signed in (
        signature(f"{office.twilio.forward_to}/twilio/sms", TEXT),
        signature(f"{PUBLIC_URL}/twilio/sms", TEXT | {"Body": "Something else"}),
        "é".encode(),
    ):
        headers = {"X-Twilio-Signature": signed}
        assert office.request("POST", "/twilio/sms", data=TEXT, headers=headers).status_code == 403
    assert office.request("POST", "/twilio/sms", data={"Body": "x" * 1_100_000}).status_code == 413
    assert office.twilio.post(f"{PUBLIC_URL}/twilio/sms", {"Body": "Hello"}).status_code == 400
    assert office.twilio.text_in(PRIYA, "Hello", to="+15125550000").status_code == 404
    assert "No one company has the number" in office.alerts()
    assert office.rows(Inbound) == []

    for _ in range(2):
        assert office.twilio.post(f"{PUBLIC_URL}/twilio/sms", TEXT).status_code == 200
        assert len(office.rows(Inbound)) == 1
    for path in ("/docs", "/redoc", "/openapi.json", "/metrics"):
        assert office.request("GET", path).status_code in (403, 404)


def test_without_a_twilio_account_nothing_is_taken_and_metrics_need_no_token_on_this_machine(open_office):
    office = open_office(twilio=False, config={"public_url": ""})
    headers = {"X-Twilio-Signature": signature(f"{office.clara.config.base_url}/twilio/sms", TEXT, token="")}
    assert office.request("POST", "/twilio/sms", data=TEXT, headers=headers).status_code == 403
    assert office.request("GET", "/metrics").status_code == 200


def test_a_database_outage_is_not_acknowledged_and_twilios_retry_is(open_office, postgres):
    url = postgres.fresh_database()
    office, name = open_office(config={"database_url": SecretStr(url)}), url.rpartition("/")[2]
    assert office.request("GET", "/readyz").json() == {"engine": True, "database": True, "temporal": True}
    with postgres.connect() as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        assert office.twilio.text_in(PRIYA, question(1), sid="SM1").status_code == 503
        assert office.request("GET", "/readyz").status_code == 503
        assert office.request("GET", "/healthz").status_code == 200
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert len(office.text(PRIYA, question(1), sid="SM1")) == 1

    strangers = [f"+1512555016{number}" for number in range(5)]
    at_once = [(number, f"SM{number}{copy // 2}") for number in strangers for copy in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda text: office.twilio.text_in(text[0], question(1), sid=text[1]), at_once)
    assert {answer.status_code for answer in answers} == {200}
    for number in strangers:
        assert (len(office.rows(Customer, mobile=number)), len(office.rows(Inbound, address=number))) == (
            1,
            2,
        )


def test_a_call_counts_as_answered_only_when_a_person_takes_it(office):
    call = {"CallSid": "CA1", "From": PRIYA, "To": NUMBER}
    dial = twiml(office.twilio.call_in(PRIYA, sid="CA1")).find("Dial")
    assert dial.find("Number").text == ROSAS_DESK
    gather = twiml(office.twilio.post(dial.find("Number").get("url"), call)).find("Gather")
    assert twiml(office.twilio.post(gather.get("action"), call | {"Digits": "1"})).find("Hangup") is None
    assert twiml(office.twilio.post(gather.get("action"), call | {"Digits": "2"})).find("Hangup") is not None

    def ended(sid, status, **fields):
        form = call | {"CallSid": sid, "DialCallStatus": status, **fields}
        return twiml(office.twilio.post(dial.get("action"), form)).findtext("Say", "")

    assert ended("CA1", "completed", DialBridged="true") == ""
    ended("CA2", "no-answer", From=ROSAS_MOBILE)
    assert "call you back" not in ended("CA3", "no-answer", From="+266696687")
    assert office.rows(Inbound) == []

    assert "call you back" in ended("voicemail", "completed", DialBridged="false")
    for _ in range(2):
        ended("hung up", "canceled", CallStatus="completed")
    office.settle()
    assert len(office.rows(Inbound, kind="missed_call")) == 2
    assert office.states() == ["human_owned"]
    assert len(office.twilio.texts_to(PRIYA)) == 1


def test_with_no_number_to_ring_every_call_is_a_missed_call(open_office):
    office = open_office(phones=False)
    assert twiml(office.twilio.call_in(PRIYA)).find("Dial") is None
    office.settle()
    assert "missed your call" in office.twilio.texts_to(PRIYA)[0]


def test_metrics_take_the_token_and_name_nobody(open_office):
    office = open_office(config={"metrics_token": SecretStr("for-prometheus")})
    office.ask(7)
    office.request("GET", "/nowhere/a-secret-link")
    assert office.request("GET", "/metrics", headers={"Authorization": "Bearer other"}).status_code == 403
    metrics = office.request("GET", "/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
    assert 'clara_open_matters{state="waiting_on_staff"} 1.0' in metrics
    assert 'clara_request_seconds_count{route="/twilio/sms",status="200"}' in metrics
    for private in ("Priya", PRIYA, "Rosa", "Maple", "locker", "a-secret-link"):
        assert private not in metrics
