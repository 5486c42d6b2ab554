"""One move of one unit: where it can stop, and by what route."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.movement.contact import CONTACT_RULES, Hindrance
from engine.movement.ground import Ground, Step, style_of
from engine.movement.search import ExitsOf, Search, Trail
from engine.space import body_of
from engine.unit import Unit, UnitId

Shape = Literal["any", "straight", "one_cell"]
Heed = Literal["all", "bodies", "ground"]
"""What hinders the mover: an advisory table can ignore zones, and the GM bodies too."""


class Allowance(NamedTuple):
    budget: int | None
    """Half steps. None has no limit."""
    shape: Shape = "any"
    parity: int = 0
    may_shift: bool = True


class Route(NamedTuple):
    path: tuple[Cell, ...]
    """With the starting cell. A leap's cells in mid-air are left out."""
    cost: int
    parity: int
    provoked: tuple[tuple[UnitId, int], ...]
    """Each enemy that strikes, with the place in `path` at which the mover leaves it."""
    shift: bool
    falls: bool


_cell = lru_cache(maxsize=65_536)(lambda index, width: Cell(index % width, index // width))


class Reach:
    """Ranges, highlights, checks and NPCs all read this, so they cannot disagree."""

    def __init__(self, battle: Battle, unit: Unit, allowance: Allowance, heed: Heed = "all"):
        self.battle, self.allowance = battle, allowance
        self.body = body = body_of(battle, unit)
        carrying = body is not unit or bool(body.seats and battle.riders(body))
        style = style_of(battle, body, carrying=carrying, zircon="zircon" in unit.tags)
        self.ground = Ground.of(battle.board, style)
        self._start = battle.board.index(body.at)
        contact = CONTACT_RULES[battle.rules.contact](battle, unit, body, self.ground)
        self.hindrance = contact.survey(zones=heed == "all")
        if heed == "ground":
            self.hindrance = Hindrance(no_stop=self.hindrance.no_stop | self.hindrance.blocked)
        pinned = self.hindrance.held and battle.options.engaged_move == "one_cell"
        self._one_cell = pinned or allowance.shape == "one_cell"
        self._starts = {self._start * 2 + allowance.parity * self.ground.alternates: 0}

    @cached_property
    def stops(self) -> dict[Cell, int]:
        """Every cell where it can safely end the move, with the cost in half steps."""
        width, barred = self.battle.board.width, self.hindrance.no_stop
        return {
            _cell(index, width): cost
            for index, cost in self._search.cell_costs().items()
            if index not in barred and index != self._start
        }

    @cached_property
    def falls(self) -> list[Cell]:
        """The cells that it can reach only by falling."""
        cells = {self.battle.board.cell(state >> 1) for _, state, _ in self._falls(self._search)}
        return sorted(cells - self.stops.keys())

    @cached_property
    def provoking(self) -> list[Cell]:
        if not self.hindrance.watchers:
            return []
        index, trail_to = self.battle.board.index, self._search.trail_to
        return [c for c in self.stops if (trail := trail_to(index(c))) and trail.provoked]

    def route(self, to: Cell, via: Sequence[Cell] = ()) -> Route | None:
        goal, hindrance = self.battle.board.index(to), self.hindrance
        if goal in hindrance.no_stop or (goal == self._start and not via):
            return None
        legs, starts = [], self._starts
        for waypoint in map(self.battle.board.index, via):
            if waypoint in hindrance.no_stop or waypoint in hindrance.halts or self._one_cell:
                return None
            legs.append(self._run(starts, None if self.ground.alternates else waypoint))
            states = (waypoint * 2, waypoint * 2 + 1)
            starts = {state: legs[-1].costs[state] for state in states if state in legs[-1].costs}
        last = self._search if "_search" in vars(self) and not via else self._run(starts, goal)
        return self._route(legs, last, goal)

    def search_from(self, cells: Mapping[Cell, int], goal: Cell | None = None) -> Search:
        """The same mover's search from other cells, each with the cost already paid."""
        index = self.battle.board.index
        starts = {index(cell) * 2: cost for cell, cost in cells.items()}
        return self._run(starts, None if goal is None else index(goal))

    @cached_property
    def _search(self) -> Search:
        return self._run(self._starts, None)

    def _run(self, starts: Mapping[int, int], goal: int | None) -> Search:
        hindrance = self.hindrance
        return Search(
            self._exits_of(),
            starts,
            self.allowance.budget,
            blocked=hindrance.blocked,
            halts=hindrance.halts,
            watchers=hindrance.watchers,
            goal=goal,
        )

    def _exits_of(self) -> ExitsOf:
        hindrance = self.hindrance
        shaped = self._one_cell or self.allowance.shape == "straight"
        no_shift = hindrance.held and not self.allowance.may_shift
        if shaped or no_shift or hindrance.tolls or hindrance.fights:
            return lambda state: self._exits(state, falls=False)
        return self.ground.__getitem__

    def _exits(self, state: int, *, falls: bool) -> Iterator[tuple[int, int]]:
        cell, hindrance = state >> 1, self.hindrance
        for step in self._steps(cell):
            toll = hindrance.fights.toll(cell, step.to) if hindrance.fights else 0
            if step.falls == falls and toll is not None:
                yield self.ground.take(step, state & 1, toll + hindrance.tolls.get(step.to, 0))

    def _steps(self, cell: int) -> Sequence[Step]:
        first, shape = cell == self._start, self.allowance.shape
        if self._one_cell and not first:
            return ()
        steps: Sequence[Step] = self.ground.steps(cell)
        if first and not self.allowance.may_shift:
            steps = [step for step in steps if step.to not in self.hindrance.shifts]
        if shape == "straight":
            ways = self._run_lines(cell)
            steps = [step for step in steps if step.direction in ways]
        if self._one_cell:
            steps = [step for step in steps if len(step.costs) == 1]
        if shape == "one_cell":  # A step costs the same in any direction.
            steps = [step._replace(diagonal=False) for step in steps]
        return steps

    def _run_lines(self, cell: int) -> tuple[Direction, ...]:
        if cell == self._start:
            return front_lines(self.battle, self.body)
        return (self.battle.board.grid.toward(self.body.at, self.battle.board.cell(cell)),)

    def _falls(self, search: Search) -> Iterator[tuple[int, int, int]]:
        """Each last step over an edge: the cost in all, the state after it and the one before."""
        board, budget = self.battle.board, self.allowance.budget
        voids = any(t.passage == "void" and any(s in row for row in board.layout.rows)
                    for s, t in board.legend.items())  # fmt: skip
        if not voids and not board.layout.elevation:
            return
        for state, cost in search.costs.items():
            for to, step in self._exits(state, falls=True) if search.goes_on_from(state) else ():
                free = to >> 1 not in self.hindrance.blocked | self.hindrance.no_stop
                if free and (budget is None or cost + step <= budget):
                    yield cost + step, to, state

    def _route(self, legs: list[Search], last: Search, goal: int) -> Route | None:
        trail = last.trail_to(goal)
        if trail is not None:
            return self._joined(legs, trail, last.costs[trail.state], falls=False)
        fall = min((fall for fall in self._falls(last) if fall[1] >> 1 == goal), default=None)
        if fall is None:
            return None
        cost, state, before = fall
        return self._joined(legs, last.extended(last.trail(before), state), cost, falls=True)

    def _joined(self, legs: list[Search], trail: Trail, cost: int, *, falls: bool) -> Route:
        states = trail.states()
        for leg in reversed(legs):
            states[:1] = leg.trail(states[0]).states()
        cells = [state >> 1 for state in states]
        provoked = []
        for unit, reach in self.hindrance.watchers.items():
            leaving = (i for i, cell in enumerate(cells[1:]) if cell not in reach)
            if (place := next((i for i in leaving if cells[i] in reach), None)) is not None:
                provoked.append((unit, place))
        return Route(
            path=tuple(map(self.battle.board.cell, cells)),
            cost=cost,
            parity=states[-1] & 1,
            provoked=tuple(sorted(provoked, key=lambda strike: strike[1])),
            shift=len(cells) == 2 and cells[1] in self.hindrance.shifts,
            falls=falls,
        )


def front_lines(battle: Battle, unit: Unit) -> tuple[Direction, ...]:
    """The directions in which a unit may run."""
    grid = battle.board.grid
    if not battle.options.facing:
        return grid.directions
    return tuple(grid.turned(unit.facing, turn) for turn in (-1, 0, 1))
