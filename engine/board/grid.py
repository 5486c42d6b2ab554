"""The geometry of the three grids, on an endless plane."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from engine.board.cell import Cell, Direction

GridKind = Literal["square", "hex_flat", "hex_pointy"]
Point = tuple[float, float]
Offset = tuple[int, int]
Span = tuple[int, int, int]
"""A run of cells along a row, or down a column of flat hexes: its line, and its first and last."""

_HEX_PITCH = math.sqrt(3) / 2
NUDGE = 1e-6
"""Moves a point off the edge between two hexes, so that it is in just one."""


class Grid(ABC):
    """Directions run clockwise. Points are in cell spacings, with A1's centre at the origin."""

    kind: GridKind
    directions: tuple[Direction, ...]
    diagonals: frozenset[Direction] = frozenset()
    front_limit: float
    rear_limit: float
    offsets: dict[Direction, Offset]
    """In axial coordinates."""

    def axial(self, cell: Cell) -> Offset:
        """Coordinates in which a step in one direction is the same offset everywhere."""
        return cell

    def from_axial(self, q: int, r: int) -> Cell:
        return Cell(q, r)

    @abstractmethod
    def step(self, cell: Cell, direction: Direction, count: int = 1) -> Cell:
        """The cell `count` steps away. The direction must be one of `directions`."""

    @abstractmethod
    def distance(self, a: Cell, b: Cell) -> int:
        """Steps between two cells, a diagonal counting 1."""

    @abstractmethod
    def centre(self, cell: Cell) -> Point: ...

    @abstractmethod
    def footprint(self, at: Cell, width: int) -> tuple[Cell, ...]:
        """The cells of a unit: `at` is the top left of a square and the centre of hexes."""

    @abstractmethod
    def narrower(self, width: int) -> int:
        """The width of a unit that squeezes."""

    @abstractmethod
    def gap(self, a: Cell, a_width: int, b: Cell, b_width: int, four_way: bool = False) -> int:
        """Steps between the nearest cells of two footprints, or 0 if they overlap."""

    @abstractmethod
    def nearest(self, at: Cell, width: int, to: Cell) -> Cell:
        """A cell of a footprint that is as near to another cell as any."""

    @abstractmethod
    def around(
        self, at: Cell, width: int, radius: int, other_width: int, four_way: bool = False
    ) -> Iterator[Span]:
        """Where another footprint would have a `gap` of at most `radius` to this one."""

    @abstractmethod
    def lines(self, a: Cell, b: Cell) -> tuple[tuple[Cell, ...], ...]:
        """The cells crossed from centre to centre, ends included.

        A line along hex edges has two readings. One through a square's corner steps diagonally.
        """

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [self.step(cell, direction) for direction in self.directions]

    def within(self, cell: Cell, radius: int) -> list[Cell]:
        box = (
            Cell(cell.x + dx, cell.y + dy)
            for dy in range(-radius, radius + 1)
            for dx in range(-radius, radius + 1)
        )
        return [other for other in box if self.distance(cell, other) <= radius]

    def turned(self, direction: Direction, steps: int) -> Direction:
        """`steps` notches clockwise."""
        return self.directions[(self.directions.index(direction) + steps) % len(self.directions)]

    def middle(self, cells: Iterable[Cell]) -> Point:
        points = [self.centre(cell) for cell in cells]
        return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)

    def heading(self, direction: Direction) -> float:
        """Degrees clockwise from north. A direction that the grid lacks has its compass value."""
        return self._headings[direction]

    @cached_property
    def _headings(self) -> dict[Direction, float]:
        compass = {way: 45.0 * place for place, way in enumerate(Direction)}
        steps = {way: self.centre(self.step(Cell(0, 0), way)) for way in self.directions}
        return compass | {way: bearing((0, 0), point) for way, point in steps.items()}

    def nearest_direction(self, degrees: float) -> Direction:
        return _nearest_direction(self, degrees)

    def toward(self, a: Cell, b: Cell) -> Direction:
        return self.nearest_direction(bearing(self.centre(a), self.centre(b)))


@lru_cache(maxsize=4096)
def _nearest_direction(grid: Grid, degrees: float) -> Direction:
    return min(grid.directions, key=lambda way: angle_between(grid.heading(way), degrees))


def bearing(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(b[0] - a[0], a[1] - b[1])) % 360


def angle_between(a: float, b: float) -> float:
    """From 0 to 180, rounded so that float noise never decides a boundary."""
    return round(abs((a - b + 180) % 360 - 180), 6)


