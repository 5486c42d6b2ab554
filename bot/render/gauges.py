"""What a token's edge tells: its letters, which way it faces, and its health."""

import math
from collections.abc import Iterator
from functools import lru_cache

from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.lattice import polar, turned
from bot.render.lettering import plate
from bot.render.palette import BLACK, WHITE
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import SHAPES
from bot.render.tokens import RADIUS, tag
from engine.board.cell import Direction
from engine.board.grid import Grid
from engine.unit import Unit

_BAR_STEPS = 20
_BAR_DROP = 0.35
HURT, GRAVE = 0.5, 0.25
"""The shares of HP at which a unit is shown in gold, and in red."""
_ALARM = palette.mix(palette.RED, WHITE, 0.3)
_SIDESTEP = 0.17
EXTRA_HP = palette.mix(palette.PURPLE, WHITE, 0.55)


def wedge_stamp(grid: Grid, piece: Piece, cell_size: int, ahead: Piece | None) -> Stamp:
    """It straddles the token's edge, and is smaller where another token is just `ahead`.

    Two that face each other each keep to their right, or they would merge into an hourglass.
    """
    facing = ahead.unit.facing if ahead else None
    size, heading, x, y = _placing(
        grid, piece.unit.facing, piece.livery.shape, piece.size, cell_size, facing
    )
    return (_wedge(size, heading), piece.x + x, piece.y + y)


@lru_cache(maxsize=4096)
def _placing(
    grid: Grid, facing: Direction, shape: str, room: int, cell_size: int, ahead: Direction | None
) -> tuple[int, int, int, int]:
    """A wedge's size, its heading and its offset. `ahead` is the other token's facing."""
    heading = round(grid.heading(facing))
    size, reach, aside = min(room, cell_size * 3 // 2), _reach(shape, heading), 0.0
    if ahead is not None:
        # Ahead to the north is the other's health bar, and to the south its own.
        size, reach = size * 3 // 4, 0.42 if heading == 0 else reach
        if round(grid.heading(ahead)) == (heading + 180) % 360:
            aside = _SIDESTEP * room
    # A big token's wedge is no further past its edge than a small one's.
    forward = RADIUS * room + (reach - RADIUS) * size
    ((x, y),) = turned([(aside, -forward)], heading)
    return size, heading, round(x), round(y)


def _reach(shape: str, heading: int) -> float:
    """From a token's middle to its wedge, which keeps clear of the health bar."""
    x, y = polar(math.radians(heading), 1)
    edge = max(x * px + y * py for px, py in SHAPES[shape]) * RADIUS
    return 0.6 if y > 0.9 else 0.68 if y > 0.4 else min(0.52, max(0.47, edge + 0.08 * abs(x)))


@SPRITES.keep
def _wedge(size: int, heading: int) -> Sprite:
    """Its back is notched: a plain triangle seems to point three ways."""
    pen = Pen(size, 0.7, 0.7)
    dart = [(0, -0.15), (0.17, 0.08), (0, 0.035), (-0.17, 0.08)]
    pen.shape(turned(dart, heading), WHITE, BLACK, 0.045)
    return pen.sprite()


def footer(
    piece: Piece, text: int, *, tagged: bool, counted: bool, gauged: bool
) -> Iterator[Stamp]:
    """Along a token's foot: its tag in a corner that its wedge leaves free, and then its health."""
    unit, size = piece.unit, piece.size
    side = 1 if unit.facing == Direction.SW else -1
    height = max(6, min(text, round(size * 0.42)))
    y, free = piece.y + round(size * _BAR_DROP), round(size * 0.47)
    plaque = tag(piece.label, piece.livery, height) if tagged else None
    if unit.hp and counted:
        count = plate("?" if unit.veiled else str(unit.hp), height, WHITE, BLACK)
        yield (count, piece.x - side * (size * (7 if tagged else 4) // 20), y)
    elif unit.hp and gauged:
        width = max(size // 3, 2 * free - plaque.width + size // 12) if plaque else size * 2 // 3
        yield (_health_bar(unit, size, width), piece.x - side * (free - width // 2) * tagged, y)
    if plaque:
        yield (plaque, piece.x + side * (free + size // 16 - plaque.width // 2), y)


def _health_bar(unit: Unit, size: int, width: int) -> Sprite:
    """Any wound shows, and so does the last hit point. Extra HP has a second bar under it."""
    most = max(unit.max_hp if unit.veiled else unit.stat("max_hp"), unit.hp)
    steps = max(1, _BAR_STEPS * unit.hp // most)
    extra = min(_BAR_STEPS, max(2, _BAR_STEPS * unit.extra_hp // most)) if unit.extra_hp else 0
    return _bar(size, width // 4 * 4, steps, min(most, 5) if unit.veiled else 1, extra)


@SPRITES.keep
def _bar(size: int, width: int, steps: int, notches: int, extra: int) -> Sprite:
    """A bar in notches shows a band of health, not the figure."""
    half, thickness = max(width, 4) / size / 2, min(0.06, 5 / size)
    pen = Pen(size, 2 * half + 0.3, 0.5)
    rim, share = max(thickness / 2, 1 / size), steps / _BAR_STEPS
    colour = palette.MINT if share > HURT else palette.GOLD if share > GRAVE else _ALARM
    pen.box(-half - rim, -thickness - rim, half + rim, thickness + rim, BLACK)
    pen.box(-half, -thickness, half * (2 * share - 1), thickness, colour)
    for x in (half * (2 * notch / notches - 1) for notch in range(1, notches)):
        pen.box(x - 0.02, -thickness, x + 0.02, thickness, BLACK)
    if extra:
        top, right = thickness + rim, half * (2 * extra / _BAR_STEPS - 1)
        pen.box(-half - rim, top, right + rim, top + 1.6 * thickness + rim, BLACK)
        pen.box(-half, top, right, top + 1.6 * thickness, EXTRA_HP)
    return pen.sprite()
