"""Threads where slash commands arrive and posts are refused."""

import pytest

from bot.model.call import Result
from bot.model.messages import Message, Post, Reply
from tests.support.tally import new_session, saving
from tests.support.wire import BOT, CHANNEL, GUILD, error, until

THREAD, PUBLIC, PRIVATE = 300, 11, 12


def thread(kind, *, locked=False, archived=False):
    when = {"auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
    ids = {"id": THREAD, "guild_id": GUILD, "parent_id": CHANNEL, "owner_id": 1}
    return {key: str(id) for key, id in ids.items()} | {
        "type": kind,
        "name": "side",
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": when | {"locked": locked, "archived": archived},
    }


@pytest.fixture
async def overdue(tables, script):
    """A battle in the thread, whose turn has run out."""

    async def start(call):
        return saving(new_session(call).changed(due=call.now - 1))

    async def tick(call):
        reply = Reply(posts=(Post(text="Time is up."),))
        return Result(reply, session=call.session.changed(due=None))

    script.on("start", start)
    script.on("tick", tick)
    await tables.handle(Message(user="1", text="!start", server=str(GUILD), channel=str(THREAD)))


async def run_clocks(bot, script):
    """Says whether the turn has timed out."""
    await bot.wait_until_ready()
    for _ in range(2):
        await bot._tick()
        await until(lambda: not bot._in_flight)
    return any(message.text == "tick" for message in script.heard)


@pytest.mark.parametrize(
    ("channel", "remedy"),
    [(thread(PRIVATE), "Mention me"), (thread(PUBLIC, locked=True), "Manage Threads")],
)
async def test_a_slash_command_is_answered_and_says_what_is_missing(wire, bot, channel, remedy):
    if channel["type"] == PUBLIC:
        await wire.emit("THREAD_CREATE", channel)
    await wire.interact({"name": "board"}, channel=channel)
    [note] = await until(lambda: wire.asked("/webhooks"))
    [response] = wire.asked("/callback")
    assert response.body["data"]["content"].endswith("/board\n1") and response.files
    assert remedy in note.body["content"] and note.body["flags"] & 64
    assert not wire.asked("/channels")


async def test_timers_wait_until_the_bot_is_let_into_a_private_thread(wire, overdue, bot, script):
    wire.fail(f"/channels/{THREAD}$", error(403, 50001))
    assert not await run_clocks(bot, script)
    assert len(wire.asked(f"/channels/{THREAD}$", "GET")) == 1
    await wire.emit("THREAD_CREATE", thread(PRIVATE))
    await until(lambda: bot.get_channel(THREAD))
    assert not bot._muted(str(GUILD), str(THREAD))
    removal = {"id": str(THREAD), "guild_id": str(GUILD), "removed_member_ids": [str(BOT)]}
    await wire.emit("THREAD_MEMBERS_UPDATE", removal | {"member_count": 1})
    await until(lambda: bot._muted(str(GUILD), str(THREAD)))


@pytest.mark.parametrize("locked", [True, False])
async def test_an_archived_threads_timers_wait_if_it_is_locked(wire, overdue, bot, script, locked):
    wire.fail(f"/channels/{THREAD}$", error(200, **thread(PUBLIC, locked=locked, archived=True)))
    await run_clocks(bot, script)
    assert bot._muted(str(GUILD), str(THREAD)) == locked
    assert await run_clocks(bot, script) != locked


async def test_what_a_moderator_types_in_a_locked_thread_is_not_carried_out(wire, bot, script):
    await wire.emit("THREAD_CREATE", thread(PUBLIC, locked=True))
    await wire.say("!board", channel=THREAD)
    [told] = await wire.posted(1)
    assert "locked" in told and script.heard == []
    await wire.emit("THREAD_UPDATE", thread(PUBLIC))
    await wire.say("!board", channel=THREAD)
    assert (await wire.posted(2))[1] == "1"


async def test_what_was_learnt_of_an_archived_thread_stands_until_the_next_hours_look(wire, bot):
    """Or the hourly warning of a battle's deletion would never find its thread open."""
    place = (str(GUILD), str(THREAD))
    wire.fail(f"/channels/{THREAD}$", error(200, **thread(PUBLIC, archived=True)), error(403))
    await until(lambda: not bot._muted(*place))
    bot._courier.access._asked.clear()
    assert not bot._muted(*place)
    await until(lambda: bot._muted(*place))
