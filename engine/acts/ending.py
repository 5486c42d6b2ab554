"""The ways to give up a turn."""

from engine.actions import Delay, End, Wait
from engine.acts.draft import Draft
from engine.combat.modifiers import turns_without_air
from engine.events import Waited
from engine.play import Play
from engine.refusal import Refusal
from engine.turns import order
from engine.turns.deeds import did


def end(draft: Draft, action: End) -> None:
    unit = draft.unit.id
    draft.step.ends_turn = True
    draft.step.sequel = lambda play: order.end_turn(play, unit)


def wait(draft: Draft, action: Wait) -> None:
    battle, unit = draft.battle, draft.unit
    draft.spend("wait")
    if did(battle, draft.turn, "move") or did(battle, draft.turn, "combat"):
        draft.uphold(Refusal("not_now", "wait_after_acting"))
    if turns_without_air(battle, unit):
        draft.uphold(Refusal("not_now", "wait_needs_air", unit=unit))

    def sequel(play: Play) -> None:
        play.update(unit.id, waited=True)
        play.emit(Waited(unit.id, battle.options.wait_bonus))
        order.end_turn(play, unit.id)

    draft.step.ends_turn = True
    draft.step.sequel = sequel


def delay(draft: Draft, action: Delay) -> None:
    battle, unit = draft.battle, draft.unit
    draft.spend("delay")
    draft.step.deed = ""  # The turn is taken up later as if nothing had been done.
    if draft.turn.delayed:
        draft.uphold(Refusal("once_per_turn", "delayed_already"))
    if draft.turn.deeds:
        draft.uphold(Refusal("not_now", "delay_after_acting"))
    later = [other for other in order.upcoming(battle) if other.id != unit.id]
    after = next(iter(later), None) if action.after is None else draft.other(action.after)
    if after is not None and after not in later:
        raise Refusal("not_now", "delay_not_later", target=after)
    if after is None:
        raise Refusal("not_now", "delay_past_last")
    if after not in later[:-1]:
        draft.uphold(Refusal("not_now", "delay_past_last"))
    draft.step.ends_turn = True
    draft.step.sequel = lambda play: order.delay(play, unit.id, after.id)
