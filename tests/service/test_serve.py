"""`clara serve` from outside: signed webhooks in, Dovecot and SMTP on loopback, a Twilio stand-in out.

The mind is the embedded one.
"""

import signal
import socket
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest

from clara.imports.company_file import import_company, read_company
from clara.store.database import Store
from tests.service.lockers import OMAR, PRIYA, PROMISE, ROSA, company_file
from tests.service.processes import Process, have_ended
from tests.standins.http import free_port, wait_until
from tests.standins.mail import PASSWORD, MailStandIn, text_of
from tests.standins.twilio import AUTH_TOKEN, NUMBER, TwilioStandIn

PUBLIC_URL = "https://clara.maple.example"
ASKED = "How much does a garage space cost?"
ANSWER = "A garage space is $95 a month."
PATIENCE = 120


@pytest.fixture
def installed(tmp_path):
    """Call it with the company's settings. Nothing is running yet."""
    with ExitStack() as stack:

        def install(**settings):
            home, port = tmp_path / "home", free_port()
            home.mkdir()
            with closing(Store(f"sqlite:///{home}/clara.db")) as store:
                store.migrate()
                with store.write() as db:
                    import_company(
                        db,
                        read_company(company_file(tmp_path, settings=settings, knowledge=False)),
                        datetime.now(UTC),
                    )
            mail = stack.enter_context(MailStandIn())
            twilio = stack.enter_context(TwilioStandIn(public_url=PUBLIC_URL))
            twilio.forward_to = f"http://127.0.0.1:{port}"
            variables = {"CLARA_HOME": home, "CLARA_PORT": port, "CLARA_PUBLIC_URL": PUBLIC_URL}
            variables |= {"CLARA_LOG_LEVEL": "DEBUG", "CLARA_LIMIT_SEND_SECONDS": 4}
            variables |= mail.environment() | twilio.environment()

            def process(*arguments):
                return stack.enter_context(Process(arguments, variables, tmp_path / f"{arguments[0]}.log"))

            return SimpleNamespace(mail=mail, twilio=twilio, process=process)

        yield install


def heard(twilio, number, words):
    return [text for text in twilio.texts_to(number) if words in text]


def test_killed_between_the_ask_and_the_answer_she_still_answers_once(installed):
    clara = installed()
    mail, twilio, serve = clara.mail, clara.twilio, clara.process("serve").start()
    said = [entry["message"] for entry in serve.entries()]
    for beginning in (
        "Mind: embedded",
        "Texts: Twilio",
        "Email: clara@",
        "Database: SQLite",
        "Temporal: the dev",
    ):
        assert any(line.startswith(beginning) for line in said), said

    forged = {"MessageSid": "SM0", "From": OMAR, "To": NUMBER, "Body": ASKED}
    assert twilio.post(f"{PUBLIC_URL}/twilio/sms", forged, token="not the token").status_code == 403
    assert twilio.text_in(PRIYA, ASKED, sid="SM1").status_code == 200
    (ask,) = wait_until(lambda: mail.sent_to(ROSA), "the ask", PATIENCE)
    assert ASKED in text_of(ask)
    wait_until(lambda: heard(twilio, PRIYA, PROMISE), "the promise", PATIENCE)

    temporal = serve.descendants()
    assert temporal
    serve.kill()
    wait_until(lambda: have_ended(temporal), "Temporal to end with her")
    mail.reply(ask, f"Hi Clara,\n\n{ANSWER}\n\nThanks,\nRosa")
    serve.start()
    assert twilio.text_in(PRIYA, ASKED, sid="SM1").status_code == 200
    wait_until(lambda: heard(twilio, PRIYA, "$95"), "the answer", PATIENCE)

    twilio.text_in(OMAR, ASKED)
    wait_until(lambda: heard(twilio, OMAR, "$95"), "the next prospect's answer", PATIENCE)
    wait_until(lambda: any("Saved" in text_of(sent) for sent in mail.sent_to(ROSA)), "Rosa's receipt")
    temporal = serve.descendants()
    assert serve.stop(signal.SIGINT) == 0
    wait_until(lambda: have_ended(temporal), "Temporal to end with her")

    assert len(heard(twilio, PRIYA, "$95")) == 1
    assert (len(twilio.texts_to(PRIYA)), len(twilio.texts_to(OMAR))) == (2, 1)
    # A kill just after SMTP took the ask repeats it, under the same Message-ID.
    assert len({sent["Message-ID"] for sent in mail.sent_to(ROSA)}) == 2
    assert serve.entries()[-1]["message"] == "Stopping"
    for private in ("garage", "$95", PRIYA, ROSA, PASSWORD, AUTH_TOKEN):
        assert private not in serve.log.read_text()


