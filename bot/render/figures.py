"""The numbers written on the ground: extra cost, height and depth of water."""

from operator import itemgetter
from typing import NamedTuple

from bot.render.cache import SPRITES
from bot.render.lattice import Lattice
from bot.render.layout import Sheet
from bot.render.lettering import lettering
from bot.render.palette import BACKDROP, TEXT, mix
from bot.render.sprite import Sprite
from bot.render.window import Window
from bot.scene import Theme
from engine.board.cell import Cell
from engine.board.map import Board
from engine.lengths import feet_of

_CELLS_A_FIGURE = 24
"""A stretch of the same ground is labelled about once for this many cells."""


class Stretch(NamedTuple):
    """Connected cells that have one level, from the first in reading order outwards."""

    text: str
    cells: tuple[Cell, ...]


def stretches_of(board: Board, window: Window, lattice: Lattice, feet: bool) -> list[Stretch]:
    rows = board.layout.rows
    uneven = window.cells() if board.layout.elevation or board.layout.depth else ()
    levels = {cell: level for cell in uneven if (level := level_of(board, cell, feet))}
    costs = {s: f"+{t.cost}" for s, t in board.legend.items() if t.look == "rough" and t.cost}
    for y in window.rows:
        row = rows[y]
        if any(map(row.__contains__, costs)):
            levels |= {Cell(x, y): costs[row[x]] for x in window.columns if row[x] in costs}
    return _connected(levels, lattice)


def figures(stretches: list[Stretch], sheet: Sheet) -> dict[Cell, Sprite]:
    """A stretch that the window cuts is labelled by the parts of it that show."""
    left, top, right, bottom = sheet.window
    texts = {}
    for text, cells in stretches:
        if len(cells) == 1:
            x, y = cell = cells[0]
            if left <= x < right and top <= y < bottom:
                texts[cell] = text
            continue
        shown = [*filter(sheet.window.holds, cells)]
        parts = [cells]
        if len(shown) < len(cells):
            shown.sort(key=itemgetter(1, 0))
            parts = [part.cells for part in _connected(dict.fromkeys(shown, text), sheet.lattice)]
        for part in parts:
            texts |= dict.fromkeys(_spread(part), text)
    sprites = {t: _figure(t, sheet.note, sheet.size, sheet.theme) for t in set(texts.values())}
    return {cell: sprites[text] for cell, text in texts.items()}


def level_of(board: Board, cell: Cell, feet: bool = False) -> str:
    """Its height or its depth, where it has one worth saying."""
    terrain = board.terrain(cell)
    if terrain.look == "water" and board.layout.depth:
        return f"{board.depth(cell)}ft"
    metres = board.elevation(cell)
    height = f"{feet_of(metres)}ft" if feet else f"{metres:.3g}m"
    return height if metres and terrain.passage == "open" else ""


def _connected(levels: dict[Cell, str], lattice: Lattice) -> list[Stretch]:
    stretches = []
    left: dict[tuple[int, int], str] = dict(levels.items())
    for start, level in levels.items():
        if left.pop(start, None) is None:
            continue
        cells = [start]
        for x, y in cells:
            for dx, dy in lattice.offsets(x, y):
                if left.get((x + dx, y + dy)) == level:
                    del left[x + dx, y + dy]
                    cells.append(Cell(x + dx, y + dy))
        stretches.append(Stretch(level, tuple(cells)))
    return stretches


def _spread(area: tuple[Cell, ...]) -> list[Cell]:
    """Two or more where there is room, so that one token does not hide the figure."""
    count = 1 if len(area) < 4 else 2 + len(area) // _CELLS_A_FIGURE
    return [area[(len(area) - 1) * i // max(1, count - 1)] for i in range(count)]


@SPRITES.keep
def _figure(text: str, size: int, cell_size: int, theme: Theme) -> Sprite:
    colour = mix(TEXT[theme], BACKDROP[theme], 0.12)
    return Sprite(lettering(text, size, colour, round(cell_size * 0.84), BACKDROP[theme]))
