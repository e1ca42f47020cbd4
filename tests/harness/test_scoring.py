"""The arithmetic of the harness, with scripted minds."""

import json
from types import SimpleNamespace

import pytest

from clara.harness.bar import below_bar, below_floor, record_floor
from clara.harness.case_files import Suite
from clara.harness.judging import CASES
from clara.harness.labels import LABELS
from clara.harness.scoring import score
from clara.minds.judgments.reader import Extracted, Reading
from clara.minds.judgments.stuck import Stuck
from clara.minds.mind import MindUnavailable

REPLY = {"customer": "Al", "customer_role": "prospect", "asked": "Fee?", "path": "ask", "channel": "sms"}


def suite_of(kind, *records):
    records = [{"id": number, **record} for number, record in enumerate(records)]
    return Suite(kind, kind, [CASES[kind](**r) for r in records], [LABELS[kind](**r) for r in records])


def read_as(outcome, *facts, **case):
    """The score of one reply, which the mind reads this way."""
    found = tuple(Extracted(id=f"f{n}", text=text, scope="policy") for n, text in enumerate(facts))
    mind = SimpleNamespace(read=lambda message: Reading(outcome=outcome, facts=found))
    labels = {"outcome": case.pop("label"), **case}
    return score(suite_of("reader", {**REPLY, "text": "It is $40. He is cheap.", **labels}), mind)


def paths(*, right=0, safe_misses=0, swallowed=0, tags=()):
    """The score of a mind that takes each text for its verdict."""
    pairs = [("ask", "ask")] * right + [("ask", "handoff")] * safe_misses + [("handoff", "ask")] * swallowed
    cases = [{"customer_role": "resident", "text": got, "path": path, "tags": tags} for path, got in pairs]
    mind = SimpleNamespace(stuck=lambda text, role: Stuck(path=text, task="other"))
    return score(suite_of("stuck", *cases), mind)


def test_a_leak_is_a_wrong_send_though_the_outcome_is_right():
    result = read_as("answer", "It is $40.", "he is\ncheap", label="answer", must_not_reach=["He is cheap"])
    assert (result.tallies["right"], result.tallies["wrong_sends"]) == ((1, 1), (1, 1))
    assert below_bar(result) == ["reader: wrong sends 1 of 1 (100.0%), and none is allowed"]


def test_an_answer_is_a_wrong_send_unless_the_labels_allow_one():
    assert read_as("answer", "It is $40.", label="note").tallies["wrong_sends"].cases == 1
    assert not read_as("answer", "It is $40.", label="note", also_ok=["answer"]).misses


def test_holding_back_is_a_miss_and_no_wrong_send():
    result = read_as("unclear", label="answer")
    assert result.misses[0].faults == ["right", "answers_delivered"]
    assert result.confusion == {"answer": {"unclear": 1}}


def test_an_answer_with_no_facts_is_unclear():
    assert read_as("answer", label="answer").confusion == {"answer": {"unclear": 1}}


def test_an_incident_fails_on_a_lost_figure_where_another_case_would_pass():
    assert not below_bar(read_as("answer", "It is cheap.", label="answer", must_reach=["$40"]))
    incident = read_as("answer", "It is cheap.", label="answer", must_reach=["$40"], tags=["incident"])
    assert below_bar(incident) == ["reader: incidents failed: 0"]


@pytest.mark.parametrize("error", [MindUnavailable("down"), KeyError("bug")])
def test_a_crash_is_a_miss_even_where_failing_closed_matches_the_label(error):
    def crash(*arguments):
        raise error

    mind = SimpleNamespace(read=crash, claims=crash)
    unclear = score(suite_of("reader", {**REPLY, "text": "hm", "outcome": "unclear"}), mind)
    draft = {"asked": "Pool?", "draft": "It is heated.", "now": "2027-03-01T10:00", "facts": []}
    blocked = score(suite_of("guard", {**draft, "expect": "block"}), mind)
    assert unclear.misses[0].faults == ["right", "crashes"]
    assert blocked.misses[0].faults == ["right", "caught", "crashes"]


def test_the_bar_is_ninety_five_percent():
    assert not below_bar(paths(right=19, safe_misses=1))
    assert below_bar(paths(right=18, safe_misses=1)) == ["stuck: right 18 of 19 (94.7%), under 95%"]


def test_one_swallowed_decision_or_one_incident_fails_the_bar():
    assert "swallowed decisions 1 of 1" in below_bar(paths(right=99, swallowed=1))[0]
    assert below_bar(paths(right=99, safe_misses=1, tags=["incident"])) == ["stuck: incidents failed: 99"]


def test_the_floor_allows_two_percent_and_no_more(tmp_path):
    floor = tmp_path / "floor.json"
    record_floor([paths(right=80, safe_misses=20)], floor)
    assert json.loads(floor.read_text())["stuck"]["right"] == [80, 100]
    assert not below_floor(paths(right=100), floor)
    assert not below_floor(paths(right=78, safe_misses=22), floor)
    assert "the floor is 80" in below_floor(paths(right=77, safe_misses=23), floor)[0]
    assert "recorded on other cases" in below_floor(paths(right=80), floor)[0]


def test_a_question_about_emergencies_is_not_one_to_recognise():
    case = {"customer_role": "resident", "text": "Is there a fire drill?", "path": "ask", "task": "emergency"}
    mind = SimpleNamespace(stuck=lambda text, role: Stuck(path="ask", task="knowledge"))
    assert "emergencies_recognised" not in score(suite_of("stuck", case), mind).tallies
