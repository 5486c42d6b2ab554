"""Each unit's place in the order."""

from itertools import pairwise

from engine.battle import Battle
from engine.play import Play
from engine.refusal import Refusal
from engine.systems.protocol.economy import Rank, rolls_of
from engine.systems.protocol.sides import leaders, roll_for_sides, share_roll
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId

_LAST = float("inf")
"""A team that has not rolled again goes behind those that have."""


def roll(play: Play) -> None:
    """For whoever has no initiative yet."""
    turns = system_of(play.battle.rules).turns
    if play.battle.options.initiative == "sides":
        roll_for_sides(play, turns.side_die)
    else:
        turns.roll_initiative(play)


def roll_afresh(play: Play) -> None:
    """In mid-battle. The open turns go on, and nobody gains or loses one in this round."""
    units = (unit.changed(initiative=None, tiebreak=()) for unit in play.battle.units)
    play.change(units=tuple(units))
    reorder(play)


def keep_with_side(play: Play, before: Unit) -> None:
    """A unit's new initiative is its whole team's. One that changes team takes that team's."""
    unit = play[before.id]
    if (unit.initiative, unit.tiebreak) != (before.initiative, before.tiebreak):
        if unit.hidden and any(u.team == unit.team and not u.hidden for u in play.battle.units):
            raise Refusal("cannot", "hidden_side_roll", unit=unit)
        share_roll(play, unit)
    else:
        play.update(unit.id, initiative=None, tiebreak=())


def _rank(battle: Battle) -> Rank:
    if battle.options.initiative != "sides":
        return system_of(battle.rules).turns.rank(battle)
    sign = -1 if battle.options.initiative_order == "high" else 1
    sides = sorted(leaders(battle), key=lambda u: (*(sign * r for r in rolls_of(u)), _LAST))
    places = {leader.team: place for place, leader in enumerate(sides)}
    return lambda unit: (places[battle.by_id[unit].team], unit)


def ranked(battle: Battle) -> tuple[UnitId, ...]:
    return tuple(sorted(battle.by_id, key=_rank(battle)))


def enter(play: Play, newcomer: UnitId) -> None:
    """A late joiner rolls, and goes in this round if its place is still to come."""
    roll(play)
    battle, rank = play.battle, _rank(play.battle)
    later = (i for i, unit in enumerate(battle.order) if rank(unit) > rank(newcomer))
    place = next(later, len(battle.order))
    order = (*battle.order[:place], newcomer, *battle.order[place:])
    # A secret turn may be left open from the round before, and must not shape who goes.
    seen = [turn.unit for turn in battle.turns if not play[turn.unit].hidden]
    reached = min(map(battle.order.index, seen), default=-1)
    waiting = {*battle.queue, newcomer} if place > reached else set(battle.queue)
    play.change(order=order, queue=tuple(unit for unit in order if unit in waiting))


def reorder(play: Play) -> None:
    """After a change of initiative, those who have gone do not go again, and nobody is skipped.

    A unit that has delayed stays behind the one that it was waiting for.
    """
    if play.battle.started:
        roll(play)
        battle, order = play.battle, ranked(play.battle)
        delayed = {turn.unit for turn in battle.delayed}
        seen = [unit for unit in battle.queue if unit in delayed or not play[unit].hidden]
        for before, unit in pairwise(seen):
            order = moved_behind(order, unit, before) if unit in delayed else order
        play.change(order=order, queue=tuple(unit for unit in order if unit in battle.queue))


def rerank(play: Play, *units: UnitId) -> None:
    """As `reorder`, but a change to hidden units alone leaves the others' order as it is shown."""
    if not all(play[unit].hidden for unit in units):
        reorder(play)
    elif play.battle.started:
        shown = iter([unit for unit in play.battle.order if not play[unit].hidden])
        reorder(play)
        order = tuple(unit if play[unit].hidden else next(shown) for unit in play.battle.order)
        queue = play.battle.queue
        play.change(order=order, queue=tuple(unit for unit in order if unit in queue))


def moved_behind(order: tuple[UnitId, ...], unit: UnitId, after: UnitId) -> tuple[UnitId, ...]:
    rest = [other for other in order if other != unit]
    rest.insert(rest.index(after) + 1 if after in rest else 0, unit)
    return tuple(rest)
