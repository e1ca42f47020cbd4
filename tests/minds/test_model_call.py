"""The one model call, over HTTP against stand-ins for both APIs."""

import json
import logging
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from clara.minds.choice import choose_mind
from clara.minds.judgments.stuck import Stuck
from clara.minds.llm import call
from clara.minds.mind import MindError, MindUnavailable, MindUnreadable
from tests.standins.models import UNAVAILABLE, UNREADABLE, serve_model

ASK = Stuck(path="ask", task="knowledge", why="A price.")
SECRET = "my divorce is final"


def mind_on(api, budget=None, **changes):
    api.answer = api.answer or (lambda call: ASK)
    return choose_mind(api.settings(**changes), embedded=None, budget=budget)


def ask(mind):
    return mind.stuck(f"{SECRET}, so how much is a studio's deposit?", "prospect")


@pytest.fixture
def pauses(monkeypatch):
    class Time:
        waited = []  # noqa: RUF012
        sleep = waited.append

    monkeypatch.setattr(call, "time", Time)
    return Time.waited


@pytest.mark.parametrize("fault", UNREADABLE + UNAVAILABLE)
def test_a_lasting_fault_is_named_for_what_it_is_and_quotes_nobody(api, fault, caplog):
    caplog.set_level(logging.DEBUG)
    stalls = fault in ("hang", "trickle")
    api.fail_always(fault)

    with pytest.raises(MindUnreadable if fault in UNREADABLE else MindUnavailable) as failure:
        ask(mind_on(api, timeout=0.15, retries=1) if stalls else mind_on(api))

    assert "did not answer within 0.15 seconds" in str(failure.value) if stalls else len(api.calls) == 4
    assert SECRET not in "".join(traceback.format_exception(failure.value)) + caplog.text


def test_the_third_retry_can_still_succeed(api):
    api.fail_next("529", "truncation", "429")
    assert ask(mind_on(api)) == ASK
    assert len(api.calls) == 4


def test_waits_double(api, pauses):
    api.fail_next("529", "529", "529")
    ask(mind_on(api, first_wait=1, longest_wait=10))
    assert all(0.75 * most <= pause <= most for pause, most in zip(pauses, (1, 2, 4), strict=True))


@pytest.mark.parametrize(
    ("retry_after", "waited"), [("3", 3), ("86400", 10), ("inf", 10), ("nan", 0), ("-5", 0), ("soon", 0)]
)
def test_retry_after_is_obeyed_only_up_to_the_longest_wait(api, pauses, retry_after, waited):
    api.retry_after = retry_after
    api.fail_next("429")
    ask(mind_on(api, longest_wait=10))
    assert pauses == [waited]


def test_a_wrong_key_gives_one_clear_message_and_is_not_retried(api):
    with pytest.raises(
        MindUnavailable, match=r"refused the key.*(ANTHROPIC_API_KEY|CLARA_MIND_KEY)"
    ) as failure:
        ask(mind_on(api, anthropic_api_key="mistyped", key="mistyped"))
    assert len(api.bodies) == 1
    assert "mistyped" not in str(failure.value)


def test_an_unknown_model_is_named_and_not_retried(api):
    with pytest.raises(MindUnavailable, match="no model sonnet"):
        ask(mind_on(api, judge_model="sonnet"))
    assert len(api.bodies) == 1


def test_a_rejection_does_not_repeat_the_providers_words(api):
    api.fail_always("400")
    with pytest.raises(MindUnavailable, match="HTTP 400") as failure:
        ask(mind_on(api))
    assert SECRET not in "".join(traceback.format_exception(failure.value))


@pytest.mark.parametrize("kind", ["claude", "openai"])
def test_a_server_that_has_gone_is_unavailable(kind):
    with serve_model(kind) as api:
        mind = mind_on(api)
    with pytest.raises(MindUnavailable, match="could not be reached"):
        ask(mind)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "null",
        '{"path": "ask", "task": "knowledge"}',
        json.dumps(ASK.model_dump() | {"path": "maybe"}),
        json.dumps(ASK.model_dump() | {"life_at_risk": "no"}),
    ],
)
def test_a_reply_that_is_not_a_whole_verdict_is_unreadable(openai, reply):
    openai.answer = lambda call: reply
    with pytest.raises(MindUnreadable, match="does not fit the schema"):
        ask(mind_on(openai))


def test_tokens_are_counted_and_the_instructions_are_cached(api):
    mind = mind_on(api)
    ask(mind)
    assert mind.usage.cached_tokens == 0
    mind.stuck("is there a sauna", "resident")

    assert mind.usage.calls == 2
    assert mind.usage.cached_tokens == len(api.calls[0].instructions) // 4
    assert mind.usage.input_tokens == sum(len(c.instructions) // 4 + len(c.case) // 4 for c in api.calls)
    assert mind.usage.output_tokens == 2 * (len(ASK.model_dump_json()) // 4)


def test_one_mind_serves_several_threads(api):
    api.answer = lambda call: ASK.model_copy(update={"why": call.one("customer_message")})
    mind, texts = mind_on(api), [f"question {number}" for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: mind.stuck(text, "prospect").why, texts)) == texts
    assert mind.usage.calls == 16


def test_unreadable_replies_are_paid_for_and_a_spent_budget_stops_the_retries(api):
    class OneCall:
        tokens = 0

        def check(self):
            if self.tokens:
                raise MindUnavailable("The day's limit is reached.")

        def spent(self, tokens):
            self.tokens += tokens

    api.fail_always("truncation")
    budget = OneCall()
    mind = mind_on(api, budget)
    with pytest.raises(MindUnavailable, match="limit is reached"):
        ask(mind)
    assert len(api.calls) == 1
    assert budget.tokens == mind.usage.input_tokens + mind.usage.output_tokens > 0


def test_check_tries_both_models_and_passes_on_the_providers_reason(api):
    api.answer = lambda call: ASK if call.verdict == "Stuck" else '{"sentences": []}'
    mind_on(api).check()
    assert [call.verdict for call in api.calls] == ["Stuck", "Draft"]

    with pytest.raises(MindError, match=r"no model poet.*It said: .*poet"):
        mind_on(api, writer_model="poet").check()
