"""Puts a picture together, layer by layer."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from PIL import Image

from bot.render import cameos, fixtures, highlights
from bot.render.canvas import Canvas
from bot.render.coordinates import margins, point_at
from bot.render.figures import figures
from bot.render.fog import Fog
from bot.render.ground import Ground, survey_of
from bot.render.highlights import Highlights, Style
from bot.render.layout import Sheet
from bot.render.legend import Entry, Legend
from bot.render.locator import Locator
from bot.render.notes import Notes
from bot.render.palette import Pixels, Tint, palette, see_through
from bot.render.photos import Images, backdrop
from bot.render.pieces import occupied
from bot.render.plot import plot_of
from bot.render.sprite import Placed, Spot, Sprite, Stamp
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
    """What a picture with a background needs."""

    canvas: Image.Image

    def image(self) -> Image.Image:
        return self.canvas


class Layers:
    """All that a picture is made of, from the lowest up. Nothing has been painted yet."""

    def __init__(self, scene: Scene, sheet: Sheet, images: Images, title: str = "") -> None:
        board, cast, fog = scene.battle.board, Cast(scene, sheet, images), Fog(scene, sheet)
        areas = Highlights(scene.overlay, plot_of(sheet))
        banks = highlights.banks_of([*fog.tints, *(style.tint for style in areas.styles)])
        self.sheet, self.tints = sheet, tuple(banks)
        self.photo = backdrop(board, sheet, images, fogged=fog.covers)
        self.plain = self.photo is None and not cast.has_portraits
        """Whether it has only the palette's own colours."""
        self.locator, notes = Locator(scene, sheet), Notes(cast, fog)
        self.strip = strip = Strip(cast, images, self.locator.size[0])
        entries = [*_swatches(cast, areas.styles, fog), *notes.entries()]
        entries += cast.entries(strip.badges)
        lead = (title, cast.words("picture.more", count=strip.others) if strip.others else "")
        entries[:0] = (Entry((), text) for text in lead if text)
        legend = Legend(sheet, entries, strip.bottom, self.locator.size)
        self.height = sheet.height + legend.height

        survey = survey_of(board, sheet, feet=scene.battle.options.cell_length.endswith("ft"))
        self.highlighted = areas.washes(banks)
        self.ground = Ground(survey, sheet, fog.over(self.highlighted, banks))
        flat, alerts = _flat_stamps(cast, fog, notes, areas, figures(survey.stretches, sheet))
        blanks, signs = point_at(sheet, cast.current.unit.at) if cast.current else ([], [])
        self.patches = [*margins(sheet), *blanks, *legend.floors(banks)]
        """Those that are in the palette's colours even in a picture in full colour."""
        self.stamps = [
            *flat,
            *fixtures.edges(board, sheet, fog, thin=self.photo is not None),
            *notes.labels(),
            *signs,
            *cast.stamps(alerts),
            *strip.stamps(),
            *legend.stamps(),
            *self.locator.stamps(),
        ]

    def key(self, top: int, bottom: int) -> Hashable:
        """All that decides `painted`, besides the patches that it is given."""
        ground, locator = self.ground.key(top, bottom), self.locator.key(top, bottom)
        return self.sheet.width, bottom - top, ground, locator

    def painted(self, top: int, bottom: int, patches: Iterable[Placed]) -> Pixels:
        canvas = Canvas(self.sheet.width, top, bottom)
        self.ground.paint(canvas)
        self.locator.paint(canvas)
        canvas.press(patches)
        return canvas.pixels

    def whole(self) -> Indexed | FullColour:
        if self.photo is None:
            pixels = self.painted(0, self.height, self.patches + self.stamps)
            colours = palette(self.sheet.theme, self.tints)
            return Indexed(
                pixels, colours if self.plain else cameos.colour_in(pixels, colours, self.stamps)
            )
        pixels = self.painted(0, self.height, self.patches)
        image = _in_full_colour(pixels, self.sheet, self.tints, self.photo)
        for sprite, x, y in self.stamps:
            sprite.paste(image, x, y)
        return FullColour(image)


def paint(scene: Scene, sheet: Sheet, images: Images, title: str = "") -> Indexed | FullColour:
    return Layers(scene, sheet, images, title).whole()


def _swatches(cast: Cast, styles: list[Style], fog: Fog) -> Iterator[Entry]:
    for style in sorted(styles, key=lambda style: style.name == "provoking"):
        yield Entry(style, cast.words(highlights.legend_key(style.name, cast.scene.battle.options)))
    for name, tint in fog.legend():
        yield Entry(tint, cast.words(f"picture.legend.{name}"))


def _flat_stamps(
    cast: Cast, fog: Fog, notes: Notes, areas: Highlights, figures: dict[Cell, Sprite]
) -> tuple[list[Stamp], list[Spot]]:
    """All that lies flat on the tinted ground, and where its alerts are."""
    sheet, plot = cast.sheet, areas.plot
    if fog.covers:
        figures = {cell: sprite for cell, sprite in figures.items() if fog.shows(cell)}
    figured = dict(zip(plot.places(figures), figures.values(), strict=True))
    taken = plot.places(occupied(cast.pieces))
    covered = {*taken, *plot.places(notes.cells)}
    marks, alerts = areas.marks(covered.union(figured))
    covered.update(alerts)
    own = plot.places(filter(sheet.window.holds, cast.focus.cells)) if cast.focus else []
    xs, ys = plot.xs, plot.ys
    stamps = [*notes.places(), *marks]
    stamps += [(sprite, xs[at], ys[at]) for at, sprite in figured.items() if at not in covered]
    return stamps + areas.outlines(own, taken), [(xs[at], ys[at]) for at in alerts]


def _in_full_colour(
    canvas: Pixels, sheet: Sheet, tints: tuple[Tint, ...], photo: Image.Image
) -> Image.Image:
    image = Indexed(canvas, palette(sheet.theme, tints)).image().convert("RGB")
    film = Image.fromarray(canvas[: sheet.height])
    film.putpalette(see_through(sheet.theme, tints), "RGBA")
    film = film.convert("RGBA")
    image.paste(photo)
    image.paste(film, mask=film)
    return image
