import asyncio
import random

import pytest

from bot.model.store import Put
from bot.storage.faults import Fault
from bot.storage.upkeep import back_up, inspect
from tests.support.tally import Tally


async def test_a_backup_taken_during_play_is_a_whole_moment(tally, tmp_path):
    await tally.say("new")
    await tally.write(Put(shelf="encounter", owner="a", name="a", data=random.randbytes(2**23)))
    before = tally.count("revisions")
    await tally.say("add")
    copy = tmp_path / "copies" / "copy.db"
    copying = asyncio.create_task(asyncio.to_thread(back_up, tally.database, copy))
    while not copying.done():
        assert (await tally.say("add")).status == "ok"
    await copying
    assert list(copy.parent.iterdir()) == [copy]
    assert inspect(copy).battles == 1
    async with Tally(copy) as restored:
        session = await restored.session()
        assert 1 <= session.battle.round == restored.count("revisions") - before


async def test_a_backup_never_replaces_a_file(tally):
    with pytest.raises(Fault, match="backup_exists"):
        back_up(tally.database, tally.database)


async def test_a_backup_into_a_folder_is_named_by_its_time(tally, tmp_path):
    assert back_up(tally.database, tmp_path).match("gunbai-2*.db")


async def test_a_destination_that_cannot_be_written_is_named(tally):
    with pytest.raises(Fault, match="backup_failed"):
        back_up(tally.database, tally.database / "copy.db")


def test_a_missing_database_is_not_made(tmp_path):
    with pytest.raises(Fault, match="missing"):
        back_up(tmp_path / "a.db", tmp_path / "b.db")
    assert list(tmp_path.iterdir()) == []


async def test_damaged_pages_are_found(tmp_path):
    path = tmp_path / "a.db"
    async with Tally(path) as tally:
        await tally.say("new")
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xaa" * 8192 + data[16384:])
    with pytest.raises(Fault, match="damaged"):
        inspect(path)
    with pytest.raises(Fault, match="damaged"):
        back_up(path, tmp_path / "b.db")
    assert not list(tmp_path.glob("b.db*"))


def test_an_emptied_database_is_not_backed_up(tmp_path):
    (tmp_path / "a.db").touch()
    with pytest.raises(Fault, match="emptied"):
        back_up(tmp_path / "a.db", tmp_path / "b.db")


async def test_what_a_killed_backup_left_does_not_stop_the_next(tally, tmp_path):
    (tmp_path / "b.db.part").write_bytes(b"half a copy" * 500)
    assert inspect(back_up(tally.database, tmp_path / "b.db")).battles == 0
