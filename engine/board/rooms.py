"""The parts into which walls divide a map, so that units can be put where they can meet."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.map import Board

Array = NDArray[Any]

_CLIFF = 2.0
"""Metres of height that a walker cannot get up."""
_NOWHERE = -1
_LEAST_INDOORS = 6
"""Cells. A smaller enclosure is a pillar, a boulder or a cupboard."""
_INDOOR_SHARE = 0.1
"""Of the open ground round it. A smaller building is scenery, unless it is in the middle."""


class Zone(NamedTuple):
    """Some of a map's cells, by index, and the corners of the box that holds them."""

    holds: Array
    first: Cell
    last: Cell

    def farthest(self, cell: Cell) -> int:
        """In rows or columns."""
        return max(max(abs(c.x - cell.x), abs(c.y - cell.y)) for c in (self.first, self.last))


class Rooms:
    """A room is what can be walked without opening a door, and a wing the rooms that doors join.

    Both are arrays by cell index, of the lowest index in that room or wing.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        floor = _marked(board, {s for s, t in board.legend.items() if t.passage == "open"})
        doors = _marked(board, {s for s, t in board.legend.items() if t.look == "door"})
        a, b = _neighbours(board)
        self._rooms = _joined(floor, *_unbarred(board, a, b, ("wall", "window", "door")))
        self._wings = _joined(floor | doors, *_unbarred(board, a, b, ("wall", "window")))
        self._sizes = np.bincount(self._rooms[floor], minlength=len(floor))
        self.divided = np.count_nonzero(self._sizes) > 1

    def zones_at(self, cell: Cell) -> Iterator[Zone]:
        """The cell's room, then its wing. There are none off the floor, or on an undivided map."""
        if self.divided and cell in self._board:
            for parts in (self._rooms, self._wings):
                if (part := parts[self._board.index(cell)]) != _NOWHERE:
                    yield self._zone(parts == part)

    def main_room(self) -> Zone:
        """The largest room of the building, if the map is of one, and else the largest of all."""
        board, rooms, sizes = self._board, self._rooms, self._sizes
        largest = int(sizes.argmax())
        grid = rooms.reshape(board.height, board.width)
        rim = np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
        indoors = (rooms != _NOWHERE) & ~np.isin(rooms, rim)
        wings = np.bincount(self._wings[indoors], minlength=1)
        building = indoors & (self._wings == wings.argmax())
        central = building[board.index(Cell(board.width // 2, board.height // 2))]
        size = wings.max()
        if size >= _LEAST_INDOORS and (central or size >= _INDOOR_SHARE * sizes[largest]):
            largest = int(np.bincount(rooms[building]).argmax())
        return self._zone(rooms == largest)

    def nearest_in(self, zone: Zone, cell: Cell) -> Cell:
        indices = np.flatnonzero(zone.holds)
        y, x = np.divmod(indices, self._board.width)
        return self._board.cell(int(indices[((x - cell.x) ** 2 + (y - cell.y) ** 2).argmin()]))

    def _zone(self, holds: Array) -> Zone:
        grid = holds.reshape(self._board.height, self._board.width)
        xs, ys = (np.flatnonzero(grid.any(axis=axis)).tolist() for axis in (0, 1))
        return Zone(holds, Cell(xs[0], ys[0]), Cell(xs[-1], ys[-1]))


@lru_cache(maxsize=8)
def rooms_of(board: Board) -> Rooms:
    return Rooms(board)


def _marked(board: Board, symbols: set[str]) -> Array:
    return np.fromiter(map(symbols.__contains__, board.symbols), bool)


def _neighbours(board: Board) -> tuple[Array, Array]:
    """Each pair of cells that share a side with no cliff on it, the lower index first."""
    grid, here = board.grid, np.arange(board.width * board.height)
    heights = np.array(board.layout.elevation) if board.layout.elevation else here * 0
    cells: Any = (here % board.width, here // board.width)
    q, r = grid.axial(Cell(*cells))
    firsts, seconds = [], []
    for dq, dr in (grid.offsets[way] for way in grid.directions if way not in grid.diagonals):
        x, y = np.array(grid.from_axial(q + dq, r + dr))
        there = y * board.width + x
        onward = (x >= 0) & (x < board.width) & (y < board.height) & (there > here)
        firsts.append(here[onward])
        seconds.append(there[onward])
    a, b = np.concatenate(firsts), np.concatenate(seconds)
    level = abs(heights[a] - heights[b]) <= _CLIFF
    return a[level], b[level]


def _unbarred(board: Board, a: Array, b: Array, kinds: tuple[str, ...]) -> tuple[Array, Array]:
    size, shut = board.width * board.height, [e for e in board.layout.edges if e.kind in kinds]
    one, other = [board.index(e.a) for e in shut], [board.index(e.b) for e in shut]
    free = ~np.isin(a * size + b, np.minimum(one, other) * size + np.maximum(one, other))
    return a[free], b[free]


def _joined(floor: Array, a: Array, b: Array) -> Array:
    """Connected parts. Each pass hangs every part on its lowest neighbour, so a maze takes few."""
    both = floor[a] & floor[b]
    a, b, parts = a[both], b[both], np.arange(len(floor))
    while (apart := parts[a] != parts[b]).any():
        a, b = a[apart], b[apart]
        np.minimum.at(parts, np.maximum(parts[a], parts[b]), np.minimum(parts[a], parts[b]))
        while ((roots := parts[parts]) != parts).any():
            parts = roots
    return np.where(floor, parts, _NOWHERE)
