"""Where units stand: footprints, distance, touching, and room to put one down."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Point
from engine.board.map import Board
from engine.board.rooms import Zone, rooms_of
from engine.board.terrain import Passage
from engine.lengths import in_cells, in_metres, parse_length
from engine.rules import Passing
from engine.unit import Unit

Cells = tuple[Cell, ...]


@cache
def _passages(flying: bool, scaling: bool) -> frozenset[Passage]:
    if flying:
        return frozenset({"open", "wall", "void"})
    return frozenset({"open", "wall"} if scaling else {"open"})


def footing(unit: Unit) -> frozenset[Passage]:
    """The kinds of cell on which the unit may be."""
    scaling = unit.mode in ("climb", "jump") or "climbing" in unit.conditions
    return _passages(unit.flying, scaling)


def fits(board: Board, cells: Cells, passages: frozenset[Passage]) -> bool:
    if not all(cell in board and board.terrain(cell).passage in passages for cell in cells):
        return False
    if len(cells) == 1 or not board.edges or ("wall" in passages and not board.layout.indoors):
        return True
    return set(cells).isdisjoint(beyond for c in cells for beyond in board.barriers.get(c, ()))


def width_of(battle: Battle, unit: Unit, at: Cell | None = None) -> int:
    """Its width, here or at another cell: narrower where it squeezes."""
    width, board = unit.width, battle.board
    if width == 1 or not battle.options.squeeze:
        return width
    cells = board.grid.footprint(unit.at if at is None else at, width)
    return width if fits(board, cells, footing(unit)) else board.grid.narrower(width)


def cells_of(battle: Battle, unit: Unit, at: Cell | None = None) -> Cells:
    """Its footprint, here or at another cell."""
    at = unit.at if at is None else at
    if unit.width == 1:
        return (at,)
    return battle.board.grid.footprint(at, width_of(battle, unit, at))


def centre_of(battle: Battle, unit: Unit) -> Point:
    if unit.width == 1:
        return battle.board.grid.centre(unit.at)
    return battle.board.grid.middle(cells_of(battle, unit))


def level_of(battle: Battle, unit: Unit) -> int:
    board = battle.board
    return unit.altitude + board.tier(unit.at) if board.layout.elevation else unit.altitude


def height_of(battle: Battle, unit: Unit) -> int:
    """Its level, less how far it is under water where heights are counted in cells."""
    level = level_of(battle, unit)
    return level - cells_under(battle, unit) if unit.depth else level


def cells_under(battle: Battle, unit: Unit) -> int:
    if not unit.depth or battle.rules.flies_by_altitude:
        return 0
    return in_cells(f"{unit.depth}ft", battle.options)


def metres_up(battle: Battle, unit: Unit) -> float:
    """Above the ground under it."""
    if battle.rules.flies_by_altitude:
        return battle.rules.altitudes[unit.altitude]
    return in_metres(unit.altitude, battle.options)


def gap(battle: Battle, a: Unit, b: Unit) -> int:
    """Cells between the nearest parts of two units, seen from above. Neighbours are 1 apart."""
    grid = battle.board.grid
    if a.width == b.width == 1:
        return grid.distance(a.at, b.at)
    return grid.gap(a.at, width_of(battle, a), b.at, width_of(battle, b))


def distance(battle: Battle, a: Unit, b: Unit) -> int:
    return max(gap(battle, a, b), abs(height_of(battle, a) - height_of(battle, b)))


def adjacent(battle: Battle, a: Unit, b: Unit) -> bool:
    return distance(battle, a, b) <= 1


def in_water(battle: Battle, unit: Unit) -> bool:
    return not unit.flying and battle.board.terrain(unit.at).water


def aboard(battle: Battle, unit: Unit) -> bool:
    """Inside a transport, where it neither fights nor holds ground."""
    return unit.riding is not None and "transport" in battle.by_id[unit.riding].tags


def steerer(battle: Battle, mount: Unit) -> Unit | None:
    if "mount" not in mount.tags or mount.down:
        return None
    riders = [r for r in battle.riders(mount) if not r.down and _may_ride(battle, r, mount)]
    return next((rider for rider in riders if mount.owner in (None, rider.id)), None)


def body_of(battle: Battle, unit: Unit) -> Unit:
    """What moves when the unit does: the mount that it steers, or itself."""
    if unit.riding is None:
        return unit
    mount = battle.by_id[unit.riding]
    driver = steerer(battle, mount)
    return mount if driver is not None and driver.id == unit.id else unit


def bearer_of(battle: Battle, unit: Unit) -> Unit:
    """The one at the bottom, who carries it directly or not, or else itself."""
    return unit if unit.riding is None else bearer_of(battle, battle.by_id[unit.riding])


def party_of(battle: Battle, body: Unit) -> list[Unit]:
    """A unit and everyone whom it carries."""
    party = [body]
    for rider in battle.riders(body):
        party += party_of(battle, rider)
    return party


def _may_ride(battle: Battle, rider: Unit, carrier: Unit) -> bool:
    return battle.relation(rider, carrier) != "enemy"


def can_board(battle: Battle, rider: Unit, carrier: Unit) -> bool:
    if not carrier.seats or carrier.down or rider.seats or not _may_ride(battle, rider, carrier):
        return False
    if carrier.riding is not None:  # It may be riding this very rider.
        return False
    if battle.options.mounts == "golems" and "golem" not in carrier.tags:
        return False
    return sum(other.id != rider.id for other in battle.riders(carrier)) < carrier.seats


def passing(battle: Battle, mover: Unit, other: Unit) -> Passing:
    """How the mover treats the cells of a standing unit."""
    options = battle.rules.options
    if mover.altitude != other.altitude or (other.seats and can_board(battle, mover, other)):
        return "share"
    if options.overlap and cells_under(battle, mover) != cells_under(battle, other):
        return "share"
    if options.overlap and (abs(mover.width - other.width) >= 2 or _layer(mover) != _layer(other)):
        return "share"
    relation = battle.relation(mover, other)
    if relation == "ally":
        return options.pass_ally
    return options.pass_enemy if relation == "enemy" else options.pass_neutral


def _layer(unit: Unit) -> str:
    return unit.mode if unit.mode in ("fly", "burrow") else "ground"


def obstacles(battle: Battle, mover: Unit) -> list[Unit]:
    """The other units that take up room. A carrier stands for those whom it carries."""
    own = mover.id, mover.riding
    return [other for other in battle.units if other.riding is None and other.id not in own]


def occupant(battle: Battle, unit: Unit, at: Cell) -> Unit | None:
    """A unit that keeps this one from stopping at a cell."""
    apart, width = battle.board.grid.gap, width_of(battle, unit, at)
    for other in obstacles(battle, unit):
        if apart(at, width, other.at, other.width) or may_share(battle, unit, other):
            continue
        if not apart(at, width, other.at, width_of(battle, other)):
            return other
    return None


def may_share(battle: Battle, mover: Unit, other: Unit) -> bool:
    if other.down and battle.rules.counts_troops:
        return True  # Troops that are wiped out leave no body behind.
    return gives_way(battle, other) or passing(battle, mover, other) == "share"


def gives_way(battle: Battle, unit: Unit) -> bool:
    """A corpse that may be stood on. A player's character who is only dying is none."""
    if not (unit.down and battle.rules.corpses_give_way):
        return False
    return unit.player is None or "dead" in unit.statuses


