"""What is worked out from maps, kept within a number of bytes and shared between battles.

A bound in entries would be too small for a thousand small maps, or too big for a few large ones.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import RLock
from typing import Any, TypeVar, TypeVarTuple

from cachetools import LRUCache

from engine.board.map import Board

_Args = TypeVarTuple("_Args")
_T = TypeVar("_T")

_BYTES_AN_ENTRY = 400


def kept(
    megabytes: int, weigh: Callable[[Any], int]
) -> Callable[[Callable[[Board, *_Args], _T]], Callable[[Board, *_Args], _T]]:
    """For a function whose first argument is a board. What was used longest ago makes way.

    The key is the board's hash, which keeps no board alive. `cachetools.cached` would be on the
    stack while the work is done, and a command cannot be paused inside that library.
    """
    most = megabytes * 2**20

    def keeping(work_out: Callable[[Board, *_Args], _T]) -> Callable[[Board, *_Args], _T]:
        results = LRUCache[Hashable, _T](most, lambda r: min(most, weigh(r) + _BYTES_AN_ENTRY))
        lock = RLock()

        @wraps(work_out)
        def fetch(board: Board, /, *args: *_Args) -> _T:
            key = board.digest, *args
            try:
                with lock:
                    return results[key]
            except KeyError:
                pass
            found = work_out(board, *args)
            with lock:
                results[key] = found
            return found

        return fetch

    return keeping


def weight_of(board: Board) -> int:
    """Roughly its bytes, with its look-ups."""
    layout, cells = board.layout, board.width * board.height
    figures = len(layout.elevation) + len(layout.depth)
    return 4000 + 7 * cells + 32 * figures + 250 * (len(board.edges) + len(layout.labels))
