"""The layer that stays from turn to turn: terrain inside a margin of coordinates."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from bot.render.cache import GROUNDS
from bot.render.coordinates import coordinates
from bot.render.figures import figures
from bot.render.palette import Pixels, Soil
from bot.render.sheet import Sheet
from bot.render.sprite import Patch, Stamp
from bot.render.tiles import SOLID, Tile, tile_patch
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
    survey = _Survey(board, sheet)
    patches: dict[Hashable, Patch] = {}
    for y in range(sheet.window.top, min(sheet.window.bottom, board.height)):
        for x in range(sheet.window.left, min(sheet.window.right, board.width)):
            likeness = survey.likeness(x, y)
            if (patch := patches.get(likeness)) is None:
                patch = patches[likeness] = tile_patch(sheet.lattice, survey.tile(Cell(x, y)))
            patch.press(pixels, *sheet.centre((x, y)))
    for sprite, x, y in coordinates(sheet):
        sprite.press(pixels, x, y)
    pixels.flags.writeable = False
    return Ground(pixels, figures(board, sheet))


class _Survey:
    """Chooses each cell's tile."""

    def __init__(self, board: Board, sheet: Sheet) -> None:
        self._board, self._lattice = board, sheet.lattice
        self._lawn = _count(board, "grass") > _count(board, "floor")
        self._looks = {symbol: terrain.look for symbol, terrain in board.legend.items()}
        self._rows, self._hilly = board.layout.rows, bool(board.layout.elevation)

    def likeness(self, x: int, y: int) -> Hashable:
        """Cells of one likeness have one tile. For most it is much quicker to find than that."""
        symbol = self._rows[y][x]
        look = self._looks[symbol]
        if self._hilly or look in _KIN:
            return self.tile(Cell(x, y))
        return symbol, x & 1, y & 1, look in _VARIED and _variant(x, y)

    def tile(self, cell: Cell) -> Tile:
        terrain = self._board.terrain(cell)
        look = terrain.look
        base = _BASES[look] if look in _BASES else _base(self._board, cell, look, self._lawn)
        variant = _variant(*cell) if look in _VARIED else 0
        return Tile(look, base, terrain.cost, variant, *self._sides(cell, look))

    def _sides(self, cell: Cell, look: Look) -> tuple[int, int, int]:
        """The tile's `joined`, `shaded` and `brinks`."""
        joined = shaded = brinks = 0
        board, kin = self._board, _KIN.get(look, ())
        for bit, (dx, dy) in enumerate(self._lattice.offsets(*cell)):
            x, y = cell.x + dx, cell.y + dy
            if not (0 <= x < board.width and 0 <= y < board.height):
                joined |= (look in ("void", "water", "road")) << bit
                continue
            beyond = self._looks[self._rows[y][x]]
            joined |= (beyond in kin) << bit
            if self._hilly and look not in SOLID and beyond not in SOLID:
                rise = board.elevation(Cell(x, y)) - board.elevation(cell)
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
