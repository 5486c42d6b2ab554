"""The ways in which storage fails that a person can be told about."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


class Fault(Exception):
    """The locale key `fault.<reason>` words it. Not a `Refusal`, so no command swallows it."""

    def __init__(self, reason: str, /, **facts: object) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts


class Conflict(Exception):
    """The battle changed, or the message was answered, since it was read."""


_REASONS = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "disk",
    sqlite3.SQLITE_READONLY: "unwritable",
    sqlite3.SQLITE_PERM: "unwritable",
    sqlite3.SQLITE_CANTOPEN: "unwritable",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "foreign",
}


@contextmanager
def explained() -> Iterator[None]:
    """Turns SQLite's errors about its surroundings into faults. The rest are bugs, and pass."""
    try:
        yield
    except sqlite3.Error as error:
        # The low byte of an extended result code is the primary one.
        reason = _REASONS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if reason is None:
            raise
        raise Fault(reason) from error
