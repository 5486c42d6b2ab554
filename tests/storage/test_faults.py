import asyncio
import random
import re
import sqlite3
from contextlib import closing

import pytest

from bot.model.call import Result
from bot.model.store import Put
from bot.storage import database, parts
from tests.support.tally import Tally, counted, new_session, saving, saying, unit


@pytest.fixture
async def table(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT", 0.05)
    async with Tally(tmp_path / "gunbai.db", forgiving=True) as tally:
        for channel in ("main", "other"):
            await tally.say("new", channel=channel)
        yield tally


async def limit_pages(table, pages):
    """SQLite reports its page limit just as it does a full disk."""
    await table.tables._database.write(
        lambda db: db.execute(f"PRAGMA max_page_count = {pages}").fetchall()
    )


async def test_a_full_disk_fails_only_the_command_that_does_not_fit(table):
    large = Put(shelf="encounter", owner="server", name="a", data=random.randbytes(500_000))

    async def store(call):
        return saving(counted(call.session), writes=(large,))

    table.commands["store"] = store
    await limit_pages(table, 100)
    full, fine = await asyncio.gather(table.say("store"), table.say("add", channel="other"))
    assert "disk is full" in full.text
    assert fine.text == "1"
    assert (await table.say("show")).text == "0"
    await limit_pages(table, 100_000)
    assert (await table.say("store")).text == "1"


async def test_a_failing_disk_is_named(table, monkeypatch):
    def failing(*_, **__):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR_WRITE
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(parts, "keep", failing)
        assert "could not be read or written" in (await table.say("add")).text
    assert (await table.say("add")).text == "1"


async def test_a_locked_database_is_named_and_can_still_be_read(table):
    with closing(sqlite3.connect(table.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert "locked" in (await table.say("add", id="1")).text
        assert (await table.say("show")).text == "0"
    assert (await table.say("add", id="1")).text == "1"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE revisions SET session = x'01ffff'",
        "UPDATE revisions SET session = x'09' || substr(session, 2)",
        "UPDATE revisions SET session = entry",
        "UPDATE revisions SET session = 7",
        "DELETE FROM revisions",
    ],
)
async def test_a_corrupt_battle_harms_no_other_and_can_be_replaced(table, damage):
    table.sql(f"{damage} WHERE battle = ?", (await table.session()).id)
    await table.restart()
    assert "damaged" in (await table.say("add")).text
    assert (await table.say("roll")).status == "ok"
    assert (await table.say("add", channel="other")).text == "1"
    await table.say("new")
    assert (await table.say("add")).text == "1"


async def test_a_new_battle_mends_a_damaged_map(table):
    table.sql("UPDATE parts SET data = x'00'")
    parts._board.cache_clear()
    parts._in_play.clear()
    await table.restart()
    assert "damaged" in (await table.say("show")).text
    await table.say("new")
    assert (await table.say("show", channel="other")).text == "0"


async def test_a_damaged_reply_is_not_a_reason_to_do_it_again(table):
    await table.say("add", id="1")
    table.sql("UPDATE replies SET reply = x'00'")
    assert (await table.say("add", id="1")).reply.repeat
    assert (await table.say("show")).text == "1"


async def test_an_unexpected_error_is_logged_under_the_id_that_the_user_gets(table, caplog):
    heard = await table.do(lambda call: 1 / 0)
    incident = re.search(r"error ([0-9a-f]{8})", heard.text)[1]
    assert heard.status == "refused"
    assert incident in caplog.text
    assert "ZeroDivisionError" in caplog.text
    assert "Division" not in heard.text


async def test_an_error_while_saving_takes_back_the_whole_revision(table):
    unsavable = saying("x")
    unsavable.data["x"] = object()
    heard = await table.do(lambda call: Result(unsavable, counted(call.session)), id="1")
    assert "Sorry" in heard.text
    assert (await table.say("show")).text == "0"
    assert table.count("revisions") == 2


async def test_a_unit_changed_out_of_bounds_among_untouched_ones_is_not_saved(table):
    await table.do(lambda call: saving(new_session(call, units=(unit(1), unit(2, "Page")))))
    before = await table.session()
    spoilt = before.changed(battle=before.battle.with_units(unit(2, "Page", hp=-1)))
    assert "Sorry" in (await table.do(lambda call: saving(spoilt))).text
    await table.restart()
    assert await table.session() == before


async def test_a_session_that_would_not_read_back_is_not_saved(table):
    heard = await table.do(lambda call: saving(new_session(call, units=(unit(hp=-1),))))
    assert "Sorry" in heard.text
    assert table.count("revisions") == 2
