"""What Discord is sent of a post."""

import io

import pytest
from PIL import Image

from bot.chat.discord import layout
from bot.model.call import Result
from bot.model.messages import File, Post, Reply
from bot.render import picture
from bot.scene import Scene
from tests.support.discord_env import Guild
from tests.support.tally import new_session, unit


async def test_the_board_is_a_plain_attachment_with_alt_text(staged):
    seen = await staged.say("!add")
    [attachment] = seen.pictures
    assert Image.open(io.BytesIO(staged.read(attachment))).format == "PNG"
    assert "Knight" in attachment["description"] and not seen.public[0].embeds


async def test_alt_text_keeps_to_its_limit(staged, monkeypatch):
    monkeypatch.setattr(picture, "describe", lambda scene, window: "a" * 5000)
    [attachment] = (await staged.say("!add")).pictures
    assert len(attachment["description"]) == 1024


async def test_only_the_intended_player_is_pinged_and_once(staged, script):
    alice = str(staged.alice.id)
    text = f"@everyone {staged.bob.mention} {staged.alice.mention}\n" + "line\n" * 600
    script.reply("turn", Post(text=text, pings=(alice, alice, "a name in a scenario")))
    seen = await staged.say("!turn")
    assert len(seen.public) == 2 and seen.pings == [staged.alice.id]
    assert not any(message.mention_everyone for message in seen.public)
    assert all(message.flags & 4 for message in seen.public), "embeds are suppressed"


async def test_long_text_is_split_between_lines(staged, script):
    lines = [f"unit {number} " + "あ" * 15 for number in range(200)]
    script.reply("status", Post(text="\n".join(lines)))
    seen = await staged.say("!status")
    assert len(seen.public) == 3 and seen.text.splitlines() == lines


async def test_longer_text_is_attached_whole_and_its_ends_are_shown(staged, script):
    text = "\n".join(f"{'*' * 32} {number}" for number in range(200))
    script.reply("status", Post(text=text))
    seen = await staged.say("!status")
    assert len(seen.public) <= 3 and all(len(one.content) <= 2000 for one in seen.public)
    assert seen.text.splitlines()[0].endswith(" 0") and seen.text.endswith(" 199")
    assert staged.read(seen.public[-1].attachments[0]).decode() == text


async def test_files_keep_to_discords_limits(staged, script):
    files = [File(name=f"{number}.txt", data=b"a") for number in range(11)]
    files.append(File(name="big.gif", data=bytes(layout.FILE_BYTES + 1)))
    script.reply("log", Post(files=tuple(files)))
    seen = await staged.say("!log")
    assert [len(message.attachments) for message in seen.public] == [10, 1]
    assert "big.gif is over Discord's limit of 10 MiB" in seen.text


async def test_a_text_board_holds_any_name(staged, script):
    async def board(call):
        battle = new_session(call, units=(unit(name="```@everyone"),)).battle
        return Result(Reply(posts=(Post(scene=Scene(battle=battle), text_board=True),)))

    script.on("show", board)
    seen = await staged.say("!show")
    assert seen.text.startswith("```\n") and seen.text.count("`") == 6
    assert "@everyone" in seen.text and not seen.public[0].mention_everyone
    assert not seen.pictures and "Attach Files" not in seen.text


@pytest.mark.parametrize("slash_first", [False, True])
async def test_without_attach_files_the_board_is_text_with_one_hint(staged, slash_first):
    staged.deny("attach_files")
    first = await (staged.slash("board") if slash_first else staged.say("!add"))
    second = await staged.say("!add")
    assert all("Knight" in seen.text and not seen.pictures for seen in (first, second))
    assert "Attach Files" in first.text and "Attach Files" not in second.text


async def test_a_drawing_failure_still_delivers_the_reply(script, monkeypatch):
    async with Guild(dispatch=script, forgiving=True) as guild:
        monkeypatch.setattr(picture, "draw", None)
        assert (await guild.say("!add")).text.startswith("1\n```")
        monkeypatch.setattr("bot.table.tables.text_board", None)
        assert (await guild.say("!add")).text == "2\n-# The board could not be drawn this time."


async def test_nothing_is_carried_out_where_the_bot_may_not_post(staged, script):
    staged.deny("send_messages")
    assert (await staged.say("!another-bots-word")).all == []
    assert "Send Messages" in (await staged.say("!demo")).private_text
    assert (await staged.say("!demo")).all == []
    assert script.heard == []


async def test_a_reply_with_no_posts_says_nothing(staged, script):
    script.reply("quiet")
    assert (await staged.say("!quiet")).all == []
