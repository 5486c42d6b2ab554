"""The ways to move: the four advances, the longest range, keeping distance, and running away."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.ai.arms import Arm, Blow, blow_from, cells_in_reach
from engine.ai.distances import FAR, Goal, Measure, Walking, board_distance
from engine.ai.footwork import Stride
from engine.ai.mind import Intent, Mind
from engine.ai.objectives import posts
from engine.ai.passages import passage
from engine.ai.stepping import close_in, first_legal
from engine.board.cell import Cell
from engine.combat.abilities import ranges_of
from engine.goals import achieved, goals_of
from engine.guidance import legal
from engine.space import gap
from engine.unit import Unit

_DASHES = 8
"""How many ways to run past a free attack are tried."""


def movement_range(mind: Mind) -> list[Cell]:
    """移動範囲: where a walk can stop, zones and boardable transports included."""
    reach = mind.footwork.walk.reach
    return sorted(reach.stops) if reach else []


def full_advance(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """最大前進: by move distance. Like each advance, None where that is unmeasurable."""
    return _advance(mind, goals, "move")


def roundabout_advance(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """回り込み: by detour distance."""
    return _advance(mind, goals, "detour")


def hopeful_advance(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """見込前進: by terrain distance, in the hope that those in the way will move."""
    return _advance(mind, goals, "terrain")


def straight_advance(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """直線寄せ: by board distance."""
    if not goals:
        return None
    goal = min(goals, key=mind.nearness)
    return close_in(mind, goal, lambda c: board_distance(mind.view, mind.unit.changed(at=c), goal))


ADVANCES: dict[Measure, Callable[[Mind, Sequence[Goal]], Intent | None]] = {
    "move": full_advance,
    "detour": roundabout_advance,
    "terrain": hopeful_advance,
    "board": straight_advance,
}


def advance(mind: Mind, goals: Sequence[Goal], by: Iterable[Measure]) -> Intent | None:
    """By the first distance that can be measured. None if no cell shortens that one."""
    if (through := passage(mind, goals)) and (through.plan or through.idle):
        return through if through.plan else None
    intent = next(filter(None, (ADVANCES[measure](mind, goals) for measure in by)), None)
    return intent if intent and intent.plan else None


def _advance(mind: Mind, goals: Sequence[Goal], kind: Walking) -> Intent | None:
    way = mind.ways.nearest(kind, goals)
    if way is None:
        return None
    return close_in(mind, way.goal, mind.ways.remaining(way))


def longest_range(mind: Mind, target: Unit, arm: Arm) -> Iterator[Blow]:
    """最大間合い: its shots at a target, from the furthest cell within normal range first."""
    view, unit = mind.view, mind.unit
    distance, small = view.board.grid.distance, unit.width == target.width == 1
    stops = [
        (stride, cell)
        for stride in (mind.footwork.still, mind.footwork.walk)
        for cell in cells_in_reach(stride, target, arm)
    ]

    normal = (*ranges_of(arm.weapon, view.options), arm.reach)[0]

    def preference(stride: Stride, cell: Cell) -> tuple[bool, int, int, Cell]:
        away = distance(cell, target.at) if small else gap(view, unit.changed(at=cell), target)
        return stride.provokes(cell), away if away > normal else -away, stride.stops[cell], cell

    for stride, cell in sorted(stops, key=lambda stop: preference(*stop)):
        if blow := blow_from(stride, cell, target, arm):
            yield blow


def keep_distance(mind: Mind, goals: Sequence[Goal]) -> Intent | None:
    """間合取り: the cell outside the threat that is nearest to the target, be that on or back."""
    way = mind.ways.nearest("move", goals)
    if way is None:
        return None
    footwork = mind.footwork
    left = mind.ways.remaining(way, slack=2 * max(footwork.walk.stops.values(), default=0))
    stops = [(s, c) for s in (footwork.still, footwork.walk) for c in s.stops if not s.provokes(c)]
    stops.sort(key=lambda stop: (left(stop[1]), stop[0].stops[stop[1]], stop[1]))
    safe = next((stop for stop in stops if not mind.threat.covers(stop[1])), None)
    if safe is None or safe[0] is footwork.still:
        return Intent(None, way.goal, idle=True)
    return Intent(first_legal(mind, [safe]), way.goal, idle=left(safe[1]) >= way.cost)


def escape(mind: Mind) -> Intent | None:
    """As far from the nearest enemy as it can get. None when it is cornered."""
    if not mind.enemies:
        return None
    distance, places = mind.view.board.grid.distance, [enemy.at for enemy in mind.enemies[:8]]

    def lead(cell: Cell) -> int:
        return min(distance(cell, place) for place in places)

    now = lead(mind.unit.at)
    stops = [(s, cell) for s in mind.footwork.single for cell in s.stops if lead(cell) > now]
    stops.sort(key=lambda stop: (-lead(stop[1]), stop[0].stops[stop[1]], stop[1]))
    # Where leaving could down it, nearly every stop is refused for the same blow.
    risky = [(stride, cell) for stride, cell in stops if stride.provokes(cell)]
    passed_over = set(risky[_DASHES:])
    planned = first_legal(mind, (stop for stop in stops if stop not in passed_over))
    return Intent(planned) if planned else None


def surface(mind: Mind) -> Intent | None:
    """Toward the shore, and of equal cells the one nearest to the enemy."""
    view, unit, shore = mind.view, mind.unit, mind.shore
    distance, places = view.board.grid.distance, [enemy.at for enemy in mind.enemies[:1]]

    def preference(stride: Stride, cell: Cell) -> tuple[float | Cell, ...]:
        left = shore.distance(unit.changed(at=cell))
        apart = min((distance(cell, place) for place in places), default=0)
        return FAR if left is None else left, stride.provokes(cell), apart, cell

    stops = [(stride, cell) for stride in mind.footwork.single for cell in stride.stops]
    for stride, cell in sorted(stops, key=lambda stop: preference(*stop)):
        planned = legal(view, unit, stride.moves_to(cell))
        if planned and mind.survives(planned):
            return Intent(planned)
    return None


def win(mind: Mind) -> Intent | None:
    """A move that meets a goal."""
    cells = [c for c in mind.bases("goal") if mind.nearness(c)[0] <= mind.footwork.farthest]
    for stride in mind.footwork.strides() if cells else ():
        for cell in filter(stride.stops.__contains__, cells):
            planned = mind.plan(stride.moves_to(cell))
            if planned and achieved(planned.after) in goals_of(mind.view, mind.unit.team):
                return Intent(planned, cell)
    return None


def keep(mind: Mind) -> Intent | None:
    """It stays on a cell where the enemy is about to win, or moves onto one that is free."""
    cells = posts(mind.view, mind.unit)
    if mind.unit.at in cells:
        return Intent(None, mind.unit.at)
    for cell in cells:
        stops = ((stride, cell) for stride in mind.footwork.single if cell in stride.stops)
        if planned := first_legal(mind, stops):
            return Intent(planned, cell, opens=True)
    return None
