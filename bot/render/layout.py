"""The measurements of one picture: where each cell lies, and how large text is."""

import math
from functools import lru_cache

from bot.render.lattice import lattice_of
from bot.render.sprite import Box, Spot
from bot.render.window import Window
from bot.scene import Theme
from engine.board.grid import GridKind

WIDTH = 1000
"""Pixels that a picture aims at. Big maps take more, to keep their tokens readable."""
_TEXT_SHARE = 40
"""Text is the picture's width over this, which is 10 pixels on a phone."""


class Sheet:
    """The map inside a margin of coordinates. The legend goes below `height`."""

    def __init__(self, kind: GridKind, window: Window, theme: Theme, width: int) -> None:
        self.window, self.theme = window, theme
        self.size = _cell_size(window, width)
        self.lattice = lattice = lattice_of(kind, self.size)
        xs, ys = zip(*(lattice.centre(x, y) for x, y in _corner_cells(window)), strict=True)
        inner = max(xs) - min(xs) + lattice.box[0], max(ys) - min(ys) + lattice.box[1]
        room = max(inner[0], width // 2)
        margin_ems = 1.5 if window.bottom < 100 else 2.1
        self.text = math.ceil((room + 2) / (_TEXT_SHARE - 2 * margin_ems))
        self.note = min(max(self.text, round(self.size * 0.3)), round(self.size * 0.52))
        """The size of text on the map, which has to fit in a cell."""
        self.text = max(self.text, min(self.note, round(self.size * 0.36)))
        self.margin = int(self.text * margin_ems)
        self.width, self.height = room + 2 * self.margin, inner[1] + 2 * self.margin
        left = (self.width - inner[0]) // 2
        self.map_box = left, self.margin, left + inner[0], self.margin + inner[1]
        self._left = left + lattice.box[0] // 2 - min(xs)
        self._top = self.margin + lattice.box[1] // 2 - min(ys)
        self._across, self._down = lattice.pitch
        self._row_shift = self.size // 2 * (kind == "hex_pointy")
        self._column_shift = self.size // 2 * (kind == "hex_flat")

    def centre(self, cell: tuple[int, int]) -> Spot:
        x, y = cell
        return (
            self._left + x * self._across + (y & 1) * self._row_shift,
            self._top + y * self._down + (x & 1) * self._column_shift,
        )

    def extent(self, window: Window) -> Box:
        """The pixels that a rectangle of cells covers, which may reach off the picture."""
        xs, ys = zip(*map(self.centre, _corner_cells(window)), strict=True)
        x, y = self.lattice.box[0] // 2, self.lattice.box[1] // 2
        return min(xs) - x, min(ys) - y, max(xs) + x, max(ys) + y


@lru_cache(maxsize=4096)
def sheet_of(kind: GridKind, window: Window, theme: Theme, width: int = WIDTH) -> Sheet:
    """Equal sheets are one object, which lets it be a quick cache key."""
    return Sheet(kind, window, theme, width)


def _corner_cells(window: Window) -> list[tuple[int, int]]:
    """Two rows and columns from each end, as every second line of hexes sticks out."""
    columns, rows = window.columns, window.rows
    return [(x, y) for x in (*columns[:2], *columns[-2:]) for y in (*rows[:2], *rows[-2:])]


def _cell_size(window: Window, width: int) -> int:
    """It goes in steps, so that pictures of nearly the same size share their sprites."""
    cells = max(len(window.columns), len(window.rows) * 0.8, 9)
    size = max(width / (cells + 1), min(width / 35, 2.8 * width / window.span))
    step = 4 if size >= 24 else 2
    return max(4, int(size / step) * step)
