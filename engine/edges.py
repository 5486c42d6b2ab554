"""Walls and closed doors on edges, which part units that would otherwise touch."""

from collections.abc import Iterable, Sequence

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board
from engine.space import cells_of, level_of
from engine.unit import Unit


def walled_off(battle: Battle, a: Unit, b: Unit) -> bool:
    if not battle.board.edges:
        return False
    level = max(level_of(battle, a), level_of(battle, b))
    return parted(battle.board, cells_of(battle, a), cells_of(battle, b), level)


def parted(board: Board, these: Iterable[Cell], those: Sequence[Cell], level: int) -> bool:
    """Whether two footprints touch only across walls. `level` is that of the higher one."""
    touching = [(a, b) for a in these for b in those if board.grid.distance(a, b) <= 1]
    return bool(touching) and all(_shut(board, a, b, level) for a, b in touching)


def _shut(board: Board, a: Cell, b: Cell, level: int) -> bool:
    """A diagonal is shut by a pillar on its corner, or when both ways round that are."""
    if not board.grid.diagonals or a.x == b.x or a.y == b.y:
        return _wall(board, a, b, level)
    return _wall(board, a, b, level) or all(
        _wall(board, a, side, level) or _wall(board, side, b, level)
        for side in (Cell(b.x, a.y), Cell(a.x, b.y))
    )


def _wall(board: Board, a: Cell, b: Cell, level: int) -> bool:
    solid = board.edges.get((a, b)) in ("wall", "door")
    return solid and (board.layout.indoors or level <= max(board.tier(a), board.tier(b)))
