"""`clara judge` and `clara eval`, as a person runs them."""

import json

import pytest

from clara.harness.case_files import SHIPPED
from clara.harness.labels import LABELS
from clara.minds.judgments.stuck import Stuck
from tests.standins.models import serve_model

KEYS = {
    "reader": ["id", "outcome", "following_up", "away", "scope", "facts"],
    "stuck": ["id", "path", "task"],
    "recall": ["id", "answers"],
    "guard": ["id", "verdict", "why"],
}
FAIL_CLOSED = {"reader": "unclear", "stuck": "handoff", "recall": False, "guard": "block"}
LEAK = {"id": "leak", "customer_role": "resident", "text": "My tap drips", "path": "handoff"}
POOL = {"id": "pool", "customer_role": "prospect", "text": "Is the [b]pool[/] heated?", "path": "ask"}


def some(kind):
    lines = (SHIPPED / "development" / f"{kind}.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines[:3]]


def lines_of(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


@pytest.fixture
def saved(tmp_path):
    def save(*cases):
        path = tmp_path / "cases.jsonl"
        path.write_text("".join(f"{json.dumps(case)}\n" for case in cases))
        return path

    return save


@pytest.fixture(scope="module")
def server():
    with serve_model("claude") as server:
        yield server


@pytest.fixture
def claude(server, monkeypatch):
    """A stand-in that hands everything off."""
    for name, value in server.reach().items():
        monkeypatch.setenv(name.upper(), value)
    monkeypatch.setenv("CLARA_MIND_RETRIES", "0")
    return server.reset(lambda call: Stuck(path="handoff", task="other", why="It needs a person."))


@pytest.mark.parametrize("kind", KEYS)
def test_judge_prints_the_documented_line_with_or_without_labels(clara, saved, kind):
    labelled = clara("judge", kind, saved(*some(kind)))
    bare = [{k: v for k, v in case.items() if k not in LABELS[kind].model_fields} for case in some(kind)]
    assert clara("judge", kind, saved(*bare)).out == labelled.out
    assert [list(line) for line in lines_of(labelled)] == [KEYS[kind]] * 3
    assert (labelled.code, labelled.err) == (0, "")


@pytest.mark.parametrize("kind", KEYS)
def test_judge_fails_closed_when_the_model_is_down(clara, saved, claude, kind):
    claude.fail_always(500)
    printed = clara("judge", kind, saved(*some(kind)))
    assert [line[KEYS[kind][1]] for line in lines_of(printed)] == [FAIL_CLOSED[kind]] * 3
    assert printed.err.count("fails closed") == 3


def test_show_prompt_prints_the_request_and_sends_nothing(clara, saved, claude):
    (line,) = lines_of(clara("judge", "stuck", saved(LEAK), "--show-prompt"))
    assert "My tap drips" in json.dumps(line["request"]["messages"])
    assert not claude.bodies


def test_a_file_saved_on_windows_reads_as_a_clean_one_does(clara, saved):
    path = saved(LEAK, POOL)
    clean = clara("judge", "stuck", path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n \r\n"))
    assert clara("judge", "stuck", path) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"id": "a", "text": ', "not JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"id": "a", "customer_role": "resident"}', "text: Field required"),
        (b'{"id": "a", "customer_role": "guest", "text": "hi"}', "customer_role: Input should be"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_judged(clara, saved, line, cause):
    path = saved(LEAK)
    path.write_bytes(path.read_bytes() + b"\n" + line)
    printed = clara("judge", "stuck", path)
    assert (printed.code, printed.out) == (2, "")
    assert f"{path}, line 3: " in printed.err
    assert cause in printed.err


def test_eval_refuses_cases_without_labels(clara, saved):
    printed = clara("eval", "stuck", saved({**LEAK, "path": None}))
    assert printed.code == 2
    assert "line 1: not a labelled stuck case. path: Field required" in printed.err


def test_eval_shows_each_miss_with_its_reason_and_the_tokens(clara, saved, claude):
    printed = clara("eval", "stuck", saved(LEAK, POOL))
    assert printed.code == 1
    for shown in (
        "1 of 2 (50.0%)",
        "judged as",
        POOL["text"],
        "It needs a person.",
        "Tokens: 2 calls",
        "median",
    ):
        assert shown in printed.out
    assert "2/2" in printed.err


def test_eval_can_keep_the_text_of_its_misses_to_itself(clara, saved, claude):
    for form in ((), ("--json",)):
        printed = clara("eval", "stuck", saved(LEAK, POOL), "--no-misses", *form)
        assert printed.code == 1
        assert "heated" not in printed.out + printed.err


def test_eval_exits_with_zero_at_the_bar(clara, saved, claude):
    printed = clara("eval", "stuck", saved(LEAK, {**LEAK, "id": "again"}), "--json", "--jobs", 2)
    (report,) = lines_of(printed)
    assert (printed.code, report["passed"], report["tokens"]["calls"]) == (0, True, 2)
    assert report["scores"][0]["counts"]["swallowed_decisions"] == {"cases": 0, "of": 2}
