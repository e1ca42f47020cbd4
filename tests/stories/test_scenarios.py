"""Every example scenario, on the real engine with the embedded mind, on both databases."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from clara.errors import ClaraError
from clara.harness.replay import SAMPLES, play
from clara.harness.scenario import read_scenario
from tests.standins.postgres import database_url, postgres  # noqa: F401

EXAMPLES = Path(__file__).parents[2] / "examples" / "scenarios"
STORIES = [SAMPLES / "demo.yaml", *sorted(set(EXAMPLES.glob("*.yaml")) - {EXAMPLES / "company.yaml"})]


@pytest.mark.parametrize("path", STORIES, ids=lambda path: path.stem)
def test_the_story_passes(path, temporal, database_url):  # noqa: F811
    scenario = read_scenario(path)
    steps = list(play(path, scenario, temporal=temporal, database_url=database_url))
    assert [step.failures for step in steps] == [[] for _ in scenario.steps]


def story(folder, steps):
    (folder / "company.yaml").write_text((SAMPLES / "company.yaml").read_text())
    path = folder / "story.yaml"
    path.write_text(f'start: "2027-03-02 10:00"\nsteps:\n{steps}')
    return path


def test_replay_prints_json_and_fails_on_an_unmet_expectation(tmp_path):
    path = story(tmp_path, "  - {from: Priya, call: missed, hears: {Priya: {has: [zebra]}}, owner: Ben}\n")
    run = subprocess.run(
        [sys.executable, "-m", "clara", "replay", path, "--json"], capture_output=True, text=True
    )
    (step,) = json.loads(run.stdout)["steps"]
    assert run.returncode == 1
    assert {(sent["to"], sent["via"]) for sent in step["sent"]} == {("Priya", "sms"), ("Rosa", "email")}
    assert step["matters"] == [{"customer": "Priya", "state": "human_owned", "owner": "Rosa"}]
    for failure in ("lacks 'zebra'", "Rosa should hear nothing", "the owner should be Ben"):
        assert failure in run.stderr


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("  - {wait: soon}\n", "line 3.*not a wait"),
        ("  - {from: Priya, sms: hi, wait: 2h}\n", "line 3.*exactly one"),
        ("  - {from: Priya, sms: hi, heres: {}}\n", "line 3.*heres"),
        ("  - {from: Pryia, sms: hi}\n", "step 1.*Pryia"),
    ],
)
def test_a_broken_scenario_names_the_file_the_place_and_the_cause(tmp_path, temporal, steps, cause):
    path = story(tmp_path, steps)
    with pytest.raises(ClaraError, match=f"(?s)story.yaml.*{cause}"):
        list(play(path, read_scenario(path), temporal=temporal))
