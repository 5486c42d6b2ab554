"""What clauses mean where a game system has standard actions, bonus actions and advantage."""

from typing import cast

from msgspec.structs import replace

from bot.language.clause import Clause
from bot.language.draft import Draft, choice
from bot.language.targets import Side, candidates
from engine import actions as act
from engine.space import gap

TIMES = {"twice": 2, "thrice": 3}
_FLAGS = ("bonus", "advantage", "disadvantage")
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("grapple", "shove", "push"), "enemy"),
    **dict.fromkeys(("help", "stabilise"), "ally"),
}


def maneuver(draft: Draft, clause: Clause) -> list[Draft]:
    """In "I grapple him", it is whoever is within reach."""
    verb, view, actor = cast(act.ManeuverVerb, clause.verb), draft.view, draft.actor
    if verb not in _SIDES and not clause.units:
        return [draft.then(act.Maneuver(verb))]
    units = candidates(draft, next(iter(clause.units), None), _SIDES.get(verb, "enemy"))
    units = [unit for unit in units if unit.id != actor.id] or units
    if verb != "help":
        units = [unit for unit in units if gap(view, actor, unit) <= 1] or units
    return choice("target", [draft.about(u.id).then(act.Maneuver(verb, u.id)) for u in units])


def marked(draft: Draft, marks: tuple[str, ...]) -> Draft:
    """With the marks on its last action. Any mark that is no word is dice added to the roll."""
    if not marks:
        return draft
    *earlier, action = draft.actions
    if not isinstance(action, act.Attack | act.Maneuver):
        return draft._replace(actions=(*earlier, *(as_bonus(action) or (action,))))
    dice = "".join(mark for mark in marks if mark not in (*_FLAGS, *TIMES))
    action = replace(action, dice=dice, **{flag: True for flag in _FLAGS if flag in marks})
    return draft._replace(actions=(*earlier, *[action] * max(TIMES.get(m, 1) for m in marks)))


def as_bonus(action: act.Action) -> tuple[act.Action, ...]:
    if isinstance(action, act.Heal) or (isinstance(action, act.Minor) and action.verb == "use"):
        return (replace(action, bonus=True),)
    if isinstance(action, act.Move) and action.gait == "run":
        return act.Maneuver("dash", bonus=True), replace(action, gait="walk")
    return ()
