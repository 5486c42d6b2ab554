"""The players' units moving as one, while they explore."""

from engine.actions import Move
from engine.applying import apply
from engine.battle import Battle
from engine.board.cell import Cell
from engine.events import CutShort, Revealed
from engine.fog import party
from engine.guidance import legal
from engine.movement.reach import Reach
from engine.planning import Plan, plan
from engine.play import Play
from engine.refusal import Refusal
from engine.space import body_of, cells_of
from engine.turns.exploring import free_reach
from engine.unit import Unit
from engine.views import View, public_view

_PLACES_TRIED = 8


def marchers(battle: Battle) -> list[Unit]:
    """The side's units that the channel sees and someone plays, or all of them if nobody does."""
    view = public_view(battle)
    side = [unit for unit in party(view) if not unit.down]
    played = [unit for unit in side if unit.player]
    return [u for u in played or side if u.riding is None or body_of(view, u).id != u.id]


def march(play: Play, to: Cell) -> list[Unit]:
    """The nearest goes to the cell and the rest close up on it. Gives those with no way there.

    If the leader stops short, they gather behind it.
    """
    view, units = public_view(play.battle), marchers(play.battle)
    if not units:
        raise Refusal("not_now", "no_marchers")
    leader, *rest = sorted(units, key=lambda unit: _way(view, unit, to))
    mark = len(play.events)
    if to not in cells_of(view, leader):
        apply(play, _lead(view, leader, to))
    elif not rest:
        raise Refusal("unreachable", "already_there", unit=leader, cell=to)
    left, halted = [], _met_someone(play, mark)
    for unit in rest:
        mark = len(play.events)
        if not _close_up(play, unit, play[leader.id].at, behind=halted):
            left.append(unit)
        if _met_someone(play, mark) and not halted:
            break
    return left


def _met_someone(play: Play, mark: int) -> bool:
    return any(isinstance(event, CutShort | Revealed) for event in play.events[mark:])


def _way(view: View, unit: Unit, to: Cell) -> tuple[bool, int]:
    """Those who can get there come first, and then the nearer."""
    if to in cells_of(view, unit):
        return False, -1
    route = free_reach(view, unit).route(to) if to in view.board else None
    return (False, route.cost) if route and not route.falls else (True, 0)


def _lead(view: View, leader: Unit, to: Cell) -> Plan:
    planned = plan(view, leader.id, [Move("walk", to)])
    if planned.falls:
        raise Refusal("unreachable", "party_would_fall", cell=to)
    return planned


def _close_up(play: Play, follower: Unit, to: Cell, *, behind: bool) -> bool:
    view = public_view(play.battle)
    unit = view.by_id[follower.id]
    for cell in _places(free_reach(view, unit), to, behind):
        if cell == unit.at:
            return True
        if (planned := legal(view, unit, [Move("walk", cell)])) and not planned.falls:
            apply(play, planned)
            return True
    return False


def _places(reach: Reach, to: Cell, behind: bool) -> list[Cell]:
    """Nearest the cell on foot first, and of equals the one on the follower's own side of it."""
    board, stops = reach.battle.board, {reach.body.at: 0} | reach.stops
    around = reach.search_from({to: 0}).cell_costs()
    near = (cell for cell in stops if board.index(cell) in around and cell != to)
    if behind and (way := around.get(board.index(reach.body.at))) is not None:
        near = (cell for cell in near if stops[cell] <= way)
    ranked = sorted(near, key=lambda cell: (around[board.index(cell)], stops[cell], cell))
    return ranked[:_PLACES_TRIED]
