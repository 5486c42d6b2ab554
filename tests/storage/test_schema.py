import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.storage import schema
from bot.storage.faults import Fault
from bot.storage.turnstile import Turnstile
from bot.table.tables import Tables
from tests.support.tally import Tally


async def refusal_of(path):
    before = path.read_bytes()
    with pytest.raises(Fault) as caught:
        await Tables.open(path)
    assert path.read_bytes() == before
    return caught.value.reason


async def test_the_database_and_its_folder_are_made_on_first_run(tmp_path):
    async with Tally(tmp_path / "戦 100%" / "a#1.db") as tally:
        assert tally.sql("PRAGMA journal_mode") == [("wal",)]
        full = await tally.tables._database.write(
            lambda db: db.execute("PRAGMA synchronous").fetchone()
        )
        assert full == (2,)


async def test_processes_that_start_together_make_one_database(tmp_path):
    for attempt in range(5):
        path = tmp_path / f"{attempt}.db"
        opened = await asyncio.gather(
            *(Tables.open(path) for _ in range(4)), return_exceptions=True
        )
        for tables in opened:
            if isinstance(tables, Tables):
                await tables.close()
        assert all(isinstance(tables, Tables) for tables in opened), opened


async def test_a_newer_database_is_refused_untouched(tmp_path):
    async with Tally(tmp_path / "a.db") as tally:
        tally.sql("PRAGMA user_version = 999")
    assert await refusal_of(tmp_path / "a.db") == "newer"


async def test_another_programs_file_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    (tmp_path / "notes.txt").write_text("not a database\n" * 20, encoding="utf-8")
    assert await refusal_of(tmp_path / "a.db") == "foreign"
    assert await refusal_of(tmp_path / "notes.txt") == "foreign"


async def test_a_folder_is_not_a_database(tmp_path):
    with pytest.raises(Fault, match="unwritable"):
        await Tables.open(tmp_path)


async def test_a_later_migration_runs_once_and_wholly_or_not_at_all(tally, tmp_path, monkeypatch):
    await tally.say("new")
    later = tmp_path / "9999_later.sql"
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, later])
    later.write_text("CREATE TABLE later (a);\nNONSENSE;\n", encoding="utf-8")
    with pytest.raises(sqlite3.OperationalError):
        await Tables.open(tally.database)
    later.write_text("CREATE TABLE later (a);\nINSERT INTO later VALUES (1);\n", encoding="utf-8")
    await tally.restart()
    await tally.restart()
    assert tally.count("later") == 1
    assert (await tally.say("add")).text == "1"


@pytest.mark.parametrize("left", [b"", b"S"])
async def test_a_file_cut_to_nothing_is_refused_and_its_log_is_left(tmp_path, left):
    (tmp_path / "a.db").write_bytes(left)
    (tmp_path / "a.db-wal").write_bytes(b"the newest changes")
    assert await refusal_of(tmp_path / "a.db") == "emptied"
    assert (tmp_path / "a.db-wal").read_bytes() == b"the newest changes"


async def test_no_process_writes_while_another_may_be_checkpointing(tally):
    with closing(Turnstile(tally.database, 0)) as other:
        with other.turn():
            writing = asyncio.create_task(tally.say("new"))
            await asyncio.sleep(0.1)
            assert tally.count("battles") == 0
        assert (await writing).status == "ok"


def test_every_migration_file_is_listed_in_order():
    assert sorted(schema.MIGRATIONS[0].parent.glob("*.sql")) == schema.MIGRATIONS
