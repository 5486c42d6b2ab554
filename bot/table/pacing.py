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
from typing import TypeVar

from bot.budget import SECONDS, Budget, Overtime
from bot.table.preemption import PAUSED, Job
from engine.refusal import Refusal

T = TypeVar("T")

_FIRST_SLICE = 0.015
_SLICE = 0.005
_CROWDED_SLICE = 0.002
"""The first, while the slow lane is in use: many slow commands may come in the same moment."""
_REST = 0.0005
_MOST_RESTS = 0.02
"""Seconds between slices on a busy bot, so that slow work still ends."""

_rests = ThreadPoolExecutor(1, "rests")
"""The event loop's own timers are too coarse on Windows."""


class Pacer:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._tickets = itertools.count()
        self._lane: asyncio.Task[None] | None = None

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
        awaited = job.advance(_CROWDED_SLICE if self._waiting else _FIRST_SLICE)
        while not job.dead:
            try:
                if awaited is PAUSED:
                    await self._turn(job.budget)
                if job.budget.exhausted:
                    raise Overtime
                if awaited is not PAUSED:
                    await _passed_on(awaited)
            except BaseException as error:
                awaited = job.advance(_SLICE, error)
            else:
                awaited = job.advance(_SLICE)
        return job.result

    def _turn(self, budget: Budget) -> asyncio.Future[None]:
        """Whoever has had least goes first, so a slowish command never waits out a runaway."""
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (budget.spent, next(self._tickets), turn))
        if self._lane is None or self._lane.done():
            self._lane = asyncio.create_task(self._give_turns())
        return turn

    async def _give_turns(self) -> None:
        while self._waiting:
            await _lull()
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(None)
                await asyncio.sleep(0)


async def _lull() -> None:
    """Waits for a moment in which the process, with its storage threads, is mostly idle."""
    loop, until = asyncio.get_running_loop(), time.perf_counter() + _MOST_RESTS
    while (began := time.perf_counter()) < until:
        used = time.process_time()
        await loop.run_in_executor(_rests, time.sleep, _REST)
        if time.process_time() - used < (time.perf_counter() - began) / 2:
            return


@types.coroutine
def _passed_on(awaited: object) -> Generator[object, None, None]:
    """Hands the task what the job's coroutine gave, as a plain `await` of it would have."""
    yield awaited
