"""Where one mover would be near, or on top of, other units."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from engine.battle import Battle
from engine.combat.sight import viewer_at
from engine.edges import parted
from engine.movement.ground import Ground, Survey
from engine.movement.stances import footprint_of
from engine.space import cells_of, cells_under, height_of, level_of, width_of
from engine.unit import Unit, UnitId


class Areas:
    """An area is a set of the survey's cells, where the mover's `at` would be."""

    def __init__(self, battle: Battle, body: Unit, ground: Ground, survey: Survey) -> None:
        self._battle, self._body = battle, body
        self._board, self._grid = battle.board, battle.board.grid
        self.frame, self._squeezed = survey.frame, survey.squeezed
        self._width, self._narrow = ground.widths
        self._widths: dict[UnitId, int] | None = {} if ground.style.squeeze else None
        self._lift = body.altitude - cells_under(battle, body)
        self.four_way = ground.style.diagonal == "none"

    def around(self, other: Unit, radius: int, four_way: bool = False) -> int:
        """Within `radius` steps of a unit, through walls and seen from above."""
        width = other.width if self._widths is None else self._width_of(other)
        area = self.frame.around(other.at, width, radius, self._width, four_way)
        if not (self._squeezed and area & self._squeezed):
            return area
        narrow = self.frame.around(other.at, width, radius, self._narrow, four_way)
        return area & (narrow | ~self._squeezed)

    def on(self, units: list[Unit]) -> int:
        """Where the mover would overlap any of them."""
        if self._width == 1:
            return self._stood_on(units)
        return reduce(or_, [self.around(unit, 0) for unit in units], 0)

    def _stood_on(self, units: list[Unit]) -> int:
        wide = [unit for unit in units if unit.width > 1]
        stood = self.frame.of_cells([unit.at for unit in units])
        for unit in wide:
            stood |= self.frame.around(unit.at, self._width_of(unit), 0)
        return stood

    def within(self, other: Unit, radius: int, four_way: bool = False) -> int:
        """As `around`, less where the mover would be too far above or below."""
        board, rise = self._board, height_of(self._battle, other) - self._lift
        area = self.around(other, radius, four_way)
        if not board.layout.elevation:
            return area if -radius <= rise <= radius else 0
        return self.frame.mask(
            board.on_tiers(self.frame.indices(area), rise - radius, rise + radius)
        )

    def in_contact(self, other: Unit, radius: int) -> int:
        """As `within`, less where a wall parts the two. A reach past one cell ignores walls."""
        area, board = self.within(other, radius), self._board
        if radius != 1 or not board.edges:
            return area
        theirs, level = cells_of(self._battle, other), level_of(self._battle, other)

        def walled(index: int) -> bool:
            at = board.cell(index)
            top = max(level, self._body.altitude + board.tier(at))
            return parted(board, self._grid.footprint(at, self._width_at(index)), theirs, top)

        return area ^ self.frame.mask([*filter(walled, self.frame.indices(area))])

    def wholly_on(self, units: list[Unit]) -> int:
        """Where every cell of the mover would be one that these units stand on."""
        frame, stood = self.frame, self._stood_on(units)
        if self._width == 1:
            return stood
        wide = frame.before_all(stood, footprint_of(self._grid, self._width))
        if not (tight := stood & self._squeezed):
            return wide
        return wide | tight & frame.before_all(stood, footprint_of(self._grid, self._narrow))

    def touching(self, unit: Unit, others: Iterable[Unit], four_way: bool = False) -> list[Unit]:
        """Those that touch a unit, seen from above."""
        (x, y), width, gap = unit.at, self._width_of(unit), self._grid.gap
        return [
            other
            for other in others
            if abs(other.at[1] - y) < (far := width + other.width)
            and abs(other.at[0] - x) < far
            and gap(unit.at, width, other.at, self._width_of(other), four_way) <= 1
        ]

    def plainly_seen_by(self, watcher: UnitId) -> int:
        """Some cells at which `seen_by` holds: a unit's neighbours, if nothing can come between."""
        other, board, frame = self._battle.by_id[watcher], self._board, self.frame
        true = board.source or board
        bare = self._grid.diagonals and not (true.edges or true.layout.elevation)
        if not bare or self._width > 1 or other.width > 1 or board.unknown(other.at):
            return 0
        # It takes two to shut a corner, and both are in the rows of its ends.
        sides = frame.around(other.at, 1, 1, four_way=True)
        if not frame.bit(board.index(other.at)):
            return sides
        screened = (true.screens >> frame.base & sides).bit_count() > 1
        return sides if screened else frame.around(other.at, 1, 1)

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

    def _width_at(self, index: int) -> int:
        squeezed = self._squeezed and self._squeezed & self.frame.bit(index)
        return self._narrow if squeezed else self._width

    def _width_of(self, unit: Unit) -> int:
        if self._widths is None:
            return unit.width
        if unit.id not in self._widths:
            self._widths[unit.id] = width_of(self._battle, unit)
        return self._widths[unit.id]