def test_a_timer_set_before_a_restart_reminds_after_it(installed):
    """Nothing reaches the matter after the restart, so only Temporal's stored timer can wake it."""
    clara = installed(deadline_hours=10 / 3600)
    mail, serve = clara.mail, clara.process("serve").start()
    clara.twilio.text_in(PRIYA, ASKED)
    (ask,) = wait_until(lambda: mail.sent_to(ROSA), "the ask", PATIENCE)
    serve.kill()

    def reminders():
        return [sent for sent in mail.sent_to(ROSA) if "One reminder" in text_of(sent)]

    assert reminders() == []
    serve.start()
    (reminder,) = wait_until(reminders, "the reminder", PATIENCE)
    assert reminder["In-Reply-To"] == ask["Message-ID"]


def test_a_worker_joins_her_and_finds_her_again_after_a_restart(installed):
    clara, port = installed(), free_port()
    serve = clara.process("serve").start()
    worker, second = clara.process("worker", "--port", port).launch(), clara.process("serve", "--port", 0)
    assert second.launch().wait() == 2
    assert "already running" in second.output
    worker.await_ready()

    def has_temporal():
        return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False, timeout=30).json()["temporal"]

    assert has_temporal()
    assert httpx.post(f"http://127.0.0.1:{port}/twilio/sms", trust_env=False).status_code == 404
    assert serve.stop() == 0
    assert not has_temporal()
    serve.start()
    wait_until(has_temporal, "the worker to reconnect", PATIENCE)
    assert worker.stop() == 0


@pytest.mark.parametrize("interrupted", [False, True], ids=["to its end", "Ctrl-C"])
def test_the_demo_leaves_nothing_behind(tmp_path, interrupted):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with Process(["demo"], {"TMPDIR": scratch, "PYTHONUNBUFFERED": 1}, tmp_path / "log") as demo:
        demo.launch()
        wait_until(lambda: "Clara texts" in demo.output, "the story to begin", PATIENCE)
        temporal = demo.descendants()
        assert temporal
        if interrupted:
            assert demo.stop(signal.SIGINT) == 130
        else:
            demo.wait()
            assert "of 1 passed" in demo.output
    wait_until(lambda: have_ended(temporal), "Temporal to end with her")
    assert list(scratch.iterdir()) == []
    assert "Traceback" not in demo.output


def test_a_port_in_use_is_named_before_anything_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with Process(["serve", "--port", port], {"CLARA_HOME": tmp_path / "home"}, tmp_path / "log") as serve:
            assert serve.launch().wait() == 2
    assert f"Cannot listen on 127.0.0.1:{port}: Address already in use" in serve.output
    assert not (tmp_path / "home").exists()


def test_she_exits_with_an_error_when_her_engine_stops(tmp_path, temporal):
    """Temporal ends a worker whose namespace does not exist."""
    variables = {
        "CLARA_HOME": tmp_path,
        "CLARA_TEMPORAL_ADDRESS": temporal,
        "CLARA_TEMPORAL_NAMESPACE": "absent",
    }
    with Process(["worker"], variables, tmp_path / "log") as worker:
        assert worker.launch().wait() == 1
    assert "her engine has stopped" in worker.output
