"""The range of a move that is partly settled: by its waypoints, or as a jump."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import limits
from engine.actions import Move, SetMode
from engine.board.cell import Cell
from engine.guidance import on_its_turn, reach_for
from engine.movement.reach import Route
from engine.planning import plan
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import Rehearsal, View


class Onward(NamedTuple):
    stops: dict[Cell, int]
    """With the cost of the whole move, in half steps."""
    route: Route | None = None
    """As far as the last waypoint."""
    provoking: tuple[Cell, ...] = ()


def onward(view: View, unit: Unit, via: Sequence[Cell], *, jump: bool) -> Onward:
    """Refuses as the move itself would, if it could not get as far as the last waypoint."""
    if len(via) > limits.WAYPOINTS:
        raise Refusal("too_big", "too_many_waypoints", limit=limits.WAYPOINTS)
    view = on_its_turn(view, unit)
    # Where modes follow from the ground, a walk takes whatever jumps the rules allow.
    if jump and unit.mode != "jump" and not view.rules.flies_by_altitude:
        rehearsal = Rehearsal(view)
        plan(view, unit.id, [SetMode("jump")]).steps[0].change(rehearsal)
        view = rehearsal.battle
    route = None
    if via:
        step = plan(view, unit.id, [Move("walk", via[-1], tuple(via[:-1]))]).steps[0]
        if step.warnings:
            raise step.warnings[0]
        route = step.route
    reach = reach_for(view, view.by_id[unit.id], "walk")
    if reach is None:
        if view.by_id[unit.id].move is None:
            raise Refusal("cannot", "no_range", unit=unit)
        return Onward({}, route)
    if route is None:
        return Onward(reach.stops, provoking=tuple(reach.provoking))
    stops = {via[-1]: route.cost} | reach.stops_after(via)
    return Onward(stops, route, tuple(stops) if route.provoked else reach.provoking_after(via))
