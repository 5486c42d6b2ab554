"""What a token's edge tells: which way it faces, and its health."""

import math
from functools import cache

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import polar, turned
from bot.render.palette import BLACK, WHITE
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import SHAPES
from bot.render.tokens import RADIUS
from engine.board.grid import Grid

_BAR_STEPS = 20
_BAR_DROP = 0.335
_SIDESTEP = 0.17
EXTRA_HP = palette.mix(palette.PURPLE, WHITE, 0.55)


def wedge_stamp(grid: Grid, piece: Piece, cell_size: int, ahead: Piece | None) -> Stamp:
    """It straddles the token's edge, and is smaller where another token is just `ahead`.

    Two that face each other each keep to their right, or they would merge into an hourglass.
    """
    heading = round(grid.heading(piece.unit.facing))
    size, reach, aside = (
        min(piece.size, cell_size * 3 // 2),
        _reach(piece.livery.shape, heading),
        0.0,
    )
    if ahead is not None:
        # Ahead to the north is the other's health bar, and to the south its own.
        size, reach = size * 3 // 4, 0.42 if heading == 0 else reach
        if round(grid.heading(ahead.unit.facing)) == (heading + 180) % 360:
            aside = _SIDESTEP * piece.size
    # A big token's wedge is no further past its edge than a small one's.
    forward = RADIUS * piece.size + (reach - RADIUS) * size
    ((x, y),) = turned([(aside, -forward)], heading)
    return Stamp(_wedge(size, heading), piece.x + round(x), piece.y + round(y))


@cache
def _reach(shape: str, heading: int) -> float:
    """From a token's middle to its wedge, which keeps clear of the health bar."""
    x, y = polar(math.radians(heading), 1)
    edge = max(x * px + y * py for px, py in SHAPES[shape]) * RADIUS
    return 0.56 if y > 0.7 else min(0.52, max(0.47, edge + 0.08 * abs(x)))


@SPRITES.keep
def _wedge(size: int, heading: int) -> Sprite:
    """Its back is notched: a plain triangle seems to point three ways."""
    pen = Pen(size, 0.7, 0.7)
    dart = [(0, -0.18), (0.21, 0.11), (0, 0.05), (-0.21, 0.11)]
    pen.shape(turned(dart, heading), WHITE, BLACK, 0.055)
    return pen.sprite()


def bar_stamp(piece: Piece) -> Stamp:
    """Any wound shows, and so does the last hit point. Extra HP has a second bar under it."""
    unit = piece.unit
    most = max(unit.max_hp if unit.veiled else unit.stat("max_hp"), unit.hp)
    steps = max(1, _BAR_STEPS * unit.hp // most)
    extra = min(_BAR_STEPS, max(2, _BAR_STEPS * unit.extra_hp // most)) if unit.extra_hp else 0
    sprite = bar(piece.size, steps, min(most, 5) if unit.veiled else 1, extra)
    return Stamp(sprite, piece.x, piece.y + round(piece.size * _BAR_DROP))


@SPRITES.keep
def bar(size: int, steps: int = _BAR_STEPS, notches: int = 1, extra: int = 0) -> Sprite:
    """A bar in notches shows a band of health, not the figure."""
    pen, half, thickness = Pen(size, 1, 0.5), 0.33, min(0.055, 5 / size)
    rim, share = max(thickness / 2, 1 / size), steps / _BAR_STEPS
    colour = palette.MINT if share > 0.5 else palette.GOLD if share > 0.25 else palette.ORANGE
    pen.box(-half - rim, -thickness - rim, half + rim, thickness + rim, BLACK)
    pen.box(-half, -thickness, half * (2 * share - 1), thickness, colour)
    for x in (half * (2 * notch / notches - 1) for notch in range(1, notches)):
        pen.box(x - 0.02, -thickness, x + 0.02, thickness, BLACK)
    if extra:
        top, right = thickness + rim, half * (2 * extra / _BAR_STEPS - 1)
        pen.box(-half - rim, top, right + rim, top + 1.6 * thickness + rim, BLACK)
        pen.box(-half, top, right, top + 1.6 * thickness, EXTRA_HP)
    return pen.sprite()
