"""A unit's fields as files and chat give them. A sheet is plain data that JSON can store."""

from functools import partial

from bot.formats import faces, feats, gear, measures, resources
from bot.formats.problems import flaw
from bot.formats.text import narrow
from bot.formats.traits import playbook
from bot.formats.values import (
    Reader,
    distinct,
    flag,
    label,
    listing,
    one_of,
    optional,
    shape_of,
    table,
    whole,
)
from bot.formats.vocabulary import find
from engine import limits
from engine.board.cell import Direction, names_a_cell
from engine.lengths import feet_of, parse_length
from engine.unit import Unit

TROOPS = 8
COLOURS = ("blue", "red", "green", "yellow", "purple", "orange", "neutral")
_ID_LENGTH = 100
_OF_PLAY = ("id", "tiebreak", "veiled", "fogged", "met", "ap_left", "max_hp")
"""Fields that only the engine sets. A sheet's `hp` is the maximum."""


def unit_name(value: object) -> str:
    name = label(value)
    if names_a_cell(narrow(name)) or find(name, Direction):
        raise flaw("name_like_place", name=name)
    return name


def team(value: object) -> str | None:
    """One spelling for each team, or `Blue` and `青` would be enemies."""
    name = label(narrow(label(value)).lower())
    known = find(name, COLOURS)
    return None if known == "neutral" else known or name


def identifier(value: object) -> str:
    return label(value, _ID_LENGTH)


def _feet(value: object) -> int:
    """A bare figure is feet."""
    length = parse_length(str(measures.length(value))) if str(value)[-1:].isalpha() else None
    return (
        feet_of(float(length.metres)) if length and length.metres is not None else whole(value, 0)
    )


def _unless_zero(high: int) -> Reader:
    """An override, which 0 leaves as the unit's size has it."""
    return optional(lambda value: whole(value, 0, high) or None)


_count = partial(whole, low=0)
_SPECIAL: dict[str, Reader] = {
    "name": unit_name,
    "nicknames": distinct(unit_name),
    "at": lambda value: str(measures.cell(value)),
    "team": optional(team),
    "player": optional(identifier),
    "portrait": optional(identifier),
    "icon": optional(faces.icon),
    "hp": _count,
    "footprint": _unless_zero(limits.FOOTPRINT),
    "held_by": _unless_zero(limits.UNITS),
    "move": optional(measures.length),
    "depth": _feet,
    "darkvision": measures.length,
    "light": measures.length,
    "attacks": feats.attacks,
    "traits": feats.traits,
    "sneak_attack": optional(measures.dice),
    **dict.fromkeys(("fly", "swim", "climb", "blindsight"), optional(feats.distance)),
    "weapons": gear.weapons,
    "effects": gear.effects,
    "skills": gear.skills,
    "counters": resources.counters,
    "params": resources.params,
    "palette": resources.palette,
    "trait": optional(one_of(playbook().traits)),
    "owner": optional(label),
    "riding": optional(label),
    "template": optional(label),
    "current_hp": _count,
    "troops": partial(_count, high=TROOPS),
    "assist": partial(whole, low=0, high=limits.MAP_SIDE),
    "forced": flag,
    "spells": listing(label, limits.WEAPONS),
}
SHEET = {key: read for key, read in shape_of(Unit, **_SPECIAL).items() if key not in _OF_PLAY}

read_sheet: Reader = table(SHEET)
read_named_sheet: Reader = table(SHEET, "name")
