"""An upgrade can carry on the workflows that are running, and none outgrows Temporal's limits."""

import asyncio
import gzip
import json

import pytest
from temporalio.client import WorkflowHistory
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner
from temporalio.workflow import NondeterminismError

from clara.engine import workflows
from tests.engine.histories import MANY, SAVED, play

# Where Temporal begins to warn. It ends a workflow at five times as much.
MOST_EVENTS, MOST_BYTES = 10_240, 10 * 2**20


def replay_the_saved():
    saved = [each for file in SAVED.iterdir() for each in json.loads(gzip.decompress(file.read_bytes()))]

    async def histories():
        for number, history in enumerate(saved):
            yield WorkflowHistory.from_json(str(number), history)

    replayer = Replayer(
        workflows=[workflows.MatterWorkflow, workflows.ThreadWorkflow],
        workflow_runner=UnsandboxedWorkflowRunner(),
        data_converter=pydantic_data_converter,
    )
    asyncio.run(replayer.replay_workflows(histories()))
    return len(saved)


def test_the_saved_histories_replay():
    assert replay_the_saved() >= 7


def test_they_catch_a_change_that_would_strand_a_running_workflow(monkeypatch):
    monkeypatch.setattr(workflows, "MOST_STEPS", 3)
    with pytest.raises(NondeterminismError):
        replay_the_saved()


def test_a_long_matter_and_a_busy_thread_continue_as_new_and_miss_nothing(temporal):
    script, runs = asyncio.run(asyncio.wait_for(play(temporal), 180))
    assert (script.events["long matter"], script.turns["busy thread"]) == (MANY + 1, MANY)
    for name in ("long matter", "busy thread"):
        first, _ = runs[name]
        assert first.events[-1].HasField("workflow_execution_continued_as_new_event_attributes")
        assert len(first.events) < MOST_EVENTS
        assert sum(event.ByteSize() for event in first.events) < MOST_BYTES
