"""What moving costs on the bare map, before any unit is counted.

Costs are in half steps. A cell is its index on the board. A search state is `cell * 2 + parity`,
where parity is 1 after an odd number of diagonals under an alternating rule.
"""

import threading
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from engine.board.cell import Cell, Direction
from engine.board.map import Board
from engine.movement.passability import CLIFF, FIRM, SHUT, Relief, step_cost
from engine.movement.step_table import Exits, Memo, cells_by_index, exits_for, tariff_of
from engine.movement.style import Style

CACHED_STATES = 1_200_000
"""What the shared grounds hold when full: 4 of the biggest maps, or 1,200 of 20x20."""
_BIG_STATES, _BIG_WEIGHT = 20_000, 3
"""A big map counts for more. One table can fill the cache with those, and a full garbage
collection, which holds up every table, goes through all that is in it."""
_OVERHEAD_STATES = 200


class Step(NamedTuple):
    to: int
    direction: Direction
    cost: int
    """Of the cell entered, before the diagonal factor."""
    diagonal: bool
    leapt: int = 0
    """Cells of void cleared on the way."""


class Ground:
    """One style of mover on one map. It fills as it is asked, and any thread may ask."""

    def __init__(self, board: Board, style: Style) -> None:
        self.board, self.style = board, style
        self._tariff = tariff = tariff_of(board.grid, board.width, style.diagonal)
        self.factors, self.alternates = tariff.factors, tariff.alternates
        self.toll_factors, self._ways = tariff.toll_factors, tariff.ways
        self.cells = cells_by_index(board.width)
        self.relief = Relief(board, style)
        self.parity_worth = self._parity_worth()
        self.exits = Memo(self._exits)
        """For a `relative` search. Cells that look alike share one value."""
        self._before_leaps: dict[int, bytes] = {}
        """The look of each cell that is beside a void."""
        parities = range(1 + self.alternates)
        self._patterns = [Memo(partial(exits_for, tariff, odd)) for odd in parities]

    @staticmethod
    def of(board: Board, style: Style) -> "Ground":
        """Shared between battles. Those used longest ago make way for new ones."""
        with _shared_lock:
            ground = _shared.get((board, style))
            if ground is None:
                ground = _shared[board, style] = Ground(board, style)
            return ground

    @property
    def states(self) -> int:
        """What it counts for in the cache, by the most that it can come to hold."""
        most = self.board.width * self.board.height * (1 + self.alternates)
        return most * (_BIG_WEIGHT if most > _BIG_STATES else 1) + _OVERHEAD_STATES

    def forget(self) -> None:
        """Frees the bulk of it without waiting for the cycle collector. It can still be used."""
        self.exits.clear()
        for patterns in self._patterns:
            patterns.clear()

    def steps(self, index: int) -> list[Step]:
        """The safe ones."""
        self.relief.survey(index)
        return [*self._single(index, self.relief.walks[index].tolist()), *self._leaps(index)]

    def falling_steps(self, index: int) -> list[Step]:
        self.relief.survey(index)
        return self._single(index, self.relief.falls[index].tolist())

    def take(self, step: Step, parity: int, toll: int = 0) -> tuple[int, int]:
        """The state after a step and its cost, with a toll for the cell entered."""
        in_air, landing = self.style.leap_cost, step.cost + toll
        if not step.diagonal:
            return step.to * 2 + parity, in_air * step.leapt + landing
        rounds, odd = divmod(step.leapt, 2)
        flight = in_air * (rounds * sum(self.factors) + odd * self.factors[parity])
        parity ^= odd & self.alternates
        return step.to * 2 + (parity ^ self.alternates), flight + landing * self.factors[parity]

    def squeezed(self, index: int) -> bool:
        self.relief.survey(index)
        return bool(self.relief.stances.squeezed[index])

    def has_room(self, at: Cell) -> bool:
        """No wall, closed cell or edge of the map is in the way. It may be over a void."""
        if at not in self.board:
            return False
        self.relief.survey(index := self.board.index(at))
        return bool(self.relief.stances.footing[index] != SHUT)

    def around(self, at: Cell, width: int, radius: int, four_way: bool = False) -> set[int]:
        """Where the mover would be within `radius` steps of a footprint, through walls."""
        board, (full, narrow) = self.board, self.relief.widths
        area = board.around(at, width, radius, full, four_way)
        if narrow == full:
            return area
        fringe = area - board.around(at, width, radius, narrow, four_way)
        return area - {index for index in fringe if self.squeezed(index)}

    def near(self, cell: Cell, radius: int) -> set[int]:
        """The cells within `radius` steps, through walls."""
        return self.board.around(cell, 1, radius)

    def _parity_worth(self) -> tuple[int, int] | None:
        """Where all steps cost alike, having the cheap diagonal next saves one step at most."""
        if not self.alternates or (step := self.relief.even_cost()) is None:
            return None
        return (step, 0) if self.factors[0] < self.factors[1] else (0, step)

    def _exits(self, state: int) -> Exits:
        index = state >> 1
        if index not in self._before_leaps:
            self._add_patch(index)
        if (look := self._before_leaps.get(index)) is not None:
            leaps = list(self._leaps(index))
            for parity, patterns in enumerate(self._patterns):
                origin, taken = index * 2 + parity, [self.take(leap, parity) for leap in leaps]
                self.exits[origin] = (*patterns[look], *[(to - origin, c) for to, c in taken])
        return self.exits[state]

    def _add_patch(self, index: int) -> None:
        """Fills `exits` for a whole patch at once, but for the cells that may have leaps."""
        indices = self.relief.survey_patch(index)
        rows = np.empty((len(indices), len(self._tariff.columns) + 1), np.int16)
        rows[:, :-1] = self.relief.walks[indices][:, self._tariff.columns]
        rows[:, -1] = self.board.lane(indices)
        packed = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
        if self.style.leap and (brinks := self.relief.brinks):
            looks = dict(zip(indices.tolist(), packed, strict=True))
            self._before_leaps.update({i: looks.pop(i) for i in [*looks] if brinks.get(i)})
            indices, packed = np.array([*looks], int), [*looks.values()]
        for parity, patterns in enumerate(self._patterns):
            states = (indices * 2 + parity).tolist()
            self.exits.update(zip(states, map(patterns.__getitem__, packed), strict=True))

    def _single(self, index: int, costs: list[int]) -> list[Step]:
        return [
            Step(index + offset, way, costs[column], diagonal)
            for column, way, offset, diagonal in self._ways[self.board.lane(index)]
            if costs[column]
        ]

    def _leaps(self, index: int) -> Iterator[Step]:
        if not self.style.leap or not (voids := self.relief.brinks.get(index)):
            return
        stances, style = self.relief.stances, self.style
        for place, (column, way, _, diagonal) in enumerate(self._ways[0]):
            to, leapt = self._landing(index, place) if voids >> column & 1 else (index, 0)
            if not leapt:
                continue
            rise = stances.elevation.item(to) - stances.elevation.item(index)
            if style.scales or abs(rise) <= CLIFF:
                cost = step_cost(style, stances.ground.item(to), stances.squeezed.item(to), rise)
                yield Step(to, way, cost, diagonal, leapt)

    def _landing(self, index: int, place: int) -> tuple[int, int]:
        """The first firm cell in one direction, and the cells of void before it: 0 for no leap."""
        relief = self.relief
        for leapt in range(self.style.leap + 1):
            column, _, offset, _ = self._ways[self.board.lane(index)][place]
            if not relief.clear.item(index, column):
                break
            index += offset
            relief.survey(index)
            if relief.stances.footing.item(index) == FIRM:
                return index, leapt
        return index, 0


class _Grounds(LRUCache[tuple[Board, Style], Ground]):
    def popitem(self) -> tuple[tuple[Board, Style], Ground]:
        key, ground = super().popitem()
        ground.forget()
        return key, ground


_shared = _Grounds(CACHED_STATES, lambda ground: ground.states)
_shared_lock = threading.RLock()
