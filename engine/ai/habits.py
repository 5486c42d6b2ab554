"""What every NPC does round its trait's choice: getting up, slipping away, looking and bracing."""

from engine.actions import Action, Face, Heal, Maneuver, Minor, Seek, Wait
from engine.ai.arms import aim_from
from engine.ai.attacking import actions_of
from engine.ai.footwork import farthest
from engine.ai.mind import Intent, Mind
from engine.board.cell import Direction
from engine.combat.arcs import arc_of, facing_toward
from engine.guidance import legal
from engine.planning import Plan
from engine.space import gap
from engine.systems.registry import system_of
from engine.unit import Unit


def stand(mind: Mind) -> Plan | None:
    lying = not {"fallen", "prone"}.isdisjoint(mind.unit.conditions)
    rises = lying and not mind.unit.immobile and "lie" not in mind.deeds
    planned = mind.plan([Minor("stand")]) if rises else None
    held_down = planned and "prone" in planned.after.by_id[mind.unit.id].conditions
    return None if held_down else planned


def seek(mind: Mind) -> Intent | None:
    if mind.enemies or "seek" in mind.deeds:
        return None
    planned = mind.plan([Seek()])
    return Intent(planned, idle=True) if planned else None


def break_free(mind: Mind) -> Intent | None:
    planned = None if mind.footwork.walk.stops else mind.plan([Maneuver("escape")])
    return Intent(planned) if planned else None


def disengage(mind: Mind, chosen: Plan | None) -> Plan | None:
    """As a bonus action if it can, and else only in place of a turn that is all flight."""
    view, unit, maneuvers = mind.view, mind.unit, system_of(mind.view.rules).maneuvers
    quick = "disengage" in maneuvers.quick(unit)
    if quick:
        walk = mind.footwork.walk
        wanted = any(map(walk.provokes, walk.stops))
    else:
        wanted = bool(maneuvers.offered and chosen and chosen.provoked and not chosen.strikes)
    return legal(view, unit, [Maneuver("disengage", bonus=quick)]) if wanted else None


def finished(mind: Mind, intent: Intent) -> Plan | None:
    """With what is left it turns to the enemy, and waits or dodges."""
    planned = intent.plan
    if facing := _guard(mind, intent):
        planned = mind.plan((*actions_of(planned), Face(facing)), dropping=True) or planned
    if brace := _brace(mind, planned):
        planned = mind.plan((*actions_of(planned), brace)) or planned
    return planned


def _brace(mind: Mind, planned: Plan | None) -> Action | None:
    view, unit = mind.view, planned.after.by_id[mind.unit.id] if planned else mind.unit
    if not mind.enemies or mind.acted or (planned and planned.strikes):
        return None
    if any(isinstance(action, Heal | Seek) for action in actions_of(planned)):
        return None  # The rest of its turn is chosen afterwards.
    if view.options.wait_bonus and mind.footwork.walk.stops:
        return Wait()
    if not system_of(view.rules).maneuvers.offered:
        return None
    near = any(gap(view, unit, enemy) <= farthest(view, enemy) for enemy in mind.enemies)
    return Maneuver("dodge") if near else None


def _guard(mind: Mind, intent: Intent) -> Direction | None:
    """A facing from which it can attack its goal next turn, or else toward the nearest enemy."""
    view = intent.plan.after if intent.plan else mind.view
    unit, goal, actions = view.by_id[mind.unit.id], intent.goal, actions_of(intent.plan)
    if not view.options.facing or not mind.enemies or (actions and isinstance(actions[-1], Face)):
        return None
    nearest = min(mind.enemies, key=lambda enemy: (gap(view, unit, enemy), enemy is not goal))
    if intent.plan and intent.plan.strikes:
        exposed = arc_of(view, unit, nearest) != "front"
        return facing_toward(view, unit, nearest) if exposed else None
    target = goal if isinstance(goal, Unit) and goal in mind.foes else nearest
    aims = (aim_from(view, unit, target, arm, turning=True) for arm in mind.arms)
    aim = next(filter(None, aims), None)
    facing = aim.attacker.facing if aim else facing_toward(view, unit, nearest)
    return None if facing == unit.facing else facing
