"""Where one mover would be near, or on top of, other units."""

from collections.abc import Iterator
from functools import lru_cache

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.combat.sight import viewer_at
from engine.movement.ground import Ground
from engine.space import level_of, width_of
from engine.unit import Unit, UnitId


class Areas:
    """An area is a set of cells, by index, where the mover's `at` would be."""

    def __init__(self, battle: Battle, body: Unit, ground: Ground) -> None:
        self._battle, self._body, self._ground = battle, body, ground
        self._board, self._grid = battle.board, battle.board.grid
        self._width, self._narrow = ground.relief.widths
        self._widths: dict[UnitId, int] = {}
        self.four_way = ground.style.diagonal == "none"

    def around(self, other: Unit, radius: int, four_way: bool = False) -> set[int]:
        """Within `radius` steps of a unit, through walls and seen from above."""
        return self._ground.around(other.at, self._width_of(other), radius, four_way)

    def within(self, other: Unit, radius: int, four_way: bool = False) -> set[int]:
        """As `around`, less where the mover would be too far above or below."""
        rise = level_of(self._battle, other) - self._body.altitude
        area = self.around(other, radius, four_way)
        return self._board.on_tiers(area, rise - radius, rise + radius)

    def wholly_on(self, units: list[Unit]) -> set[int]:
        """Where every cell of the mover would be one that these units stand on."""
        board, around = self._board, self._grid.around
        stood = board.indices(s for u in units for s in around(u.at, self._width_of(u), 0, 1))
        if self._width == 1:
            return stood
        return {index for index in stood if stood.issuperset(self._cells_at(index))}

    def touch(self, a: Unit, b: Unit, four_way: bool = False) -> bool:
        """Whether two other units touch, seen from above."""
        gap = self._grid.gap
        if gap(a.at, a.width, b.at, b.width) > 1:
            return False
        return gap(a.at, self._width_of(a), b.at, self._width_of(b), four_way) <= 1

    def seen_by(self, watcher: UnitId, index: int) -> bool:
        """Whether the map leaves a line from a unit to the mover at a cell."""
        battle, other, at = self._battle, self._battle.by_id[watcher], self._board.cell(index)
        eye = self._grid.nearest(other.at, self._width_of(other), at)
        target = self._grid.nearest(at, self._width_at(index), eye)
        if eye not in self._board or target not in self._board:
            return False
        top = max(level_of(battle, other), self._body.altitude + self._board.tier(at))
        return viewer_at(battle, other, top, ()).look(eye, target).clear

    def _cells_at(self, index: int) -> Iterator[int]:
        board = self._board
        offsets = _offsets(self._grid, board.width, self._width_at(index), self._ground.lane(index))
        return map(index.__add__, offsets)

    def _width_at(self, index: int) -> int:
        squeezed = self._narrow < self._width and self._ground.squeezed(index)
        return self._narrow if squeezed else self._width

    def _width_of(self, unit: Unit) -> int:
        if unit.id not in self._widths:
            self._widths[unit.id] = width_of(self._battle, unit)
        return self._widths[unit.id]


@lru_cache(maxsize=64)
def _offsets(grid: Grid, board_width: int, width: int, lane: int) -> list[int]:
    """What each cell of a footprint adds to the index of its `at`."""
    cells = grid.footprint(Cell(lane, lane), width)
    return [(y - lane) * board_width + x - lane for x, y in cells]
