"""Every legal way in which a unit can move before it acts, and what each leaves it."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from engine.actions import Action, Face, Gait, Move
from engine.ai.walls import Cover
from engine.board.cell import Cell, Direction
from engine.guidance import legal, may, reach_for
from engine.movement.reach import Allowance, Reach, front_lines
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.planning import open_turn
from engine.space import body_of
from engine.systems.registry import new_reach, system_of
from engine.turns.deeds import ap_cost, deed_rule, objection, turns_freely
from engine.unit import Unit
from engine.views import View

UNLIMITED = 30
"""How many cells an NPC walks where its move has no limit."""
_FIRST_LEGS = 4
"""Of a walk and a run together, how many first legs are tried toward one place."""


class Stride:
    """One last move, or none, after the moves `before` it. `view` is as those leave it."""

    def __init__(
        self,
        view: View,
        unit: Unit,
        gait: Gait | None = None,
        before: tuple[Action, ...] = (),
        *,
        turned: bool = False,
        provoked: bool = False,
    ) -> None:
        """A run that is `turned` begins by facing its way."""
        self.view, self.unit, self.gait, self.before = view, unit, gait, before
        self._turned, self._provoked = turned, provoked
        turn = open_turn(view, unit.id)
        self.ap_left = unit.ap_left - (ap_cost(view, unit, gait) if gait else 0)
        if turned and not turns_freely(turn):
            self.ap_left -= ap_cost(view, unit, "face")
        self._turn = replace(turn, deeds=(*turn.deeds, gait)) if gait else turn
        self.turns_freely = turns_freely(self._turn)

    def allows(self, deed: str) -> bool:
        return self.spare(deed) >= 0 and not objection(self.view, self.unit, self._turn, deed)

    def spare(self, deed: str) -> int:
        return self.ap_left - deed_rule(self.view, deed).ap

    def may_turn_for(self, deed: str) -> bool:
        return self.turns_freely or self.spare(deed) >= deed_rule(self.view, "face").ap

    @cached_property
    def reach(self) -> Reach | None:
        view, unit = self.view, self.unit
        if self.gait is None or self.ap_left < 0:
            return None
        if unit.riding is not None and body_of(view, unit).id == unit.id:
            return None
        if self.gait == "walk" and speed(view, unit) is None and may(view, unit, "walk"):
            return new_reach(view, unit, Allowance(UNLIMITED * STEP))
        return reach_for(view.with_options(facing=False) if self._turned else view, unit, self.gait)

    @cached_property
    def stops(self) -> dict[Cell, int]:
        """With their costs. To stop on a transport is to board it, a choice of its own."""
        if self.reach is None:
            return {} if self.gait else {self.unit.at: 0}
        taken = {other.at for other in self.view.standing if "transport" in other.tags}
        stops = self.reach.stops
        return {cell: stops[cell] for cell in stops if cell not in taken} if taken else stops

    @cached_property
    def cover(self) -> Cover:
        return Cover(self.view, self.unit)

    @cached_property
    def _provoking(self) -> frozenset[Cell]:
        return frozenset(self.reach.provoking if self.reach else ())

    def provokes(self, cell: Cell) -> bool:
        return self._provoked or cell in self._provoking

    def facing_at(self, cell: Cell) -> Direction:
        """After a walk this does not matter, since turning is then free."""
        if self.gait == "run":
            return self.view.board.grid.toward(self.unit.at, cell)
        return self.unit.facing

    def moves_to(self, cell: Cell) -> tuple[Action, ...]:
        if self.gait is None:
            return self.before
        way = self.facing_at(cell)
        turns = self._turned and way not in front_lines(self.view, self.unit)
        return (*self.before, *([Face(way)] if turns else []), Move(self.gait, cell))


class Footwork:
    """The strides of a unit whose turn it is. No range is searched until it is asked for."""

    def __init__(self, view: View, unit: Unit) -> None:
        self.view, self.unit = view, unit
        self.still = Stride(view, unit)
        self._dashes = system_of(view.rules).turns.sprints and view.options.facing
        self._seconds: dict[tuple[Stride, Cell], Stride | None] = {}

    @cached_property
    def walk(self) -> Stride:
        return Stride(self.view, self.unit, "walk")

    @cached_property
    def single(self) -> list[Stride]:
        """Cheapest first."""
        if "run" not in self.view.rules.deeds:
            return [self.walk]
        turned = [Stride(self.view, self.unit, "run", turned=True)] if self._dashes else []
        return [self.walk, Stride(self.view, self.unit, "run"), *turned]

    def strides(self, toward: Cell | None = None, spare: int = 0) -> Iterator[Stride]:
        """Standing still, each single move, then a walk and a run in either order.

        Only those that leave `spare` AP. With `toward`, only the likeliest first legs.
        """
        yield self.still
        yield from (stride for stride in self.single if stride.ap_left >= spare)
        distance = self.view.board.grid.distance
        for first in self.openers(spare):
            cells = list(first.stops)
            if toward is not None:
                cells = sorted(cells, key=lambda cell: (distance(cell, toward), cell))[:_FIRST_LEGS]
            yield from filter(None, (self.second(first, cell) for cell in cells))

    def openers(self, spare: int = 0) -> list[Stride]:
        """The single moves that the other gait may follow. A pool's run already holds its walk."""
        if not system_of(self.view.rules).turns.sprints:
            return []
        return [
            stride
            for stride in self.single
            if stride.ap_left - ap_cost(self.view, self.unit, _other(stride)) >= spare
        ]

    def second(self, first: Stride, cell: Cell) -> Stride | None:
        if (first, cell) not in self._seconds:
            self._seconds[first, cell] = self._second(first, cell)
        return self._seconds[first, cell]

    def _second(self, first: Stride, cell: Cell) -> Stride | None:
        moves, gait = first.moves_to(cell), _other(first)
        planned = legal(self.view, self.unit, moves)
        if planned is None:
            return None
        there, turned = planned.after.by_id[self.unit.id], gait == "run" and self._dashes
        provoked = bool(planned.provoked)
        return Stride(planned.after, there, gait, moves, turned=turned, provoked=provoked)

    @cached_property
    def farthest(self) -> int:
        return farthest(self.view, self.unit)


def farthest(view: View, unit: Unit) -> int:
    """Cells that no turn's moves exceed, for ruling things out without a search."""
    turn = view.turn_of(unit.id)
    waited = unit.waited or bool(turn and turn.bonus)
    cells = speed(view, unit, view.options.wait_bonus * waited)
    moves = 1 + ("run" in view.rules.deeds) + system_of(view.rules).turns.sprints
    cells = UNLIMITED if cells is None else cells
    return cells * moves * (1 + view.board.paved) + body_of(view, unit).width - 1


def _other(stride: Stride) -> Gait:
    return "run" if stride.gait == "walk" else "walk"
