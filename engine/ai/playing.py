"""Carrying out NPCs' turns."""

from engine.actions import End
from engine.ai.deciding import Decision, decide
from engine.ai.playbook import Playbook
from engine.applying import apply
from engine.battle import Battle
from engine.events import CutShort, Moved
from engine.planning import plan
from engine.play import Play
from engine.space import aboard
from engine.turns.economy import economy_of
from engine.unit import Unit, UnitId
from engine.views import actor_view

_RETHINKS = 3
"""How often a turn is decided again after running into something unseen."""


def next_to_act(battle: Battle, *, hidden: bool = False) -> Unit | None:
    """The visible unit to act, or the first hidden NPC whose secret turn is open.

    In a team's phase a transport lets the other NPCs go first, so that they can board.
    """
    units = [battle.by_id[turn.unit] for turn in battle.turns]
    if hidden:
        return next((unit for unit in units if unit.hidden and unit.player is None), None)
    units = [unit for unit in units if not unit.hidden]
    if units and units[0].player is None and economy_of(battle).by_team:
        return min((u for u in units if u.player is None), key=lambda u: "transport" in u.tags)
    return next(iter(units), None)


def play_turn(play: Play, unit: UnitId, playbook: Playbook) -> list[Decision]:
    """Plays an open turn and ends it, unless it comes to wait for a defence.

    Played again after the answer, it has nothing left to do but end.
    """
    decisions = []
    for _ in range(_RETHINKS):
        mark = len(play.events)
        decisions.append(decide(play.battle, play[unit], playbook))
        _carry_out(play, decisions[-1])
        cut_short = any(isinstance(event, CutShort) for event in play.events[mark:])
        if not cut_short or play[unit].down or play.battle.defence:
            break
    if play.battle.defence is None and play.battle.turn_of(unit):
        apply(play, plan(actor_view(play.battle, play[unit]), unit, [End()]))
    return decisions


def _carry_out(play: Play, decision: Decision) -> None:
    unit, mark = decision.unit, len(play.events)
    if (unit.awake, unit.idle_turns) != (decision.awake, decision.idle_turns):
        play.update(unit.id, awake=decision.awake, idle_turns=decision.idle_turns)
    if decision.plan is None:
        return
    apply(play, decision.plan)
    if unit.seats and any(isinstance(event, Moved) for event in play.events[mark:]):
        for rider in play.battle.riders(unit):
            if aboard(play.battle, rider):
                play.update(rider.id, idle_turns=0)


def sides(battle: Battle) -> list[tuple[str, ...]]:
    """The teams that have a unit standing, grouped by alliance."""
    found: list[tuple[str, ...]] = []
    for team in dict.fromkeys(unit.team for unit in battle.standing if unit.team):
        friends = [side for side in found if any(battle.allied(team, other) for other in side)]
        joined = (*(other for side in friends for other in side), team)
        found = [*(side for side in found if side not in friends), joined]
    return found
