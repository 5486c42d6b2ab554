"""A unit's token: its team's shape with a portrait, an emoji or letters in it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.render import palette
from bot.render.cache import MARKINGS, SPRITES
from bot.render.cameos import Cameo
from bot.render.emoji import emoji_image
from bot.render.labels import is_wide
from bot.render.lattice import scaled
from bot.render.lettering import centred, lettering
from bot.render.palette import BLACK, WHITE, mix
from bot.render.photos import NO_PHOTO, Images, Photo, portrait_of
from bot.render.pieces import Piece
from bot.render.sprite import Blank, Pen, Sprite, Stamp
from bot.render.teams import SHAPES, Livery
from engine.board.grid import Point
from engine.unit import Unit

RADIUS = 0.44
"""Of a token, in the room that it has."""
_TALLEST_LETTERS = 0.6
_LETTERS_RISE = 0.05
_SMALLEST_LAYERED = 48
_FACE = 0.68
_SMALLEST_FACE = 1.7
"""In heights of text."""


class Likeness(NamedTuple):
    """What is inside a token: the first of these that it has."""

    portrait: Photo = NO_PHOTO
    emoji: str | None = None
    letters: str = ""


def likeness_of(piece: Piece, images: Images, size: int, text: int) -> Likeness:
    """A token with no room for both a face and a tag keeps its letters, which identify it."""
    if (portrait := portrait_of(piece.unit, images)).image is not None:
        return Likeness(portrait)
    if piece.face and size >= _SMALLEST_FACE * text:
        return Likeness(emoji=piece.face)
    return Likeness(letters=piece.label)


def state_of(unit: Unit) -> str:
    return "down" if unit.down else "hidden" if unit.hidden else ""


def token_stamps(piece: Piece, likeness: Likeness, text: int, *, current: bool) -> Iterator[Stamp]:
    """Its letters are `text` pixels high or more, as far as they can be made to fit."""
    unit, x, y, size = piece.unit, piece.x, piece.y, piece.size
    if unit.flying and not unit.down:
        yield (_shadow(size, piece.livery.shape), x, y)
    state, least = state_of(unit), min(text, round(size * _TALLEST_LETTERS))
    for sprite in token_layers(likeness, piece.livery, size, state, least):
        yield (sprite, x, y)
    if current and not state:
        yield (_crown(size, piece.livery.shape), x, y)


def token_layers(
    likeness: Likeness, livery: Livery, size: int, state: str, least: int
) -> tuple[Sprite, ...]:
    """A big token's letters are stamped apart, so that all of a team share the rest of it."""
    if likeness.letters and not state and size >= _SMALLEST_LAYERED:
        return _bare(livery, size), _initials(likeness.letters, livery, size, least)
    return (token(likeness, livery, size, state, least),)


@SPRITES.keep
def _bare(livery: Livery, size: int) -> Sprite:
    return Sprite(_body(livery, size, "", False))


