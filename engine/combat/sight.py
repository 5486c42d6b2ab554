"""Lines of sight, from centre to centre."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from engine.battle import Battle
from engine.board.cell import Cell, shared
from engine.board.grid import Grid
from engine.board.map import Board
from engine.movement.speed import swimming
from engine.space import cells_of, distance, level_of
from engine.unit import Unit

_FEET_A_CELL_OF_MURK = 10
_LINES_TRIED = 64
"""Between two big units, the nearest pairs of cells decide."""


class Sight(NamedTuple):
    blocker: Unit | Cell | None = None
    murk: int | None = None
    """How far one can see under water, where that is what blocks it."""
    extra_range: int = 0
    drowned: bool = False
    """It crosses water that gives its target the water rules."""

    @property
    def clear(self) -> bool:
        return self.blocker is None and self.murk is None


class Viewer(NamedTuple):
    board: Board
    level: int
    """That of the higher end of the line, so that sight is the same both ways."""
    screens: dict[Cell, Unit]
    ward: bool = False
    over_low: bool = False
    """Low obstacles give cover, and hide nothing."""

    def look(self, a: Cell, b: Cell) -> Sight:
        lines = _lines(self.board.grid, a, b)
        if true := self.board.source:
            if unknown := next((end for end in (b, a) if self.board.unknown(end)), None):
                return Sight(unknown)
            return self._as_known(self._replace(board=true).look(a, b), lines)
        return (
            self._along(lines[0]) if len(lines) == 1 else min(map(self._along, lines), key=_worse)
        )

    def _as_known(self, sight: Sight, lines: tuple[tuple[Cell, ...], ...]) -> Sight:
        """Fog stops no shot, but where in it one is stopped stays unknown."""
        for line in lines:
            if isinstance(sight.blocker, Cell) and sight.blocker in line:
                before = filter(self.board.__contains__, line[: line.index(sight.blocker)])
                return Sight(next(filter(self.board.unknown, before), sight.blocker))
        return sight

    def _along(self, line: tuple[Cell, ...]) -> Sight:
        board, extra, drowned = self.board, 0, False
        for cell, to in pairwise(line):
            if to not in board or self._shut(cell, to):
                return Sight(to)
            if to == line[-1]:
                break
            if self._opaque(to):
                return Sight(to)
            if to in self.screens:
                return Sight(self.screens[to])
            terrain = board.terrain(to)
            extra += terrain.range_cost
            drowned |= terrain.water and terrain.range_cost > 0
        return Sight(extra_range=extra, drowned=drowned)

    def _opaque(self, cell: Cell) -> bool:
        terrain, tier = self.board.terrain(cell), self.board.tier(cell)
        blocks = terrain.blocks_sight or (self.ward and terrain.blocks_wards)
        blocks &= not (self.over_low and terrain.look == "low")
        return tier > self.level or (blocks and self.level <= tier + terrain.height)

    def _shut(self, cell: Cell, to: Cell) -> bool:
        """An edge wall, or at a corner a pillar or a wall on both sides."""
        if not self.board.grid.diagonals or cell.x == to.x or cell.y == to.y:
            return self._edge(cell, to)
        return self._edge(cell, to) or all(
            self._opaque(side) or self._edge(cell, side) or self._edge(side, to)
            for side in (Cell(to.x, cell.y), Cell(cell.x, to.y))
        )

    def _edge(self, a: Cell, b: Cell) -> bool:
        kind = self.board.edges.get((a, b))
        if kind is None:
            return False
        if (
            self.level > max(self.board.tier(a), self.board.tier(b))
            and not self.board.layout.indoors
        ):
            return False
        return kind in ("wall", "door") or (self.ward and kind == "window")


@lru_cache(maxsize=4096)
def _lines(grid: Grid, a: Cell, b: Cell) -> tuple[tuple[Cell, ...], ...]:
    return tuple([tuple(map(shared, line)) for line in grid.lines(a, b)])


def sight_between(
    battle: Battle, a: Unit, b: Unit, *, screens: Iterable[Unit] | None = None, ward: bool = False
) -> Sight:
    """Clear if any cell of one sees any cell of the other.

    `screens` are the units that can be in the way: by default all who stand, or for a striker none.
    """
    if (murk := _murk(battle, a, b)) is not None and distance(battle, a, b) > murk:
        return Sight(murk=murk)
    if screens is None:
        screens = () if "striker" in a.tags or battle.rules.cover else _near_the_line(battle, a, b)
    viewer = viewer_at(battle, a, max(level_of(battle, a), level_of(battle, b)), screens, b, ward)
    pairs = list(product(cells_of(battle, a), cells_of(battle, b)))
    if len(pairs) == 1:
        return viewer.look(*pairs[0])
    pairs.sort(key=lambda pair: (battle.board.grid.distance(*pair), sorted(pair)))
    return min((viewer.look(*pair) for pair in pairs[:_LINES_TRIED]), key=_worse)


def _near_the_line(battle: Battle, a: Unit, b: Unit) -> list[Unit]:
    """Whoever could be on it: a line keeps within a square around its middle."""
    apart, margin = battle.board.grid.distance, a.width + b.width - 2
    span = apart(a.at, b.at)
    if span <= 1 and not margin:
        return []
    x, y, half = (a.at.x + b.at.x) // 2, (a.at.y + b.at.y) // 2, span // 2 + margin + 1
    return [
        other
        for other in battle.standing
        if abs(other.at[1] - y) <= (far := half + other.width) and abs(other.at[0] - x) <= far
    ]


def viewer_at(
    battle: Battle,
    unit: Unit,
    top: int,
    screens: Iterable[Unit],
    target: Unit | None = None,
    ward: bool = False,
) -> Viewer:
    ends = {unit.id, unit.riding, *((target.id, target.riding) if target else ())}
    cells = {
        cell: other
        for other in screens
        if other.riding is None and other.id not in ends and level_of(battle, other) == top
        for cell in cells_of(battle, other)
    }
    return Viewer(battle.board, top, cells, ward, battle.rules.cover)


def _worse(sight: Sight) -> tuple[bool, int]:
    return not sight.clear, sight.extra_range


def _murk(battle: Battle, a: Unit, b: Unit) -> int | None:
    water = battle.rules.water
    depths = [unit.depth for unit in (a, b) if swimming(battle, unit)]
    if water is None or not depths:
        return None
    return max(1, water.sight - max(depths) // _FEET_A_CELL_OF_MURK)
