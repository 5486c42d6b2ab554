"""A reply gets through, once, when Discord is slow, refuses part of it, or falls behind."""

import asyncio
import time

import pytest

from bot.chat.discord import courier, interactions, responder, routes
from bot.commands.call import Outcome
from bot.messages import File, Post, Reply
from tests.support.tally import new_session, saving
from tests.support.wire import CHANNEL, GUILD, PLAYER, error, until

DEFERRAL = 5


def held(release):
    async def answer(http, do):
        await release.wait()
        return do()

    return answer


async def cut(http, do):
    http.transport.abort()
    return do()


@pytest.mark.parametrize("refusal", [(400, 20009), (413, 0), (403, 400001)], ids=str)
async def test_a_picture_that_is_refused_gives_way_to_a_text_board(wire, bot, refusal):
    wire.fail("/messages", error(*refusal))
    await wire.say("!add")
    [text] = await wire.posted(1)
    assert "Knight" in text and "Attach Files" not in text


async def test_pages_before_a_refused_file_are_not_sent_again(wire, bot, script):
    text = "\n".join(letter * 1500 for letter in "ab")
    script.reply("log", Post(text=text, files=(File(name="log.txt", data=b"x"),)))
    wire.fail("/webhooks", error(400, 20009))
    await wire.interact({"name": "log"})
    await until(lambda: len(wire.asked("/webhooks")) == 2)
    assert wire.asked("/webhooks")[1].body["content"].startswith("b")


@pytest.mark.parametrize(("size", "seconds"), [(2**20, 60), (1, -1)], ids=["large", "late"])
async def test_a_risky_upload_is_deferred_first(wire, bot, script, monkeypatch, size, seconds):
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", seconds)
    script.reply("export", Post(to=str(PLAYER), files=(File(name="a.toml", data=b"x" * size),)))
    await wire.interact({"name": "export"}, author=PLAYER)
    [edit] = await until(lambda: wire.asked("/@original", "PATCH"))
    assert [one.body["type"] for one in wire.asked("/callback")] == [DEFERRAL]
    assert len(edit.files["a.toml"]) == size


async def test_a_response_that_is_lost_goes_again_as_a_follow_up(wire, bot, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", cut)
    await wire.interact({"name": "order"})
    [follow_up] = await until(lambda: wire.asked("/webhooks"))
    assert follow_up.body["content"].endswith("the order")


async def test_a_response_whose_answer_is_lost_is_not_repeated(wire, tables, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", cut, error(400, 40060))
    async with wire.bot(tables):
        await wire.interact({"name": "order"})
        await until(lambda: len(wire.asked("/callback")) == 2)
    assert not wire.posts and not wire.asked("/webhooks") and len(wire.asked("/callback")) == 2


async def test_a_reply_outlasts_a_reset_token(wire, tables):
    wire.fail("/messages", error(401))
    async with wire.bot(tables):
        await wire.say("!add")
        await until(lambda: wire.asked("/messages"))
    async with wire.bot(tables):
        assert await wire.posted(1) == ["1"]


async def test_a_slow_dm_does_not_hold_up_the_channel(wire, bot, script):
    for word in ("first", "second"):
        script.reply(word, Post(text=word, to=str(PLAYER)))
    wire.fail("/users/@me/channels", held(release := asyncio.Event()))
    for text in ("!first", "!second", "!add"):
        await wire.say(text)
    assert await wire.posted(1) == ["1"]
    release.set()
    assert [text.split()[0] for text in await wire.posted(3)] == ["1", "first", "second"]


async def test_any_dm_that_fails_is_mentioned_later(wire, bot, script):
    script.reply("whisper", Post(text="secret", to=str(PLAYER)))
    wire.fail("/users/@me/channels", error(400, 40003))
    await wire.say("!whisper")
    await until(lambda: wire.asked("/users/@me/channels"))
    await wire.interact({"name": "order"}, author=PLAYER)
    [notice] = await until(lambda: wire.asked("/webhooks"))
    assert "could not reach you" in notice.body["content"]


async def test_slash_commands_are_registered_once_discord_is_back(wire, tables, monkeypatch):
    monkeypatch.setattr(routes, "RETRY_SECONDS", (0,))
    wire.fail("/commands", error(503))
    async with wire.bot(tables):
        await until(lambda: len(wire.asked("/commands", "PUT")) == 2)
    assert wire.asked("/commands", "PUT")[1].body


@pytest.mark.parametrize("limit", ["BACKLOG", "CHANNEL_BACKLOG"])
async def test_past_the_backlog_commands_are_turned_away(wire, bot, script, monkeypatch, limit):
    monkeypatch.setattr(courier, limit, 1)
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
    monkeypatch.setattr(courier, "CHANNEL_BACKLOG", 1)
    wire.guilds[GUILD].append(200)
    wire.fail("/messages", held(release := asyncio.Event()))
    async with wire.bot(tables):
        await wire.say("!add")
        await until(lambda: wire.asked("/messages"))
        await wire.say("!add", channel=200)
        texts = await wire.posted(1)
        release.set()
    assert texts == ["1"]


async def test_a_reply_follows_a_deferral_whose_answer_was_lost(wire, bot, script, monkeypatch):
    async def slow(call):
        await until(lambda: wire.asked("/callback"))
        return saving(new_session(call))

    script.on("board", slow)
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)
    monkeypatch.setattr(responder, "UPLOAD_BY_SECONDS", 0)
    wire.fail("/callback", cut, *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "board"})
    await until(lambda: wire.asked("/@original", "DELETE"))
    assert sum(bool(request.files) for request in wire.requests) == 1


async def test_private_text_takes_the_place_of_a_deferral_whose_answer_was_lost(
    wire, bot, script, monkeypatch
):
    async def slow(call):
        await until(lambda: wire.asked("/callback"))
        return Outcome(Reply(posts=(Post(text="secret", to=call.user),)))

    script.on("board", slow)
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0)
    wire.fail("/callback", cut, *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "board"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    assert [edit.body["content"] for edit in wire.asked("/@original", "PATCH")] == ["secret"]
    assert not wire.posts and not wire.asked("/@original", "DELETE")


async def test_a_response_that_discord_took_despite_its_error_is_not_repeated(wire, bot, script):
    script.reply("order", Post(text="the order"))
    wire.fail("/callback", error(502), *[error(400, 40060) for _ in range(5)])
    await wire.interact({"name": "order"})
    await until(lambda: wire.asked("/callback") and not bot._in_flight)
    assert not wire.posts and not wire.asked("/webhooks") and not wire.asked("/@original", "DELETE")


async def test_a_channels_waiting_dms_count_against_it_alone(wire, bot, script, monkeypatch):
    monkeypatch.setattr(courier, "CHANNEL_BACKLOG", 1)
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
    monkeypatch.setattr(courier, "CHANNEL_BACKLOG", 1)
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


def test_released_names_still_import():
    assert routes.Responder is responder.Responder
    assert routes.ToInteraction is responder.ToInteraction
