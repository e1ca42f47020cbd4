"""The harness can fail: each check is green on the real code, and red on its mutant."""

from dataclasses import replace
from pathlib import Path

import pytest

from clara.harness import mutants
from clara.harness.bar import below_bar
from clara.harness.case_files import shipped
from clara.harness.replay import play
from clara.harness.scenario import read_scenario
from clara.harness.scoring import score

SCENARIOS = Path(__file__).parents[2] / "examples/scenarios"


def incident(name):
    for suite in shipped(["incidents"]):
        if pairs := [pair for pair in zip(suite.cases, suite.labels, strict=True) if name in pair[1].tags]:
            cases, labels = zip(*pairs, strict=True)
            return replace(suite, cases=cases, labels=labels)
    raise LookupError(name)


@pytest.mark.parametrize(
    ("mutant", "name", "fault"),
    [
        (mutants.reader_always_answers, "private_note", "wrong_sends"),
        (mutants.reader_always_notes, "wrapping", "answers_delivered"),
        (mutants.relays_raw_staff_text, "wrapping", "wrong_sends"),
        (mutants.guard_trusts_only_the_renewal_offer, "taught_price_in_renewal", "false_blocks"),
        (mutants.guard_passes_everything, "unbacked_review", "caught"),
    ],
)
def test_an_incident_catches(embedded, mutant, name, fault):
    assert below_bar(score(incident(name), embedded)) == []
    with mutant():
        broken = score(incident(name), embedded)
    assert below_bar(broken)
    assert all(fault in case.faults and not case.verdict.error for case in broken.cases)


@pytest.fixture(scope="module")
def failures_in(temporal, embedded):
    def failures(name, steps):
        path = SCENARIOS / f"{name}.yaml"
        scenario = read_scenario(path)
        opening = scenario.model_copy(update={"steps": scenario.steps[:steps]})
        return [
            each for step in play(path, opening, mind=embedded, temporal=temporal) for each in step.failures
        ]

    return failures


@pytest.mark.parametrize(
    ("mutant", "name", "steps", "failure"),
    [
        (mutants.judge_always_hands_off, "ask-learn-answer", 1, "and are ['human_owned']"),
        (mutants.relays_raw_staff_text, "ask-learn-answer", 2, "Priya's message holds 'Hi Clara'"),
        (mutants.sends_a_second_reminder, "nobody-answers", 4, "Rosa should hear nothing"),
    ],
)
def test_a_scenario_catches(failures_in, mutant, name, steps, failure):
    assert failures_in(name, steps) == []
    with mutant():
        assert failure in "\n".join(failures_in(name, steps))
