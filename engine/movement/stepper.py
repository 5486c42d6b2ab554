"""The steps open to one move: the bare map's, less what its shape forbids, plus units' tolls."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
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
        )

    def falls(self, search: Search, budget: int | None, into: int | None = None) -> Iterator[Fall]:
        """Those into one cell, or all."""
        board, brinks, hindrance = self.ground.board, self.ground.relief.brinks, self.hindrance
        befores: Iterable[int] = search.costs if brinks else ()
        if into is not None:
            beside = board.indices(board.grid.around(board.cell(into), 1, 1, 1))
            befores = [state for cell in beside for state in search.states_at(cell)]
        for before in befores:
            if before >> 1 not in brinks or not search.goes_on_from(before):
                continue
            for state, step in self._taken(before, self.ground.falling_steps(before >> 1)):
                cell, cost = state >> 1, search.costs[before] + step
                free = cell not in hindrance.blocked and cell not in hindrance.no_stop
                if free and into in (None, cell) and (budget is None or cost <= budget):
                    yield Fall(cost, state, before)

    def _exits(self, state: int) -> Iterable[tuple[int, int]]:
        cell, ground, fights = state >> 1, self.ground, self.hindrance.fights
        if self.one_cell and cell != self.start:
            return ()
        if self.lines or cell == self.start:
            return [(to - state, cost) for to, cost in self._taken(state, ground.steps(cell))]
        exits = ground.exits[state]
        if fights and cell in fights.touched:
            tolled = (
                (offset, cost, self._toll(cell, state + offset >> 1)) for offset, cost in exits
            )
            return [
                (offset, cost + toll * ground.factor(state, state + offset) if toll else cost)
                for offset, cost, toll in tolled
                if toll is not None
            ]
        if not (tolls := self.hindrance.tolls):
            return exits
        return [
            (offset, cost + tolls[to >> 1] * ground.factor(state, to))
            if (to := state + offset) >> 1 in tolls
            else (offset, cost)
            for offset, cost in exits
        ]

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
