"""The steps open to one move: the bare map's, less what its shape forbids, plus units' tolls."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine.board.cell import Direction
from engine.movement.contact import Hindrance
from engine.movement.ground import Ground, Step
from engine.movement.search import Search


class Fall(NamedTuple):
    """A last step over an edge."""

    cost: int
    """Of the whole move."""
    state: int
    before: int


@dataclass
class Stepper:
    ground: Ground
    hindrance: Hindrance
    start: int
    lines: tuple[Direction, ...] | None
    """A straight move keeps to one of these."""
    one_cell: bool
    level_diagonals: bool
    """A step costs the same in any direction."""
    may_shift: bool

    def search(
        self, starts: Mapping[int, int], budget: int | None, goal: int | None, *, both: bool = False
    ) -> Search:
        hindrance = self.hindrance
        shaped = self.lines or self.one_cell or (hindrance.shifts and not self.may_shift)
        plain = not (shaped or hindrance.tolls or hindrance.fights)
        return Search(
            self.ground.exits.__getitem__ if plain else self._exits,
            starts,
            budget,
            blocked=hindrance.blocked,
            halts=hindrance.halts,
            goal=goal,
            both=both,
            relative=True,
            worth=self.ground.parity_worth if plain and not hindrance.watchers else None,
        )

    def falls_into(self, cell: int, search: Search, budget: int | None) -> Iterator[Fall]:
        board = self.ground.board
        for beside in board.around(board.cell(cell), 1, 1):
            for before in search.states_at(beside):
                steps = [step for step in self.ground.falling_steps(beside) if step.to == cell]
                yield from self._falls(before, steps, search, budget)

    def fall_cells(self, search: Search, budget: int | None) -> set[int]:
        found: set[int] = set()
        brinks, spent = self.ground.relief.brinks, set[int]()
        for before in search.costs if brinks else ():
            if (cell := before >> 1) not in brinks or cell in spent:
                continue
            if steps := [s for s in self.ground.falling_steps(cell) if s.to not in found]:
                found.update(fall.state >> 1 for fall in self._falls(before, steps, search, budget))
            else:
                spent.add(cell)
        return found

    def _falls(
        self, before: int, steps: list[Step], search: Search, budget: int | None
    ) -> Iterator[Fall]:
        hindrance = self.hindrance
        for state, step in self._taken(before, steps) if search.goes_on_from(before) else ():
            cell, cost = state >> 1, search.costs[before] + step
            free = cell not in hindrance.blocked and cell not in hindrance.no_stop
            if free and (budget is None or cost <= budget):
                yield Fall(cost, state, before)

    @cached_property
    def _before_tolls(self) -> set[int]:
        """At least the cells that are one step from a toll."""
        board, tolls = self.ground.board, self.hindrance.tolls
        offsets = {*board.stencil(0, 1, 1), *board.stencil(1, 1, 1)}
        return {cell + offset for offset in offsets for cell in tolls}

    def _exits(self, state: int) -> Iterable[tuple[int, int]]:
        cell, ground, hindrance = state >> 1, self.ground, self.hindrance
        if self.one_cell and cell != self.start:
            return ()
        exits = ground.exits[state]
        fighting = hindrance.fights and cell in hindrance.fights.touched
        # An offset does not tell the kind of step if it may be a leap, or wrap round a thin map.
        unclear = (fighting or hindrance.tolls) and (
            cell in ground.relief.brinks or ground.board.width < 3
        )
        shaped = self.one_cell or (hindrance.shifts and not self.may_shift)
        if self.lines or (shaped and cell == self.start) or unclear:
            return [(to - state, cost) for to, cost in self._taken(state, ground.steps(cell))]
        factors = ground.toll_factors[state & 1]
        if fighting:
            tolls = [(o, cost, self._toll(cell, state + o >> 1)) for o, cost in exits]
            return [(o, cost + toll * factors[o]) for o, cost, toll in tolls if toll is not None]
        if cell in self._before_tolls:
            toll_at = hindrance.tolls.get
            return [(o, cost + toll_at(state + o >> 1, 0) * factors[o]) for o, cost in exits]
        return exits

    def _toll(self, cell: int, to: int) -> int | None:
        toll = self.hindrance.fights.toll(cell, to) if self.hindrance.fights else 0
        return None if toll is None else toll + self.hindrance.tolls.get(to, 0)

    def _taken(self, state: int, steps: list[Step]) -> Iterator[tuple[int, int]]:
        for step in self._allowed(state >> 1, steps):
            if (toll := self._toll(state >> 1, step.to)) is not None:
                taken = step._replace(diagonal=False) if self.level_diagonals else step
                yield self.ground.take(taken, state & 1, toll)

    def _allowed(self, cell: int, steps: list[Step]) -> list[Step]:
        board, first = self.ground.board, cell == self.start
        if self.one_cell:
            steps = [step for step in steps if first and not step.leapt]
        if first and not self.may_shift:
            steps = [step for step in steps if step.to not in self.hindrance.shifts]
        if self.lines and first:
            return [step for step in steps if step.direction in self.lines]
        if self.lines:
            origin, here = board.cell(self.start), board.cell(cell)
            cells = board.grid.distance(origin, here)
            ahead = [way for way in self.lines if board.grid.step(origin, way, cells) == here]
            return [step for step in steps if step.direction in ahead]
        return steps
