"""One queue a channel, which exists only while a message is in it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class Queues:
    def __init__(self) -> None:
        self._locks: dict[Hashable, asyncio.Lock] = {}
        self._lengths: Counter[Hashable] = Counter()

    def __len__(self) -> int:
        return len(self._locks)

    def length(self, key: Hashable) -> int:
        return self._lengths[key]

    @asynccontextmanager
    async def turn(self, key: Hashable) -> AsyncIterator[bool]:
        """First come, first served. Gives whether anyone was ahead."""
        waited = key in self._locks
        lock = self._locks.setdefault(key, asyncio.Lock())
        self._lengths[key] += 1
        try:
            async with lock:
                yield waited
        finally:
            self._lengths[key] -= 1
            if not self._lengths[key]:
                del self._locks[key], self._lengths[key]
