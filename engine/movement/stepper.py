"""The steps open to one move: the bare map's, less what its shape forbids, plus units' tolls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine.board.cell import Direction
from engine.movement.contact import Hindrance
from engine.movement.frame import ray, shifted
from engine.movement.ground import Ground, Survey
from engine.movement.search import Search
from engine.movement.steps import Prices, Step, Stride, strides_of, surcharged


class Fall(NamedTuple):
    """A last step over an edge."""

    cost: int
    """Of the whole move."""
    state: int
    before: int


@dataclass
class Stepper:
    ground: Ground
    survey: Survey
    hindrance: Hindrance
    start: int
    lines: tuple[Direction, ...] | None
    """A straight move keeps to one of these."""
    one_cell: bool
    level_diagonals: bool
    """A step costs the same in any direction."""
    may_shift: bool

    def __post_init__(self) -> None:
        hindrance = self.hindrance
        shaped = self.lines or self.one_cell or (hindrance.shifts and not self.may_shift)
        plain = not (shaped or hindrance.tolls or hindrance.fights)
        self._strides = self.survey.strides if plain else self._taken(self.survey.walks)
        self._favours_odd = plain and not hindrance.watchers and self.ground.favours_odd

    def search(
        self, starts: Mapping[int, int], budget: int | None, goal: int | None, *, both: bool = False
    ) -> Search:
        return Search(
            self.survey.frame,
            self._strides,
            starts,
            budget,
            blocked=self.hindrance.blocked,
            halts=self.hindrance.halts,
            goal=goal,
            both=both,
            favours_odd=self._favours_odd,
        )

    def falls_into(self, cell: int, search: Search) -> Iterator[Fall]:
        return map(Fall._make, search.last_strides(self._taken(self.survey.falls), cell))

    def fall_cells(self, search: Search) -> int:
        if not self.survey.falls:
            return 0
        return search.one_further(self._taken(self.survey.falls)) & ~self.hindrance.blocked

    def _taken(self, steps: Sequence[Step]) -> tuple[Stride, ...]:
        frame, hindrance = self.survey.frame, self.hindrance
        steps = [step for step in self._shaped(steps) if step.sources]
        if hindrance.tolls:
            steps = _tolled(steps, hindrance.tolls)
        if hindrance.fights and hindrance.fights.touched:
            steps = hindrance.fights.breaking_out(steps, frame)
        return strides_of(steps, self.ground.style, frame, level=self.level_diagonals)

    def _shaped(self, steps: Iterable[Step]) -> Iterable[Step]:
        frame = self.survey.frame
        start = frame.bit(self.start)
        if self.one_cell:
            steps = [step.only_from(start) for step in steps if not step.leapt]
        if not self.may_shift and (shifts := self.hindrance.shifts):
            steps = [step.only_from(~(start & shifted(shifts, -step.offset))) for step in steps]
        if self.lines:
            rays = {way: ray(frame, self.start, way) for way in self.lines}
            steps = [
                step.only_from(rays[step.direction]) for step in steps if step.direction in rays
            ]
        return steps


def _tolled(steps: Sequence[Step], tolls: Sequence[tuple[int, int]]) -> list[Step]:
    bare: Prices = ()
    tolled, found = bare, []
    for step in steps:
        if step.prices is not bare:  # On most maps, every direction has the same.
            bare = tolled = step.prices
            for toll, cells in tolls:
                tolled = surcharged(tolled, cells, toll)
        found.append(step.at(tolled))
    return found
