"""How far a unit's move takes it."""

from engine.battle import Battle
from engine.lengths import move_in_cells
from engine.space import body_of, in_water
from engine.terms import IMMOBILE
from engine.unit import Unit


def swimming(battle: Battle, unit: Unit) -> bool:
    """Whether the ruleset's water rules hold for it."""
    return battle.rules.water is not None and in_water(battle, unit)


def own_speed(battle: Battle, unit: Unit) -> str | None:
    """The speed that it has for flying, swimming or climbing, if that is what it is doing."""
    if unit.flying:
        return unit.fly
    if unit.swim and (unit.mode == "swim" or in_water(battle, unit)):
        return unit.swim
    return unit.climb if unit.mode == "climb" else None


def speed(battle: Battle, unit: Unit, bonus: int = 0) -> int | None:
    """Its move in cells, or that of the mount that it steers. None has no limit."""
    body = body_of(battle, unit)
    share, move = 100, own_speed(battle, body) or body.move
    if conditions := unit.conditions + body.conditions:
        if not IMMOBILE.isdisjoint(conditions):
            return 0
        rules = battle.rules.statuses
        share = min((rules[status].move for status in conditions if status in rules), default=100)
    if move is None:
        return None if share else 0
    cells = max(0, move_in_cells(move, battle.options) + body.bonus("move") + bonus) * share // 100
    return max(1, cells // 2) if cells and swimming(battle, body) else cells
