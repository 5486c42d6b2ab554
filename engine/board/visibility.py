"""What the map lets one cell see: the line of `engine.combat.sight`, to many cells at once.

Plain squares are left to `engine.board.casting`. Elsewhere, only the cells that
`engine.board.flooding` leaves in doubt get a line. All lines advance together, and each leaps over
ground that is far from any obstacle.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise, product
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from engine.board.casting import can_cast, cast, walls_round
from engine.board.cell import Cell
from engine.board.flooding import Step, bits, flooded
from engine.board.grid import NUDGE, Grid
from engine.board.keeping import kept, weight_of
from engine.board.map import CEILING, Board, is_wall
from engine.board.masks import unpacked
from engine.board.probing import unstopped
from engine.limits import MAP_SIDE

Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]
Leg = Callable[[Ints, Ints], list[Ints]]
"""For some lines, each so many steps out: the cells from there to one step further."""

_FREE, _SHUT = -(2**30), 2**30
_LONGEST_LEAP = 48
_LINES_AT_ONCE = 40_000
_LINES_WORTH_PROBING = range(250, 15_000)
"""Fewer are quick to follow, and flooding leaves more only on open ground."""
_STEPS_AT_ONCE = 30_000
"""Up to this many, checking every step of every line in one pass is quicker than leaping."""


def axial(grid: Grid, xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
    """As `Grid.axial`, for arrays."""
    if grid.kind == "square":
        return xs, ys
    return (xs, ys - xs // 2) if grid.kind == "hex_flat" else (ys, xs - ys // 2)


def distances(grid: Grid, origin: Cell, xs: Ints, ys: Ints) -> Ints:
    """As `Grid.distance`, for arrays."""
    return _apart(grid, axial(grid, xs, ys), grid.axial(origin))


def _apart(grid: Grid, to: tuple[Ints, Ints], start: tuple[Ints, Ints] | tuple[int, int]) -> Ints:
    (q, r), (from_q, from_r) = to, start
    steps: Ints = np.maximum(abs(q - from_q), abs(r - from_r))
    return steps if grid.diagonals else np.maximum(steps, abs(q + r - from_q - from_r))


def visible(board: Board, origin: Cell, radius: int | None = None, altitude: int = 0) -> Mask:
    """By row and column, the cells whose ground is seen. A wall is seen, but not what it hides."""
    if can_cast(board, altitude):
        return cast(board, [origin], MAP_SIDE if radius is None else radius)
    among = None if radius is None else within(board, origin, radius)
    return seen_from(board, [origin], altitude, among)


def seen_from(board: Board, origins: Sequence[Cell], altitude: int, among: Mask | None) -> Mask:
    """As `visible`, from any of several cells, and only `among` some."""
    if can_cast(board, altitude):
        field = cast(board, origins, MAP_SIDE)
        return field if among is None else field & among
    obstacles, levels = _obstacles(board, False), [board.tier(at) + altitude for at in origins]
    doubtful = obstacles.bound(origins, max(levels))
    seen = np.zeros(doubtful.shape, bool)
    doubtful = doubtful if among is None else doubtful & among
    rest = np.array([(*at, level) for at, level in zip(origins, levels, strict=True)], np.int32)
    while len(rest) and (cells := np.flatnonzero(doubtful & ~seen).astype(np.int32)).size:
        some, rest = np.split(rest, [max(1, _LINES_AT_ONCE // cells.size)])
        ys, xs = np.divmod(ends := np.tile(cells, len(some)), board.width)
        from_xs, from_ys, heights = np.repeat(some.T, cells.size, axis=1)
        seen.ravel()[ends[obstacles.clear((from_xs, from_ys), heights, xs, ys)]] = True
    return seen


def within(board: Board, origin: Cell, radius: int) -> Mask:
    near = np.zeros((board.height, board.width), bool)
    top, left = max(0, origin.y - radius), max(0, origin.x - radius)
    box = near[top : origin.y + radius + 1, left : origin.x + radius + 1]
    rows, columns = box.shape
    ys, xs = np.indices((rows, columns), np.int32)
    box[:] = distances(board.grid, origin, xs + left, ys + top) <= radius
    return near


def wall_cells(board: Board) -> Mask:
    return unpacked(board, board.walls.to_bytes(len(board.symbols) + 7 >> 3, "little"))


def bounding_walls(board: Board, seen: Mask) -> Mask:
    """The wall cells round seen ground. Lines miss most of a wall that is seen at a slant."""
    if can_cast(board, 0):
        return walls_round(board, seen)
    return _obstacles(board, False).walls_round(seen)


def unwalled(board: Board, origin: Cell, xs: Ints, ys: Ints) -> Mask:
    """Which of these cells of the map are neither walls nor behind one, whatever the heights."""
    walls = _obstacles(board, True)
    open_ground: Mask = walls.over[walls.index(xs, ys)] <= 0
    start = np.full_like(xs, origin.x), np.full_like(ys, origin.y)
    return open_ground & walls.clear(start, np.zeros_like(xs), xs, ys)


class _Obstacles:
    """The level from which a line passes over each cell, and across each step between two.

    The arrays are flat, with a border of one cell, because a line on hexes can leave the map.
    """

    def __init__(self, board: Board, walls_only: bool) -> None:
        self._board, self.grid, self.pitch = board, board.grid, board.width + 2
        shape = board.height, board.width
        tiers = np.zeros(shape, np.int32)
        if board.layout.elevation and not walls_only:
            tiers = np.array([board.tier(cell) for cell in board], np.int32).reshape(shape)
        above = np.zeros(shape, np.int32)
        for symbol, t in board.legend.items():
            if height := int(is_wall(t)) if walls_only else (t.height + 1) * t.blocks_sight:
                above[board.codes == ord(symbol)] = height
        self.tiers = np.pad(tiers, 1).ravel()
        border = _FREE if self.grid.diagonals else _SHUT
        self.over = np.pad(tiers + above, 1, constant_values=border).ravel()
        self.across = self._steps(board)
        self._ways = np.zeros(2 * self.pitch + 3, np.int32)
        for dy, dx in product((-1, 0, 1), repeat=2):
            self._ways[(dy + 1) * self.pitch + dx + 1] = (3 * dy + dx + 4) * self.over.size
        self._leaps: dict[int, Ints] = {}
        self._fans: dict[int, tuple[list[list[Step]], int]] = {}
        self._top = int(tiers.max())

    @property
    def weight(self) -> int:
        """Roughly its bytes once it has been used, with its board."""
        return 12_000 + 64 * self.over.size + weight_of(self._board)

    def index(self, xs: Ints, ys: Ints) -> Ints:
        return (ys + 1) * self.pitch + xs + 1

    def bound(self, origins: Sequence[Cell], level: int) -> Mask:
        """By row and column: all the cells that lines from these may reach, and some more."""
        if (level := max(level, self._top)) not in self._fans:
            ways = [
                [(by, bits(lane & (cost <= level))) for by, lane, cost in way]
                for way in self._exits
            ]
            span = 2 if self.grid.diagonals else 1
            fans = [(ways + ways)[first : first + span + 1] for first in range(0, len(ways), span)]
            steps = [[step for way in fan for step in way] for fan in fans]
            self._fans[level] = steps, bits(self.over <= level)
        starts = ((y + 1) * self.pitch + x + 1 for x, y in origins)
        return self._cropped(flooded(starts, *self._fans[level], self.over.size))

    def walls_round(self, seen: Mask) -> Mask:
        ground = np.zeros(self.over.size, bool)
        self._cropped(ground)[:] = seen
        ground &= ~self._walls
        found, low, high = np.zeros_like(ground), self.pitch + 1, ground.size - self.pitch - 1
        for by, faces in self._faces:
            found[low + by : high + by] |= ground[low:high] & faces[low:high]
        return self._cropped(found)

    def _cropped(self, flat: Mask) -> Mask:
        return flat.reshape(-1, self.pitch)[1:-1, 1:-1]

    @cached_property
    def _walls(self) -> Mask:
        return np.pad(wall_cells(self._board), 1).ravel()

    @cached_property
    def _exits(self) -> list[list[tuple[int, Mask, Ints]]]:
        """For each direction and lane of hexes: its offset, the lane's cells and `across`."""
        board, layers = self._board, self.across.reshape(3, 3, -1)
        lanes = board.lane(np.arange(board.width * board.height)).reshape(-1, board.width)
        masks = [np.pad(lanes == n, 1).ravel() for n in range(1 if self.grid.diagonals else 2)]

        def exit_of(lane: int, to: Cell) -> tuple[int, Mask, Ints]:
            dx, dy = to.x - lane, to.y - lane
            return dy * self.pitch + dx, masks[lane], layers[dy + 1, dx + 1]

        return [
            [exit_of(lane, self.grid.step(Cell(lane, lane), way)) for lane in range(len(masks))]
            for way in self.grid.directions
        ]

    @cached_property
    def _faces(self) -> list[tuple[int, Mask]]:
        """For each offset, the cells that have a wall cell there: beside them, or in a corner."""
        ways = [
            [(by, lane & np.roll(self._walls, -by), cost) for by, lane, cost in way]
            for way in self._exits
        ]
        faces = [(by, wall & (cost == _FREE)) for way in ways for by, wall, cost in way]
        for place in range(1, len(faces), 2) if self.grid.diagonals else ():
            by, wall, _ = ways[place][0]
            faces[place] = by, wall & faces[place - 1][1] & faces[(place + 1) % len(faces)][1]
        return faces

    def clear(self, origins: tuple[Ints, Ints], heights: Ints, xs: Ints, ys: Ints) -> Mask:
        """Each line has an origin of its own, and the level of that."""
        if not self.grid.diagonals or xs.size not in _LINES_WORTH_PROBING:
            return self._followed(origins, heights, xs, ys)
        (from_xs, from_ys), levels = origins, self.tiers.take(self.index(xs, ys))
        starts, spans = self.index(*origins), (xs - from_xs, ys - from_ys)
        seen = unstopped(self.over, self.pitch, starts, spans, np.maximum(levels, heights))
        if seen.any():
            left = (from_xs[seen], from_ys[seen]), heights[seen], xs[seen], ys[seen]
            seen[np.flatnonzero(seen)] = self._followed(*left)
        return seen

    def _followed(self, origins: tuple[Ints, Ints], heights: Ints, xs: Ints, ys: Ints) -> Mask:
        ends = self.index(xs, ys)
        lengths = _apart(self.grid, axial(self.grid, xs, ys), axial(self.grid, *origins))
        seen: Mask = lengths == 0
        # Sight is the same both ways, so each line runs at the level of its higher end.
        levels = np.maximum(self.tiers[ends], heights)
        if self.grid.diagonals:
            readings = [self._square_leg(origins, xs, ys)]
        else:
            readings = [self._hex_leg(origins, xs, ys, lengths, n) for n in (NUDGE, -NUDGE)]
        if lengths.sum() <= _STEPS_AT_ONCE:
            lines = np.repeat(np.arange(lengths.size, dtype=np.int32), lengths)
            firsts = np.cumsum(lengths, dtype=np.int32) - lengths
            done = np.arange(lines.size, dtype=np.int32) - firsts.take(lines)
            for leg in readings:
                stopped = self._needed(leg(lines, done), ends.take(lines)) > levels.take(lines)
                seen |= np.bincount(lines[stopped], minlength=lengths.size) == 0
            return seen
        leaps = self._leaps_at(int(heights.min()))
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
                top = CEILING if board.layout.indoors else max(tiers[here], tiers[there]) + 1
                edges[b.y - a.y + 1, b.x - a.x + 1, here] = top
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

    def _square_leg(self, origins: tuple[Ints, Ints], xs: Ints, ys: Ints) -> Leg:
        """A step is one along the longer axis, and may first pass one cell to the side."""
        dx, dy = xs - origins[0], ys - origins[1]
        wide, across, down = abs(dx) >= abs(dy), np.sign(dx), np.sign(dy) * self.pitch
        longs, shorts = np.maximum(abs(dx), abs(dy)), np.minimum(abs(dx), abs(dy))
        aheads, asides = np.where(wide, across, down), np.where(wide, down, across)
        table = np.array([longs, shorts, aheads, asides, self.index(*origins)])

        def leg(lines: Ints, done: Ints) -> list[Ints]:
            long, short, ahead, aside, start = table.take(lines, axis=1)
            leaving, base, whole = (2 * done + 1) * short + long, start + done * ahead, 2 * long
            return [
                base + (leaving - 2 * short) // whole * aside,
                base + (leaving - 1) // whole * aside,
                base + ahead + leaving // whole * aside,
            ]

        return leg

    def _hex_leg(
        self, origins: tuple[Ints, Ints], xs: Ints, ys: Ints, lengths: Ints, nudge: float
    ) -> Leg:
        (from_q, from_r), (to_q, to_r) = axial(self.grid, *origins), axial(self.grid, xs, ys)
        span_q, span_r = to_q - from_q, to_r - from_r

        def cell(lines: Ints, done: Ints) -> Ints:
            share = done / lengths.take(lines)
            q = from_q.take(lines) + span_q.take(lines) * share + nudge
            r = from_r.take(lines) + span_r.take(lines) * share + 2 * nudge
            near_q, near_r, near_s = np.rint(q), np.rint(r), np.rint(-q - r)
            off_q, off_r, off_s = abs(near_q - q), abs(near_r - r), abs(near_s + q + r)
            mend_q = (off_q > off_r) & (off_q > off_s)
            line = np.where(mend_q, -near_r - near_s, near_q).astype(np.int32)
            along = np.where(~mend_q & (off_r > off_s), -near_q - near_s, near_r).astype(np.int32)
            along += line // 2
            flat = self.grid.kind == "hex_flat"
            return self.index(line, along) if flat else self.index(along, line)

        return lambda lines, done: [cell(lines, done), cell(lines, done + 1)]


@kept(40, attrgetter("weight"))
def _obstacles(board: Board, walls_only: bool) -> _Obstacles:
    return _Obstacles(board, walls_only)
