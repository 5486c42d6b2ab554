"""The connections. A job is a plain function that runs whole on a connection's thread."""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, closing, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import aiosqlite

from bot.storage import schema
from bot.storage.faults import Fault, explained
from bot.storage.turnstile import Turnstile

LOCK_WAIT = 2.0
"""Seconds to wait for another process's write."""
_LINGER = 0.05
_GATHER = 0.02
"""Seconds between commits while writes come together: fewer and larger ones cost less."""
_RIGHT_OF_WAY = 0.005
"""The most seconds for which a transaction holds up the event loop."""
_WIPE_WAIT = 0.1
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    # The log grows for as long as a backup reads, and would otherwise keep that size.
    f"journal_size_limit={16 * 2**20}",
)

P = ParamSpec("P")
T = TypeVar("T")
Job = Callable[[sqlite3.Connection], Any]
Turn = Callable[[], AbstractContextManager[None]]


class _Worker(aiosqlite.Connection):
    """Hands its thread a whole job, where aiosqlite would cross threads for every statement.

    Its public calls cannot run a function on that thread. So this uses private members, and
    aiosqlite is held to one minor version.
    """

    def __init__(self, connect: Callable[[], sqlite3.Connection], turn: Turn = nullcontext) -> None:
        super().__init__(connect, iter_chunk_size=64)
        self._turn = turn
        self._transactions = 0

    async def __aenter__(self) -> aiosqlite.Connection:
        try:
            return await super().__aenter__()
        except (sqlite3.Error, Fault):
            # Left to end after the event loop, the thread would print a traceback.
            self._thread.join()
            raise

    async def run(self, job: Callable[[sqlite3.Connection], T]) -> T:
        with explained():
            return cast(T, await self._execute(job, self._conn))  # type: ignore[no-untyped-call]

    async def transact(self, begin: str, job: Callable[[sqlite3.Connection], T]) -> T:
        """The event loop stands aside for a moment, but not for the flush to disk.

        sqlite3 gives up the GIL several times a statement. Against a busy loop, winning it back
        each time would stretch half a millisecond of work to tens.
        """
        worked = threading.Event()

        def whole(db: sqlite3.Connection) -> T:
            with self._turn(), schema.transaction(db, begin):
                result = job(db)
                worked.set()
                return result

        if not self._transactions:
            asyncio.get_running_loop().call_soon(worked.wait, _RIGHT_OF_WAY)
        self._transactions += 1
        try:
            return await self.run(whole)
        finally:
            self._transactions -= 1


class Database:
    """Reads have their own connection, so they wait neither for the disk nor for a lock.

    Writes that arrive during a commit share the next one, and so one flush to disk.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._writer = _Worker(self._connect_writer, lambda: self._turnstile.turn())
        self._reader = _Worker(partial(_connect, path, LOCK_WAIT)) if path else self._writer
        self._lookout: sqlite3.Connection | None = None
        self._connections = AsyncExitStack()
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._committer: asyncio.Task[None] | None = None

    async def open(self) -> None:
        if self._path:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise Fault("unwritable") from error
        async with AsyncExitStack() as connections:
            with explained():
                self._turnstile = Turnstile(self._path, LOCK_WAIT)
                connections.callback(self._turnstile.close)
                await connections.enter_async_context(self._writer)
                if self._reader is not self._writer:
                    await connections.enter_async_context(self._reader)
                    self._lookout = connections.enter_context(closing(_connect(self._path, 0)))
            self._connections = connections.pop_all()

    def _connect_writer(self) -> sqlite3.Connection:
        """In one turn, so that no process finds the empty file that another has just made."""
        with self._turnstile.turn():
            if self._path:
                schema.check_not_emptied(self._path)
            db = _connect(self._path, LOCK_WAIT)
            try:
                _prepare(db)
            except BaseException:
                db.close()
                raise
            return db

    async def close(self) -> None:
        self._start_committing()
        if self._committer:
            await asyncio.wait([self._committer])
        self._lookout = None
        await self._connections.aclose()

    async def read(
        self, job: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """The job sees one moment of the database."""
        return await self._reader.transact("BEGIN", lambda db: job(db, *args, **named))

    async def glance(
        self, job: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """As `read`, for a few lookups by key: they cost the event loop less than a thread would.

        It never waits for a lock there. Whatever goes wrong is left to `read`.
        """
        if db := self._lookout:
            with suppress(sqlite3.Error), schema.transaction(db, "BEGIN"):
                return job(db, *args, **named)
        return await self.read(job, *args, **named)

    async def write(
        self, job: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **named: P.kwargs
    ) -> T:
        """Returns once all of the job is on disk. It may be rolled back and run again."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((lambda db: job(db, *args, **named), done))
        self._start_committing()
        return await done

    async def write_unhurried(self, job: Job) -> None:
        """As `write`, but it waits a moment to share another write's flush to disk."""
        self._waiting.append((job, done := asyncio.get_running_loop().create_future()))
        await asyncio.sleep(_LINGER)
        if not done.done():
            self._start_committing()
        await done

    def _start_committing(self) -> None:
        if self._waiting and (self._committer is None or self._committer.done()):
            self._committer = asyncio.create_task(self._commit_waiting())

    async def wipe_journal(self) -> None:
        """Deleted rows linger in the write-ahead log. If it is in use, they go as it is reused."""
        with suppress(Fault):
            await self._writer.run(partial(_wipe_journal, self._turnstile))

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
            if len(batch) > 1 and self._path:
                await self._gather()

    async def _gather(self) -> None:
        """On the thread, so that no write depends on the event loop's clock.

        A simulated clock moves only once all work is done, and the write would wait for ever.
        """
        with suppress(ValueError):  # The database is closed.
            await self._writer.run(lambda _: time.sleep(_GATHER))

    async def _commit(self, batch: list[tuple[Job, asyncio.Future[Any]]]) -> None:
        try:
            results = await self._writer.transact(
                "BEGIN IMMEDIATE", lambda db: [job(db) for job, _ in batch]
            )
        except Exception as error:
            locked = isinstance(error, Fault) and error.reason == "locked"
            for job, done in batch:
                if len(batch) > 1 and not locked:
                    # Alone, so that only the job at fault fails.
                    await self._commit([(job, done)])
                elif not done.cancelled():
                    done.set_exception(error)
            return
        for (_, done), result in zip(batch, results, strict=True):
            if not done.cancelled():
                done.set_result(result)


def _connect(path: Path | None, wait: float) -> sqlite3.Connection:
    return sqlite3.connect(path or ":memory:", timeout=wait, isolation_level=None)


def _wipe_journal(turnstile: Turnstile, db: sqlite3.Connection) -> None:
    """Every table's writes wait meanwhile, so it does not wait out a backup."""
    db.execute(f"PRAGMA busy_timeout={_WIPE_WAIT * 1000:.0f}")
    try:
        with turnstile.turn():
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    finally:
        db.execute(f"PRAGMA busy_timeout={LOCK_WAIT * 1000:.0f}")


def _prepare(db: sqlite3.Connection) -> None:
    schema.version(db)
    for pragma in _PRAGMAS:
        db.execute(f"PRAGMA {pragma}").fetchall()
    schema.migrate(db)
