"""Rolling for initiative, and each unit's place in the order."""

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from engine.battle import Battle
from engine.events import InitiativeRolled
from engine.play import Play
from engine.turns.economy import economy_of
from engine.unit import Unit, UnitId
from engine.views import public_view

_DIE = 100
_MIDDLE = (_DIE + 1) / 2
"""Stands for the die that a visible unit does not roll against a hidden one."""


def rolls_of(unit: Unit) -> tuple[int, ...]:
    return (unit.initiative or 0, *unit.tiebreak)


def _rank(battle: Battle) -> Callable[[UnitId], tuple[float, ...]]:
    """A sort key. Under team phases, teams go in the order in which they were added."""
    if economy_of(battle).by_team:
        teams = list(dict.fromkeys(u.team for u in sorted(battle.units, key=lambda u: u.hidden)))
        return lambda unit: (teams.index(battle.by_id[unit].team), unit)
    sign = -1 if battle.options.initiative_order == "high" else 1
    return lambda unit: (*(sign * roll for roll in (*rolls_of(battle.by_id[unit]), _MIDDLE)), unit)


def ranked(battle: Battle) -> tuple[UnitId, ...]:
    return tuple(sorted(battle.by_id, key=_rank(battle)))


def roll_initiative(play: Play) -> None:
    """Rolls for those who have none, then breaks every tie."""
    if economy_of(play.battle).by_team:
        return
    for unit in play.battle.units:
        if unit.initiative is None:
            roll = play.dice.roll(_DIE, secret=unit.hidden)
            play.update(unit.id, initiative=roll)
            play.emit(InitiativeRolled(unit.id, roll))
    # A tie with a hidden unit is itself a secret, so only that one rolls for it.
    while tied := _tied(public_view(play.battle).units) or [
        unit for unit in _tied(play.battle.units) if unit.hidden
    ]:
        for unit in tied:
            roll = play.dice.roll(_DIE, secret=unit.hidden)
            play.update(unit.id, tiebreak=(*unit.tiebreak, roll))


def _tied(units: tuple[Unit, ...]) -> list[Unit]:
    """Those whose rolls so far are how another unit's rolls begin."""
    beginning: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for rolls in map(rolls_of, units):
        for length in range(1, len(rolls) + 1):
            beginning[rolls[:length]] += 1
    return [unit for unit in units if beginning[rolls_of(unit)] > 1]


def enter(play: Play, newcomer: UnitId) -> None:
    """A late joiner rolls, and goes in this round if its place is still to come."""
    roll_initiative(play)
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
        roll_initiative(play)
        battle, order = play.battle, ranked(play.battle)
        delayed = {turn.unit for turn in battle.delayed}
        seen = [unit for unit in battle.queue if unit in delayed or not play[unit].hidden]
        for before, unit in pairwise(seen):
            order = moved_behind(order, unit, before) if unit in delayed else order
        play.change(order=order, queue=tuple(unit for unit in order if unit in battle.queue))


def moved_behind(order: tuple[UnitId, ...], unit: UnitId, after: UnitId) -> tuple[UnitId, ...]:
    rest = [other for other in order if other != unit]
    rest.insert(rest.index(after) + 1 if after in rest else 0, unit)
    return tuple(rest)
