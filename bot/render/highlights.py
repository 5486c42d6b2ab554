"""Areas of cells: each kind has a tint, an outline and a mark, so that it reads without colour."""

import math
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import Lattice, between, regular, scaled, turned
from bot.render.palette import BANK, BLACK, TINT_BANKS, WHITE, Colour, Pixels, Tint, mix, rgb
from bot.render.sprite import Pen, Spot, Sprite, Stamp, flattened
from bot.scene import Cells, Overlay
from engine.board.cell import Cell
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
_FAMILIES = (("step", "walk", "run"), _BANDS)
_UNBROKEN = ("threat", *_FAMILIES[0])
_HATCHED = ("threat", "zones", "rear")
_ALERTS = ("provoking", "falls")


def areas_of(overlay: Overlay) -> list[Area]:
    """Those in use. Where two share a cell, the earlier one tints it."""
    bands = dict(zip(_BANDS, overlay.bands, strict=False))
    cells = (bands.get(name, ()) if name in _BANDS else getattr(overlay, name) for name in _FIELDS)
    return [area for area in map(Area, _FIELDS.values(), cells) if area.cells]


def warnings(lattice: Lattice, cells: Iterable[Cell], taken: Set[Cell]) -> list[Cell]:
    """One cell for each connected stretch: the free one nearest to its middle."""
    found, left = [], set(cells)
    while left:
        left.remove(first := min(left))
        stretch = [first]
        for x, y in stretch:
            joined = left.intersection(Cell(x + dx, y + dy) for dx, dy in lattice.offsets(x, y))
            left -= joined
            stretch += joined
        middle = [sum(parts) / len(stretch) for parts in zip(*stretch, strict=True)]
        found.append(min((cell in taken, math.dist(cell, middle), cell) for cell in stretch)[2])
    return found


def legend_key(name: str, options: Options) -> str:
    """The locale key for a kind of highlight, by the table's own name for the rule."""
    renamed = name == "provoking" and options.opportunity_attacks
    return f"picture.legend.{'opportunity' if renamed else name}"


def banks_of(tints: Iterable[Tint | None]) -> dict[Tint, int]:
    """The palette's bank for each tint. Any beyond its four show by outline and mark alone."""
    return {tint: bank for bank, tint in enumerate([*filter(None, tints)][:TINT_BANKS], 1)}


def tint(canvas: Pixels, lattice: Lattice, bank: int, spots: Iterable[Spot]) -> None:
    """Each cell must be plain ground, wholly on the canvas."""
    shift, (width, height) = lattice.mask * np.uint8(bank * BANK), lattice.box
    for x, y in spots:
        top, left = y - height // 2, x - width // 2
        canvas[top : top + height, left : left + width] += shift


def tint_areas(
    canvas: Pixels,
    lattice: Lattice,
    areas: list[Area],
    spots: dict[Cell, Spot],
    banks: dict[Tint, int],
) -> None:
    plain = dict(spots)
    for style, cells in areas:
        if style.tint in banks:
            tint(canvas, lattice, banks[style.tint], [plain.pop(c) for c in cells if c in plain])


def marks(
    lattice: Lattice, areas: list[Area], spots: dict[Cell, Spot], busy: set[Cell]
) -> Iterator[Stamp]:
    """Hatching adds up. Otherwise a cell has one mark, and only an alert if it is `busy`."""
    marked: set[Cell] = set()
    for style, cells in sorted(areas, key=lambda area: _layer(area.style)):
        free = [cell for cell in cells if cell in spots and cell not in marked]
        if style.name == "provoking":
            free = warnings(lattice, free, busy)
        if style.name not in _HATCHED:
            free = [cell for cell in free if style.name in _ALERTS or cell not in busy]
            marked.update(free)
        sprite = mark_sprite(lattice, style)
        yield from (Stamp(sprite, *spots[cell]) for cell in free)


def _layer(style: Style) -> int:
    return 0 if style.name in _HATCHED else 1 if style.name in _ALERTS else 2


def outlines(
    lattice: Lattice,
    areas: list[Area],
    spots: dict[Cell, Spot],
    own: Cells = (),
    taken: Set[Cell] = frozenset(),
) -> Iterator[Stamp]:
    """Ranges nest around their unit's `own` cells, so each is outlined on its outside only.

    Nor is a threat or a range outlined around the `taken` cells in its midst: a box around a
    token would look like a mark on it.
    """
    for i, (style, cells) in reversed(list(enumerate(areas))):
        inside = set(cells)
        for family in _FAMILIES:
            if style.name in family:
                inside.update(own, *(area.cells for area in areas[:i] if area.style.name in family))
        if style.name in _UNBROKEN:
            inside |= _enclosed(lattice, taken, inside.union(taken))
        for cell in (*cells, *inside.intersection(own)):
            if spot := spots.get(cell):
                x, y = cell
                open_sides = [(x + dx, y + dy) not in inside for dx, dy in lattice.offsets(x, y)]
                if True in open_sides:
                    yield Stamp(_outline(lattice, style.name, tuple(open_sides)), *spot)


def _enclosed(lattice: Lattice, cells: Set[Cell], within: Set[Cell]) -> set[Cell]:
    return {
        cell
        for cell in cells
        if all((cell.x + dx, cell.y + dy) in within for dx, dy in lattice.offsets(*cell))
    }


@SPRITES.keep
def mark_sprite(lattice: Lattice, style: Style) -> Sprite:
    pen = lattice.pen()
    style.mark(pen, style.colour)
    return Sprite(Image.fromarray(np.asarray(pen.image()) * lattice.mask[..., None]))


@SPRITES.keep
def _outline(lattice: Lattice, name: str, open_sides: tuple[bool, ...]) -> Sprite:
    """Its casing stops square where it runs on into another cell's, which it would cut."""
    style, pen = _FIELDS[name], Pen(lattice.size, 1.4, 1.4)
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
def swatch(lattice: Lattice, style: Style) -> Sprite:
    """The mark and the outline of a cell by itself."""
    outline = _outline(lattice, style.name, (True,) * len(lattice.sides))
    return flattened([Stamp(mark_sprite(lattice, style), 0, 0), Stamp(outline, 0, 0)])
