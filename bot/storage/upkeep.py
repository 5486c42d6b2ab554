"""Looking after a database from outside the bot. Neither job changes it."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.storage import schema
from bot.storage.faults import Fault, explained


class Health(NamedTuple):
    version: int
    battles: int


def inspect(path: Path) -> Health:
    """Reads every page. Raises `Fault`."""
    with explained(), closing(_connect(path)) as db:
        version = schema.version(db)
        _check_pages(db)
        battles = db.execute("SELECT count(*) FROM battles").fetchone()[0] if version else 0
        return Health(version, battles)


def back_up(source: Path, destination: Path, *, folder: bool = False) -> Path:
    """Copies one moment of a live database into a single file, and gives that file.

    An empty or damaged database is refused, or its copies would in time replace the good ones.
    """
    if folder or destination.is_dir():
        destination /= time.strftime("gunbai-%Y%m%d-%H%M%S.db")
    if destination.exists():
        raise Fault("backup_exists", path=str(destination))
    # Under another name until it is whole, so that half a copy is never taken for a backup.
    partial = destination.with_name(f"{destination.name}.part")
    with explained(), closing(_connect(source)) as db:
        if not schema.version(db):
            raise Fault("missing")
        try:
            destination.parent.mkdir(parents=True, exist_ok=True)
            try:
                _copy(db, partial)
                return partial.replace(destination)
            finally:
                partial.unlink(missing_ok=True)
        except (OSError, sqlite3.OperationalError) as error:
            raise Fault("backup_failed", path=str(destination), cause=str(error)) from error


def _copy(db: sqlite3.Connection, path: Path) -> None:
    path.unlink(missing_ok=True)  # Left by a backup that was killed.
    with closing(sqlite3.connect(path)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE").fetchall()
        _check_pages(copy)


def _check_pages(db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
        raise Fault("damaged")


def _connect(path: Path) -> sqlite3.Connection:
    if not path.is_file():
        raise Fault("missing")
    schema.check_not_emptied(path)
    return sqlite3.connect(path)
