"""Short lines on squares, where only whole cells are in the way.

A line has the same shape wherever it starts, so each is a few sets of cells, worked out once.
"""

from functools import lru_cache
from itertools import pairwise

from engine.board.cell import Cell
from engine.board.grid import GRIDS, Offset

NEAR = 6
"""The longest line. Beyond it, following many at once with numpy is quicker."""


def unshaded(walls: int, pitch: int, origin: Cell, ends: list[Offset]) -> list[Offset]:
    """Those offsets from the origin that are neither walls nor behind one. All are on the map."""
    first = (origin.y - NEAR) * pitch + origin.x - NEAR
    near = (walls >> first if first > 0 else walls << -first) & _window(pitch)
    if not near:
        return ends
    found = []
    for end in ends:
        crossed, corners = _line(pitch, end)
        if not near & crossed and not (corners and any(near & two == two for two in corners)):
            found.append(end)
    return found


def _window(pitch: int) -> int:
    return (2 << 2 * NEAR * (pitch + 1)) - 1


@lru_cache(maxsize=4096)
def _line(pitch: int, end: Offset) -> tuple[int, tuple[int, ...]]:
    """The cells that it enters, and each pair between which it passes at a corner."""

    def bit(x: int, y: int) -> int:
        return 1 << (y + NEAR) * pitch + x + NEAR

    (cells,) = GRIDS["square"].lines(Cell(0, 0), Cell(*end))
    slanted = [(a, b) for a, b in pairwise(cells) if a.x != b.x and a.y != b.y]
    crossed = sum(bit(*cell) for cell in cells[1:] or cells)
    return crossed, tuple(bit(a.x, b.y) | bit(b.x, a.y) for a, b in slanted)
