"""What the ruleset and its sheet let a unit do in a fight, besides a plain attack.

Nothing here says when any of it is wise. `plan` says what is legal, and `appraisal` what is best.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from engine import scores
from engine.actions import Action, Attack, Heal, Maneuver, Minor, Move, Ward
from engine.ai.aiding import ready_spells
from engine.ai.arms import at_will, mean_of, takes_hold
from engine.ai.attacking import actions_of
from engine.ai.mind import Mind
from engine.board.cell import Cell
from engine.combat.abilities import cells_in
from engine.combat.weapons import is_spell, ready_weapons
from engine.guidance import area_arms, area_openings, legal, may
from engine.planning import Plan
from engine.space import gap, has_room
from engine.systems.registry import system_of
from engine.unit import Effect, Unit

_PLACES = 3
"""How many cells it tries walking to for an area, or appearing on near its target."""
_FRIENDS = 2
"""How many of its nearest allies it thinks of helping."""
_BRAWNY = 2
"""The modifier from which it tries its strength on an enemy."""
_MIGHTIER = 2
"""How many times as hard an ally must hit for it to think of helping instead."""

Declaration = tuple[Action, ...]


def alternatives(mind: Mind, targets: Sequence[Unit], usual: Plan | None) -> Iterator[Plan]:
    """Legal plans. `usual` is the plain attack that it would otherwise make."""
    yield from _areas(mind, targets, usual)
    if system_of(mind.view.rules).profile.settles_attacks:
        declarations = (
            *_changes_of_weapon(mind),
            *_blessings(mind),
            *_maneuvers(mind, targets, usual),
            *_teleports(mind, None if usual else targets[0]),
        )
        yield from filter(None, map(mind.plan, declarations))


def _areas(mind: Mind, targets: Sequence[Unit], usual: Plan | None) -> Iterator[Plan]:
    """Those that catch a target and no friend. One with a cost is kept for a crowd."""
    view, unit, resolver = mind.view, mind.unit, system_of(mind.view.rules).attacks
    if not any(may(view, unit, resolver.deed(view, unit, *arm)) for arm in area_arms(view, unit)):
        return
    wanted = {target.id for target in targets}
    for planned in _sweeps(mind):
        weapon, caught = planned.strikes[0].weapon, {strike.target for strike in planned.strikes}
        wasteful = usual and len(caught) == 1 and weapon.cost
        if caught & wanted and not wasteful and at_will(unit, weapon):
            yield planned


def _sweeps(mind: Mind) -> Iterator[Plan]:
    for moves in _stands(mind):
        moved = legal(mind.view, mind.unit, moves)
        if moved is None:
            continue
        openings = area_openings(moved.after, moved.after.by_id[mind.unit.id], most=1)
        plans = list(filter(None, (mind.plan((*moves, *each.actions)) for each in openings)))
        yield from (planned for planned in plans if planned.strikes)
        if any(len(planned.strikes) >= min(2, len(mind.enemies)) for planned in plans):
            return


def _stands(mind: Mind) -> Iterator[Declaration]:
    """Where it is, then the safe cells that are nearest to the nearest enemy."""
    yield ()
    walk, distance = mind.footwork.walk, mind.view.board.grid.distance
    if mind.enemies and any(walk.allows(verb) for verb, _ in area_arms(mind.view, mind.unit)):
        safe = (cell for cell in walk.stops if not walk.provokes(cell))
        near = sorted(safe, key=lambda c: (distance(c, mind.enemies[0].at), walk.stops[c], c))
        yield from map(walk.moves_to, near[:_PLACES])


def _changes_of_weapon(mind: Mind) -> Iterator[Declaration]:
    ready = ready_weapons(mind.view, mind.unit)
    yield from ((Minor("equip", w.name),) for w in mind.unit.weapons if w not in ready)


def _blessings(mind: Mind) -> Iterator[Declaration]:
    """Its abilities that only leave an effect on a friend, and a caster's ward."""
    view, unit = mind.view, mind.unit
    for spell in ready_spells(mind):
        if spell.harmless and not spell.teleport:
            friends = [unit, *sorted(view.allies(unit), key=mind.nearness)[:_FRIENDS]]
            yield from ((Heal(f.id, spell.name),) for f in friends if takes_hold(spell, f))
    casts = any(is_spell(view, weapon) and not weapon.harmless for weapon in unit.weapons)
    # A game with standard actions has its own spells for this, which are on the sheet.
    if casts and not system_of(view.rules).maneuvers.offered:
        yield (Ward(Effect(name="")),)


