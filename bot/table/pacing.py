"""Shares the event loop between tables: no work holds it for long, and none goes on for ever.

Work runs at once, and nearly always ends within its first slice. What does not joins the slow
lane, where one job at a time has a short slice whenever the bot has nothing else to do.
"""

import asyncio
import heapq
import itertools
import time
import types
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from bot.budget import SECONDS, Budget, Overtime
from bot.table.preemption import PAUSED, Job
from engine.refusal import Refusal

T = TypeVar("T")

_FIRST_SLICE = 0.015
_SLICE = 0.005
_CROWDED_SLICE = 0.002
_CROWDED_FOR = 0.1
"""Just after a first slice has run out, they are short: many slow commands may come at once."""
_REST = 0.0005
_MOST_RESTS = 0.1
"""Seconds between slices on a busy bot, where slow work still ends but takes a small share."""

_rests = ThreadPoolExecutor(1, "rests")
"""The event loop's own timers are too coarse on Windows."""


class Pacer:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._waiting: list[tuple[float, int, Job[Any], asyncio.Future[None]]] = []
        self._tickets = itertools.count()
        self._lane: asyncio.Task[None] | None = None
        self._crowded_until = 0.0

    async def run(self, work: Awaitable[T]) -> T:
        """Raises a `too_big` refusal if the work runs out of time."""

        async def awaited() -> T:
            return await work

        try:
            return await self._drive(Job(awaited(), Budget(self._seconds)))
        except Overtime as stop:
            stop.__traceback__ = None  # Its frames hold all the memory of the stopped work.
        raise Refusal("too_big", "overtime", seconds=self._seconds)

    async def call(self, work: Callable[[], T]) -> T:
        """As `run`, for a plain function."""

        async def called() -> T:
            return work()

        return await self.run(called())

    async def _drive(self, job: Job[T]) -> T:
        awaited = self._begin(job)
        while not job.dead:
            try:
                if awaited is PAUSED:
                    await self._turn(job)
                if job.budget.exhausted:
                    raise Overtime
                if awaited is not PAUSED:
                    await _passed_on(awaited)
            except BaseException as error:
                awaited = job.advance(_SLICE, error)
            else:
                awaited = job.advance(_SLICE)
        return job.result

    def _begin(self, job: Job[T]) -> object:
        if time.perf_counter() < self._crowded_until:
            return job.advance(_CROWDED_SLICE)
        awaited = job.advance(_FIRST_SLICE)
        # On a busy machine a quick command can lose its slice to other programs.
        if awaited is PAUSED and job.budget.spent > _FIRST_SLICE / 2:
            self._crowded_until = time.perf_counter() + _CROWDED_FOR
        return awaited

    def _turn(self, job: Job[T]) -> asyncio.Future[None]:
        """Whoever has had least goes first, so a slowish command never waits out a runaway."""
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (job.budget.spent, next(self._tickets), job, turn))
        if self._lane is None or self._lane.done():
            self._lane = asyncio.create_task(self._give_turns())
        return turn

    async def _give_turns(self) -> None:
        """It rests in proportion to a job's slowness, and not at all after one that has ended.

        Otherwise ordinary commands, once in the lane, would come faster than they could leave.
        """
        while self._waiting:
            *_, job, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(None)
                await asyncio.sleep(0)
                if not job.dead:
                    await _lull(min(job.budget.spent, _MOST_RESTS))


async def _lull(most: float) -> None:
    """Waits for a moment in which the process, with its storage threads, is mostly idle."""
    loop, until, rest = asyncio.get_running_loop(), time.perf_counter() + most, _REST
    while (began := time.perf_counter()) < until:
        used = time.process_time()
        await loop.run_in_executor(_rests, time.sleep, min(rest, until - began))
        if time.process_time() - used < (time.perf_counter() - began) / 2:
            return
        rest *= 2


@types.coroutine
def _passed_on(awaited: object) -> Generator[object, None, None]:
    """Hands the task what the job's coroutine gave, as a plain `await` of it would have."""
    yield awaited
