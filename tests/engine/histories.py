"""Every path through the two workflows, on a real Temporal with scripted activities.

After a patched change to a workflow, add its histories to the saved ones:

    python -m tests.engine.histories NAME
"""

import asyncio
import gzip
import json
import sys
import uuid
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from temporalio import activity
from temporalio.client import Client, WorkflowUpdateFailedError
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.exceptions import ApplicationError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from clara.engine.recording import Standing
from clara.engine.temporal import Workflows
from clara.engine.workflows import MOST_STEPS, MatterWorkflow, ThreadWorkflow
from clara.harness.stage import throwaway_temporal
from clara.matters.events import Envelope, Ticked

SAVED = Path(__file__).parent / "saved_histories"
MANY = MOST_STEPS + 5
WAITING = Standing("waiting_on_staff", is_open=True, wait_seconds=3600)


class Script:
    def __init__(self):
        self.events, self.turns = Counter(), Counter()
        self.ticked = asyncio.Event()

    @activity.defn(name="record_event")
    async def record_event(self, envelope: Envelope) -> Standing:
        self.events[envelope.matter_id] += 1
        if envelope.event_id == "broken":
            raise ApplicationError("It cannot be recorded.", non_retryable=True)
        return {
            "due soon": Standing("waiting_on_staff", is_open=True, wait_seconds=0.1),
            "taken": Standing("human_owned", is_open=True),
            "answered": Standing("resolved"),
        }.get(envelope.event_id, WAITING)

    @activity.defn(name="tick")
    async def tick(self, matter_id: str) -> Standing:
        self.ticked.set()
        if matter_id == "broken matter":
            raise ApplicationError("It cannot be recorded.", non_retryable=True)
        return WAITING

    @activity.defn(name="take_turn")
    async def take_turn(self, thread: str) -> bool:
        self.turns[thread] += 1
        return self.turns[thread] < (MANY if thread == "busy thread" else 2)


async def play(address):
    """The script, and the history of each run by name, oldest first."""
    client = await Client.connect(address, data_converter=pydantic_data_converter, identity="clara")
    queue, script = uuid.uuid4().hex, Script()
    workflows = Workflows(client, queue)

    def worker(task_queue, kind, *activities):
        runner = UnsandboxedWorkflowRunner()
        return Worker(
            client, task_queue=task_queue, workflows=[kind], activities=activities, workflow_runner=runner
        )

    async def deliver(matter_id, *event_ids):
        for event_id in event_ids:
            try:
                await workflows.deliver(Envelope.of(matter_id, event_id, Ticked(at=datetime.now(UTC))))
            except WorkflowUpdateFailedError:
                assert event_id == "broken"

    async def runs(name):
        handle = client.get_workflow_handle(f"{queue}/{name.split()[-1]}/{name}")
        await handle.result()
        found = [await handle.fetch_history()]
        while (
            earlier := found[0]
            .events[0]
            .workflow_execution_started_event_attributes.continued_execution_run_id
        ):
            found.insert(0, await client.get_workflow_handle(handle.id, run_id=earlier).fetch_history())
        return found

    async with (
        worker(workflows.matter_queue, MatterWorkflow, script.record_event, script.tick),
        worker(workflows.thread_queue, ThreadWorkflow, script.take_turn),
    ):
        await deliver("reminded matter", "due soon")
        await script.ticked.wait()
        await deliver("reminded matter", "chased", "broken", "taken", "answered")
        await deliver("broken matter", "broken", "answered")
        await deliver("long matter", *["chased"] * MANY, "answered")
        await workflows.wake("quiet thread")
        await workflows.wake("busy thread")
        names = ("reminded matter", "broken matter", "long matter", "quiet thread", "busy thread")
        return script, {name: await runs(name) for name in names}


def without_stack(fields):
    return {name: value for name, value in fields.items() if name != "stackTrace"}


if __name__ == "__main__":
    with throwaway_temporal() as temporal:
        _, played = asyncio.run(play(temporal))
    histories = [
        json.loads(history.to_json(), object_hook=without_stack)
        for runs in played.values()
        for history in runs
    ]
    with (SAVED / f"{sys.argv[1]}.json.gz").open("xb") as file:
        file.write(gzip.compress(json.dumps(histories).encode()))
