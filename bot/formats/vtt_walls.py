"""Lines drawn freely over a map, as walls, doors and pillars of its grid.

Points are measured so that the centres of cells are whole numbers. A corner of the grid is named
by the cell to its north-west, and its yard is the square between the four centres round it.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from engine.board.cell import Cell
from engine.board.grid import Point
from engine.board.map import Board
from engine.board.terrain import EdgeKind

Pair = tuple[Cell, Cell]
Line = list[Point]

_SLANT = 0.3
"""Rise over run, up to which a door is taken to lie along the grid."""
_SHRINK = 0.999
_NUDGE = 1e-6, 2.3e-6
"""Takes a wall through the very centre of a cell to one side of it, leaving no leak."""


class Plan:
    """Walls go in before portals, which take their places."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.edges: dict[Pair, EdgeKind] = {}
        self._arms: defaultdict[Cell, set[tuple[int, bool]]] = defaultdict(set)
        """For a corner: each diagonal that a line cuts, and whether east of the corner."""
        self._objects: list[Cell] = []
        """The yards of closed shapes that come between no neighbours."""

    def add_wall(self, line: Line) -> None:
        points, cuts = _nudged(_tightened(line)), 0
        for start, end in pairwise(points):
            for pair in self._cut(start, end):
                self.edges[pair] = "wall"
                cuts += 1
            if (yard := _yard(start)) == _yard(end):
                self._arms[yard].update(_arms_cut(yard, start, end))
        if not cuts and _is_small_loop(line):
            self._objects.append(_yard(points[0]))

    def add_portal(self, line: Line, kind: EdgeKind) -> bool:
        """False if it lies on no edge between two cells."""
        points = _nudged(line)
        pairs = [pair for start, end in pairwise(points) for pair in self._cut(start, end)]
        if points and not pairs:
            pairs = self._edge_under(points[0], points[-1])
        for pair in pairs:
            # A window beside a door, on one edge, must not shut the way.
            self.edges[pair] = "door" if self.edges.get(pair) == "door" else kind
        return bool(pairs)

    def pillars(self) -> set[Cell]:
        """Corners that are ringed, or that a line shuts both ways where no wall ends."""
        return {
            yard
            for yard, arms in self._arms.items()
            if yard in self._board and Cell(yard.x + 1, yard.y + 1) in self._board
            if len(arms) == 4
            or (len(dict(arms)) == 2 and self.edges.keys().isdisjoint(_sides(yard)))
        }

    def too_small(self) -> int:
        """How many objects on the map block nothing."""
        pillars = self.pillars()
        return sum(yard in self._board and yard not in pillars for yard in self._objects)

    def _cut(self, start: Point, end: Point) -> Iterator[Pair]:
        """The neighbours whose centres a line comes between, at whatever angle it runs."""
        (ax, ay), (bx, by), board = start, end, self._board
        for x, y in _crossings(ax, ay, bx, by, board.height):
            if 0 <= x < board.width - 1:
                yield Cell(x, y), Cell(x + 1, y)
        for y, x in _crossings(ay, ax, by, bx, board.width):
            if 0 <= y < board.height - 1:
                yield Cell(x, y), Cell(x, y + 1)

    def _edge_under(self, start: Point, end: Point) -> list[Pair]:
        """For a portal too narrow to part two centres: the nearest edge that runs its way.

        In a slanting wall, which became steps, it is the nearest step.
        """
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
        sides = _sides(_yard(middle))
        along = [(a, b) for a, b in sides if (a.y == b.y) == (down > across)]
        slanting = min(across, down) >= _SLANT * max(across, down)
        steps = [side for side in sides if slanting and side in self.edges]
        a, b = min(steps or along, key=lambda side: sum(math.dist(c, middle) for c in side))
        return [(a, b)] if a in self._board and b in self._board else []


def _is_small_loop(line: Line) -> bool:
    closed = len(line) > 3 and math.dist(line[0], line[-1]) < 0.01
    return closed and all(max(axis) - min(axis) <= 1.0001 for axis in zip(*line, strict=True))


def _tightened(line: Line) -> Line:
    """A pillar exactly a cell across only touches the ways past it, and must not wall them."""
    if not _is_small_loop(line):
        return line
    cx, cy = ((max(axis) + min(axis)) / 2 for axis in zip(*line, strict=True))
    return [(cx + (x - cx) * _SHRINK, cy + (y - cy) * _SHRINK) for x, y in line]


def _nudged(line: Line) -> Line:
    return [(x + _NUDGE[0], y + _NUDGE[1]) for x, y in line]


def _yard(point: Point) -> Cell:
    return Cell(math.floor(point[0]), math.floor(point[1]))


def _sides(yard: Cell) -> list[Pair]:
    """The four edges that meet at its corner."""
    nw, ne, sw, se = (Cell(yard.x + dx, yard.y + dy) for dy in (0, 1) for dx in (0, 1))
    return [(nw, ne), (sw, se), (nw, sw), (ne, se)]


def _arms_cut(yard: Cell, start: Point, end: Point) -> Iterator[tuple[int, bool]]:
    (ax, ay), (bx, by) = ((x - yard.x - 0.5, y - yard.y - 0.5) for x, y in (start, end))
    for slope in (1, -1):
        before, after = ay - slope * ax, by - slope * bx
        if (before < 0) != (after < 0):
            yield slope, ax + (bx - ax) * before / (before - after) > 0


def _crossings(ax: float, ay: float, bx: float, by: float, rows: int) -> Iterator[tuple[int, int]]:
    """Each row of centres that the line crosses, with the column just before the crossing."""
    for y in range(max(0, math.ceil(min(ay, by))), min(rows, math.ceil(max(ay, by)))):
        yield math.floor(ax + (bx - ax) * (y - ay) / (by - ay)), y
