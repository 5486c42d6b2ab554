"""What a unit can do now. All of it asks `plan` or its search, and adds no rule of its own."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from engine.actions import Action, Attack, AttackVerb, Face, Gait, Move
from engine.acts.moving import step_ap
from engine.acts.sweeping import aiming_reach, likely_aims
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.shapes import LARGEST
from engine.combat.abilities import template_of
from engine.combat.arcs import arc_of, astride
from engine.combat.weapons import reach_of
from engine.movement.reach import Allowance, Reach
from engine.movement.style import STEP
from engine.planning import Plan, plan
from engine.refusal import Refusal
from engine.space import body_of, cells_of, gap, width_of
from engine.systems.registry import new_reach, system_of
from engine.turns.deeds import ap_cost, objection
from engine.turns.exploring import free_reach
from engine.turns.order import fresh_turn
from engine.unit import Unit, UnitId, Weapon
from engine.views import View

_PLACES_TRIED = 12
"""Of the cells from which a target is within reach, how many of the cheapest are planned."""
_HORIZON = 30 * STEP
_AIMED_AROUND = 6
"""Areas are tried around this many of the nearest enemies."""
_AIMS_TRIED = 24


class Opening(NamedTuple):
    """A legal way to attack one target."""

    target: Unit
    actions: tuple[Action, ...]
    plan: Plan


def on_its_turn(view: View, unit: Unit) -> View:
    """The view with this unit to act: in the turn that it has open, or else in its next."""
    turn = view.turn_of(unit.id) or next((t for t in view.delayed if t.unit == unit.id), None)
    if turn is None:
        return on_its_next_turn(view, unit)
    if view.turns[:1] == (turn,) and view.defence is None:
        return view
    return view.changed(turns=(turn,), defence=None)


def on_its_next_turn(view: View, unit: Unit) -> View:
    rested, turn = fresh_turn(view, unit)
    return view.with_units(rested).changed(round=view.round or 1, turns=(turn,), defence=None)


def legal(view: View, unit: Unit, actions: Sequence[Action]) -> Plan | None:
    try:
        return plan(view, unit.id, actions)
    except Refusal as refusal:
        # Its frames may hold it in turn, which would leave the whole stack to the cycle collector.
        refusal.__traceback__ = None
        return None


def may(view: View, unit: Unit, deed: str) -> bool:
    """Whether its turn still has room, and AP, for a kind of action."""
    turn = view.turn_of(unit.id)
    if turn is None or unit.down or view.defence or objection(view, unit, turn, deed):
        return False
    return ap_cost(view, unit, deed) <= unit.ap_left


def reach_for(view: View, unit: Unit, gait: Gait, like: Reach | None = None) -> Reach | None:
    """The range of a move that the unit may make now. One with no limit has none.

    `like` is another of its moves in this view, whose work can be shared.
    """
    turn = view.turn_of(unit.id)
    carried = unit.riding is not None and body_of(view, unit).id == unit.id
    if turn is None or carried or not may(view, unit, gait):
        return None
    if view.exploring:
        return free_reach(view, unit) if gait == "walk" else None
    allowance = system_of(view.rules).turns.allowance(view, unit, turn, gait)
    if gait == "step" and allowance.budget is None:
        cells = next(c for c in range(1, 1000) if c == 999 or _dear(view, unit, c + 1))
        allowance = allowance._replace(budget=cells * STEP)
    if allowance.budget is None:
        return None
    return (like.another(allowance) if like else new_reach(view, unit, allowance)).shared()


def _dear(view: View, unit: Unit, cells: int) -> bool:
    return step_ap(view, unit, cells * STEP) > unit.ap_left


class Way(NamedTuple):
    verb: AttackVerb
    named: str | None
    """The weapon, where it is not the one that the verb implies."""
    reach: int
    weapon: str
    swung: bool


def ways_of(view: View, unit: Unit) -> Iterator[Way]:
    """Each way to declare an attack on one target for which the unit's turn has room."""
    attacks = system_of(view.rules).attacks
    for verb, weapon in () if view.exploring else attacks.arms(view, unit):
        if not weapon.area and may(view, unit, deed := attacks.deed(view, unit, verb, weapon)):
            named = weapon.name if needs_naming(view, unit, verb, weapon) else None
            yield Way(verb, named, reach_of(view, weapon, verb), weapon.name, deed == "attack")


