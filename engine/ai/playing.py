"""Carrying out NPCs' turns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from engine.actions import Attack, End, Heal
from engine.ai.deciding import Decision, decide, has_more
from engine.ai.playbook import Playbook
from engine.applying import apply
from engine.battle import Battle
from engine.events import CutShort, Event, Fell, Sought, Waited
from engine.play import Play
from engine.systems.registry import system_of
from engine.turns.order import end_turn
from engine.unit import Unit, UnitId

_PARTS = 12
"""A turn is decided again after each attack of several, and after anything that it discovers."""


def next_to_act(battle: Battle, *, hidden: bool = False) -> Unit | None:
    """The visible unit to act, or the first hidden NPC whose secret turn is open.

    In a team's phase a transport lets the other NPCs go first, so that they can board.
    """
    units = [battle.by_id[turn.unit] for turn in battle.turns]
    if hidden:
        return next((unit for unit in units if unit.hidden and unit.player is None), None)
    units = [unit for unit in units if not unit.hidden]
    if units and units[0].player is None and system_of(battle.rules).turns.by_team:
        return min((u for u in units if u.player is None), key=lambda u: "transport" in u.tags)
    return next(iter(units), None)


def play_turn(
    play: Play,
    unit: UnitId,
    playbook: Playbook,
    announce: Callable[[Decision], None] | None = None,
    *,
    resumed: bool = True,
) -> None:
    """Plays an open turn and ends it, unless it comes to wait for a defence.

    It is then `resumed` by playing it again. If it will not be, the answer is left to end it.
    """
    for _ in range(_PARTS):
        decision, mark = decide(play.battle, play[unit], playbook), len(play.events)
        if announce:
            announce(decision)
        if decision.plan and decision.plan.steps[-1].ends_turn:
            with _secret_turns_kept(play, unit):
                _carry_out(play, decision)
            if any(isinstance(event, Waited) for event in play.events[mark:]):
                return
        else:
            _carry_out(play, decision)
        if waiting := play.battle.defence:
            ending = () if resumed else (End(),)
            play.change(defence=replace(waiting, actions=(*waiting.actions, *ending)))
            return
        if not _goes_on(play, decision, play.events[mark:]):
            break
    pass_turn(play, unit)


def _goes_on(play: Play, decision: Decision, events: list[Event]) -> bool:
    unit, planned = play[decision.unit.id], decision.plan
    if planned is None or unit.down or play.battle.won or not play.battle.turn_of(unit.id):
        return False
    if decision.unfinished or any(isinstance(event, CutShort | Sought | Fell) for event in events):
        return True
    used = any(isinstance(action, Attack | Heal) for action in decision.actions)
    return used and has_more(play.battle, unit)


def _carry_out(play: Play, decision: Decision) -> None:
    unit, planned = decision.unit, decision.plan
    if (unit.awake, unit.idle_turns) != (decision.awake, decision.idle_turns):
        play.update(unit.id, awake=decision.awake, idle_turns=decision.idle_turns)
    if planned is None:
        return
    if unit.seats and any(step.route for step in planned.steps):
        for rider in play.battle.riders(unit):
            play.update(rider.id, idle_turns=0)
    apply(play, planned)


def pass_turn(play: Play, unit: UnitId) -> None:
    if play.battle.turn_of(unit) is not None:
        with _secret_turns_kept(play, unit):
            end_turn(play, unit)


@contextmanager
def _secret_turns_kept(play: Play, unit: UnitId) -> Iterator[None]:
    """A hidden player's turn would lapse with this one, which gave them no time. It stays open."""
    others = (turn for turn in play.battle.turns if turn.unit != unit)
    kept = [turn for turn in others if play[turn.unit].hidden and play[turn.unit].player]
    play.change(turns=tuple(turn for turn in play.battle.turns if turn not in kept))
    yield
    still_owed = [turn for turn in kept if play.battle.turn_of(turn.unit) is None]
    play.change(turns=(*still_owed, *play.battle.turns))


def sides(battle: Battle) -> list[tuple[str, ...]]:
    """The teams that have a unit standing, grouped by alliance."""
    found: list[tuple[str, ...]] = []
    for team in dict.fromkeys(unit.team for unit in battle.standing if unit.team):
        friends = [side for side in found if any(battle.allied(team, other) for other in side)]
        joined = (*(other for side in friends for other in side), team)
        found = [*(side for side in found if side not in friends), joined]
    return found
