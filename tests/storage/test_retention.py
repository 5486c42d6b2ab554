import pytest

from bot.model.store import Put
from bot.storage import retention
from bot.storage.expiry import DAY
from bot.storage.retention import ABSENCE

TABLES = ("battles", "revisions", "members", "replies", "parts", "uses")


async def expire(tally, days):
    """With every channel warned long ago."""
    tally.sql("UPDATE battles SET warned = 0")
    return await tally.tables.expire(days)


async def test_only_idle_battles_expire(tally):
    for channel in range(12):
        await tally.say("new", channel=str(channel))
    tally.clock.now += 20 * DAY
    await tally.say("add", channel="0")
    tally.clock.now += 20 * DAY
    assert await expire(tally, 0) == 0
    assert await expire(tally, 30) == 11
    assert (await tally.say("show", channel="1")).code == "no_battle"
    await tally.restart()
    assert (await tally.say("show", channel="0")).text == "1"


async def test_a_clock_that_jumps_ahead_deletes_no_more_than_a_day_would(tally):
    await tally.say("new")
    assert await expire(tally, 3) == 0
    tally.clock.now += 400 * DAY
    assert [await expire(tally, 3) for _ in range(4)] == [0, 0, 0, 1]


async def test_a_clock_that_was_set_back_does_not_hold_up_expiry(tally):
    await tally.say("new")
    for days in (29.5, -400):
        tally.clock.now += days * DAY
        assert await expire(tally, 30) == 0
    tally.clock.now += 401 * DAY
    assert await expire(tally, 30) == 1


@pytest.mark.parametrize("error", [3650 * DAY, -3650 * DAY], ids=["ahead", "behind"])
async def test_a_clock_that_was_wrong_at_the_first_start_is_forgotten(tally, error):
    tally.clock.now += error
    await expire(tally, 3)
    tally.clock.now -= error
    await tally.say("new")
    assert await expire(tally, 3) == 0
    tally.clock.now += 400 * DAY
    assert [await expire(tally, 3) for _ in range(4)] == [0, 0, 0, 1]


async def test_a_battle_that_is_played_as_it_expires_stays(tally, monkeypatch):
    await tally.say("new")
    tally.clock.now += 40 * DAY
    tally.sql("UPDATE battles SET warned = 0")
    database = tally.tables._database
    read = database.read

    async def then_play(job):
        if found := await read(job):
            monkeypatch.undo()
            await tally.say("add")
        return found

    monkeypatch.setattr(database, "read", then_play)
    assert await retention.expire(database, tally.clock.now, 30) == 0
    assert (await tally.say("show")).text == "1"


async def test_replies_are_trimmed_after_a_day(tally):
    await tally.say("new", id="old")
    tally.clock.now += DAY + 1
    await tally.say("add", id="recent")
    await expire(tally, 0)
    assert tally.sql("SELECT message FROM replies") == [("recent",)]


async def test_a_deleted_channel_leaves_nothing(tally):
    await tally.say("new", id="1")
    await tally.say("new", id="2")
    await tally.tables.channel_deleted("main")
    assert [tally.count(table) for table in TABLES] == [0] * len(TABLES)
    assert await tally.session() is None


async def test_leaving_a_server_deletes_only_what_was_its_own(tally):
    for server in ("server", "other"):
        await tally.say("new", server=server, id=server)
        await tally.write(Put(shelf="encounter", owner=server, name="a", data=b""), server=server)
    await tally.write(Put(shelf="character", owner="alice", name="a", data=b""))
    await tally.tables.server_left("server")
    assert tally.sql("SELECT server FROM battles UNION SELECT server FROM replies") == [("other",)]
    assert tally.sql("SELECT owner FROM items ORDER BY owner") == [("alice",), ("other",)]


async def test_only_a_server_that_stays_absent_is_deleted(tally):
    for server in ("gone", "back", "unknown"):
        await tally.say("new", server=server)
    await tally.write(Put(shelf="encounter", owner="idle", name="a", data=b""), server="idle")
    await tally.tables.call_roll(lambda server: False)
    tally.clock.now += ABSENCE - 1
    await tally.tables.call_roll(lambda server: server == "back")
    assert (tally.count("battles"), tally.count("items")) == (3, 1)
    tally.clock.now += 1
    await tally.tables.call_roll(lambda server: None if server == "unknown" else False)
    assert tally.sql("SELECT server FROM battles ORDER BY 1") == [("back",), ("unknown",)]
    assert (tally.count("items"), tally.count("notes")) == (0, 2)
