"""Choosing a mind from the environment, and previewing what it would send."""

import json

import pytest

from clara.errors import ClaraError
from clara.minds.choice import MindSettings, choose_mind
from clara.minds.judgments.fair_housing import Screening
from clara.minds.llm.preview import Previewed, previewing
from tests.standins.models import KEY

EMBEDDED = object()
FINE = Screening(concern="none")


@pytest.fixture
def chosen(monkeypatch):
    def choose(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return choose_mind(MindSettings(), EMBEDDED)

    return choose


@pytest.mark.parametrize(
    "variables", [{}, {"ANTHROPIC_API_KEY": ""}, {"ANTHROPIC_API_KEY": KEY, "CLARA_MIND": "embedded"}]
)
def test_the_embedded_mind_is_the_default_and_can_be_forced(chosen, variables):
    assert chosen(**variables) is EMBEDDED


def test_a_key_chooses_claude(chosen, claude):
    claude.answer = lambda call: FINE
    mind = chosen(ANTHROPIC_API_KEY=f"{KEY}\n", ANTHROPIC_BASE_URL=claude.url)
    assert mind.name == "Claude (claude-sonnet-5-5 judges, claude-sonnet-5 writes)"
    assert mind.fair_housing("gym?", "yes") == FINE


def test_both_models_can_be_set(chosen):
    mind = chosen(ANTHROPIC_API_KEY=KEY, CLARA_MIND_JUDGE_MODEL="big", CLARA_MIND_WRITER_MODEL="small")
    assert mind.name == "Claude (big judges, small writes)"


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
def test_an_offices_own_server_outranks_a_key(chosen, claude, openai, ending):
    openai.answer = lambda call: FINE
    mind = chosen(
        ANTHROPIC_API_KEY=KEY,
        ANTHROPIC_BASE_URL=claude.url,
        CLARA_MIND_URL=openai.url + ending,
        CLARA_MIND_KEY=KEY,
        CLARA_MIND_JUDGE_MODEL="house-model",
    )
    assert mind.fair_housing("gym?", "yes") == FINE
    assert claude.bodies == []
    assert json.dumps(openai.calls[0].schema) in openai.calls[0].instructions


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"CLARA_MIND": "claude"}, "ANTHROPIC_API_KEY is not set"),
        ({"ANTHROPIC_API_KEY": "“pasted”"}, "ANTHROPIC_API_KEY holds a character"),
        ({"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": "proxy"}, "ANTHROPIC_BASE_URL must be"),
        ({"CLARA_MIND": "openai"}, "CLARA_MIND_URL must be"),
        ({"CLARA_MIND_URL": "localhost:11434"}, "CLARA_MIND_URL must be"),
        ({"CLARA_MIND_URL": "http://localhost:11434"}, "Set CLARA_MIND_JUDGE_MODEL"),
    ],
)
def test_a_missing_or_bad_setting_is_named(chosen, variables, named):
    with pytest.raises(ClaraError, match=named):
        chosen(**variables)


def test_a_preview_is_exactly_what_would_be_sent_and_calls_nothing(api):
    api.answer, shown = lambda call: FINE, []
    with pytest.raises(Previewed):
        previewing(api.settings(), shown.append).fair_housing("gym?", "yes")
    assert api.bodies == []

    choose_mind(api.settings(), EMBEDDED).fair_housing("gym?", "yes")
    assert shown == api.bodies


def test_with_no_key_a_preview_takes_claudes_form(claude):
    settings, shown = claude.settings(anthropic_api_key=""), []
    with pytest.raises(Previewed):
        previewing(settings, shown.append).stuck("gym?", "prospect")
    assert settings.kind == "embedded"
    assert [body["model"] for body in shown] == ["claude-sonnet-5-5"]
