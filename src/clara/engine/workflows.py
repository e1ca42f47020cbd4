"""The two workflows. They only schedule: every decision is made, and stored, in an activity.

That keeps their histories valid when the rules change. A change to the order of the calls below
needs `workflow.patched`; the saved histories in the tests catch one that lacks it.
"""

import asyncio
from collections import deque
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from clara.engine.recording import Standing
from clara.matters.events import Envelope

MOST_STEPS = 200
"""Steps in one run, after which it continues as a new one, far inside Temporal's history limits."""
_RETRY = RetryPolicy(initial_interval=timedelta(seconds=0.2), maximum_interval=timedelta(seconds=10))
_AFTER_A_FAILED_TICK = Standing("unknown", is_open=True, wait_seconds=60)


@workflow.defn(name="matter")
class MatterWorkflow:
    """The only writer of its matter. It ends when the matter closes; a late event starts another run."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Envelope, asyncio.Future[Standing]]] = deque()
        self._standing: Standing | None = None

    @workflow.update
    async def deliver(self, envelope: Envelope) -> Standing:
        stored: asyncio.Future[Standing] = asyncio.Future()
        self._waiting.append((envelope, stored))
        return await stored

    @workflow.query
    def standing(self) -> Standing | None:
        return self._standing

    @workflow.run
    async def run(self, matter_id: str) -> Standing:
        steps = 0
        while True:
            steps += 1
            standing = await (
                self._record(*self._waiting.popleft()) if self._waiting else self._tick(matter_id)
            )
            self._standing = standing
            await workflow.wait_condition(lambda: bool(self._waiting) or workflow.all_handlers_finished())
            if self._waiting:
                continue
            if not standing.is_open:
                return standing
            if steps >= MOST_STEPS:
                workflow.continue_as_new(matter_id)
            try:
                timeout = None if standing.wait_seconds is None else max(standing.wait_seconds, 0.05)
                await workflow.wait_condition(lambda: bool(self._waiting), timeout=timeout)
            except TimeoutError:
                continue

    async def _record(self, envelope: Envelope, stored: asyncio.Future[Standing]) -> Standing:
        try:
            standing = await self._activity("record_event", envelope)
        except (ActivityError, ApplicationError):
            stored.set_exception(ApplicationError("The event could not be recorded."))
            return await self._tick(envelope.matter_id)
        stored.set_result(standing)
        return standing

    async def _tick(self, matter_id: str) -> Standing:
        try:
            return await self._activity("tick", matter_id)
        except (ActivityError, ApplicationError):
            return _AFTER_A_FAILED_TICK

    @staticmethod
    async def _activity(name: str, argument: object) -> Standing:
        standing: Standing = await workflow.execute_local_activity(
            name,
            argument,
            result_type=Standing,
            start_to_close_timeout=timedelta(minutes=2),
            retry_policy=_RETRY,
        )
        return standing


@workflow.defn(name="thread")
class ThreadWorkflow:
    """One person's thread, a turn at a time. It ends when their inbox is empty."""

    def __init__(self) -> None:
        self._woken = True

    @workflow.signal
    def wake(self) -> None:
        self._woken = True

    @workflow.run
    async def run(self, thread: str) -> None:
        for _ in range(MOST_STEPS):
            self._woken = False
            more = await workflow.execute_local_activity(
                "take_turn",
                thread,
                result_type=bool,
                start_to_close_timeout=timedelta(minutes=30),
                retry_policy=_RETRY,
            )
            if not (more or self._woken):
                return
        workflow.continue_as_new(thread)
