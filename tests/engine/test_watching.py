"""What the operator is told: alerts by mail, and logs and Sentry events that quote nobody."""

import gzip
import subprocess
import sys
import textwrap

from starlette.responses import JSONResponse

from clara.operations.alerting import MOST_LISTED, report_alerts
from clara.operations.chores import Chore, doing
from clara.store.alerts import alert
from clara.store.tables import Alert, Outbound
from tests.service.lockers import PRIYA, question
from tests.service.processes import Process, environment_for
from tests.standins.http import serve_handler, wait_until

OPERATOR = "operator@maple.example"


def test_a_burst_of_alerts_is_one_mail_and_the_next_waits(office, model):
    desk = office.clara.desk
    model.fail_always("500")
    office.text(PRIYA, question(7))
    with office.store.write() as db:
        for number in range(MOST_LISTED + 10):
            alert(db, str(number), f"Trouble {number}.", desk.clock.now())
    raised = len(office.rows(Alert))
    report_alerts(desk, OPERATOR)
    (mail,) = wait_until(lambda: office.mails_to(OPERATOR), "the operator's mail", 60)
    assert raised > MOST_LISTED + 10
    assert f"And {raised - MOST_LISTED} more" in mail
    assert "ocker" not in mail

    for key in ("later", "later still"):
        with office.store.write() as db:
            alert(db, key, "More trouble.", desk.clock.now())
        report_alerts(desk, OPERATOR)
    office.settle()
    (waiting,) = office.rows(Outbound, audience="operator", state="queued")
    assert waiting.subject.endswith("2 alerts")
    assert len(office.mails_to(OPERATOR)) == 1


def test_a_chore_that_keeps_failing_raises_an_alert_and_stops_no_other(office):
    rounds = []
    with doing(
        office.clara.desk,
        [Chore("broken", 0.01, lambda: 1 / 0), Chore("sound", 0.01, lambda: rounds.append(1))],
    ):
        wait_until(lambda: office.alerts() and len(rounds) > 10, "the alert")
    assert "The broken chore keeps failing: ZeroDivisionError" in office.alerts()


def test_neither_the_log_nor_sentry_gets_the_words_that_an_error_quotes(tmp_path):
    script = tmp_path / "troubles.py"
    script.write_text(
        textwrap.dedent("""
        import logging, sys, threading
        from clara.config import Config
        from clara.operations.logs import start_logging

        start_logging(Config())
        words = sys.argv[1]

        def fail():
            try:
                {}[words]
            except KeyError as error:
                raise ValueError(words) from error

        try:
            fail()
        except ValueError:
            logging.getLogger("clara.turns").exception("A turn failed", extra={"inbox_id": "i7", "x": words})
        logging.getLogger("httpx").info(f"GET /{words}")
        logging.getLogger("sqlalchemy").error("A query failed: %s", words)
        logging.getLogger("clara.turns").error("Badly formatted %d", words)
        thread = threading.Thread(target=fail)
        thread.start()
        thread.join()
        fail()
        """)
    )
    events = []

    async def sentry(request):
        body = await request.body()
        events.append(gzip.decompress(body).decode())
        return JSONResponse({})

    with serve_handler(sentry) as url:
        variables = {"CLARA_SENTRY_DSN": url.replace("//", "//key@") + "/1", "CLARA_LOG_LEVEL": "DEBUG"}
        run = subprocess.run(
            [sys.executable, script, "my-gate-code"],
            env=environment_for(variables),
            capture_output=True,
            text=True,
        )
    for told in (run.stdout + run.stderr, "".join(events)):
        assert "my-gate-code" not in told
        assert told.count("builtins.KeyError") == 3
        for kept in ("A turn failed", "i7", "troubles.py:", "A query failed"):
            assert kept in told


def test_a_wrong_sentry_dsn_is_named(tmp_path):
    variables = {"CLARA_HOME": tmp_path, "CLARA_SENTRY_DSN": "not a DSN"}
    with Process(["worker"], variables, tmp_path / "log") as worker:
        assert worker.launch().wait() == 2
    assert worker.output == "clara: CLARA_SENTRY_DSN is not a Sentry DSN.\n"
