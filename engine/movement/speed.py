"""How far a unit's move takes it."""

from engine.battle import Battle
from engine.lengths import in_cells as in_cells
from engine.lengths import lengthened as lengthened
from engine.lengths import move_in_cells
from engine.lengths import parse_length as parse_length
from engine.space import body_of, in_water
from engine.unit import IMMOBILE, Unit


def swimming(battle: Battle, unit: Unit) -> bool:
    """Whether the ruleset's water rules hold for it."""
    return battle.rules.water is not None and in_water(battle, unit)


def speed(battle: Battle, unit: Unit, bonus: int = 0) -> int | None:
    """Its move in cells, or that of the mount that it steers. None has no limit."""
    body = body_of(battle, unit)
    if not IMMOBILE.isdisjoint((*unit.conditions, *body.conditions)):
        return 0
    if body.move is None:
        return None
    cells = max(0, move_in_cells(body.move, battle.options) + body.bonus("move") + bonus)
    return max(1, cells // 2) if cells and swimming(battle, body) else cells
