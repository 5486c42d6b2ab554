"""Area templates: the cells of a circle, a square, a line or a cone."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell, Direction
from engine.board.grid import Grid, Offset, bearing
from engine.board.map import Board
from engine.board.shadows import NEAR, unshaded
from engine.board.visibility import Ints, Mask, axial, distances, unwalled
from engine.refusal import Refusal

Shape = Literal["circle", "square", "line", "cone"]
Aim = Cell | Direction
Floats = NDArray[np.float64]

LARGEST = 60
_NOISE = 1e-9
"""Keeps rounding from deciding whether a centre on a template's border is in it."""


def area_cells(
    board: Board,
    shape: Shape,
    size: int,
    aim: Aim,
    body: Sequence[Cell] = (),
    *,
    fifth: bool = False,
) -> list[Cell]:
    """Row by row, without walls and what they hide from the origin.

    A line or a cone starts beside `body`, a unit's cells, and is the same for any size of unit.
    With `fifth`, a circle of squares is centred on a corner and a cone is as wide as it is far.
    """
    if not 1 <= size <= LARGEST:
        raise Refusal("too_big" if size > 0 else "not_understood", "area_size", limit=LARGEST)
    if isinstance(aim, Cell) and aim not in board:
        raise Refusal("off_board", "area_off_board", cell=aim)
    grid, aimed = board.grid, shape in ("line", "cone")
    if aimed:
        origin, heading = _muzzle(grid, body, aim)
    elif isinstance(aim, Cell):
        origin, heading = aim, 0.0
    else:
        raise Refusal("not_understood", "area_needs_cell")
    form = _Form(grid, shape, size, heading, fifth)
    by_bits = grid.diagonals and size <= NEAR and not board.edges
    cells = (_small_area if by_bits else _any_area)(board, form, origin)
    return list(filterfalse(set(body).__contains__, cells)) if aimed else cells


class _Form(NamedTuple):
    grid: Grid
    shape: Shape
    size: int
    heading: float
    fifth: bool


def _small_area(board: Board, form: _Form, origin: Cell) -> list[Cell]:
    (x, y), width, height = origin, board.width, board.height
    ends = [by for by in _offsets(form) if 0 <= x + by[0] < width and 0 <= y + by[1] < height]
    return [Cell(x + dx, y + dy) for dx, dy in unshaded(board.walls, width, origin, ends)]


@lru_cache(maxsize=256)
def _offsets(form: _Form) -> tuple[Offset, ...]:
    xs, ys = _covered(form, Cell(0, 0))
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def _any_area(board: Board, form: _Form, origin: Cell) -> list[Cell]:
    xs, ys = _covered(form, origin)
    inside = (xs >= 0) & (xs < board.width) & (ys >= 0) & (ys < board.height)
    xs, ys = xs[inside], ys[inside]
    reached = unwalled(board, origin, xs, ys)
    return list(map(Cell, xs[reached].tolist(), ys[reached].tolist()))


def _covered(form: _Form, origin: Cell) -> tuple[Ints, Ints]:
    """On an endless plane with no walls."""
    grid, shape, size, heading, fifth = form
    down, across = np.indices((2 * size + 1, 2 * size + 1), np.int32).reshape(2, -1) - size
    xs, ys = across + origin.x, down + origin.y
    if shape == "square":
        inside = (np.minimum(across, down) >= 0) & (np.maximum(across, down) < size)
    elif shape == "circle" and grid.diagonals:
        shift, radius = (0.5, size) if fifth else (0, size + 0.5)
        inside = (across + shift) ** 2 + (down + shift) ** 2 <= radius**2
    else:
        steps = distances(grid, origin, xs, ys)
        inside = steps <= size
        if shape != "circle":
            ahead, aside = _along(grid, origin, heading, xs, ys)
            inside &= ahead > _NOISE
            if shape == "line":
                inside = _nearest_at_each_step(inside, steps, aside)
            else:
                inside &= aside <= ahead * _spread(grid, fifth) + _NOISE
    return xs[inside], ys[inside]


def _muzzle(grid: Grid, body: Sequence[Cell], aim: Aim) -> tuple[Cell, float]:
    """The cell of a unit that a line or a cone leaves from, and its heading."""
    if not body:
        raise Refusal("cannot", "area_needs_unit")
    if isinstance(aim, Cell):
        if aim in body:
            raise Refusal("cannot", "area_aimed_at_self", cell=aim)
        target = grid.centre(aim)
        origin = min(body, key=lambda cell: round(math.dist(grid.centre(cell), target), 6))
        return origin, bearing(grid.centre(origin), target)
    heading, middle = grid.heading(aim), grid.middle(body)
    east, south = _unit_vector(heading)

    def foremost(cell: Cell) -> tuple[float, float]:
        x, y = grid.centre(cell)
        return round(-x * east - y * south, 6), round(math.dist((x, y), middle), 6)

    return min(body, key=foremost), heading


def _unit_vector(heading: float) -> tuple[float, float]:
    return math.sin(math.radians(heading)), -math.cos(math.radians(heading))


def _along(grid: Grid, origin: Cell, heading: float, xs: Ints, ys: Ints) -> tuple[Floats, Floats]:
    """How far each centre is along the aim, and how far to either side of it."""
    (q, r), (from_q, from_r) = axial(grid, xs, ys), grid.axial(origin)
    (qx, qy), (rx, ry) = (grid.centre(grid.from_axial(*axis)) for axis in ((1, 0), (0, 1)))
    x, y = (q - from_q) * qx + (r - from_r) * rx, (q - from_q) * qy + (r - from_r) * ry
    east, south = _unit_vector(heading)
    return x * east + y * south, abs(x * south - y * east)


def _spread(grid: Grid, fifth: bool) -> float:
    """How far a cone reaches to each side, for each cell that it goes forward."""
    if not grid.diagonals:
        return math.tan(math.radians(30))
    return 0.5 if fifth else math.tan(math.radians(22.5))


def _nearest_at_each_step(among: Mask, steps: Ints, aside: Floats) -> Mask:
    """Of two cells that are as near, the northern one is taken, or else the western."""
    near = np.flatnonzero(among & (aside < 1))
    near = near[np.argsort(aside[near].round(6), kind="stable")]
    chosen = np.zeros_like(among)
    chosen[near[np.unique(steps[near], return_index=True)[1]]] = True
    return chosen
