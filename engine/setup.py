"""Putting units on the board."""

import unicodedata

from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell, names_a_cell
from engine.board.rooms import rooms_of
from engine.refusal import Refusal
from engine.space import cells_of, fits, footing, nearest_room, occupant
from engine.unit import Unit

_EDGE_MARGIN = 1
_FAR_APART = 9
"""Sides placed automatically start at most this many rows apart, to meet soon on any map."""


def add_unit(battle: Battle, unit: Unit, *, auto_place: bool = False) -> Battle:
    """Gives the unit the next id. In a running battle, `engine.turns.initiative.enter` follows."""
    if len(battle.units) >= limits.UNITS:
        raise Refusal("too_big", "too_many_units", limit=limits.UNITS)
    unit = fit_to_rules(battle, unit.changed(id=battle.next_id))
    check_name(battle, unit)
    if auto_place:
        unit = unit.changed(at=_free_cell(battle, unit))
    check_place(battle, unit, unit.at)
    unit = unit.changed(ap_left=unit.ap)
    return battle.changed(units=(*battle.units, unit), next_id=unit.id + 1)


def fit_to_rules(battle: Battle, unit: Unit) -> Unit:
    """Gives each fact the one representation that the ruleset and the grid have for it."""
    grid = battle.board.grid
    if unit.facing not in grid.directions:
        unit = unit.changed(facing=grid.nearest_direction(grid.heading(unit.facing)))
    if not battle.rules.flies_by_altitude:
        return unit.changed(mode="fly") if unit.altitude else unit
    if unit.altitude > (most := len(battle.rules.altitudes) - 1):
        raise Refusal("cannot", "no_such_altitude", most=most)
    if unit.mode == "fly":
        unit = unit.changed(mode="walk", altitude=unit.altitude or 1)
    elif unit.mode == "climb":
        others = (status for status in unit.statuses if status != "climbing")
        unit = unit.changed(mode="walk", statuses=(*others, "climbing"))
    elif unit.mode == "swim":
        unit = unit.changed(mode="walk")
    return unit.changed(can_fly=unit.can_fly or (unit.altitude > 0 and unit.riding is None))


def check_name(battle: Battle, unit: Unit) -> None:
    if len(unit.name) > limits.NAME_LENGTH:
        raise Refusal("too_big", "long_name", limit=limits.NAME_LENGTH)
    name = _folded(unit.name)
    if not name or names_a_cell(name):
        raise Refusal("not_understood", "reserved_name", name=unit.name)
    if any(other.id != unit.id and _folded(other.name) == name for other in battle.units):
        raise Refusal("not_understood", "name_taken", name=unit.name)


def check_place(battle: Battle, unit: Unit, at: Cell) -> None:
    board, cells = battle.board, cells_of(battle, unit, at)
    if not all(cell in board for cell in cells):
        raise off_board(battle, at)
    if unit.riding is not None:
        return
    if not fits(board, cells, footing(unit)):
        raise Refusal("no_room", "no_footing", unit=unit, cell=at)
    if other := occupant(battle, unit, at):
        raise Refusal("no_room", "occupied", cell=at, other=other)


def off_board(battle: Battle, cell: Cell) -> Refusal:
    last = Cell(battle.board.width - 1, battle.board.height - 1)
    if min(cell) < 0:
        return Refusal("off_board", "past_edge", last=last)
    return Refusal("off_board", "off_board", cell=cell, last=last)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _free_cell(battle: Battle, unit: Unit) -> Cell:
    """Near the unit's team and, where there is room, not touching anyone, so that all can move."""
    home = _home(battle, unit)
    zone = next(rooms_of(battle.board).zones_at(home), None)
    for offset in (0, 2, -2, 4, -4, 6, -6):
        at = Cell(home.x + offset, home.y)
        on_ground = fits(battle.board, cells_of(battle, unit, at), footing(unit))
        within = on_ground and (zone is None or zone.holds[battle.board.index(at)])
        if within and _apart(battle, at, unit.width):
            return at
    if (room := nearest_room(battle, unit, home)) is None:
        raise Refusal("no_room", "board_full", unit=unit)
    return room


def _apart(battle: Battle, at: Cell, width: int) -> bool:
    gap = battle.board.grid.gap
    return all(gap(at, width, other.at, other.width) > 1 for other in battle.units)


def _home(battle: Battle, unit: Unit) -> Cell:
    """On a map that walls divide, everyone starts in one room."""
    board, seen = battle.board, [other for other in battle.units if not other.hidden]
    if mate := next((other for other in seen if other.team == unit.team), None):
        return mate.at
    rooms = rooms_of(board)
    if not rooms.divided:
        return _side(battle, unit, Cell(0, 0), Cell(board.width - 1, board.height - 1))
    taken = (zone for other in seen for zone in rooms.zones_at(other.at))
    room = next(taken, None) or rooms.main_room()
    return rooms.nearest_in(room, _side(battle, unit, room.first, room.last))


def _side(battle: Battle, unit: Unit, first: Cell, last: Cell) -> Cell:
    """The first team gathers in the south of a box, the second in the north, others beside."""
    across, down = (last.x - first.x) // 2, (last.y - first.y) // 2
    x, y = first.x + across, first.y + down
    if unit.team is None:
        return Cell(x, y)
    dx, dy = (min(max(0, side - _EDGE_MARGIN), _FAR_APART // 2) for side in (across, down))
    homes = [Cell(x, y + dy), Cell(x, y - dy), Cell(x - dx, y), Cell(x + dx, y)]
    seen = [other.at for other in battle.units if not other.hidden]
    apart = battle.board.grid.distance
    return max(homes, key=lambda home: min((apart(home, at) for at in seen), default=0))
