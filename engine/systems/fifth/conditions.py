"""What a unit's conditions amount to, and whom it can see."""

from msgspec.structs import replace

from engine.battle import Battle
from engine.combat.abilities import cells_in
from engine.combat.sight import sight_between
from engine.fog import in_darkness
from engine.lengths import move_in_cells
from engine.movement.speed import speed
from engine.play import Play
from engine.space import distance
from engine.systems.fifth.sheet import passive_perception
from engine.terms import EXHAUSTION, Status
from engine.unit import Unit, UnitId

HELPLESS: tuple[Status, ...] = ("paralysis", "petrification", "stunned", "unconscious", "sleep")
"""These fail Strength and Dexterity saves, and give attackers advantage."""
_INCAPACITATING: tuple[Status, ...] = ("incapacitated", *HELPLESS)
_UNAWARE: tuple[Status, ...] = ("blinded", "petrification", "unconscious", "sleep")


def among(unit: Unit, *statuses: Status) -> list[Status]:
    """Those that it has."""
    has = unit.conditions
    return [status for status in statuses if status in has] if has else []


def incapacitated(unit: Unit) -> bool:
    return unit.down or bool(among(unit, *_INCAPACITATING))


def incapacity(unit: Unit) -> Status | None:
    return next(iter(among(unit, *_INCAPACITATING)), None)


def exhaustion(unit: Unit) -> int:
    return max((EXHAUSTION.index(status) + 1 for status in among(unit, *EXHAUSTION)), default=0)


def immune(unit: Unit, status: Status) -> bool:
    if status in EXHAUSTION:
        return not set(EXHAUSTION).isdisjoint(unit.immune)
    return status in unit.immune or (status == "poisoned" and "petrification" in unit.conditions)


def dodging(battle: Battle, unit: Unit) -> bool:
    return unit.stance.dodging and not incapacitated(unit) and speed(battle, unit) != 0


def causes(battle: Battle, unit: Unit, status: Status) -> list[Unit]:
    """Who gave it a condition, as far as that is known."""
    names = {effect.source for effect in unit.effects if status in effect.statuses}
    grappler = unit.stance.grappler if status == "grappled" else None
    if not names and grappler is None:
        return []
    return [other for other in battle.units if other.name in names or other.id == grappler]


def grappled_by(battle: Battle, grappler: Unit) -> list[Unit]:
    held = (unit for unit in battle.units if "grappled" in unit.conditions)
    return [u for u in held if any(by.id == grappler.id for by in causes(battle, u, "grappled"))]


def afraid(battle: Battle, unit: Unit) -> bool:
    """Fear hampers it while the cause is in sight. With no known cause, it always does."""
    if "frightened" not in unit.conditions:
        return False
    feared = causes(battle, unit, "frightened")
    return not feared or any(sight_between(battle, unit, other).clear for other in feared)


def blindness(battle: Battle, viewer: Unit, other: Unit) -> str | None:
    """Why one cannot see the other across a clear line, as the name of a term."""
    sense = viewer.blindsight
    if sense and distance(battle, viewer, other) <= cells_in(sense, battle.options):
        return None
    if unaware := among(viewer, *_UNAWARE):
        return unaware[0]
    if "invisible" in other.conditions:
        return "invisible"
    if in_darkness(battle, other):
        reach = move_in_cells(viewer.darkvision, battle.options)
        if not reach or distance(battle, viewer, other) > reach:
            return "unlit"
    stealth = other.stance.stealth
    return "hiding" if stealth is not None and stealth > passive_perception(viewer) else None


def take_stance(play: Play, unit: UnitId, **fields: object) -> None:
    stance = replace(play[unit].stance, **fields)
    if stance != play[unit].stance:
        play.update(unit, stance=stance)


def add_statuses(play: Play, unit: UnitId, *statuses: Status) -> None:
    new = [status for status in statuses if not immune(play[unit], status)]
    play.update(unit, statuses=tuple(dict.fromkeys((*play[unit].statuses, *new))))


def drop_statuses(play: Play, unit: UnitId, *statuses: Status) -> None:
    play.update(unit, statuses=tuple(s for s in play[unit].statuses if s not in statuses))
