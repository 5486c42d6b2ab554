"""A table's clock runs only while the bot is up, hears the table and can post there."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from bot.storage import battles, clocks
from bot.storage.database import Database
from bot.storage.faults import Fault

_NOTE_EVERY = 60
"""Seconds. After a crash, a turn is longer by up to this much."""
_AT_A_TIME = 10


class Timekeeper:
    def __init__(self, database: Database, now: float, stall: float | None) -> None:
        """Looks that are over `stall` seconds apart mean that the bot was away between them."""
        self._database = database
        self._stall = stall
        self._looked = self._noted = now
        self._running: set[int] = set()
        self._stopped: set[int] | None = None
        """None before the first look, when every clock has been standing."""

    async def due(self, now: float, live: Callable[[str, str], bool]) -> list[battles.Due]:
        """Of the battles in `live` channels, those whose time has run out."""
        running, stopped = await self._sorted(live)
        away = self._stall is not None and now - self._looked > self._stall
        if halted := self._running if away else self._running & stopped:
            await self._database.write(clocks.note_running, halted, self._looked)
        if away:
            await self._restart(running, now)
        elif self._stopped is None:
            await self._restart(running, self._looked)
        else:
            await self._restart(running & self._stopped, now)
        self._running, self._stopped, self._looked = running, stopped, now
        if now - self._noted >= _NOTE_EVERY:
            await self.note()
        due = await self._database.read(battles.due, now)
        return [one for one in due if one.head.battle in running]

    async def note(self) -> None:
        """Stores how far the clocks have run. If that fails, turns are only the longer for it."""
        self._noted = self._looked
        if self._running:
            with suppress(Fault, ValueError):  # ValueError: the database is closed.
                await self._database.write(clocks.note_running, self._running, self._looked)

    async def _sorted(self, live: Callable[[str, str], bool]) -> tuple[set[int], set[int]]:
        running: set[int] = set()
        stopped: set[int] = set()
        for count, (battle, *place) in enumerate(await self._database.read(clocks.timed), 1):
            (running if live(*place) else stopped).add(battle)
            if count % 200 == 0:
                await asyncio.sleep(0)
        return running, stopped

    async def _restart(self, stopped: set[int], now: float) -> None:
        ids = list(stopped)
        for first in range(0, len(ids), _AT_A_TIME):
            await self._database.write(clocks.restart, ids[first : first + _AT_A_TIME], now)