class SquareGrid(Grid):
    kind = "square"
    directions = tuple(Direction)
    diagonals = frozenset(directions[1::2])
    front_limit = 67.5
    rear_limit = 112.5

    def __init__(self) -> None:
        offsets = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
        self.offsets = dict(zip(self.directions, offsets, strict=True))

    def step(self, cell: Cell, direction: Direction, count: int = 1) -> Cell:
        dx, dy = self.offsets[direction]
        return Cell(cell.x + dx * count, cell.y + dy * count)

    def distance(self, a: Cell, b: Cell) -> int:
        across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
        return across if across > down else down

    def centre(self, cell: Cell) -> Point:
        return cell.x, cell.y

    def footprint(self, at: Cell, width: int) -> tuple[Cell, ...]:
        if width == 1:
            return (at,)
        return tuple(Cell(at.x + dx, at.y + dy) for dy in range(width) for dx in range(width))

    def narrower(self, width: int) -> int:
        return max(1, width - 1)

    def gap(self, a: Cell, a_width: int, b: Cell, b_width: int, four_way: bool = False) -> int:
        dx = max(0, a.x - b.x - b_width + 1, b.x - a.x - a_width + 1)
        dy = max(0, a.y - b.y - b_width + 1, b.y - a.y - a_width + 1)
        return dx + dy if four_way else max(dx, dy)

    def nearest(self, at: Cell, width: int, to: Cell) -> Cell:
        if width == 1:
            return at
        x, y = (min(max(want, low), low + width - 1) for low, want in zip(at, to, strict=True))
        return Cell(x, y)

    def around(
        self, at: Cell, width: int, radius: int, other_width: int, four_way: bool = False
    ) -> Iterator[Span]:
        left, right = at.x - other_width + 1, at.x + width - 1
        top, bottom = at.y - other_width + 1, at.y + width - 1
        for y in range(top - radius, bottom + radius + 1):
            spread = radius - max(0, top - y, y - bottom) if four_way else radius
            yield y, left - spread, right + spread

    def lines(self, a: Cell, b: Cell) -> tuple[tuple[Cell, ...], ...]:
        span_x, span_y = abs(b.x - a.x), abs(b.y - a.y)
        sign_x, sign_y = (1 if b.x > a.x else -1), (1 if b.y > a.y else -1)
        cells, x, y = [a], 0, 0
        while x < span_x or y < span_y:
            # Which grid line comes first, compared in integers so that corners are exact.
            lead = (2 * x + 1) * span_y - (2 * y + 1) * span_x
            x, y = x + (lead <= 0), y + (lead >= 0)
            cells.append(Cell(a.x + sign_x * x, a.y + sign_y * y))
        return (tuple(cells),)


class HexGrid(Grid):
    """Offset coordinates outside, axial ones inside. Pointy hexes are flat ones transposed."""

    front_limit = 90.0
    rear_limit = 150.0

    def __init__(self, kind: GridKind, names: str, offsets: tuple[Offset, ...]) -> None:
        self.kind = kind
        self.directions = tuple(Direction(name) for name in names.split())
        self.offsets = dict(zip(self.directions, offsets, strict=True))
        self._flat = kind == "hex_flat"

    def axial(self, cell: Cell) -> Offset:
        across, along = cell if self._flat else (cell.y, cell.x)
        return across, along - across // 2

    def from_axial(self, q: int, r: int) -> Cell:
        return Cell(q, r + q // 2) if self._flat else Cell(r + q // 2, q)

    def step(self, cell: Cell, direction: Direction, count: int = 1) -> Cell:
        (q, r), (dq, dr) = self.axial(cell), self.offsets[direction]
        return self.from_axial(q + dq * count, r + dr * count)

    def distance(self, a: Cell, b: Cell) -> int:
        (aq, ar), (bq, br) = self.axial(a), self.axial(b)
        return max(abs(aq - bq), abs(ar - br), abs(aq + ar - bq - br))

    def centre(self, cell: Cell) -> Point:
        q, r = self.axial(cell)
        return (q * _HEX_PITCH, r + q / 2) if self._flat else (r + q / 2, q * _HEX_PITCH)

    def footprint(self, at: Cell, width: int) -> tuple[Cell, ...]:
        if width == 1:
            return (at,)
        spans = self.around(at, width, 0, 1)
        pairs = ((line, along) for line, first, last in spans for along in range(first, last + 1))
        return tuple(Cell(a, b) if self._flat else Cell(b, a) for a, b in pairs)

    def narrower(self, width: int) -> int:
        return max(1, width - 2)

    def gap(self, a: Cell, a_width: int, b: Cell, b_width: int, four_way: bool = False) -> int:
        return max(0, self.distance(a, b) - a_width // 2 - b_width // 2)

    def nearest(self, at: Cell, width: int, to: Cell) -> Cell:
        steps, (aq, ar), (bq, br) = self.distance(at, to), self.axial(at), self.axial(to)
        share = min(1, width // 2 / max(steps, 1))
        return self._rounded(aq + (bq - aq) * share + NUDGE, ar + (br - ar) * share + 2 * NUDGE)

    def around(
        self, at: Cell, width: int, radius: int, other_width: int, four_way: bool = False
    ) -> Iterator[Span]:
        (q, r), size = self.axial(at), radius + width // 2 + other_width // 2
        for dq in range(-size, size + 1):
            middle = r + (q + dq) // 2
            yield q + dq, middle - size - min(0, dq), middle + size - max(0, dq)

    def lines(self, a: Cell, b: Cell) -> tuple[tuple[Cell, ...], ...]:
        one, other = self._line(a, b, NUDGE), self._line(a, b, -NUDGE)
        return (one,) if one == other else (one, other)

    def _line(self, a: Cell, b: Cell, nudge: float) -> tuple[Cell, ...]:
        (aq, ar), (bq, br), steps = self.axial(a), self.axial(b), self.distance(a, b)
        shares = (i / max(steps, 1) for i in range(steps + 1))
        return tuple(
            self._rounded(aq + (bq - aq) * t + nudge, ar + (br - ar) * t + 2 * nudge)
            for t in shares
        )

    def _rounded(self, q: float, r: float) -> Cell:
        whole_q, whole_r, whole_s = round(q), round(r), round(-q - r)
        off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s + q + r)
        if off_q > off_r and off_q > off_s:
            whole_q = -whole_r - whole_s
        elif off_r > off_s:
            whole_r = -whole_q - whole_s
        return self.from_axial(whole_q, whole_r)


GRIDS: dict[GridKind, Grid] = {
    "square": SquareGrid(),
    "hex_flat": HexGrid(
        "hex_flat", "N NE SE S SW NW", ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
    ),
    "hex_pointy": HexGrid(
        "hex_pointy", "NE E SE SW W NW", ((-1, 1), (0, 1), (1, 0), (1, -1), (0, -1), (-1, 0))
    ),
}
