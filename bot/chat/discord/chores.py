"""Edits that can wait. They are rationed, so that replies get most of Discord's 50 a second."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable

from bot.chat.discord.progress import quietly

Chore = Callable[[], Awaitable[object]]

RATION = 25
"""From one tick to the next."""
_WAITING = 10_000


class Chores:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, Chore] = {}
        self._left = RATION

    def later(self, key: Hashable, chore: Chore) -> None:
        """It is done once, however often its key is given meanwhile."""
        self._waiting[key] = chore
        if len(self._waiting) > _WAITING:
            del self._waiting[next(iter(self._waiting))]

    async def soon(self, key: Hashable, chore: Chore) -> None:
        """Now, while the ration lasts."""
        if self._left:
            self._left -= 1
            await quietly(chore())
        else:
            self.later(key, chore)

    async def catch_up(self) -> None:
        """Begins a new ration with those that have waited longest."""
        due = [self._waiting.pop(key) for key in list(self._waiting)[:RATION]]
        self._left = RATION - len(due)
        await asyncio.gather(*(quietly(chore()) for chore in due))
