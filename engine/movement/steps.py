"""A step from many cells at once, and what the rule for diagonals makes of it."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from engine.board.cell import Direction
from engine.movement.frame import Frame
from engine.movement.style import Style

Prices = tuple[tuple[int, int], ...]
"""Pairs of a cost, which is above 0, and the places that are entered at that cost."""

Ways = tuple[tuple[int, int], ...]
"""Pairs of what a step adds to a place, and the places from which it can be taken."""

Stride = tuple[Ways, Prices]
"""Steps that have the same prices, as the search takes them.

Where diagonals alternate, each cell has a second place, a frame's size further on, for a mover who
has taken an odd number of them.
"""

_FACTORS = {"one_two": (1, 2), "two_one": (2, 1), "double": (2, 2)}


class Step(Struct, frozen=True, gc=False):
    direction: Direction
    leapt: int
    """Cells of void cleared on the way."""
    offset: int
    sources: int
    prices: Prices
    """Before the diagonal factor."""

    def only_from(self, cells: int) -> "Step":
        return Step(self.direction, self.leapt, self.offset, self.sources & cells, self.prices)

    def at(self, prices: Prices) -> "Step":
        return Step(self.direction, self.leapt, self.offset, self.sources, prices)


def alternates(style: Style) -> bool:
    return style.diagonal in ("one_two", "two_one")


def surcharged(prices: Prices, places: int, extra: int) -> Prices:
    if not places or not extra:
        return prices
    found: dict[int, int] = {}
    for cost, entered in prices:
        dear = entered & places
        for price, part in ((cost, entered ^ dear), (cost + extra, dear)):
            if part:
                found[price] = found.get(price, 0) | part
    return tuple(found.items())


def strides_of(
    steps: Iterable[Step], style: Style, frame: Frame, *, level: bool = False
) -> tuple[Stride, ...]:
    """In the same order. If they are `level`, a diagonal is a step like any other."""
    factors, in_air = _FACTORS.get(style.diagonal, (1, 1)), style.leap_cost
    second = frame.size if alternates(style) else 0
    slanted = () if level or factors == (1, 1) else frame.grid.diagonals
    strides: list[Stride] = []
    for (prices, leapt, diagonal), run in groupby(
        steps, lambda step: (step.prices, step.leapt, step.direction in slanted)
    ):
        ways = tuple([(step.offset, step.sources) for step in run])
        if not diagonal:
            if second or leapt:
                ways = tuple([(offset, at | at << second) for offset, at in ways])
                prices = tuple([(in_air * leapt + c, at | at << second) for c, at in prices])
            strides.append((ways, prices))
            continue
        rounds, odd = divmod(leapt, 2)
        for parity in (0, 1) if second else (0,):
            flight = in_air * (rounds * sum(factors) + odd * factors[parity])
            factor, start, end = factors[parity ^ odd], parity * second, (parity ^ odd ^ 1) * second
            paid = tuple([(flight + cost * factor, at << end) for cost, at in prices])
            strides.append((tuple([(by + end - start, at << start) for by, at in ways]), paid))
    return tuple(strides)


def moved(cells: int, ways: Ways) -> int:
    found = 0
    for offset, sources in ways:
        if leaving := cells & sources:
            found |= leaving << offset if offset > 0 else leaving >> -offset
    return found
