"""Column letters and row numbers on all four edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.render.cache import GROUNDS, SPRITES
from bot.render.canvas import Canvas
from bot.render.layout import Sheet
from bot.render.lettering import caption, plate
from bot.render.palette import BLACK, GOLD, Soil
from bot.render.sprite import Box, Patch, Placed, Spot, Sprite, Stamp, box_of, overlapping
from bot.scene import Theme
from engine.board.cell import Cell, column_name

_Names = tuple[tuple[str, int], ...]
"""With their offsets from the first."""


def coordinates(sheet: Sheet) -> Iterator[Stamp]:
    """Every line's name, or every second, fifth or tenth where they would run together."""
    for edge in _edges(sheet, *_named(sheet)):
        yield from ((_name(name, sheet.text, sheet.theme), x, y) for name, (x, y) in edge)


def margins(sheet: Sheet) -> list[Placed]:
    """The same pixels as `coordinates`, with the names of the columns as one patch a side."""
    known, size, theme = _margins(sheet), sheet.text, sheet.theme
    placed: list[Placed] = [(_line(names, size, theme), x, y) for names, x, y in known.columns]
    for name, left, right in known.rows:
        sprite = caption(name, size, theme, 2 * size)
        placed += (sprite, *left), (sprite, *right)
    return placed


def point_at(sheet: Sheet, cell: Cell) -> tuple[list[Placed], list[Stamp]]:
    """Blanks over the names that they would half hide, and signs for a cell's column and row."""
    if not sheet.window.holds(cell):
        return [], []
    places = (edge[0] for edge in _edges(sheet, [cell.x], [cell.y]))
    signs = [(plate(name, sheet.text, BLACK, GOLD), x, y) for name, (x, y) in places]
    crowded = _margins(sheet).crowded
    hidden = (
        [box for sign in signs for box in overlapping(crowded, box_of(sign))] if crowded else []
    )
    return [(_blank(x1 - x0, y1 - y0), x0, y0) for x0, y0, x1, y1 in hidden], signs


class _Margins(NamedTuple):
    """It holds no sprites, which would outlive their own cache."""

    columns: list[tuple[_Names, int, int]]
    rows: list[tuple[str, Spot, Spot]]
    crowded: list[Box]
    """The boxes of the names, if they are so close that some lines go without."""

    @property
    def nbytes(self) -> int:
        names = sum(len(names) for names, _, _ in self.columns)
        return 200 * (names + 2 * len(self.rows) + len(self.crowded))


@GROUNDS.keep
def _margins(sheet: Sheet) -> _Margins:
    top, bottom, left, right = _edges(sheet, *_named(sheet))
    columns = [
        (tuple((name, x - edge[0][1][0]) for name, (x, _) in edge), *edge[0][1])
        for edge in (top, bottom)
        if edge
    ]
    rows = [(name, first, last) for (name, first), (_, last) in zip(left, right, strict=True)]
    crowded = [*map(box_of, coordinates(sheet))] if _steps(sheet) != (1, 1) else []
    return _Margins(columns, rows, crowded)


@SPRITES.keep
def _line(names: _Names, size: int, theme: Theme) -> Patch:
    room = size + 2
    paper = Canvas(names[-1][1] + 2 * room, -room, room)
    paper.press((_name(name, size, theme), room + x, 0) for name, x in names)
    rows, columns = paper.pixels.nonzero()
    left, top = int(columns.min()), int(rows.min())
    pixels = paper.pixels[top : rows.max() + 1, left : columns.max() + 1].copy()
    return Patch(pixels, pixels != Soil.PAPER, (room - left, room - top))


@SPRITES.keep
def _blank(width: int, height: int) -> Patch:
    shape = height, width
    return Patch(np.full(shape, Soil.PAPER, np.uint8), np.ones(shape, bool), (0, 0))


def _name(name: str, size: int, theme: Theme) -> Sprite:
    return caption(name, size, theme, 2 * size)


def _named(sheet: Sheet) -> tuple[list[int], list[int]]:
    (column_step, row_step), window = _steps(sheet), sheet.window
    columns = [x for x in window.columns if x % column_step == 0]
    return columns, [y for y in window.rows if (y + 1) % row_step == 0]


def _steps(sheet: Sheet) -> tuple[int, int]:
    (across, down), letters = sheet.lattice.pitch, 0.9 if sheet.window.right <= 26 else 1.6
    return _step(sheet.text * letters, across), _step(sheet.text * 0.95, down)


def _step(needed: float, pitch: int) -> int:
    return next((step for step in (1, 2, 5, 10) if step * pitch >= needed), 20)


def _edges(sheet: Sheet, columns: list[int], rows: list[int]) -> list[list[tuple[str, Spot]]]:
    """Each name lines up with the nearest cell of its line, as lines of hexes are crooked."""
    window, half, centre = sheet.window, sheet.margin // 2, sheet.centre
    left, top, right, bottom = sheet.map_box
    return [
        [(column_name(x), (centre((x, window.top))[0], top - half)) for x in columns],
        [(column_name(x), (centre((x, window.bottom - 1))[0], bottom + half)) for x in columns],
        [(str(y + 1), (left - half, centre((window.left, y))[1])) for y in rows],
        [(str(y + 1), (right + half, centre((window.right - 1, y))[1])) for y in rows],
    ]
