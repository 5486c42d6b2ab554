"""A window's cells by number, so that sets of them can be worked on all at once."""

from collections.abc import Iterable

import numpy as np

from bot.render.cache import GROUNDS
from bot.render.layout import Sheet
from bot.render.palette import Pixels
from bot.render.sprite import Sprite, Stamp

Place = int
"""A cell's number in a plot."""
Region = int
"""A set of places, as a byte of 0 or 1 for each. `|` joins two, and a shift moves one."""

_RIM = 2
"""An outline depends on the cells next to the window, and on their neighbours if they are taken."""


class Plot:
    """The window and a rim around it, row by row."""

    def __init__(self, sheet: Sheet) -> None:
        self.lattice, (left, top, right, bottom) = sheet.lattice, sheet.window
        self._box = left - _RIM, top - _RIM, right + _RIM, bottom + _RIM
        self.row = right - left + 2 * _RIM
        ys, xs = np.mgrid[top - _RIM : bottom + _RIM, left - _RIM : right + _RIM].reshape(2, -1)
        self.count = len(xs)
        self.shown = ((left <= xs) & (xs < right) & (top <= ys) & (ys < bottom)).tobytes()
        """By place, whether it is in the window."""
        across, down = zip(
            *map(sheet.centre, zip(xs.tolist(), ys.tolist(), strict=True)), strict=True
        )
        self.xs, self.ys = _shared(across), _shared(down)
        """By place, the pixel at its centre."""
        odd = (xs if self.lattice.kind == "hex_flat" else ys) & (self.lattice.kind != "square")
        self._lanes = odd.astype(np.uint8).tobytes()
        self._steps = [
            [dy * self.row + dx for dx, dy in self.lattice.offsets(lane, lane)] for lane in (0, 1)
        ]
        self._shifts = [
            (8 * step, side, int.from_bytes((odd == lane).tobytes(), "little"))
            for lane in range(int(odd.max()) + 1)
            for side, step in enumerate(self._steps[lane])
        ]
        self.all_sides = 2 ** len(self.lattice.sides) - 1

    @property
    def nbytes(self) -> int:
        return (20 + len(self._shifts)) * self.count

    def places(self, cells: Iterable[tuple[int, int]]) -> list[Place]:
        """Of those that are in the plot."""
        (left, top, right, bottom), row = self._box, self.row
        first = top * row + left
        return [y * row + x - first for x, y in cells if left <= x < right and top <= y < bottom]

    def region(self, places: Iterable[Place]) -> Region:
        flags = bytearray(self.count)
        for place in places:
            flags[place] = 1
        return int.from_bytes(flags, "little")

    def by_place(self, region: Region) -> bytes:
        return region.to_bytes(self.count, "little")

    def in_window(self, region: Region) -> Pixels:
        """Its bytes, by row and column."""
        rimmed = np.frombuffer(self.by_place(region), np.uint8).reshape(-1, self.row)
        return rimmed[_RIM:-_RIM, _RIM:-_RIM]

    def joined_sides(self, region: Region) -> bytes:
        """By place, a bit for each side that has the region across it."""
        sides = 0
        for shift, side, lane in self._shifts:
            sides |= ((region >> shift if shift > 0 else region << -shift) & lane) << side
        return self.by_place(sides)

    def stretches(self, places: Iterable[Place]) -> list[list[Place]]:
        """The connected parts of these places of the window."""
        found, left, steps, lanes = [], set(places), self._steps, self._lanes
        while left:
            found.append(stretch := [left.pop()])
            for place in stretch:
                for step in steps[lanes[place]]:
                    if place + step in left:
                        left.remove(place + step)
                        stretch.append(place + step)
        return found

    def stamps(self, sprite: Sprite, places: Iterable[Place]) -> list[Stamp]:
        xs, ys = self.xs, self.ys
        return [(sprite, xs[place], ys[place]) for place in places]


plot_of = GROUNDS.keep(Plot)


def _shared(numbers: Iterable[int]) -> list[int]:
    """Equal numbers are one object, which takes a fifth of the memory."""
    known: dict[int, int] = {}
    return [known.setdefault(number, number) for number in numbers]
