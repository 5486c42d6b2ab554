"""Things saved by name: a user's characters, a server's belongings and the host's notes."""

from collections.abc import Mapping
from sqlite3 import Connection

from bot.model.messages import Message, UserId
from bot.model.store import Put, Shelf
from bot.storage import parts

CHANNEL = "channel."
"""Begins the key of an adapter's note about one channel."""
_ITEM = "FROM items WHERE owner = ? AND shelf = ? AND name = ?"


def get(db: Connection, shelf: Shelf, owner: str, name: str) -> bytes | None:
    row = db.execute(f"SELECT data {_ITEM}", (owner, shelf, name)).fetchone()
    return row[0] if row else None


def keeper(db: Connection, shelf: Shelf, owner: str, name: str) -> UserId | None:
    row = db.execute(f"SELECT keeper {_ITEM}", (owner, shelf, name)).fetchone()
    return row[0] if row else None


def names(db: Connection, shelf: Shelf, owner: str) -> list[str]:
    sql = "SELECT name FROM items WHERE owner = ? AND shelf = ? ORDER BY name"
    return [name for (name,) in db.execute(sql, (owner, shelf))]


def put(db: Connection, item: Put, uploads: Mapping[str, bytes], message: Message) -> None:
    key = (item.owner, item.shelf, item.name)
    if item.data is None:
        db.execute(f"DELETE {_ITEM}", key)
        return
    db.execute(
        "INSERT INTO items VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT (owner, shelf, name)"
        " DO UPDATE SET data = excluded.data, keeper = excluded.keeper",
        (*key, item.data, message.user if item.shelf in ("ruleset", "monster") else None),
    )
    (row,) = db.execute(f"SELECT id {_ITEM}", key).fetchone()
    wanted = set(item.images)
    parts.keep_images(db, "item", row, wanted, uploads, message.server, [message.user])
    parts.drop_images(db, "item", row, parts.held_images(db, "item", row) - wanted)


def note(db: Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM notes WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def set_note(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (key, value))


def set_channel_note(db: Connection, channel: str, value: str) -> None:
    if db.execute("SELECT 1 FROM battles WHERE channel = ?", (channel,)).fetchone():
        set_note(db, CHANNEL + channel, value)


def drop_idle_channel_notes(db: Connection) -> None:
    db.execute(
        "DELETE FROM notes WHERE key GLOB ?"
        " AND substr(key, ?) NOT IN (SELECT channel FROM battles)",
        (f"{CHANNEL}*", len(CHANNEL) + 1),
    )


def drop_note(db: Connection, key: str) -> None:
    db.execute("DELETE FROM notes WHERE key = ?", (key,))
