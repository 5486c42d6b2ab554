"""Deleting what is no longer wanted, a little at a time so that play goes on meanwhile."""

from collections.abc import Mapping
from sqlite3 import Connection

from bot.storage import shelves
from bot.storage.database import Database

DAY = 86_400
REPLIES_KEPT = DAY
ABSENCE = 7 * DAY
"""A server's data outlasts a shorter one, which may only be a run with another bot's token."""
_ABSENT = "absent."
_EXPIRED = "expired"
_AT_A_TIME = {"battles": 5, "replies": 500, "items": 50}


async def expire(database: Database, now: float, retention_days: int) -> int:
    """Gives the number of battles deleted. With 0 days, battles are kept for good."""
    await _delete(database, "replies", "time < ?", now - REPLIES_KEPT)
    if not retention_days:
        return 0
    now = await database.write(_believed, now, retention_days * DAY)
    return await _delete(database, "battles", "touched < ?", now - retention_days * DAY)


def _believed(db: Connection, now: float, kept: float) -> float:
    """At most a day later than last time, so that a clock set years ahead deletes little."""
    last = float(shelves.note(db, _EXPIRED) or now)
    (oldest,) = db.execute("SELECT min(touched) FROM battles").fetchone()
    if oldest is None:
        last = now
    elif oldest < last - kept:
        last = min(last, now)  # That look would have deleted it, so its clock was ahead.
    else:
        last = max(last, oldest)
    now = min(now, last + DAY)
    # A clock set back must not leave years to catch up.
    shelves.set_note(db, _EXPIRED, str(max(now, last)))
    return now


async def delete_channel(database: Database, channel: str) -> int:
    """Gives the number of battles deleted."""
    await _delete(database, "replies", "channel = ?", channel)
    return await _delete(database, "battles", "channel = ?", channel)


async def delete_server(database: Database, server: str) -> None:
    for table in ("battles", "replies"):
        await _delete(database, table, "server = ?", server)
    await _delete(database, "items", "owner = ? AND shelf != 'character'", server)
    await database.write(shelves.drop_note, _ABSENT + server)


def servers(db: Connection) -> list[str]:
    """Those of which something is stored."""
    rows = db.execute(
        "SELECT server FROM battles UNION SELECT owner FROM items WHERE shelf != 'character'"
        " UNION SELECT substr(key, ?) FROM notes WHERE key GLOB ?",
        (len(_ABSENT) + 1, f"{_ABSENT}*"),
    )
    return [server for (server,) in rows]


def call_roll(db: Connection, present: Mapping[str, bool], now: float) -> list[str]:
    """Notes since when each server has been absent, and gives those that are gone for good."""
    gone = []
    for server, here in present.items():
        since = shelves.note(db, key := _ABSENT + server)
        if here and since:
            shelves.drop_note(db, key)
        elif not here and not since:
            shelves.set_note(db, key, str(now))
        elif since and now - float(since) >= ABSENCE:
            gone.append(server)
    return gone


async def _delete(database: Database, table: str, condition: str, value: object) -> int:
    def find(db: Connection) -> list[int]:
        sql = f"SELECT id FROM {table} WHERE {condition} LIMIT {_AT_A_TIME[table]}"
        return [row for (row,) in db.execute(sql, (value,))]

    def delete(db: Connection, rows: list[int]) -> int:
        # The condition again, because a battle may have been played since it was found.
        sql = f"DELETE FROM {table} WHERE id = ? AND {condition}"
        return db.executemany(sql, [(row, value) for row in rows]).rowcount

    deleted = 0
    while rows := await database.read(find):
        deleted += await database.write(delete, rows)
    return deleted
