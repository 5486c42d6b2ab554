"""Abilities that ride on a melee hit, such as Divine Smite.

The turn's marks keep how its last swing went. One that is only planned counts as a hit, and the
rest of a declaration is checked again once it is rolled.
"""

from engine.battle import Battle
from engine.combat.weapons import rule_of
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Strike
from engine.systems.fifth.actions import mark
from engine.unit import Unit, UnitId, Weapon

_SWUNG, _MISSED = "swung", "missed"


def note_use(play: Play, unit: UnitId, weapon: Weapon) -> None:
    if weapon.after_hit:
        mark(play, unit, f"rode {weapon.name}")
    elif _is_a_swing(play, unit, weapon):
        mark(play, unit, _SWUNG)


def note_roll(play: Play, strike: Strike, *, hit: bool) -> None:
    if strike.throw and _is_a_swing(play, strike.attacker, strike.weapon):
        how = "critical" if strike.critical else "hit"
        mark(play, strike.attacker, f"{how} {strike.target}" if hit else _MISSED)


def objection(
    battle: Battle, unit: Unit, weapon: Weapon, target: Unit | None = None
) -> Refusal | None:
    if not weapon.after_hit:
        return None
    since = _since_the_swing(battle, unit)
    hit = [m.split()[1] for m in since if m.startswith(("hit ", "critical "))]
    landed = since and (hit or _MISSED not in since) and f"rode {weapon.name}" not in since
    if landed and not (target and hit and str(target.id) not in hit):
        return None
    return Refusal("cannot", "fifth.after_a_hit", name=weapon.name)


def is_critical(battle: Battle, unit: Unit, weapon: Weapon, target: Unit) -> bool:
    return weapon.after_hit and f"critical {target.id}" in _since_the_swing(battle, unit)


def _is_a_swing(play: Play, unit: UnitId, weapon: Weapon) -> bool:
    """Only a unit with such an ability keeps count."""
    rides = any(each.after_hit for each in play[unit].weapons)
    melee = rule_of(play.battle, weapon).use == "attack" and not (weapon.save or weapon.area)
    return rides and melee and not weapon.after_hit


def _since_the_swing(battle: Battle, unit: Unit) -> tuple[str, ...]:
    turn = battle.turn_of(unit.id)
    marks = turn.marks if turn else ()
    last = max((place for place, name in enumerate(marks) if name == _SWUNG), default=len(marks))
    return marks[last:]
