"""Each service is a stand-in on loopback, apart from Dovecot, PostgreSQL and Temporal, which are real."""

import re
import sqlite3
from contextlib import closing
from datetime import datetime

from starlette.responses import PlainTextResponse

from clara.facts import Draft
from clara.minds.judgments.stuck import Stuck
from tests.engine.office import model, open_office  # noqa: F401
from tests.service.lockers import BEN, BENS_MOBILE, ROSA, ROSAS_MOBILE
from tests.standins.appfolio import SECRET, serve_appfolio
from tests.standins.http import serve_handler
from tests.standins.mail import PASSWORD, MailStandIn
from tests.standins.models import KEY, serve_model
from tests.standins.twilio import AUTH_TOKEN, TwilioStandIn


def said(output, level, part):
    return " ".join(re.findall(rf"^{level} +{part} +(.*)", output, re.MULTILINE))


def sound_verdict(call):
    return Stuck(path="ask", task="knowledge") if call.verdict == "Stuck" else Draft(sentences=())


def test_it_leads_a_newcomer_from_nothing_to_the_local_channel(clara, home):
    assert "Run `clara init`" in said(clara("doctor", "--staff", status=1), "problem", "Database")
    assert not home.exists()
    clara("init")
    assert "Run `clara import`" in said(clara("doctor", status=1), "problem", "Company")
    clara("import", home / "company.yaml")
    output = clara("doctor")
    assert "No problems found" in output and "no text is sent" in said(output, "note", "Texts")
    assert "Sam Example cannot be texted in an emergency" in said(output, "note", "Company")


def test_each_service_is_checked_and_each_fault_names_its_fix(
    clara, company_file, setenv, temporal, postgres
):
    healthy = serve_handler(lambda _: PlainTextResponse('{"engine": true}'))
    with (
        healthy as url,
        TwilioStandIn(public_url=url) as twilio,
        MailStandIn() as mail,
        serve_appfolio() as appfolio,
        serve_model("claude", sound_verdict) as claude,
    ):
        place = appfolio.add_property()
        appfolio.add("units", Name="5A", PropertyId=place)
        for address in (ROSA, BEN):
            appfolio.add("users", Email=address)
        linked = company_file.read_text().replace(
            "  name: Maple Court", f"  name: Maple Court\n  appfolio_id: {place}"
        )
        company_file.write_text(linked)
        setenv(twilio.environment() | mail.environment() | appfolio.variables())
        setenv({"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": claude.url, "CLARA_PUBLIC_URL": url})
        setenv({"CLARA_TEMPORAL_ADDRESS": temporal, "CLARA_DATABASE_URL": postgres.fresh_database()})
        clara("import", company_file)
        output = clara("doctor")
        parts = ("Database", "Temporal", "Mind", "Texts", "Email in", "Email out", "AppFolio", "Public URL")
        assert [part for part in parts if not said(output, "ok", part)] == []
        assert [call.verdict for call in claude.calls] == ["Stuck", "Draft"]
        assert (twilio.messages, mail.smtp.sent) == ([], [])
        assert {request.method for request in appfolio.seen} == {"GET"}

        setenv({"CLARA_LIMIT_MODEL_TOKENS_A_DAY": 1})
        assert "CLARA_LIMIT_MODEL_TOKENS_A_DAY" in said(clara("doctor", status=1), "problem", "Mind")

        wrong = {
            "Temporal": "CLARA_TEMPORAL_NAMESPACE",
            "Mind": "ANTHROPIC_API_KEY",
            "Texts": "CLARA_TWILIO_AUTH_TOKEN",
            "Email in": "CLARA_MAIL_PASSWORD",
            "Email out": "CLARA_MAIL_PASSWORD",
            "AppFolio": "CLARA_APPFOLIO_CLIENT_SECRET",
        }
        setenv(dict.fromkeys(wrong.values(), "mistyped-secret") | {"CLARA_LIMIT_MODEL_TOKENS_A_DAY": 10**9})
        setenv({"CLARA_TEMPORAL_NAMESPACE": "absent"})
        failing = clara("doctor", status=1)
    for part, variable in wrong.items():
        assert variable.removeprefix("CLARA_APPFOLIO_") in said(failing, "problem", part), failing
    assert not any(secret in output + failing for secret in (KEY, AUTH_TOKEN, PASSWORD, SECRET, "mistyped"))