def _maneuvers(mind: Mind, targets: Sequence[Unit], usual: Plan | None) -> Iterator[Declaration]:
    view, unit, maneuvers = mind.view, mind.unit, system_of(mind.view.rules).maneuvers
    if not maneuvers.offered:
        return
    if unit.conditions:
        yield (Maneuver("escape"),)
    quick = "hide" in maneuvers.quick(unit)
    if unit.stance.stealth is None and (quick or "stealth" in unit.checks):
        yield (Maneuver("hide", bonus=quick),)
    moves = [action for action in actions_of(usual)[:1] if isinstance(action, Move)]
    there = unit.changed(at=moves[0].to) if moves else unit
    for target in [target for target in targets if gap(view, there, target) <= 1][:1]:
        for maneuver in _at_close_quarters(mind, target):
            yield (*moves, maneuver)


def _at_close_quarters(mind: Mind, foe: Unit) -> Iterator[Maneuver]:
    """Trying one out takes time, so those with no prospect are left out."""
    view, unit = mind.view, mind.unit
    if "athletics" in unit.checks or scores.modifier(unit, "str") >= _BRAWNY:
        # A blow that follows gains from a shove, and a hold keeps the fallen down.
        if "prone" in foe.conditions or not mind.acted:
            yield Maneuver("grapple" if "prone" in foe.conditions else "shove", foe.id)
        if view.board.layout.elevation or view.options.void_damage:
            yield Maneuver("push", foe.id)
    beside = [ally for ally in view.allies(unit) if gap(view, ally, foe) <= 1]
    for ally in beside[:_FRIENDS]:
        if _hardest(ally) > _MIGHTIER * _hardest(unit):
            yield Maneuver("help", ally.id)


def _hardest(unit: Unit) -> float:
    return max((mean_of(unit, weapon) for weapon in unit.weapons), default=0)


def _teleports(mind: Mind, target: Unit | None) -> Iterator[Declaration]:
    view, unit, resolver = mind.view, mind.unit, system_of(mind.view.rules).attacks
    for weapon in ready_weapons(view, unit):
        if weapon.teleport and resolver.unusable(view, unit, weapon) is None:
            for cell in _arrivals(mind, target, cells_in(weapon.teleport, view.options)):
                yield (Attack("cast", (), weapon.name, at=cell),)


def _arrivals(mind: Mind, target: Unit | None, reach: int) -> list[Cell]:
    """The free cells nearest to a target that it cannot strike, and the furthest from any enemy."""
    view, unit, grid = mind.view, mind.unit, mind.view.board.grid
    within = grid.within(unit.at, min(reach, max(view.board.width, view.board.height)))
    cells = [cell for cell in within if cell in view.board]

    def first(ranked: list[Cell]) -> list[Cell]:
        return list(islice((cell for cell in ranked if has_room(view, unit, cell)), _PLACES))

    def clearance(cell: Cell) -> int:
        return min(grid.distance(cell, enemy.at) for enemy in mind.enemies[:_PLACES])

    away = first(sorted(cells, key=lambda cell: (-clearance(cell), cell)))[:1]
    if target is None:
        return away
    near = sorted(cells, key=lambda c: (grid.distance(c, target.at), grid.distance(c, unit.at), c))
    return first(near) + away
