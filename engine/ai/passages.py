"""Ways that the plain distances do not know: through doors, down drops and round deep water."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.actions import Door
from engine.acts.interacting import doors_near
from engine.ai.distances import FAR, Goal, Way, Ways
from engine.ai.footwork import farthest
from engine.ai.mind import Intent, Mind
from engine.ai.stepping import close_in
from engine.ai.water import breath_of
from engine.board.cell import Cell
from engine.board.map import Board
from engine.dice.sums import parse_sum
from engine.lengths import feet_of
from engine.movement.liberties import Liberties
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.planning import Plan
from engine.space import cells_of, gap

_SMALL_DROP = 6
"""Metres."""
_FEET_A_DIE = 10
_WORTH_A_DOOR = 2 * STEP
"""How much shorter a way must be for a door to be opened on it."""
_WATER_TOLL = 12 * STEP
_DROP_TOLL = 40 * STEP


class _Features(NamedTuple):
    opened: Board | None
    """The map with every door open, if any is shut."""
    water: frozenset[int]
    drops: bool


@lru_cache(maxsize=16)
def _features(board: Board) -> _Features:
    used = {symbol: board.legend[symbol] for symbol in set(board.symbols)}
    cells = [(index, used[symbol]) for index, symbol in enumerate(board.symbols)]
    doors = {board.cell(index): "/" for index, terrain in cells if terrain.look == "door"}
    edges = [edge for edge, kind in board.edges.items() if kind == "door"]
    opened = None
    if doors or edges:
        opened = board.painted(doors).with_edges(dict.fromkeys(edges, "open_door"))
    water = frozenset(index for index, terrain in cells if terrain.water)
    return _Features(opened, water, bool(board.layout.elevation))


def passage(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """None where the plain way will do, or there is no other. It waits on a shore with no ford."""
    view, unit = mind.view, mind.unit
    opened, water, drops = _features(view.board)
    opened = opened if "door" in view.rules.deeds else None
    water = water if view.rules.water and not unit.flying else frozenset()
    if not goals or not (opened or water or drops):
        return None
    plain = mind.ways.nearest("move", goals)
    if plain is None and unit.idle_turns < mind.playbook.patience:
        # Those in the way may yet move. The fallen never will, so it does not wait for long.
        plain = mind.ways.nearest("terrain", goals)
    wet = plain is not None and _too_wet(mind, plain, water)
    if plain and not wet and not (opened and plain.cost > _WORTH_A_DOOR):
        return None
    lost = wet or plain is None
    scene = view.changed(board=opened or view.board)
    dares = partial(_is_small, mind) if drops else None
    liberties = Liberties(water, _WATER_TOLL, dares, _DROP_TOLL) if lost else None
    # A shot through a door that is still shut is none, so such a way goes up to its foe.
    ways = Ways(scene, unit, liberties, within=1 if opened else None)
    way = ways.nearest("move", goals) or ways.nearest("terrain", goals)
    if way is None or _too_wet(mind, way, water):
        return Intent(idle=True) if lost and (way or wet) else None
    shorter = plain is not None and way.cost + _WORTH_A_DOOR <= plain.cost
    return _follow(mind, way) if lost or shorter else None


def bursts_in(mind: Mind, through: Intent) -> bool:
    """It would leave its allies to open a door on an enemy, who may as well come to them."""
    view, planned = mind.view, through.plan
    if planned is None or not any(isinstance(step.action, Door) for step in planned.steps):
        return False
    there = planned.after.by_id[mind.unit.id]
    near = (gap(view, there, foe) <= farthest(view, foe) for foe in mind.foes)
    return bool(view.allies(mind.unit)) and any(near)


def _too_wet(mind: Mind, way: Way, water: frozenset[int]) -> bool:
    """It would have to swim for longer than it can hold its breath."""
    view, unit, cells = mind.view, mind.unit, way.cells()[1:] if water else []
    for wet, stretch in groupby(cells, water.__contains__):
        swum = list(stretch) if wet else []
        pace = speed(view, unit.changed(at=view.board.cell(swum[0]))) if swum else None
        # A way that ends in the water has to be swum back.
        if pace and len(swum) * (1 + (swum[-1] == cells[-1])) > pace * breath_of(view, unit):
            return True
    return False


def _is_small(mind: Mind, brink: Cell, foot: Cell) -> bool:
    """At its worst, the fall leaves it standing."""
    view, unit, board = mind.view, mind.unit, mind.view.board
    if any(board.terrain(cell).passage == "void" for cell in cells_of(view, unit, foot)):
        return False
    metres = board.elevation(brink) - board.elevation(foot)
    worst = int(metres) * view.options.fall_damage
    if dice := view.rules.fall_dice:
        worst = feet_of(metres) // _FEET_A_DIE * parse_sum(dice).most
    return metres <= _SMALL_DROP and worst - unit.stat("armour") < unit.hp + unit.extra_hp


def _follow(mind: Mind, way: Way) -> Intent | None:
    """Along it as far as the first door or drop, and through that if the turn allows."""
    board = mind.view.board
    path = [board.cell(index) for index in way.cells()]
    for place, (cell, to) in enumerate(pairwise(path)):
        through = _door_between(mind, cell, to)
        drop = bool(board.layout.elevation) and mind.ways.ground.leads(cell, to, falling=True)
        if through is None and not drop:
            continue
        if through is not None and (intent := _open(mind, through, way.goal)):
            return intent
        if drop and (planned := _drop(mind, to)):
            return Intent(planned, way.goal)
        path = path[: place + 1]
        break
    left = {cell: len(path) - 1 - place for place, cell in enumerate(path)}
    return close_in(mind, way.goal, lambda cell: left.get(cell, FAR))


def _drop(mind: Mind, foot: Cell) -> Plan | None:
    for stride in mind.footwork.single[:2]:
        planned = mind.plan(stride.moves_to(foot), dropping=True)
        route = planned.steps[-1].route if planned else None
        if route and _is_small(mind, route.path[-2], foot):
            return planned
    return None


def _door_between(mind: Mind, cell: Cell, to: Cell) -> Cell | None:
    """The shut door that bars a step, as it is named from where the step begins."""
    view, board = mind.view, mind.view.board
    doors = doors_near(view, mind.unit.changed(at=cell), opening=True)
    if not doors or mind.ways.ground.leads(cell, to):
        return None
    return min(doors, key=lambda door: (board.grid.distance(door, to), door))


def _open(mind: Mind, door: Cell, goal: Goal) -> Intent | None:
    view, unit, footwork = mind.view, mind.unit, mind.footwork
    distance = view.board.grid.distance
    for stride in (footwork.still, *footwork.single):
        near = (cell for cell in stride.stops if distance(cell, door) <= unit.width)
        for cell in sorted(near, key=lambda cell: (stride.stops[cell], cell)):
            if planned := mind.plan((*stride.moves_to(cell), Door(True, door))):
                return Intent(planned, goal, opens=True)
    return None
