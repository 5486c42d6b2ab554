"""A declaration, from its text to the reply: read it, plan it, ask if need be, carry it out."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.access import stamps
from bot.access.audience import acting_unit
from bot.language.reader import read
from bot.language.reading import (
    MAX_OFFERS,
    Ambiguity,
    Chatter,
    Declaration,
    Inquiry,
    Reading,
    Unreadable,
)
from bot.language.subjects import subject_of
from bot.model.call import Call, Outcome
from bot.model.messages import IGNORED, Control, Reply
from bot.model.session import Choice, Question
from bot.present import controls
from bot.present.actions import meaning, worded_all
from bot.present.arithmetic import strike_heading
from bot.present.explaining import explain_plan, explain_refusal, preview
from bot.present.overlays import plan_overlay
from bot.present.posts import lines_of, post_for, refused, scene_of, view_about
from bot.referee.change import Stage
from bot.referee.offering import offer
from bot.scene import Overlay
from engine import actions as kinds
from engine.actions import Action
from engine.planning import Plan, check_no_defence, plan
from engine.refusal import Refusal
from engine.remedies import remedies
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import actor_view

_CHOICE_BUTTONS = 5


class Heard(NamedTuple):
    """How a text reads on the public view, for a visible unit."""

    actor: Unit
    reading: Reading


async def declare(
    call: Call, text: str, *, forced: bool = False, heard: Heard | None = None
) -> Outcome:
    """Text that is certainly meant as the acting unit's declaration."""
    stamps.check_turn(call)
    try:
        actor = spoken_for(call, text, acting_unit(call))
    except Refusal:
        check_no_defence(call.battle)  # Then it is nobody's turn to act.
        raise
    if heard and heard.actor.id == actor.id:
        reading = heard.reading
    else:
        reading = read(text, actor_view(call.battle, actor), actor, commanded=True)
    return await act_on(call, actor, reading, forced=forced)


def spoken_for(call: Call, text: str, actor: Unit) -> Unit:
    """The unit that the text names as acting, if the sender runs it, or else the usual one."""
    battle, by_team = call.battle, system_of(call.battle.rules).turns.by_team
    if actor.hidden or call.message.stamp or not (call.is_gm or by_team):
        return actor
    subject = subject_of(text, actor_view(battle, actor), actor)
    named = battle.by_id[subject.unit] if subject else actor
    if subject is None or named.id == actor.id or not (call.is_gm or named.player == call.user):
        return actor
    if by_team and battle.turn_of(named.id):
        return named
    if subject.plain and by_team:
        raise Refusal("not_your_turn", "no_open_turn", unit=named)
    if subject.plain:
        raise Refusal("not_your_turn", "not_your_turn", unit=actor)
    return actor


async def act_on(call: Call, actor: Unit, reading: Reading, *, forced: bool = False) -> Outcome:
    match reading:
        case Declaration():
            return await attempt(call, actor, reading.actions, forced=forced)
        case Inquiry():
            return preview(call, actor, reading.actions)
        case Ambiguity() if len(reading.options) <= MAX_OFFERS:
            return offer(call, actor, reading, forced=forced)
        case Ambiguity():
            return _ask_which(call, actor, reading, forced)
        case Unreadable():
            return refused(call, reading.refusal, privately=actor.hidden)
        case Chatter():
            return Outcome(IGNORED)


async def attempt(
    call: Call,
    actor: Unit,
    actions: Sequence[Action],
    *,
    forced: bool = False,
    confirmed: bool = False,
) -> Outcome:
    view = actor_view(call.battle, actor)
    meant = [meaning(action, view) for action in actions]
    actions = [_named(action, call) for action in actions]
    if actions != [kinds.End()]:
        stamps.check_moment(call)
    try:
        check_running(call)
        planned = plan(view, actor.id, actions, forced=forced)
    except Refusal as refusal:
        outcome = _refuse(call, actor, actions, refusal)
    else:
        risky = (planned.provoked or planned.falls) and not confirmed
        outcome = _ask_if_sure(call, actor, planned) if risky else await _carry_out(call, planned)
    return outcome.reporting(actions=meant)


