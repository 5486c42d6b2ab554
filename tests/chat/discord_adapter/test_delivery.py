"""A reply gets through, once, when Discord is slow or refuses part of it."""

import asyncio

import pytest

from bot.chat.discord import routes
from bot.model.messages import File, Post
from tests.support.wire import PLAYER, error, held, until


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
