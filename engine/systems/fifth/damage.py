"""Rolling damage in parts, and what a target's resistances leave of it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from engine.combat.harm import hurt
from engine.dice.sums import parse_sum
from engine.play import Play
from engine.strike import Dealt, Strike, Term, total
from engine.terms import Element
from engine.unit import Part, Unit, UnitId, Weapon

_DICE = re.compile(r"([0-9]*)D([0-9]+)")
_MODIFIER = re.compile(r"(?<=[0-9])\+[0-9]+$")
HALF = Term(name="saved", value=50, op="percent")
NONE = Term(name="saved", value=0, op="percent")


def parts_of(weapon: Weapon) -> list[Part]:
    first = [] if weapon.harmless else [Part(damage=weapon.damage, element=weapon.element)]
    return [*first, *weapon.extra]


def off_hand(weapon: Weapon) -> Weapon:
    """The second weapon of a pair adds no bonus to its damage."""
    return replace(weapon, damage=_MODIFIER.sub("", weapon.damage))


def roll_parts(
    play: Play, parts: Sequence[Part], *, critical: bool = False, secret: bool = False
) -> tuple[Dealt, ...]:
    """A critical hit rolls every die twice, but for those of a part that has its own save."""
    dealt = []
    for part in parts:
        doubled = critical and not part.save
        dice = _DICE.sub(_twice, part.damage) if doubled else part.damage
        rolled = parse_sum(dice).roll(play.dice, secret)
        dealt.append(Dealt(value=rolled.value, shown=rolled.shown, element=part.element))
    return tuple(dealt)


def _twice(dice: re.Match[str]) -> str:
    return f"{2 * int(dice[1] or 1)}D{dice[2]}"


def resistance_terms(unit: Unit, element: Element | None, *, magical: bool) -> tuple[Term, ...]:
    """Resistances do not add up. One comes before a vulnerability, and each rounds down."""
    shares = [effect.resist.get(element, 0) for effect in unit.effects] if element else []
    if element:
        shares += [unit.resist.get(element, 0)]
        shares += [] if magical else [unit.resist_nonmagical.get(element, 0)]
    if "petrification" in unit.conditions:
        shares.append(100 if element == "poison" else 50)
    if unit.depth and element == "fire":
        shares.append(50)
    most, least = min(100, max(shares, default=0)), min(shares, default=0)
    kept = {"immunity" if most == 100 else "resist": max(0, most), "vulnerable": min(0, least)}
    return tuple(Term(name=name, value=100 - n, op="percent") for name, n in kept.items() if n)


def in_turn(terms: Sequence[Term], value: int) -> int:
    """Unlike `total`, it rounds down after every term."""
    for term in terms:
        value = max(0, total((term,), value))
    return max(0, value)


def after_resistance(unit: Unit, parts: Sequence[Dealt], *, magical: bool) -> tuple[Dealt, ...]:
    """Parts of one type are resisted together, so that they round down once."""
    by_type: dict[tuple[Element | None, tuple[Term, ...]], Dealt] = {}
    for part in parts:
        if same := by_type.get((part.element, part.terms)):
            part = replace(part, value=same.value + part.value, shown=f"{same.shown}+{part.shown}")
        by_type[part.element, part.terms] = part
    return tuple(
        replace(part, terms=(*part.terms, *resistance_terms(unit, part.element, magical=magical)))
        for part in by_type.values()
    )


def with_bonuses(strike: Strike, parts: Sequence[Dealt]) -> list[Dealt]:
    """Flat bonuses belong to the first part."""
    if not (parts and strike.damage_terms):
        return list(parts)
    return [replace(parts[0], terms=(*strike.damage_terms, *parts[0].terms)), *parts[1:]]


def inflict(
    play: Play,
    target: UnitId,
    parts: Sequence[Dealt],
    source: UnitId | None = None,
    *,
    magical: bool = True,
    critical: bool = False,
) -> None:
    """All the parts are one blow, for concentration and for the dying."""
    unit = play[target]
    resisted = after_resistance(unit, parts, magical=magical)
    amount = sum(in_turn(part.terms, part.value) for part in resisted)
    armour = max(0, unit.stat("armour") + unit.stat("blessing"))
    terms = (Term(name="armour", value=-armour),) if armour else ()
    hurt(play, target, amount, terms, source=source, parts=resisted, critical=critical)