@MARKINGS.keep
def _initials(label: str, livery: Livery, size: int, least: int) -> Sprite:
    letters = _letters(label, livery, size, "", least)
    room = Image.new("RGBA", (letters.width // 2 * 2 + 2, letters.height + size // 10 * 2))
    return Sprite(centred(room, letters, 0, -round(size * _LETTERS_RISE)), livery.colour)


def token(likeness: Likeness, livery: Livery, size: int, state: str = "", least: int = 0) -> Sprite:
    key = token, likeness.portrait.key, likeness[1:], livery, size, state, least
    shelf = MARKINGS if likeness.emoji is None else SPRITES
    return shelf.fetch(key, lambda: _sprite(likeness, livery, size, state, least))


def _sprite(likeness: Likeness, livery: Livery, size: int, state: str, least: int) -> Sprite:
    image = _token(likeness, livery, size, state, least)
    if likeness.portrait.image is None:
        return Sprite(image)
    inside = centred(Image.new("RGBA", image.size), _inside(livery, size))
    return Cameo(image, inside.getchannel("A"))


def _token(likeness: Likeness, livery: Livery, size: int, state: str, least: int) -> Image.Image:
    (_, portrait), emoji, label = likeness
    key = livery, size, state, emoji is not None
    image = SPRITES.fetch((_body, key), lambda: Blank(_body(*key))).image
    if portrait is not None:
        image = centred(image, _cameo(portrait, livery, size, faded=bool(state)))
    elif emoji is not None:
        face = emoji_image(emoji, round(size * _FACE))
        image = centred(image, _faded(face) if state == "down" else face, 0, -round(size * 0.02))
    if state == "down":
        image = centred(image, _cross(size))
    if not label:
        return image
    letters = _letters(label, livery, size, state, least)
    return centred(image, letters, 0, -round(size * _LETTERS_RISE))


def _letters(label: str, livery: Livery, size: int, state: str, least: int) -> Image.Image:
    ink = {"down": mix(BLACK, WHITE, 2 / 18), "hidden": BLACK}.get(state, livery.ink)
    columns = sum(2 if is_wide(character) else 1 for character in label)
    height = max(5, least, round(size * (0.52 if columns <= 2 else 0.46)))
    halo = mix(BLACK, WHITE, 14 / 18) if state == "down" else None
    return lettering(label, height, ink, round(size * 0.7), halo)


def _faded(face: Image.Image) -> Image.Image:
    grey = face.convert("LA").convert("RGBA")
    grey.putalpha(face.getchannel("A").point(lambda level: level // 2))
    return grey


def _cross(size: int) -> Image.Image:
    pen = Pen(size, 1, 1)
    for width, colour in ((0.12, WHITE), (0.075, mix(BLACK, WHITE, 4 / 18))):
        for sign in (1, -1):
            pen.line([(-0.33, -0.33 * sign), (0.33, 0.33 * sign)], width, colour)
    return pen.image()


@MARKINGS.keep
def tag(label: str, livery: Livery, size: int) -> Sprite:
    """The letters of a token that has a face, on its team's colour."""
    letters = lettering(label, size, livery.ink, round(size * (1.25 + 0.25 * (len(label) > 2))))
    return Sprite(centred(_plaque(letters.width, livery, size).image, letters))


@SPRITES.keep
def _plaque(width: int, livery: Livery, size: int) -> Blank:
    x, y = max(0.25, width / size / 2 - 0.1), 0.31
    pen, corners = Pen(size, 2 * x + 0.6, 1.4), [(-x, -y), (x, -y), (x, y), (-x, y)]
    pen.loop(corners, 0.44, BLACK)
    pen.shape(corners, livery.colour, livery.colour, 0.16)
    return Blank(pen.image())


def _body(livery: Livery, size: int, state: str, pale: bool) -> Image.Image:
    pen, outline = Pen(size, 1.2, 1.2), SHAPES[livery.shape]
    rim = min(0.03, 2.5 / size)
    if state == "down":
        pen.shape(scaled(outline, RADIUS - 0.06), mix(BLACK, WHITE, 14 / 18), livery.colour, rim)
        return pen.image()
    edge = scaled(outline, RADIUS - rim)
    if state == "hidden":
        pen.shape(edge, mix(livery.colour, WHITE, 0.8), WHITE, 2 * rim)
        _dashes(pen, edge, 2 * rim)
        return pen.image()
    pen.loop(edge, 4 * rim, BLACK)
    if pale:
        # An emoji is outlined in black, and may be of the team's own colour.
        pen.shape(edge, livery.colour, livery.colour, rim)
        pen.polygon(scaled(outline, RADIUS - min(0.085, 9 / size)), mix(livery.colour, WHITE, 0.8))
    else:
        pen.shape(edge, livery.colour, WHITE, rim)
    return pen.image()


def _dashes(pen: Pen, outline: list[Point], width: float) -> None:
    """Dots at even distances along the outline."""
    walked = 0.0
    for (x0, y0), (x1, y1) in zip(outline, [*outline[1:], outline[0]], strict=True):
        length = math.hypot(x1 - x0, y1 - y0)
        while walked < length:
            share = walked / length
            pen.disc(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, width * 0.7, BLACK)
            walked += 0.17
        walked -= length


def _inside(livery: Livery, size: int) -> Image.Image:
    """The part of a token that a portrait fills."""
    pen = Pen(size, 0.84, 0.84)
    pen.polygon(scaled(SHAPES[livery.shape], RADIUS - 0.085), WHITE)
    return pen.image()


def _cameo(face: Image.Image, livery: Livery, size: int, faded: bool) -> Image.Image:
    """Cut from near the top of a tall picture, where a figure's face is."""
    mask = _inside(livery, size).getchannel("A")
    cameo = ImageOps.fit(face, mask.size, Image.Resampling.LANCZOS, centering=(0.5, 0.1))
    cameo = (cameo.convert("L") if faded else cameo).convert("RGBA")
    cameo.putalpha(mask.point(lambda level: level // 2) if faded else mask)
    return cameo


@SPRITES.keep
def _crown(size: int, shape: str) -> Sprite:
    """A gold rim, for when neighbours cover the current unit's sunburst."""
    pen, width = Pen(size, 1.4, 1.4), min(0.09, 7 / size)
    for thickness, colour in ((width * 1.6, BLACK), (width, palette.GOLD)):
        pen.loop(scaled(SHAPES[shape], RADIUS + 0.02), thickness, colour)
    return pen.sprite()


@SPRITES.keep
def _shadow(size: int, shape: str) -> Sprite:
    pen = Pen(size, 1.4, 1.4)
    pen.polygon(scaled(SHAPES[shape], RADIUS, 0.1, 0.13), mix(BLACK, WHITE, 7 / 18))
    return pen.sprite()
