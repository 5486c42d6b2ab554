"""One battle played out by traits on every side."""

from collections.abc import Callable
from typing import NamedTuple

from engine.ai.mind import Mind
from engine.ai.playbook import Playbook
from engine.ai.playing import pass_turn, play_turn, sides
from engine.applying import answer
from engine.battle import Battle
from engine.board.terrain import EdgeKind
from engine.dice.rolling import Dice
from engine.events import Struck
from engine.fog import on_players_side
from engine.goals import achieved
from engine.play import Play
from engine.sighting import dormant, look
from engine.systems.registry import system_of
from engine.turns import order
from engine.unit import Unit, UnitId
from engine.verdict import verdict
from engine.views import gm_view

ROUNDS = 100
"""A battle that lasts longer is undecided."""
_STILL_ROUNDS = 3
_DOOR: EdgeKind = "door"
_ANYONE = "anyone"
_LAST_SAVES = 5
"""Enough to end in three of one kind."""


class Result(NamedTuple):
    winners: tuple[str, ...]
    """The teams that met a goal or are left standing. Empty where no one side is."""
    rounds: int
    fallen: tuple[UnitId, ...]
    mortal: tuple[UnitId, ...] = ()
    """The characters, where the game tells dying from being down."""
    dead: tuple[UnitId, ...] = ()


def play_out(
    battle: Battle, playbook: Playbook, seed: int | str, stop: Callable[[], bool] = lambda: False
) -> Result | None:
    """From the battle as it stands. None if `stop` said so first."""
    unaware = {unit.id for unit in battle.units if dormant(battle, unit)}
    play = _opened(battle, Dice(seed))
    first, still, seen, units = play.battle.round, 0, 0, play.battle.units
    last = first
    timed = any(goal.survive is not None for goal in battle.goals)
    while not is_over(play.battle) and play.battle.round < first + ROUNDS:
        if stop():
            return None
        if play.battle.round != seen:
            still = still + 1 if play.battle.units == units else 0
            seen, units = play.battle.round, play.battle.units
            if still > _STILL_ROUNDS and not timed:
                break
        last = play.battle.round
        play = Play(play.battle, play.dice)
        unit = _whose_turn(play)
        if unit in unaware and not _disturbed(play.battle, play[unit], playbook):
            pass_turn(play, unit)
        else:
            unaware.discard(unit)
            play_turn(play, unit, playbook)
        if any(isinstance(event, Struck) for event in play.events):
            still = 0  # A run of misses is no stalemate.
    won = verdict(play.battle) if is_over(play.battle) else None
    winners = won.teams if won else ()
    fallen = tuple(unit.id for unit in battle.standing if play[unit.id].down)
    mortal = tuple(
        unit.id
        for unit in battle.units
        if system_of(battle.rules).attacks.may_die(play[unit.id]) and "dead" not in unit.statuses
    )
    return Result(winners, last - first + 1, fallen, mortal, _dead(play, mortal, winners))


def is_over(battle: Battle) -> bool:
    return len(sides(battle)) < 2 or achieved(battle) is not None


def _dead(play: Play, mortal: tuple[UnitId, ...], winners: tuple[str, ...]) -> tuple[UnitId, ...]:
    """The winners tend their dying. The losers' go on rolling, and nobody finishes them."""
    turns = system_of(play.battle.rules).turns
    for unit in (u for u in mortal if play[u].down and play[u].team not in winners):
        for _ in range(_LAST_SAVES):
            turns.come_round(play, play[unit])
    return tuple(unit for unit in mortal if "dead" in play[unit].statuses)


def _disturbed(battle: Battle, unit: Unit, playbook: Playbook) -> bool:
    """One that the fog covered stays where it is until its squad is seen or hurt."""
    mind = Mind(gm_view(battle), unit, playbook)
    return any(member.awake for member in mind.squad) or any(map(mind.in_view, mind.enemies))


def _opened(battle: Battle, dice: Dice) -> Play:
    """The players' side follows the rules for characters, though nobody has claimed them yet."""
    claimed = any(unit.player for unit in battle.units)
    party = {u.id for u in battle.units if not claimed and on_players_side(battle, u)}
    unasked = [
        unit.changed(auto_defend=True, player=_ANYONE if unit.id in party else unit.player)
        for unit in battle.units
    ]
    secret = {(e.a, e.b): _DOOR for e in battle.board.layout.edges if e.kind == "secret_door"}
    if secret:  # Sooner or later they are found.
        battle = battle.changed(board=battle.board.with_edges(secret))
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
