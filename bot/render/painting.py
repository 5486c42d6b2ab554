"""Puts a picture together, layer by layer."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from PIL import Image

from bot.render import fixtures, highlights
from bot.render.coordinates import point_at
from bot.render.ground import ground_of
from bot.render.highlights import Area
from bot.render.layout import Sheet
from bot.render.legend import Entry, Legend
from bot.render.locator import Locator
from bot.render.palette import Pixels, Tint, palette, see_through
from bot.render.photos import Images, backdrop, portrait_of
from bot.render.pieces import occupied
from bot.render.sprite import Spot, Stamp
from bot.render.teams import liveries_of
from bot.render.units import Cast
from bot.scene import Scene
from engine.board.cell import Cell


class Indexed(NamedTuple):
    pixels: Pixels
    palette: bytes

    def image(self) -> Image.Image:
        image = Image.fromarray(self.pixels)
        image.putpalette(self.palette)
        return image


class FullColour(NamedTuple):
    """What a picture with portraits or a background needs."""

    canvas: Image.Image
    photographic: bool

    def image(self) -> Image.Image:
        return self.canvas


def paint(scene: Scene, sheet: Sheet, images: Images, title: str = "") -> Indexed | FullColour:
    board, cast = scene.battle.board, Cast(scene, sheet)
    areas = highlights.areas_of(scene.overlay)
    spots = {c: sheet.centre(c) for area in areas for c in area.cells if sheet.window.holds(c)}
    areas = [area for area in areas if not spots.keys().isdisjoint(area.cells)]
    banks = highlights.banks_of(areas)
    locator = Locator(scene.battle, sheet)
    keys = {style: highlights.legend_key(style.name, scene.battle.options) for style, _ in areas}
    swatches = (Entry(style, cast.words(key)) for style, key in keys.items())
    entries = [*cast.headings(), *swatches, *cast.entries()]
    legend = Legend(sheet, [Entry((), title), *entries] if title else entries, locator.size)

    ground = ground_of(board, sheet)
    canvas = ground.painted(sheet.height + legend.height)
    highlights.tint_areas(canvas, sheet.lattice, areas, spots)
    legend.paint_swatches(canvas, banks)
    locator.paint(canvas)
    flat = _flat_stamps(cast, areas, spots, ground.figures)
    pointers = point_at(canvas, sheet, cast.current.unit.at) if cast.current else []
    stamps = chain(flat, pointers, cast.stamps(images), legend.stamps(), locator.stamps())

    tints, photo = highlights.tints_of(banks), backdrop(board, sheet, images)
    if photo is None and not any(portrait_of(p.unit, images).image for p in cast.pieces.values()):
        for sprite, x, y in stamps:
            sprite.press(canvas, x, y)
        return Indexed(canvas, palette(scene.theme, tints))
    image = _in_full_colour(canvas, sheet, tints, photo)
    for sprite, x, y in stamps:
        sprite.paste(image, x, y)
    return FullColour(image, photo is not None)


def _flat_stamps(
    cast: Cast, areas: list[Area], spots: dict[Cell, Spot], figures: dict[Cell, Stamp]
) -> Iterator[Stamp]:
    """All that lies between the tinted ground and the units."""
    battle, sheet = cast.scene.battle, cast.sheet
    covered, liveries = occupied(cast.pieces), liveries_of(battle)
    bases = {base.at: liveries[base.team] for base in battle.bases if sheet.window.holds(base.at)}
    for cell, livery in bases.items():
        yield Stamp(fixtures.base(sheet.lattice, livery), *sheet.centre(cell))
    covered.update(bases)
    yield from highlights.marks(sheet.lattice, areas, spots, covered.union(figures))
    covered.update(cast.scene.overlay.provoking, cast.scene.overlay.falls)
    yield from (stamp for cell, stamp in figures.items() if cell not in covered)
    own = tuple(filter(sheet.window.holds, cast.focus.cells)) if cast.focus else ()
    spots = spots | {cell: sheet.centre(cell) for cell in own}
    yield from highlights.outlines(sheet.lattice, areas, spots, own, occupied(cast.pieces))
    yield from fixtures.edges(battle.board, sheet)


def _in_full_colour(
    canvas: Pixels, sheet: Sheet, tints: tuple[Tint, ...], photo: Image.Image | None
) -> Image.Image:
    image = Indexed(canvas, palette(sheet.theme, tints)).image().convert("RGB")
    if photo is not None:
        film = Image.fromarray(canvas[: sheet.height])
        film.putpalette(see_through(sheet.theme, tints), "RGBA")
        film = film.convert("RGBA")
        image.paste(photo)
        image.paste(film, mask=film)
    return image
