"""Walking, running and stepping."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

from engine import fog, limits
from engine.actions import Gait, Move
from engine.acts.draft import Draft
from engine.acts.roaming import until_sighting
from engine.acts.striking import free_attacks
from engine.bases import capture_base
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.harm import fall, put_party
from engine.edges import parted
from engine.events import CutShort, Mounted, Moved
from engine.lengths import in_feet
from engine.movement.reach import Allowance, Heed, Reach, Route, front_lines
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.play import Play
from engine.refusal import Refusal
from engine.setup import off_board
from engine.sighting import learn, strays, vanish
from engine.space import (
    body_of,
    can_board,
    cells_of,
    fits,
    footing,
    has_room,
    may_share,
    obstacles,
    occupant,
    party_of,
    passing,
)
from engine.systems.registry import new_reach, system_of
from engine.turns.deeds import ap_cost
from engine.turns.exploring import free_reach
from engine.unit import Unit, UnitId

Find = Callable[[Allowance, Heed], Route | None]
"""The route of the declared move under looser rules."""


def move(draft: Draft, action: Move) -> None:
    battle, unit, step = draft.battle, draft.unit, draft.step
    if len(action.via) > limits.WAYPOINTS:
        raise Refusal("too_big", "too_many_waypoints", limit=limits.WAYPOINTS)
    for cell in (*action.via, action.to):
        if cell not in battle.board:
            raise off_board(battle, cell)
    draft.spend("walk" if battle.exploring else action.gait)
    check_free_to_move(draft)
    if unseen := next(filter(battle.board.unknown, (*action.via, action.to)), None):
        raise Refusal("unreachable", "unseen_cell", cell=unseen)
    route = (_free_route if battle.exploring else _route)(draft, action)
    if not battle.options.opportunity_attacks:  # Those who hold it strike before it sets off.
        route = route._replace(provoked=tuple(sorted((enemy, 0) for enemy, _ in route.provoked)))
    step.route = route
    if action.gait == "step":
        step.ap = step_ap(battle, unit, route.cost)
    step.falls = route.falls
    step.provoked = tuple(
        strike
        for enemy, place in route.provoked
        for strike in free_attacks(battle, [enemy], unit.changed(at=route.path[place]))
    )
    step.change = lambda play: _travel(play, unit.id, action.gait, route)


def step_ap(battle: Battle, unit: Unit, cost: int) -> int:
    """A step is free on plain ground, and pays the rest in AP."""
    return ap_cost(battle, unit, "step", extra=max(0, -(-cost // STEP) - 1))


def movement_objection(
    draft: Draft, cost: int, deed: str, body: Unit | None = None
) -> Refusal | None:
    """Why the turn's movement cannot pay so many half steps for something other than a walk."""
    battle = draft.battle.with_units(body) if body else draft.battle
    unit, turns = battle.by_id[draft.unit.id], system_of(battle.rules).turns
    left = turns.allowance(battle, unit, draft.turn, "walk").budget if cost else None
    if left is None or cost <= left:
        return None
    feet = {
        "cost": in_feet(cost / STEP, battle.options),
        "left": in_feet(left / STEP, battle.options),
    }
    return Refusal("unreachable", "too_little_movement", deed=deed, **feet)


def check_free_to_move(draft: Draft) -> None:
    unit = draft.unit
    if unit.riding is not None and body_of(draft.battle, unit) is unit:
        raise Refusal("cannot", "carried", unit=unit, carrier=draft.other(unit.riding))


def _route(draft: Draft, action: Move) -> Route:
    battle, unit = draft.battle, draft.unit
    allowance = system_of(battle.rules).turns.allowance(battle, unit, draft.turn, action.gait)
    reach = Reach.kept(battle, unit, allowance) or new_reach(battle, unit, allowance)
    if route := reach.route(action.to, action.via):
        return route

    @cache
    def find(loose: Allowance, heed: Heed) -> Route | None:
        return new_reach(battle, unit, loose, heed).route(action.to, action.via)

    refusal = _why_not(reach, unit, action, find)
    anywhere = speed(battle, unit) is None and battle.board.source is None
    if anywhere and refusal.reason in ("no_path", "stopped_by_enemy"):
        return _put_down(battle, reach.body, action.to)
    if (route := _despite_the_rules(draft, allowance, find)) is None:
        raise refusal
    draft.step.warnings.append(refusal)
    return route


