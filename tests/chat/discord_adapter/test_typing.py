"""Text as people get it to the bot: edited, escaped, proxied, or with no Message Content intent."""

import asyncio

import pytest

from bot.model.call import Result
from bot.model.messages import Post, Reply
from tests.support.discord_env import Guild
from tests.support.tally import counted
from tests.support.wire import BOT, until, user

REPLY = 19


async def edit(guild, message, text):
    return await guild.watch(guild.gm.edit(message, text))


@pytest.mark.parametrize("slip", ["roll 1D6", "!roll zz"])
async def test_an_edit_puts_right_a_message_that_did_nothing_but_only_once(guild, slip):
    message = await guild.gm.send(guild.channel, slip)
    assert "1D8" in (await edit(guild, message, "!roll 1D8")).text
    assert (await edit(guild, message, "!roll 1D10")).all == []


async def test_an_edit_that_is_late_or_leaves_the_text_alone_is_not_read(guild):
    message = await guild.gm.send(guild.channel, "!roll zz")
    assert (await edit(guild, message, "!roll zz")).all == []
    await guild.env.advance_time(61)
    assert (await edit(guild, message, "!roll 1D8")).all == []


async def test_nor_is_that_of_a_message_refused_midway(staged, script):
    async def midway(call):
        reply = Reply(status="refused", code="cannot", posts=(Post(text="Stopped."),))
        return Result(reply, session=counted(call.session))

    script.on("both", midway)
    await staged.say("!add")
    assert (await edit(staged, await staged.gm.send(staged.channel, "!both"), "!add")).all == []


@pytest.mark.parametrize(("status", "heard"), [("ok", 2), ("refused", 3)])
async def test_an_edit_waits_for_the_first_text_to_be_answered(wire, bot, script, status, heard):
    release = asyncio.Event()

    async def slow(call):
        await release.wait()
        return Result(Reply(status=status))

    script.on("slow", slow)
    sent = await wire.say("!slow")
    edited = sent | {"content": "!add", "edited_timestamp": "2020-01-01T00:00:00+00:00"}
    for _ in range(2):
        await wire.emit("MESSAGE_UPDATE", edited)
    await wire.say("!last")
    await until(lambda: len(bot._in_flight) == 4)
    release.set()
    await until(lambda: not bot._in_flight)
    assert len(script.heard) == heard


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        (r"!roll 2D6\*2", "!roll 2D6*2"),
        (r"!new hex\_flat", "!new hex_flat"),
        (r"!say a\\\*b C:\maps", r"!say a\*b C:\maps"),
        (r"!say `a\*b` \* ```c\_d```", r"!say `a\*b` * ```c\_d```"),
        (r"!say \`a\*b\`", "!say `a*b`"),
        (r'!char {"memo": "a \"b\" \\"}', r'!char {"memo": "a \"b\" \\"}'),
    ],
)
async def test_markdown_escapes_are_read_as_they_are_shown(staged, script, typed, read):
    await staged.say(typed)
    assert [message.text for message in script.heard] == [read]


async def test_a_proxied_order_is_read_once_and_answered_though_it_is_gone(wire, bot, script):
    release = asyncio.Event()

    async def slow(call):
        await release.wait()
        return Result(Reply(posts=(Post(text="moved"),)))

    script.on("walk", slow)
    own = await wire.say("!walk")
    await wire.say("!walk", author=77, webhook_id="77")
    await wire.emit("MESSAGE_DELETE", {key: own[key] for key in ("id", "channel_id", "guild_id")})
    await wire.say("!add")
    release.set()
    assert await wire.posted(2) == ["moved", "1"]
    assert "message_reference" not in wire.posts[0].body and len(script.heard) == 2


async def test_without_the_intent_replies_teach_slash_commands_and_mentions():
    async with Guild(config={"message_content": False}) as guild:
        bot = guild.env.bot.user
        refusal = await guild.slash("board")
        assert "/demo" in refusal.private_text and "!demo" not in refusal.private_text
        await guild.say(f"{bot.mention} !demo")
        await guild.say(f"{bot.mention} claim Alice", guild.alice)
        for text in ("set Alice initiative 99", "start"):
            await guild.say(f"{bot.mention} {text}")
        advice = (await guild.slash("help", guild.alice)).text
        assert "/help" in advice and f"  @{bot.name} end turn" in advice and "!" not in advice


@pytest.mark.parametrize(
    ("text", "fields"), [("walk E3", {"type": REPLY}), (f"walk E3 <@{BOT}>", {})]
)
@pytest.mark.parametrize("intent", [False, True])
async def test_without_the_intent_any_ping_is_read(wire, tables, script, text, fields, intent):
    async with wire.bot(tables, message_content=intent):
        await wire.say(text, mentions=[user(BOT)], **fields)
        await wire.say(f"<@{BOT}> last")
        await until(lambda: script.heard and script.heard[-1].text == "last")
    assert [message.text for message in script.heard[:-1]] == ([] if intent else ["walk E3"])


async def test_a_reply_whose_text_discord_withholds_is_not_met_with_silence(wire, tables, script):
    async with wire.bot(tables, message_content=False):
        await wire.say("")
        await wire.say("", mentions=[user(BOT)], type=REPLY)
        [told] = await wire.posted(1)
    assert f"@user{BOT}" in told and script.heard == []


async def test_bare_dice_and_counters_arrive_when_nobody_is_awaited(guild):
    assert "2D6" in (await guild.say("2D6")).text
    for line in ("!new", "!spawn orc", "!counter MP 10"):
        await guild.say(line)
    assert "10 → 7" in (await guild.say(":MP-3")).text