def has_room(battle: Battle, unit: Unit, at: Cell) -> bool:
    on_ground = fits(battle.board, cells_of(battle, unit, at), footing(unit))
    return on_ground and occupant(battle, unit, at) is None


def nearest_room(battle: Battle, unit: Unit, near: Cell) -> Cell | None:
    """The closest cell where the unit stands clear of everyone at its altitude.

    It is on the same side of the walls as `near`, while there is room there.
    """
    zones = chain(rooms_of(battle.board).zones_at(near), [None])
    return next(filter(None, (_room_in(battle, unit, near, zone) for zone in zones)), None)


def _room_in(battle: Battle, unit: Unit, near: Cell, zone: Zone | None) -> Cell | None:
    board, passages = battle.board, footing(unit)
    others = (other for other in obstacles(battle, unit) if other.altitude == unit.altitude)
    bodies = [(other.at, width_of(battle, other)) for other in others]
    slim = board.grid.narrower(unit.width) if battle.options.squeeze else unit.width
    crowded = set().union(*(board.around(at, width, 0, slim) for at, width in bodies))
    for radius in range(zone.farthest(near) + 1 if zone else max(board.width, board.height)):
        ring = (at for at in _ring(board, near, radius) if board.index(at) not in crowded)
        if zone:
            ring = (at for at in ring if zone.holds[board.index(at)])
        for at in sorted(ring, key=lambda c: _apart(board, c, near)):
            width = width_of(battle, unit, at)
            if fits(board, board.grid.footprint(at, width), passages) and all(
                board.grid.gap(at, width, *body) for body in bodies
            ):
                return at
    return None


def _ring(board: Board, centre: Cell, radius: int) -> Iterator[Cell]:
    for dy in range(-radius, radius + 1):
        for dx in range(-radius, radius + 1, 1 if abs(dy) == radius else 2 * radius):
            if (cell := Cell(centre.x + dx, centre.y + dy)) in board:
                yield cell


def _apart(board: Board, a: Cell, b: Cell) -> tuple[int, int]:
    return board.grid.distance(a, b), abs(a.x - b.x) + abs(a.y - b.y)


def level_at(battle: Battle, height: str) -> int:
    """A length is the nearest of the ruleset's altitudes, or else a number of cells."""
    length = parse_length(height)
    if length is None or length.metres is None or not battle.rules.flies_by_altitude:
        return max(in_cells(height, battle.options), int(bool(length and length.amount)))
    gaps = [abs(metres - length.metres) for metres in battle.rules.altitudes]
    return gaps.index(min(gaps))
