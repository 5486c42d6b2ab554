"""A square patch of the map as flat arrays, in which a neighbour is a fixed offset on any grid."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.board.map import Board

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


class Patch:
    """The patch that holds a cell, with room round it for a footprint one step outside."""

    def __init__(self, board: Board, cell: Cell, width: int) -> None:
        self._board, grid = board, board.grid
        self._shape = shape = _shape(width)
        q, r = (along - along % SIDE for along in grid.axial(cell))
        x, y = np.array(grid.from_axial(shape.q + q, shape.r + r))  # type: ignore[arg-type]
        self._inside = (x >= 0) & (x < board.width) & (y >= 0) & (y < board.height)
        indices = y * board.width + x
        self._indices: list[int] = indices[self._inside].tolist()
        self.core = shape.core[self._inside[shape.rim][shape.core]]
        """Places in the rim, of the core's cells that are on the map."""
        self.core_indices: Array = indices[shape.rim][self.core]
        self.onward = self.core[:, None] + [dq + dr * _RIM_SIDE for dq, dr in grid.offsets.values()]
        """The places of their neighbours, with a column for each direction."""

    def terrain(self, values: dict[str, int], outside: int) -> Array:
        """A number for each cell, by its character."""
        symbols = self._board.symbols
        return self._spread([values[symbols[index]] for index in self._indices], outside)

    def elevation(self) -> Array:
        heights = self._board.layout.elevation
        return self._spread([heights[index] for index in self._indices] if heights else [0], 0.0)

    def barriers(self) -> Array:
        """For each cell, a bit for each direction in which an edge is shut."""
        board, beyond = self._board, self._board.barriers
        cells = map(board.cell, self._indices)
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

    def _spread(self, values: list[int] | list[float], outside: float) -> Array:
        whole = np.full(len(self._inside), outside)
        whole[self._inside] = values
        return whole
