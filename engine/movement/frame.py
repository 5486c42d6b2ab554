"""Some whole rows of a map, whose sets of cells are integers with a bit for each.

One shift then moves every cell of a set a step. A cell's place is its index less the frame's base.
"""

from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from engine import limits
from engine.board.cell import Cell
from engine.board.flooding import Mask, bits
from engine.board.grid import Grid, Offset

_FEW_TO_LIST, _FEW_TO_SET = 12, 150
"""Up to this many cells, a plain loop is quicker than numpy."""


class Frame:
    """Its top row is an even one, so that hexes lie in it as they do on the map."""

    def __init__(self, grid: Grid, width: int, top: int, rows: int) -> None:
        self.grid, self.width, self.rows = grid, width, rows
        self.base, self.size = top * width, rows * width
        self.whole = (1 << self.size) - 1

    def bit(self, index: int) -> int:
        """The set of one cell, which is empty if the cell is outside."""
        return 1 << index - self.base if 0 <= index - self.base < self.size else 0

    def mask(self, indices: Collection[int]) -> int:
        """Of those that are inside."""
        base, size, found = self.base, self.size, 0
        if len(indices) > _FEW_TO_SET:
            at, flags = np.fromiter(indices, int, len(indices)) - base, np.zeros(size, bool)
            flags[at[(at >= 0) & (at < size)]] = True
            return bits(flags)
        for index in indices:
            if 0 <= (place := index - base) < size:
                found |= 1 << place
        return found

    def in_both(self, cells: int) -> int:
        """Their places in a search, in either parity."""
        return cells | cells << self.size

    def in_either(self, found: int) -> int:
        """The cells of such places."""
        return found & self.whole | found >> self.size

    def flags(self, mask: int) -> Mask:
        return _flags(mask, self.size)

    def lanes(self, by: Offset) -> tuple[tuple[int, int], ...]:
        """What an axial offset adds to a place, with the cells for which that is so."""
        return _lanes(self.grid, self.width, self.rows, by)

    def before(self, mask: int, by: Offset) -> int:
        """The cells from which an axial offset leads into a set."""
        found = 0
        for offset, cells in self.lanes(by) if mask else ():
            found |= (mask >> offset if offset > 0 else mask << -offset) & cells
        return found

    def after(self, mask: int, by: Offset) -> int:
        return self.before(mask, (-by[0], -by[1]))

    def ray(self, mask: int, by: Offset) -> int:
        """These cells, and all that lie straight on from them."""
        while onward := self.after(mask, by):
            mask, by = mask | onward, (2 * by[0], 2 * by[1])
        return mask

    def before_any(self, mask: int, offsets: Iterable[Offset]) -> int:
        found = 0
        for by in offsets if mask else ():
            found |= self.before(mask, by)
        return found


frame_of = lru_cache(maxsize=256)(Frame)


def shifted(mask: int, offset: int) -> int:
    return mask << offset if offset > 0 else mask >> -offset


def places(mask: int, base: int = 0) -> list[int]:
    """Of its bits, lowest first, each added to `base`."""
    if mask.bit_count() > _FEW_TO_LIST:
        at = _flags(mask, mask.bit_length()).nonzero()[0]
        return (at + base if base else at).tolist()
    found = []
    while mask:
        found.append(base + (place := mask.bit_length() - 1))
        mask ^= 1 << place
    return found[::-1]


def _flags(mask: int, size: int) -> Mask:
    data = np.frombuffer(mask.to_bytes(size + 7 >> 3, "little"), np.uint8)
    return np.unpackbits(data, count=size, bitorder="little").view(np.bool_)


@lru_cache(maxsize=1024)
def _lanes(grid: Grid, width: int, rows: int, by: Offset) -> tuple[tuple[int, int], ...]:
    """On hexes, every other column or row has offsets of its own."""
    found: dict[int, int] = {}
    for lane in range(1 if grid.diagonals else 2):
        q, r = grid.axial(Cell(lane, lane))
        dx, dy = (each - lane for each in grid.from_axial(q + by[0], r + by[1]))
        xs = _staying(width, dx, lane if grid.kind == "hex_flat" else None)
        ys = _staying(rows, dy, lane if grid.kind == "hex_pointy" else None)
        if cells := bits(np.outer(ys, xs).ravel()):
            found[dy * width + dx] = found.get(dy * width + dx, 0) | cells
    return tuple(found.items())


def _staying(length: int, by: int, lane: int | None) -> Mask:
    along = np.arange(length)
    inside: Mask = (along + by >= 0) & (along + by < length)
    return inside if lane is None else inside & (along % 2 == lane)


@lru_cache(maxsize=32)
def cells_by_index(width: int, height: int) -> tuple[Cell, ...]:
    """All maps share their cells, since the cycle collector has to go through every one."""
    return tuple(chain.from_iterable(_row(y)[:width] for y in range(height)))


@cache
def _row(y: int) -> tuple[Cell, ...]:
    return tuple(Cell(x, y) for x in range(limits.MAP_SIDE))
