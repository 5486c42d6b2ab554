"""Caches of drawn things, bounded in bytes and shared between threads."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import wraps
from threading import RLock
from typing import ParamSpec, Protocol, TypeVar, cast

from cachetools import FIFOCache

_ENTRY_BYTES = 1024
"""A generous figure for a key and the objects around the pixels."""


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


P = ParamSpec("P")
T = TypeVar("T", bound=Weighed)


class Shelf:
    """Keeps what its functions return, and drops the oldest when it is full.

    Not the least used: a picture takes a hundred things, and noting each use costs more than
    making a few of them again.
    """

    def __init__(self, megabytes: int) -> None:
        self.items: FIFOCache[Hashable, Weighed] = FIFOCache(
            megabytes * 2**20, getsizeof=lambda item: item.nbytes + _ENTRY_BYTES
        )
        self._lock = RLock()

    def fetch(self, key: Hashable, make: Callable[[], T]) -> T:
        """Two threads may both make a missing item, which is cheaper than one waiting."""
        try:
            return cast(T, self.items[key])
        except KeyError:
            pass
        item = make()
        with self._lock, suppress(ValueError):  # It is larger than the whole shelf.
            self.items[key] = item
        return item

    def keep(self, function: Callable[P, T]) -> Callable[P, T]:
        """Caches a function that depends on its arguments alone."""

        @wraps(function)
        def kept(*args: P.args, **named: P.kwargs) -> T:
            key = (function, args, *named.items()) if named else (function, args)
            try:
                return cast(T, self.items[key])
            except KeyError:
                return self.fetch(key, lambda: function(*args, **named))

        return kept

    def clear(self) -> None:
        with self._lock:
            self.items.clear()


SPRITES = Shelf(32)
GROUNDS = Shelf(24)
PHOTOS = Shelf(40)
CARDS = Shelf(8)
"""What only one battle has a use for, kept apart so that it does not push out the sprites."""
SHELVES = (SPRITES, GROUNDS, PHOTOS, CARDS)
