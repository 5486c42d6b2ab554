"""What a step costs on the bare map, before any unit is counted.

Costs are in half steps. A cell is its index on the board. A search state is `cell * 2 + parity`,
where parity is 1 after an odd number of diagonals under an alternating rule.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.map import Board
from engine.board.terrain import Passage, Terrain
from engine.movement.speed import swimming
from engine.space import fits, footing
from engine.unit import Unit

STEP = 2
LEDGE = 1.5
"""Metres of height from which a step is a ledge."""
CLIFF = 2.0
"""Metres of height beyond which it cannot be walked up."""

_FACTORS = {"one_two": (1, 2), "two_one": (2, 1), "double": (2, 2)}
_VOID: frozenset[Passage] = frozenset({"void"})
_CACHED_STATES = 100_000

Exits = tuple[tuple[int, int], ...]
"""Pairs of the next state and the cost of reaching it."""


class Style(NamedTuple):
    """All that a step's cost depends on, apart from the map."""

    width: int
    squeeze: bool
    passages: frozenset[Passage]
    airborne: bool
    effort: int
    diagonal: str
    corners: str
    dearer: bool
    wading: bool
    wind: int
    gusts: bool
    ledge_cost: int
    falls: bool
    void_falls: bool
    leap: int
    """How many void cells it can clear at once."""
    leap_cost: int


class Stance(NamedTuple):
    """How the mover stands at a cell."""

    cells: tuple[Cell, ...]
    ground: int
    squeezed: bool
    elevation: float
    passable: bool
    """False over a void that it cannot stand on."""


class Step(NamedTuple):
    to: int
    direction: Direction
    costs: tuple[int, ...]
    """One for each cell crossed, before the diagonal factor. Only a leap has several."""
    diagonal: bool
    falls: bool = False


def style_of(battle: Battle, body: Unit, *, carrying: bool, zircon: bool) -> Style:
    options = battle.options
    slow = body.mode in ("climb", "swim", "crawl") or "climbing" in body.conditions
    jumping = body.mode == "jump" and battle.rules.flight == "mode"
    leap = (options.jump_distance or battle.board.width + battle.board.height) if jumping else 0
    return Style(
        width=body.width,
        squeeze=options.squeeze,
        passages=footing(body),
        airborne=body.flying,
        effort=STEP * (1 + (slow and not body.flying)),
        diagonal=options.diagonal if battle.board.grid.diagonals else "equal",
        corners="both_open" if carrying and not body.flying else options.corners,
        dearer=options.terrain_cost == "dearer",
        wading=battle.rules.water is not None and not swimming(battle, body),
        wind=0 if zircon else options.wind,
        gusts=options.wind > 0,
        ledge_cost=options.ledge_cost,
        falls=options.fall_damage > 0,
        void_falls=options.void_damage > 0,
        leap=leap or int(options.void_jump > 0),
        leap_cost=STEP * (1 if jumping else max(1, options.void_jump - zircon)),
    )