def needs_naming(view: Battle, unit: Unit, verb: AttackVerb, weapon: Weapon) -> bool:
    try:
        return not weapon.plain or system_of(view.rules).attacks.arm(view, unit, verb) != (
            verb,
            weapon,
        )
    except Refusal:
        return True


def openings_here(view: View, unit: Unit, ways: Sequence[Way] | None = None) -> list[Opening]:
    """The attacks that it can make without moving or paying to turn."""
    ways, openings = list(ways_of(view, unit)) if ways is None else ways, []
    for target in view.enemies(unit) if ways else ():
        apart, in_melee = _apart(view, unit, target), []
        for verb, named, reach, weapon, swung in ways:
            # Throwing a weapon at someone who is within its reach only costs more.
            if apart > reach or (weapon in in_melee and not swung):
                continue
            if planned := legal(view, unit, actions := (Attack(verb, (target.id,), named),)):
                openings.append(Opening(target, actions, planned))
                in_melee += [weapon] * swung
    return openings


def area_arms(view: View, unit: Unit) -> list[tuple[AttackVerb, Weapon]]:
    """Its abilities with an area that it can pay for."""
    if not any(weapon.area for weapon in unit.weapons):
        return []
    return [arm for arm in system_of(view.rules).attacks.arms(view, unit) if arm[1].area]


def area_openings(view: View, unit: Unit, most: int = 3) -> list[Opening]:
    """For each such ability, the legal aims that catch most enemies and nobody else.

    The unit stays where it is, and turns if it must.
    """
    openings: list[Opening] = []
    for verb, weapon in area_arms(view, unit):
        if may(view, unit, system_of(view.rules).attacks.deed(view, unit, verb, weapon)):
            openings += islice(_aimed(view, unit, verb, weapon), most)
    return openings


def _aimed(view: View, unit: Unit, verb: AttackVerb, weapon: Weapon) -> Iterator[Opening]:
    found = set()
    for aim, catch in _catches(view, unit, verb, weapon)[:_AIMS_TRIED]:
        if isinstance(aim, Cell):
            attack = Attack(verb, (), weapon.name, at=aim)
            facing = view.board.grid.toward(unit.at, aim)
        else:
            attack, facing = Attack(verb, (), weapon.name, toward=aim), aim
        for actions in ((attack,), (Face(facing), attack)):
            if catch not in found and (planned := legal(view, unit, actions)):
                found.add(catch)
                yield Opening(view.by_id[min(catch)], actions, planned)


def _catches(
    view: View, unit: Unit, verb: AttackVerb, weapon: Weapon
) -> list[tuple[Cell | Direction, frozenset[UnitId]]]:
    """Aims within range that catch only enemies, the fullest first."""
    assert weapon.area is not None
    template, body = template_of(weapon.area, view.options), cells_of(view, astride(view, unit))
    reach, distance = aiming_reach(view, verb, weapon, template), view.board.grid.distance
    enemies = sorted((_apart(view, unit, e), n, e) for n, e in enumerate(view.enemies(unit)))
    near = [e for apart, _, e in enemies[:_AIMED_AROUND] if apart <= reach + template.size]
    standing: dict[Cell, list[UnitId]] = {}
    for other in view.standing:
        for cell in cells_of(view, other):
            standing.setdefault(cell, []).append(other.id)
    hostile, catches = {enemy.id for _, _, enemy in enemies}, []
    area_of = system_of(view.rules).attacks.area
    for aim in likely_aims(view, template, near) if near and template.size <= LARGEST else ():
        if isinstance(aim, Cell) and min([distance(part, aim) for part in body]) > reach:
            continue
        if template.pointed and aim in body:
            continue
        taken = standing.keys() & area_of(view, template, aim, body)
        catch = frozenset([other for cell in taken for other in standing[cell]])
        if catch and catch <= hostile:
            catches.append((aim, catch))
    return sorted(catches, key=lambda each: -len(each[1]))


