"""Where one mover would be near, or on top of, other units."""

from collections.abc import Iterable, Iterator

from engine import limits
from engine.battle import Battle
from engine.combat.sight import viewer_at
from engine.edges import parted
from engine.movement.ground import Ground
from engine.space import cells_of, cells_under, height_of, level_of, width_of
from engine.unit import Unit, UnitId


class Areas:
    """An area is a set of cells, by index, where the mover's `at` would be."""

    def __init__(self, battle: Battle, body: Unit, ground: Ground) -> None:
        self._battle, self._body, self._ground = battle, body, ground
        self._board, self._grid = battle.board, battle.board.grid
        self._width, self._narrow = ground.widths
        self._widths: dict[UnitId, int] = {}
        self.four_way = ground.style.diagonal == "none"

    def around(self, other: Unit, radius: int, four_way: bool = False) -> set[int]:
        """Within `radius` steps of a unit, through walls and seen from above."""
        return self._ground.around(other.at, self._width_of(other), radius, four_way)

    def within(self, other: Unit, radius: int, four_way: bool = False) -> set[int]:
        """As `around`, less where the mover would be too far above or below."""
        rise = height_of(self._battle, other) - self._body.altitude
        rise += cells_under(self._battle, self._body)
        area = self.around(other, radius, four_way)
        return self._board.on_tiers(area, rise - radius, rise + radius)

    def in_contact(self, other: Unit, radius: int) -> set[int]:
        """As `within`, less where a wall parts the two. A reach past one cell ignores walls."""
        area, board = self.within(other, radius), self._board
        if radius != 1 or not board.edges:
            return area
        theirs, level = cells_of(self._battle, other), level_of(self._battle, other)

        def walled(index: int) -> bool:
            at = board.cell(index)
            top = max(level, self._body.altitude + board.tier(at))
            return parted(board, self._grid.footprint(at, self._width_at(index)), theirs, top)

        return {index for index in area if not walled(index)}

    def wholly_on(self, units: list[Unit]) -> set[int]:
        """Where every cell of the mover would be one that these units stand on."""
        stood = set().union(*(self._board.around(u.at, self._width_of(u), 0) for u in units))
        if self._width == 1:
            return stood
        return {index for index in stood if stood.issuperset(self._cells_at(index))}

    def touching(self, unit: Unit, others: Iterable[Unit], four_way: bool = False) -> list[Unit]:
        """Those that touch a unit, seen from above."""
        (x, y), width, gap = unit.at, self._width_of(unit), self._grid.gap
        far = width + limits.FOOTPRINT
        return [
            other
            for other in others
            if abs(other.at[0] - x) <= far
            and abs(other.at[1] - y) <= far
            and gap(unit.at, width, other.at, self._width_of(other), four_way) <= 1
        ]

    def seen_by(self, watcher: UnitId, index: int) -> bool:
        """Whether the map leaves a line from a unit to the mover at a cell."""
        battle, other, at = self._battle, self._battle.by_id[watcher], self._board.cell(index)
        eye = self._grid.nearest(other.at, self._width_of(other), at)
        target = self._grid.nearest(at, self._width_at(index), eye)
        if eye not in self._board or target not in self._board:
            return False
        if not self._board.edges and abs(eye.x - target.x) + abs(eye.y - target.y) <= 1:
            return True
        top = max(level_of(battle, other), self._body.altitude + self._board.tier(at))
        return viewer_at(battle, other, top, ()).look(eye, target).clear

    def _cells_at(self, index: int) -> Iterator[int]:
        offsets = self._board.stencil(self._board.lane(index), self._width_at(index))
        return map(index.__add__, offsets)

    def _width_at(self, index: int) -> int:
        squeezed = self._narrow < self._width and self._ground.squeezed(index)
        return self._narrow if squeezed else self._width

    def _width_of(self, unit: Unit) -> int:
        if not self._battle.options.squeeze:
            return unit.width
        if unit.id not in self._widths:
            self._widths[unit.id] = width_of(self._battle, unit)
        return self._widths[unit.id]
