"""The lowest layer: each cell's terrain under its tint or its fog, as one cached tile."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bot.render.cache import GROUNDS, TILES
from bot.render.canvas import Canvas
from bot.render.figures import Stretch, stretches_of
from bot.render.fog import COVERED, WASHES, washed
from bot.render.lattice import Lattice
from bot.render.layout import Sheet
from bot.render.palette import Pixels
from bot.render.tile_choice import Array, is_edged, tile_numbers, tile_of
from bot.render.tiles import tile_pixels
from bot.render.window import Window, whole
from engine.board.map import Board

_SURVEYED_WHOLE = 1600
"""Cells. A map this small is surveyed once, for every window that will be shown of it."""
_SMALLEST_FIGURED = 24


class Survey(NamedTuple):
    """It holds no pixels: laying tiles is quick, and a thousand maps' would not fit in memory."""

    window: Window
    tiles: Array
    """By row and column, each cell's tile number, times `WASHES`."""
    stretches: list[Stretch]

    @property
    def nbytes(self) -> int:
        return self.tiles.nbytes + sum(150 + 100 * len(each.cells) for each in self.stretches)


def survey_of(board: Board, sheet: Sheet, *, feet: bool = False) -> Survey:
    small = board.width * board.height <= _SURVEYED_WHOLE
    part = whole(board) if small else sheet.window.clipped(board)
    lattice, figured = sheet.lattice, sheet.size >= _SMALLEST_FIGURED

    def surveyed() -> Survey:
        if not (part.columns and part.rows):
            return Survey(part, np.empty((0, 0), int), [])
        stretches = stretches_of(board, part, lattice, feet) if figured else []
        return Survey(part, tile_numbers(board, part, lattice) * WASHES, stretches)

    return GROUNDS.fetch((board.digest, part, is_edged(lattice), figured, feet), surveyed)


class Ground:
    """As it lies in one picture. `washes` has one for each cell of the sheet's window."""

    def __init__(self, survey: Survey, sheet: Sheet, washes: Pixels) -> None:
        self._sheet, (left, top, right, bottom), (x, y, _, _) = sheet, sheet.window, survey.window
        tiles = survey.tiles[top - y : bottom - y, left - x : right - x]
        washes = washes[: len(tiles), : tiles.shape[1]]
        self._tiles = np.where(washes == COVERED, COVERED, tiles + washes)
        self._rows = len(tiles) if tiles.size else 0
        lattice, (_, self._top, _, end) = sheet.lattice, sheet.map_box
        self._down = lattice.pitch[1]
        self._tall = end - self._top - self._down * (bottom - top - 1)
        """The pixels from the top of a row of cells to its bottom. Rows of hexes overlap."""
        self._frame = lattice.kind, lattice.size, sheet.map_box[0], tiles.shape[1]

    def key(self, top: int, bottom: int) -> Hashable:
        """All that decides what `paint` puts on these rows of pixels."""
        first, last = self._reaching(top, bottom)
        if first >= last:
            return None
        left, row = self._sheet.window.left, self._sheet.window.top + first
        (x0, y0), (x1, y1) = (
            self._sheet.centre((left, row)),
            self._sheet.centre((left + 1, row + 1)),
        )
        return self._frame, x0, y0 - top, x1, y1 - top, self._tiles[first:last].tobytes()

    def paint(self, canvas: Canvas) -> None:
        first, last = self._reaching(canvas.top, canvas.bottom)
        if first >= last:
            return
        lattice, chosen = self._sheet.lattice, self._tiles[first:last].ravel().tolist()
        tiles = {number: _tile(lattice, number).data for number in set(chosen)}
        pixels = np.frombuffer(b"".join(map(tiles.__getitem__, chosen)), np.uint8)
        lay = self._lay_squares if lattice.kind == "square" else self._lay_hexes
        lay(canvas, first, pixels.reshape(last - first, -1, *lattice.mask.shape))

    def _reaching(self, top: int, bottom: int) -> tuple[int, int]:
        """The rows of cells that have pixels on these rows."""
        first = (top - self._top - self._tall) // self._down + 1
        last = (bottom - self._top - 1) // self._down + 1
        return first if first > 0 else 0, last if last < self._rows else self._rows

    def _lay_squares(self, canvas: Canvas, first: int, tiles: Pixels) -> None:
        """A tile's line of pixels is moved as one item."""
        (rows, columns, size, _), left = tiles.shape, self._sheet.map_box[0]
        top, line = self._top + first * size - canvas.origin, np.dtype((np.void, size))
        under = canvas.spared[top : top + rows * size, left : left + columns * size].view(line)
        under.reshape(rows, size, columns)[:] = tiles.view(line)[..., 0].transpose(0, 2, 1)

    def _lay_hexes(self, canvas: Canvas, first: int, tiles: Pixels) -> None:
        """Cells two apart are evenly spaced, and their boxes do not overlap."""
        lattice, window = self._sheet.lattice, self._sheet.window
        (width, height), (across, down) = lattice.box, lattice.pitch
        every = sliding_window_view(canvas.spared, (height, width), writeable=True)
        for dx, dy in ((0, 0), (0, 1), (1, 0), (1, 1)):
            if (some := tiles[dy::2, dx::2]).size:
                x, y = self._sheet.centre((window.left + dx, window.top + first + dy))
                left, top = x - width // 2, y - height // 2 - canvas.origin
                boxes = every[top :: 2 * down, left :: 2 * across][: len(some), : len(some[0])]
                np.copyto(boxes, some, where=lattice.mask.view(bool))


class _Pixels(NamedTuple):
    data: bytes

    @property
    def nbytes(self) -> int:
        return len(self.data)


@TILES.keep
def _tile(lattice: Lattice, number: int) -> _Pixels:
    tile, wash = divmod(number, WASHES)
    return _Pixels(washed(lattice, tile_pixels(lattice, tile_of(tile)), wash).tobytes())
