"""Which part of a turn an attack or an ability takes."""

from engine.battle import Battle
from engine.combat.weapons import carried, rule_of
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import WeaponUse
from engine.unit import Effect, Unit, UnitId, Weapon

FURTHER = "extra_attack"
"""The deed of each attack after the first in one action."""
_OPENING = ("attack", "shoot")


def mark(play: Play, unit: UnitId, name: str) -> None:
    if turn := play.battle.turn_of(unit):
        play.update_turn(unit, marks=(*turn.marks, name))


def marked(battle: Battle, unit: Unit, name: str) -> int:
    turn = battle.turn_of(unit.id)
    return turn.marks.count(name) if turn else 0


def gained(effect: Effect) -> int:
    """Actions, as from Action Surge."""
    return max(0, effect.changes.get("ap", 0))


def _struck(battle: Battle, unit: Unit) -> tuple[str, ...]:
    turn = battle.turn_of(unit.id)
    return turn.struck if turn else ()


def still_due(battle: Battle, unit: Unit) -> list[str]:
    """What is left of a Multiattack by name. An attack from outside it leaves nothing."""
    due = [] if isinstance(unit.attacks, int) else [name.casefold() for name in unit.attacks]
    for name in map(str.casefold, _struck(battle, unit)):
        if name not in due:
            return []
        due.remove(name)
    return due


def attacks_left(battle: Battle, unit: Unit) -> int:
    """In an action that it has begun. A readied attack is a single one."""
    turn = battle.turn_of(unit.id)
    if turn is None or not turn.struck or turn.reaction:
        return 0
    if isinstance(unit.attacks, int):
        return max(0, unit.attacks - len(turn.struck))
    return len(still_due(battle, unit))


def attack_deed(battle: Battle, unit: Unit, name: str, opening: str = "attack") -> str:
    """For one attack of the Attack action, or what takes its place."""
    fits = isinstance(unit.attacks, int) or name.casefold() in still_due(battle, unit)
    return FURTHER if fits and attacks_left(battle, unit) else opening


def deed_for(battle: Battle, unit: Unit, use: WeaponUse, weapon: Weapon) -> str:
    if weapon.action != "action":
        return weapon.action
    listed = () if isinstance(unit.attacks, int) else map(str.casefold, unit.attacks)
    if weapon.name.casefold() in listed:
        return attack_deed(battle, unit, weapon.name, use if use in _OPENING else "attack")
    if use in _OPENING:
        alone = weapon.area or weapon.save
        return "cast" if alone else attack_deed(battle, unit, weapon.name, use)
    return use


def count_attack(play: Play, unit: UnitId, name: str) -> None:
    """It follows the deed that has just been paid for."""
    turn = play.battle.turn_of(unit)
    if turn and turn.deeds and turn.deeds[-1] in (*_OPENING, FURTHER):
        earlier = turn.struck if turn.deeds[-1] == FURTHER else ()
        play.update_turn(unit, struck=(*earlier, name))


def check_two_weapons(battle: Battle, unit: Unit, weapon: Weapon) -> None:
    """A light weapon strikes as a bonus action once another has, in the Attack action."""

    def light(one: Weapon) -> bool:
        return (one.light or one.kind == "dagger") and rule_of(battle, one).use == "attack"

    if not light(weapon):
        raise Refusal("cannot", "fifth.not_a_bonus_action", name=weapon.name, unit=unit)
    used = [w for name in _struck(battle, unit) if (w := carried(unit, name)) and light(w)]
    pair = sum(w.name == weapon.name for w in unit.weapons) > 1
    if not any(pair or w.name != weapon.name for w in used):
        raise Refusal("cannot", "fifth.needs_other_hand", name=weapon.name)
