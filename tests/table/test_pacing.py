"""Pausing and stopping. The work here never ends by itself, so no test depends on speed."""

import asyncio
import re
import threading
import weakref
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

import pytest
from cachetools import LRUCache

import bot
import engine
from bot.budget import Overtime, in_thread, keeping
from bot.table.pacing import Pacer
from engine.refusal import Refusal

BRIEF, AMPLE = 0.05, 60


def spin(until=lambda: False):
    while not until():
        pass


async def stopped(work):
    with pytest.raises(Refusal) as caught:
        await work
    assert (caught.value.code, caught.value.reason) == ("too_big", "overtime")
    return caught.value


async def test_results_errors_awaits_and_context_pass_through():
    name = ContextVar("name")
    name.set("outer")

    async def work():
        return await asyncio.to_thread(str.upper, name.get())

    assert await Pacer().run(work()) == "OUTER"
    with pytest.raises(ZeroDivisionError):
        await Pacer().call(lambda: 1 / 0)


async def test_more_slow_jobs_than_any_pool_has_threads_leave_room_for_another():
    pacer, answered = Pacer(AMPLE), []
    slow = [asyncio.create_task(pacer.call(lambda: spin(lambda: answered))) for _ in range(40)]
    await asyncio.sleep(0)
    assert not any(job.done() for job in slow)
    await pacer.call(lambda: answered.append(True))
    await asyncio.gather(*slow)


async def test_a_runaway_is_stopped_and_its_memory_is_freed():
    held = []

    def hoard():
        pile = set()
        held.append(weakref.ref(pile))
        while True:
            with suppress(Exception):
                spin()

    refusal = await stopped(Pacer(BRIEF).call(hoard))
    assert refusal.facts == {"seconds": BRIEF}
    assert held[0]() is None


async def test_endless_small_steps_are_stopped():
    async def work():
        for _ in range(10**12):
            await asyncio.sleep(0)

    await stopped(Pacer(BRIEF).run(work()))


async def test_waiting_costs_nothing():
    assert await Pacer(BRIEF).run(asyncio.sleep(2 * BRIEF, "woke")) == "woke"


async def test_work_that_kept_some_time_can_finish():
    def work():
        with suppress(Overtime), keeping(0.9):
            spin()
        return "finished"

    assert await Pacer(1).call(work) == "finished"


async def test_work_that_goes_on_after_its_warning_is_stopped():
    def work():
        with suppress(Overtime), keeping(0.5):
            spin()
        spin()

    await stopped(Pacer(BRIEF).call(work))


async def test_a_paused_job_can_be_cancelled():
    pacer, unwound = Pacer(AMPLE), []

    def work():
        try:
            spin()
        finally:
            unwound.append(True)

    job = asyncio.create_task(pacer.call(work))
    await asyncio.sleep(0)
    job.cancel()
    await asyncio.wait([job])
    assert job.cancelled() and unwound


async def test_a_shared_cache_is_never_left_half_changed():
    cache = LRUCache(50, getsizeof=lambda value: 1)

    def churn(first):
        for key in range(first, first + 10**9):
            cache[key] = key

    pacer = Pacer(BRIEF)
    await asyncio.gather(*(stopped(pacer.call(lambda n=n: churn(n * 10**9))) for n in range(3)))
    assert cache.currsize == len(cache) == 50


async def test_the_loop_runs_on_during_work_in_a_thread():
    released = threading.Event()
    job = asyncio.create_task(Pacer().call(lambda: in_thread(released.wait)(AMPLE)))
    await asyncio.sleep(0)
    released.set()
    assert await job is True


def test_no_lock_can_be_held_by_a_paused_command():
    """The next command, on the same thread, would wait for it for ever. An RLock lets it in."""
    sources = (path for one in (bot, engine) for path in Path(one.__file__).parent.rglob("*.py"))
    plain = re.compile(r"(?<![\w.])Lock\(|threading\.Lock\(")
    locking = [
        p for p in sources if "storage" not in p.parts and plain.search(p.read_text("utf-8"))
    ]
    assert locking == []
