"""Areas of cells: each kind has a tint, an outline and a mark, so that it reads without colour."""

from collections.abc import Callable, Iterable, Set
from itertools import compress, filterfalse
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import Lattice, between, regular, scaled, turned
from bot.render.palette import BLACK, TINT_BANKS, WHITE, Colour, Pixels, Tint, mix, rgb
from bot.render.plot import Place, Plot, Region
from bot.render.sprite import Pen, Sprite, Stamp, flattened
from bot.scene import Cells, Overlay
from engine.rules import Options

Mark = Callable[[Pen, Colour], None]
Dashes = tuple[tuple[float, float], ...]

_SOLID: Dashes = ((0, 1),)
_DASHED: Dashes = ((0, 0.24), (0.76, 1))
_BARRED: Dashes = ((0.25, 0.75),)
_DOTTED: Dashes = ((0.12, 0.2), (0.46, 0.54), (0.8, 0.88))


class Style(NamedTuple):
    name: str
    """Its key under `picture.legend` in the locales."""
    colour: Colour
    tint: Tint | None
    dashes: Dashes
    mark: Mark


class Area(NamedTuple):
    style: Style
    cells: Cells


def _dot(pen: Pen, colour: Colour) -> None:
    pen.disc(0, 0, 0.075, mix(colour, WHITE, 0.8))
    pen.disc(0, 0, 0.052, mix(colour, BLACK, 0.45))


def _ring(pen: Pen, colour: Colour) -> None:
    pen.disc(0, 0, 0.085, mix(colour, BLACK, 0.45))
    pen.disc(0, 0, 0.052, colour)


def _diamond(pen: Pen, colour: Colour) -> None:
    pen.shape(regular(4, 0.11), colour, mix(colour, BLACK, 0.7), 0.045)


def _warning(pen: Pen, colour: Colour) -> None:
    pen.shape(scaled(regular(3), 0.28, 0, 0.05), colour, WHITE, 0.04)
    pen.line([(0, -0.09), (0, 0.03)], 0.06, WHITE)
    pen.disc(0, 0.115, 0.035, WHITE)


def _drop(pen: Pen, colour: Colour) -> None:
    half = [(0.08, -0.24), (0.08, 0), (0.22, 0), (0, 0.26)]
    pen.shape([*half, *((-x, y) for x, y in reversed(half))], colour, WHITE, 0.04)


def _spark(pen: Pen, colour: Colour) -> None:
    star = [between((0, 0), point, 0.06 if i % 2 else 0.17) for i, point in enumerate(regular(8))]
    pen.shape(star, mix(colour, WHITE, 0.8), mix(colour, BLACK, 0.45), 0.025)


def _pips(count: int) -> Mark:
    """As on a die."""
    points = turned(regular(count, 0.1), 45 * (count != 3)) if count > 1 else [(0.0, 0.0)]

    radius = 0.035 if count > 1 else 0.08

    def mark(pen: Pen, colour: Colour) -> None:
        for x, y in points:
            pen.disc(x, y, radius + 0.03, mix(colour, BLACK, 0.45))
            pen.disc(x, y, radius, mix(colour, WHITE, 0.55))

    return mark


def _hatch(slope: int) -> Mark:
    def mark(pen: Pen, colour: Colour) -> None:
        for y in (i / (2 if slope else 3) + 0.25 * slope for i in range(-3, 4)):
            pen.line([(-1, y - slope), (1, y + slope)], 0.025, colour)

    return mark


