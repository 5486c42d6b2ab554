"""Highlights of units: whose turn it is, targets, blocked sight, the path taken and damage."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import between, regular, scaled, turned
from bot.render.layout import Sheet
from bot.render.lettering import plate
from bot.render.palette import BLACK, RED, WHITE, Colour
from bot.render.pieces import Piece
from bot.render.sprite import Box, Pen, Spot, Sprite, Stamp, box_of, overlap, overlapping
from engine.board.grid import bearing


@SPRITES.keep
def spotlight(size: int, colour: Colour) -> Sprite:
    """A sunburst behind a token. Nothing else has its outline."""
    pen, reach = Pen(size, 1.7, 1.7), min(0.19, 16 / size)
    rays = [
        between((0, 0), point, 0.5 + reach * (1 - i % 2) * 0.85)
        for i, point in enumerate(regular(32))
    ]
    pen.shape(rays, colour, BLACK, reach / 5)
    return pen.sprite()


@SPRITES.keep
def reticle(size: int) -> Sprite:
    pen, width = Pen(size, 1.3, 1.3), min(0.075, 6 / size)
    bracket = [(0.24, -0.51), (0.51, -0.51), (0.51, -0.24)]
    for thickness, colour in ((2.3, WHITE), (1.5, palette.mix(RED, BLACK, 0.2))):
        for degrees in (0, 90, 180, 270):
            pen.line(turned(bracket, degrees), width * thickness, colour)
    return pen.sprite()


@SPRITES.keep
def no_sight(size: int) -> Sprite:
    """An eye, struck through."""
    pen = Pen(size, 1.1, 1.1)
    pen.disc(0, 0, 0.5, WHITE)
    pen.disc(0, 0, 0.44, BLACK)
    eye = [(x * 0.34, y * abs(y) * 0.21) for x, y in regular(20)]
    pen.polygon(eye, WHITE)
    pen.disc(0, 0, 0.12, BLACK)
    pen.line([(-0.27, 0.27), (0.27, -0.27)], 0.17, BLACK)
    pen.line([(-0.27, 0.27), (0.27, -0.27)], 0.08, WHITE)
    return pen.sprite()


@SPRITES.keep
def snare(size: int) -> Sprite:
    """A ring with four ticks, around a unit that an area catches."""
    pen, width = Pen(size, 1.4, 1.4), min(0.075, 6 / size)
    for thickness, colour in ((2.1, BLACK), (1.2, palette.ORANGE)):
        pen.loop(regular(32, 0.57), width * thickness, colour)
        for tick in turned(regular(4), 45):
            pen.line(scaled([tick], 0.57) + scaled([tick], 0.72), width * thickness, colour)
    return pen.sprite()


def chance_plate(percent: int, size: int) -> Sprite:
    return plate(f"{percent}%", size, WHITE, BLACK)


def damage_plate(amount: int, size: int) -> Sprite:
    return damage_sign(amount < 0, size, str(abs(amount)))


def damage_sign(healing: bool, size: int, figure: str = "") -> Sprite:
    """On white, or it would pass for a token."""
    sign, colour = ("+", palette.GREEN) if healing else ("−", RED)
    return plate(sign + figure, size, colour, WHITE)


def sight_line(start: Spot, end: Spot, size: int) -> Iterator[Stamp]:
    count = max(1, round(math.dist(start, end) / (size * 0.3)))
    bead = _bead(size, 0.055, BLACK, WHITE)
    for x, y in (between(start, end, i / count) for i in range(count + 1)):
        yield (bead, round(x), round(y))


def trail(spots: Sequence[Spot], size: int, colour: Colour = WHITE) -> Iterator[Stamp]:
    """A line from a ring to an arrowhead, which stops short of the token at its end."""
    legs = [(a, b) for a, b in pairwise(spots) if a != b]
    if not legs:
        return
    before, last = legs[-1]
    x, y = between(last, before, min(1, 0.75 * size / math.dist(before, last)))
    tip = round(x), round(y)
    strokes = [stroke for leg in (*legs[:-1], (before, tip)) for stroke in _strokes(*leg, size)]
    for casing in (True, False):
        for (x0, y0), (x1, y1) in strokes:
            yield (_stroke(size, x1 - x0, y1 - y0, None if casing else colour), x0, y0)
    yield (_bead(size, 0.12, colour, BLACK), *spots[0])
    yield (_arrowhead(size, round(bearing(before, last)), colour), *tip)


def _strokes(start: Spot, end: Spot, size: int) -> Iterator[tuple[Spot, Spot]]:
    """A jump is drawn in pieces of a cell or so, which keeps sprites small."""
    count = max(1, round(math.dist(start, end) / size))
    points = (between(start, end, i / count) for i in range(count + 1))
    return pairwise((round(x), round(y)) for x, y in points)


@SPRITES.keep
def _stroke(size: int, dx: int, dy: int, core: Colour | None) -> Sprite:
    """With no `core`, its casing."""
    x, y = dx / size, dy / size
    pen = Pen(size, 2 * abs(x) + 0.3, 2 * abs(y) + 0.3)
    pen.line([(0, 0), (x, y)], 0.095 if core else 0.17, core or BLACK)
    return pen.sprite()


@SPRITES.keep
def _bead(size: int, radius: float, colour: Colour, edge: Colour) -> Sprite:
    pen = Pen(size, 0.5, 0.5)
    pen.disc(0, 0, radius + 0.04, edge)
    pen.disc(0, 0, radius, colour)
    return pen.sprite()


@SPRITES.keep
def _arrowhead(size: int, heading: int, colour: Colour) -> Sprite:
    pen = Pen(size, 0.7, 0.7)
    pen.shape(turned(scaled(regular(3), 0.2), heading), colour, BLACK, 0.042)
    return pen.sprite()


@SPRITES.keep
def _tail(size: int, heading: int) -> Sprite:
    pen = Pen(size, 1, 1)
    pen.shape(turned([(0, -0.24), (0.3, 0.14), (-0.3, 0.14)], heading), BLACK, WHITE, 0.05)
    return pen.sprite()


class Signposts:
    """Puts signs beside tokens, each where it hides least of the tokens and the other signs."""

    def __init__(
        self,
        sheet: Sheet,
        pieces: Iterable[Piece],
        trimmings: Iterable[Stamp],
        alerts: Iterable[Spot],
    ) -> None:
        self._sheet = sheet
        self._taken = [_square(p.x, p.y, p.size * 7 // 16) for p in pieces if p.unit.hp]
        self._taken += map(box_of, trimmings)
        self._taken += (_square(x, y, sheet.size // 3) for x, y in alerts)

    def beside(self, piece: Piece, sprite: Sprite) -> Iterator[Stamp]:
        """A tail points to its token, since in a melee it touches several."""
        edge = piece.size * 7 // 16 + piece.size // 20
        across, down = edge + sprite.width // 2, edge + sprite.height // 2
        near = overlapping(self._taken, _square(piece.x, piece.y, 2 * across))
        places = []
        for dx, dy in ((0, -1), (0, 1), (1, 0), (-1, 0)):
            sign = sprite, piece.x + dx * across, piece.y + dy * down
            places.append((cost := self._cost(box_of(sign), near), dx, dy, sign))
            if not cost:
                break
        _, dx, dy, sign = min(places, key=itemgetter(0))
        self._taken.append(box_of(sign))
        tail = _tail(sprite.height, round(bearing((dx, dy), (0, 0))))
        yield tail, piece.x + dx * edge, piece.y + dy * edge
        yield sign

    def _cost(self, box: Box, near: list[Box]) -> int:
        """In tenths of the sign, so that a graze does not move it from its usual place."""
        area = (box[2] - box[0]) * (box[3] - box[1])
        hidden = sum([overlap(box, other) for other in overlapping(near, box)])
        return 10 * (hidden + (area - overlap(box, self._sheet.map_box)) // 2) // area


def _square(x: int, y: int, half: int) -> Box:
    return x - half, y - half, x + half, y + half
