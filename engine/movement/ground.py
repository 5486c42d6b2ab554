"""What moving costs on the bare map, before any unit is counted.

Costs are in half steps, and a cell is its index on the board. A big map is surveyed only in the
rows that a search can reach, so a range costs little more there than on a small one.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from operator import attrgetter

from msgspec import Struct

from engine.board.cell import Cell
from engine.board.keeping import kept
from engine.board.map import Board
from engine.movement.frame import Frame, frame_of, shifted
from engine.movement.passability import Passability
from engine.movement.search import Search
from engine.movement.stances import stances_in, widths_of
from engine.movement.steps import Step, Stride, alternates, strides_of
from engine.movement.style import STEP, Style, ground_cost

_SMALL_MAP = 1024
"""Up to this many cells, a map is surveyed whole."""
_ROWS = 4
"""Other surveys begin and end at multiples of this, so that nearby searches share them."""
_BYTES_A_SET = 100
"""Apart from its bits."""


class Survey(Struct, frozen=True, gc=False):
    """It holds only numbers, and so gives the cycle collector nothing to go through."""

    frame: Frame
    room: int
    squeezed: int
    walks: tuple[Step, ...]
    falls: tuple[Step, ...]
    strides: tuple[Stride, ...]
    """Of the walks."""

    @property
    def weight(self) -> int:
        """Roughly its bytes."""
        prices = {id(step.prices): step.prices for step in self.walks + self.falls}
        sets = len(self.walks + self.falls) + sum(map(len, chain(prices.values(), *self.strides)))
        return (sets + 8) * (_BYTES_A_SET + self.frame.size // 5)


class Ground:
    """One style of mover on one map. Its surveys are shared between battles and threads."""

    def __init__(self, board: Board, style: Style) -> None:
        self.board, self.style = board, style
        self.alternates, self.widths = alternates(style), widths_of(board.grid, style)
        self._surveys: dict[tuple[int, int], Survey] = {}

    def horizon(self, budget: int | None) -> int | None:
        """The most cells that a budget can cover. None is the whole map."""
        board = self.board
        if budget is None or budget >= STEP * max(board.width, board.height):
            return None
        return budget if board.paved else budget // STEP

    def survey(self, cells: Collection[int], horizon: int | None) -> Survey:
        """One that holds good within so many steps of these cells."""
        width, height = self.board.width, self.board.height
        rows = 0, height
        if horizon is not None and cells and width * height > _SMALL_MAP:
            margin = horizon + self.style.width - 1
            top, last = min(cells) // width - margin, max(cells) // width + margin
            rows = max(0, top - top % _ROWS), min(height, last - last % _ROWS + _ROWS)
        if rows not in self._surveys:
            self._surveys[rows] = _shared_survey(self.board, self.style, *rows)
        return self._surveys[rows]

    def search(
        self,
        starts: Mapping[int, int],
        budget: int | None,
        blocked: Collection[int] = (),
        *,
        backwards: bool = False,
    ) -> Search:
        """Over the bare map. `backwards`, a state's cost is that of going from it to a start."""
        survey = self.survey([state >> 1 for state in starts], self.horizon(budget))
        strides = tuple(_reversed(survey.strides)) if backwards else survey.strides
        return Search(survey.frame, strides, starts, budget, blocked=survey.frame.mask(blocked))

    def leads(self, cell: Cell, to: Cell, *, falling: bool = False) -> bool:
        """Whether one safe step or leap goes from one to the other or, `falling`, one fall."""
        here, there = self.board.index(cell), self.board.index(to)
        survey = self.survey((here, there), 0)
        steps, bit = survey.falls if falling else survey.walks, survey.frame.bit(here)
        return any(step.offset == there - here and step.sources & bit for step in steps)

    def has_room(self, at: Cell) -> bool:
        """No wall, closed cell or edge of the map is in the way. It may be over a void."""
        if at not in self.board:
            return False
        survey = self.survey((index := self.board.index(at),), 0)
        return bool(survey.room & survey.frame.bit(index))

    @property
    def favours_odd(self) -> bool:
        """All steps cost alike and the second diagonal is the cheap one, so that is kept next."""
        board, style = self.board, self.style
        if style.diagonal != "two_one" or board.layout.elevation or len(set(self.widths)) > 1:
            return False
        used = [terrain for symbol, terrain in board.legend.items() if symbol in board.symbols]
        costs = {ground_cost(style, t) for t in used if t.passage in style.passages}
        voids = "void" not in style.passages and any(t.passage == "void" for t in used)
        return len(costs) == 1 and not voids


def _reversed(strides: Iterable[Stride]) -> Iterable[Stride]:
    for ways, prices in strides:
        for offset, sources in ways:
            turned = tuple([(cost, shifted(cells, -offset)) for cost, cells in prices])
            yield ((-offset, shifted(sources, offset)),), turned


@kept(24, attrgetter("weight"))
def _shared_survey(board: Board, style: Style, top: int, end: int) -> Survey:
    """There is room for about 4,000 maps of 20x20."""
    frame = frame_of(board.grid, board.width, top, end - top)
    stances = stances_in(board, style, frame)
    steps = Passability(style, frame, stances)
    walks, falls = tuple(steps.walks), tuple(steps.falls)
    strides = strides_of(walks, style, frame)
    return Survey(frame, stances.room, stances.squeezed, walks, falls, strides)
