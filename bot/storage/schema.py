"""Numbered migrations. A database's `user_version` counts those that it has had."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.storage.faults import Fault

MIGRATIONS = [
    Path(__file__).parent / "migrations" / name for name in ("0001_first.sql", "0002_keeping.sql")
]
"""A database's version is how many of them it has had."""
APPLICATION_ID = int.from_bytes(b"GnBi")


@contextmanager
def transaction(db: sqlite3.Connection, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
    db.execute(begin)
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def check_not_emptied(path: Path) -> None:
    """SQLite would take a file of no bytes, or of one, for a new database, and drop its log."""
    if path.is_file() and path.stat().st_size <= 1:
        raise Fault("emptied")


def version(db: sqlite3.Connection) -> int:
    """Only reads, so that a database which is not for this release is left untouched."""
    found, application, tables = db.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise Fault("foreign")
    if found > len(MIGRATIONS):
        raise Fault("newer", found=found, known=len(MIGRATIONS))
    return int(found)


def migrate(db: sqlite3.Connection) -> None:
    if version(db) == len(MIGRATIONS):
        return
    with transaction(db):
        # Read again under the lock: another process may have got there first.
        for migration in MIGRATIONS[version(db) :]:
            for statement in _statements(migration.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
