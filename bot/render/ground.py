"""The lowest layer: terrain inside a margin of coordinates."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bot.render.cache import GROUNDS, SPRITES
from bot.render.coordinates import coordinates
from bot.render.figures import figures
from bot.render.lattice import Lattice
from bot.render.layout import Sheet
from bot.render.palette import Pixels, Soil
from bot.render.sprite import Stamp
from bot.render.tile_choice import Array, tile_numbers, tile_of
from bot.render.tiles import tile_pixels
from bot.render.window import Window
from engine.board.cell import Cell
from engine.board.map import Board


class Ground(NamedTuple):
    """It holds no pixels: laying tiles is quick, and a thousand maps' would not fit in memory."""

    sheet: Sheet
    window: Window
    tiles: list[int]
    choices: Array
    """By row and column, the place in `tiles` of each cell's."""
    figures: dict[Cell, Stamp]
    """Costs, heights and depths, which go over the highlights and give way to tokens."""

    @property
    def nbytes(self) -> int:
        return self.choices.nbytes + 40 * len(self.tiles) + 300 * len(self.figures)

    def painted(self, height: int) -> Pixels:
        """At the top of new paper, which may be longer than the sheet."""
        sheet = self.sheet
        canvas = np.full((height, sheet.width), Soil.PAPER, np.uint8)
        _margins(sheet).paint(canvas, sheet)
        if not self.tiles:
            return canvas
        atlas = np.array([_tile(sheet.lattice, number) for number in self.tiles])
        boxes = sliding_window_view(canvas, sheet.lattice.box[::-1], writeable=True)
        # Cells two apart are evenly spaced on every grid, and their boxes do not overlap.
        for dx, dy in ((0, 0), (0, 1), (1, 0), (1, 1)):
            if (choices := self.choices[dy::2, dx::2]).size:
                first = self.window.left + dx, self.window.top + dy
                _lay(boxes, sheet, first, atlas.take(choices, axis=0))
        return canvas


def ground_of(board: Board, sheet: Sheet, *, feet: bool = False) -> Ground:
    return GROUNDS.fetch((board.digest, sheet, feet), lambda: _ground(board, sheet, feet))


def _ground(board: Board, sheet: Sheet, feet: bool) -> Ground:
    window = sheet.window.clipped(board)
    if not (window.columns and window.rows):
        return Ground(sheet, window, [], np.empty(0), {})
    numbers = tile_numbers(board, window, sheet.lattice)
    tiles = np.unique(numbers)
    choices = tiles.searchsorted(numbers).astype(np.uint16)
    return Ground(sheet, window, tiles.tolist(), choices, figures(board, sheet, feet))


@SPRITES.keep
def _tile(lattice: Lattice, number: int) -> Pixels:
    return tile_pixels(lattice, tile_of(number))


def _lay(boxes: Pixels, sheet: Sheet, first: tuple[int, int], tiles: Pixels) -> None:
    """Puts rows of tiles on every second cell from `first`, all at once."""
    (x, y), lattice = sheet.centre(first), sheet.lattice
    (width, height), (across, down) = lattice.box, lattice.pitch
    boxes = boxes[y - height // 2 :: 2 * down, x - width // 2 :: 2 * across]
    # A square fills its box, and a copy with no mask is several times quicker.
    mask = lattice.kind == "square" or lattice.mask.view(bool)
    np.copyto(boxes[: len(tiles), : len(tiles[0])], tiles, where=mask)


class _Margins(NamedTuple):
    """The four strips around the map, which are the same for every map."""

    strips: list[Pixels]

    @property
    def nbytes(self) -> int:
        return sum(strip.nbytes for strip in self.strips)

    def paint(self, canvas: Pixels, sheet: Sheet) -> None:
        for blank, strip in zip(_strips(canvas, sheet), self.strips, strict=True):
            blank[:] = strip


@GROUNDS.keep
def _margins(sheet: Sheet) -> _Margins:
    paper = np.full((sheet.height, sheet.width), Soil.PAPER, np.uint8)
    for sprite, x, y in coordinates(sheet):
        sprite.press(paper, x, y)
    return _Margins([strip.copy() for strip in _strips(paper, sheet)])


def _strips(canvas: Pixels, sheet: Sheet) -> list[Pixels]:
    left, top, right, bottom = sheet.map_box
    beside = canvas[top:bottom]
    return [canvas[:top], canvas[bottom : sheet.height], beside[:, :left], beside[:, right:]]
