"""One battle played out by traits on every side."""

from collections.abc import Callable
from typing import NamedTuple

from engine.ai.playbook import Playbook
from engine.ai.playing import play_turn, sides
from engine.applying import answer
from engine.battle import Battle
from engine.dice.rolling import Dice
from engine.play import Play
from engine.sighting import look
from engine.systems.registry import system_of
from engine.turns import order
from engine.unit import UnitId

ROUNDS = 100
"""A battle that lasts longer is undecided."""
_STILL_ROUNDS = 3


class Result(NamedTuple):
    winners: tuple[str, ...]
    """The teams left standing. Empty where no one side is."""
    rounds: int
    fallen: tuple[UnitId, ...]


def play_out(
    battle: Battle, playbook: Playbook, seed: int | str, stop: Callable[[], bool] = lambda: False
) -> Result | None:
    """From the battle as it stands. None if `stop` said so first."""
    play = _opened(battle, Dice(seed))
    first, still, seen, units = play.battle.round, 0, 0, play.battle.units
    last = first
    while len(sides(play.battle)) > 1 and play.battle.round < first + ROUNDS:
        if stop():
            return None
        if play.battle.round != seen:
            still = still + 1 if play.battle.units == units else 0
            seen, units = play.battle.round, play.battle.units
            if still > _STILL_ROUNDS:
                break
        last = play.battle.round
        play.events.clear()
        play_turn(play, _whose_turn(play), playbook)
    left = sides(play.battle)
    fallen = tuple(unit.id for unit in battle.standing if play[unit.id].down)
    return Result(left[0] if len(left) == 1 else (), last - first + 1, fallen)


def _opened(battle: Battle, dice: Dice) -> Play:
    unasked = [unit.changed(auto_defend=True) for unit in battle.units]
    play = Play(battle.with_units(*unasked).with_options(resolution="auto", fog="off"), dice)
    look(play)
    if not battle.started:
        order.start(play)
    if battle.defence is not None:
        answer(play, defends=True)
    return play


def _whose_turn(play: Play) -> UnitId:
    """A team moves in any order, which is all that varies where no die is rolled."""
    units = [play[turn.unit] for turn in play.battle.turns]
    if hidden := [unit for unit in units if unit.hidden]:
        return hidden[0].id
    if not system_of(play.battle.rules).turns.by_team:
        return units[0].id
    units = [unit for unit in units if "transport" not in unit.tags] or units
    return units[play.dice.roll(len(units)) - 1].id
