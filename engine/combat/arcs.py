"""Front, flank and rear, and where melee can reach and has room."""

from functools import lru_cache
from itertools import combinations

from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.grid import Grid, Point, angle_between, bearing
from engine.space import Cells, cells_of, centre_of, footing, gap, obstacles
from engine.strike import Arc
from engine.unit import Unit

WEDGE = 45


def astride(battle: Battle, unit: Unit) -> Unit:
    """A unit as it fights: a rider strikes and is struck from any cell of a bigger mount."""
    if unit.riding is None or (carrier := battle.by_id[unit.riding]).width <= unit.width:
        return unit
    return unit.changed(footprint=carrier.width)


def perched(battle: Battle, unit: Unit) -> bool:
    """Flying over something so tall that melee cannot reach it."""
    return unit.flying and any(battle.board.terrain(c).perch for c in cells_of(battle, unit))


def arc_at(grid: Grid, centre: Point, facing: Direction, point: Point) -> Arc:
    off = angle_between(grid.heading(facing), bearing(centre, point))
    if off <= grid.front_limit:
        return "front"
    return "rear" if off > grid.rear_limit else "flank"


def arc_of(battle: Battle, unit: Unit, other: Unit) -> Arc:
    """Where `other` stands as `unit` faces. Directly above or below is in front."""
    if not battle.options.facing:
        return "front"
    grid = battle.board.grid
    if unit.width == other.width == 1:
        return _arc_between(grid, unit.at, unit.facing, other.at)
    if gap(battle, unit, other) == 0:
        return "front"
    return arc_at(grid, centre_of(battle, unit), unit.facing, centre_of(battle, other))


@lru_cache(maxsize=1024)
def _arc_between(grid: Grid, at: Cell, facing: Direction, other: Cell) -> Arc:
    """One blow asks several times, and an area has a blow for everyone in it."""
    return "front" if at == other else arc_at(grid, grid.centre(at), facing, grid.centre(other))


def facing_toward(battle: Battle, unit: Unit, other: Unit) -> Direction:
    here, there = (centre_of(battle, astride(battle, each)) for each in (unit, other))
    if here == there:
        return unit.facing
    return battle.board.grid.nearest_direction(bearing(here, there))


def neighbours_in(battle: Battle, unit: Unit, arc: Arc) -> list[Cell]:
    """The cells that touch a unit in one arc, on the map or not."""
    return [cell for cell, _ in _ring(battle.board.grid, cells_of(battle, unit), unit.facing, arc)]


@lru_cache(maxsize=4096)
def _ring(grid: Grid, own: Cells, facing: Direction, arc: Arc) -> tuple[tuple[Cell, bool], ...]:
    """Each cell with whether it is on the right hand. NPCs ask about the same ones every turn."""
    centre = grid.middle(own)
    ring = sorted({cell for part in own for cell in grid.neighbours(part)}.difference(own))
    return tuple(
        (cell, (bearing(centre, grid.centre(cell)) - grid.heading(facing)) % 360 < 180)
        for cell in ring
        if arc_at(grid, centre, facing, grid.centre(cell)) == arc
    )


def open_flanks(battle: Battle, unit: Unit) -> int:
    """How many of its two sides have an open cell."""
    board, grid, own = battle.board, battle.board.grid, cells_of(battle, unit)
    level = [o for o in obstacles(battle, unit) if not o.down and o.altitude == unit.altitude]
    taken = {cell for other in level for cell in cells_of(battle, other)}
    passages = footing(unit) if unit.flying else {"open", "void"}
    sides = {
        right_hand
        for cell, right_hand in _ring(grid, own, unit.facing, "flank")
        if cell in board
        and cell not in taken
        and board.terrain(cell).passage in passages
        and (unit.flying or not any(board.barred(part, cell) for part in own))
    }
    return len(sides)


def fit_wedge(battle: Battle, caster: Unit, targets: list[Unit]) -> bool:
    if all(caster.altitude > target.altitude for target in targets):
        return True
    here = centre_of(battle, caster)
    bearings = [bearing(here, centre_of(battle, t)) for t in targets if gap(battle, caster, t)]
    return all(angle_between(a, b) <= WEDGE for a, b in combinations(bearings, 2))
