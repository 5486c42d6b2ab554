"""The five distances. Those that follow the ground are in half steps, and None is unmeasurable."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, pairwise, product
from typing import Literal, NamedTuple

from engine.ai.arms import aim_from, area_reaches, arms_of, can_attack, futile
from engine.ai.footwork import farthest
from engine.ai.walls import Cover
from engine.board.cell import Cell
from engine.board.map import Board
from engine.combat.arcs import astride
from engine.combat.sight import sight_between
from engine.movement.contact import Hindrance
from engine.movement.liberties import Liberties
from engine.movement.reach import Allowance
from engine.movement.search import Search
from engine.movement.style import STEP
from engine.space import cells_of, distance, gap
from engine.systems.registry import new_reach
from engine.unit import Unit, UnitId
from engine.views import View

Walking = Literal["move", "terrain", "detour"]
Measure = Literal["move", "terrain", "detour", "board"]
Goal = Unit | Cell
"""An enemy is reached where it can be attacked, another unit beside it, and a cell on it."""

Remaining = Callable[[Cell], float]

FAR = float("inf")
_ENDS = 8
"""Of the cells at which a way may end, how many of the nearest count when closing in."""
_DETOURS = 4
"""Each goal's detour is a search of its own, so only the nearest few are measured."""
_LOOK_AHEAD = 4


def place_of(goal: Goal) -> Cell:
    return goal.at if isinstance(goal, Unit) else goal


def board_distance(view: View, unit: Unit, goal: Goal) -> int:
    """盤上距離: cells in a straight count, whatever lies between."""
    if isinstance(goal, Unit):
        return gap(view, unit, goal)
    return view.board.grid.distance(unit.at, goal)


def move_distance(view: View, unit: Unit, goal: Goal) -> int | None:
    """移動距離: by terrain cost, round whatever it cannot enter and whoever is in the way."""
    return Ways(view, unit).distance("move", goal)


def terrain_distance(view: View, unit: Unit, goal: Goal) -> int | None:
    """地形距離: the same as if no one were in the way."""
    return Ways(view, unit).distance("terrain", goal)


def detour_distance(view: View, unit: Unit, goal: Goal) -> int | None:
    """迂回距離: the move distance, also round every enemy's zone but the target's."""
    return Ways(view, unit).distance("detour", goal)


def sight_distance(view: View, unit: Unit, goal: Goal) -> int | None:
    """視線距離: the sight costs along the line, in cells. A target's allies screen it."""
    ends = cells_of(view, goal) if isinstance(goal, Unit) else (goal,)
    front = view.allies(goal) if isinstance(goal, Unit) else []
    screens = {cell for ally in front if ally.id != unit.id for cell in cells_of(view, ally)}
    pairs = product(cells_of(view, unit), ends)
    lines = (line for pair in pairs for line in view.board.grid.lines(*pair))
    costs = (_sight_cost(view.board, line) for line in lines if screens.isdisjoint(line[1:-1]))
    return min((cost for cost in costs if cost is not None), default=None)


def _sight_cost(board: Board, line: tuple[Cell, ...]) -> int | None:
    total = 0
    for cell, to in pairwise(line):
        slanted = board.grid.diagonals and cell.x != to.x and cell.y != to.y
        ways = [(cell, Cell(to.x, cell.y), to), (cell, Cell(cell.x, to.y), to)]
        if _dark(board, (cell, to)) or (slanted and all(_dark(board, way) for way in ways)):
            return None
        total += board.terrain(to).sight_cost or 0
    return total


def _dark(board: Board, cells: Sequence[Cell]) -> bool:
    return any(
        to not in board
        or board.terrain(to).sight_cost is None
        or board.edges.get((cell, to)) in ("wall", "door")
        for cell, to in pairwise(cells)
    )


class Way(NamedTuple):
    kind: Walking
    goal: Goal
    cost: int
    end: int
    search: Search

    def states(self) -> list[int]:
        last = self.search.states_at(self.end)
        return self.search.path_to(min(last, key=last.__getitem__))

    def cells(self) -> list[int]:
        """By index, from the unit's own."""
        return [state >> 1 for state in self.states()]