def test_what_does_not_answer_is_named_and_stops_no_other_check(clara, setenv, closed_port):
    nowhere = f"127.0.0.1:{closed_port}"
    setenv(
        {"CLARA_DATABASE_URL": f"postgresql://clara:hush@{nowhere}/clara", "CLARA_TEMPORAL_ADDRESS": nowhere}
    )
    setenv({"CLARA_PUBLIC_URL": f"http://{nowhere}", "CLARA_MIND_URL": f"http://{nowhere}/v1"})
    setenv(
        {"CLARA_MIND_JUDGE_MODEL": "any", "CLARA_TWILIO_NUMBER": "+15125550100", "CLARA_MAIL_ADDRESS": ROSA}
    )
    output = clara("doctor", status=1)
    for part, variable in {
        "Database": "CLARA_DATABASE_URL",
        "Temporal": "CLARA_TEMPORAL_ADDRESS",
        "Public URL": "CLARA_PUBLIC_URL",
        "Mind": "CLARA_MIND_URL",
        "Texts": "CLARA_TWILIO_ACCOUNT_SID",
        "Email out": "CLARA_MAIL_PROVIDER",
    }.items():
        assert variable in said(output, "problem", part), output
    assert "hush" not in output


def test_a_database_that_this_version_cannot_use_is_named(clara, imported, home):
    with closing(sqlite3.connect(home / "clara.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "A newer Clara" in said(clara("doctor", status=1), "problem", "Database")
    assert "newer Clara" in clara("team", "list", status=2)
    (home / "clara.db").write_text("Not a database." * 100)
    assert "Restore a backup" in said(clara("doctor", status=1), "problem", "Database")
    assert "not a database" in clara("team", "list", status=2)


def test_a_deadline_that_nothing_has_acted_on_is_a_problem(clara, open_stage):
    office = open_stage(start=datetime(2026, 1, 5, 10))
    office.text("Priya", "How much is the garage?")
    assert "clara restart-timers" in said(clara("doctor", status=1), "problem", "Database")


def test_staff_are_introduced_once_and_each_reply_is_reported(clara, open_office, setenv):  # noqa: F811
    office = open_office()
    config = office.clara.config
    setenv({"CLARA_HOME": config.home, "CLARA_TEMPORAL_ADDRESS": config.temporal_address})
    assert "Rosa Delgado, email: waiting to go" in said(clara("doctor", "--staff"), "note", "Staff")
    office.settle()
    assert "Ben Okafor, email: sent, with no reply yet" in said(clara("doctor", "--staff"), "note", "Staff")
    office.settle()
    (to_rosa,), (to_ben,) = office.mail.sent_to(ROSA), office.mail.sent_to(BEN)
    assert [len(office.twilio.texts_to(number)) for number in (ROSAS_MOBILE, BENS_MOBILE)] == [1, 1]

    office.mail.reply(to_rosa, "thanks")
    office.mail.reply(to_ben, "thanks", authenticated=False)
    office.poll()
    office.text(ROSAS_MOBILE, "thanks")
    output = clara("doctor", "--staff", status=1)
    fine = "Rosa Delgado, email: the reply came back authenticated. Rosa Delgado, text: they replied."
    assert said(output, "ok", "Staff") == fine
    assert "Ben Okafor, email: the reply came back unauthenticated" in said(output, "problem", "Staff")
    assert "A2P 10DLC" in said(output, "note", "Staff")

    office.twilio.landlines.add(BENS_MOBILE)
    clara("doctor", "--staff", "--again")
    office.settle()
    assert len(office.mail.sent_to(ROSA)) > 1
    assert "Ben Okafor, text: not delivered" in said(clara("doctor", "--staff", status=1), "problem", "Staff")
