"""Caches of drawn things, bounded in bytes and shared between threads."""

from collections import deque
from collections.abc import Callable, Hashable
from functools import wraps
from threading import RLock
from typing import Any, Protocol, TypeVar, TypeVarTuple

_ENTRY_BYTES = 1024
"""A generous figure for a key and the objects around the pixels."""


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Args = TypeVarTuple("Args")
T = TypeVar("T", bound=Weighed)


class Shelf:
    """Keeps what its functions return, and drops the oldest when it is full.

    Not the least used, nor a library's cache: a picture takes hundreds of things, and anything
    more than a dictionary's look-up costs more than making a few of them again.
    """

    def __init__(self, megabytes: int) -> None:
        self.items: dict[Hashable, Any] = {}
        self._ages: deque[tuple[Hashable, int]] = deque()
        self._room = self._capacity = megabytes * 2**20
        self._lock = RLock()

    def fetch(self, key: Hashable, make: Callable[[], T]) -> T:
        item: T | None = self.items.get(key)
        return self.add(key, make()) if item is None else item

    def keep(self, function: Callable[[*Args], T]) -> Callable[[*Args], T]:
        """Caches a function that depends on its arguments alone."""
        find = self.items.get

        @wraps(function)
        def kept(*args: *Args) -> T:
            item: T | None = find((function, args))
            return self.add((function, args), function(*args)) if item is None else item

        return kept

    def add(self, key: Hashable, item: T) -> T:
        """Two threads may both make a missing item, which is cheaper than one waiting."""
        weight = item.nbytes + _ENTRY_BYTES
        with self._lock:
            if weight <= self._capacity and key not in self.items:
                self.items[key] = item
                self._ages.append((key, weight))
                self._room -= weight
                while self._room < 0:
                    oldest, freed = self._ages.popleft()
                    self.items.pop(oldest, None)
                    self._room += freed
        return item

    def clear(self) -> None:
        with self._lock:
            self.items.clear()
            self._ages.clear()
            self._room = self._capacity


SPRITES = Shelf(28)
TILES = Shelf(24)
GROUNDS = Shelf(24)
PHOTOS = Shelf(40)
MARKINGS = Shelf(16)
"""Units' own letters, figures and portraits, whose variety would push out the shared sprites."""
BANDS = Shelf(12)
"""Rows of pictures, compressed."""
SHELVES = (BANDS, SPRITES, TILES, GROUNDS, PHOTOS, MARKINGS)
