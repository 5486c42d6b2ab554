"""What the tables are told of a message."""

import discord
import pytest

from engine import limits


async def test_a_message_names_its_place_and_author(staged, script):
    await staged.say("!add", staged.member("carol", nick="キャロル"))
    [message] = script.heard
    assert (message.server, message.channel) == (str(staged.server.id), str(staged.channel.id))
    assert (message.text, message.user_name, message.addressed) == ("!add", "キャロル", False)


async def test_bots_webhooks_and_system_messages_are_not_heard(staged, script):
    robot = staged.server.add_member(staged.env.create_user("robot", bot=True))
    await staged.say("!add", robot)
    await staged.server.create_webhook(staged.channel).send("!add")
    staged.env.backend.create_thread(staged.channel.id, "!add", staged.gm.id)
    await staged.env.settle()
    assert script.heard == []


async def test_a_leading_mention_addresses_the_bot(staged, script):
    await staged.say(f"{staged.env.bot.user.mention}、gm {staged.alice.mention}")
    await staged.say(f"{staged.alice.mention} gm")
    [message] = script.heard
    assert (message.text, message.addressed) == (f"gm @{staged.alice.id}", True)
    assert message.mentions == {str(staged.alice.id): "alice"}


@pytest.mark.parametrize("permission", ["manage_messages", "manage_guild", "administrator"])
async def test_a_moderator_is_known(staged, script, permission):
    role = staged.server.create_role("m", permissions=discord.Permissions(**{permission: True}))
    for user in (staged.member("mod", roles=[role]), staged.alice):
        await staged.say("!add", user)
        await staged.slash("board", user)
    assert [message.moderator for message in script.heard] == [True, True, False, False]


async def test_a_thread_and_a_dm_are_tables_of_their_own(staged, script):
    await staged.say("!add")
    staged.env.backend.create_thread(staged.channel.id, "side", staged.gm.id)
    [thread] = staged.channel.threads
    [post] = (await staged.say("!add", channel=thread)).public
    assert (post.channel_id, post.content) == (thread.id, "1")
    for user in (staged.alice, staged.bob):
        assert (await staged.watch(user.send_dm("!add"))).private_text == "1"
    assert len({message.server for message in script.heard}) == 3


async def test_files_are_fetched_only_for_a_command_that_takes_them(staged, script):
    for text in ("!load", "!board", "!another-bots-word"):
        await staged.say(text, files={"a.toml": "abc"})
    await staged.slash("load", file=("b.toml", b"def"))
    files = [[(file.name, file.data) for file in message.files] for message in script.heard]
    assert files == [[("a.toml", b"abc")], [("a.toml", b"")], [], [("b.toml", b"def")]]


async def test_a_big_file_is_refused_unfetched(staged, script, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2**20)
    monkeypatch.setattr(discord.Attachment, "read", None)
    seen = await staged.say("!load", files={"big.zip": bytes(2**20 + 1)})
    assert (seen.text, script.heard) == ("big.zip is over the limit of 1 MiB.", [])


async def test_a_file_that_cannot_be_fetched_is_asked_for_again(staged, script, monkeypatch):
    monkeypatch.setattr(staged.env.backend.cdn, "get", lambda url: None)
    seen = await staged.say("!load", files={"a.toml": "abc"})
    assert "Send it again" in seen.text
    assert script.heard == []
