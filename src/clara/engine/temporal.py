"""Reaching the workflows: the connection, their ids, waking a thread and delivering an event."""

import asyncio
import time
from datetime import timedelta
from pathlib import Path

from temporalio.client import Client, TLSConfig, WithStartWorkflowOperation
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.contrib.pydantic import pydantic_data_converter

from clara.config import Config
from clara.engine.recording import Standing
from clara.engine.workflows import MatterWorkflow, ThreadWorkflow
from clara.errors import ClaraError
from clara.matters.events import Envelope


async def connect(config: Config, address: str, patience: float = 30) -> Client:
    def read(path: Path | None) -> bytes | None:
        return path.read_bytes() if path else None

    key = config.temporal_api_key.get_secret_value()
    tls = TLSConfig(
        server_root_ca_cert=read(config.temporal_ca_file),
        client_cert=read(config.temporal_cert_file),
        client_private_key=read(config.temporal_key_file),
    )
    secure = config.temporal_tls or key or config.temporal_ca_file or config.temporal_cert_file
    deadline = time.monotonic() + patience
    while True:
        try:
            return await Client.connect(
                address,
                namespace=config.temporal_namespace,
                api_key=key or None,
                tls=tls if secure else False,
                data_converter=pydantic_data_converter,
            )
        except RuntimeError as error:
            if time.monotonic() > deadline:
                raise ClaraError(f"Cannot reach Temporal at {address}: {error}") from error
            await asyncio.sleep(0.1)


class Workflows:
    """Turns wait on matters, so each kind has a task queue, and workers, of its own."""

    def __init__(self, client: Client, queue: str) -> None:
        self.client = client
        self._queue = queue
        self.matter_queue, self.thread_queue = f"{queue}-matters", f"{queue}-threads"

    def matter_workflow_id(self, matter_id: str) -> str:
        return f"{self._queue}/matter/{matter_id}"

    async def wake(self, thread: str) -> None:
        await self.client.start_workflow(
            ThreadWorkflow.run,
            thread,
            id=f"{self._queue}/thread/{thread}",
            task_queue=self.thread_queue,
            start_signal="wake",
            rpc_timeout=timedelta(seconds=10),
        )

    async def deliver(self, envelope: Envelope) -> Standing:
        """Returns once the matter, the event and its effects are committed."""
        start: WithStartWorkflowOperation[MatterWorkflow, Standing] = WithStartWorkflowOperation(
            MatterWorkflow.run,
            envelope.matter_id,
            id=self.matter_workflow_id(envelope.matter_id),
            task_queue=self.matter_queue,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        )
        return await self.client.execute_update_with_start_workflow(
            MatterWorkflow.deliver, envelope, start_workflow_operation=start
        )
