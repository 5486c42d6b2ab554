"""Battles and their revisions."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.model.messages import UserId
from bot.model.session import Session
from bot.model.store import Entry, Listed
from bot.storage import blobs, parts
from bot.storage.faults import Conflict, Fault
from engine.unit import Unit


class Head(NamedTuple):
    """Names the last revision of a channel's newest battle."""

    battle: int
    revision: int


class Due(NamedTuple):
    server: str
    channel: str
    head: Head


def head(db: Connection, server: str, channel: str) -> Head | None:
    row = db.execute(
        "SELECT id, revision FROM battles WHERE server = ? AND channel = ? AND newest",
        (server, channel),
    ).fetchone()
    return Head(*row) if row else None


def load(db: Connection, server: str, battle: int, revision: int) -> Session:
    row = db.execute(
        "SELECT CAST(session AS BLOB) FROM revisions JOIN battles ON id = battle"
        " WHERE battle = ? AND revisions.revision = ? AND server = ?",
        (battle, revision, server),
    ).fetchone()
    if row is None:
        raise Fault("corrupt")
    return unpack_session(db, row[0])


def latest(db: Connection, server: str, channel: str) -> Session | None:
    found = head(db, server, channel)
    return load(db, server, *found) if found else None


def in_channel(db: Connection, server: str, channel: str) -> list[Listed]:
    rows = db.execute(
        "SELECT number, id, revision, touched, (SELECT entry FROM revisions WHERE battle = id"
        " ORDER BY revisions.revision LIMIT 1)"
        " FROM battles WHERE channel = ? AND server = ? ORDER BY number",
        (channel, server),
    )
    return [
        Listed(number, id, last, _time(first, touched)) for number, id, last, touched, first in rows
    ]


def _time(entry: bytes | None, otherwise: float) -> float:
    try:
        return blobs.unpack(entry or b"", Entry).time
    except Fault:
        return otherwise


def log(db: Connection, server: str, battle: int, last: int | None) -> list[Entry]:
    rows = db.execute(
        "SELECT entry FROM revisions JOIN battles ON id = battle"
        " WHERE battle = ? AND server = ? AND (public OR ?)"
        " ORDER BY revisions.revision DESC LIMIT ?",
        (battle, server, last is None, -1 if last is None else max(last, 0)),
    ).fetchall()
    return [blobs.unpack(entry, Entry) for (entry,) in reversed(rows)]


def unpack_session(db: Connection, blob: bytes) -> Session:
    return _session_of(db, blobs.document(blob))


def _session_of(db: Connection, document: Any) -> Session:
    with blobs.decoding():
        parts.attach(db, document["battle"])
    return blobs.convert(document, Session)


def pack_session(session: Session, used: parts.Parts) -> bytes:
    return blobs.pack(session.changed(battle=parts.detach(session.battle, used)))


def advance(db: Connection, session: Session, seen: Head | None, now: float) -> int:
    """Makes the session its channel's newest battle, and gives its next revision's number."""
    due = None if session.finished else session.due
    if seen and seen.battle == session.id:
        written = db.execute(
            "UPDATE battles SET revision = revision + 1, touched = ?, due = ?, warned = NULL"
            " WHERE id = ? AND revision = ? AND server = ? AND channel = ? AND newest",
            (now, due, *seen, session.server, session.channel),
        )
        if not written.rowcount:
            raise Conflict
        return seen.revision + 1
    if head(db, session.server, session.channel) != seen:
        raise Conflict
    if seen:
        db.execute("UPDATE battles SET newest = 0, due = NULL WHERE id = ?", (seen.battle,))
    written = db.execute(
        "INSERT INTO battles (id, server, channel, newest, revision, touched, due, number)"
        " VALUES (?, ?, ?, 1, 1, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET newest = 1, revision = revision + 1,"
        " touched = excluded.touched, due = excluded.due, warned = NULL"
        " WHERE server = excluded.server AND channel = excluded.channel",
        (session.id, session.server, session.channel, now, due, _next_number(db, session)),
    )
    if not written.rowcount:
        raise Conflict  # Another channel's battle has drawn the same id.
    (revision,) = db.execute("SELECT revision FROM battles WHERE id = ?", (session.id,)).fetchone()
    return int(revision)


def _next_number(db: Connection, session: Session) -> int:
    sql = "SELECT coalesce(max(number), 0) + 1 FROM battles WHERE channel = ? AND server = ?"
    return int(db.execute(sql, (session.channel, session.server)).fetchone()[0])


def append(
    db: Connection, session: Session, entry: Entry, before: Session | None = None
) -> Session:
    """Gives the session as it reads back, which shares its board and rules with other battles.

    `before` is one that has been read, or read back, already.
    """
    used: parts.Parts = {}
    packed = pack_session(session, used)
    db.execute(
        "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)",
        (session.id, session.revision, bool(entry.text), blobs.pack(entry), packed),
    )
    # A new battle must not inherit a damaged map from the one that it replaces.
    parts.keep(db, "battle", session.id, used, mend=session.revision == 1)
    try:
        return _read_back(db, session, before.battle.units if before else ())
    except Fault as fault:
        # Bounds are checked only on reading. Saved, this would be corrupt after a restart.
        raise ValueError("the session would not read back") from fault


def _read_back(db: Connection, session: Session, sound: Iterable[Unit]) -> Session:
    """Most of a session is units that the command did not touch, and those are left out."""
    battle, untouched = session.battle, set(map(id, sound))
    touched = tuple(unit for unit in battle.units if id(unit) not in untouched)
    part = replace(session, battle=parts.detach(replace(battle, units=touched), {}))
    back = _session_of(db, blobs.rehearse(part))
    # Fresh copies, kept until the next command, would lengthen each GC pause.
    pairs = zip(touched, back.battle.units, strict=True)
    copies = {id(own): copy for own, copy in pairs if own != copy}
    units = tuple(copies.get(id(unit), unit) for unit in battle.units)
    again = back.battle.changed(units=units)
    # The battle itself holds what has been worked out about it, which the next command needs too.
    shared = again.board is battle.board and again.rules is battle.rules
    return back.changed(battle=battle if shared and again == battle else again)


def enrol(db: Connection, battle: int, members: Iterable[tuple[UserId, str]]) -> None:
    rows = [(user, battle, name) for user, name in members]
    db.executemany("INSERT OR IGNORE INTO members VALUES (?, ?, ?)", rows)


def due(db: Connection, now: float) -> list[Due]:
    rows = db.execute(
        "SELECT server, channel, id, revision FROM battles WHERE due <= ? ORDER BY due", (now,)
    )
    return [Due(server, channel, Head(*head)) for server, channel, *head in rows]


def postpone(db: Connection, unchanged: Head, until: float) -> None:
    db.execute("UPDATE battles SET due = ? WHERE id = ? AND revision = ?", (until, *unchanged))
