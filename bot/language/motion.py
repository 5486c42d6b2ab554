"""What clauses of moving and turning mean on the board."""

from dataclasses import replace
from math import dist, isclose

from bot.language.clause import Clause, Heading, Leg
from bot.language.draft import Draft, choice, missing
from bot.language.reading import MAX_OFFERS, MAX_OPTIONS
from bot.language.targets import candidates
from engine import guidance
from engine.actions import Door, Face, Fly, Gait, Move, SetMode
from engine.board.cell import Cell, Direction
from engine.board.grid import angle_between, bearing
from engine.board.map import Board
from engine.lengths import in_cells
from engine.movement.speed import speed
from engine.refusal import Refusal
from engine.space import adjacent, body_of, cells_of, centre_of, gap
from engine.terms import Mode
from engine.unit import Unit

_GAITS: dict[str, Gait] = {"run": "run", "step": "step"}
_MODES: dict[str, Mode] = {mode: mode for mode in ("jump", "climb", "swim", "crawl", "fly")}
_SIDEWAYS = {"E": 90, "W": 270}
_VAGUE = {
    "diagonal": (45, 135, 225, 315),
    "side": (90, 270),
    "ahead": (45, 315),
    "back": (135, 225),
}
_DOORS = ("door", "open_door")
_FAR = 6
"""How many distances to offer a unit whose move has no limit."""


def directions(draft: Draft, heading: Heading) -> list[Direction]:
    grid = draft.view.board.grid
    if heading.frame == "body":
        angles = [draft.ahead + int(heading.value)]
    elif heading.frame == "vague":
        ahead = draft.ahead
        angles = [ahead + angle for angle in _VAGUE[heading.value]]
    else:
        angles = [grid.heading(Direction(heading.value))]
        if heading.frame == "screen" and draft.turned and heading.value in _SIDEWAYS:
            angles.append(draft.ahead + _SIDEWAYS[heading.value])
    # Within 31 degrees is one direction of a square grid, or the two hexes either side of a gap.
    return [
        direction
        for direction in grid.directions
        if any(angle_between(grid.heading(direction), angle) < 31 for angle in angles)
    ]


def move(draft: Draft, clause: Clause) -> list[Draft]:
    if clause.cells:
        return choice("place", [_arrive(draft, clause, cell) for cell in clause.cells])
    if clause.units and not any(leg.heading for leg in clause.legs):
        return approach(draft, clause)
    if not clause.legs:
        raise missing("place")
    walkers = [draft]
    for leg in clause.legs:
        walkers = [end for w in walkers for end in _follow(w, leg, draft, clause)][:MAX_OPTIONS]
    return [
        _arrive(draft._replace(doubt=w.doubt), clause, w.actor.at, w.actor.facing) for w in walkers
    ]


def pace(draft: Draft, clause: Clause) -> list[Draft]:
    """ "I take a step west" may be a walk or the free step. Further than one cell, it is a walk."""
    walks = move(draft, replace(clause, verb="walk"))
    distance = draft.view.board.grid.distance
    if clause.units or any(distance(draft.actor.at, walk.actor.at) != 1 for walk in walks):
        return walks
    return choice("meaning", [*walks, *move(draft, replace(clause, verb="step"))])


def _follow(walker: Draft, leg: Leg, start: Draft, clause: Clause) -> list[Draft]:
    """Every leg of one move is told from the facing that the move began with."""
    grid = walker.view.board.grid
    heading = leg.heading or (Heading("body", "0") if start.turned else None)
    ways = directions(start, heading) if heading else list(grid.directions)
    ends = [
        walker.posed(grid.step(walker.actor.at, way, count), way)
        for count in _counts(start, leg, clause)
        for way in ways
    ]
    return choice("direction" if len(ways) > 1 else "distance", ends)


def _counts(draft: Draft, leg: Leg, clause: Clause) -> range:
    if leg.length not in (None, "all"):
        count = in_cells(leg.length, draft.view.options)
        return range(count, count + 1)
    if clause.verb == "step":
        return range(1, 2)
    actor = draft.view.by_id[draft.actor.id]  # The draft's own may have left the map.
    most = max(1, speed(draft.view, actor) or _FAR) * (2 if clause.verb == "run" else 1)
    return range(most, most + 1) if leg.length else range(1, min(most, MAX_OPTIONS) + 1)


def _arrive(draft: Draft, clause: Clause, to: Cell, facing: Direction | None = None) -> Draft:
    actor, gait = draft.actor, _GAITS.get(clause.verb, "walk")
    walk = Move(gait, to, tuple(clause.via))
    if gait == "step":
        facing = actor.facing
    facing = facing or draft.view.board.grid.toward([actor.at, *clause.via][-1], to)
    mode = _MODES.get(clause.verb, actor.mode)
    if mode == "fly" and draft.view.rules.flies_by_altitude and not _aloft(draft):
        draft = draft.then(Fly(1))
    if mode == actor.mode or draft.view.rules.flies_by_altitude:
        return draft.then(walk).posed(to, facing)
    back = (SetMode(actor.mode),) if mode == "jump" else ()
    return draft.then(SetMode(mode), walk, *back).posed(to, facing)


def _aloft(draft: Draft) -> bool:
    levels = [action.level for action in draft.actions if isinstance(action, Fly)]
    return bool(levels[-1] if levels else body_of(draft.view, draft.actor).altitude)


