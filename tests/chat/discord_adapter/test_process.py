"""`gunbai run` as a process of its own: stopped, killed, and beside another."""

import asyncio
import json
import os
import random
import signal
import subprocess
from contextlib import asynccontextmanager

import psutil
import pytest

from bot.table.tables import Tables
from tests.support.duel import DUEL
from tests.support.table import Chat
from tests.support.wire import CHANNEL, GM, GUILD, PROGRAM, TOKEN, Wire, error, held, until

STOP = getattr(signal, "CTRL_BREAK_EVENT", signal.SIGTERM)


@pytest.fixture
def running(tmp_path):
    @asynccontextmanager
    async def run(wire, settings="", shard=0):
        """Connected, and killed when the block ends."""
        config = tmp_path / f"{shard}.toml"
        settings += "\ndatabase = 'a.db'\nlang = 'en'\nthrottle.per_minute = 0"
        config.write_text(settings, encoding="utf-8")
        wire.sockets.pop(shard, None)
        process = await asyncio.create_subprocess_exec(
            *[*PROGRAM, wire.url, "run", "--config", config],
            env=os.environ | {"DISCORD_TOKEN": TOKEN, "LC_ALL": "C"},
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        try:
            await until(lambda: shard in wire.sockets)
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.communicate()
            wire.sockets.pop(shard, None)

    return run


async def begin_duel(database, guild=GUILD, channel=CHANNEL):
    place = {"user": str(GM), "server": str(guild), "channel": str(channel)}
    async with Chat(database) as chat:
        await chat.say("!load", files={"duel.toml": DUEL.encode()}, **place)
        assert (await chat.say("!start", **place)).status == "ok"
        for message, _ in await chat.tables.unsent(lambda server: True):
            await chat.tables.sent(message.id)


async def damage_taken(database, guild=GUILD, channel=CHANNEL):
    async with Tables.open(database) as tables:
        units = (await tables.session(str(guild), str(channel))).battle.units
    return sum(unit.max_hp - unit.hp for unit in units)


async def test_sigterm_finishes_what_is_in_flight_and_no_log_holds_the_token(
    wire, running, tmp_path
):
    wire.fail("/commands", error(400, message=f"an error that quotes {TOKEN}"))
    wire.fail("/messages", held(release := asyncio.Event()))
    async with running(wire, "log_level = 'debug'\nlog_format = 'json'") as process:
        await wire.say("!demo")
        await until(lambda: wire.asked("/messages"))
        process.send_signal(STOP)
        log = await asyncio.wait_for(process.stderr.readuntil(b"Stopping"), 60)
        await wire.say("!start", channel=200)
        await wire.posted(1)
        release.set()
        log += (await asyncio.wait_for(process.communicate(), 60))[1]
    assert process.returncode == 0 and b"quotes ***" in log and TOKEN.encode() not in log
    assert {"debug", "info"} <= {json.loads(line)["level"] for line in log.splitlines()}
    assert "shutting down" in wire.texts[0] and wire.posts[1].files
    async with Tables.open(tmp_path / "a.db") as tables:
        assert await tables.unsent(lambda server: True) == []


async def test_killed_and_told_it_all_again_it_does_and_posts_each_once(wire, running, tmp_path):
    await begin_duel(tmp_path / "a.db")
    rng, said = random.Random(1), []
    for _ in range(3):
        async with running(wire, "drawing_processes = 0"):
            posts = len(wire.posts)
            said += [await wire.say("!damage Alice 1") for _ in range(8)]
            await wire.posted(posts + rng.randint(1, 4))
    async with running(wire, "drawing_processes = 0"):
        for event in said:
            await wire.emit("MESSAGE_CREATE", event)
        await wire.say("!roll 1D100")
        await until(lambda: "1D100" in wire.texts[-1])
    assert await damage_taken(tmp_path / "a.db") == len(said)
    records = [text for text in wire.texts if not text.startswith("📌")]
    assert len(set(records)) == len(records) == len(said) + 1 == len(wire.texts) - 1


async def test_a_killed_bot_leaves_no_process_behind(wire, running, tmp_path):
    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await begin_duel(tmp_path / "a.db")
    async with running(wire) as process:
        await wire.say("!board")
        await wire.posted(1)
        await wire.say("!simulate 2000")
        family = psutil.Process(process.pid).children
        await until(lambda: any("spawn_main" in " ".join(one.cmdline()) for one in family()))
        children = family()
        process.kill()
        await until(lambda: all(map(gone, children)))
    assert len(children) >= 2


async def test_two_processes_share_a_database_and_each_runs_its_own_shard(running, tmp_path):
    places = {0: (2 << 22, 200), 1: (GUILD, CHANNEL)}
    for place in places.values():
        await begin_duel(tmp_path / "a.db", *place)
    settings = "drawing_processes = 0\nshard_count = 2\nshard_ids = '{}'"
    async with (
        Wire({guild: [channel] for guild, channel in places.values()}) as wire,
        running(wire, settings.format(0), shard=0),
        running(wire, settings.format(1), shard=1),
    ):
        for _ in range(10):
            for shard, (guild, channel) in places.items():
                await wire.say("!damage Alice 1", guild=guild, channel=channel, shard=shard)
        await wire.posted(20)
    assert [await damage_taken(tmp_path / "a.db", *place) for place in places.values()] == [10, 10]
