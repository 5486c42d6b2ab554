"""A search over the bare map for one who shuns some cells, and will take some falls."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from engine.board.cell import Cell
from engine.movement.ground import Ground, Survey
from engine.movement.search import Search
from engine.movement.steps import Step, strides_of, surcharged


class Liberties(NamedTuple):
    """Its tolls are the same in any direction."""

    shunned: Collection[int]
    shunned_toll: int
    dares: Callable[[Cell, Cell], bool] | None
    """Whether it would fall from one cell to another, and walk on."""
    fall_toll: int

    def search(
        self,
        ground: Ground,
        starts: Mapping[int, int],
        budget: int | None,
        blocked: Collection[int],
    ) -> Search:
        survey = ground.survey([state >> 1 for state in starts], ground.horizon(budget))
        frame, strides = survey.frame, list(survey.strides)
        for ways, prices in strides_of(self._falls(ground, survey), ground.style, frame):
            strides.append((ways, tuple((c + self.fall_toll, at) for c, at in prices)))
        shunned = frame.in_both(frame.mask(self.shunned))
        strides = [(ways, surcharged(p, shunned, self.shunned_toll)) for ways, p in strides]
        return Search(frame, strides, starts, budget, blocked=frame.mask(blocked))

    def _falls(self, ground: Ground, survey: Survey) -> Iterator[Step]:
        if self.dares is None:
            return
        frame, cell = survey.frame, ground.board.cell
        for step in survey.falls:
            brinks = frame.indices(step.sources)
            dared = [at for at in brinks if self.dares(cell(at), cell(at + step.offset))]
            yield step.only_from(frame.mask(dared))
