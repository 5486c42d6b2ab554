"""Lets one connection at a time write to a database or checkpoint it, across processes.

SQLite's own lock does not cover a checkpoint. Before 3.51.3, one that begins as another connection
resets the write-ahead log can lose commits: https://sqlite.org/wal.html#walresetbug. Readers and
backups neither write nor checkpoint, and need no turn.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Turnstile:
    """A lock on an empty file beside the database, which the system frees if its holder dies."""

    def __init__(self, database: Path | None, wait: float) -> None:
        name = f"{database.resolve()}-lock" if database else ":memory:"
        self._lock = sqlite3.connect(name, wait, isolation_level=None, check_same_thread=False)

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._lock.execute("PRAGMA journal_mode=MEMORY").fetchall()
        self._lock.execute("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            self._lock.rollback()

    def close(self) -> None:
        self._lock.close()
