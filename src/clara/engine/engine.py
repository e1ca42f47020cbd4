"""The running engine: Temporal's workers, the sweep that wakes threads, and the outbox's loop."""

import asyncio
import concurrent.futures
import logging
import os
import sys
import threading
import time
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from typing import Any, Self, TypeVar

from temporalio.client import WorkflowUpdateFailedError
from temporalio.service import RPCError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from clara.config import Config
from clara.desk import Desk
from clara.engine.activities import Activities
from clara.engine.outbox import Outbox
from clara.engine.temporal import Workflows, connect
from clara.engine.turns import EngineUnavailable
from clara.engine.workflows import MatterWorkflow, ThreadWorkflow
from clara.matters.events import Envelope
from clara.store.inbox import unfinished

log = logging.getLogger(__name__)
T = TypeVar("T")

SWEEP_SECONDS = 0.5
REWAKE_SECONDS = 20
CALL_SECONDS = 60
TURNS_AT_ONCE, EMBEDDED_TURNS_AT_ONCE = 8, 2
"""Turns wait for a remote mind. With the embedded one they compute, and more would only slow the webhooks."""
REST_FOR_EACH_SECOND_SWEPT = 4
"""Under load every write nudges the sweep, which must not take the time that the work needs."""
RECORDS_AT_ONCE = 4
CACHED_WORKFLOWS = 200


class Engine:
    """Runs on a thread of its own, so that the rest of Clara is plain blocking code."""

    workflows: Workflows

    def __init__(self, config: Config, address: str, desk: Desk, outbox: Outbox) -> None:
        self._config, self._address, self._desk, self._outbox = config, address, desk, outbox
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="engine", daemon=True)
        self._started: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._stopping = threading.Event()
        self._nudged = asyncio.Event()
        self._woken: dict[str, float] = {}
        self._wakes: set[asyncio.Task[None]] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self._started.result()
        except BaseException:
            self._stopping.set()
            raise
        self._desk.store.on_work = self._nudge
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._nudge()
        self._thread.join(15)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def call(self, coroutine: Coroutine[Any, Any, T], seconds: float = CALL_SECONDS) -> T:
        """Run a Temporal call from any other thread. Raises EngineUnavailable."""
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        deadline = time.monotonic() + seconds
        while not (self._stopping.is_set() or time.monotonic() > deadline):
            if concurrent.futures.wait([future], 0.2).done:
                try:
                    return future.result()
                except WorkflowUpdateFailedError:
                    raise
                except Exception as error:
                    raise EngineUnavailable(str(error)) from error
        future.cancel()
        raise EngineUnavailable("Temporal did not answer.")

    def deliver(self, envelope: Envelope) -> None:
        self.call(self.workflows.deliver(envelope))

    def _nudge(self) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._nudged.set)

    def _run(self) -> None:
        # Her own work can wait for the processor, and a webhook cannot. On Linux this lowers the priority
        # of this thread and of those that it starts; elsewhere it would lower the whole process's.
        if sys.platform == "linux":
            os.nice(10)
        try:
            self._loop.run_until_complete(self._serve())
        except BaseException as error:
            if not self._started.done():
                self._started.set_exception(error)
            else:
                log.exception("The engine has stopped")
        finally:
            self._loop.close()

    async def _serve(self) -> None:
        self.workflows = Workflows(await connect(self._config, self._address), self._config.temporal_queue)
        activities = Activities(self._desk, self.deliver)
        async with AsyncExitStack() as stack:
            matters = self._worker(
                self.workflows.matter_queue,
                MatterWorkflow,
                [activities.record_event, activities.tick],
                RECORDS_AT_ONCE,
                stack,
            )
            turns = EMBEDDED_TURNS_AT_ONCE if self._desk.mind is self._desk.embedded else TURNS_AT_ONCE
            threads = self._worker(
                self.workflows.thread_queue, ThreadWorkflow, [activities.take_turn], turns, stack
            )
            runs = [asyncio.create_task(worker.run()) for worker in (matters, threads)]
            self._started.set_result(None)
            while not (self._stopping.is_set() or any(run.done() for run in runs)):
                self._nudged.clear()
                started = time.monotonic()
                await self._sweep()
                await asyncio.sleep(
                    min(REST_FOR_EACH_SECOND_SWEPT * (time.monotonic() - started), SWEEP_SECONDS)
                )
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._nudged.wait(), SWEEP_SECONDS)
            self._stopping.set()
            for wake in self._wakes:
                wake.cancel()
            await asyncio.gather(*(worker.shutdown() for worker in (matters, threads)), *runs)
        await asyncio.to_thread(self._outbox.close)

    def _worker(
        self, queue: str, workflow: type, activities: list[Any], at_once: int, stack: AsyncExitStack
    ) -> Worker:
        return Worker(
            self.workflows.client,
            task_queue=queue,
            workflows=[workflow],
            activities=activities,
            activity_executor=stack.enter_context(ThreadPoolExecutor(at_once, queue)),
            max_concurrent_activities=at_once,
            max_concurrent_local_activities=at_once,
            no_remote_activities=True,
            max_cached_workflows=CACHED_WORKFLOWS,
            # The workflows hold no logic to guard, and the sandbox would import the package for every run.
            workflow_runner=UnsandboxedWorkflowRunner(),
            sticky_queue_schedule_to_start_timeout=timedelta(seconds=2),
        )

    async def _sweep(self) -> None:
        """Wake each thread that has an unfinished row, and start each send that is due."""
        try:
            waiting = await asyncio.to_thread(self._look)
        except Exception:
            log.exception("The store could not be swept")
            return
        now = time.monotonic()
        self._woken = {
            row: at for row, at in self._woken.items() if row in waiting and now - at < REWAKE_SECONDS
        }
        threads: dict[str, list[str]] = {}
        for row in waiting.keys() - self._woken.keys():
            self._woken[row] = now
            threads.setdefault(waiting[row], []).append(row)
        for thread, rows in threads.items():
            wake = asyncio.create_task(self._wake(thread, rows))
            self._wakes.add(wake)
            wake.add_done_callback(self._wakes.discard)

    def _look(self) -> dict[str, str]:
        self._outbox.start_what_is_due(self._nudge)
        with self._desk.store.read() as db:
            return unfinished(db)

    async def _wake(self, thread: str, rows: list[str]) -> None:
        try:
            await self.workflows.wake(thread)
        except RPCError as error:
            log.warning("A thread could not be woken: %s", error.status.name)
            await asyncio.sleep(1)
            for row in rows:
                self._woken.pop(row, None)
