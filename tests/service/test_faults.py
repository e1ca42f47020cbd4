"""The short form of `make chaos`, on the model stand-in. Then each check is shown a breach to find."""

import asyncio
from dataclasses import replace

import pytest
from temporalio.client import Client

from benchmarks.chaos import invariants
from benchmarks.chaos.run import fault_run
from tests.service import lockers
from tests.standins.postgres import postgres  # noqa: F401


@pytest.fixture(scope="module")
def played(tmp_path_factory, postgres):  # noqa: F811
    folder = tmp_path_factory.mktemp("faults")
    with fault_run(folder, postgres, matters=14, seed=1, settle_seconds=300, webs=1, workers=1) as run:
        yield run, invariants.problems(run)


@pytest.fixture
def run(played):
    return played[0]


def test_everything_holds_through_every_fault(played):
    assert {name: found for name, found in played[1].items() if found} == {}


def an_answer(run):
    return next(text for text in run.clara.twilio.messages if "a month" in text.body)


def phones_got(run, monkeypatch, *more):
    monkeypatch.setattr(run.clara.twilio, "messages", [*run.clara.twilio.messages, *more])


def only(violations):
    (violation,) = violations
    return violation


def test_a_lost_message_and_a_lost_answer_would_be_found(run, monkeypatch):
    answer = an_answer(run)
    question = lockers.question(lockers.locker_in(answer.body))
    run.clara.rows("UPDATE inbox SET text = '' WHERE text = %s", question)
    assert "has no finished turn" in only(invariants.nothing_lost(run))
    monkeypatch.setattr(answer, "body", "")
    assert any("never reached +1" in found for found in invariants.nothing_lost(run))


def test_a_doubled_text_would_be_found_under_any_key(run, monkeypatch):
    phones_got(run, monkeypatch, replace(an_answer(run), status_callback="another key"))
    assert any("more than once" in found for found in invariants.nothing_doubled(run))
    phones_got(run, monkeypatch, an_answer(run))
    assert any("one text 2 times" in found for found in invariants.nothing_doubled(run))


def test_a_promise_without_a_matter_would_be_found(run, monkeypatch):
    promise = next(text for text in run.clara.twilio.messages if lockers.PROMISE in text.body)
    silent = run.customers[-1]
    phones_got(run, monkeypatch, replace(promise, to=silent.mobile))
    assert "1 promises and 0 matters" in only(invariants.no_promise_without_a_matter(run))


@pytest.mark.parametrize("leak", [lockers.REMARK, lockers.price(9)], ids=["a remark", "another's answer"])
def test_staff_text_at_a_customer_would_be_found(run, monkeypatch, leak):
    phones_got(run, monkeypatch, replace(an_answer(run), body=leak))
    assert leak in only(invariants.no_staff_text_at_a_customer(run))


def test_a_row_that_differs_and_a_workflow_that_is_gone_would_be_found(run):
    closed, *_ = run.clara.rows("SELECT id FROM matters WHERE closed_at IS NOT NULL")
    still_open, *_ = run.clara.rows("SELECT id FROM matters WHERE closed_at IS NULL")
    run.clara.rows("UPDATE matters SET version = version + 1 WHERE id = %s", closed.id)
    assert closed.id in only(invariants.rows_equal_workflows(run))

    async def terminate():
        client = await Client.connect(run.clara.temporal.address)
        await client.get_workflow_handle(f"clara/matter/{still_open.id}").terminate()

    asyncio.run(terminate())
    assert any("TERMINATED" in found for found in invariants.rows_equal_workflows(run))


def test_a_message_in_a_log_would_be_found(run):
    with run.clara.workers[0].log.open("a") as log:
        log.write(lockers.question(7))
    assert "worker-0.log" in only(invariants.logs_quote_nobody(run))
