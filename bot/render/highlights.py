"""Areas of cells: each kind has a tint, an outline and a mark, so that it reads without colour."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import Lattice, between, regular, scaled, turned
from bot.render.palette import BANK, BLACK, TINT_BANKS, WHITE, Colour, Pixels, Tint, mix, rgb
from bot.render.sprite import Pen, Spot, Sprite, Stamp
from bot.scene import Cells, Overlay
from engine.board.cell import Cell
from engine.rules import Options

Mark = Callable[[Pen, Colour], None]
Dashes = tuple[tuple[float, float], ...]

_SOLID: Dashes = ((0, 1),)
_DASHED: Dashes = ((0, 0.24), (0.76, 1))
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
    pen.disc(0, 0, 0.105, WHITE)
    pen.disc(0, 0, 0.075, mix(colour, BLACK, 0.45))


def _ring(pen: Pen, colour: Colour) -> None:
    pen.disc(0, 0, 0.11, mix(colour, BLACK, 0.7))
    pen.disc(0, 0, 0.06, colour)


def _diamond(pen: Pen, colour: Colour) -> None:
    pen.shape(regular(4, 0.16), colour, mix(colour, BLACK, 0.7), 0.045)


def _warning(pen: Pen, colour: Colour) -> None:
    pen.shape(scaled(regular(3), 0.26, 0, 0.05), colour, WHITE, 0.035)
    pen.line([(0, -0.09), (0, 0.03)], 0.06, WHITE)
    pen.disc(0, 0.115, 0.035, WHITE)


def _drop(pen: Pen, colour: Colour) -> None:
    half = [(0.08, -0.24), (0.08, 0), (0.22, 0), (0, 0.26)]
    pen.shape([*half, *((-x, y) for x, y in reversed(half))], colour, WHITE, 0.04)


def _pips(count: int) -> Mark:
    """As on a die."""
    points = turned(regular(count, 0.13), 45 * (count != 3)) if count > 1 else [(0.0, 0.0)]

    def mark(pen: Pen, colour: Colour) -> None:
        for x, y in points:
            pen.disc(x, y, 0.075, mix(colour, BLACK, 0.7))
            pen.disc(x, y, 0.045, WHITE)

    return mark


def _hatch(slope: int) -> Mark:
    def mark(pen: Pen, colour: Colour) -> None:
        for y in (i / (2 if slope else 3) + 0.25 * slope for i in range(-3, 4)):
            pen.line([(-1, y - slope), (1, y + slope)], 0.04, colour)

    return mark


_FIELDS = {
    "step": Style("step", palette.CYAN, Tint(rgb("ffffff"), 0.7), _DOTTED, _diamond),
    "walk": Style("walk", palette.MINT, Tint(rgb("86fbe6"), 0.7), _SOLID, _dot),
    "run": Style("run", palette.GOLD, Tint(rgb("ffe066"), 0.68), _DASHED, _ring),
    "threat": Style("threat", palette.RED, Tint(rgb("ff8a78"), 0.42), _SOLID, _hatch(-1)),
    "zones": Style("zones", palette.PURPLE, Tint(rgb("c79bff"), 0.45), _DOTTED, _hatch(1)),
    "rear": Style("rear", palette.ORANGE, Tint(rgb("ffb060"), 0.5), _DOTTED, _hatch(0)),
    "falls": Style("falls", palette.PURPLE, Tint(palette.PURPLE, 0.35), _DASHED, _drop),
    "provoking": Style("provoking", palette.RED, None, (), _warning),
}
_BANDS = tuple(
    Style(f"band{i}", palette.PINK, Tint(rgb("ffa8e4"), strength), dashes, _pips(i))
    for i, strength, dashes in (
        (1, 0.68, _SOLID),
        (2, 0.46, _DASHED),
        (3, 0.3, _DASHED),
        (4, 0.18, _DOTTED),
    )
)
_FAMILIES = (("step", "walk", "run"), tuple(style.name for style in _BANDS))
_HATCHED = ("threat", "zones", "rear")
_ALERTS = ("provoking", "falls")


def areas_of(overlay: Overlay) -> list[Area]:
    """Those in use. Where two share a cell, the earlier one tints it."""
    areas = [Area(style, getattr(overlay, name)) for name, style in _FIELDS.items()]
    areas[3:3] = (Area(*pair) for pair in zip(_BANDS, overlay.bands, strict=False))
    return [area for area in areas if area.cells]


def legend_key(name: str, options: Options) -> str:
    """The locale key for a kind of highlight, by the table's own name for the rule."""
    renamed = name == "provoking" and options.opportunity_attacks
    return f"picture.legend.{'opportunity' if renamed else name}"


def banks_of(areas: Iterable[Area]) -> dict[Style, int]:
    """The palette's bank for each tint. Any beyond its four show by outline and mark alone."""
    tinted = [area.style for area in areas if area.style.tint]
    return {style: bank for bank, style in enumerate(tinted[:TINT_BANKS], 1)}


def tints_of(banks: dict[Style, int]) -> tuple[Tint, ...]:
    return tuple(style.tint for style in banks if style.tint)


def tint(canvas: Pixels, lattice: Lattice, bank: int, spots: Iterable[Spot]) -> None:
    """Each cell must be plain ground, wholly on the canvas."""
    shift, (width, height) = lattice.mask * np.uint8(bank * BANK), lattice.box
    for x, y in spots:
        top, left = y - height // 2, x - width // 2
        canvas[top : top + height, left : left + width] += shift


def tint_areas(
    canvas: Pixels, lattice: Lattice, areas: list[Area], spots: dict[Cell, Spot]
) -> None:
    plain, banks = dict(spots), banks_of(areas)
    for style, cells in areas:
        if style in banks:
            tint(canvas, lattice, banks[style], [plain.pop(c) for c in cells if c in plain])


def marks(
    lattice: Lattice, areas: list[Area], spots: dict[Cell, Spot], busy: set[Cell]
) -> Iterator[Stamp]:
    """Hatching adds up. Otherwise a cell has one mark, and only an alert if it is `busy`."""
    marked: set[Cell] = set()
    for style, cells in sorted(areas, key=lambda area: _layer(area.style)):
        free = [cell for cell in cells if cell in spots and cell not in marked]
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

    Nor is a threat outlined around the `taken` cells in its midst, where its makers stand.
    """
    for i, (style, cells) in reversed(list(enumerate(areas))):
        if not style.dashes:
            continue
        inside = set(cells)
        if style.name == "threat":
            inside |= _enclosed(lattice, taken, inside.union(taken))
        for family in _FAMILIES:
            if style.name in family:
                inside.update(own, *(area.cells for area in areas[:i] if area.style.name in family))
        sides = [
            (side, spot)
            for cell in (*cells, *inside.intersection(own))
            if (spot := spots.get(cell))
            for side, (dx, dy) in enumerate(lattice.offsets(*cell))
            if (cell[0] + dx, cell[1] + dy) not in inside
        ]
        # All the casings go first, so that no joint is cut by its neighbour's.
        for casing in (True, False):
            sprites = {side: _side(lattice, style, side, casing) for side in dict(sides)}
            yield from (Stamp(sprites[side], *spot) for side, spot in sides)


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
def _side(lattice: Lattice, style: Style, side: int, casing: bool) -> Sprite:
    pen, (start, end) = Pen(lattice.size, 1.4, 1.4), lattice.sides[side]
    width, colour = (0.125, mix(style.colour, BLACK, 0.7)) if casing else (0.045, style.colour)
    for dash in style.dashes:
        pen.line([between(start, end, share) for share in dash], width, colour)
    return Sprite(pen.image(), colour)
