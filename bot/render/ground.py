"""The layer that stays from turn to turn: terrain inside a margin of coordinates."""

from collections.abc import Iterator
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
    patches: dict[Tile, Patch] = {}
    for cell, tile in _tiles(board, sheet):
        if tile not in patches:
            patches[tile] = tile_patch(sheet.lattice, tile)
        patches[tile].press(pixels, *sheet.centre(cell))
    for sprite, x, y in coordinates(sheet):
        sprite.press(pixels, x, y)
    pixels.flags.writeable = False
    return Ground(pixels, figures(board, sheet))


def _tiles(board: Board, sheet: Sheet) -> Iterator[tuple[Cell, Tile]]:
    lawn = _count(board, "grass") > _count(board, "floor")
    for cell in filter(board.__contains__, sheet.window.cells()):
        terrain = board.terrain(cell)
        look = terrain.look
        base = _BASES.get(look) or _base(board, cell, look, lawn)
        variant = (cell.x * 7 + cell.y * 13 + cell.x * cell.y // 3) % 4 if look in _VARIED else 0
        sides = _sides(board, sheet, cell, look) if look in _KIN or board.layout.elevation else ()
        yield cell, Tile(look, base, terrain.cost, variant, *sides)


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


def _sides(board: Board, sheet: Sheet, cell: Cell, look: Look) -> tuple[int, int, int]:
    """The tile's `joined`, `shaded` and `brinks`."""
    joined = shaded = brinks = 0
    kin, metres = _KIN.get(look, ()), board.elevation(cell)
    for bit, (dx, dy) in enumerate(sheet.lattice.offsets(*cell)):
        other = Cell(cell.x + dx, cell.y + dy)
        if other not in board:
            joined |= (look in ("void", "water", "road")) << bit
            continue
        beyond = board.terrain(other).look
        joined |= (beyond in kin) << bit
        if look not in SOLID and beyond not in SOLID:
            shaded |= (board.elevation(other) > metres) << bit
            brinks |= (board.elevation(other) < metres) << bit
    return joined, shaded, brinks
