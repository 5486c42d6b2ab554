"""A quick way to rule out a shot, since most of the cells that an NPC weighs have no sight."""

from functools import lru_cache

from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.board.map import Board
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import View


class Cover:
    """The walls and bodies that stop one unit's shots, wherever it may stand."""

    def __init__(self, view: View, unit: Unit) -> None:
        board = view.board
        self._grid, self._width = board.grid, board.width
        self._cells = frozenset[int]()
        if (
            system_of(view.rules).profile.needs_sight
            and not board.layout.elevation
            and _plain(unit)
        ):
            others = () if "striker" in unit.tags else view.standing
            bodies = (o.at for o in others if o.id != unit.id and _plain(o))
            self._cells = _walls(board).union(map(board.index, bodies))

    def hides(self, target: Unit, cell: Cell) -> bool:
        """True only where the full test of sight from `cell` must fail: cover on every line.

        The target stands where the view has it, or is not in the view.
        """
        if not self._cells or not _plain(target):
            return False
        (x, y), (to_x, to_y), width = cell, target.at, self._width
        shift = (y * width + x).__add__
        for line in _lines(self._grid, width, x & 1, y & 1, to_x - (x & ~1), to_y - (y & ~1)):
            if self._cells.isdisjoint(map(shift, line)):
                return False
        return True


def _plain(unit: Unit) -> bool:
    """One cell wide, and on its own feet on the ground."""
    return unit.width == 1 and unit.riding is None and not unit.altitude


@lru_cache(maxsize=16)
def _walls(board: Board) -> frozenset[int]:
    opaque = {symbol for symbol, terrain in board.legend.items() if terrain.blocks_sight}
    return frozenset(index for index, symbol in enumerate(board.symbols) if symbol in opaque)


@lru_cache(maxsize=16_384)
def _lines(grid: Grid, width: int, x: int, y: int, to_x: int, to_y: int) -> list[tuple[int, ...]]:
    """What each cell between the ends adds to the index. It repeats every second row and column."""
    lines = grid.lines(Cell(x, y), Cell(to_x, to_y))
    return [tuple((c.y - y) * width + c.x - x for c in line[1:-1]) for line in lines]
