"""Aiming an ability that has an area, and finding whom it catches."""

from collections.abc import Iterator
from itertools import combinations, filterfalse, product
from typing import NamedTuple

from engine.acts.draft import Draft
from engine.areas import caught
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.board.grid import angle_between, bearing
from engine.combat.abilities import Template, template_of
from engine.combat.arcs import astride
from engine.combat.sight import Sight, viewer_at
from engine.combat.weapons import reach_of
from engine.refusal import Refusal
from engine.rules import WeaponUse
from engine.space import aboard, cells_of, centre_of, level_of
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId, Weapon


class Sweep(NamedTuple):
    """An area as it has been aimed."""

    cells: tuple[Cell, ...]
    origin: Cell
    """Where it spreads from: the aimed cell, or the caster's for a line or a cone."""
    range: int
    """To the aimed cell, with what the ground on the way adds."""
    facing: Direction
    """The caster's, once it has turned to aim."""


def aim_of(
    draft: Draft, weapon: Weapon, spot: Cell | Direction | None, named: tuple[UnitId, ...]
) -> Cell | Direction:
    """An area has one aim. For a unit, that is its nearest cell."""
    battle, caster = draft.battle, draft.unit
    aims: list[Cell | Direction] = [] if spot is None else [spot]
    for unit in dict.fromkeys(named):
        cells = cells_of(battle, draft.other(unit))
        aims.append(min(cells, key=lambda cell: battle.board.grid.distance(caster.at, cell)))
    if len(aims) != 1:
        raise Refusal("not_understood", "area_one_aim", name=weapon.name)
    return aims[0]


def sweep(draft: Draft, use: WeaponUse, weapon: Weapon, aim: Cell | Direction) -> Sweep:
    """Within its range and the caster's front. Only the map blocks the aim."""
    assert weapon.area is not None
    battle, resolver = draft.battle, system_of(draft.battle.rules).attacks
    caster, template = astride(battle, draft.unit), template_of(weapon.area, battle.options)
    if aboard(battle, caster):
        raise Refusal("cannot", "aboard", unit=caster)
    cells = covered(battle, caster, weapon, aim)
    apart, sight = _line_to(battle, caster, aim) if isinstance(aim, Cell) else (1, Sight())
    apart += sight.extra_range
    facing = next((f for f in _facings(draft, aim) if _in_front(battle, caster, f, aim)), None)
    if resolver.checks_reach(battle):
        if apart > (reach := aiming_reach(battle, use, weapon, template)):
            facts = {"target": aim, "distance": apart, "reach": reach}
            draft.uphold(Refusal("out_of_range", "out_of_range", **facts))
        elif facing is None:
            draft.uphold(Refusal("not_in_front", "aim_not_in_front", aim=aim, facing=caster.facing))
        elif not sight.clear and system_of(battle.rules).profile.needs_sight:
            draft.uphold(Refusal("no_line_of_sight", "no_sight", target=aim, blocker=sight.blocker))
    if not cells:
        raise Refusal("cannot", "area_empty", name=weapon.name)
    origin = aim if isinstance(aim, Cell) and not template.pointed else caster.at
    return Sweep(cells, origin, apart, facing or caster.facing)


def covered(
    battle: Battle, caster: Unit, weapon: Weapon, aim: Cell | Direction
) -> tuple[Cell, ...]:
    """The known cells. A wall stops it, whether or not anyone has seen the wall."""
    assert weapon.area is not None
    true = battle.changed(board=battle.board.source or battle.board)
    template, body = template_of(weapon.area, battle.options), cells_of(battle, caster)
    cells = system_of(battle.rules).attacks.area(true, template, aim, body)
    return tuple(filterfalse(battle.board.unknown, cells))


def aiming_reach(battle: Battle, use: WeaponUse, weapon: Weapon, template: Template) -> int:
    """A line or a cone can be pointed at anything that it would reach."""
    return max(reach_of(battle, weapon, use), template.size if template.pointed else 0)


def in_turn_order(battle: Battle, cells: tuple[Cell, ...]) -> list[Unit]:
    """Those in an area, but for any who are inside a transport."""
    place = {unit: index for index, unit in enumerate(battle.order)}
    units = (unit for unit in caught(battle, cells) if not aboard(battle, unit))
    return sorted(units, key=lambda unit: place.get(unit.id, len(place)))


def _line_to(battle: Battle, caster: Unit, cell: Cell) -> tuple[int, Sight]:
    grid, own = battle.board.grid, cells_of(battle, caster)
    start = min(own, key=lambda part: grid.distance(part, cell))
    if start == cell:
        return 0, Sight()
    level, ground = level_of(battle, caster), battle.board.tier(cell)
    viewer = viewer_at(battle, caster, max(level, ground), ())
    return max(grid.distance(start, cell), abs(level - ground)), viewer.look(start, cell)


def _facings(draft: Draft, aim: Cell | Direction) -> Iterator[Direction]:
    """After a walk the unit turns toward its aim, unless it has just chosen a facing."""
    battle, unit = draft.battle, draft.unit
    if not battle.options.facing or not draft.turns_freely or draft.turn.deeds[-1] == "face":
        yield unit.facing
    if draft.turns_freely:
        heading = _heading(battle, astride(battle, unit), aim)
        yield unit.facing if heading is None else battle.board.grid.nearest_direction(heading)


def _heading(battle: Battle, caster: Unit, aim: Cell | Direction) -> float | None:
    if isinstance(aim, Direction):
        return battle.board.grid.heading(aim)
    if aim in cells_of(battle, caster):
        return None
    return bearing(centre_of(battle, caster), battle.board.grid.centre(aim))


def _in_front(battle: Battle, caster: Unit, facing: Direction, aim: Cell | Direction) -> bool:
    grid, heading = battle.board.grid, _heading(battle, caster, aim)
    if not battle.options.facing or heading is None:
        return True
    return angle_between(grid.heading(facing), heading) <= grid.front_limit


def likely_aims(battle: Battle, template: Template, targets: list[Unit]) -> list[Cell | Direction]:
    """Aims that put a target in the middle of an area or at its edge, or that lie between two."""
    cells, size = [target.at for target in targets], template.size
    cells += [Cell((a.x + b.x) // 2, (a.y + b.y) // 2) for a, b in combinations(cells, 2)]
    if template.pointed:
        return [*dict.fromkeys(cells), *battle.board.grid.directions]
    shifts = (0, 1 - size, -(size // 2)) if template.shape == "square" else (0, -1, 1, -size, size)
    around = product(dict.fromkeys(shifts), repeat=2)
    cells += [Cell(t.at.x + dx, t.at.y + dy) for dx, dy in around for t in targets]
    return [cell for cell in dict.fromkeys(cells) if cell in battle.board]
