"""What each kind of terrain looks like: one cell, in the ground's colours."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bot.render.cache import TILES
from bot.render.lattice import Lattice, between, regular, scaled, turned
from bot.render.palette import Pixels, Soil
from bot.render.sprite import Pen
from engine.board.grid import Point
from engine.board.terrain import Look


class Tile(NamedTuple):
    """All that decides a cell's pixels. A set of sides is a bit for each of the lattice's."""

    look: Look
    base: Soil
    cost: int = 0
    variant: int = 0
    joined: int = 0
    """Sides past which the same thing goes on."""
    shaded: int = 0
    """Sides under higher ground."""
    brinks: int = 0
    """Sides above lower ground."""


SOLID: frozenset[Look] = frozenset({"wall", "void"})
"""Looks that read as one mass, with no grid lines across them."""
_RIMS: dict[Look, tuple[tuple[Soil, float], ...]] = {
    "wall": ((Soil.WALL_LIGHT, 0.17), (Soil.OUTLINE, 0.09)),
    "void": ((Soil.STAR, 0.16), (Soil.OUTLINE, 0.06)),
    "closed": ((Soil.JOINT, 0.1),),
    "water": ((Soil.FOAM, 0.2), (Soil.DEEP, 0.08)),
    "spring": ((Soil.STONE_LIGHT, 0.3), (Soil.JOINT, 0.08)),
    "road": ((Soil.PEBBLE, 0.1),),
}


@TILES.keep
def tile_pixels(lattice: Lattice, tile: Tile) -> Pixels:
    pen = lattice.pen("L")
    pen.fill(tile.base)
    _edge(pen, lattice, tile.shaded, Soil.SHADOW, 0.3)
    if texture := _TEXTURES.get(tile.look):
        texture(pen, tile)
    if tile.look not in SOLID:
        pen.stencil(lattice.border, _grid_colour(tile))
    if tile.look in ("fence", "glass"):
        _barrier(pen, lattice, tile)
    for soil, width in _RIMS.get(tile.look, ()):
        _edge(pen, lattice, ~tile.joined, soil, width)
    _edge(pen, lattice, tile.brinks, Soil.ROAD, 0.2)
    _edge(pen, lattice, tile.brinks, Soil.WOOD_DARK, 0.1)
    return np.asarray(pen.image())


def _grid_colour(tile: Tile) -> Soil:
    if tile.look == "door":
        return Soil.OUTLINE
    if tile.look in ("water", "spring"):
        return Soil.WATER if tile.base == Soil.DEEP else Soil.DEEP
    if tile.base in (Soil.RAISED_MORE, Soil.RAISED_MOST, Soil.RAISED):
        return Soil.PEBBLE
    return Soil.BLADE if tile.base in (Soil.GRASS, Soil.GRASS_ALT) else Soil.GRID


def _edge(pen: Pen, lattice: Lattice, sides: int, soil: Soil, width: float) -> None:
    for bit, side in enumerate(lattice.sides):
        if sides >> bit & 1:
            pen.line(side, width, soil)


def _scatter(tile: Tile, count: int) -> list[Point]:
    """Points spread around the cell, the same for the same tile."""
    chance = random.Random(tile.variant)
    ring = turned(regular(count), chance.uniform(0, 360))
    return [between((0, 0), point, chance.uniform(0.2, 0.37)) for point in ring]


def _rough(pen: Pen, tile: Tile) -> None:
    for i, (x, y) in enumerate(_scatter(tile, 3 + 2 * min(tile.cost, 4))):
        pen.polygon(scaled(turned(regular(5), 40 * i), 0.05 + 0.02 * (i % 3), x, y), Soil.PEBBLE)


def _grass(pen: Pen, tile: Tile) -> None:
    for x, y in _scatter(tile, 3)[: 2 + tile.variant % 2]:
        pen.line([(x - 0.06, y - 0.07), (x, y + 0.03), (x + 0.05, y - 0.1)], 0.035, Soil.BLADE)


def _road(pen: Pen, tile: Tile) -> None:
    for x, y in ((-0.22, -0.2), (0.16, -0.2), (-0.04, 0), (-0.22, 0.2), (0.2, 0.2)):
        pen.line([(x - 0.07, y), (x + 0.07, y)], 0.07, Soil.RAISED)


def _wall(pen: Pen, tile: Tile) -> None:
    for course in range(-3, 3):
        top = course / 4
        pen.line([(-1, top), (1, top)], 0.03, Soil.JOINT)
        for x in (-0.375, 0.125) if course % 2 else (-0.125, 0.375):
            pen.line([(x, top), (x, top + 0.25)], 0.03, Soil.JOINT)


def _closed(pen: Pen, tile: Tile) -> None:
    for width, soil in ((0.14, Soil.OUTLINE), (0.08, Soil.STONE)):
        for sign in (1, -1):
            pen.line([(-0.26, -0.26 * sign), (0.26, 0.26 * sign)], width, soil)


def _water(pen: Pen, tile: Tile) -> None:
    for x, y in ((-0.12, -0.17), (0.1, 0.19)):
        wave = [(x + 0.07 * i, y + (0.03 if i % 2 else -0.03)) for i in range(-3, 4)]
        pen.line(wave, 0.04, Soil.FOAM)


def _spring(pen: Pen, tile: Tile) -> None:
    for radius in (0.3, 0.17):
        pen.loop(regular(20, radius), 0.04, Soil.FOAM)
    pen.disc(0, 0, 0.06, Soil.FOAM)


def _void(pen: Pen, tile: Tile) -> None:
    for i, (x, y) in enumerate(_scatter(tile, 3)):
        pen.disc(x, y, 0.012 + 0.008 * i, Soil.STAR)


def _door(pen: Pen, tile: Tile) -> None:
    pen.box(-0.42, -0.44, 0.42, 0.44, Soil.OUTLINE)
    pen.box(-0.36, -0.38, 0.36, 0.44, Soil.WOOD)
    for x in (-0.18, 0, 0.18):
        pen.line([(x, -0.38), (x, 0.44)], 0.025, Soil.WOOD_DARK)
    for y in (-0.22, 0.28):
        pen.box(-0.36, y - 0.03, 0.36, y + 0.03, Soil.WOOD_DARK)
    pen.disc(0.22, 0.04, 0.07, Soil.OUTLINE)


def _open_door(pen: Pen, tile: Tile) -> None:
    pen.line([(-0.38, 0.42), (-0.38, -0.4), (0.38, -0.4), (0.38, 0.42)], 0.08, Soil.WOOD_DARK)
    leaf = [(-0.35, -0.36), (-0.1, -0.22), (-0.1, 0.3), (-0.35, 0.42)]
    pen.shape(leaf, Soil.WOOD, Soil.WOOD_DARK, 0.03)


def _forest(pen: Pen, tile: Tile) -> None:
    lean = 1 if tile.variant % 2 else -1
    for x, y, size in ((0.17 * lean, -0.12, 0.28), (-0.13 * lean, 0.07, 0.34)):
        pen.box(x - 0.035, y, x + 0.035, y + size, Soil.WOOD_DARK)
        half = [(0, -1), (0.5, -0.15), (0.28, -0.15), (0.72, 0.65), (0, 0.65)]
        pen.polygon(scaled(half, size, x, y), Soil.LEAF)
        pen.polygon(scaled([(-px, py) for px, py in half], size, x, y), Soil.LEAF_LIGHT)


def _low(pen: Pen, tile: Tile) -> None:
    rock = [(-0.36, 0.26), (-0.28, -0.04), (-0.05, -0.16), (0.24, -0.08), (0.36, 0.26)]
    pen.shape(rock, Soil.STONE, Soil.OUTLINE, 0.03)
    pen.polygon([*rock[1:4], (0, 0.06)], Soil.STONE_LIGHT)


def _high(pen: Pen, tile: Tile) -> None:
    pen.shape(turned(regular(8, 0.42), 22.5), Soil.WALL, Soil.OUTLINE, 0.04)
    pen.polygon(scaled(turned(regular(8), 22.5), 0.3, -0.02, -0.05), Soil.STONE)
    pen.polygon(scaled(turned(regular(8), 22.5), 0.19, -0.04, -0.08), Soil.STONE_LIGHT)


def _sword(pen: Pen, tile: Tile) -> None:
    pen.disc(0, 0, 0.47, Soil.WALL)
    blade = [(-0.09, -0.16), (0.09, -0.16), (0.09, 0.28), (0, 0.43), (-0.09, 0.28)]
    pen.shape(blade, Soil.STONE_LIGHT, Soil.OUTLINE, 0.03)
    pen.line([(0, -0.16), (0, 0.3)], 0.02, Soil.STONE)
    for width, soil in ((0.13, Soil.OUTLINE), (0.08, Soil.WOOD)):
        pen.line([(0, -0.4), (0, -0.18)], width, soil)
        pen.line([(-0.22, -0.18), (0.22, -0.18)], width, soil)


def _barrier(pen: Pen, lattice: Lattice, tile: Tile) -> None:
    """A fence or a pane runs from the cell's middle to each neighbour of its kind."""
    ends = [between(*side, 0.5) for i, side in enumerate(lattice.sides) if tile.joined >> i & 1]
    if len(ends) < 2:
        x, y = ends[0] if ends else (0.5, 0)
        ends = [(x, y), (-x, -y)]
    fence = tile.look == "fence"
    layers = ((Soil.WOOD_DARK, 0.17), (Soil.WOOD, 0.09))
    for soil, width in layers if fence else ((Soil.DEEP, 0.4), (Soil.GLASS, 0.3)):
        for end in ends:
            pen.line([(0, 0), between((0, 0), end, 1.3)], width, soil)
    for x, y in (between((0, 0), end, 0.5) for end in ends):
        if fence:
            pen.disc(x, y, 0.14, Soil.WOOD_DARK)
            pen.disc(x, y, 0.08, Soil.WOOD)
        else:
            pen.line([(x - 0.07, y + 0.07), (x + 0.07, y - 0.07)], 0.04, Soil.WATER)


_TEXTURES: dict[Look, Callable[[Pen, Tile], None]] = {
    "rough": _rough,
    "grass": _grass,
    "road": _road,
    "wall": _wall,
    "closed": _closed,
    "water": _water,
    "spring": _spring,
    "void": _void,
    "door": _door,
    "open_door": _open_door,
    "forest": _forest,
    "low": _low,
    "high": _high,
    "sword": _sword,
}
