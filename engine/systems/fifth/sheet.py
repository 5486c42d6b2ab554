"""The figures that follow from a sheet."""

from typing import cast, get_args

from engine.battle import Battle
from engine.combat.weapons import rule_of
from engine.counters import slot_level
from engine.scores import modifier
from engine.terms import Ability, Check, Size
from engine.unit import Unit, Weapon

_SIZES: tuple[Size, ...] = get_args(Size)
_PASSIVE = 10
_SKILLS: dict[Ability, tuple[Check, ...]] = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight_of_hand", "stealth"),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animal_handling", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
_ABILITY_OF = {skill: ability for ability, skills in _SKILLS.items() for skill in skills}


def save_bonus(unit: Unit, ability: Ability) -> int:
    return unit.saves.get(ability, modifier(unit, ability))


def check_bonus(unit: Unit, name: str) -> int:
    """For a skill or a bare ability."""
    skill = cast(Check, name)
    return unit.checks.get(skill, modifier(unit, _ABILITY_OF.get(skill, cast(Ability, name))))


def initiative_bonus(unit: Unit) -> int:
    return modifier(unit, "dex") if unit.initiative_bonus is None else unit.initiative_bonus


def passive_perception(unit: Unit) -> int:
    return _PASSIVE + check_bonus(unit, "perception")


def sizes_above(unit: Unit, other: Unit) -> int:
    return _SIZES.index(unit.size) - _SIZES.index(other.size)


def takes_a_slot(weapon: Weapon) -> bool:
    return any(slot_level(name) or name.casefold().startswith("slot") for name in weapon.cost)


def is_spell(battle: Battle, weapon: Weapon) -> bool:
    """What recharges, or spends a counter of its own, is a feat of some other kind."""
    cantrip = rule_of(battle, weapon).use == "cast" and not (weapon.cost or weapon.recharge)
    return cantrip or takes_a_slot(weapon)


def is_magical(battle: Battle, weapon: Weapon) -> bool:
    return weapon.magical or (rule_of(battle, weapon).use == "cast" and not weapon.recharge)
