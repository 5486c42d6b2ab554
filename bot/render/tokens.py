"""A unit's token: its team's shape with letters or a portrait."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.labels import is_wide
from bot.render.lattice import scaled
from bot.render.lettering import centred, lettering
from bot.render.palette import BLACK, WHITE, mix
from bot.render.photos import NO_PHOTO, Images, Photo, portrait_of
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import SHAPES, Livery
from engine.battle import Battle
from engine.board.grid import Point

RADIUS = 0.44
"""Of a token, in the room that it has."""
_TALLEST_LETTERS = 0.6


def token_stamps(battle: Battle, piece: Piece, images: Images, text: int) -> Iterator[Stamp]:
    """Its letters are `text` pixels high or more, as far as they can be made to fit."""
    unit, x, y, size = piece.unit, piece.x, piece.y, piece.size
    state = "down" if unit.down else "hidden" if unit.hidden else ""
    if unit.flying and not unit.down:
        yield Stamp(_shadow(size, piece.livery.shape), x, y)
    least = min(text, round(size * _TALLEST_LETTERS))
    yield Stamp(
        token(piece.label, piece.livery, size, state, portrait_of(unit, images), least), x, y
    )
    if unit is battle.current and not state:
        yield Stamp(_crown(size, piece.livery.shape), x, y)


def token(
    label: str, livery: Livery, size: int, state: str = "", face: Photo = NO_PHOTO, least: int = 0
) -> Sprite:
    key = token, label, livery, size, state, face.key, least
    return SPRITES.fetch(key, lambda: _token(label, livery, size, state, face.image, least))


def _token(
    label: str, livery: Livery, size: int, state: str, face: Image.Image | None, least: int
) -> Sprite:
    key = _body, livery, size, state
    image = SPRITES.fetch(key, lambda: _Blank(_body(livery, size, state))).image
    ink = {"down": mix(BLACK, WHITE, 2 / 18), "hidden": BLACK}.get(state, livery.ink)
    if face is not None:
        image = centred(image, _cameo(face, livery, size, faded=bool(state)))
        letters = lettering(label, max(6, round(size * 0.34)), WHITE, round(size * 0.6), BLACK)
        return Sprite(centred(image, letters, -round(size * 0.27), round(size * 0.12)))
    columns = sum(2 if is_wide(character) else 1 for character in label)
    height = max(5, least, round(size * (0.52 if columns <= 2 else 0.46)))
    halo = mix(BLACK, WHITE, 14 / 18) if state == "down" else None
    letters = lettering(label, height, ink, round(size * 0.7), halo)
    return Sprite(centred(image, letters, 0, -round(size * 0.05)))


class _Blank(NamedTuple):
    """A token without its letters."""

    image: Image.Image

    @property
    def nbytes(self) -> int:
        return 4 * self.image.width * self.image.height


def _body(livery: Livery, size: int, state: str) -> Image.Image:
    pen, outline = Pen(size, 1.2, 1.2), SHAPES[livery.shape]
    rim = min(0.03, 2.5 / size)
    if state == "down":
        pen.shape(scaled(outline, RADIUS - 0.06), mix(BLACK, WHITE, 14 / 18), livery.colour, rim)
        for sign in (1, -1):
            pen.line([(-0.36, -0.36 * sign), (0.36, 0.36 * sign)], 0.12, WHITE)
        for sign in (1, -1):
            pen.line([(-0.36, -0.36 * sign), (0.36, 0.36 * sign)], 0.075, mix(BLACK, WHITE, 0.28))
        return pen.image()
    edge = scaled(outline, RADIUS - rim)
    if state == "hidden":
        pen.shape(edge, mix(livery.colour, WHITE, 0.8), WHITE, 2 * rim)
        _dashes(pen, edge, 2 * rim)
        return pen.image()
    pen.loop(edge, 4 * rim, BLACK)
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


def _cameo(face: Image.Image, livery: Livery, size: int, faded: bool) -> Image.Image:
    """Cut from near the top of a tall picture, where a figure's face is."""
    pen = Pen(size, 0.84, 0.84)
    pen.polygon(scaled(SHAPES[livery.shape], RADIUS - 0.085), WHITE)
    mask = pen.image().getchannel("A")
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
