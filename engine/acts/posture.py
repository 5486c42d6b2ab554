"""Changing facing, altitude, depth and the way of moving."""

from engine import limits
from engine.actions import Dive, Face, Fly, SetMode
from engine.acts.draft import Draft
from engine.acts.moving import check_free_to_move, movement_objection
from engine.acts.striking import free_attacks, turn_to
from engine.battle import Battle
from engine.combat.abilities import cells_in
from engine.combat.arcs import astride
from engine.combat.harm import put_party
from engine.events import Dived, Flew, ModeSet
from engine.lengths import in_feet
from engine.movement.reach import Allowance
from engine.movement.speed import speed
from engine.movement.style import STEP
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import Water
from engine.setup import fit_to_rules
from engine.space import (
    adjacent,
    body_of,
    cells_of,
    fits,
    footing,
    in_water,
    level_at,
    occupant,
    party_of,
)
from engine.systems.registry import new_reach, system_of
from engine.unit import Unit, UnitId

_FREE_LOAD = 4
"""Kilograms that do not slow a diver."""
_KILOGRAMS_A_FOOT = 0.90718474
"""Each 2 lb beyond that takes a foot off a turn's dive."""


def face(draft: Draft, action: Face) -> None:
    unit, direction = draft.unit, action.direction
    if direction not in draft.battle.board.grid.directions:
        ways = draft.battle.board.grid.directions
        raise Refusal("not_understood", "no_such_direction", direction=direction, ways=ways)
    if direction != unit.facing:
        draft.spend("face", times=0 if draft.turns_freely else 1)
    elif draft.turns_freely:
        draft.spend("face", times=0)
    draft.step.change = lambda play: turn_to(play, unit.id, direction)


def fly(draft: Draft, action: Fly) -> None:
    battle, unit, level = draft.battle, draft.unit, _level_meant(draft.battle, action)
    body, by_mode = body_of(battle, unit), not battle.rules.flies_by_altitude
    check_free_to_move(draft)
    paid = system_of(battle.rules).turns.pays_for_height
    if level and not (body.can_fly or body.fly or body.flying or (by_mode and not paid)):
        draft.uphold(Refusal("cannot", "cannot_fly", unit=body))
    if not 0 <= level <= (most := limits.MAP_SIDE if by_mode else len(battle.rules.altitudes) - 1):
        raise Refusal("cannot", "no_such_altitude", most=most)
    if level == body.altitude and body.flying == bool(level):
        raise Refusal("not_now", "at_altitude" if level else "on_ground", unit=body, level=level)
    draft.spend("fly" if level else "land", times=abs(level - body.altitude))
    if speed(battle, unit) == 0:
        draft.uphold(Refusal("cannot", "cannot_move", unit=unit))
    mode = ("fly" if level else "walk") if by_mode else body.mode
    after = body.changed(altitude=level, mode=mode)
    _check_stand(battle, after)
    effort = STEP * abs(level - body.altitude) if paid else 0
    deed = "fly" if level else "land"
    draft.uphold(movement_objection(draft, effort, deed, body.changed(mode="fly")))
    watchers = new_reach(battle, unit, Allowance(0)).hindrance.watchers
    left = [
        enemy.id
        for enemy in (astride(battle, draft.other(watcher)) for watcher in watchers)
        if adjacent(battle, body, enemy) and not adjacent(battle, after, enemy)
    ]
    draft.step.provoked = free_attacks(battle, left, unit)

    def change(play: Play) -> None:
        if not _met_hidden(play, unit.id, after):
            for member in party_of(play.battle, play[body.id]):
                play.update(member.id, altitude=level, depth=0)
            play.update(body.id, mode=mode)
            put_party(play, play[body.id], body.at)
            play.update_turn(unit.id, spent=draft.turn.spent + effort)
            play.emit(Flew(unit.id, level))

    draft.step.change = change


def _level_meant(battle: Battle, action: Fly) -> int:
    return action.level if action.feet is None else level_at(battle, f"{action.feet}ft")


