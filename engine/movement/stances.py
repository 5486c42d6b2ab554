"""How one style of mover stands at each cell of a frame, by its whole footprint."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.flooding import bits
from engine.board.grid import Grid, Offset
from engine.board.map import Board
from engine.movement.frame import Frame
from engine.movement.style import Style, ground_cost

Heights = NDArray[np.float64]


class Stances(NamedTuple):
    room: int
    """No wall, closed cell or edge of the map is in the way."""
    void: int
    """Of those, where there is nothing to stand on."""
    squeezed: int
    grounds: dict[int, int]
    """The cells by what their ground adds to a step."""
    heights: Heights | None
    """None where they make no difference."""
    barred: dict[Offset, int]
    """For each direction, the cells from which a shut edge is in the way."""
    barred_narrow: dict[Offset, int]
    """The same for a mover that squeezes."""


def widths_of(grid: Grid, style: Style) -> tuple[int, int]:
    """In full, and where it does not fit."""
    return style.width, grid.narrower(style.width) if style.squeeze else style.width


def stances_in(board: Board, style: Style, frame: Frame) -> Stances:
    cells, (width, narrow) = _of_one_cell(board, style, frame), widths_of(board.grid, style)
    full = _widened(cells, width, frame)
    return full if narrow == width else _squeezing(full, _widened(cells, narrow, frame), frame)


def _of_one_cell(board: Board, style: Style, frame: Frame) -> Stances:
    span = slice(frame.base, frame.base + frame.size)
    symbols, grounds, firm, void = board.symbols[span], dict[int, int](), 0, 0
    codes = np.frombuffer(symbols.encode("utf-32-le"), "<u4")
    for symbol, terrain in board.legend.items():
        if symbol in symbols:
            cells, cost = bits(codes == ord(symbol)), ground_cost(style, terrain)
            grounds[cost] = grounds.get(cost, 0) | cells
            if terrain.passage in style.passages:
                firm |= cells
            elif terrain.passage == "void":
                void |= cells
    uneven = board.layout.elevation and not style.scales
    heights = np.array(board.layout.elevation[span], float) if uneven else None
    over_walls = style.scales and not board.layout.indoors
    edges = {} if over_walls else board.shut_edges
    barred = {by: cells >> frame.base & frame.whole for by, cells in edges.items()}
    return Stances(firm | void, void, 0, grounds, heights, barred, barred)


def _widened(cell: Stances, width: int, frame: Frame) -> Stances:
    """A footprint stands as the worst of its cells does, and no shut edge may run through it."""
    if width == 1:
        return cell
    parts = footprint_of(frame.grid, width)
    room = frame.before_all(cell.room, parts)
    for (dq, dr), cells in cell.barred.items():
        room &= ~frame.before_any(cells, [(q, r) for q, r in parts if (q + dq, r + dr) in parts])
    grounds = dearest({cost: frame.before_any(at, parts) for cost, at in cell.grounds.items()})
    heights = None if cell.heights is None else _highest(cell.heights, parts, frame)
    barred = {by: frame.before_any(cells, parts) for by, cells in cell.barred.items()}
    void = room & frame.before_any(cell.void, parts)
    return Stances(room, void, 0, grounds, heights, barred, barred)


def dearest(costs: dict[int, int]) -> dict[int, int]:
    """Leaves each cell under only the greatest of its costs."""
    found, taken = {}, 0
    for cost in sorted(costs, reverse=True):
        found[cost] = costs[cost] & ~taken
        taken |= costs[cost]
    return found


def _highest(heights: Heights, parts: frozenset[Offset], frame: Frame) -> Heights:
    found = heights.copy()
    for part in parts:
        for offset, cells in frame.lanes(part):
            np.maximum(found, np.roll(heights, -offset), out=found, where=frame.flags(cells))
    return found


def _squeezing(full: Stances, slim: Stances, frame: Frame) -> Stances:
    """It squeezes wherever that gives it room, or firm ground."""
    tight = slim.room & ~full.room | slim.room & ~slim.void & full.void

    def chosen(wide: int, narrow: int) -> int:
        return wide & ~tight | narrow & tight

    grounds = {cost: chosen(cells, slim.grounds[cost]) for cost, cells in full.grounds.items()}
    heights = None
    if full.heights is not None and slim.heights is not None:
        heights = np.where(frame.flags(tight), slim.heights, full.heights)
    void = chosen(full.void, slim.void)
    return Stances(full.room | tight, void, tight, grounds, heights, full.barred, slim.barred)


@cache
def footprint_of(grid: Grid, width: int) -> frozenset[Offset]:
    return frozenset(map(grid.axial, grid.footprint(Cell(0, 0), width)))
