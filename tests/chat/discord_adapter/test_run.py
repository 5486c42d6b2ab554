"""Starting, failing to start, and stopping."""

import asyncio
import itertools
import logging
from contextlib import asynccontextmanager

import pytest

from bot.chat.discord import run
from bot.host.config import Config, Throttle
from bot.storage.faults import Fault
from bot.table.tables import Tables
from bot.words import words_for
from tests.support.program import gunbai
from tests.support.wire import BOT, PLAYER, TOKEN, cut, error, until

IDENTIFY = 2


@pytest.fixture
def serving(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "FIRST_PAUSE", 0.02)

    @asynccontextmanager
    async def serve(token=TOKEN, **settings):
        database = tmp_path / "gunbai.db"
        config = Config(token=token, database=database, drawing_processes=0, **settings)
        stop = asyncio.Event()
        task = asyncio.create_task(run.serve(config, words_for("en"), stop))
        try:
            yield task
        finally:
            stop.set()
            await task

    return serve


def told(caplog):
    """What the host reads, none of it with a traceback."""
    records = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert not any(record.exc_info for record in records)
    return [record.getMessage() for record in records if record.name == run.__name__]


def test_a_missing_token_is_explained(wire, tmp_path):
    (config := tmp_path / "config.toml").write_text("database = 'a.db'", encoding="utf-8")
    result = gunbai("run", "--config", config)
    assert result.exit_code == 1
    assert "DISCORD_TOKEN" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize("token", ["wrong", "ここにトークン", "two\nlines"])
async def test_a_wrong_token_is_explained_and_not_tried_again(wire, serving, caplog, token):
    async with serving(token) as task:
        assert await asyncio.wait_for(task, 60) == 1
    [message] = told(caplog)
    assert "Reset Token" in message and len(wire.requests) <= 1


async def test_without_the_intent_it_says_so_and_runs_on(wire, serving, caplog):
    wire.intent_allowed = False
    async with serving() as task:
        await until(lambda: wire.sockets)
        await wire.say("")
        await wire.say(f"<@{BOT}> demo")
        # Behind the first picture, the slash command could be deferred and posted to the channel.
        await until(lambda: wire.posts)
        await wire.interact({"name": "order"})
        await until(lambda: wire.asked("/callback"))
    assert task.result() == 0 and len(wire.sent(IDENTIFY)) == 2 and len(wire.posts) == 1
    [message] = told(caplog)
    assert "Message Content Intent" in message and "Bot page" in message


async def test_no_network_is_explained(wire, serving, caplog):
    wire.fail("/users/@me", *[cut] * 1000)
    async with serving() as task:
        await until(lambda: told(caplog))
    assert task.result() == 0 and "network connection" in told(caplog)[0]


async def test_it_backs_off_until_discord_is_back(wire, serving, caplog, monkeypatch):
    monkeypatch.setattr(run, "LONGEST_PAUSE", 0.08)
    wire.fail("/users/@me", *[error(503) for _ in range(4)])
    async with serving():
        await until(lambda: wire.sockets)
    times = [request.time for request in wire.asked("/users/@me", "GET")]
    pauses = [0.02, 0.04, 0.08, 0.08]
    assert [float(message.split()[-2]) for message in told(caplog)] == pauses
    assert all(
        b - a >= pause for (a, b), pause in zip(itertools.pairwise(times), pauses, strict=True)
    )
    assert len(wire.sent(IDENTIFY)) == 1


async def test_a_token_that_is_reset_while_it_runs_is_explained(wire, serving, caplog):
    async with serving() as task:
        await until(lambda: wire.sockets)
        await wire.sockets[0].close(code=4004)
        assert await asyncio.wait_for(task, 60) == 1
    assert "Reset Token" in told(caplog)[0]


async def test_too_few_shards_end_it_only_if_the_host_chose_the_number(wire, serving, caplog):
    wire.hang_ups = [4011]
    async with serving() as task:
        await until(lambda: wire.sockets)
    assert task.result() == 0 and len(wire.asked("/gateway/bot", "GET")) == 2
    wire.hang_ups = [4011]
    async with serving(shard_count=1) as task:
        assert await asyncio.wait_for(task, 60) == 1
    assert "shard_count" in told(caplog)[-1]


async def test_a_flood_is_throttled_as_the_config_says_and_others_play_on(wire, serving):
    async with serving(lang="en", throttle=Throttle(burst=2, per_minute=1)):
        await until(lambda: wire.sockets)
        for _ in range(50):
            await wire.say("!roll 1D6")
        await wire.say("!roll 1D100", author=PLAYER)
        await until(lambda: any("1D100" in text for text in wire.texts))
    assert len(wire.posts) == 4 and sum("too many" in text for text in wire.texts) == 1


async def test_another_application_s_database_stops_the_bot_before_it_connects(wire, tmp_path):
    config = Config(token=TOKEN, database=tmp_path / "a.db", drawing_processes=0)
    async with Tables.open(config.database) as tables:
        await tables.claim(BOT + 1)
    with pytest.raises(Fault, match="other_application"):
        await asyncio.wait_for(run.serve(config, words_for("en"), asyncio.Event()), 30)