_VIOLET = mix(palette.PURPLE, WHITE, 0.3)
_FIELDS = {
    "area": Style("area", palette.ORANGE, Tint(rgb("ff8a2a"), 0.26), _SOLID, _spark),
    "provoking": Style("provoking", palette.RED, Tint(rgb("ff6a5a"), 0.3), _DOTTED, _warning),
    "step": Style("step", palette.CYAN, Tint(rgb("ffffff"), 0.4), _DOTTED, _diamond),
    "walk": Style("walk", palette.MINT, Tint(rgb("9cffee"), 0.36), _SOLID, _dot),
    "run": Style("run", palette.GOLD, Tint(rgb("ffe45c"), 0.3), _DASHED, _ring),
    **{
        f"band{i}": Style(f"band{i}", palette.PINK, tint, dashes, _pips(i))
        for i, tint, dashes in (
            (1, Tint(rgb("ffc4ec"), 0.3), _SOLID),
            (2, Tint(rgb("ffc4ec"), 0.15), _DASHED),
            (3, None, _BARRED),
            (4, None, _DOTTED),
        )
    },
    "threat": Style("threat", palette.RED, Tint(rgb("ff8a78"), 0.22), _SOLID, _hatch(-1)),
    "zones": Style("zones", _VIOLET, Tint(rgb("c79bff"), 0.25), _DOTTED, _hatch(1)),
    "rear": Style("rear", palette.ORANGE, Tint(rgb("ffb060"), 0.25), _DOTTED, _hatch(0)),
    "falls": Style("falls", palette.PURPLE, Tint(palette.PURPLE, 0.2), _DASHED, _drop),
}
_BANDS = tuple(f"band{i}" for i in range(1, 5))
_RANGES = ("step", "walk", "run")
_FAMILY = {name: family for family in (_RANGES, _BANDS) for name in family}
_UNBROKEN = ("threat", *_RANGES)
_HATCHED = ("threat", "zones", "rear")
_ALERTS = ("provoking", "falls")


def areas_of(overlay: Overlay) -> list[Area]:
    """Those in use. Where two share a cell, the earlier one tints it."""
    bands = dict(zip(_BANDS, overlay.bands, strict=False))
    return [
        Area(style, cells)
        for name, style in _FIELDS.items()
        if (cells := bands.get(name) if name in _BANDS else getattr(overlay, name))
    ]


def legend_key(name: str, options: Options) -> str:
    """The locale key for a kind of highlight, by the table's own name for the rule."""
    renamed = name == "provoking" and options.opportunity_attacks
    return f"picture.legend.{'opportunity' if renamed else name}"


def banks_of(tints: Iterable[Tint | None]) -> dict[Tint, int]:
    """The palette's bank for each tint. Any beyond its four show by outline and mark alone."""
    return {tint: bank for bank, tint in enumerate([*filter(None, tints)][:TINT_BANKS], 1)}


class _Laid(NamedTuple):
    style: Style
    shown: list[Place]
    region: Region
    """It takes in the cells just outside the window."""


class Highlights:
    """The areas as they lie in one picture's window."""

    def __init__(self, overlay: Overlay, plot: Plot) -> None:
        self.plot, self._areas, inside = plot, [], plot.shown
        for style, cells in areas_of(overlay):
            places = plot.places(cells)
            if shown := [place for place in places if inside[place]]:
                self._areas.append(_Laid(style, shown, plot.region(places)))
        self.styles = [area.style for area in self._areas]

    def washes(self, banks: dict[Tint, int]) -> Pixels:
        """By row and column, each cell's bank."""
        washes = tinted = 0
        for style, _, region in self._areas:
            if bank := style.tint and banks.get(style.tint):
                washes |= (region & ~tinted) * bank
                tinted |= region
        return self.plot.in_window(washes)

    def marks(self, busy: Set[Place]) -> tuple[list[Stamp], list[Place]]:
        """Hatching adds up. Otherwise a cell has one mark, and only an alert if it is `busy`.

        With them, where the alerts are.
        """
        plot, stamps = self.plot, []
        alerts: list[Place] = []
        closed = set(busy)
        for style, places, _ in sorted(self._areas, key=lambda area: _layer(area.style)):
            if style.name in _ALERTS:
                if style.name == "provoking":
                    places = [_middle(plot, part, busy) for part in plot.stretches(places)]
                places = [*filterfalse(set(alerts).__contains__, places)]
                alerts += places
                closed.update(places)
            elif style.name not in _HATCHED:
                places = [*filterfalse(closed.__contains__, places)]
                closed.update(places)
            stamps += plot.stamps(mark_sprite(plot.lattice, style.name), places)
        return stamps, alerts

    def outlines(self, own: list[Place], taken: list[Place]) -> list[Stamp]:
        """Ranges nest around their unit's `own` cells, so each is outlined on its outside only.

        Nor is a threat or a range outlined around the `taken` cells in its midst: a box around a
        token would look like a mark on it.
        """
        plot, stamps = self.plot, []
        xs, ys, every, tokens = plot.xs, plot.ys, plot.all_sides, plot.region(taken)
        for i, (style, places, inside) in reversed(list(enumerate(self._areas))):
            if family := _FAMILY.get(style.name):
                inside |= plot.region(own)
                for earlier in self._areas[:i]:
                    inside |= earlier.region if earlier.style.name in family else 0
            if style.name in _UNBROKEN:
                sides = plot.joined_sides(inside | tokens)
                inside |= plot.region([place for place in taken if sides[place] == every])
            sides, flags = plot.joined_sides(inside), plot.by_place(inside)
            places = [*places, *(place for place in own if flags[place])]
            edge = [place for place in places if sides[place] != every]
            kinds = {sides[place] for place in edge}
            sprites = {kind: _outline(plot.lattice, style.name, kind) for kind in kinds}
            stamps += [(sprites[sides[place]], xs[place], ys[place]) for place in edge]
        return stamps


