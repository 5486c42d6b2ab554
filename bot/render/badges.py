"""The small signs for a unit's altitude, statuses and effects. Its token wears only the first."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bot.formats.faces import effect_icon, status_icon
from bot.render import palette
from bot.render.cache import SPRITES
from bot.render.emoji import emoji_image
from bot.render.labels import initials
from bot.render.lettering import centred, plate
from bot.render.palette import BLACK, WHITE, mix
from bot.render.pieces import Piece
from bot.render.sprite import Pen, Sprite, Stamp
from bot.words import Words
from engine.battle import Battle
from engine.board.cell import Direction
from engine.lengths import feet_of
from engine.space import metres_up
from engine.unit import Unit, UnitId

_SKY = mix(palette.CYAN, WHITE, 0.55)
_LETTERED = mix(palette.GOLD, WHITE, 0.8)


class Badge(NamedTuple):
    meaning: str
    emoji: str | None = None
    letters: str = ""
    """For one with no emoji."""
    fill: palette.Colour = _LETTERED
    worn: bool = True
    """Whether it is worth a place on the token."""
    vital: bool = False
    """Whether it keeps its place in the strip when not all fit."""

    def sprite(self, size: int) -> Sprite:
        return (
            _roundel(self.emoji, size)
            if self.emoji
            else plate(self.letters, size, BLACK, self.fill)
        )


def states_of(battle: Battle, unit: Unit, words: Words) -> list[str]:
    return [badge.meaning for badge in _badges(battle, unit, words)]


def badges_by_unit(
    battle: Battle, units: Iterable[Unit], words: Words
) -> dict[UnitId, list[Badge]]:
    """Of those that have any. No two meanings share a sign."""
    found = {unit.id: badges for unit in units if (badges := [*_badges(battle, unit, words)])}
    signs = _told_apart(tuple(dict.fromkeys(b for badges in found.values() for b in badges)))
    return {unit: [signs[badge] for badge in badges] for unit, badges in found.items()}


@lru_cache(maxsize=1024)
def _told_apart(badges: tuple[Badge, ...]) -> dict[Badge, Badge]:
    """An emoji goes to the first that asks for it, and the rest are lettered."""
    owners = {badge.emoji: badge for badge in reversed(badges) if badge.emoji}
    bare = [badge for badge in badges if not badge.letters and badge not in owners.values()]
    letters = dict(zip(bare, initials(tuple(badge.meaning for badge in bare)), strict=True))
    return {b: b._replace(emoji=None, letters=letters[b]) if b in letters else b for b in badges}


def _badges(battle: Battle, unit: Unit, words: Words) -> Iterator[Badge]:
    if not unit.down and unit.riding is None:
        yield from _altitude(battle, unit, words)
    for status in unit.conditions:
        if not unit.down or status in ("stable", "dead"):
            yield Badge(words(f"status.{status}"), status_icon(status))
    if unit.down:
        return
    if unit.effects:
        names = dict.fromkeys(effect.name for effect in unit.effects if not effect.statuses)
        yield from (Badge(name, effect_icon(name)) for name in names)
    if unit.concentrating:
        yield Badge(words("block.weapon.concentration"), status_icon("concentration"), vital=True)
    if unit.riding is not None:
        yield Badge(words("picture.legend.riding"), status_icon("riding"), worn=False)


def _altitude(battle: Battle, unit: Unit, words: Words) -> Iterator[Badge]:
    if unit.altitude:
        metres = metres_up(battle, unit)
        in_feet = battle.options.cell_length.endswith("ft")
        key = "length.up" if in_feet else "picture.legend.altitude"
        text = words(key, metres=metres, feet=feet_of(metres))
        yield Badge(text, None, "▲" * min(2, unit.altitude), _SKY)
    elif unit.flying:
        yield Badge(words("picture.legend.flying"), None, "▲", _SKY)
    elif unit.depth or unit.mode == "burrow":
        yield Badge(words("picture.legend.below"), None, "▼", _SKY)


@SPRITES.keep
def _roundel(emoji: str, size: int) -> Sprite:
    pen = Pen(size, 1.5, 1.5)
    pen.disc(0, 0, 0.7, BLACK)
    pen.disc(0, 0, 0.65, WHITE)
    return Sprite(centred(pen.image(), emoji_image(emoji, round(size * 1.08))))


def badge_stamp(piece: Piece, badge: Badge, size: int) -> Stamp:
    """On a top corner that the wedge leaves free."""
    reach = round(piece.size * 0.39)
    side = -1 if piece.unit.facing == Direction.NE else 1
    return (badge.sprite(min(size, piece.size * 2 // 5)), piece.x + side * reach, piece.y - reach)
