"""Keeping the connection through outages, without using up the day's logins."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

import discord
import pytest
from discord.backoff import ExponentialBackoff

from bot.chat.discord import gateway
from bot.model.messages import Message
from bot.storage import retention
from tests.support.wire import GUILD, TOKEN, until

RESUME, IDENTIFY, INVALID_SESSION = 6, 2, 9


@pytest.fixture(autouse=True)
def no_library_pauses(monkeypatch):
    async def at_once(*args, **named):
        pass

    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: 0)
    monkeypatch.setattr(discord.Client, "before_identify_hook", at_once)
    monkeypatch.setattr(gateway, "FIRST_PAUSE", 0.01)


def logins(wire):
    return len(wire.sent(IDENTIFY)), len(wire.sent(RESUME))


def pauses(caplog):
    return [float(pause) for pause in re.findall(r"cut off, and waits (\S+) s", caplog.text)]


@pytest.mark.parametrize("failures", [0, 3])
async def test_what_is_typed_during_an_outage_is_answered(wire, bot, failures):
    await wire.say("!add")
    await wire.posted(1)
    wire.outages = failures
    wire.drop()
    await wire.say("!add")
    assert await wire.posted(2) == ["1", "2"]
    assert logins(wire) == (1, 1)


async def test_after_a_long_outage_it_logs_in_afresh(wire, bot, monkeypatch):
    monkeypatch.setattr(gateway, "RESUMABLE_SECONDS", 0.001)
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: 0.05)
    wire.outages = 1
    wire.drop()
    await until(lambda: wire.sockets)
    assert logins(wire) == (2, 0)


@pytest.mark.parametrize(("hang_up", "tries"), [(INVALID_SESSION, (6, 1)), (4000, (1, 6))])
async def test_it_waits_longer_each_time_that_it_is_cut_off(
    wire, bot, caplog, monkeypatch, hang_up, tries
):
    monkeypatch.setattr(gateway, "LONGEST_PAUSE", 0.08)
    wire.hang_ups = [hang_up] * 5
    wire.drop()
    await until(lambda: wire.sockets)
    assert pauses(caplog) == [0.01, 0.02, 0.04, 0.08, 0.08] and logins(wire) == tries


async def test_a_connection_that_lasted_is_resumed_at_once(wire, bot, caplog, monkeypatch):
    monkeypatch.setattr(gateway, "STEADY_SECONDS", -1)
    for _ in range(3):
        wire.drop()
        await until(lambda: wire.sockets)
    assert pauses(caplog) == [] and logins(wire) == (1, 3)


async def test_a_server_left_during_a_lost_session_loses_its_data(wire, tables, monkeypatch):
    monkeypatch.setattr(retention, "ABSENCE", 0)
    wire.guilds[left := 2 << 22] = [200]
    for server in wire.guilds:
        await tables.handle(Message(user="1", text="!add", server=str(server), channel="1"))
    async with wire.bot(tables) as client:
        await client.wait_until_ready()
        await client.on_ready()  # It must have been seen there.
        del wire.guilds[left]
        wire.hang_ups = [INVALID_SESSION]
        ready = asyncio.create_task(client.wait_for("ready", timeout=60))
        wire.drop()
        await ready
        for _ in range(2):
            await client.on_ready()
    assert await tables.session(str(GUILD), "1") and not await tables.session(str(left), "1")


async def test_an_event_that_cannot_be_read_does_not_end_the_connection(wire, bot, caplog):
    await wire.emit("CHANNEL_CREATE", {"id": "7", "guild_id": str(GUILD), "type": 2})
    await wire.say("!add")
    assert await wire.posted(1) == ["1"]
    assert "CHANNEL_CREATE" in caplog.text and logins(wire) == (1, 0)


async def test_connections_that_end_before_hello_are_spaced_out(wire, bot):
    began, wire.silences = time.monotonic(), 4
    wire.drop()
    await until(lambda: wire.sockets)
    assert time.monotonic() - began >= 0.01 + 0.02 + 0.04 + 0.08
    assert logins(wire) == (1, 1)


async def test_one_shards_pause_holds_up_no_other(wire, tables, monkeypatch, caplog):
    monkeypatch.setattr(gateway, "FIRST_PAUSE", 300)
    async with wire.bot(tables, shard_count=2):
        await until(lambda: len(wire.sockets) == 2)
        wire.hang_ups = [INVALID_SESSION]
        await wire.sockets[1].close(code=4000)
        await until(lambda: "keeps being cut off" in caplog.text)
        await wire.sockets[0].close(code=4000)
        await until(lambda: len(wire.sent(RESUME)) == 2)


async def test_one_shards_outage_keeps_no_other_from_resuming(wire, tables, monkeypatch, caplog):
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: 300)
    async with wire.bot(tables, shard_count=2):
        await until(lambda: len(wire.sockets) == 2)
        wire.outages = 1
        await wire.sockets[1].close(code=4000)
        await until(lambda: "Attempting a reconnect" in caplog.text)
        await wire.sockets[0].close(code=4000)
        await until(lambda: wire.sent(RESUME))


async def test_a_session_that_is_gone_is_not_resumed(wire, bot, monkeypatch):
    hang_up = wire._hang_up

    async def then_fall_silent(socket, code):
        wire.silences = 1
        await hang_up(socket, code)

    monkeypatch.setattr(wire, "_hang_up", then_fall_silent)
    wire.hang_ups = [INVALID_SESSION]
    wire.drop()
    await until(lambda: wire.sockets)
    assert logins(wire) == (2, 1)


@asynccontextmanager
async def stock_client(wire):
    async with discord.AutoShardedClient(intents=discord.Intents.default()) as client:
        running = asyncio.create_task(client.start(TOKEN))
        await until(lambda: client.guilds)
        yield client
    await running


async def test_the_stock_client_loses_what_is_typed_during_an_outage(wire):
    """This and the next are why `gateway` exists. Once they fail, it can go."""
    async with stock_client(wire) as client:
        heard = asyncio.create_task(client.wait_for("message", timeout=60))
        wire.outages = 1
        wire.drop()
        await wire.say("during")
        await until(lambda: wire.sockets)
        await wire.say("after")
        assert (await heard).content == "after" and logins(wire) == (2, 0)


async def test_the_stock_client_logs_in_as_often_as_it_is_turned_away(wire, monkeypatch):
    """Its only pause is the hook's 5 s, which uses up a day's logins in 84 minutes."""
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: 3600)
    async with stock_client(wire):
        wire.hang_ups = [INVALID_SESSION] * 20
        wire.drop()
        await until(lambda: wire.sockets)
    assert logins(wire) == (21, 1)


async def test_no_pause_in_an_outage_outgrows_the_longest(wire, bot, monkeypatch):
    assert gateway.LONGEST_PAUSE + 5 < 30
    monkeypatch.setattr(gateway, "LONGEST_PAUSE", 0.01)
    monkeypatch.setattr(ExponentialBackoff, "delay", lambda self: 1024)
    wire.outages = 12
    wire.drop()
    await wire.say("!add")
    assert await wire.posted(1) == ["1"] and logins(wire) == (1, 1)


async def test_logins_slow_down_once_the_quick_ones_are_spent(wire, tables, monkeypatch, caplog):
    assert gateway.QUICK_LOGINS + 86_400 / gateway.SLOW_LOGIN_SECONDS < 500
    monkeypatch.setattr(gateway, "QUICK_LOGINS", 3)
    async with wire.bot(tables):
        wire.hang_ups = [INVALID_SESSION] * 10
        wire.drop()
        await until(lambda: "running out" in caplog.text)
        assert logins(wire) == (3, 1)
