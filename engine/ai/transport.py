"""Riding transports, and driving them."""

from engine.actions import Dismount, Move
from engine.acts.riding import landing_places
from engine.ai.distances import Goal, Ways, place_of
from engine.ai.mind import Intent, Mind
from engine.ai.motion import advance, keep_distance, movement_range
from engine.board.cell import Cell
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.space import aboard, can_board
from engine.unit import Unit
from engine.views import View

_NEVER = float("inf")


def rides_faster(view: View, unit: Unit, transport: Unit, goal: Cell) -> bool:
    """便乗: riding takes fewer turns than walking. The transport leaves as it boards."""
    boarding = 0 if unit.riding == transport.id else _turns(view, unit, [transport.at])
    driving = _turns(view, transport, _beside(view, goal))
    return max(1, boarding) + driving < _turns(view, unit, [goal])


def _turns(view: View, unit: Unit, goals: list[Goal]) -> float:
    afoot = unit.changed(riding=None)
    way, cells = Ways(view.with_units(afoot), afoot).nearest("terrain", goals), speed(view, afoot)
    if way is None or (way.cost and cells == 0):
        return _NEVER
    return -(-way.cost // (STEP * cells)) if cells else int(way.cost > 0)


def _beside(view: View, goal: Cell) -> list[Goal]:
    return [cell for cell in view.board.grid.neighbours(goal) if cell in view.board]


def _destination(mind: Mind) -> Cell | None:
    """The nearest base that its trait makes for, or else the nearest enemy."""
    rules = mind.playbook.rules(mind.unit.trait)
    bases = mind.bases("objective") if any(rule.base == "objective" for rule in rules) else []
    goals: list[Goal] = [*bases] or [*mind.enemies]
    return place_of(min(goals, key=mind.nearness)) if goals else None


def _lift(mind: Mind) -> Unit | None:
    """The nearest transport that would get it there sooner."""
    view, unit = mind.view, mind.unit
    free = [o for o in view.allies(unit) if "transport" in o.tags and can_board(view, unit, o)]
    goal = _destination(mind) if free and unit.riding is None else None
    if goal is None:
        return None
    return next(
        (t for t in sorted(free, key=mind.nearness) if rides_faster(view, unit, t, goal)), None
    )


def ride(mind: Mind) -> Intent | None:
    transport = _lift(mind)
    if transport is None:
        return None
    if transport.at in movement_range(mind) and (
        planned := mind.plan([Move("walk", transport.at)])
    ):
        return Intent(planned, transport)
    return advance(mind, [transport], ("move", "terrain"))


def alight(mind: Mind) -> Intent | None:
    """It stays aboard while that is faster, unless the transport is going nowhere."""
    view, unit = mind.view, mind.unit
    if unit.riding is None or not aboard(view, unit):
        return None
    goal, places = _destination(mind), landing_places(view, unit)
    stuck = unit.idle_turns >= mind.playbook.patience
    if goal is None or not places:
        return Intent(idle=True)
    if not stuck and rides_faster(view, unit, view.by_id[unit.riding], goal):
        return Intent(None, goal, idle=True)
    to = min(
        places, key=lambda c: (_turns(view, unit.changed(at=c), [goal]), _apart(view, c, goal))
    )
    return Intent(mind.plan([Dismount(to)]), goal)


def _apart(view: View, cell: Cell, goal: Cell) -> tuple[int, Cell]:
    return view.board.grid.distance(cell, goal), cell


def ferry(mind: Mind) -> Intent | None:
    """A transport takes its first rider where that is bound, or waits for one who is coming."""
    view, unit = mind.view, mind.unit
    if "transport" not in unit.tags:
        return None
    for rider in view.riders(unit):
        if goal := _destination(Mind(view, rider, mind.playbook)):
            # With an enemy for a destination, it would be the first of its side under fire.
            wary = any(enemy.at == goal for enemy in mind.enemies)
            stop = keep_distance(mind, _beside(view, goal)) if wary else None
            return (
                stop or advance(mind, _beside(view, goal), ("move", "terrain", "board")) or Intent()
            )
    for ally in view.allies(unit):
        rides = any(rule.do == "ride" for rule in mind.playbook.rules(ally.trait))
        if rides and _lift(Mind(view, ally, mind.playbook)) is unit:
            return Intent(None, ally)
    return None
