"""Turn timers and reminders: which are set, and giving back the time that nobody could use."""

from collections.abc import Iterable
from contextlib import suppress
from sqlite3 import Connection

from bot.model.store import Entry
from bot.storage import battles
from bot.storage.faults import Fault


def timed(db: Connection) -> list[tuple[int, str, str]]:
    """Each battle whose clock is set, with its server and channel."""
    return db.execute("SELECT id, server, channel FROM battles WHERE due IS NOT NULL").fetchall()


def note_running(db: Connection, running: Iterable[int], now: float) -> None:
    db.executemany("UPDATE battles SET heard = ? WHERE id = ?", [(now, one) for one in running])


def restart(db: Connection, stopped: Iterable[int], now: float) -> None:
    """Each clock goes on from where it stood when it was last known to be running."""
    sql = (
        "SELECT server, revision, coalesce(heard, touched) FROM battles"
        " WHERE id = ? AND due IS NOT NULL"
    )
    for battle in stopped:
        for server, revision, heard in db.execute(sql, (battle,)).fetchall():
            with suppress(Fault):  # Its channel is told of the damage when someone speaks.
                _give_back(db, server, battles.Head(battle, revision), heard, now)


def _give_back(db: Connection, server: str, head: battles.Head, heard: float, now: float) -> None:
    session = battles.load(db, server, *head)
    lost = now - max(heard, session.idle_since)
    if lost <= 0 or session.due is None:
        return
    due, revision = session.due + lost, head.revision + 1
    later = session.changed(idle_since=session.idle_since + lost, due=due, revision=revision)
    battles.append(db, later, Entry(revision=revision, time=now, user=""))
    sql = "UPDATE battles SET revision = ?, due = ?, heard = ? WHERE id = ?"
    db.execute(sql, (revision, due, now, head.battle))
