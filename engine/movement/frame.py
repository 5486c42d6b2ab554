"""Some whole rows of a map, whose sets of cells are integers with a bit for each.

One shift then moves every cell of a set a step. A cell's place is its index less the frame's base.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np

from engine.board.cell import Cell, Direction
from engine.board.flooding import Mask, bits
from engine.board.grid import Grid, Offset

FEW_TO_LIST, _FEW_TO_SET = 32, 150
"""Up to this many cells, a plain loop is quicker than numpy."""


class Frame:
    """Its top row is an even one, so that hexes lie in it as they do on the map."""

    def __init__(self, grid: Grid, width: int, top: int, rows: int) -> None:
        self.grid, self.width, self.top, self.rows = grid, width, top, rows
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

    def indices(self, mask: int) -> list[int]:
        return places(mask, self.base)

    def of_cells(self, cells: Iterable[Cell]) -> int:
        """Of those that are inside."""
        width, top, rows, found = self.width, self.top, self.rows, 0
        for x, y in cells:
            if 0 <= y - top < rows:
                found |= 1 << (y - top) * width + x
        return found

    def around(
        self, at: Cell, width: int, radius: int, other_width: int = 1, four_way: bool = False
    ) -> int:
        """Where another footprint would be within `radius` steps of this one."""
        x, y = at
        if not radius and width == 1 == other_width:
            return 1 << (y - self.top) * self.width + x if 0 <= y - self.top < self.rows else 0
        rise, cells = _stamp(self.grid, self.width, x, y & 1, width, radius, other_width, four_way)
        by = (y - rise - self.top) * self.width
        return (cells << by if by > 0 else cells >> -by) & self.whole

    def in_both(self, cells: int) -> int:
        """Their places in a search, in either parity."""
        return cells | cells << self.size

    def in_either(self, found: int) -> int:
        """The cells of such places."""
        return found & self.whole | found >> self.size

    def flags(self, mask: int) -> Mask:
        return flags_of(mask, self.size)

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

    def before_any(self, mask: int, offsets: Iterable[Offset]) -> int:
        found = 0
        for by in offsets if mask else ():
            found |= self.before(mask, by)
        return found

    def before_all(self, mask: int, offsets: Iterable[Offset]) -> int:
        found = self.whole
        for by in offsets:
            found &= self.before(mask, by)
        return found


frame_of = lru_cache(maxsize=256)(Frame)


@lru_cache(maxsize=4096)
def ray(frame: Frame, index: int, way: Direction) -> int:
    """A cell, and all that lie straight on from it."""
    mask, by = frame.bit(index), frame.grid.offsets[way]
    while onward := frame.after(mask, by):
        mask, by = mask | onward, (2 * by[0], 2 * by[1])
    return mask


def shifted(mask: int, offset: int) -> int:
    return mask << offset if offset > 0 else mask >> -offset


def places(mask: int, base: int = 0) -> list[int]:
    """Of its bits, lowest first, each added to `base`."""
    if mask.bit_count() > FEW_TO_LIST:
        at = flags_of(mask, mask.bit_length()).nonzero()[0]
        return (at + base if base else at).tolist()
    found = []
    while mask:
        found.append(base + (place := mask.bit_length() - 1))
        mask ^= 1 << place
    return found[::-1]


def flags_of(mask: int, size: int) -> Mask:
    data = np.frombuffer(mask.to_bytes(size + 7 >> 3, "little"), np.uint8)
    return np.unpackbits(data, count=size, bitorder="little").view(np.bool_)


@lru_cache(maxsize=4096)
def _stamp(
    grid: Grid, row: int, x: int, odd: int, width: int, radius: int, other: int, four_way: bool
) -> tuple[int, int]:
    """`Frame.around` for a cell of one column: how many rows above that it begins, and its set."""
    rise = radius + width + other
    rise += rise & 1 ^ odd
    flags = np.zeros((2 * rise + 1, row), bool)
    lines = flags.T if grid.kind == "hex_flat" else flags
    for line, first, last in grid.around(Cell(x, rise), width, radius, other, four_way):
        if 0 <= line < len(lines):
            lines[line, max(0, first) : max(0, last + 1)] = True
    return rise, bits(flags.ravel())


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