def _free_route(draft: Draft, action: Move) -> Route:
    reach = free_reach(draft.battle, draft.unit, action.gait)
    if route := reach.route(action.to, action.via):
        return route
    raise _why_not(reach, draft.unit, action, lambda loose, heed: None)


def _put_down(battle: Battle, body: Unit, to: Cell) -> Route:
    """A unit with no move goes anywhere, even where no path leads."""
    cost = STEP * battle.board.grid.distance(body.at, to)
    return Route((body.at, to), cost, parity=0, provoked=(), shift=False, falls=False)


def _despite_the_rules(draft: Draft, allowance: Allowance, find: Find) -> Route | None:
    """The GM waves a unit through whoever is in the way. An advisory table lets it go too far."""
    if draft.battle.options.strict and not draft.forced:
        return None
    if draft.forced and (route := find(allowance, "bodies") or find(allowance, "ground")):
        return route
    endless = Allowance(None, parity=allowance.parity)
    if route := find(endless, "bodies"):
        return find(endless, "all") or route
    return find(endless, "ground") if draft.forced else None


def _why_not(reach: Reach, unit: Unit, action: Move, find: Find) -> Refusal:
    battle, body, to = reach.battle, reach.body, action.to
    if to == body.at and not action.via:
        return Refusal("unreachable", "already_there", unit=unit, cell=to)
    if reach.allowance.shape == "straight" and (action.via or not _in_line(battle, body, to)):
        return Refusal("not_straight", "not_straight", cell=to, lines=front_lines(battle, body))
    if speed(battle, unit) == 0:
        return Refusal("unreachable", "cannot_move", unit=unit)
    for cell in (*action.via, to):
        if not fits(battle.board, cells_of(battle, body, cell), footing(body)):
            return Refusal("unreachable", "no_footing", unit=body, cell=cell)
        if other := occupant(battle, body, cell):
            return Refusal("unreachable", "occupied", cell=cell, other=other)
    return _why_no_route(reach, unit, action, find)


def _why_no_route(reach: Reach, unit: Unit, action: Move, find: Find) -> Refusal:
    battle, allowance, to = reach.battle, reach.allowance, action.to
    next_door = battle.board.grid.distance(reach.body.at, to) == 1
    if action.gait == "step" and not next_door:
        return Refusal("unreachable", "step_too_far", cell=to)
    if next_door and not allowance.may_shift and reach.hindrance.is_shift(to):
        if action.gait == "run":
            return Refusal("unreachable", "no_running_shift", cell=to)
        return Refusal("once_per_turn", "shifted_already")
    if battle.options.engaged_move == "one_cell" and not next_door and reach.hindrance.held:
        return Refusal("unreachable", "held_to_one_cell", unit=unit)
    endless = allowance._replace(budget=None)
    if (route := find(endless, "bodies")) is None:
        return Refusal("unreachable", "no_path", cell=to)
    if allowance.budget is None or route.cost <= allowance.budget:
        return Refusal("unreachable", "stopped_by_enemy", cell=to)
    facts = {"cost": (find(endless, "all") or route).cost / STEP, "budget": allowance.budget / STEP}
    return Refusal("unreachable", "too_far", cell=to, deed=action.gait, **facts)


def _in_line(battle: Battle, body: Unit, to: Cell) -> bool:
    grid = battle.board.grid
    cells = grid.distance(body.at, to)
    return any(grid.step(body.at, way, cells) == to for way in front_lines(battle, body))


