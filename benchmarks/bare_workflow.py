"""The yardstick for the engine: a Temporal workflow of five empty local activities and one signal."""

import asyncio
import time
import uuid
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker


@activity.defn
async def nothing() -> None:
    pass


@workflow.defn
class Bare:
    def __init__(self) -> None:
        self.signalled = False

    @workflow.signal
    def reply(self) -> None:
        self.signalled = True

    @workflow.run
    async def run(self) -> None:
        for step in range(5):
            if step == 2:
                await workflow.wait_condition(lambda: self.signalled)
            await workflow.execute_local_activity(nothing, start_to_close_timeout=timedelta(seconds=30))


async def bare_rate(address: str, count: int) -> float:
    """Workflows a second: all are started, then all signalled, as the matters are."""
    client, queue = await Client.connect(address), f"bare-{uuid.uuid4().hex}"
    runner = UnsandboxedWorkflowRunner()
    async with Worker(
        client, task_queue=queue, workflows=[Bare], activities=[nothing], workflow_runner=runner
    ):
        started = time.perf_counter()
        starts = (client.start_workflow(Bare.run, id=f"{queue}-{n}", task_queue=queue) for n in range(count))
        handles = await asyncio.gather(*starts)
        await asyncio.gather(*(handle.signal(Bare.reply) for handle in handles))
        await asyncio.gather(*(handle.result() for handle in handles))
        return count / (time.perf_counter() - started)