class Ways:
    """One unit's walking distances, which share their searches."""

    def __init__(
        self,
        view: View,
        unit: Unit,
        liberties: Liberties | None = None,
        *,
        within: int | None = None,
    ) -> None:
        """`liberties` gives steps other than the ground's own.

        With `within`, any unit is reached that near and in sight, whatever the weapons.
        """
        self.view, self.unit, self._range = view, unit, within
        bodies = new_reach(view, unit, Allowance(0), "bodies")
        self.ground, self._bodies = bodies.ground, bodies.hindrance
        self._areas = bodies.areas
        self._liberties = liberties
        self._start = view.board.index(unit.at)
        self._searches: dict[tuple[frozenset[int], int | None], Search] = {}
        self._costs: dict[Search, dict[int, int]] = {}
        self._tests: dict[tuple[bool, UnitId | Cell], Callable[[int], bool]] = {}
        arms = arms_of(view, unit) or area_reaches(view, unit)
        self._arms = [arm for arm in arms if not arm.thrown]

    def distance(self, kind: Walking, goal: Goal) -> int | None:
        way = self.nearest(kind, [goal])
        return None if way is None else way.cost

    def nearest(self, kind: Walking, goals: Iterable[Goal]) -> Way | None:
        """Ties go to the nearer on the board, then the lower column, then the lower row."""
        view, unit = self.view, self.unit
        goals = [g for g in goals if not (foe := self._foe(g)) or can_attack(view, unit, foe)]
        goals.sort(key=lambda goal: (board_distance(view, unit, goal), place_of(goal)))
        if not goals:
            return None
        # Most ways are fairly straight, and a search costs what its area costs.
        likely = STEP * (3 * self._beyond(goals[0]) // 2 + 4)
        across = STEP * (view.board.width + view.board.height)
        for budget in (*(b for b in (likely, 2 * likely, 8 * likely) if b < across), None):
            if way := self._nearest(kind, goals, budget):
                return way
            if not any(self._has_an_end(kind, goal) for goal in goals):
                break
        return None

    def _nearest(self, kind: Walking, goals: list[Goal], budget: int | None) -> Way | None:
        best: Way | None = None
        for goal in goals[: _DETOURS if kind == "detour" else None]:
            least = self._beyond(goal) * (1 if self.view.board.paved else STEP)
            if (best and least >= best.cost) or (budget is not None and least > budget):
                continue
            limit = best.cost if best and kind == "detour" else budget
            search = self._search(self._avoided(kind, goal), limit)
            if end := next(self._ends(kind, goal, search, best.cost if best else None), None):
                best = Way(kind, goal, *end, search)
        return best

    def _reach(self, goal: Goal) -> int:
        if self._range is not None and isinstance(goal, Unit):
            return self._range
        if self._foe(goal):
            return max((arm.reach for arm in self._arms), default=0)
        return int(isinstance(goal, Unit))

    def _beyond(self, goal: Goal) -> int:
        """The fewest steps that could bring it within reach."""
        body = astride(self.view, goal) if isinstance(goal, Unit) else goal
        cells = board_distance(self.view, astride(self.view, self.unit), body)
        return max(0, cells - self._reach(goal))

    def remaining(self, way: Way, slack: int = 0) -> Remaining:
        """The same distance from other cells, out to `slack` beyond the unit's own."""
        index, ground, starts = self._start, self.ground, self._finish(way)
        blocked = self._avoided(way.kind, way.goal) - {index}
        back = ground.search(starts, way.cost + slack, blocked, backwards=True)
        cost_of, width = back.costs.get, self.view.board.width
        return lambda cell: cost_of((cell[1] * width + cell[0]) * 2, FAR)

    def _finish(self, way: Way) -> dict[int, int]:
        """Where to search back from. A long way is followed only as far as this turn can matter."""
        parities, costs = range(1 + self.ground.alternates), way.search.costs
        horizon = STEP * (farthest(self.view, self.unit) + _LOOK_AHEAD)
        if way.cost > horizon + STEP * _LOOK_AHEAD:
            mark = next(state for state in way.states() if costs[state] >= horizon)
            return {mark & ~1 | odd: way.cost - costs[mark] for odd in parities}
        ends = islice(self._ends(way.kind, way.goal, way.search, None), _ENDS)
        return {end * 2 + odd: 0 for _, end in ends for odd in parities}

    def _search(self, blocked: frozenset[int], budget: int | None) -> Search:
        if (blocked, budget) not in self._searches:
            starts = {self._start * 2: 0}
            if self._liberties:
                search = self._liberties.search(self.ground, starts, budget, blocked)
            else:
                search = self.ground.search(starts, budget, blocked)
            self._searches[blocked, budget] = search
        return self._searches[blocked, budget]

    def _avoided(self, kind: Walking, goal: Goal) -> frozenset[int]:
        if kind == "terrain":
            return frozenset()
        if kind == "move":
            return self._shut
        own = self._near(goal, self.view.options.zoc_range if isinstance(goal, Unit) else 0)
        return self._shut | (self._set(self._contact.zone) - own)

    @cached_property
    def _shut(self) -> frozenset[int]:
        """A cell that ends the move but is no place to stop, such as a body's, bars the way too."""
        blocked = self._bodies.blocked
        passed = self._bodies.no_stop & ~self._areas.frame.bit(self._start)
        if passed and self.view.options.zoc == "stop":
            blocked |= passed & self._contact.halts
        return frozenset(self._set(blocked))

    def _set(self, cells: int) -> set[int]:
        return set(self._areas.frame.indices(cells))

    @cached_property
    def _contact(self) -> Hindrance:
        return new_reach(self.view, self.unit, Allowance(0)).hindrance

    def _near(self, goal: Goal, radius: int) -> set[int]:
        if isinstance(goal, Unit):
            return self._set(self._areas.around(astride(self.view, goal), radius))
        return {self.view.board.index(goal)}

    def _foe(self, goal: Goal) -> Unit | None:
        hostile = isinstance(goal, Unit) and self.view.relation(self.unit, goal) == "enemy"
        return goal if isinstance(goal, Unit) and hostile else None

    def _ends(
        self, kind: Walking, goal: Goal, search: Search, under: int | None
    ) -> Iterator[tuple[int, int]]:
        """The cost and cell of each place where the goal is reached, cheapest first."""
        serves = self._test_of_ends(kind, goal)
        for cost, index in self._within(goal, search):
            if under is not None and cost >= under:
                return
            if serves(index):
                yield cost, index

    def _test_of_ends(self, kind: Walking, goal: Goal) -> Callable[[int], bool]:
        """Whether a way may end at a cell. Each wider search asks about the same cells again."""
        key = (kind == "terrain", goal.id if isinstance(goal, Unit) else goal)
        if key not in self._tests:
            self._tests[key] = cache(self._new_test(kind, goal))
        return self._tests[key]

    def _new_test(self, kind: Walking, goal: Goal) -> Callable[[int], bool]:
        foe, scene, unit, arms = self._foe(goal), self.view, self.unit, self._arms
        taken = set() if kind == "terrain" else self._set(self._bodies.no_stop) - {self._start}
        taken = taken | self._near(goal, 0) - {self._start} if isinstance(goal, Unit) else taken
        if self._range is not None and isinstance(goal, Unit):
            return lambda index: index not in taken and self._in_range(index, goal)
        if foe is None:
            return lambda index: index not in taken
        if kind == "terrain":
            foe = astride(scene, foe).changed(riding=None)
            scene = scene.changed(units=(unit.changed(riding=None), foe))
        cover = Cover(scene, unit)

        def strikes(index: int) -> bool:
            cell = scene.board.cell(index)
            if index in taken or cover.hides(foe, cell):
                return False
            there = unit.changed(at=cell, riding=None)
            aims = (aim_from(scene, there, foe, arm, turning=True) for arm in arms)
            return any(aim and not futile(aim) for aim in aims)

        return strikes

    def _in_range(self, index: int, other: Unit) -> bool:
        there = self.unit.changed(at=self.view.board.cell(index), riding=None)
        near = distance(self.view, there, other) <= (self._range or 0)
        return near and sight_between(self.view, there, other).clear

    def _has_an_end(self, kind: Walking, goal: Goal) -> bool:
        """A foe that is hemmed in would otherwise cost a search of the whole map."""
        serves, ground = self._test_of_ends(kind, goal), self.ground
        near = self._near(goal, self._reach(goal))
        return any(ground.has_room(ground.board.cell(index)) and serves(index) for index in near)

    def _within(self, goal: Goal, search: Search) -> Iterable[tuple[int, int]]:
        if search not in self._costs:
            self._costs[search] = search.cell_costs()
        costs, near = self._costs[search], self._near(goal, self._reach(goal))
        return sorted((costs[cell], cell) for cell in near if cell in costs)
