"""Previews, and the working behind a ruling."""

from collections.abc import Sequence

from bot.access.audience import acting_unit
from bot.model.call import Call, Outcome
from bot.present import controls
from bot.present.actions import meaning, typed, worded_all, worded_plan
from bot.present.arithmetic import strike_heading, strike_prospect
from bot.present.overlays import plan_overlay
from bot.present.posts import lines_of, post_for, scene_of, shown, view_about
from bot.present.topics import topic_text, topics_of
from bot.words import Words
from engine.actions import Action
from engine.acts.draft import Step
from engine.guidance import on_its_turn
from engine.movement.reach import Route
from engine.movement.style import STEP
from engine.planning import Plan, plan
from engine.refusal import Refusal
from engine.remedies import remedies
from engine.unit import Unit
from engine.views import View, actor_view

_TOPICS = {
    "no_ap": "ap",
    "once_per_turn": "ap",
    "after_moving": "ap",
    "unreachable": "walk",
    "not_straight": "run",
    "out_of_range": "range",
    "not_in_front": "arcs",
    "no_line_of_sight": "sight",
    "no_room": "room",
    "too_many_targets": "targets",
    "stopped_by_enemy": "contact",
    "shifted_already": "contact",
    "too_far": "diagonals",
    "before_combat": "step",
    "wait_after_acting": "wait",
    "delay_past_last": "delay",
}
"""The rule behind a refusal, by its reason or else its code."""
_PATH_SHOWN = 30


def _rule(call: Call, topic: str | None) -> str:
    rules = call.battle.rules
    if topic is None or topic not in topics_of(rules, call.words):
        return ""
    return call.words("why.rule", text=topic_text(topic, rules, call.prefix, call.words))


def explain_refusal(call: Call, refusal: Refusal) -> str:
    topic = _TOPICS.get(refusal.reason) or _TOPICS.get(refusal.code)
    return lines_of(call.words.refusal(refusal), _rule(call, topic))


def explain_plan(call: Call, planned: Plan) -> str:
    """What the reply to a declaration leaves out: its paths, and the rule that it came under."""
    paths = (_path(step.route, call.words) for step in planned.steps if step.route)
    deeds = ["free_attack"] if planned.provoked else [step.deed for step in planned.steps[::-1]]
    rules = (_rule(call, "attack" if planned.strikes else deed) for deed in deeds)
    return lines_of(*paths, next(filter(None, rules), ""))


def _path(route: Route, words: Words) -> str:
    cells = [str(cell) for cell in route.path]
    if len(cells) > _PATH_SHOWN:
        cells[_PATH_SHOWN // 2 : -_PATH_SHOWN // 2] = ["…"]
    return words("why.path", path="→".join(cells), cost=route.cost / STEP)


def _working(step: Step, view: View, words: Words) -> list[str]:
    lines = [_path(step.route, words)] if step.route else []
    for strike in (*step.provoked, *step.strikes, *step.counters):
        lines.append(strike_heading(strike, view, view.by_id, words))
        lines.append(strike_prospect(strike, view, words))
    lines += [words("why.falls")] if step.falls else []
    return [*lines, *(words("action.warning", reason=warning) for warning in step.warnings)]


def preview(call: Call, actor: Unit, actions: Sequence[Action]) -> Outcome:
    """What a declaration would do, on the unit's open turn or its next. It changes nothing."""
    words, session = call.words, call.session
    view = on_its_turn(actor_view(call.battle, actor), actor)
    actor = view.by_id[actor.id]
    seen, to = view_about(call, actor)
    try:
        planned = plan(view, actor.id, actions)
    except Refusal as refusal:
        echo = words("why.would_not", unit=actor, actions=worded_all(actions, view, words))
        text, scene = lines_of(echo, words.refusal(refusal)), None
        offers = controls.action_buttons(remedies(view, actor, actions), view, words)
    else:
        echo = words("why.would", unit=actor, actions=worded_plan(planned, words))
        left = words("why.ap_left", ap=planned.ap, left=actor.ap_left - planned.ap)
        working = (line for step in planned.steps for line in _working(step, view, words))
        text = lines_of(echo, *working, left)
        scene = scene_of(session, seen, plan_overlay(planned))
        plain = not any(hasattr(action, "effect") for action in actions)
        button = controls.button(words("control.do_it"), typed(actions, view), primary=True)
        offers = controls.fitting([button] if plain else [])
    post = post_for(
        session,
        text,
        to=to,
        scene=scene,
        offers=offers if _may_act(call, actor) else (),
        secret=actor.hidden,
    )
    return shown(post, actions=[meaning(action, view) for action in actions])


def _may_act(call: Call, actor: Unit) -> bool:
    """Whether a button pressed by this user would move this unit now."""
    try:
        acting = acting_unit(call)
    except Refusal:
        return False
    return acting.id == actor.id and not call.session.paused and not call.battle.defence
