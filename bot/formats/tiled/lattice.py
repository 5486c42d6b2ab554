"""From Tiled's pixels to cells and edges."""

import math
from collections.abc import Iterator
from itertools import pairwise

from bot.formats.problems import flaw, quoted
from bot.formats.tiled.document import Map, Thing
from engine.board.cell import Cell
from engine.board.grid import GRIDS, GridKind, Point

Edge = tuple[Cell, Cell]

_ROUND = 24
"""Corners of the polygon that stands for an ellipse."""
_NUDGE = 1e-4, 2e-4
"""Of a tile. It moves a point off the line between two cells, into the later one."""


class Lattice:
    """Its cells are Tiled's own columns and rows, which may be negative."""

    def __init__(self, tiled: Map) -> None:
        if tiled.orientation not in ("orthogonal", "hexagonal"):
            raise flaw("tiled_orientation", text=quoted(tiled.orientation))
        hexes: GridKind = "hex_flat" if tiled.staggeraxis == "x" else "hex_pointy"
        self.kind: GridKind = "square" if tiled.orientation == "orthogonal" else hexes
        self.size = width, height = tiled.tilewidth, tiled.tileheight
        self.pitch = (
            (width + tiled.hexsidelength) / 2 if self.kind == "hex_flat" else width,
            (height + tiled.hexsidelength) / 2 if self.kind == "hex_pointy" else height,
        )
        self._even = int(tiled.staggerindex == "even")

    def origin(self, first: Cell) -> Cell:
        """What A1 must be, for a map that begins at `first`: a board staggers its odd lines."""
        x = first.x - (first.x + self._even) % 2 * (self.kind == "hex_flat")
        return Cell(x, first.y - (first.y + self._even) % 2 * (self.kind == "hex_pointy"))

    def centre(self, cell: Cell) -> Point:
        right = (cell.y + self._even) % 2 * (self.kind == "hex_pointy")
        down = (cell.x + self._even) % 2 * (self.kind == "hex_flat")
        return (
            cell.x * self.pitch[0] + (1 + right) * self.size[0] / 2,
            cell.y * self.pitch[1] + (1 + down) * self.size[1] / 2,
        )

    def cell_at(self, point: Point) -> Cell:
        point = self._nudged(point)
        x, y = math.floor(point[0] / self.pitch[0]), math.floor(point[1] / self.pitch[1])
        near = (Cell(x - dx, y - dy) for dx in (0, 1) for dy in (0, 1))
        return min(near, key=lambda cell: math.dist(self.centre(cell), point))

    def shift(self, cell: Cell, offset: Point) -> tuple[int, int]:
        """The columns and rows by which that many pixels move a cell."""
        x, y = self.centre(cell)
        to = self.cell_at((x + offset[0], y + offset[1]))
        return to.x - cell.x, to.y - cell.y

    def edge_at(self, point: Point) -> Edge | None:
        """The edge whose middle is nearer than any cell's."""
        cell = self.cell_at(point)
        edge = min(self._edges_of(cell), key=lambda one: math.dist(self._middle(one), point))
        nearer = math.dist(self._middle(edge), point) < math.dist(self.centre(cell), point)
        return edge if nearer else None

    def edges_along(self, line: list[Point]) -> set[Edge]:
        """Those between the cells that it parts."""
        found: set[Edge] = set()
        for start, end in pairwise(map(self._nudged, line)):
            edges = {e for cell in self.cells_along([start, end]) for e in self._edges_of(cell)}
            found |= {
                (a, b) for a, b in edges if _cross(start, end, self.centre(a), self.centre(b))
            }
        return found

    def cells_along(self, line: list[Point]) -> set[Cell]:
        found = set()
        for start, end in pairwise(line):
            across, down = (abs(end[n] - start[n]) / self.pitch[n] for n in (0, 1))
            steps = math.ceil(3 * (across + down)) + 1
            found |= {self.cell_at(_between(start, end, n / steps)) for n in range(steps + 1)}
        return found

    def cells_within(self, outline: list[Point]) -> Iterator[Cell]:
        """Those whose centres it encloses."""
        (left, right), (top, bottom) = ((min(v), max(v)) for v in zip(*outline, strict=True))
        first, last = self.cell_at((left, top)), self.cell_at((right, bottom))
        sides = list(pairwise([*outline, outline[0]]))
        crossings: dict[float, list[float]] = {}
        for y in range(first.y - 1, last.y + 2):
            for x in range(first.x - 1, last.x + 2):
                across, down = self._nudged(self.centre(Cell(x, y)))
                if down not in crossings:
                    cut = ((a, b) for a, b in sides if (a[1] > down) != (b[1] > down))
                    crossings[down] = [_between(a, b, _share(a, b, down))[0] for a, b in cut]
                if sum(at > across for at in crossings[down]) % 2:
                    yield Cell(x, y)

    def _edges_of(self, cell: Cell) -> list[Edge]:
        grid, zero = GRIDS[self.kind], self.origin(Cell(0, 0))
        own = Cell(cell.x - zero.x, cell.y - zero.y)
        steps = (grid.step(own, way) for way in grid.directions if way not in grid.diagonals)
        others = (Cell(step.x + zero.x, step.y + zero.y) for step in steps)
        return [(min(cell, other), max(cell, other)) for other in others]

    def _middle(self, edge: Edge) -> Point:
        return _between(self.centre(edge[0]), self.centre(edge[1]), 0.5)

    def _nudged(self, point: Point) -> Point:
        return point[0] + _NUDGE[0] * self.size[0], point[1] + _NUDGE[1] * self.size[1]


def outline_of(thing: Thing, offset: Point, anchor: Point) -> list[Point]:
    """`anchor` is the share of its width and height at which its position lies."""
    width, height = thing.width, thing.height
    if thing.polygon or thing.polyline:
        points = [(vertex.x, vertex.y) for vertex in thing.polygon or thing.polyline]
    elif thing.ellipse:
        angles = (math.tau * n / _ROUND for n in range(_ROUND))
        points = [((1 + math.cos(a)) * width / 2, (1 + math.sin(a)) * height / 2) for a in angles]
    else:
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        points = [((x - anchor[0]) * width, (y - anchor[1]) * height) for x, y in corners]
    cos, sin = math.cos(math.radians(thing.rotation)), math.sin(math.radians(thing.rotation))
    left, top = thing.x + offset[0], thing.y + offset[1]
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in points]


def middle_of(outline: list[Point]) -> Point:
    xs, ys = zip(*outline, strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def spine_of(box: list[Point]) -> list[Point]:
    """The line down the length of a rectangle."""
    a, b, c, d = box if math.dist(*box[:2]) <= math.dist(*box[1:3]) else [*box[1:], box[0]]
    return [_between(a, b, 0.5), _between(c, d, 0.5)]


def _between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def _share(a: Point, b: Point, y: float) -> float:
    return (y - a[1]) / (b[1] - a[1])


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    return _is_left(a, b, c) != _is_left(a, b, d) and _is_left(c, d, a) != _is_left(c, d, b)


def _is_left(a: Point, b: Point, point: Point) -> bool:
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])
