"""Real commands through `Tables`, on disk. Run with -s to see the figures."""

import asyncio
import json
import statistics
import subprocess
import sys
import time

from bot.model.store import Forget
from tests.support.duel import DUEL
from tests.support.table import Chat
from tests.support.tally import Tally

START_UP = """
import asyncio, json, pathlib, sys, time, tracemalloc
from tests.support.table import Chat

async def main():
    async with Chat() as warm:
        await warm.say("!demo")
    tracemalloc.start()
    began = time.perf_counter()
    async with Chat(pathlib.Path(sys.argv[1])) as chat:
        await chat.tables.unsent(lambda server: True)
        await chat.wait(0)
        await chat.tables.expire(365)
        assert (await chat.say("!order", channel="0")).status == "ok"
        print(json.dumps([time.perf_counter() - began, tracemalloc.get_traced_memory()[1]]))

asyncio.run(main())
"""


def start_up(database):
    """Seconds, and peak bytes allocated by Python, from opening to the first reply."""
    command = [sys.executable, "-c", START_UP, database]
    return min(json.loads(subprocess.check_output(command)) for _ in range(3))


async def open_battles(database, channels):
    async with Chat(database) as chat:
        for first in channels[::100]:
            batch = range(first, min(first + 100, channels.stop))
            await asyncio.gather(*(chat.load(DUEL, channel=str(number)) for number in batch))
            chat.history.clear()


async def timed(chat, text, **fields):
    began = time.perf_counter()
    heard = await chat.say(text, **fields)
    assert heard.status == "ok", heard
    chat.history.clear()
    return time.perf_counter() - began


async def test_start_up_does_not_grow_with_stored_battles(tmp_path):
    database = tmp_path / "a.db"
    await open_battles(database, range(10))
    few_seconds, few_bytes = start_up(database)
    await open_battles(database, range(10, 10_000))
    many_seconds, many_bytes = start_up(database)
    print(f"\n10 battles: {few_seconds * 1000:.1f} ms, {few_bytes / 1000:.0f} kB")
    print(f"10,000 battles: {many_seconds * 1000:.1f} ms, {many_bytes / 1000:.0f} kB")
    print(f"database: {database.stat().st_size / 1e6:.1f} MB")
    assert many_seconds < 2 * few_seconds
    assert many_bytes < 1.2 * few_bytes


async def test_the_5000th_command_costs_what_the_50th_did(tmp_path):
    async with Chat(tmp_path / "old.db") as old, Chat(tmp_path / "young.db") as young:
        for chat, commands in ((old, 4950), (young, 0)):
            await chat.load(DUEL)
            await chat.say("!start")
            for number in range(commands):
                await timed(chat, "!next", id=f"before {number}")
        # In turns, so that a busy moment slows both alike.
        pairs = [
            [await timed(chat, "!next", id=str(number)) for chat in (young, old)]
            for number in range(100)
        ]
    early, late = map(statistics.median, zip(*pairs, strict=True))
    print(f"\n50th: {early * 1000:.2f} ms, 5,000th: {late * 1000:.2f} ms")
    print(f"database: {old.database.stat().st_size / 5050:.0f} bytes a command")
    async with Tally(old.database) as tally:
        began = time.perf_counter()
        await tally.write(Forget(user="alice"))
        print(f"forgetting a player of that battle: {time.perf_counter() - began:.1f} s")
    assert late < 1.25 * early


async def test_many_tables_commit_together(tmp_path):
    tables, rounds = 100, 10
    await open_battles(tmp_path / "a.db", range(tables))
    async with Chat(tmp_path / "a.db") as chat:

        async def play(channel):
            for number, text in enumerate(["!start"] + ["!next"] * (rounds - 1)):
                await timed(chat, text, channel=channel, id=f"{channel} {number}")
                await chat.tables.sent(f"{channel} {number}")

        began = time.perf_counter()
        await asyncio.gather(*(play(str(number)) for number in range(tables)))
        rate = tables * rounds / (time.perf_counter() - began)
    print(f"\n{rate:.0f} commands a second")
    assert rate > 100
