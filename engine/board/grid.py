"""The geometry of the three grids, on an endless plane."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal

from engine.board.cell import Cell, Direction

GridKind = Literal["square", "hex_flat", "hex_pointy"]
Point = tuple[float, float]
Offset = tuple[int, int]

_HEX_PITCH = math.sqrt(3) / 2


class Grid(ABC):
    """Directions run clockwise. Points are in cell spacings, with A1's centre at the origin."""

    kind: GridKind
    directions: tuple[Direction, ...]
    diagonals: frozenset[Direction] = frozenset()
    front_limit: float
    rear_limit: float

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
        if direction not in self.directions:
            return 45.0 * list(Direction).index(direction)
        return bearing((0, 0), self.centre(self.step(Cell(0, 0), direction)))

    def nearest_direction(self, degrees: float) -> Direction:
        return min(self.directions, key=lambda d: angle_between(self.heading(d), degrees))

    def toward(self, a: Cell, b: Cell) -> Direction:
        return self.nearest_direction(bearing(self.centre(a), self.centre(b)))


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
        self._offsets = dict(zip(self.directions, offsets, strict=True))

    def step(self, cell: Cell, direction: Direction, count: int = 1) -> Cell:
        dx, dy = self._offsets[direction]
        return Cell(cell.x + dx * count, cell.y + dy * count)

    def distance(self, a: Cell, b: Cell) -> int:
        return max(abs(a.x - b.x), abs(a.y - b.y))

    def centre(self, cell: Cell) -> Point:
        return cell.x, cell.y

    def footprint(self, at: Cell, width: int) -> tuple[Cell, ...]:
        if width == 1:
            return (at,)
        return tuple(Cell(at.x + dx, at.y + dy) for dy in range(width) for dx in range(width))

    def narrower(self, width: int) -> int:
        return max(1, width - 1)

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
        self._offsets = dict(zip(self.directions, offsets, strict=True))
        self._flat = kind == "hex_flat"

    def _axial(self, cell: Cell) -> Offset:
        across, along = cell if self._flat else (cell.y, cell.x)
        return across, along - across // 2

    def _cell(self, q: int, r: int) -> Cell:
        return Cell(q, r + q // 2) if self._flat else Cell(r + q // 2, q)

    def step(self, cell: Cell, direction: Direction, count: int = 1) -> Cell:
        (q, r), (dq, dr) = self._axial(cell), self._offsets[direction]
        return self._cell(q + dq * count, r + dr * count)

    def distance(self, a: Cell, b: Cell) -> int:
        (aq, ar), (bq, br) = self._axial(a), self._axial(b)
        return max(abs(aq - bq), abs(ar - br), abs(aq + ar - bq - br))

    def centre(self, cell: Cell) -> Point:
        q, r = self._axial(cell)
        return (q * _HEX_PITCH, r + q / 2) if self._flat else (r + q / 2, q * _HEX_PITCH)

    def footprint(self, at: Cell, width: int) -> tuple[Cell, ...]:
        return (at,) if width == 1 else tuple(self.within(at, width // 2))

    def narrower(self, width: int) -> int:
        return max(1, width - 2)

    def lines(self, a: Cell, b: Cell) -> tuple[tuple[Cell, ...], ...]:
        one, other = self._line(a, b, 1e-6), self._line(a, b, -1e-6)
        return (one,) if one == other else (one, other)

    def _line(self, a: Cell, b: Cell, nudge: float) -> tuple[Cell, ...]:
        (aq, ar), (bq, br), steps = self._axial(a), self._axial(b), self.distance(a, b)
        shares = (i / max(steps, 1) for i in range(steps + 1))
        return tuple(
            self._nearest(aq + (bq - aq) * t + nudge, ar + (br - ar) * t + 2 * nudge)
            for t in shares
        )

    def _nearest(self, q: float, r: float) -> Cell:
        whole_q, whole_r, whole_s = round(q), round(r), round(-q - r)
        off_q, off_r, off_s = abs(whole_q - q), abs(whole_r - r), abs(whole_s + q + r)
        if off_q > off_r and off_q > off_s:
            whole_q = -whole_r - whole_s
        elif off_r > off_s:
            whole_r = -whole_q - whole_s
        return self._cell(whole_q, whole_r)


GRIDS: dict[GridKind, Grid] = {
    "square": SquareGrid(),
    "hex_flat": HexGrid(
        "hex_flat", "N NE SE S SW NW", ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
    ),
    "hex_pointy": HexGrid(
        "hex_pointy", "NE E SE SW W NW", ((-1, 1), (0, 1), (1, 0), (1, -1), (0, -1), (-1, 0))
    ),
}
