"""Deleting what is no longer wanted, a little at a time so that play goes on meanwhile."""

from collections.abc import Mapping
from sqlite3 import Connection

from bot.storage import expiry, shelves
from bot.storage.database import Database
from bot.storage.expiry import DAY, NOTICE_DAYS

REPLIES_KEPT = DAY
ABSENCE = 7 * DAY
"""A server's data outlasts a shorter one, in case the bot is invited back."""
_ABSENT = "absent."
_DOUBTED = "doubted."
_EXPIRED = "expired"
_AT_A_TIME = {"battles": 5, "replies": 500, "items": 50, "questions": 5}


async def expire(database: Database, now: float, retention_days: int) -> int:
    """Gives the number of battles deleted. With 0 days, battles are kept for good."""
    idle = expiry.idle_before(now, retention_days) if retention_days else 0
    await database.write(expiry.withdraw, idle, now - REPLIES_KEPT)
    for table in ("replies", "questions"):
        await _delete(database, table, "time < ?", now - REPLIES_KEPT)
    if not retention_days:
        return 0
    now = await database.write(_believed, now, retention_days * DAY)
    limits = now - retention_days * DAY, now - NOTICE_DAYS * DAY
    return await _delete_battles(database, "touched < ? AND warned <= ?", *limits)


def _believed(db: Connection, now: float, kept: float) -> float:
    """At most a day later than last time, so that a clock set years ahead deletes little."""
    last = float(shelves.note(db, _EXPIRED) or now)
    (oldest,) = db.execute("SELECT min(touched) FROM battles").fetchone()
    if oldest is None:
        last = now
    elif oldest < last - kept:
        last = min(last, now)  # That look's clock may have been ahead.
    else:
        last = max(last, oldest)
    now = min(now, last + DAY)
    # A clock set back must not leave years to catch up.
    shelves.set_note(db, _EXPIRED, str(max(now, last)))
    return now


async def delete_channel(database: Database, channel: str) -> int:
    """Gives the number of battles deleted."""
    for table in ("replies", "questions"):
        await _delete(database, table, "channel = ?", channel)
    return await _delete_battles(database, "channel = ?", channel)


async def delete_server(database: Database, server: str) -> None:
    await _delete_battles(database, "server = ?", server)
    for table in ("replies", "questions"):
        await _delete(database, table, "server = ?", server)
    await _delete(database, "items", "owner = ? AND shelf != 'character'", server)
    for prefix in (_ABSENT, _DOUBTED):
        await database.write(shelves.drop_note, prefix + server)


def servers(db: Connection) -> list[str]:
    """Those of which something is stored."""
    rows = db.execute(
        "SELECT server FROM battles UNION SELECT owner FROM items WHERE shelf != 'character'"
        " UNION SELECT substr(key, ?) FROM notes WHERE key GLOB ?",
        (len(_ABSENT) + 1, f"{_ABSENT}*"),
    )
    return [server for (server,) in rows]


def doubt_servers(db: Connection) -> None:
    """The bot has left none of them until it has been seen there: they may be another bot's."""
    for server in servers(db):
        shelves.drop_note(db, _ABSENT + server)
        shelves.set_note(db, _DOUBTED + server, "")


def trust_servers(db: Connection) -> None:
    db.execute("DELETE FROM notes WHERE key GLOB ?", (f"{_DOUBTED}*",))


def call_roll(db: Connection, present: Mapping[str, bool], now: float) -> list[str]:
    """Notes since when each server has been absent, and gives those that are gone for good."""
    gone = []
    for server, here in present.items():
        since = shelves.note(db, key := _ABSENT + server)
        if shelves.note(db, _DOUBTED + server) is not None:
            if here:
                shelves.drop_note(db, _DOUBTED + server)
        elif here and since:
            shelves.drop_note(db, key)
        elif not here and not since:
            shelves.set_note(db, key, str(now))
        elif since and now - float(since) >= ABSENCE:
            gone.append(server)
    return gone


async def _delete_battles(database: Database, condition: str, *values: object) -> int:
    if deleted := await _delete(database, "battles", condition, *values):
        await database.write(shelves.drop_idle_channel_notes)
    return deleted


async def _delete(database: Database, table: str, condition: str, *values: object) -> int:
    def find(db: Connection) -> list[int]:
        sql = f"SELECT id FROM {table} WHERE {condition} LIMIT {_AT_A_TIME[table]}"
        return [row for (row,) in db.execute(sql, values)]

    def delete(db: Connection, rows: list[int]) -> int:
        # The condition again, because a battle may have been played since it was found.
        sql = f"DELETE FROM {table} WHERE id = ? AND {condition}"
        return db.executemany(sql, [(row, *values) for row in rows]).rowcount

    deleted = 0
    while rows := await database.read(find):
        deleted += await database.write(delete, rows)
    return deleted
