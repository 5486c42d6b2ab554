"""Puts a picture together, layer by layer."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from PIL import Image

from bot.render import fixtures, highlights
from bot.render.coordinates import point_at
from bot.render.fog import Fog
from bot.render.ground import ground_of
from bot.render.highlights import Area
from bot.render.layout import Sheet
from bot.render.legend import Entry, Legend
from bot.render.locator import Locator
from bot.render.notes import Notes
from bot.render.palette import Pixels, Tint, palette, see_through
from bot.render.photos import Images, backdrop
from bot.render.pieces import occupied
from bot.render.sprite import Spot, Stamp
from bot.render.strip import Strip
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
    board, cast, fog = scene.battle.board, Cast(scene, sheet, images), Fog(scene, sheet)
    areas = highlights.areas_of(scene.overlay)
    spots = {c: sheet.centre(c) for area in areas for c in area.cells if sheet.window.holds(c)}
    areas = [area for area in areas if not spots.keys().isdisjoint(area.cells)]
    banks = highlights.banks_of([*fog.tints, *(area.style.tint for area in areas)])
    photo = backdrop(board, sheet, images, fogged=fog.covers)
    locator, notes = Locator(scene, sheet), Notes(cast, fog)
    strip = Strip(cast, images, locator.size[0])
    entries = [*_swatches(cast, areas, fog), *notes.entries(), *cast.entries(strip.badges)]
    lead = (title, cast.words("picture.more", count=strip.others) if strip.others else "")
    entries[:0] = (Entry((), text) for text in lead if text)
    legend = Legend(sheet, entries, strip.bottom, locator.size)

    ground = ground_of(board, sheet, feet=scene.battle.options.cell_length.endswith("ft"))
    canvas = ground.painted(sheet.height + legend.height)
    highlights.tint_areas(canvas, sheet.lattice, areas, spots, banks)
    fog.paint(canvas, banks)
    legend.paint_swatches(canvas, banks)
    locator.paint(canvas)
    stamps = chain(
        _flat_stamps(cast, fog, notes, areas, spots, ground.figures),
        fixtures.edges(board, sheet, fog, thin=photo is not None),
        notes.labels(),
        point_at(canvas, sheet, cast.current.unit.at) if cast.current else [],
        cast.stamps(),
        strip.stamps(),
        legend.stamps(),
        locator.stamps(),
    )
    if photo is None and not any(like.portrait.image for like in cast.likenesses.values()):
        for sprite, x, y in stamps:
            sprite.press(canvas, x, y)
        return Indexed(canvas, palette(scene.theme, tuple(banks)))
    image = _in_full_colour(canvas, sheet, tuple(banks), photo)
    for sprite, x, y in stamps:
        sprite.paste(image, x, y)
    return FullColour(image, photo is not None)


def _swatches(cast: Cast, areas: list[Area], fog: Fog) -> Iterator[Entry]:
    for style, _ in sorted(areas, key=lambda area: area.style.name == "provoking"):
        yield Entry(style, cast.words(highlights.legend_key(style.name, cast.scene.battle.options)))
    for name, tint in fog.legend():
        yield Entry(tint, cast.words(f"picture.legend.{name}"))


def _flat_stamps(
    cast: Cast,
    fog: Fog,
    notes: Notes,
    areas: list[Area],
    spots: dict[Cell, Spot],
    figures: dict[Cell, Stamp],
) -> Iterator[Stamp]:
    """All that lies flat on the tinted ground."""
    sheet, overlay, taken = cast.sheet, cast.scene.overlay, occupied(cast.pieces)
    yield from notes.places()
    covered = taken | notes.cells
    if fog.covers:
        figures = {cell: stamp for cell, stamp in figures.items() if fog.shows(cell)}
    yield from highlights.marks(sheet.lattice, areas, spots, covered.union(figures))
    warned = highlights.warnings(sheet.lattice, overlay.provoking, covered.union(figures))
    covered.update(overlay.falls, warned)
    yield from (stamp for cell, stamp in figures.items() if cell not in covered)
    own = tuple(filter(sheet.window.holds, cast.focus.cells)) if cast.focus else ()
    spots = spots | {cell: sheet.centre(cell) for cell in own}
    yield from highlights.outlines(sheet.lattice, areas, spots, own, taken)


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
