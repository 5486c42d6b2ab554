"""Deleting what is no longer wanted, a little at a time so that play goes on meanwhile."""

from sqlite3 import Connection

from bot.storage.database import Database

DAY = 86_400
REPLIES_KEPT = DAY
_AT_A_TIME = {"battles": 5, "replies": 500, "items": 50}


async def expire(database: Database, now: float, retention_days: int) -> int:
    """Gives the number of battles deleted. With 0 days, battles are kept for good."""
    await _delete(database, "replies", "time < ?", now - REPLIES_KEPT)
    if not retention_days:
        return 0
    return await _delete(database, "battles", "touched < ?", now - retention_days * DAY)


async def delete_channel(database: Database, channel: str) -> int:
    """Gives the number of battles deleted."""
    await _delete(database, "replies", "channel = ?", channel)
    return await _delete(database, "battles", "channel = ?", channel)


async def delete_server(database: Database, server: str) -> None:
    for table in ("battles", "replies"):
        await _delete(database, table, "server = ?", server)
    await _delete(database, "items", "owner = ? AND shelf != 'character'", server)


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
