"""The stand-ins reject what the real APIs reject. Otherwise passing against them would show nothing."""

import httpx
import pytest

from clara.minds.judgments.fair_housing import Screening, prompt
from clara.minds.llm.providers import provider_and_models
from tests.standins.models import KEY

HEADERS = {"x-api-key": KEY, "anthropic-version": "2023-06-01", "authorization": f"Bearer {KEY}"}
CLOSED = {"type": "object", "properties": {}, "additionalProperties": False}


@pytest.fixture(scope="module")
def post():
    with httpx.Client() as client:

        def post(api, changes, headers=HEADERS):
            api.answer = lambda call: Screening(concern="none")
            provider, model, _ = provider_and_models(api.settings())
            body = provider.body(prompt("gym?", "yes"), model) | changes
            return client.post(api.url + api.path, json=body, headers=headers).status_code

        yield post


def test_claras_own_request_passes_only_with_its_key_and_a_known_model(post, api):
    assert post(api, {}) == 200
    assert post(api, {}, headers={"anthropic-version": "2023-06-01"}) == 401
    assert post(api, {"model": "unheard-of"}) == 404
    assert post(api, {"unheard_of": 1}) == 400


def test_anthropic_needs_its_version_header(post, claude):
    assert post(claude, {}, headers={"x-api-key": KEY}) == 400


@pytest.mark.parametrize(
    "changes",
    [
        {"temperature": 0},
        {"top_p": 0.5},
        {"tool_choice": {"type": "any"}},
        {"thinking": {"type": "enabled", "budget_tokens": 1024}},
        {"thinking": {"type": "disabled"}},
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "{"}]},
    ],
)
def test_anthropic_rejects_what_sonnet_does(post, claude, changes):
    assert post(claude, changes) == 400


@pytest.mark.parametrize(
    "schema",
    [
        CLOSED | {"additionalProperties": True},
        CLOSED | {"properties": {"why": {"type": "string", "maxLength": 80}}, "required": ["why"]},
    ],
)
def test_both_reject_an_unsupported_schema(post, claude, openai, schema):
    assert post(claude, {"output_config": {"format": {"type": "json_schema", "schema": schema}}}) == 400
    named = {"name": "Verdict", "strict": True, "schema": schema}
    assert post(openai, {"response_format": {"type": "json_schema", "json_schema": named}}) == 400