def approach(draft: Draft, clause: Clause) -> list[Draft]:
    if clause.cells or (clause.legs and not clause.units):
        return move(draft, clause)
    referent = clause.units[0] if clause.units else None
    targets = candidates(draft, referent, "enemy")
    behind = clause.verb == "flank" or (referent is not None and referent.role == "behind")
    return choice("target", [_close_in(draft, clause, unit, behind) for unit in targets])


def _close_in(draft: Draft, clause: Clause, target: Unit, behind: bool) -> Draft:
    draft, scene = draft.about(target.id), draft.scene
    if not all(cell in scene.board for cell in cells_of(scene, draft.actor)):
        return draft  # An earlier move left the map, for which the rules will refuse it all.
    if clause.legs and clause.legs[0].length not in (None, "all"):
        way = _toward(draft, target)
        count = _counts(draft, clause.legs[0], clause)[0]
        return _arrive(draft, clause, scene.board.grid.step(draft.actor.at, way, count), way)
    cell = (guidance.behind if behind else guidance.approach)(scene, draft.actor, target)
    if cell is not None and clause.verb == "run":
        return _run_at(draft, target, cell)
    if cell is not None:
        return _arrive(draft, clause, cell)
    if behind or not adjacent(scene, draft.actor, target):
        raise Refusal("unreachable", "language.no_way", unit=target)
    return draft


def _run_at(draft: Draft, target: Unit, walked: Cell) -> Draft:
    """A run keeps to a line, so where a walk gets nearer, "run" was only a manner of speaking."""
    scene, actor = draft.scene, draft.actor
    reach = guidance.reach_for(scene, actor, "run")
    ran = guidance.closest_stop(reach, cells_of(scene, target)) if reach else None

    def left(cell: Cell) -> int:
        return gap(scene, actor.changed(at=cell), target)

    if ran is None or left(ran) > left(walked):
        return _arrive(draft, Clause("walk"), walked)
    return _arrive(draft, Clause("run"), ran)


def _toward(draft: Draft, target: Unit, away: bool = False) -> Direction:
    view = draft.view
    ends = centre_of(view, draft.actor), centre_of(view, target)
    angle = bearing(*reversed(ends)) if away else bearing(*ends)
    return view.board.grid.nearest_direction(angle)


def face(draft: Draft, clause: Clause) -> list[Draft]:
    grid, at = draft.view.board.grid, draft.actor.at
    if clause.cells:
        return choice("direction", [_turn(draft, grid.toward(at, cell)) for cell in clause.cells])
    if clause.units:
        targets = candidates(draft, clause.units[0], "enemy")
        away = clause.verb == "face_away"
        turns = [_turn(draft.about(unit.id), _toward(draft, unit, away)) for unit in targets]
        return choice("target", turns)
    heading = clause.legs[0].heading if clause.legs else None
    if heading is None and clause.verb not in ("about_face", "face_away"):
        raise missing("direction")
    heading = heading or Heading("body", "180")
    if clause.verb == "turn" and heading.frame == "screen" and heading.value in _SIDEWAYS:
        heading = Heading("body", str(_SIDEWAYS[heading.value]))
    return choice("direction", [_turn(draft, way) for way in directions(draft, heading)])


def _turn(draft: Draft, way: Direction) -> Draft:
    return draft.then(Face(way)).posed(draft.actor.at, way)._replace(turned=True)


def face_or_walk(draft: Draft, clause: Clause) -> list[Draft]:
    """A direction with no verb."""
    return choice("meaning", [*face(draft, clause), *move(draft, clause)])


def to_door(draft: Draft, clause: Clause) -> list[Draft]:
    """Beside each of the nearest doors, or as near to it as the move gets."""
    scene, actor = draft.scene, draft.actor
    board, gait = scene.board, _GAITS.get(clause.text, "walk")
    doors = doors_of(board)
    if not doors or actor.at not in board:
        raise missing("place")
    moment = guidance.on_its_turn(scene, actor)
    reach = guidance.reach_for(moment, moment.by_id[actor.id], gait)
    if reach is None:
        raise missing("place")
    sides = (sorted(door) for door in doors)
    nearest = sorted(sides, key=lambda door: (board.grid.distance(actor.at, door[0]), door))
    ends = []
    for door in nearest[:MAX_OFFERS]:
        goals = door if len(door) > 1 else _thresholds(board, door[0])
        stop = None if actor.at in goals or not goals else guidance.closest_stop(reach, goals)
        ends.append(_arrive(draft, Clause(gait), stop) if stop else draft)
    return choice("place", ends)


def doors_of(board: Board) -> set[frozenset[Cell]]:
    """Each as its cell or, on an edge, as the two cells that it parts."""
    on_edges = {frozenset(pair) for pair, kind in board.edges.items() if kind in _DOORS}
    return on_edges | {frozenset([cell]) for cell in board if board.terrain(cell).look in _DOORS}


def _thresholds(board: Board, door: Cell) -> list[Cell]:
    """The cells that share a side with a door."""
    centre = board.grid.centre
    beside = [cell for cell in board.grid.neighbours(door) if cell in board]
    least = min((dist(centre(cell), centre(door)) for cell in beside), default=0)
    squarely = (cell for cell in beside if isclose(dist(centre(cell), centre(door)), least))
    return [cell for cell in squarely if board.terrain(cell).passage not in ("wall", "closed")]


def door(draft: Draft, clause: Clause) -> list[Draft]:
    cells: list[Cell | None] = [*clause.cells]
    if clause.legs and (heading := clause.legs[0].heading):
        cells += [draft.view.board.grid.step(draft.actor.at, d) for d in directions(draft, heading)]
    return choice("place", [draft.then(Door(clause.verb == "open", at)) for at in cells or [None]])
