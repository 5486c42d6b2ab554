"""Casting a spell from a higher slot than its sheet gives it."""

import re

from msgspec.structs import replace

from engine import counters
from engine.refusal import Refusal
from engine.unit import Unit, Weapon

_DICE = re.compile("([0-9]+)D([0-9]+)")


def raised(weapon: Weapon, level: int) -> Weapon:
    if (own := _slot_of(weapon)) is None:
        raise Refusal("cannot", "fifth.takes_no_slot", name=weapon.name)
    least = counters.slot_level(own)
    if level < least:
        raise Refusal("cannot", "fifth.slot_too_low", name=weapon.name, least=least)
    cost = {f"slot{level}" if name == own else name: n for name, n in weapon.cost.items()}
    weapon, more = replace(weapon, cost=cost), level - least
    if not (weapon.upcast and more):
        return weapon
    if weapon.upcast in ("rays", "targets"):
        return replace(weapon, **{weapon.upcast: getattr(weapon, weapon.upcast) + more})
    field = "hp_pool" if weapon.hp_pool else "damage"
    return replace(weapon, **{field: _plus(getattr(weapon, field), weapon.upcast, more)})


def another(unit: Unit, weapon: Weapon) -> Refusal | None:
    """With its own slots gone, it names a higher one. To spend that is the caster's choice."""
    own = _slot_of(weapon)
    if own is None or counters.can_pay(unit, {own: 1}):
        return None
    left = (counters.slot_level(name) for name, counter in unit.counters.items() if counter.now)
    level = min((level for level in left if level > counters.slot_level(own)), default=0)
    facts = {"unit": unit, "counter": own, "level": level}
    return Refusal("cannot", "fifth.higher_slot_left", **facts) if level else None


def _slot_of(weapon: Weapon) -> str | None:
    return next(filter(counters.slot_level, weapon.cost), None)


def _plus(dice: str, added: str, times: int) -> str:
    """8D6 and two more of 1D6 are 10D6."""
    first, more = _DICE.match(dice), _DICE.fullmatch(added)
    if first and more and first[2] == more[2] and dice[first.end() :][:1] in "+-":
        return f"{int(first[1]) + int(more[1]) * times}D{first[2]}{dice[first.end() :]}"
    return dice + f"+{added}" * times
