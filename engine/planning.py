"""The one test of legality. It rolls no dice and sees only a view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from engine import actions as kinds
from engine import limits
from engine.actions import Action
from engine.acts import aiding, ending, interacting, maneuvering, moving, posture, riding, striking
from engine.acts.draft import Draft, Step
from engine.acts.roaming import check_peaceful
from engine.battle import Battle, Turn
from engine.board.cell import Cell
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId
from engine.views import Rehearsal, View

_ACTS: dict[type, Callable[[Draft, Any], None]] = {
    kinds.Move: moving.move,
    kinds.Face: posture.face,
    kinds.Fly: posture.fly,
    kinds.Dive: posture.dive,
    kinds.SetMode: posture.set_mode,
    kinds.Attack: striking.attack,
    kinds.Maneuver: maneuvering.maneuver,
    kinds.Heal: aiding.heal,
    kinds.Support: aiding.support,
    kinds.Ward: aiding.ward,
    kinds.UseSkill: aiding.use_skill,
    kinds.Sense: interacting.sense,
    kinds.Seek: interacting.seek,
    kinds.Minor: interacting.minor,
    kinds.Door: interacting.door,
    kinds.Do: interacting.do,
    kinds.Mount: riding.mount,
    kinds.Dismount: riding.dismount,
    kinds.Wait: ending.wait,
    kinds.Delay: ending.delay,
    kinds.End: ending.end,
}


@dataclass(frozen=True)
class Plan:
    unit: UnitId
    steps: tuple[Step, ...]
    after: View
    """The view as it will stand if no die or hidden unit changes anything."""
    forced: bool = False

    @property
    def ap(self) -> int:
        return sum(step.ap for step in self.steps)

    @property
    def provoked(self) -> list[Strike]:
        return [strike for step in self.steps for strike in step.provoked]

    @property
    def strikes(self) -> list[Strike]:
        return [strike for step in self.steps for strike in step.strikes]

    @property
    def area(self) -> list[Cell]:
        return list(dict.fromkeys(cell for step in self.steps for cell in step.area))

    @property
    def friends_caught(self) -> list[Unit]:
        """The actor and its allies, where an area of its own would strike them."""
        units = self.after.by_id
        struck = (units[s.target] for step in self.steps if step.area for s in step.strikes)
        return [unit for unit in struck if self.after.relation(units[self.unit], unit) == "ally"]

    @property
    def falls(self) -> bool:
        return any(step.falls for step in self.steps)


def plan(view: View, unit: UnitId, actions: Sequence[Action], *, forced: bool = False) -> Plan:
    """Checks a declaration whole. Raises the `Refusal` of the first part that is illegal."""
    if len(actions) > limits.CHAIN:
        raise Refusal("too_big", "chain_too_long", limit=limits.CHAIN)
    check_no_defence(view)
    open_turn(view, unit)
    play = Rehearsal(view)
    steps: list[Step] = []
    try:
        _rehearse(play, unit, actions, steps, forced)
    except Refusal:
        _check_ap(view, unit, steps, forced)  # Running out came first.
        raise
    _check_ap(view, unit, steps, forced)
    return Plan(unit, tuple(steps), play.battle, forced)


def _rehearse(
    play: Rehearsal, unit: UnitId, actions: Sequence[Action], steps: list[Step], forced: bool
) -> None:
    for action in actions:
        if steps and steps[-1].ends_turn:
            if isinstance(action, kinds.End):
                continue
            raise Refusal("not_now", "turn_already_over")
        if steps and play[unit].down:
            return
        step = plan_step(play.battle, unit, action, forced=forced)
        steps.append(step)
        pay(play, unit, step)
        step.change(play)
        if step.ap_gained:
            play.update(unit, ap_left=play[unit].ap_left + step.ap_gained)


def plan_step(view: View, unit: UnitId, action: Action, *, forced: bool = False) -> Step:
    """Checks one action, apart from whether the unit has the AP for it."""
    draft = Draft(view, open_turn(view, unit), action, forced=forced)
    if draft.unit.down and not isinstance(action, kinds.End):
        raise Refusal("cannot", "unit_down", unit=draft.unit)
    if view.exploring:
        check_peaceful(view, draft.unit, action)
    _ACTS[type(action)](draft, action)
    if view.exploring:
        draft.step.ap, draft.step.provoked = 0, ()
    return draft.step


def check_no_defence(battle: Battle) -> None:
    if battle.defence is not None:
        target = battle.by_id[battle.defence.strike.target]
        raise Refusal("not_now", "defence_awaited", target=target)


def check_started(view: Battle) -> None:
    if not view.in_play:
        raise Refusal("not_now", "not_started")


def open_turn(view: Battle, unit: UnitId) -> Turn:
    check_started(view)
    if view.exploring:
        return Turn(unit=unit)
    turn, current = view.turn_of(unit), view.current
    if current is None:
        raise Refusal("not_now", "nobody_to_act")
    any_order = system_of(view.rules).turns.by_team or view.by_id[unit].hidden
    if turn is None or not (any_order or current.id == unit):
        raise Refusal("not_your_turn", "not_your_turn", unit=current)
    return turn


def pay(play: Play, unit: UnitId, step: Step) -> None:
    if step.ap:
        play.update(unit, ap_left=max(0, play[unit].ap_left - step.ap))
    if step.deed and (turn := play.battle.turn_of(unit)):
        play.update_turn(unit, deeds=(*turn.deeds, step.deed))


def _check_ap(view: View, unit: UnitId, steps: list[Step], forced: bool) -> None:
    left = view.by_id[unit].ap_left + sum(step.ap_gained for step in steps)
    needed = sum(step.ap for step in steps)
    if needed <= left:
        return
    costs = [(step.deed, step.ap) for step in steps if step.ap]
    reason = "no_ap" if len(costs) > 1 else "no_ap_for_one"
    refusal = Refusal("no_ap", reason, costs=costs, needed=needed, left=left)
    if not forced:
        raise refusal from None
    steps[-1].warnings.append(refusal)
