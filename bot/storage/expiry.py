"""Telling a channel that its idle battles will be deleted, and keeping them when it asks."""

from sqlite3 import Connection
from typing import NamedTuple

from bot.model.messages import Message, Reply
from bot.storage import replies

DAY = 86_400
NOTICE_DAYS = 30
WARNING = "expiry-"
"""Begins the id of a warning in the outbox."""


class Idle(NamedTuple):
    """A channel's battles that are due a warning."""

    server: str
    channel: str
    numbers: list[int]


def idle_before(now: float, retention_days: int) -> float:
    """However short the retention, a battle that was played today is not warned about."""
    return now - max(retention_days - NOTICE_DAYS, 1) * DAY


def unwarned(db: Connection, before: float) -> list[Idle]:
    rows = db.execute(
        "SELECT server, channel, group_concat(number) FROM battles"
        " WHERE touched <= ? AND warned IS NULL GROUP BY server, channel",
        (before,),
    )
    return [Idle(server, channel, sorted(map(int, n.split(",")))) for server, channel, n in rows]


def warn(db: Connection, message: Message, reply: Reply, before: float, now: float) -> bool:
    """Puts the warning in the outbox, unless the battles have been played or kept meanwhile."""
    marked = db.execute(
        "UPDATE battles SET warned = ?"
        " WHERE channel = ? AND server = ? AND touched <= ? AND warned IS NULL",
        (now, message.channel, message.server, before),
    ).rowcount
    if marked:
        replies.save(db, message, reply, now)
    return bool(marked)


def withdraw(db: Connection, idle_before: float, unsent_before: float) -> None:
    """A warning does not count if it never went out, or if the retention has since grown."""
    db.execute(
        "UPDATE battles SET warned = NULL WHERE warned IS NOT NULL AND (touched > ? OR channel IN"
        " (SELECT channel FROM replies WHERE NOT sent AND time < ? AND message GLOB ?))",
        (idle_before, unsent_before, f"{WARNING}*"),
    )


def keep(db: Connection, message: Message, now: float) -> None:
    db.execute(
        "UPDATE battles SET touched = ?, warned = NULL WHERE channel = ? AND server = ?",
        (now, message.channel, message.server),
    )