def _travel(play: Play, mover: UnitId, gait: Gait, route: Route) -> None:
    body, economy = body_of(play.battle, play[mover]), system_of(play.battle.rules).turns
    path, met = _until_met(play.battle, body, _until_barred(play.battle, body, route.path))
    if (seen := until_sighting(play.battle, body, path)) != path:
        path, met = seen, None
    if stopped := path != route.path:
        share = route.cost * (len(path) - 1) // (len(route.path) - 1)
        route = route._replace(path=path, cost=share, falls=False)
    if turn := play.battle.turn_of(mover):
        play.battle = play.battle.with_turn(economy.after_move(play.battle, turn, gait, route))
    if play.battle.fog.in_sight is None and fog.is_foggy(play.battle):
        if strays(play.battle, play[mover], path):
            vanish(play, mover)
        learn(play, fog.glimpsed(play.battle, body, path[1:-1]))
    play.emit(Moved(mover, gait, path, route.cost))
    if len(path) > 1:
        _arrive(play, mover, gait, route)
    if met:
        play.clash(mover, met.id)
    if stopped:
        play.emit(CutShort(mover))


def _until_barred(battle: Battle, body: Unit, path: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """A way that was planned from memory ends at a door that has been shut since, or a new wall."""
    board, stale = battle.board, battle.fog
    repainted = {cell for cell, _ in stale.cells}
    doors = {cell for edge in stale.edges for cell in edge[:2]}
    for place, (cell, to) in enumerate(pairwise(path) if repainted or doors else ()):
        cells, level = cells_of(battle, body, to), board.tier(cell) + body.altitude
        walled = not repainted.isdisjoint(cells) and not fits(board, cells, footing(body))
        if walled or (not doors.isdisjoint((cell, to)) and parted(board, [cell], [to], level)):
            stops = (i for i in range(place, 0, -1) if has_room(battle, body, path[i]))
            return path[: next(stops, 0) + 1]
    return path


def _until_met(
    battle: Battle, body: Unit, path: tuple[Cell, ...]
) -> tuple[tuple[Cell, ...], Unit | None]:
    """The path up to the last cell where the mover may stop, if it runs into a hidden unit."""
    unseen = [o for o in obstacles(battle, body) if o.hidden and not may_share(battle, body, o)]
    for place, cell in enumerate(path[1:] if unseen else (), start=1):
        cells = set(cells_of(battle, body, cell))
        for other in unseen:
            slips_by = other.down or passing(battle, body, other) != "block"
            slips_by &= battle.relation(body, other) == "ally" or other.down
            last = place == len(path) - 1
            if (last or not slips_by) and not cells.isdisjoint(cells_of(battle, other)):
                stops = (i for i in range(place - 1, 0, -1) if has_room(battle, body, path[i]))
                return path[: next(stops, 0) + 1], other
    return path, None


def _arrive(play: Play, mover: UnitId, gait: Gait, route: Route) -> None:
    battle, (before, to) = play.battle, route.path[-2:]
    body = body_of(battle, play[mover])
    turned = {} if gait == "step" else {"facing": battle.board.grid.toward(before, to)}
    put_party(play, body, to)
    for unit in {mover, body.id}:
        play.update(unit, **turned)
    if (
        gait == "run"
        and not battle.exploring
        and system_of(battle.rules).turns.sprints
        and "running" not in play[mover].statuses
    ):
        play.update(mover, statuses=(*play[mover].statuses, "running"))
    if route.falls:
        metres = battle.board.elevation(before) - battle.board.elevation(to)
        for member in reversed(party_of(battle, body)):
            fall(play, member.id, metres)
    _board_transport(play, body.id)
    capture_base(play, body.id)


def _board_transport(play: Play, mover: UnitId) -> None:
    unit = play[mover]
    for other in play.battle.standing:
        here = "transport" in other.tags and other.at == unit.at and other.id != unit.id
        if here and unit.riding is None and can_board(play.battle, unit, other):
            if other.hidden != unit.hidden:
                play.reveal(other.id)
                play.reveal(mover, interrupts=True)
            play.update(mover, riding=other.id)
            play.emit(Mounted(mover, other.id))
            return
