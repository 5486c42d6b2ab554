"""Where each unit's token goes, and how large it is."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from bot.formats.faces import face_for
from bot.render.labels import labels_of
from bot.render.lattice import regular, turned
from bot.render.layout import Sheet
from bot.render.teams import Livery, liveries_of
from bot.render.window import units_in
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.space import Cells
from engine.unit import Unit, UnitId

_SMALLEST_SHARE = 80
"""On a vast map a token outgrows its cell, to the picture's width over this."""
_MOST_GROWTH = 1.8
_LETTER_SHARE = 0.55


class Piece(NamedTuple):
    unit: Unit
    label: str
    face: str | None
    """An emoji."""
    livery: Livery
    cells: Cells
    x: int
    y: int
    size: int
    """Pixels across the room that it has."""


def pieces_of(battle: Battle, sheet: Sheet, *, cropped: bool) -> dict[UnitId, Piece]:
    """Those in the window, in the order of drawing: big ones below small, the fallen lowest.

    Where a far target has widened a crop, tokens with room around them grow to stay legible.
    """
    labels, liveries = labels_of(battle), liveries_of(battle)
    stacks: dict[Cells, list[Unit]] = defaultdict(list)
    for unit, cells in units_in(battle, sheet.window):
        stacks[cells].append(unit)
    giants = {cell: cells for cells in stacks if len(cells) > 1 for cell in cells}
    legible = min(math.ceil(sheet.text / _LETTER_SHARE), round(sheet.size * _MOST_GROWTH))
    pieces = []
    for cells, units in stacks.items():
        x, y, size = _room(cells, sheet)
        if len(cells) == 1 and cells[0] in giants:
            x, y, size = _aside(x, y, size, _room(giants[cells[0]], sheet))
        elif cropped and size < legible and _alone(cells, stacks, battle.board.grid):
            size = legible
        for unit, place in _seated(units, x, y, size):
            face = unit.icon or face_for(unit.name)
            pieces.append(Piece(unit, labels[unit.id], face, liveries[unit.team], cells, *place))
    pieces.sort(key=lambda piece: (-len(piece.cells), not piece.unit.down))
    return {piece.unit.id: piece for piece in pieces}


def occupied(pieces: dict[UnitId, Piece]) -> set[Cell]:
    return {cell for piece in pieces.values() for cell in piece.cells}


def _alone(cells: Cells, stacks: Iterable[Cells], grid: Grid) -> bool:
    others = (cell for stack in stacks if stack != cells for cell in stack)
    return all(grid.distance(cells[0], cell) > 1 for cell in others)


def _room(cells: Cells, sheet: Sheet) -> tuple[int, int, int]:
    least = sheet.width // _SMALLEST_SHARE
    if len(cells) == 1:
        return *sheet.centre(cells[0]), max(sheet.size, least)
    xs, ys = zip(*map(sheet.centre, cells), strict=True)
    size = min(max(xs) - min(xs), max(ys) - min(ys)) + sheet.size
    return sum(xs) // len(xs), sum(ys) // len(ys), max(size, least)


def _aside(x: int, y: int, size: int, giant: tuple[int, int, int]) -> tuple[int, int, int]:
    """A small unit on a big one's cells shrinks and leans outwards, clear of its letters."""
    lean_x, lean_y = ((a > b) - (a < b) for a, b in ((x, giant[0]), (y, giant[1])))
    return x + lean_x * size // 10, y + lean_y * size // 10, round(size * 0.86)


def _seated(
    units: list[Unit], x: int, y: int, size: int
) -> list[tuple[Unit, tuple[int, int, int]]]:
    """Units that have the same cells, the lowest first, each with its place and its size."""
    if len(units) == 1:
        return [(units[0], (x, y, 2 * round(size / 2)))]
    units = sorted(units, key=lambda unit: (not unit.down, unit.riding is not None, unit.altitude))
    if len(units) == 2:
        seats, share = [(0.22, 0.2), (-0.22, -0.2)], 0.74
    else:
        seats, share = turned(regular(len(units), 0.33), 135), 0.6 if len(units) <= 4 else 0.46
    return [
        (unit, (x + round(dx * size), y + round(dy * size), 2 * round(size * share / 2)))
        for unit, (dx, dy) in zip(units, seats, strict=True)
    ]
