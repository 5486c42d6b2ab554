"""What a step adds to a search state and costs, which is the same on all maps of one width.

A thousand battles then hold one copy, and leave the cycle collector that much less to go through.
"""

from array import array
from collections.abc import Callable
from functools import lru_cache, partial
from operator import getitem
from typing import NamedTuple, TypeVar

from engine.board.cell import Cell, Direction
from engine.board.grid import Grid

Exits = tuple[tuple[int, int], ...]
"""Pairs of the next state, or of what a step adds to the state, and the cost."""

_FACTORS = {"one_two": (1, 2), "two_one": (2, 1), "double": (2, 2)}
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """A function's results, as a dict, which is the quickest thing for the search to read."""

    def __init__(self, work_out: Callable[[_Key], _Value]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> _Value:
        value = self[key] = self._work_out(key)
        return value


class Way(NamedTuple):
    column: int
    """Its place among the grid's directions."""
    direction: Direction
    offset: int
    diagonal: bool


class Tariff:
    def __init__(self, grid: Grid, width: int, diagonal: str) -> None:
        self.factors = _FACTORS.get(diagonal, (1, 1))
        self.alternates = self.factors[0] != self.factors[1]
        self.ways = [_ways(grid, width, Cell(lane, lane)) for lane in (0, 1)]
        self.columns = [way.column for way in self.ways[0]]
        # By parity, lane and way: the exit for each cost, so that equal ones are held once.
        self.prices = [
            [[Memo(partial(self._exit, odd, way)) for way in lane] for lane in self.ways]
            for odd in range(1 + self.alternates)
        ]
        self.toll_factors = [
            dict(filter(None, (price[1] for lane in lanes for price in lane)))
            for lanes in self.prices
        ]
        """By parity: what a toll is multiplied by, for each offset in `exits`."""

    def _exit(self, parity: int, way: Way, cost: int) -> tuple[int, int] | None:
        if not cost:
            return None
        if not way.diagonal:
            return way.offset * 2, cost
        return way.offset * 2 + (parity ^ self.alternates) - parity, cost * self.factors[parity]


@lru_cache(maxsize=8192)
def exits_for(tariff: Tariff, parity: int, look: bytes) -> Exits:
    """A cell's look is the cost of each way out, and then its lane."""
    costs = array("h", look)
    return tuple(filter(None, map(getitem, tariff.prices[parity][costs[-1]], costs)))


def _ways(grid: Grid, width: int, cell: Cell) -> list[Way]:
    ways = []
    for column, direction in enumerate(grid.directions):
        x, y = grid.step(cell, direction)
        offset = (y - cell.y) * width + x - cell.x
        ways.append(Way(column, direction, offset, direction in grid.diagonals))
    # Straight steps come first, so that of equal paths the straighter is found.
    return sorted(ways, key=lambda way: way.diagonal)


@lru_cache(maxsize=16)
def cells_by_index(width: int) -> Memo[int, Cell]:
    return Memo(lambda index: Cell(index % width, index // width))


@lru_cache(maxsize=256)
def tariff_of(grid: Grid, width: int, diagonal: str) -> Tariff:
    return Tariff(grid, width, diagonal)
