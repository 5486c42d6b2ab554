"""The numbers written on the ground: extra cost, height and depth of water."""

from bot.render.cache import SPRITES
from bot.render.layout import Sheet
from bot.render.lettering import lettering
from bot.render.palette import BACKDROP, TEXT, mix
from bot.render.sprite import Sprite, Stamp
from bot.scene import Theme
from engine.board.cell import Cell
from engine.board.map import Board
from engine.lengths import feet_of

_SMALLEST_CELL = 24
_CELLS_A_FIGURE = 24
"""A stretch of the same ground is labelled about once for this many cells."""


def figures(board: Board, sheet: Sheet, feet: bool = False) -> dict[Cell, Stamp]:
    if sheet.size < _SMALLEST_CELL:
        return {}
    window, rows = sheet.window.clipped(board), board.layout.rows
    uneven = window.cells() if board.layout.elevation or board.layout.depth else ()
    levels = {cell: level for cell in uneven if (level := level_of(board, cell, feet))}
    costs = {s: f"+{t.cost}" for s, t in board.legend.items() if t.look == "rough" and t.cost}
    for y in window.rows:
        levels |= {Cell(x, y): costs[rows[y][x]] for x in window.columns if rows[y][x] in costs}
    texts = {cell: levels[cell] for area in _areas(levels, sheet) for cell in _spread(area)}
    return {
        cell: Stamp(_figure(text, sheet.note, sheet.size, sheet.theme), *sheet.centre(cell))
        for cell, text in texts.items()
    }


def level_of(board: Board, cell: Cell, feet: bool = False) -> str:
    """Its height or its depth, where it has one worth saying."""
    terrain = board.terrain(cell)
    if terrain.look == "water" and board.layout.depth:
        return f"{board.depth(cell)}ft"
    metres = board.elevation(cell)
    height = f"{feet_of(metres)}ft" if feet else f"{metres:.3g}m"
    return height if metres and terrain.passage == "open" else ""


def _areas(levels: dict[Cell, str], sheet: Sheet) -> list[list[Cell]]:
    """The connected stretches that have one level."""
    areas, left = [], dict(levels)
    for start, level in levels.items():
        if left.pop(start, None) is None:
            continue
        area = [start]
        for x, y in area:
            for other in (Cell(x + dx, y + dy) for dx, dy in sheet.lattice.offsets(x, y)):
                if left.get(other) == level:
                    del left[other]
                    area.append(other)
        areas.append(area)
    return areas


def _spread(area: list[Cell]) -> list[Cell]:
    """Two or more where there is room, so that one token does not hide the figure."""
    count = 1 if len(area) < 4 else 2 + len(area) // _CELLS_A_FIGURE
    return [area[(len(area) - 1) * i // max(1, count - 1)] for i in range(count)]


@SPRITES.keep
def _figure(text: str, size: int, cell_size: int, theme: Theme) -> Sprite:
    colour = mix(TEXT[theme], BACKDROP[theme], 0.12)
    return Sprite(lettering(text, size, colour, round(cell_size * 0.84), BACKDROP[theme]))