class Ground(dict[int, Exits]):
    """Maps a state to its exits. It fills as it is asked, so a range costs what its area costs."""

    _shared: ClassVar[dict[tuple[Board, Style], "Ground"]] = {}
    _filled: ClassVar[int] = 0

    def __init__(self, board: Board, style: Style) -> None:
        self.board = board
        self.style = style
        self.factors = _FACTORS.get(style.diagonal, (1, 1))
        self.alternates = self.factors[0] != self.factors[1]
        self._scales = "wall" in style.passages
        self._stances: dict[Cell, Stance | None] = {}
        self._steps: dict[int, tuple[Step, ...]] = {}
        self._near: dict[tuple[Cell, int, bool], tuple[int, ...]] = {}
        # Straight steps come first, so that of equal paths the straighter is found.
        grid = board.grid
        self._directions = [d for d in grid.directions if d not in grid.diagonals]
        if style.diagonal != "none":
            self._directions += [d for d in grid.directions if d in grid.diagonals]

    @classmethod
    def of(cls, board: Board, style: Style) -> "Ground":
        """Shared between battles, and all dropped together when they have grown too big."""
        if cls._filled > _CACHED_STATES:
            cls._shared, cls._filled = {}, 0
        ground = cls._shared.get((board, style))
        if ground is None:
            ground = cls._shared[board, style] = cls(board, style)
            cls._filled += 100 + board.width * board.height // 50
        return ground

    def __missing__(self, state: int) -> Exits:
        steps = (step for step in self.steps(state >> 1) if not step.falls)
        exits = self[state] = tuple([self.take(step, state & 1) for step in steps])
        return exits

    def take(self, step: Step, parity: int, toll: int = 0) -> tuple[int, int]:
        """The state after a step and its cost, with a toll for the cell entered."""
        if not step.diagonal:
            return step.to * 2 + parity, sum(step.costs) + toll
        total = 0
        for cost in step.costs:
            factor = self.factors[parity]
            total += cost * factor
            parity ^= self.alternates
        return step.to * 2 + parity, total + toll * factor

    def steps(self, index: int) -> tuple[Step, ...]:
        if index not in self._steps:
            Ground._filled += 1 + self.alternates
            cell = self.board.cell(index)
            here = self.stance(cell) or Stance((cell,), 0, False, self.board.elevation(cell), True)
            self._steps[index] = tuple(
                step for way in self._directions for step in self._ways(cell, here, way)
            )
        return self._steps[index]

    def stance(self, at: Cell) -> Stance | None:
        """None where a wall, a closed cell or the map's edge is in the way."""
        if at not in self._stances:
            self._stances[at] = self._stance(at)
        return self._stances[at]

    def near(self, cell: Cell, radius: int, four_way: bool = False) -> tuple[int, ...]:
        """The cells within `radius` steps, through walls."""
        key = (cell, radius, four_way)
        if key not in self._near:
            Ground._filled += 1 + radius * radius
            self._near[key] = tuple(
                self.board.index(other)
                for other in self.board.grid.within(cell, radius)
                if other in self.board
                and not (four_way and abs(other.x - cell.x) + abs(other.y - cell.y) > radius)
            )
        return self._near[key]

    def covering(self, indices: Iterable[int]) -> set[int]:
        """Where the mover would have part of its footprint on one of these cells."""
        if self.style.width == 1:
            return set(indices)
        cells = set(map(self.board.cell, indices))
        nearby = {i for cell in cells for i in self.near(cell, self.style.width - 1)}
        stances = ((i, self.stance(self.board.cell(i))) for i in nearby)
        return {i for i, stance in stances if stance and not cells.isdisjoint(stance.cells)}

    def _stance(self, at: Cell) -> Stance | None:
        board, style = self.board, self.style
        widths = [style.width]
        if style.squeeze and style.width > 1:
            widths.append(board.grid.narrower(style.width))
        for passages in (style.passages, style.passages | _VOID):
            for width in widths:
                cells = board.grid.footprint(at, width)
                if fits(board, cells, passages):
                    ground = max(self._ground(board.terrain(cell)) for cell in cells)
                    elevation = max(map(board.elevation, cells))
                    passable = passages == style.passages
                    return Stance(cells, ground, width < style.width, elevation, passable)
        return None

    def _ground(self, terrain: Terrain) -> int:
        style = self.style
        if style.airborne:
            gust = style.gusts and terrain.passage == "void"
            return STEP * (terrain.fly_cost + style.wind + gust)
        if terrain.road:
            return -STEP // 2
        return STEP * max(terrain.cost, terrain.water and style.wading)

    def _ways(self, cell: Cell, here: Stance, way: Direction) -> Iterator[Step]:
        to = self.board.grid.step(cell, way)
        there = self.stance(to)
        diagonal = way in self.board.grid.diagonals
        if there is None or not self._clear(cell, to, way, here, there):
            return
        cost = self._cost(here, there)
        if not there.passable:
            yield from self._leap(to, here, there, way)
            if self.style.void_falls and cost is not None:
                yield Step(self.board.index(to), way, (cost,), diagonal, falls=True)
        elif cost is not None:
            drops = here.elevation - there.elevation > CLIFF and not self._scales
            yield Step(self.board.index(to), way, (cost,), diagonal, drops and self.style.falls)

    def _leap(self, cell: Cell, start: Stance, over: Stance, way: Direction) -> Iterator[Step]:
        grid = self.board.grid
        for gap in range(1, self.style.leap + 1):
            to = grid.step(cell, way)
            there = self.stance(to)
            if there is None or not self._clear(cell, to, way, over, there):
                return
            if there.passable:
                sheer = abs(there.elevation - start.elevation) > CLIFF and not self._scales
                landing = self._cost(start._replace(ground=there.ground), there)
                if landing is not None and not sheer:
                    costs = (*[self.style.leap_cost] * gap, landing)
                    yield Step(self.board.index(to), way, costs, way in grid.diagonals)
                return
            cell, over = to, there

    def _cost(self, here: Stance, there: Stance) -> int | None:
        style = self.style
        ground = max(here.ground, there.ground) if style.dearer else there.ground
        cost = style.effort + ground + STEP * there.squeezed
        rise = there.elevation - here.elevation
        if self._scales or abs(rise) < LEDGE:
            return cost
        if rise > CLIFF:
            return None
        on_ledge = rise > 0 or (style.dearer and rise >= -CLIFF)
        return cost + STEP * style.ledge_cost * on_ledge

    def _clear(self, cell: Cell, to: Cell, way: Direction, here: Stance, there: Stance) -> bool:
        """Whether corners and edge walls let the step through."""
        if way not in self.board.grid.diagonals:
            return not self._barred(min(here.cells, there.cells, key=len), cell, to)
        corners = self.style.corners
        if corners == "free" and not self.board.edges:
            return True
        narrow = min(here.cells, there.cells, key=len)
        routes = [
            (corners == "free" or self.stance(side) is not None)
            and not self._barred(narrow, cell, side)
            and not self._barred(narrow, side, to)
            for side in (Cell(to.x, cell.y), Cell(cell.x, to.y))
        ]
        return all(routes) if corners == "both_open" else any(routes)

    def _barred(self, footprint: tuple[Cell, ...], cell: Cell, to: Cell) -> bool:
        board = self.board
        if not board.edges or self._scales:
            return False
        if len(footprint) == 1:
            return board.barred(cell, to)
        grid, width = board.grid, self.style.width
        if len(footprint) < len(grid.footprint(cell, width)):
            width = grid.narrower(width)
        pairs = zip(grid.footprint(cell, width), grid.footprint(to, width), strict=True)
        return any(board.barred(a, b) for a, b in pairs)
