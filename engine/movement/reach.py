"""One move of one unit: where it can stop, and by what route."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.movement.areas import Areas
from engine.movement.contact import Hindrance, Zones
from engine.movement.ground import Ground, Survey
from engine.movement.listing import cells_in, labelled_cells
from engine.movement.provoking import Watch, safest_way
from engine.movement.search import Search
from engine.movement.stepper import Stepper
from engine.movement.style import Style, style_of
from engine.space import body_of
from engine.unit import Unit, UnitId

Shape = Literal["any", "straight", "one_cell"]
Heed = Literal["all", "bodies", "ground"]
"""What hinders the mover: an advisory table can ignore zones, and the GM bodies too."""

_LATEST = "latest scene"
_NEAR = 20
"""Cells. A wider area is not worth keeping, as it leaves out little of a move."""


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


class _Scene(NamedTuple):
    """The map and the units on it, for one mover, as far as some horizon.

    A battle keeps its latest for the next search, so nothing in it refers to the battle.
    """

    unit: Unit
    heed: Heed
    horizon: int | None
    style: Style
    survey: Survey
    hindrance: Hindrance


class Reach:
    """Ranges, highlights, checks and NPCs all read this, so they cannot disagree."""

    def __init__(
        self, battle: Battle, unit: Unit, allowance: Allowance, contact: type[Zones], heed: Heed
    ):
        self.battle, self.allowance = battle, allowance
        self._unit, self._contact, self._heed = unit, contact, heed
        self.body = body = body_of(battle, unit)
        if latest := self._latest():
            style = latest.style
        else:
            carrying = body is not unit or bool(body.seats and battle.riders(body))
            style = style_of(battle, body, carrying=carrying, zircon="zircon" in unit.tags)
        self.ground = Ground(battle.board, style)
        self._wider: Reach | None = None
        self._start = battle.board.index(body.at)
        self._starts = {self._start * 2 + allowance.parity * self.ground.alternates: 0}

    @staticmethod
    def kept(battle: Battle, unit: Unit, allowance: Allowance) -> "Reach | None":
        """A `shared` one for this very move, if there is any."""
        return _shared.get((id(battle), id(unit), allowance))

    def shared(self) -> "Reach":
        """While it is kept, plans of the same move read its search, and need none of their own."""
        if self._heed == "all":
            _shared[id(self.battle), id(self._unit), self.allowance] = self
        return self

    def another(self, allowance: Allowance) -> "Reach":
        """A move of the same unit. One that only has less to spend is a part of this one."""
        other = Reach(self.battle, self._unit, allowance, self._contact, self._heed)
        if self._nearby.horizon is None:
            other._nearby = self._nearby
        own, budget = self.allowance, allowance.budget
        less = own.budget is None or (budget is not None and budget <= own.budget)
        if less and own._replace(budget=budget) == allowance:
            other._wider, other._nearby = self, self._nearby
        return other

    @property
    def hindrance(self) -> Hindrance:
        """Over the whole map."""
        return self._everywhere.hindrance

    @property
    def areas(self) -> Areas:
        """Over the whole map."""
        return self._areas(self._everywhere.survey)

    @cached_property
    def stops(self) -> dict[Cell, int]:
        """Where it can safely end the move, with the cost in half steps, cheapest first."""
        return self._stops_of(self._search)

    @cached_property
    def stop_bits(self) -> int:
        """The same cells, as a bit for each index of the board."""
        frame = self._search.frame
        return (frame.in_either(self._search.reached) & self._free) << frame.base

    def stops_near(self, at: Cell, width: int, radius: int, own: int) -> Iterator[list[Cell]]:
        """By cost: at least those where a footprint `own` wide is within `radius` of another."""
        frame, board = self._search.frame, self.battle.board
        near = frame.around(at, width, radius, own) if radius <= _NEAR else frame.whole
        for _, cells in self._search.arrivals(near & self._free):
            yield cells_in(board, cells << frame.base)

    def stops_after(self, via: Sequence[Cell]) -> dict[Cell, int]:
        """Those of a move through these waypoints, which it can reach, at the whole move's cost."""
        search = self._search_after(via)
        return self._stops_of(search) if search else {}

    def provoking_after(self, via: Sequence[Cell]) -> tuple[Cell, ...]:
        """Of those, the ones whose last leg draws a blow."""
        search = self._search_after(via) if self._nearby.hindrance.watchers else None
        return tuple(self._stops_of(search, ~self._watch.safe_cells(search))) if search else ()

    @property
    def falls(self) -> list[Cell]:
        """The cells that it can reach only by falling."""
        return cells_in(self.battle.board, self.fall_bits)

    @cached_property
    def fall_bits(self) -> int:
        fallen = self._stepper.fall_cells(self._search) & self._free
        return fallen and fallen << self._search.frame.base & ~self.stop_bits

    @cached_property
    def provoking(self) -> list[Cell]:
        """The stops whose route draws a blow."""
        risky = self.provoking_bits
        return list(self._stops_of(self._search, risky >> self._search.frame.base)) if risky else []

    @cached_property
    def provoking_bits(self) -> int:
        if not self._nearby.hindrance.watchers:
            return 0
        if self._wider and "provoking_bits" in vars(self._wider):
            return self.stop_bits & self._wider.provoking_bits
        return self.stop_bits & ~(self._watch.safe_cells(self._search) << self._search.frame.base)

    def route(self, to: Cell, via: Sequence[Cell] = ()) -> Route | None:
        """The cheapest way there, and of equals the one that provokes least."""
        board, (*_, survey, hindrance) = self.battle.board, self._nearby
        if not all(map(board.__contains__, (*via, to))):
            return None
        _, *marks = (board.index(cell) for cell, _ in groupby((self.body.at, *via, to)))
        free = survey.room & ~(hindrance.no_stop | hindrance.blocked)
        if not marks or not all(free & survey.frame.bit(mark) for mark in marks):
            return None
        *waypoints, goal = marks
        if (legs := self._legs(waypoints)) is None:
            return None
        starts = legs[-1].states_at(waypoints[-1]) if legs else self._starts
        searched = "_search" in vars(self) and not waypoints
        return self._route([*legs, self._search if searched else self._run(starts, goal)], goal)

    def search_from(self, cells: Mapping[Cell, int], goal: Cell | None = None) -> Search:
        """The same mover's search from other cells, each with the cost already paid."""
        index = self.battle.board.index
        starts = {index(cell) * 2: cost for cell, cost in cells.items()}
        stepper = self._stepper_for(self._everywhere)
        return stepper.search(starts, self.allowance.budget, None if goal is None else index(goal))

    @property
    def _free(self) -> int:
        hindrance = self._nearby.hindrance
        return hindrance.frame.whole ^ (hindrance.no_stop | hindrance.frame.bit(self._start))

    def _stops_of(self, search: Search, among: int = -1) -> dict[Cell, int]:
        return labelled_cells(self.battle.board, search.frame, search.arrivals(self._free & among))

    def _legs(self, waypoints: Sequence[int]) -> list[Search] | None:
        """The search for each waypoint in turn. None if the move would end at one of them."""
        hindrance = self._nearby.hindrance
        if waypoints and (
            self._stepper.one_cell or hindrance.halts & hindrance.frame.mask(waypoints)
        ):
            return None
        legs, starts = [], self._starts
        for waypoint in waypoints:
            # Arriving dearer, with the other count of diagonals, can be cheaper in the end.
            legs.append(self._run(starts, waypoint, both=self.ground.alternates))
            starts = legs[-1].states_at(waypoint)
        return legs

    def _search_after(self, via: Sequence[Cell]) -> Search | None:
        _, *marks = (self.battle.board.index(cell) for cell, _ in groupby((self.body.at, *via)))
        legs = self._legs(marks)
        return self._run(legs[-1].states_at(marks[-1]), None) if legs else None

    @cached_property
    def _everywhere(self) -> _Scene:
        return self._scene(None)

    @cached_property
    def _nearby(self) -> _Scene:
        """As far as this move can go, so that units beyond it cost nothing."""
        one_cell = self.allowance.shape == "one_cell"
        horizon = 1 if one_cell else self.ground.horizon(self.allowance.budget)
        return self._everywhere if horizon is None else self._scene(horizon)

    def _latest(self) -> _Scene | None:
        latest: _Scene | None = vars(self.battle).get(_LATEST)
        return latest if latest and latest.unit is self._unit else None

    def _scene(self, horizon: int | None) -> _Scene:
        latest = self._latest()
        if latest and latest.heed == self._heed and self._serves(latest, horizon):
            return latest
        survey = self.ground.survey((self._start,), horizon)
        contact = self._contact(self.battle, self._unit, self.body, self._areas(survey), horizon)
        found = contact.survey(zones=self._heed == "all")
        if self._heed == "ground":
            found = Hindrance(survey.frame, no_stop=found.no_stop | found.blocked)
        scene = _Scene(self._unit, self._heed, horizon, self.ground.style, survey, found)
        vars(self.battle)[_LATEST] = scene
        return scene

    @staticmethod
    def _serves(scene: _Scene, horizon: int | None) -> bool:
        """One of the whole map would make a short search slow."""
        if scene.horizon is None or horizon is None:
            return scene.horizon == horizon
        return horizon <= scene.horizon

    def _areas(self, survey: Survey) -> Areas:
        return Areas(self.battle, self.body, self.ground, survey)

    @cached_property
    def _stepper(self) -> Stepper:
        return self._stepper_for(self._nearby)

    def _stepper_for(self, scene: _Scene) -> Stepper:
        survey, hindrance = scene.survey, scene.hindrance
        shape = self.allowance.shape
        pinned = hindrance.held and self.battle.options.engaged_move == "one_cell"
        return Stepper(
            self.ground,
            survey,
            hindrance,
            self._start,
            lines=front_lines(self.battle, self.body) if shape == "straight" else None,
            one_cell=pinned or shape == "one_cell",
            level_diagonals=shape == "one_cell",
            may_shift=self.allowance.may_shift,
        )

    @cached_property
    def _watch(self) -> Watch:
        if self._wider:
            return self._wider._watch
        return Watch(self._areas(self._nearby.survey), self._nearby.hindrance.watchers)

    @cached_property
    def _search(self) -> Search:
        budget = self.allowance.budget
        if self._wider and "_search" in vars(self._wider) and budget is not None:
            return self._wider._search.within(budget)
        return self._run(self._starts, None)

    def _run(self, starts: Mapping[int, int], goal: int | None, *, both: bool = False) -> Search:
        return self._stepper.search(starts, self.allowance.budget, goal, both=both)

    def _route(self, legs: list[Search], goal: int) -> Route | None:
        if arrivals := legs[-1].states_at(goal):
            cost = min(arrivals.values())
            ends = {state for state in arrivals if arrivals[state] == cost}
            risky = vars(self).get("provoking_bits", 0) >> goal & 1 if len(legs) == 1 else 0
            return self._along(safest_way(legs, ends, self._watch, risky), cost, falls=False)
        falls = self._stepper.falls_into(goal, legs[-1])
        if (fall := min(falls, default=None)) is None:
            return None
        states = [*safest_way(legs, {fall.before}, self._watch), fall.state]
        return self._along(states, fall.cost, falls=True)

    def _along(self, states: list[int], cost: int, *, falls: bool) -> Route:
        path = tuple(self.battle.board.cell(state >> 1) for state in states)
        return Route(
            path=path,
            cost=cost,
            parity=states[-1] & 1,
            provoked=tuple(self._watch.along(states).items()),
            shift=len(states) == 2 and self._nearby.hindrance.is_shift(path[1]),
            falls=falls,
        )


_shared: WeakValueDictionary[tuple[int, int, Allowance], Reach] = WeakValueDictionary()
"""An entry keeps its battle and unit alive, so their ids cannot come to mean others."""


def front_lines(battle: Battle, unit: Unit) -> tuple[Direction, ...]:
    """The directions in which a unit may run."""
    grid = battle.board.grid
    if not battle.options.facing:
        return grid.directions
    return tuple(grid.turned(unit.facing, turn) for turn in (-1, 0, 1))
