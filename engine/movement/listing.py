"""From sets of cells in integers to the cells themselves."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell, shared_row
from engine.board.map import Board
from engine.movement.frame import FEW_TO_LIST, Frame, flags_of, places

_SMALL = 2048
"""In a frame of up to this many cells, a plain loop labels them quicker than numpy."""
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_SETS_AT_ONCE = 64


def cells_in(board: Board, mask: int) -> list[Cell]:
    """Sorted, from a bit for each index of the board."""
    if not mask:
        return []
    cells = _cells_by_index(board.width, board.height)
    if mask.bit_count() <= FEW_TO_LIST:
        return sorted(map(cells.item, places(mask)))
    shape = board.height, board.width
    found: list[Cell] = cells.reshape(shape).T[flags_of(mask, cells.size).reshape(shape).T].tolist()
    return found


def labelled_cells(board: Board, frame: Frame, sets: Iterable[tuple[int, int]]) -> dict[Cell, int]:
    """From pairs of a label and a set, in their order."""
    found: dict[Cell, int] = {}
    if frame.size > _SMALL:
        every = _cells_by_index(board.width, board.height)[frame.base :]
        for at, labels in labelled(sets, frame.size):
            found.update(zip(every.take(at).tolist(), labels, strict=True))
        return found
    # The highest bit is the quickest to find, so each set is turned round.
    cells, length = _cells_from_the_end(frame), frame.size + 7 >> 3
    for label, mask in sets:
        mask = int.from_bytes(mask.to_bytes(length, "little").translate(_MIRRORED), "big")
        while mask:
            found[cells[place := mask.bit_length() - 1]] = label
            mask ^= 1 << place
    return found


def labelled(
    sets: Iterable[tuple[int, int]], size: int
) -> Iterator[tuple[NDArray[np.intp], list[int]]]:
    """From pairs of a label and a set of `size` bits: batches of places, and the label of each."""
    length, sets = size + 7 >> 3, iter(sets)
    while batch := list(islice(sets, _SETS_AT_ONCE)):
        data = np.frombuffer(b"".join([at.to_bytes(length, "little") for _, at in batch]), np.uint8)
        found = np.unpackbits(data, bitorder="little").view(np.bool_).nonzero()[0]
        labels: list[int] = []
        for label, at in batch:
            labels += [label] * at.bit_count()
        yield found % (length * 8), labels


@lru_cache(maxsize=32)
def _cells_by_index(width: int, height: int) -> NDArray[np.object_]:
    return np.fromiter(_cells(width, range(height)), object)


@lru_cache(maxsize=128)
def _cells_from_the_end(frame: Frame) -> tuple[Cell, ...]:
    """Padded to whole bytes."""
    cells = _cells(frame.width, range(frame.top, frame.top + frame.rows))
    return (*cells, *shared_row(0)[: -frame.size % 8])[::-1]


def _cells(width: int, rows: range) -> Iterator[Cell]:
    return chain.from_iterable(shared_row(y)[:width] for y in rows)
