"""The steps that the bare map allows one style of mover, and their prices."""

from collections.abc import Iterator

import numpy as np

from engine.board.cell import Direction
from engine.board.flooding import bits
from engine.board.grid import Offset
from engine.movement.frame import Frame, shifted
from engine.movement.stances import Stances, dearest
from engine.movement.steps import Prices, Step, surcharged
from engine.movement.style import STEP, Style

LEDGE = 1.5
"""Metres of height from which a step is a ledge."""
CLIFF = 2.0
"""Metres of height beyond which it cannot be walked up."""


class Passability:
    """Straight steps come first and leaps last, so that of equal paths the plainer is found."""

    def __init__(self, style: Style, frame: Frame, stances: Stances) -> None:
        self._style, self._frame, self._stances = style, frame, stances
        self._entering = self._prices(stances.grounds)
        self.walks: list[Step] = []
        self.falls: list[Step] = []
        """Steps over an edge, which end the move."""
        grid = frame.grid
        self._room = {way: frame.before(stances.room, by) for way, by in grid.offsets.items()}
        clear = {
            way: self._clear(way) for way in sorted(self._room, key=grid.diagonals.__contains__)
        }
        for way, cells in clear.items():
            self._add_steps(way, cells)
        for way, cells in clear.items() if style.leap and stances.void else ():
            self.walks += self._leaps(way, cells)

    def _clear(self, way: Direction) -> int:
        """The cells from which no wall, corner or edge is in the way."""
        grid, corners = self._frame.grid, self._style.corners
        clear = self._room[way] & ~self._barred(way, way)
        if way not in grid.diagonals:
            return clear
        if self._style.diagonal == "none":
            return 0
        sides = grid.turned(way, -1), grid.turned(way, 1)
        left, right = (
            (clear if corners == "free" else clear & self._room[first])
            & ~(self._barred(way, first) | self._barred(way, second, after=first))
            for first, second in (sides, sides[::-1])
        )
        return left & right if corners == "both_open" else left | right

    def _barred(self, step: Direction, way: Direction, after: Direction | None = None) -> int:
        """Where an edge bars part of a step. One into or out of a squeeze is narrow throughout."""
        frame, stances, offsets = self._frame, self._stances, self._frame.grid.offsets
        if offsets[way] not in stances.barred:
            return 0
        wide, narrow = stances.barred[offsets[way]], stances.barred_narrow[offsets[way]]
        if after:
            wide, narrow = frame.before(wide, offsets[after]), frame.before(narrow, offsets[after])
        tight = stances.squeezed | frame.before(stances.squeezed, offsets[step])
        return wide & ~tight | narrow & tight

    def _add_steps(self, way: Direction, clear: int) -> None:
        style, stances = self._style, self._stances
        for offset, lane in self._frame.lanes(self._frame.grid.offsets[way]):
            prices = self._entering
            if style.dearer:
                either = {cost: at | shifted(at, offset) for cost, at in stances.grounds.items()}
                prices = self._prices(dearest(either))
            prices, cliffs, drops = self._climbing(prices, offset)
            void = shifted(stances.void, -offset)
            sources, drops = clear & lane & ~cliffs, drops & ~void if style.falls else 0
            if safe := sources & ~(void | drops):
                self.walks.append(Step(way, 0, offset, safe, prices))
            if falling := sources & (drops | void if style.void_falls else drops):
                self.falls.append(Step(way, 0, offset, falling, prices))

    def _leaps(self, way: Direction, clear: int) -> Iterator[Step]:
        """Each is to the first firm cell in its direction."""
        frame, void = self._frame, self._stances.void
        by = dq, dr = frame.grid.offsets[way]
        in_air = frame.after(clear, by) & void
        for leapt in range(1, self._style.leap + 1):
            if not (onward := frame.after(in_air & clear, by)):
                return
            in_air, whole = onward & void, (dq * (leapt + 1), dr * (leapt + 1))
            yield from self._landing(way, leapt, whole, onward & ~void)

    def _landing(self, way: Direction, leapt: int, by: Offset, cells: int) -> Iterator[Step]:
        for offset, lane in self._frame.lanes(by) if cells else ():
            prices, cliffs, drops = self._climbing(self._entering, offset)
            if sources := shifted(cells, -offset) & lane & ~(cliffs | drops):
                yield Step(way, leapt, offset, sources, prices)

    def _prices(self, grounds: dict[int, int]) -> Prices:
        effort, room = self._style.effort, self._stances.room
        prices = tuple((effort + cost, at & room) for cost, at in grounds.items() if at & room)
        return surcharged(prices, self._stances.squeezed, STEP)

    def _climbing(self, prices: Prices, offset: int) -> tuple[Prices, int, int]:
        """With ledges paid for, and the cells from which the step is up a cliff, and down one."""
        style, heights = self._style, self._stances.heights
        if heights is None:
            return prices, 0, 0
        rise = np.roll(heights, -offset) - heights
        cliffs, drops, ledges = bits(rise > CLIFF), bits(rise < -CLIFF), bits(rise >= LEDGE)
        if style.dearer:
            ledges |= bits(rise <= -LEDGE) & ~drops
        return surcharged(prices, shifted(ledges, offset), STEP * style.ledge_cost), cliffs, drops
