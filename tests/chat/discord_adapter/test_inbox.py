"""Private replies to someone whose DMs are closed."""

import pytest

from bot.model.messages import Button, File, Message, Post
from bot.storage.expiry import DAY
from tests.support.discord_env import choices_of

INBOX = "Private replies"
TURN = Post(text="next turn", controls=(Button(label="End", command="end"),))


def close_dms(guild, user):
    path = f"/channels/{user.user.dm_channel.id}/messages"
    guild.env.inject_error("POST", path, status=403, code=50007, times=None)


def secret(user, text="secret", **fields):
    return Post(text=text, to=str(user.id), **fields)


@pytest.fixture
def closed(staged, script):
    close_dms(staged, staged.gm)
    script.reply("peek", secret(staged.gm))
    return staged


async def test_the_button_shows_all_of_it_to_its_owner_alone_after_a_restart(closed, script):
    place = {"server": str(closed.server.id), "channel": str(closed.channel.id)}
    [board] = (await closed.tables.handle(Message(user="1", text="!add", **place))).posts
    extras = {"files": (File(name="a.txt", data=b"\xff"),), "scene": board.scene}
    strike = Button(label="Strike", command="add")
    script.reply("peek", secret(closed.gm, controls=(strike,), **extras))
    notice = await closed.say("!peek")
    assert "secret" not in notice.text and not notice.pings and list(notice.controls) == [INBOX]
    assert (await closed.restart()).all == []
    other = await closed.press(INBOX, closed.alice)
    assert other.public == [] and "No private reply" in other.private_text
    [shown] = (own := await closed.press(INBOX)).all
    assert shown.is_ephemeral and shown.content == "secret"
    picture, file = shown.attachments
    assert picture["content_type"].startswith("image/") and closed.read(file) == b"\xff"
    assert (await closed.press("Strike", on=own)).text == "-# gm ▸\n2"
    assert "No private reply" in (await closed.press(INBOX)).private_text


async def test_after_the_first_the_channel_cannot_tell_when_one_comes(closed, script):
    script.reply("quiet", TURN)
    script.reply("end", TURN, secret(closed.gm))
    first = await closed.say("!end", closed.alice)
    assert len(first.public) == 2 and "gm" not in first.text and not first.pings
    await closed.restart()
    with_one, without = [await closed.say(text, closed.alice) for text in ("!end", "!quiet")]
    assert with_one.text == without.text == "next turn"
    assert list(with_one.controls) == list(without.controls) == ["End", INBOX]
    assert (await closed.press(INBOX)).private_text == "secret\nsecret"


async def test_a_typed_command_is_never_met_with_silence(closed):
    for _ in range(2):
        assert list((await closed.say("!peek")).controls) == [INBOX]


async def test_the_owner_is_reminded_once_in_private(closed):
    await closed.say("!peek")
    assert not (await closed.slash("board", closed.alice)).private_text
    told, again = await closed.slash("board"), await closed.slash("board")
    assert "DM" in told.private_text and "DM" not in told.text and not again.private_text
    assert (await closed.press(INBOX, on=told)).private_text == "secret"


async def test_a_press_shows_the_newest_and_offers_the_rest(closed, script):
    for letter in "abcdefg":
        script.reply("peek", secret(closed.gm, letter))
        await closed.say("!peek")
    *shown, more = (await closed.press(INBOX)).private_text.splitlines()
    assert shown == list("cdefg") and more.endswith("2")
    assert (await closed.press(INBOX)).private_text == "a\nb"


@pytest.mark.parametrize(("days", "kept"), [(6, True), (8, False)])
async def test_it_waits_for_a_week(closed, days, kept):
    await closed.say("!peek")
    for _ in range(days + 1):
        await closed.tables.expire(0)
        closed.clock.now += DAY
    assert ((await closed.press(INBOX)).private_text == "secret") == kept


async def test_forget_deletes_what_waits(guild):
    close_dms(guild, guild.gm)
    for text in ("!demo", "!hide Goblin B", "!status Goblin B", "!forget confirm"):
        await guild.say(text)
    assert "No private reply" in (await guild.press(INBOX)).private_text


async def test_the_button_is_not_disabled_with_its_turn(guild):
    close_dms(guild, guild.gm)
    await guild.say("!demo dungeon")
    started = await guild.say("!start")
    await guild.say("!finish")
    live = [label for label, _, item in choices_of(started.public[-1]) if not item.get("disabled")]
    assert live == [INBOX]
