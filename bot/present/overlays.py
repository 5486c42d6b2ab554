"""The highlights that answer each question about the board."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.scene import Cells, Overlay
from engine.actions import Gait
from engine.areas import caught
from engine.board.cell import Cell, in_order
from engine.combat.arcs import neighbours_in
from engine.combat.sight import sight_between, viewer_at
from engine.combat.weapons import bands_of, reach_of
from engine.events import Damaged, Event, Healed, Moved, Swept
from engine.guidance import Opening
from engine.movement.listing import cells_in
from engine.movement.reach import Allowance
from engine.planning import Plan
from engine.prospects import Prospects
from engine.space import cells_of, distance, fits, footing, level_of
from engine.systems.registry import new_reach, system_of
from engine.unit import Unit, UnitId
from engine.views import View, amount_veiled

_LONGEST_FIRST: tuple[Gait, ...] = ("run", "walk", "step")
"""So that the others share its work. A cell is shown as the shortest gait that reaches it."""
_WIDEST_BAND = 20
"""Bands are drawn out to this many cells: further would not fit a phone."""


def prospects_overlay(prospects: Prospects, *, zones: bool = False) -> Overlay:
    shown, provoking, falls = dict.fromkeys(_LONGEST_FIRST, 0), 0, 0
    for gait in _LONGEST_FIRST:
        if reach := prospects.reach(gait):
            stops = reach.stop_bits
            shown = {longer: cells & ~stops for longer, cells in shown.items()} | {gait: stops}
            provoking, falls = provoking & ~stops | reach.provoking_bits, falls | reach.fall_bits
    board = prospects.view.board
    return Overlay(
        focus=prospects.unit.id,
        zones=zone_overlay(prospects.view, prospects.unit).zones if zones else (),
        walk=tuple(cells_in(board, shown["walk"])),
        run=tuple(cells_in(board, shown["run"])),
        step=tuple(cells_in(board, shown["step"])),
        provoking=tuple(cells_in(board, provoking)),
        falls=tuple(cells_in(board, falls & ~sum(shown.values()))),
        # Where the table rules on attacks, everyone is in range, so marking them says nothing.
        targets=_chances(prospects.openings)
        if system_of(prospects.view.rules).profile.settles_attacks
        else (),
    )


def turn_overlay(view: View) -> Overlay:
    """What the current unit can do next."""
    return range_overlay(view, view.current) if view.current and not view.defence else Overlay()


def range_overlay(view: View, unit: Unit) -> Overlay:
    return prospects_overlay(Prospects(view, unit))


def targets_overlay(view: View, unit: Unit) -> Overlay:
    """Its longest weapon's bands, whom it can hit, whom it cannot see, and their rear arcs."""
    prospects = Prospects(view, unit)
    view, unit, found = prospects.view, prospects.unit, prospects.openings
    arms = system_of(view.rules).attacks.arms(view, unit)
    verb, weapon = max(arms, key=lambda arm: reach_of(view, arm[1], arm[0]), default=(None, None))
    if verb is None or weapon is None:
        return Overlay(focus=unit.id)
    reach, hit = reach_of(view, weapon, verb), {opening.target.id for opening in found}
    near = [e for e in view.enemies(unit) if e.id not in hit and distance(view, unit, e) <= reach]
    rear = (neighbours_in(view, view.by_id[t], "rear") for t in hit if view.options.facing)
    return Overlay(
        focus=unit.id,
        bands=_bands(view, unit, [last for last in bands_of(view, weapon) if last <= reach]),
        targets=_chances(found),
        blocked=tuple(e.id for e in near if not sight_between(view, unit, e).clear),
        rear=_cells(
            cell for cells in rear for cell in cells if fits(view.board, (cell,), footing(unit))
        ),
    )


def zone_overlay(view: View, unit: Unit) -> Overlay:
    hindrance = new_reach(view, unit, Allowance(0)).hindrance
    zone = hindrance.frame.indices(hindrance.zone)
    return Overlay(focus=unit.id, zones=_cells(map(view.board.cell, zone)))


def plan_overlay(planned: Plan) -> Overlay:
    routes = [step.route for step in planned.steps if step.route]
    path = _joined(route.path for route in routes)
    return Overlay(
        focus=planned.unit,
        path=path,
        provoking=tuple(route.path[-1] for route in routes if route.provoked),
        falls=tuple(route.path[-1] for route in routes if route.falls),
        targets=tuple((strike.target, strike.chance) for strike in planned.strikes),
        area=tuple(planned.area),
        caught=tuple(s.target for step in planned.steps if step.area for s in step.strikes),
    )


def with_aftermath(overlay: Overlay, view: View, events: Iterable[Event]) -> Overlay:
    """Adds the last path taken and the damage just dealt."""
    moves: list[Moved] = []
    damage: dict[UnitId, int] = {}
    for event in events:
        if isinstance(event, Moved):
            moves = [*(move for move in moves if move.unit == event.unit), event]
        elif isinstance(event, Damaged | Healed) and event.unit in view.by_id:
            if amount_veiled(view, event):
                continue
            sign = 1 if isinstance(event, Damaged) else -1
            damage[event.unit] = damage.get(event.unit, 0) + sign * event.amount
        elif isinstance(event, Swept):
            overlay = with_area(overlay, view, event.cells)
    return replace(overlay, path=_joined(m.path for m in moves), damage=tuple(damage.items()))


def with_area(overlay: Overlay, view: View, cells: Iterable[Cell]) -> Overlay:
    area = tuple(cells)
    return replace(overlay, area=area, caught=tuple(unit.id for unit in caught(view, area)))


def _bands(view: View, unit: Unit, lasts: list[int]) -> tuple[Cells, ...]:
    board, own = view.board, cells_of(view, unit)
    viewer = viewer_at(view, unit, level_of(view, unit), ())
    sighted = system_of(view.rules).profile.needs_sight
    bands: list[list[Cell]] = [[] for _ in lasts]
    for cell in board.grid.within(unit.at, min(lasts[-1], _WIDEST_BAND) + unit.width):
        if cell not in board or cell in own or board.terrain(cell).passage in ("wall", "closed"):
            continue
        origin = min(own, key=lambda part: board.grid.distance(part, cell))
        sight = viewer.look(origin, cell)
        cells = board.grid.distance(origin, cell) + sight.extra_range
        if unit.min_range <= cells <= lasts[-1] and (sight.clear or not sighted):
            bands[next(i for i, last in enumerate(lasts) if cells <= last)].append(cell)
    return tuple(map(tuple, bands))


def _chances(found: list[Opening]) -> tuple[tuple[UnitId, int | None], ...]:
    chances: dict[UnitId, int | None] = {}
    for opening in found:
        chance, best = opening.plan.strikes[0].chance, chances.get(opening.target.id)
        chances[opening.target.id] = chance if best is None else max(best, chance or 0)
    return tuple(chances.items())


def _joined(paths: Iterable[Cells]) -> Cells:
    joined: Cells = ()
    for path in paths:
        joined = (*joined[:-1], *path)
    return joined


def _cells(cells: Iterable[Cell]) -> Cells:
    return tuple(in_order(set(cells)))
