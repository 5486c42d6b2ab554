"""When replies back up, commands are turned away and nobody loses a turn by it."""

import asyncio
import time

import pytest
from cachetools import TTLCache

from bot.chat.discord import delivery
from bot.model.messages import Post
from tests.support.tally import new_session, saving
from tests.support.wire import CHANNEL, GUILD, PLAYER, held, until


@pytest.mark.parametrize("limit", ["BACKLOG", "CHANNEL_BACKLOG"])
async def test_past_the_backlog_commands_are_turned_away(wire, bot, script, monkeypatch, limit):
    monkeypatch.setattr(delivery, limit, 1)
    wire.fail("/messages", held(release := asyncio.Event()))
    await wire.say("!add")
    await until(lambda: wire.asked("/messages"))
    for text in ("chatter", "!add", "!add"):
        await wire.say(text)
    await wire.interact({"name": "order"})
    [response] = await until(lambda: wire.asked("/callback"))
    assert "backed up" in response.body["data"]["content"] and len(script.heard) == 1
    release.set()
    await wire.posted(2)
    await until(lambda: not bot._courier.overloaded(str(CHANNEL)))
    await wire.say("!add")
    first, notice, second = await wire.posted(3)
    assert (first, second) == ("1", "2") and "backed up" in notice


async def test_one_channels_backlog_leaves_the_others_alone(wire, tables, monkeypatch):
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 1)
    wire.guilds[GUILD].append(200)
    wire.fail("/messages", held(release := asyncio.Event()))
    async with wire.bot(tables):
        await wire.say("!add")
        await until(lambda: wire.asked("/messages"))
        await wire.say("!add", channel=200)
        texts = await wire.posted(1)
        release.set()
    assert texts == ["1"]


async def test_a_channels_waiting_dms_count_against_it_alone(wire, bot, script, monkeypatch):
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 1)
    script.reply("whisper", Post(text="psst", to=str(PLAYER)))
    wire.fail("/users/@me/channels", held(release := asyncio.Event()))
    await wire.say("!whisper")
    await until(lambda: wire.asked("/users/@me/channels"))
    await wire.say("!whisper")
    assert "backed up" in (await wire.posted(1))[0]
    await wire.say("!add", channel=200)
    assert (await wire.posted(2))[1] == "1"
    release.set()


async def test_no_clock_runs_until_players_could_send_again(wire, bot, script, monkeypatch):
    async def start(call):
        return saving(new_session(call).changed(due=call.now))

    script.on("start", start)
    script.reply("tick", Post(text="Time is up."))
    bot._clock.cancel()
    await bot.wait_until_ready()
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 1)
    wire.fail("/messages", held(release := asyncio.Event()))
    await wire.say("!start")
    await until(lambda: wire.asked("/messages"))
    await bot._run_clocks()
    assert [message.text for message in script.heard] == ["!start"]
    release.set()
    await until(lambda: not bot._in_flight)
    await bot._run_clocks()
    assert [message.text for message in script.heard] == ["!start"]
    bot._desk._delayed.expire(time.monotonic() + 61)
    await bot._run_clocks()
    assert "Time is up." in await wire.posted(2)


@pytest.mark.parametrize("way", ["typed", "slash"])
async def test_a_player_who_was_turned_away_has_a_minute_after_a_long_backlog(
    wire, bot, monkeypatch, way
):
    now, desk = 0, bot._desk
    desk._delayed = TTLCache(10, desk._delayed.ttl, timer=lambda: now)
    bot._clock.cancel()
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 1)
    wire.fail("/messages", held(release := asyncio.Event()))
    await wire.say("!add")
    await until(lambda: wire.asked("/messages"))
    await (wire.say("!end") if way == "typed" else wire.interact({"name": "end"}))
    await until(lambda: desk._delayed)
    for _ in range(20):
        now += 5
        if way == "slash":  # It was told at once, while the typed command's notice waits.
            await bot._run_clocks()
    release.set()
    await until(lambda: not bot._in_flight)
    now += 55
    assert bot._muted(str(GUILD), str(CHANNEL))
    now += 10
    assert not bot._muted(str(GUILD), str(CHANNEL))


async def test_no_clock_runs_while_the_notice_of_a_backlog_still_waits(wire, bot, monkeypatch):
    bot._clock.cancel()
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 1)
    wire.fail("/messages", held(release := asyncio.Event()))
    await wire.say("!add")
    await until(lambda: wire.asked("/messages"))
    await wire.say("!end")
    await until(lambda: bot._desk._delayed)
    # The backlog has been under its limit for a minute, and has not yet reached the notice.
    monkeypatch.setattr(delivery, "CHANNEL_BACKLOG", 50)
    bot._desk._delayed.expire(time.monotonic() + 61)
    paused = bot._muted(str(GUILD), str(CHANNEL))
    release.set()
    assert paused and "backed up" in (await wire.posted(2))[1]
