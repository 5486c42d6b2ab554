"""A unit's token: its team's shape with letters or a portrait, its facing and its health."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.labels import is_wide
from bot.render.lattice import polar, scaled, turned
from bot.render.lettering import centred, lettering
from bot.render.palette import BLACK, WHITE, mix
from bot.render.photos import NO_PHOTO, Images, Photo, portrait_of
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import SHAPES, Livery
from engine.battle import Battle
from engine.board.grid import Point

_BAR_STEPS = 20
_RADIUS = 0.44
"""Of a token, in the room that it has."""
_BAR_DROP = 0.335


def token_stamps(battle: Battle, piece: Piece, images: Images) -> Iterator[Stamp]:
    unit, x, y, size = piece.unit, piece.x, piece.y, piece.size
    state = "down" if unit.down else "hidden" if unit.hidden else ""
    if unit.flying and not unit.down:
        yield Stamp(_shadow(size, piece.livery.shape), x, y)
    yield Stamp(token(piece.label, piece.livery, size, state, portrait_of(unit, images)), x, y)
    if unit is battle.current and not state:
        yield Stamp(_crown(size, piece.livery.shape), x, y)
    if not unit.down and battle.rules.resolver != "troops":
        most = max(unit.max_hp if unit.veiled else unit.stat("max_hp"), unit.hp)
        # Any wound shows, and so does the last hit point.
        steps = max(1, _BAR_STEPS * unit.hp // most)
        bar = _bar(size, steps, min(most, 5) if unit.veiled else 1)
        yield Stamp(bar, x, y + round(size * _BAR_DROP))


def wedge_stamp(battle: Battle, piece: Piece, cell_size: int, *, crowded: bool) -> Stamp:
    """It straddles the token's edge, and draws in where another token is just ahead."""
    heading = round(battle.board.grid.heading(piece.unit.facing))
    size, reach = min(piece.size, cell_size * 3 // 2), _reach(piece.livery.shape, heading)
    if crowded:
        size, reach = size * 3 // 4, 0.38 if heading % 90 == 0 else reach
    x, y = polar(math.radians(heading), reach * piece.size)
    return Stamp(_wedge(size, heading), piece.x + round(x), piece.y + round(y))


@cache
def _reach(shape: str, heading: int) -> float:
    """From a token's middle to its wedge, which keeps clear of the health bar."""
    x, y = polar(math.radians(heading), 1)
    edge = max(x * px + y * py for px, py in SHAPES[shape]) * _RADIUS
    return 0.54 if y > 0.7 else min(0.52, max(0.47, edge))


def token(
    label: str, livery: Livery, size: int, state: str = "", portrait: Photo = NO_PHOTO
) -> Sprite:
    key = token, label, livery, size, state, portrait.key
    return SPRITES.fetch(key, lambda: _token(label, livery, size, state, portrait.image))


def _token(label: str, livery: Livery, size: int, state: str, face: Image.Image | None) -> Sprite:
    key = _body, livery, size, state
    image = SPRITES.fetch(key, lambda: _Blank(_body(livery, size, state))).image
    ink = {"down": mix(BLACK, WHITE, 2 / 18), "hidden": BLACK}.get(state, livery.ink)
    if face is not None:
        image = centred(image, _cameo(face, livery, size, faded=bool(state)))
        letters = lettering(label, max(6, round(size * 0.34)), WHITE, round(size * 0.6), BLACK)
        return Sprite(centred(image, letters, -round(size * 0.27), round(size * 0.12)))
    columns = sum(2 if is_wide(character) else 1 for character in label)
    height = max(5, round(size * (0.52 if columns <= 2 else 0.46)))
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
        pen.shape(scaled(outline, _RADIUS - 0.06), mix(BLACK, WHITE, 14 / 18), livery.colour, rim)
        for sign in (1, -1):
            pen.line([(-0.36, -0.36 * sign), (0.36, 0.36 * sign)], 0.12, WHITE)
        for sign in (1, -1):
            pen.line([(-0.36, -0.36 * sign), (0.36, 0.36 * sign)], 0.075, mix(BLACK, WHITE, 0.28))
        return pen.image()
    edge = scaled(outline, _RADIUS - rim)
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
    pen.polygon(scaled(SHAPES[livery.shape], _RADIUS - 0.085), WHITE)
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
        pen.loop(scaled(SHAPES[shape], _RADIUS + 0.02), thickness, colour)
    return pen.sprite()


@SPRITES.keep
def _shadow(size: int, shape: str) -> Sprite:
    pen = Pen(size, 1.4, 1.4)
    pen.polygon(scaled(SHAPES[shape], _RADIUS, 0.1, 0.13), mix(BLACK, WHITE, 7 / 18))
    return pen.sprite()


@SPRITES.keep
def _wedge(size: int, heading: int) -> Sprite:
    """Its back is notched: a plain triangle seems to point three ways."""
    pen = Pen(size, 0.7, 0.7)
    dart = [(0, -0.18), (0.21, 0.11), (0, 0.05), (-0.21, 0.11)]
    pen.shape(turned(dart, heading), WHITE, BLACK, 0.055)
    return pen.sprite()


@SPRITES.keep
def _bar(size: int, steps: int, notches: int) -> Sprite:
    """A bar in notches shows a band of health, not the figure."""
    pen, half, thickness = Pen(size, 1, 0.3), 0.33, min(0.055, 5 / size)
    rim, share = max(thickness / 2, 1 / size), steps / _BAR_STEPS
    colour = palette.MINT if share > 0.5 else palette.GOLD if share > 0.25 else palette.ORANGE
    pen.box(-half - rim, -thickness - rim, half + rim, thickness + rim, BLACK)
    pen.box(-half, -thickness, half * (2 * share - 1), thickness, colour)
    for x in (half * (2 * notch / notches - 1) for notch in range(1, notches)):
        pen.box(x - 0.02, -thickness, x + 0.02, thickness, BLACK)
    return pen.sprite()
