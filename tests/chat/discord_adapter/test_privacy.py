"""Who sees a reply, and what onlookers learn of a request."""

import asyncio

import pytest

from bot.chat.discord import interactions, progress
from bot.model.call import Result
from bot.model.messages import Button, File, Post, Reply

PRIVATELY_THINKING = {"type": 5, "data": {"flags": 64}}


def first_response(guild):
    return next(one.json for one in guild.env.http_requests if one.path.endswith("/callback"))


def secret(user, text="secret", **fields):
    return Post(text=text, to=str(user.id), **fields)


def slow(*posts, steps=()):
    async def later(report):
        for step in steps:
            await report(step)
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.05)
        return Reply(posts=posts)

    async def answer(call):
        return Result(Reply(), later=later)

    return answer


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(interactions, "DEFER_SECONDS", 0.01)


async def test_a_typed_commands_private_posts_go_by_dm(staged, script):
    script.reply("peek", secret(staged.gm), Post(text="lost", to="a name in a scenario"))
    seen = await staged.say("!peek")
    [message] = seen.all
    assert message.channel_id == staged.gm.user.dm_channel.id
    assert message.content.startswith("secret\n")


async def test_the_askers_private_post_is_ephemeral_and_anothers_is_a_dm(staged, script):
    script.reply("board", secret(staged.gm), secret(staged.alice))
    seen = await staged.slash("board")
    assert seen.public == [] and [one.content for one in seen.ephemeral] == ["secret"]
    assert [one.channel_id for one in seen.direct] == [staged.alice.user.dm_channel.id]


async def test_a_refusal_is_ephemeral_unless_it_was_typed(staged, script):
    script.reply("end", Post(text="Not your turn."), status="refused", code="not_your_turn")
    script.reply("board", Post(text="turn", controls=(Button(label="End", command="end"),)))
    await staged.say("!board")
    for seen in (await staged.slash("end"), await staged.press("End")):
        assert (seen.public, seen.private_text) == ([], "Not your turn.")
    assert (await staged.say("!end")).text == "Not your turn."


async def test_onlookers_are_told_who_asked_for_what(staged, script):
    script.reply("board", Post(text="turn", controls=(Button(label="End *", command="end"),)))
    await staged.say("!add")
    await staged.say("!board")
    assert (await staged.slash("walk", staged.alice, cell="E3")).text == "-# alice ▸ /walk E3\n2"
    assert (await staged.press("end", staged.bob)).text == "-# bob ▸ End \\*\n3"


async def test_a_gms_options_cannot_be_looked_up(staged):
    await staged.say("!add")
    seen = await staged.slash("walk", cell="E3")
    [message] = seen.all
    assert (message.content, message.interaction_metadata) == ("-# gm ▸\n2", None)


async def test_not_even_where_the_bot_can_only_respond(staged):
    await staged.say("!add")
    staged.deny("send_messages")
    seen = await staged.slash("walk", cell="E3")
    assert first_response(staged) == PRIVATELY_THINKING
    assert [one.content for one in seen.public] == ["-# gm ▸\n2"]
    assert ["Send Messages" in one.content for one in seen.ephemeral] == [True]


async def test_nor_can_those_of_a_reply_with_a_private_part(staged, script):
    script.reply("walk E3", Post(text="public"), secret(staged.alice))
    seen = await staged.slash("walk", staged.alice, cell="E3")
    assert (seen.text, seen.public[0].interaction_metadata) == ("-# alice ▸\npublic", None)
    assert seen.private_text == "secret"


@pytest.mark.parametrize("by_dm", [True, False])
async def test_a_private_posts_button_acts_on_the_battle_and_keeps_its_label(staged, script, by_dm):
    offer = Button(label="Assassin strikes", command="add")
    script.reply("board", secret(staged.gm, controls=(offer,)))
    await (staged.say("!board") if by_dm else staged.slash("board"))
    await staged.restart()
    [message] = (await staged.press("add")).all
    assert (message.channel_id, message.content) == (staged.channel.id, "-# gm ▸\n1")
    assert script.heard[-1].server == str(staged.server.id)


async def test_text_in_a_dm_cannot_redirect_its_buttons(staged, script):
    link = f"-# https://discord.com/channels/{staged.server.id}/{staged.channel.id}"
    script.reply("board", Post(text=link, controls=(Button(label="Go", command="add"),)))
    await staged.gm.send_dm("!board")
    assert (await staged.press("Go")).public == []
    assert script.heard[-1].channel == str(staged.gm.user.dm_channel.id)


async def test_slow_work_that_ends_privately_shows_the_channel_nothing(staged, script, impatient):
    script.on("board", slow(secret(staged.gm, files=(File(name="a.txt", data=b"a"),))))
    seen = await staged.slash("board")
    assert [file["filename"] for file in seen.ephemeral[0].attachments] == ["a.txt"]
    assert first_response(staged) == PRIVATELY_THINKING
    assert [(one.is_ephemeral, one.content) for one in seen.all] == [(True, "secret")]


@pytest.mark.parametrize("may_post", [True, False])
async def test_slow_work_that_ends_publicly_is_seen_by_all(staged, script, impatient, may_post):
    if not may_post:
        staged.deny("send_messages")
    script.on("board", slow(Post(text="done")))
    seen = await staged.slash("board")
    assert first_response(staged) == PRIVATELY_THINKING
    assert [one.content for one in seen.public] == ["-# gm ▸ /board\ndone"]
    assert ["Send Messages" in one.content for one in seen.ephemeral] == [True] * (not may_post)


@pytest.mark.parametrize(("interval", "edits"), [(0, 4), (60, 0)])
async def test_a_typed_commands_progress_edits_one_dm_and_not_too_often(
    staged, script, monkeypatch, interval, edits
):
    monkeypatch.setattr(progress, "INTERVAL", interval)
    script.on("board", slow(Post(text="done"), steps="12345"))
    assert (await staged.say("!board")).text == "done"
    dm = f"/channels/{staged.gm.user.dm_channel.id}/"
    asked = [one.method for one in staged.env.http_requests if one.path.startswith(dm)]
    assert asked == ["POST", *["PATCH"] * edits, "DELETE"]


async def test_a_slash_commands_progress_is_ephemeral(staged, script):
    script.on("board", slow(secret(staged.gm), steps="1"))
    seen = await staged.slash("board")
    assert first_response(staged) == PRIVATELY_THINKING
    assert [one.content for one in seen.all] == ["secret"]


async def test_an_interaction_is_answered_even_if_the_table_is_silent(staged, script):
    script.reply("board", status="ignored")
    seen = await staged.slash("board")
    assert seen.public == [] and "not carried out" in seen.private_text
