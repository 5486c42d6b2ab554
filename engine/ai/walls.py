"""A quick way to rule out a shot, since most of the cells that an NPC weighs have no sight."""

from functools import lru_cache

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.board.map import Board
from engine.unit import Unit


def walled_off(view: Battle, unit: Unit, cell: Cell, target: Unit) -> bool:
    """True only where the full test of sight must fail: level ground, and cover on every line."""
    board, to = view.board, target.at
    if view.rules.resolver == "troops" or board.layout.elevation or unit.altitude:
        return False
    if unit.width + target.width > 2 or unit.riding is not None or target.riding is not None:
        return False
    x, y = cell[0] & 1, cell[1] & 1
    lines = _lines(board.grid, board.width, x, y, x + to[0] - cell[0], y + to[1] - cell[1])
    cover, start = _cover(board), cell[1] * board.width + cell[0]
    return not any(cover.isdisjoint(map(start.__add__, line)) for line in lines)


@lru_cache(maxsize=16)
def _cover(board: Board) -> frozenset[int]:
    opaque = {symbol for symbol, terrain in board.legend.items() if terrain.blocks_sight}
    return frozenset(index for index, symbol in enumerate(board.symbols) if symbol in opaque)


@lru_cache(maxsize=16_384)
def _lines(grid: Grid, width: int, x: int, y: int, to_x: int, to_y: int) -> list[tuple[int, ...]]:
    """What each cell between the ends adds to the index. It repeats every second row and column."""
    lines = grid.lines(Cell(x, y), Cell(to_x, to_y))
    return [tuple((c.y - y) * width + c.x - x for c in line[1:-1]) for line in lines]
