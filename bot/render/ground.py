"""The layer that stays from turn to turn: terrain inside a margin of coordinates."""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bot.render.cache import GROUNDS
from bot.render.coordinates import coordinates
from bot.render.figures import figures
from bot.render.palette import Pixels, Soil
from bot.render.sheet import Sheet
from bot.render.sprite import Stamp
from bot.render.tiles import SOLID, Tile, tile_pixels
from engine.board.cell import Cell
from engine.board.map import Board
from engine.board.terrain import Look

_BASES: dict[Look, Soil] = {
    "rough": Soil.ROUGH,
    "road": Soil.ROAD,
    "wall": Soil.WALL,
    "door": Soil.WALL,
    "closed": Soil.HAZARD,
    "void": Soil.VOID,
    "spring": Soil.WATER,
}
_VARIED: frozenset[Look] = frozenset({"rough", "grass", "void", "forest"})
_KIN: dict[Look, tuple[Look, ...]] = {
    "wall": ("wall", "door"),
    "road": ("road", "door", "open_door"),
    **{look: (look,) for look in ("void", "closed", "water", "spring", "fence", "glass")},
}
"""What each look that has an edge runs on into, without one."""
_PROPS: frozenset[Look] = frozenset({"low", "high", "fence", "glass", "sword"})
"""Things that stand on whatever the map is mostly covered with."""

_SMALLEST_EDGED = 20
"""On cells of fewer pixels, rims and shadows would be only noise."""


class Ground(NamedTuple):
    pixels: Pixels
    figures: dict[Cell, Stamp]
    """Costs, heights and depths, which go over the highlights and give way to tokens."""

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + 300 * len(self.figures)


def ground_of(board: Board, sheet: Sheet) -> Ground:
    return GROUNDS.fetch((board.digest, sheet), lambda: _ground(board, sheet))


def _ground(board: Board, sheet: Sheet) -> Ground:
    pixels = np.full((sheet.height, sheet.width), Soil.PAPER, np.uint8)
    survey, window = _Survey(board, sheet), sheet.window.clipped(board)
    boxes = sliding_window_view(pixels, sheet.lattice.box[::-1], writeable=True)
    # Cells two apart are evenly spaced on every grid, and their boxes do not overlap.
    for dx, dy in ((0, 0), (0, 1), (1, 0), (1, 1)):
        columns, rows = window.columns[dx::2], window.rows[dy::2]
        if columns and rows:
            _lay(boxes, sheet, (columns[0], rows[0]), survey.tiles(columns, rows))
    for sprite, x, y in coordinates(sheet):
        sprite.press(pixels, x, y)
    pixels.flags.writeable = False
    return Ground(pixels, figures(board, sheet))


def _lay(boxes: Pixels, sheet: Sheet, first: tuple[int, int], tiles: Pixels) -> None:
    """Puts rows of tiles on every second cell from `first`, all at once."""
    (x, y), lattice = sheet.centre(first), sheet.lattice
    (width, height), (across, down) = lattice.box, lattice.pitch
    boxes = boxes[y - height // 2 :: 2 * down, x - width // 2 :: 2 * across]
    # A square fills its box, and a copy with no mask is several times quicker.
    mask = lattice.kind == "square" or lattice.mask.view(bool)
    np.copyto(boxes[: len(tiles), : len(tiles[0])], tiles, where=mask)


class _Survey:
    """Chooses each cell's tile."""

    def __init__(self, board: Board, sheet: Sheet) -> None:
        self._board, self._lattice = board, sheet.lattice
        self._lawn = _count(board, "grass") > _count(board, "floor")
        self._looks = {symbol: terrain.look for symbol, terrain in board.legend.items()}
        self._rows, self._hilly = board.layout.rows, bool(board.layout.elevation)
        self._edged = sheet.size >= _SMALLEST_EDGED
        self._width = board.width

    def tiles(self, columns: range, rows: range) -> Pixels:
        """The pixels of each cell's tile, by row and column."""
        numbers: dict[Hashable, int] = {}
        atlas: list[Pixels] = []
        chosen = []
        for y, x in product(rows, columns):
            chosen.append(numbers.setdefault(self._likeness(x, y), len(numbers)))
            if len(numbers) > len(atlas):
                atlas.append(tile_pixels(self._lattice, self._tile(Cell(x, y))))
        return np.stack(atlas).take(np.reshape(chosen, (len(rows), len(columns))), axis=0)

    def _likeness(self, x: int, y: int) -> Hashable:
        """Cells two apart that have one likeness have one tile, which is slower to find."""
        symbol = self._rows[y][x]
        look = self._looks[symbol]
        layout, index = self._board.layout, y * self._width + x
        sided = self._edged and (self._hilly or look in _KIN)
        return (
            symbol,
            look in _VARIED and _variant(x, y),
            layout.elevation and layout.elevation[index],
            layout.depth and layout.depth[index],
            sided and self._sides(Cell(x, y), look),
        )

    def _tile(self, cell: Cell) -> Tile:
        terrain = self._board.terrain(cell)
        look = terrain.look
        base = _BASES[look] if look in _BASES else _base(self._board, cell, look, self._lawn)
        variant = _variant(*cell) if look in _VARIED else 0
        sides = self._sides(cell, look) if self._edged else (-1, 0, 0)
        return Tile(look, base, terrain.cost, variant, *sides)

    def _sides(self, cell: Cell, look: Look) -> tuple[int, int, int]:
        """The tile's `joined`, `shaded` and `brinks`."""
        joined = shaded = brinks = 0
        rows, width, kin = self._rows, self._width, _KIN.get(look, ())
        heights = self._board.layout.elevation
        for bit, (dx, dy) in enumerate(self._lattice.offsets(*cell)):
            x, y = cell.x + dx, cell.y + dy
            if not (0 <= x < width and 0 <= y < len(rows)):
                joined |= (look in ("void", "water", "road")) << bit
                continue
            beyond = self._looks[rows[y][x]]
            joined |= (beyond in kin) << bit
            if self._hilly and look not in SOLID and beyond not in SOLID:
                rise = heights[y * width + x] - heights[cell.y * width + cell.x]
                shaded |= (rise > 0) << bit
                brinks |= (rise < 0) << bit
        return joined, shaded, brinks


def _variant(x: int, y: int) -> int:
    return (x * 7 + y * 13 + x * y // 3) % 4


def _count(board: Board, look: Look) -> int:
    symbols = [symbol for symbol, terrain in board.legend.items() if terrain.look == look]
    return sum(row.count(symbol) for row in board.layout.rows for symbol in symbols)


def _base(board: Board, cell: Cell, look: Look, lawn: bool) -> Soil:
    if look == "water":
        depth = board.depth(cell)
        return Soil.SHALLOW if depth <= 10 else Soil.WATER if depth <= 30 else Soil.DEEP
    if (metres := board.elevation(cell)) > 0:
        return Soil.RAISED if metres <= 2 else Soil.RAISED_MORE if metres <= 4 else Soil.RAISED_MOST
    if metres < 0:
        return Soil.HAZARD
    # Hexes are striped along their crooked lines, which leads the eye to the right coordinate.
    odd = {"hex_flat": cell.y, "hex_pointy": cell.x}.get(board.grid.kind, cell.x + cell.y) & 1
    if look in ("grass", "forest") or (lawn and look in _PROPS):
        return Soil.GRASS_ALT if odd else Soil.GRASS
    return Soil.FLOOR_ALT if odd else Soil.FLOOR
