"""Weapons, effects and skills: as tables, or in the short form `name/part/part`."""

import re
from collections.abc import Callable
from typing import get_args

from bot.formats import measures, resources
from bot.formats.problems import flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import Fields, Reader, listing, pairs_of, shape_of, table
from bot.formats.vocabulary import choose, find
from engine import limits
from engine.unit import STATUSES, Effect, Element, Skill, Weapon, WeaponKind

_KINDS: tuple[str, ...] = get_args(WeaponKind)
_ELEMENTS: tuple[str, ...] = get_args(Element)
_SKILL_KINDS = ("strengthen", "weaken", "dispel")
_BAND = re.compile(r"[0-9]+[-~][0-9]+")
_DICE = re.compile(r"[0-9(]|[dD][0-9]")

_weapon_table = table(shape_of(Weapon, damage=measures.dice, bands=measures.bands))
_effect_table = table(shape_of(Effect, tick=resources.tick), "name")
_skill_table = table(shape_of(Skill), "name", "kind")


def _spelt_out(value: object, add_part: Callable[[Fields, str], None]) -> object:
    """The table that a short form stands for. Each part is known by its looks."""
    if not isinstance(value, str):
        return value
    name, *parts = re.split("[/／]", value[: limits.MESSAGE_LENGTH])
    fields: Fields = {"name": name}
    for part in filter(None, map(narrow, parts)):
        add_part(fields, part)
    return fields


def _put(fields: Fields, key: str, value: object) -> None:
    if key in fields:
        raise flaw("repeated_key", key=key)
    fields[key] = value


def _weapon_part(fields: Fields, part: str) -> None:
    if _BAND.fullmatch(part):
        fields.setdefault("bands", []).append(part)
    elif _DICE.match(part):
        _put(fields, "damage", part)
    elif (word := choose(part, (*_KINDS, *_ELEMENTS, "stowed"))) == "stowed":
        fields["stowed"] = True
    else:
        _put(fields, "kind" if word in _KINDS else "element", word)


def _weapon(value: object) -> Fields:
    weapon: Fields = _weapon_table(_spelt_out(value, _weapon_part))
    if "name" not in weapon:
        if "kind" not in weapon:
            raise flaw("missing_key", key="name")
        weapon["name"] = weapon["kind"]
    if isinstance(value, str) and (kind := find(weapon["name"], _KINDS)):
        weapon.setdefault("kind", kind)  # `弓/2D6` is a bow.
    if weapon.get("kind") == "wired" and not weapon.get("bands"):
        raise flaw("wired_bands", name=quoted(weapon["name"]))
    return weapon


def _effect_part(fields: Fields, part: str) -> None:
    if part.isdecimal():
        _put(fields, "turns", part)
    elif not part[-1].isdecimal():
        fields.setdefault("statuses", []).append(choose(part, STATUSES))
    else:
        for key, amount in pairs_of(part):
            if find(key, ("extra_hp",)):
                _put(fields, "extra_hp", amount)
            else:
                group = "resist" if find(key, _ELEMENTS) else "changes"
                _put(fields.setdefault(group, {}), key, amount)


def _skill_part(fields: Fields, part: str) -> None:
    if part[0].isdecimal():
        _put(fields, "percent", part)
    elif part[-1].isdecimal():
        fields.update(pairs_of(part))
    else:
        _put(fields, "kind", choose(part, _SKILL_KINDS))


weapons: Reader = listing(_weapon, limits.WEAPONS)
effects: Reader = listing(lambda v: _effect_table(_spelt_out(v, _effect_part)), limits.EFFECTS)
skills: Reader = listing(lambda v: _skill_table(_spelt_out(v, _skill_part)), limits.WEAPONS)