def _apart(view: View, unit: Unit, target: Unit) -> int:
    return gap(view, astride(view, unit), astride(view, target))


def openings_after_walk(
    view: View, unit: Unit, target: Unit, walk: Reach, most: int | None = None
) -> list[Opening]:
    """The attacks on a target that it can walk to and make, cheapest walk first."""
    return list(islice(_after_walk(view, unit, target, walk, list(ways_of(view, unit))), most))


def nearest_openings(
    view: View, unit: Unit, targets: list[Unit], walk: Reach, ways: Sequence[Way]
) -> list[Opening]:
    """The first of `openings_after_walk` for each target that has any."""
    firsts = (next(_after_walk(view, unit, target, walk, ways), None) for target in targets)
    return [opening for opening in firsts if opening]


def _after_walk(
    view: View, unit: Unit, target: Unit, walk: Reach, ways: Sequence[Way]
) -> Iterator[Opening]:
    for verb, named, reach, *_ in ways:
        if not view.rules.deeds[verb].after_moving:
            continue
        for cell in islice(_places_near(view, unit, target, walk, reach), _PLACES_TRIED):
            actions = (Move("walk", cell), Attack(verb, (target.id,), named))
            if planned := legal(view, unit, actions):
                yield Opening(target, actions, planned)


def _places_near(view: View, unit: Unit, target: Unit, walk: Reach, reach: int) -> Iterator[Cell]:
    """The stops with the target within reach: the cheapest first, and of those the nearest."""
    unit, target, grid = astride(view, unit), astride(view, target), view.board.grid
    width = width_of(view, target)

    def preference(cell: Cell) -> float:
        (x, y), (tx, ty) = grid.centre(cell), grid.centre(target.at)
        return round((x - tx) ** 2 + (y - ty) ** 2, 6)

    for cells in walk.stops_near(target.at, width, reach, unit.width):
        for cell in sorted(cells, key=preference):
            apart = grid.gap(cell, width_of(view, unit, cell), target.at, width)
            if unit.min_range <= apart <= reach:
                yield cell


def approach(view: View, actor: Unit, target: Unit) -> Cell | None:
    """The cell of this turn's walk that best closes on a target. None if there is no better one."""
    walk = _walk(view, actor)
    if walk is None or _apart(view, actor, target) <= 1:
        return None
    if beside := next(_places_near(view, actor, target, walk, 1), None):
        return beside
    return closest_stop(walk, cells_of(view, target))


def behind(view: View, actor: Unit, target: Unit) -> Cell | None:
    """The cheapest cell beside a target and in its rear, within this turn's walk if any is."""
    far = new_reach(view, actor, Allowance(_HORIZON))
    for walk in filter(None, (_walk(view, actor), far)):
        for cell in _places_near(view, actor, target, walk, 1):
            if arc_of(view, astride(view, target), astride(view, actor.changed(at=cell))) == "rear":
                return cell
    return None


def closest_stop(walk: Reach, goals: Sequence[Cell]) -> Cell | None:
    """The stop from which the rest of the way is shortest, if that beats staying put."""
    board, start = walk.battle.board, walk.body.at
    span = min(board.grid.distance(start, goal) for goal in goals) * STEP
    open_ground = new_reach(walk.battle, walk.body, Allowance(span + _HORIZON), "ground")
    left = open_ground.search_from(dict.fromkeys(goals, 0), start).cell_costs()

    def remaining(cell: Cell) -> tuple[float, int, int, Cell]:
        straight = min(board.grid.distance(cell, goal) for goal in goals)
        walked = left.get(board.index(cell), float("inf")) if board.index(start) in left else 0
        return walked, straight, walk.stops.get(cell, 0), cell

    best = min([start, *walk.stops], key=remaining)
    return None if best == start else best


def _walk(view: View, unit: Unit) -> Reach | None:
    """The walk that the unit has or, so that the refusal can be shown, would have had."""
    for moment in (on_its_turn(view, unit), on_its_next_turn(view, unit)):
        if walk := reach_for(moment, moment.by_id[unit.id], "walk"):
            return walk
    return new_reach(view, unit, Allowance(_HORIZON)) if unit.move is None else None
