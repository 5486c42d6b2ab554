"""What any release has stored must go on working. See tests/support/make_database.py."""

import shutil

import pytest

from bot.model.messages import Message
from bot.storage.reader import Reader
from tests.support.make_database import FIXTURES
from tests.support.table import SERVER, Chat


@pytest.fixture(params=sorted(FIXTURES.glob("*.sqlite")), ids=lambda path: path.stem)
async def old(request, tmp_path):
    shutil.copy(request.param, tmp_path / "old.db")
    async with Chat(tmp_path / "old.db") as chat:
        yield chat


async def test_a_battle_goes_on_from_the_middle_of_a_defence(old):
    assert (await old.say("!order")).unit("Alice")["hp"] == 993
    assert (await old.say("!take", "alice", rolls=[3, 3])).unit("Alice")["hp"] < 993


@pytest.mark.parametrize("channel", ["main", "tactics", "d20", "wargame", "free"])
async def test_every_revision_and_log_entry_is_read(old, channel):
    session = await old.session(channel)
    message = Message(user="gm", server=SERVER, channel=channel, text="")
    archive = Reader(old.tables._database, message, session)
    log = await archive.log(session.id)
    assert len(log) == session.revision
    assert any(entry.events for entry in log)
    for entry in log:
        assert (await archive.revision(session.id, entry.revision)).battle.units


async def test_its_outbox_can_be_sent(old):
    unsent = await old.tables.unsent(lambda server: True)
    assert unsent
    assert all(reply.posts for _, reply in unsent)


async def test_saved_things_are_brought_into_a_new_battle(old):
    await old.say("!load duel", channel="new")
    joined = await old.say("!join Hero", "alice", channel="new")
    assert joined.unit("Hero")["hp"] == 25
    assert any(unit.portrait for unit in (await old.session("new")).battle.units)


async def test_its_battles_are_numbered_and_a_new_one_follows(old):
    await old.say("!new", channel="free")
    listed = (await old.say("!battles", channel="free")).text.splitlines()
    assert [line[:2] for line in listed[:-1]] == ["#1", "#2"]
    assert (await old.say("!log 1", channel="free")).files


async def test_none_of_its_battles_is_deleted_unwarned(old):
    old.clock.now += 1000 * 86_400
    assert await old.tables.expire(365) == 0
    assert len(await old.tables.warn(365, lambda server: True)) == 5
