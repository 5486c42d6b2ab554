"""A grid at a size in whole pixels, so that every cell has the same outline."""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.render.palette import Pixels
from bot.render.sprite import Pen, Spot
from engine.board.cell import Cell
from engine.board.grid import GRIDS, GridKind, Offset, Point


class Side(NamedTuple):
    """A side of a cell: its ends, clockwise, in cell spacings from the cell's centre."""

    start: Point
    end: Point


class Lattice:
    """`size` is the even number of pixels between the centres of neighbours."""

    def __init__(self, kind: GridKind, size: int) -> None:
        self.kind, self.size = kind, size
        grid = GRIDS[kind]
        directions = [d for d in grid.directions if d not in grid.diagonals]
        pitch, across = round(size * math.sqrt(3) / 2), 2 * math.ceil(size / math.sqrt(3)) + 2
        self.pitch = {"hex_flat": (pitch, size), "hex_pointy": (size, pitch)}.get(kind, (size,) * 2)
        self.box = {"hex_flat": (across, size), "hex_pointy": (size, across)}.get(kind, (size,) * 2)
        half = math.pi / len(directions)
        headings = [math.radians(grid.heading(direction)) for direction in directions]
        reach = 0.5 / math.cos(half)
        self.sides = [Side(polar(h - half, reach), polar(h + half, reach)) for h in headings]
        self.corners = [side.start for side in self.sides]
        self._offsets = [
            [(x - odd, y - odd) for x, y in (grid.step(Cell(odd, odd), d) for d in directions)]
            for odd in (0, 1)
        ]

    def offsets(self, x: int, y: int) -> list[Offset]:
        """To the cell across each side."""
        return self._offsets[(x if self.kind == "hex_flat" else y) & 1]

    def centre(self, x: int, y: int) -> Spot:
        left, top = x * self.pitch[0], y * self.pitch[1]
        if self.kind == "hex_flat":
            return left, top + (x & 1) * self.size // 2
        if self.kind == "hex_pointy":
            return left + (y & 1) * self.size // 2, top
        return left, top

    @cached_property
    def mask(self) -> Pixels:
        """1 on the pixels of `box` that are nearer to its centre than to any other cell's."""
        width, height = self.box
        # The uneven nudge breaks ties, so that neighbours neither overlap nor leave a gap.
        xs, ys = np.arange(width) - width / 2 + 0.501, np.arange(height) - height / 2 + 0.5003
        inside = np.ones((height, width), bool)
        for dx, dy in (self.centre(*offset) for offset in self.offsets(0, 0)):
            inside &= 2 * (xs * dx + ys[:, None] * dy) < dx * dx + dy * dy
        return inside.astype(np.uint8)

    @cached_property
    def border(self) -> Image.Image:
        """The outermost pixels of `mask`. Small cells have them on their upper left only."""
        padded = np.pad(self.mask, 1)
        inner = padded[:-2, 1:-1] & padded[1:-1, :-2]
        if self.size >= 40:
            inner &= padded[2:, 1:-1] & padded[1:-1, 2:]
        return Image.fromarray(self.mask > inner)

    def pen(self, mode: str = "RGBA") -> Pen:
        return Pen(self.size, self.box[0] / self.size, self.box[1] / self.size, mode)


@lru_cache(maxsize=256)
def lattice_of(kind: GridKind, size: int) -> Lattice:
    """Equal lattices are one object, which lets it be a quick cache key."""
    return Lattice(kind, size)


def polar(radians: float, length: float) -> Point:
    """Clockwise from north."""
    return length * math.sin(radians), -length * math.cos(radians)


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def scaled(points: list[Point], factor: float, x: float = 0, y: float = 0) -> list[Point]:
    return [(x + px * factor, y + py * factor) for px, py in points]


def turned(points: list[Point], degrees: float) -> list[Point]:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in points]


def regular(corners: int, radius: float = 1) -> list[Point]:
    return [polar(2 * math.pi * i / corners, radius) for i in range(corners)]
