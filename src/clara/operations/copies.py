"""Erasing the copies outside the tables: Temporal's histories, the local channel and SQLite's journal."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from filelock import Timeout
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.service import RPCError, RPCStatusCode

from clara.config import Config
from clara.engine.dev_server import DevServer, forget_workflows, home_lock
from clara.engine.temporal import Workflows, connect
from clara.errors import ClaraError
from clara.store.database import Store


@contextmanager
def histories(config: Config) -> Iterator[Callable[[list[str]], None]]:
    """Yields a way to delete matters' workflows. Raises ClaraError first if Temporal cannot be reached."""
    with ExitStack() as stack:
        address = config.temporal_address
        if not address:
            try:
                stack.enter_context(home_lock(config.home))
            except Timeout:
                address = DevServer(config.home).running_address()
        if not address:
            yield lambda _: forget_workflows(config.home)
            return
        runner = stack.enter_context(asyncio.Runner())
        workflows = Workflows(runner.run(connect(config, address, patience=3)), config.temporal_queue)
        yield lambda matter_ids: runner.run(_delete(workflows, matter_ids))


async def _delete(workflows: Workflows, matter_ids: list[str]) -> None:
    client, names = workflows.client, [workflows.matter_workflow_id(each) for each in matter_ids]
    for name in names:
        try:
            runs = [run.run_id async for run in client.list_workflows(f"WorkflowId = '{name}'")]
            # The listing lags, so the newest run is also asked for without its id.
            for run_id in ["", *runs]:
                execution = WorkflowExecution(workflow_id=name, run_id=run_id)
                request = DeleteWorkflowExecutionRequest(
                    namespace=client.namespace, workflow_execution=execution
                )
                try:
                    await client.workflow_service.delete_workflow_execution(request, retry=True)
                except RPCError as error:
                    if error.status != RPCStatusCode.NOT_FOUND:
                        raise
        except RPCError as error:
            raise ClaraError(
                f"The records are erased, but Temporal did not delete their workflows ({error.status.name}). "
                "Run `temporal workflow delete` for each of these, then `clara restart-timers`: "
                + ", ".join(names[names.index(name) :])
            ) from None


def empty_journal(store: Store) -> None:
    """Deleted rows are overwritten in SQLite's file, but their old pages stay in its write-ahead log."""
    if store.is_sqlite:
        with closing(store.engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