def set_mode(draft: Draft, action: SetMode) -> None:
    battle, unit = draft.battle, draft.unit
    if battle.rules.flies_by_altitude and action.mode == "fly":
        return fly(draft, Fly(unit.altitude or 1))
    if battle.rules.flies_by_altitude and action.mode == "walk" and unit.altitude:
        return fly(draft, Fly(0))
    if system_of(battle.rules).turns.pays_for_height and unit.flying != (action.mode == "fly"):
        if unit.altitude and action.mode == "walk":
            return fly(draft, Fly(0))
        if unit.altitude:
            draft.uphold(Refusal("not_now", "in_the_air", unit=unit))
        elif action.mode == "fly" and not (unit.fly or unit.can_fly):
            draft.uphold(Refusal("cannot", "cannot_fly", unit=unit))
    draft.spend("mode")
    changes = {"altitude": 0} if not battle.rules.flies_by_altitude and action.mode != "fly" else {}
    grounded = tuple(status for status in unit.statuses if status != "climbing")
    after = fit_to_rules(battle, unit.changed(mode=action.mode, statuses=grounded, **changes))
    if unit.riding is None:
        _check_stand(battle, after, on_walls=True)

    def change(play: Play) -> None:
        if not _met_hidden(play, unit.id, after):
            play.update(unit.id, mode=after.mode, statuses=after.statuses, **changes)
            play.emit(ModeSet(unit.id, action.mode))

    draft.step.change = change
    return None


def _check_stand(battle: Battle, after: Unit, *, on_walls: bool = False) -> None:
    passages = footing(after) | footing(after.changed(mode="climb") if on_walls else after)
    if not fits(battle.board, cells_of(battle, after), passages):
        raise Refusal("no_room", "no_footing", unit=after, cell=after.at)
    if other := occupant(battle, after, after.at):
        raise Refusal("no_room", "occupied", cell=after.at, other=other)


def _met_hidden(play: Play, mover: UnitId, after: Unit) -> bool:
    """Planning has found the place free, so whoever is there is hidden."""
    other = None if after.riding is not None else occupant(play.battle, after, after.at)
    if other is not None:
        play.reveal(mover, interrupts=True)
        play.reveal(other.id)
    return other is not None


def dive(draft: Draft, action: Dive) -> None:
    battle, unit, water = draft.battle, draft.unit, draft.battle.rules.water
    draft.spend("dive")
    check_free_to_move(draft)
    if not in_water(battle, unit):
        raise Refusal("cannot", "not_in_water", unit=unit)
    pace = 0 if water else STEP * (1 if unit.swim else 2)
    left = _feet_left(draft, water) if water else _feet_to_swim(draft, pace)
    bottom = battle.board.depth(unit.at)
    depth = min(bottom, unit.depth + left) if action.depth is None else action.depth
    if not 0 <= depth <= bottom:
        raise Refusal("unreachable", "too_deep", cell=unit.at, bottom=bottom)
    feet = abs(depth - unit.depth)
    if feet > left:
        draft.uphold(Refusal("unreachable", "dive_too_far", feet=feet, left=left))

    def change(play: Play) -> None:
        for member in party_of(play.battle, body_of(play.battle, play[unit.id])):
            play.update(member.id, depth=depth, breath_held=member.breath_held if depth else 0)
        play.update_turn(unit.id, dived=draft.turn.dived + feet)
        effort = pace * cells_in(f"{feet}ft", battle.options)
        play.update_turn(unit.id, spent=draft.turn.spent + effort)
        play.emit(Dived(unit.id, depth))

    draft.step.change = change


def _feet_to_swim(draft: Draft, pace: int) -> int:
    """Without water rules of its own, a ruleset takes a dive out of the turn's movement."""
    turns = system_of(draft.battle.rules).turns
    budget = turns.allowance(draft.battle, draft.unit, draft.turn, "walk").budget
    return limits.STAT if budget is None else in_feet(budget // pace, draft.battle.options)


def _feet_left(draft: Draft, water: Water) -> int:
    """A walk or a run earlier in the turn is a run-up."""
    unit, turn = draft.unit, draft.turn
    burden = int(max(0, unit.load - _FREE_LOAD) / _KILOGRAMS_A_FOOT)
    run_up = water.run_up if {"walk", "run"}.intersection(turn.deeds) else 0
    return max(0, water.dive - burden + run_up - turn.dived)
