"""The small signs on a token's corners: altitude, statuses, effects, riding and troops."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.render import palette
from bot.render.lettering import plate
from bot.render.palette import BLACK, WHITE, Colour, mix
from bot.render.pieces import Piece
from bot.render.sprite import Sprite, Stamp
from bot.words import Words
from engine.battle import Battle
from engine.board.cell import Direction
from engine.unit import Unit

_SHOWN = 2
"""Badges on one token. The last stands for all the rest."""
_SKY = mix(palette.CYAN, WHITE, 0.55)
_CORNERS = {(0.42, -0.43): Direction.NE, (-0.42, -0.43): Direction.NW, (-0.5, 0.3): Direction.SW}


class Badge(NamedTuple):
    sign: str
    meaning: str
    fill: Colour = mix(palette.PURPLE, WHITE, 0.8)

    def sprite(self, size: int) -> Sprite:
        return plate(self.sign, size, BLACK, self.fill)


def badges_of(battle: Battle, unit: Unit, words: Words) -> list[Badge]:
    if unit.down:
        return []
    badges = [*_posture(battle, unit, words)]
    badges += [Badge(words(f"picture.sign.{s}"), words(f"status.{s}")) for s in unit.conditions]
    if any(not effect.statuses for effect in unit.effects):
        badges.append(Badge("★", words("picture.legend.effect"), mix(palette.GOLD, WHITE, 0.55)))
    return badges


def shown_badges(battle: Battle, unit: Unit, words: Words) -> list[Badge]:
    badges = badges_of(battle, unit, words)
    if len(badges) > _SHOWN:
        badges[_SHOWN - 1 :] = [Badge("…", words("picture.legend.more"))]
    return badges


def _posture(battle: Battle, unit: Unit, words: Words) -> Iterator[Badge]:
    if unit.riding is not None:
        yield Badge(words("picture.sign.riding"), words("picture.legend.riding"), WHITE)
    elif unit.altitude:
        metres = battle.rules.altitudes[unit.altitude]
        yield Badge("▲" * unit.altitude, words("picture.legend.altitude", metres=metres), _SKY)
    elif unit.flying:
        yield Badge("▲", words("picture.legend.flying"), _SKY)
    elif unit.depth or unit.mode == "burrow":
        yield Badge("▼", words("picture.legend.below"), _SKY)


def badge_stamps(piece: Piece, badges: list[Badge], size: int) -> Iterator[Stamp]:
    """They sit on corners that the wedge leaves free, and overhang the letters' room."""
    free = (corner for corner, facing in _CORNERS.items() if facing != piece.unit.facing)
    for badge, (dx, dy) in zip(badges, free, strict=False):
        x, y = piece.x + round(piece.size * dx), piece.y + round(piece.size * dy)
        yield Stamp(badge.sprite(size), x, y)


def troop_stamp(piece: Piece, size: int) -> Stamp:
    unit = piece.unit
    count = "?" if unit.veiled else str(unit.hp)
    # A passenger sits up and to the left of its carrier.
    dx, dy = (0.18, 0.43) if unit.riding is None else (-0.35, 0.55)
    x, y = piece.x + round(piece.size * dx), piece.y + round(piece.size * dy)
    return Stamp(plate(count, size, WHITE, BLACK), x, y)
