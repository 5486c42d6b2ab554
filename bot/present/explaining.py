"""Previews, and the working behind a ruling."""

from bot.access.authority import acting_unit
from bot.formats.topics import topics_of
from bot.model import shows
from bot.model.call import Call
from bot.present import controls
from bot.present.actions import ability_of, meaning, typed, worded_all, worded_plan
from bot.present.arithmetic import strike_heading, strike_prospect
from bot.present.overlays import plan_overlay
from bot.present.page import Page, lines_of, put
from bot.present.topics import options_in_force, topic_text
from bot.words import Words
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


def _explain_refusal(call: Call, refusal: Refusal) -> str:
    topic = _TOPICS.get(refusal.reason) or _TOPICS.get(refusal.code)
    return lines_of(call.words.refusal(refusal), _rule(call, topic))


def _explain_plan(call: Call, planned: Plan) -> str:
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


def _working(planned: Plan, step: Step, view: View, words: Words) -> list[str]:
    lines = [_path(step.route, words)] if step.route else []
    if ability := ability_of(planned, step):
        lines += [words("ability.cost", name=name, price=n) for name, n in ability.cost.items()]
    if step.area and not step.strikes and step.deed != "heal":
        lines.append(words("area.nobody"))
    for strike in (*step.provoked, *step.strikes, *step.counters):
        lines.append(strike_heading(strike, view, view.by_id, words))
        lines.append(strike_prospect(strike, view, words))
    lines += [words("why.falls")] if step.falls else []
    return [*lines, *(words("action.warning", reason=warning) for warning in step.warnings)]


@put.register
def _preview(part: shows.Preview, page: Page) -> str:
    """On the unit's open turn or its next."""
    words, actions = page.words, part.actions
    view = on_its_turn(actor_view(page.session.battle, part.actor), part.actor)
    actor = view.by_id[part.actor.id]
    try:
        planned = plan(view, actor.id, actions)
    except Refusal as refusal:
        echo = words("why.would_not", unit=actor, actions=worded_all(actions, view, words))
        text = lines_of(echo, words.refusal(refusal))
        offers = controls.action_buttons(remedies(view, actor, actions), view, words)
    else:
        echo = words("why.would", unit=actor, actions=worded_plan(planned, words))
        left = words("why.ap_left", ap=planned.ap, left=actor.ap_left - planned.ap)
        left = "" if view.exploring else left
        working = (line for step in planned.steps for line in _working(planned, step, view, words))
        friends = planned.friends_caught
        text = lines_of(
            echo, *working, words("area.friends", units=friends) if friends else "", left
        )
        if planned.area:
            page.data["area"] = list(map(str, planned.area))
        page.draw(plan_overlay(planned))
        plain = not any(hasattr(action, "effect") for action in actions)
        button = controls.button(words("control.do_it"), typed(actions, view), primary=True)
        offers = controls.fitting([button] if plain else [])
    page.controls += offers if _may_act(page.call, actor) else []
    page.data["actions"] = [meaning(action, view) for action in actions]
    return text


def _may_act(call: Call, actor: Unit) -> bool:
    """Whether a button pressed by this user would move this unit now."""
    try:
        acting = acting_unit(call)
    except Refusal:
        return False
    return acting.id == actor.id and not call.session.paused and not call.battle.defence


@put.register
def _ruling(part: shows.Ruling, page: Page) -> str:
    if isinstance(part.of, Refusal):
        return _explain_refusal(page.call, part.of)
    return _explain_plan(page.call, part.of)


@put.register
def _deeds(part: shows.Deeds, page: Page) -> str:
    return worded_all(part.actions, actor_view(page.session.battle, part.actor), page.words)


@put.register
def _meaning(part: shows.Meaning, page: Page) -> str:
    page.data["actions"] = [meaning(action, part.view) for action in part.actions]
    return ""


@put.register
def _echo(part: shows.Echo, page: Page) -> str:
    return worded_plan(part.plan, page.words)


@put.register
def _suggestion(part: shows.Suggestion, page: Page) -> str:
    view, words, lines = page.view, page.words, []
    for strike in (*part.plan.provoked, *part.plan.strikes):
        lines += [
            strike_heading(strike, view, view.by_id, words),
            strike_prospect(strike, view, words),
        ]
    page.draw(plan_overlay(part.plan))
    return lines_of(*lines)


@put.register
def _topic(part: shows.Topic, page: Page) -> str:
    return topic_text(part.topic, part.rules, page.call.prefix, page.words)


@put.register
def _rules_in_force(part: shows.RulesInForce, page: Page) -> str:
    return lines_of(*options_in_force(part.rules, page.words))
