"""What the map lets one cell see: the line of `engine.combat.sight`, to many cells at once.

All lines advance together, and each leaps over ground that is far from any obstacle.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.grid import NUDGE, Grid
from engine.board.map import Board
from engine.board.terrain import Terrain

Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]
Leg = Callable[[Ints, Ints], list[Ints]]
"""For some lines, each so many steps out: the cells from there to one step further."""

_FREE, _SHUT = -(2**30), 2**30
_LONGEST_LEAP = 48


def is_wall(terrain: Terrain) -> bool:
    """Walls and closed doors, but not low cover, fences or glass."""
    return terrain.passage == "wall" and terrain.blocks_sight


def axial(grid: Grid, xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
    """As `Grid.axial`, for arrays."""
    if grid.kind == "square":
        return xs, ys
    return (xs, ys - xs // 2) if grid.kind == "hex_flat" else (ys, xs - ys // 2)


def distances(grid: Grid, origin: Cell, xs: Ints, ys: Ints) -> Ints:
    """As `Grid.distance`, for arrays."""
    (q, r), (from_q, from_r) = axial(grid, xs, ys), grid.axial(origin)
    steps: Ints = np.maximum(abs(q - from_q), abs(r - from_r))
    return steps if grid.diagonals else np.maximum(steps, abs(q + r - from_q - from_r))


def visible(board: Board, origin: Cell, radius: int | None = None, altitude: int = 0) -> Mask:
    """By row and column, the cells whose ground is seen. A wall is seen, but not what it hides."""
    ys, xs = np.indices((board.height, board.width), np.int32)
    seen = np.ones(xs.shape, bool)
    if radius is not None:
        seen = distances(board.grid, origin, xs, ys) <= radius
    level = board.tier(origin) + altitude
    seen[seen.copy()] = _obstacles(board, False).clear(origin, level, xs[seen], ys[seen])
    return seen


def unwalled(board: Board, origin: Cell, xs: Ints, ys: Ints) -> Mask:
    """Which of these cells of the map are neither walls nor behind one, whatever the heights."""
    walls = _obstacles(board, True)
    open_ground: Mask = walls.over[walls.index(xs, ys)] <= 0
    return open_ground & walls.clear(origin, 0, xs, ys)


class _Obstacles:
    """The level from which a line passes over each cell, and across each step between two.

    The arrays are flat, with a border of one cell, because a line on hexes can leave the map.
    """

    def __init__(self, board: Board, walls_only: bool) -> None:
        self.grid, self.pitch = board.grid, board.width + 2
        shape = board.height, board.width
        tiers = np.zeros(shape, np.int32)
        if board.layout.elevation and not walls_only:
            tiers = np.array([board.tier(cell) for cell in board], np.int32).reshape(shape)
        heights = {
            ord(symbol): int(is_wall(t)) if walls_only else (t.height + 1) * t.blocks_sight
            for symbol, t in board.legend.items()
        }
        above = np.frombuffer(board.symbols.translate(heights).encode(), np.uint8).reshape(shape)
        self.tiers = np.pad(tiers, 1).ravel()
        border = _FREE if self.grid.diagonals else _SHUT
        self.over = np.pad(tiers + above, 1, constant_values=border).ravel()
        self.across = self._steps(board)
        self._ways = np.zeros(2 * self.pitch + 3, np.int32)
        for dy, dx in product((-1, 0, 1), repeat=2):
            self._ways[(dy + 1) * self.pitch + dx + 1] = (3 * dy + dx + 4) * self.over.size
        self._leaps: dict[int, Ints] = {}

    def index(self, xs: Ints, ys: Ints) -> Ints:
        return (ys + 1) * self.pitch + xs + 1

    def clear(self, origin: Cell, level: int, xs: Ints, ys: Ints) -> Mask:
        ends, lengths = self.index(xs, ys), distances(self.grid, origin, xs, ys)
        seen: Mask = lengths == 0
        # Sight is the same both ways, so each line runs at the level of its higher end.
        levels, leaps = np.maximum(self.tiers[ends], level), self._leaps_at(level)
        if self.grid.diagonals:
            readings = [self._square_leg(origin, xs, ys)]
        else:
            readings = [self._hex_leg(origin, xs, ys, lengths, n) for n in (NUDGE, -NUDGE)]
        for leg in readings:
            lines = np.flatnonzero(~seen).astype(np.int32)
            done = np.zeros(lines.size, np.int32)
            while lines.size:
                cells = leg(lines, done)
                passes = self._needed(cells, ends.take(lines)) <= levels.take(lines)
                done += leaps.take(cells[0])
                arrived = done >= lengths.take(lines)
                seen[lines[passes & arrived]] = True
                going = passes & ~arrived
                lines, done = lines[going], done[going]
        return seen

    def _needed(self, cells: list[Ints], ends: Ints) -> Ints:
        needed = np.where(cells[-1] == ends, _FREE, self.over.take(cells[-1]))
        for place, (cell, to) in enumerate(pairwise(cells)):
            step = self.across.take(self._ways.take(to - cell + self.pitch + 1) + cell)
            needed = np.maximum(needed, step)
            if place:
                needed = np.maximum(needed, np.where(cell == cells[0], _FREE, self.over.take(cell)))
        return needed

    def _steps(self, board: Board) -> Ints:
        """Nine layers, for the steps to the 3x3 cells around a cell."""
        edges = np.full((3, 3, self.over.size), _FREE, np.int32)
        tiers = self.tiers.tolist()
        for (a, b), kind in board.edges.items():
            if kind in ("wall", "door"):
                here, there = ((cell.y + 1) * self.pitch + cell.x + 1 for cell in (a, b))
                edges[b.y - a.y + 1, b.x - a.x + 1, here] = max(tiers[here], tiers[there]) + 1
        for dy, dx in product((-1, 1), repeat=2) if self.grid.diagonals else ():
            # A corner is shut if both ways round it are.
            along, down = edges[1, dx + 1], edges[dy + 1, 1]
            one = np.maximum(along, np.roll(np.maximum(self.over, down), -dx))
            other = np.maximum(down, np.roll(np.maximum(self.over, along), -dy * self.pitch))
            edges[dy + 1, dx + 1] = np.maximum(edges[dy + 1, dx + 1], np.minimum(one, other))
        return edges.ravel()

    def _leaps_at(self, level: int) -> Ints:
        """How many steps a line may take from each cell, when only the first is checked."""
        if level not in self._leaps:
            highest = np.maximum(self.over, self.across.reshape(9, -1).max(axis=0))
            free = (highest <= level).reshape(-1, self.pitch)
            leaps = np.zeros(free.shape, np.int32)
            for _ in range(_LONGEST_LEAP):
                for view in (free, free.T):
                    before = view.copy()
                    view[1:] &= before[:-1]
                    view[:-1] &= before[1:]
                if not free.any():
                    break
                leaps += free
            self._leaps[level] = np.maximum(leaps, 1).ravel()
        return self._leaps[level]

    def _square_leg(self, origin: Cell, xs: Ints, ys: Ints) -> Leg:
        """A step is one along the longer axis, and may first pass one cell to the side."""
        dx, dy = xs - origin.x, ys - origin.y
        wide, across, down = abs(dx) >= abs(dy), np.sign(dx), np.sign(dy) * self.pitch
        longs, shorts = np.maximum(abs(dx), abs(dy)), np.minimum(abs(dx), abs(dy))
        aheads, asides = np.where(wide, across, down), np.where(wide, down, across)
        start = (origin.y + 1) * self.pitch + origin.x + 1

        def leg(lines: Ints, done: Ints) -> list[Ints]:
            long, short, ahead, aside = (a.take(lines) for a in (longs, shorts, aheads, asides))
            leaving, base, whole = (2 * done + 1) * short + long, start + done * ahead, 2 * long
            return [
                base + (leaving - 2 * short) // whole * aside,
                base + (leaving - 1) // whole * aside,
                base + ahead + leaving // whole * aside,
            ]

        return leg

    def _hex_leg(self, origin: Cell, xs: Ints, ys: Ints, lengths: Ints, nudge: float) -> Leg:
        (from_q, from_r), (to_q, to_r) = self.grid.axial(origin), axial(self.grid, xs, ys)
        span_q, span_r = to_q - from_q, to_r - from_r

        def cell(lines: Ints, done: Ints) -> Ints:
            share = done / lengths.take(lines)
            q = from_q + span_q.take(lines) * share + nudge
            r = from_r + span_r.take(lines) * share + 2 * nudge
            near_q, near_r, near_s = np.rint(q), np.rint(r), np.rint(-q - r)
            off_q, off_r, off_s = abs(near_q - q), abs(near_r - r), abs(near_s + q + r)
            mend_q = (off_q > off_r) & (off_q > off_s)
            line = np.where(mend_q, -near_r - near_s, near_q).astype(np.int32)
            along = np.where(~mend_q & (off_r > off_s), -near_q - near_s, near_r).astype(np.int32)
            along += line // 2
            flat = self.grid.kind == "hex_flat"
            return self.index(line, along) if flat else self.index(along, line)

        return lambda lines, done: [cell(lines, done), cell(lines, done + 1)]


@lru_cache(maxsize=16)
def _obstacles(board: Board, walls_only: bool) -> _Obstacles:
    return _Obstacles(board, walls_only)
