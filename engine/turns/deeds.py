"""When a kind of action may be taken, and what it costs, by the ruleset's table of deeds."""

from engine.battle import Battle, Turn
from engine.movement.speed import swimming
from engine.refusal import Refusal
from engine.rules import Deed
from engine.space import body_of
from engine.systems.registry import system_of
from engine.terms import IMMOBILE
from engine.unit import Unit

_UNLISTED = Deed()


def deed_rule(battle: Battle, name: str) -> Deed:
    return battle.rules.deeds.get(name, _UNLISTED)


def did(battle: Battle, turn: Turn, kind: str) -> bool:
    return any(deed_rule(battle, name).kind == kind for name in turn.deeds)


def turns_freely(turn: Turn) -> bool:
    """A walk lets the unit turn for nothing, until it does anything else."""
    return next((deed for deed in reversed(turn.deeds) if deed != "face"), None) == "walk"


def ap_cost(battle: Battle, unit: Unit, name: str, extra: int = 0, times: int = 1) -> int:
    if battle.exploring:
        return 0
    deed = deed_rule(battle, name)
    doubled = deed.kind == "move" and swimming(battle, body_of(battle, unit))
    return (deed.ap * times + extra) * (2 if doubled else 1)


def objection(battle: Battle, unit: Unit, turn: Turn, name: str) -> Refusal | None:
    """Why the unit may not do this now, AP aside."""
    if name not in battle.rules.deeds:
        return Refusal("cannot", "not_in_ruleset", deed=name, ruleset=battle.rules.name)
    if refusal := system_of(battle.rules).turns.objection(battle, unit, turn, name):
        return refusal
    if battle.exploring and battle.rules.deeds[name].kind != "combat":
        return None
    deed = battle.rules.deeds[name]
    if deed.kind == "combat" and (held := IMMOBILE.intersection(unit.conditions)):
        return Refusal("cannot", "immobile", unit=unit, status=min(held))
    for earlier in turn.deeds:
        rule = deed_rule(battle, earlier)
        if deed.once and rule.once == deed.once:
            return Refusal("once_per_turn", "once_per_turn", deed=earlier)
        if deed.alone or rule.alone:
            return Refusal("not_now", "alone", deed=name if deed.alone else earlier)
    return _out_of_sequence(battle, turn, name, deed)


def _out_of_sequence(battle: Battle, turn: Turn, name: str, deed: Deed) -> Refusal | None:
    if not deed.after_moving and did(battle, turn, "move"):
        return Refusal("after_moving", "after_moving", deed=name)
    if not deed.before_combat and not did(battle, turn, "combat"):
        return Refusal("not_now", "before_combat", deed=name)
    if not deed.after_combat and did(battle, turn, "combat"):
        return Refusal("not_now", "after_combat", deed=name)
    return None