def _layer(style: Style) -> int:
    return 0 if style.name in _HATCHED else 1 if style.name in _ALERTS else 2


def _middle(plot: Plot, stretch: list[Place], busy: Set[Place]) -> Place:
    """The free cell nearest to its middle, which has the stretch's one warning."""
    row, count = plot.row, len(stretch)
    down = sum([place // row for place in stretch])
    across = sum(stretch) - down * row
    x, y = round(across / count), round(down / count)
    free = set(stretch).difference(busy) or set(stretch)
    near = [(y + dy) * row + x + dx for dx in (-1, 0, 1) for dy in (-1, 0, 1)]

    def distance(place: Place) -> tuple[int, int, int]:
        y, x = divmod(place, row)
        return (x * count - across) ** 2 + (y * count - down) ** 2, x, y

    # If the middle cell is free, only those around it can be as near.
    return min(free.intersection(near) if y * row + x in free else free, key=distance)


@SPRITES.keep
def mark_sprite(lattice: Lattice, name: str) -> Sprite:
    style, pen = _FIELDS[name], lattice.pen()
    style.mark(pen, style.colour)
    return Sprite(Image.fromarray(np.asarray(pen.image()) * lattice.mask[..., None]))


@SPRITES.keep
def _outline(lattice: Lattice, name: str, joined: int) -> Sprite:
    """Its casing stops square where it runs on into another cell's, which it would cut."""
    style, pen = _FIELDS[name], Pen(lattice.size, 1.4, 1.4)
    open_sides = [not joined >> side & 1 for side in range(len(lattice.sides))]
    width, dark = 0.05 if style.dashes is _DOTTED else 0.075, mix(style.colour, BLACK, 0.7)
    dashes = [
        (between(*side, first), between(*side, last), first > 0 or open_sides[i - 1], last < 1)
        for i, side in enumerate(lattice.sides)
        for first, last in style.dashes
        if open_sides[i]
    ]
    for start, end, *rounded in dashes:
        pen.plank(start, end, width + 0.06, dark)
        for x, y in compress((start, end), rounded):
            pen.disc(x, y, width / 2 + 0.03, dark)
    for start, end, *_ in dashes:
        pen.line([start, end], width, style.colour)
    return Sprite(pen.image(), dark)


@SPRITES.keep
def swatch(lattice: Lattice, name: str) -> Sprite:
    """The mark and the outline of a cell by itself."""
    return flattened([(mark_sprite(lattice, name), 0, 0), (_outline(lattice, name, 0), 0, 0)])
