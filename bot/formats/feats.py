"""Saves, damage in parts and Multiattack, as sheets write them."""

import re
from typing import get_args

from bot.formats import measures
from bot.formats.problems import flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import (
    Fields,
    Reader,
    label,
    listing,
    mapping,
    one_of,
    shape_of,
    table,
    whole,
)
from bot.formats.vocabulary import choose, find
from engine import limits
from engine.terms import Ability, D20Roll, Element
from engine.unit import Part

_ABILITIES: tuple[str, ...] = get_args(Ability)
_ELEMENTS: tuple[str, ...] = get_args(Element)
_SAVE = re.compile(r"(?:dc ?)?([0-9]{1,2})? ?([^0-9 ]+) ?(?:dc ?)?([0-9]{1,2})? ?([^0-9]*)", re.I)
_TYPED_PART = re.compile(r"(.*?[0-9)]) ?([^-+*/0-9() ]{2,}|[^\x00-\x7f])(?: ?\+ ?|$)")
_MOST_ATTACKS = 20
TRAITS, TRAIT_LENGTH = 40, 2_000


def saving_throw(value: object) -> str:
    """`dex 15`, with `half` if a success still takes half the damage."""
    match = _SAVE.fullmatch(narrow(label(value)))
    if not match or bool(match[1]) == bool(match[3]):
        raise flaw("not_save", text=quoted(value))
    half = match[4] and choose(match[4], ("half", "none")) == "half"
    return f"{choose(match[2], _ABILITIES)} {int(match[1] or match[3])}" + (" half" if half else "")


def distance(value: object) -> str:
    return str(measures.length(value))


def upcast(value: object) -> str:
    return find(label(value), ("rays", "targets")) or measures.dice(value)


def attacks(value: object) -> int | list[str]:
    if isinstance(value, int) or (isinstance(value, str) and narrow(value).isdecimal()):
        return whole(value, 1, _MOST_ATTACKS)
    names: list[str] = listing(label, _MOST_ATTACKS, 1)(value)
    return names


def traits(value: object) -> list[str]:
    """Commas belong to the sentences."""
    lines = value.splitlines() if isinstance(value, str) else value
    found: list[str] = listing(lambda text: label(text, TRAIT_LENGTH), TRAITS)(lines)
    return found


def _signed_dice(value: object) -> str:
    dice = measures.dice(value)
    return dice if dice.startswith(("+", "-")) else f"+{dice}"


added_dice: Reader = mapping(one_of(get_args(D20Roll)), _signed_dice)
parts: Reader = listing(table(shape_of(Part, damage=measures.dice, save=saving_throw), "damage"), 6)


def with_parts(weapon: object) -> object:
    """Spreads a `damage` such as `2D10+6 piercing + 1D6 fire` over `element` and `extra`."""
    if not isinstance(weapon, dict):
        return weapon
    key = next((key for key in weapon if find(str(key), ("damage",))), "")
    if not isinstance(weapon.get(key), str):
        return weapon
    text = narrow(weapon[key][: limits.LINE_LENGTH])
    found = list(_TYPED_PART.finditer(text))
    if not found or not find(found[0][2], _ELEMENTS):
        return weapon
    first, *more = ({"damage": m[1], "element": choose(m[2], _ELEMENTS)} for m in found)
    more += [{"damage": rest}] if (rest := text[found[-1].end() :]) else []
    spread: Fields = weapon | {key: first["damage"]}
    if (given := next((k for k in weapon if find(str(k), ("element",))), None)) is None:
        spread["element"] = first["element"]
    elif choose(weapon[given], _ELEMENTS) != first["element"]:
        raise flaw("repeated_key", key="element")
    if more and "extra" in weapon:
        raise flaw("repeated_key", key="extra")
    return spread | ({"extra": more} if more else {})
