"""Setting turns aside, so that each unit moves when its player likes."""

from engine.actions import Gait
from engine.battle import Battle
from engine.movement.reach import Allowance, Reach
from engine.movement.speed import speed
from engine.play import Play
from engine.refusal import Refusal
from engine.systems.registry import new_reach
from engine.unit import Unit


def explore(play: Play) -> None:
    """Ends any fight, and forgets its initiative. Wounds, counters, effects and fog stay."""
    battle = play.battle
    if battle.exploring:
        raise Refusal("not_now", "already_exploring")
    rounds = battle.suspended.round if battle.suspended else battle.round
    if rounds:
        play.change(units=tuple(map(_at_ease, battle.units)))
    if battle.won:
        play.change(goals=tuple(goal for goal in battle.goals if goal != battle.won), won=None)
    blank = dict.fromkeys(("order", "turns", "queue", "delayed", "reacted", "cleared"), ())
    play.change(round=0, defence=None, suspended=None, **blank)
    play.change(exploring=True, from_exploring=False, past_rounds=battle.past_rounds + rounds)


def _at_ease(unit: Unit) -> Unit:
    statuses = tuple(status for status in unit.statuses if status != "running")
    return unit.changed(
        initiative=None, tiebreak=(), waited=False, ap_left=unit.ap, statuses=statuses
    )


def free_reach(battle: Battle, unit: Unit, gait: Gait = "walk") -> Reach:
    """Any distance. No zone holds the mover, and friends make way for it."""
    if battle.options.pass_ally == "block":
        battle = battle.with_options(pass_ally="pass")
    budget = 0 if speed(battle, unit) == 0 else None
    return new_reach(
        battle, unit, Allowance(budget, "one_cell" if gait == "step" else "any"), "bodies"
    )
