import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.storage import shelves
from bot.storage.database import Database
from bot.storage.faults import Fault


@pytest.fixture
def path(tmp_path):
    return tmp_path / "gunbai.db"


async def interrupted(path):
    """As `asyncio.run` leaves it when it is interrupted: with its tasks cancelled."""
    database = Database(path)
    await database.open()
    before = asyncio.all_tasks()
    begun, cancelled = threading.Event(), threading.Event()

    def slow(db):
        begun.set()
        cancelled.wait()

    writing = asyncio.create_task(database.write(slow))
    await asyncio.to_thread(begun.wait)
    tasks = asyncio.all_tasks() - before
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    cancelled.set()
    assert writing.cancelled()
    return database


async def test_a_failure_to_open_leaves_no_thread(tmp_path):
    before = set(threading.enumerate())
    for _ in range(50):
        with pytest.raises(Fault):
            await Database(tmp_path).open()
        assert set(threading.enumerate()) <= before


async def test_it_closes_after_its_tasks_are_cancelled(path):
    """An open connection keeps the process from exiting. The last to close deletes the log."""
    database = await interrupted(path)
    log = path.with_suffix(".db-wal")
    assert log.exists()
    await database.close()
    assert not log.exists()


async def test_it_still_writes_after_its_tasks_are_cancelled(path):
    database = await interrupted(path)
    try:
        await asyncio.wait_for(database.write(shelves.set_note, "key", "saved"), 10)
    finally:
        await database.close()
    with closing(sqlite3.connect(path)) as db:
        assert shelves.note(db, "key") == "saved"


async def test_writes_after_closing_fail_and_nothing_else_does(path):
    database = Database(path)
    await database.open()
    await database.close()
    writes = (database.write(shelves.set_note, key, "late") for key in "ab")
    errors = await asyncio.gather(*writes, return_exceptions=True)
    assert [type(error) for error in errors] == [ValueError, ValueError]
    await database._committer
