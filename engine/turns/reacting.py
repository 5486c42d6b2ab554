"""A reaction: one action out of turn, which is planned in a turn opened for it alone."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.battle import Turn
from engine.play import Play
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import UnitId


@contextmanager
def reaction(play: Play, unit: UnitId) -> Iterator[None]:
    """It spends the unit's reaction, and whatever it had readied."""
    battle, reactor = play.battle, play[unit]
    if refusal := system_of(battle.rules).turns.reaction_objection(battle, reactor):
        raise refusal
    if battle.turn_of(unit):
        raise Refusal("not_now", "reaction_in_own_turn", unit=reactor)
    play.change(turns=(Turn(unit=unit, reaction=True), *battle.turns))
    play.update(unit, ap_left=1)
    yield
    play.update(unit, ap_left=reactor.ap_left)
    play.change(
        turns=tuple(turn for turn in play.battle.turns if not turn.reaction),
        reacted=tuple(dict.fromkeys((*play.battle.reacted, unit))),
    )
    system_of(battle.rules).turns.reacted(play, play[unit])
