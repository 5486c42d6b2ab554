"""A square patch of the map as flat arrays, in which a neighbour is a fixed offset on any grid."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.board.map import Board
from engine.movement.step_table import cells_by_index

Array = NDArray[Any]

SIDE = 16
"""Cells along a patch's core, in axial coordinates."""
_RIM_SIDE = SIDE + 2


class Shape(NamedTuple):
    """Three nested squares: the core, the rim one step wider, and the whole that they stand on."""

    side: int
    q: Array
    r: Array
    rim: Array
    """The rim's places in the whole."""
    core: Array
    """The core's places in the rim."""


@cache
def _shape(margin: int) -> Shape:
    side = SIDE + 2 * margin
    r, q = np.divmod(np.arange(side * side), side)
    rim, core = _inset(side, margin - 1), _inset(_RIM_SIDE, 1)
    return Shape(side, q - margin, r - margin, rim, core)


def _inset(side: int, by: int) -> Array:
    return np.arange(side * side).reshape(side, side)[by : side - by, by : side - by].ravel()


@cache
def _footprint(grid: Grid, width: int, side: int) -> tuple[Array, Array]:
    """The offset of each of its cells, and a bit for each direction that leads to another."""
    cells = grid.footprint(Cell(0, 0), width)
    offsets = [q + r * side for q, r in map(grid.axial, cells)]
    inward = [_bits(grid, cell, cells) for cell in cells]
    return np.array(offsets)[:, None], np.array(inward)[:, None]


def _bits(grid: Grid, cell: Cell, others: tuple[Cell, ...] | list[Cell]) -> int:
    (q, r), bit_of = grid.axial(cell), _direction_bits(grid)
    return sum(bit_of.get((oq - q, other - r), 0) for oq, other in map(grid.axial, others))


@cache
def _direction_bits(grid: Grid) -> dict[tuple[int, int], int]:
    return {grid.offsets[way]: 1 << place for place, way in enumerate(grid.directions)}


class _Site(NamedTuple):
    """Where a patch lies, which is the same on all maps of one size."""

    inside: Array
    indices: Array
    """On the map, of each cell of the whole. Those outside have 0."""
    rows: slice
    """From the first of those on the map to the last."""
    core: Array
    core_indices: Array
    onward: Array


@lru_cache(maxsize=128)
def _site(grid: Grid, size: tuple[int, int], corner: tuple[int, int], margin: int) -> _Site:
    shape, (columns, rows), (q, r) = _shape(margin), size, corner
    x, y = np.array(grid.from_axial(shape.q + q, shape.r + r))  # type: ignore[arg-type]
    inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
    indices = (y * columns + x) * inside
    core = shape.core[inside[shape.rim][shape.core]]
    onward = core[:, None] + [dq + dr * _RIM_SIDE for dq, dr in grid.offsets.values()]
    span = slice(int(indices[inside].min()), int(indices.max()) + 1)
    return _Site(inside, indices, span, core, indices[shape.rim][core], onward)


class Patch:
    """The patch that holds a cell, with room round it for a footprint one step outside."""

    def __init__(self, board: Board, cell: Cell, width: int) -> None:
        self._board, self._shape = board, _shape(width)
        q, r = board.grid.axial(cell)
        site = _site(board.grid, (board.width, board.height), (q - q % SIDE, r - r % SIDE), width)
        self._inside, self._indices = site.inside, site.indices
        # Only its own rows are encoded, so that a big map costs no more than a small one.
        rows = board.symbols[site.rows].encode("utf-32-le")
        self._codes = np.frombuffer(rows, "<u4").take(site.indices - site.rows.start, mode="clip")
        self.core = site.core
        """Places in the rim, of the core's cells that are on the map."""
        self.core_indices = site.core_indices
        self.onward = site.onward
        """The places of their neighbours, with a column for each direction."""

    def terrain(self, values: dict[str, int], outside: int) -> Array:
        """A number for each cell, by its character."""
        symbols = sorted(values)
        codes, numbers = np.array([[*map(ord, symbols)], [values[symbol] for symbol in symbols]])
        return self._spread(numbers.take(codes.searchsorted(self._codes)), outside)

    def elevation(self) -> Array:
        heights = self._board.layout.elevation
        return self._spread([heights[i] for i in self._indices.tolist()] if heights else [0], 0.0)

    def barriers(self) -> Array:
        """For each cell, a bit for each direction in which an edge is shut."""
        board, beyond = self._board, self._board.barriers
        cells = map(cells_by_index(board.width).__getitem__, self._indices.tolist())
        bits = [_bits(board.grid, cell, beyond[cell]) if cell in beyond else 0 for cell in cells]
        return self._spread(bits, 0)

    def under(self, values: Array, width: int) -> Array:
        """A row for each cell of a footprint, and a column for each place in the rim."""
        offsets, _ = _footprint(self._board.grid, width, self._shape.side)
        found: Array = values[self._shape.rim + offsets]
        return found

    def inward(self, width: int) -> Array:
        """Beside `under`: the directions, as bits, in which the footprint goes on."""
        return _footprint(self._board.grid, width, self._shape.side)[1]

    def _spread(self, values: Array | list[int] | list[float], outside: float) -> Array:
        return np.where(self._inside, values, outside)
