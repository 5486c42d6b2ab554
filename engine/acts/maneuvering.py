"""A game system's standard actions."""

from engine.actions import Maneuver
from engine.acts.draft import Draft
from engine.play import Play
from engine.refusal import Refusal
from engine.systems.registry import system_of

_ON_A_UNIT = ("help", "grapple", "shove", "push", "stabilise")


def maneuver(draft: Draft, action: Maneuver) -> None:
    battle, unit, maneuvers = draft.battle, draft.unit, system_of(draft.battle.rules).maneuvers
    if not maneuvers.offered:
        raise Refusal("cannot", "not_in_ruleset", deed=action.verb, ruleset=battle.rules.name)
    if action.target is None and action.verb in _ON_A_UNIT:
        raise Refusal("not_understood", "no_target")
    others = [] if action.target is None else [draft.other(action.target).id]
    draft.spend(maneuvers.deed(battle, unit, action))
    draft.uphold(maneuvers.obstacle(battle, unit, action))

    def change(play: Play) -> None:
        if others:
            play.clash(unit.id, *others)
        maneuvers.prepare(play, unit.id, action)

    draft.step.change, draft.step.uncertain = change, True
    draft.step.sequel = lambda play: maneuvers.roll(play, unit.id, action)