def check_running(call: Call) -> None:
    if call.session.paused:
        raise Refusal("not_now", "paused", prefix=call.prefix)


def _named(action: Action, call: Call) -> Action:
    """An effect that the player did not name goes by the name of the action."""
    if isinstance(action, kinds.Support | kinds.Ward) and not action.effect.name:
        name = call.words("deed.ward" if isinstance(action, kinds.Ward) else "deed.support")
        return replace(action, effect=replace(action.effect, name=name))
    return action


async def _carry_out(call: Call, planned: Plan) -> Outcome:
    stage = Stage.of(call)
    stage.undoable = True
    if not stage.play[planned.unit].hidden:
        stage.why = explain_plan(call, planned)
    stage.carry_out(planned)
    return await stage.close()


def _refuse(call: Call, actor: Unit, actions: Sequence[Action], refusal: Refusal) -> Outcome:
    session, words, view = call.session, call.words, actor_view(call.battle, actor)
    echo = words("action.refused", unit=actor, actions=worded_all(actions, view, words))
    ways = [] if session.paused else remedies(view, actor, actions)
    offers = controls.action_buttons(ways, view, words)
    instead = words("action.instead", way=offers[0].label) if offers else ""
    text = lines_of(echo, words.refusal(refusal), instead)
    to = call.user if actor.hidden else None
    post = post_for(session, text, to=to, offers=offers, secret=actor.hidden)
    reply = Reply(status="refused", code=refusal.code, posts=(post,))
    if actor.hidden:
        return Outcome(reply)
    return Outcome(reply, session.changed(why=lines_of(echo, explain_refusal(call, refusal))))


def _ask_if_sure(call: Call, actor: Unit, planned: Plan) -> Outcome:
    words, view = call.words, planned.after
    actions = tuple(step.action for step in planned.steps)
    lines = [words("ask.sure", unit=actor, actions=worded_all(actions, view, words))]
    for strike in planned.provoked:
        heading = strike_heading(strike, view, view.by_id, words)
        chance = "" if strike.chance is None else words("strike.chance", chance=strike.chance)
        lines.append(words("list.gap").join(filter(None, (heading, chance))))
    if planned.falls:
        lost = actor.hp - view.by_id[actor.id].hp
        lines.append(words("ask.fatal_fall" if view.by_id[actor.id].down else "ask.fall", hp=lost))
    choices = (Choice(label="", actions=actions),)
    question = Question(
        kind="confirm", user=call.user, unit=actor.id, choices=choices, forced=planned.forced
    )
    offers = controls.confirm_controls(words)
    return _ask(call, actor, question, lines_of(*lines), offers, plan_overlay(planned))


def _ask_which(call: Call, actor: Unit, ambiguity: Ambiguity, forced: bool) -> Outcome:
    words, view = call.words, actor_view(call.battle, actor)
    choices = tuple(Choice(label=worded_all(o, view, words), actions=o) for o in ambiguity.options)
    numbered = [(n, words("ask.option", n=n, label=c.label)) for n, c in enumerate(choices, 1)]
    buttons = [controls.button(label, f"choose {n}") for n, label in numbered]
    few = len(buttons) < _CHOICE_BUTTONS
    options = buttons if few else controls.menu(words("control.choose"), buttons)
    offers: list[Control] = [*options, controls.button(words("control.no"), "no")]
    text = lines_of(words(f"ambiguity.{ambiguity.about}"), *(label for _, label in numbered))
    question = Question(
        kind="choose", user=call.user, unit=actor.id, choices=choices, forced=forced
    )
    return _ask(call, actor, question, text, offers, None)


def _ask(
    call: Call,
    actor: Unit,
    question: Question,
    text: str,
    offers: list[Control],
    overlay: Overlay | None,
) -> Outcome:
    session = call.session
    if actor.hidden:
        session = session.changed(secret_question=question)
    else:
        session = session.changed(question=question, shown=session.shown + 1)
    view, to = view_about(call, actor)
    scene = scene_of(session, view, overlay) if overlay else None
    post = post_for(session, text, to=to, scene=scene, offers=offers, secret=actor.hidden)
    return Outcome(Reply(status="asked", posts=(post,)), session)
