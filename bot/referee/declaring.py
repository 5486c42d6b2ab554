"""A declaration, from its text to its outcome: read it, plan it, ask if need be, carry it out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bot.access import stamps
from bot.access.authority import acting_unit, own_units
from bot.access.secrecy import betrays, is_secret, with_question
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
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import SILENCE, Note, Outcome, Part, Telling, refused, said
from bot.model.session import Choice, Question
from bot.referee.change import Stage
from bot.referee.explorers import explorer, move_party, party_bound_for
from bot.referee.offering import left_out, offer
from engine import actions as kinds
from engine.actions import Action
from engine.planning import Plan, check_no_defence, plan
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.turns.reacting import reaction
from engine.unit import Unit
from engine.views import View, actor_view, knows_the_map, mover_view


class Heard(NamedTuple):
    """How a text reads on the public view, for a visible unit."""

    actor: Unit
    reading: Reading


async def declare(
    call: Call, text: str, *, forced: bool = False, heard: Heard | None = None
) -> Outcome:
    """Text that is certainly meant as the acting unit's declaration."""
    stamps.check_turn(call)
    if call.battle.exploring:
        return await _declare_at_will(call, text, forced)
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


async def _declare_at_will(call: Call, text: str, forced: bool) -> Outcome:
    if cell := party_bound_for(call, text, commanded=True):
        return move_party(call, cell)
    actor, text = explorer(call, text)
    reading = read(text, actor_view(call.battle, actor), actor, commanded=True)
    return await act_on(call, actor, reading, forced=forced)


def spoken_for(call: Call, text: str, actor: Unit) -> Unit:
    """The unit that the text names as acting, if the sender runs it, or else the usual one."""
    battle, by_team = call.battle, system_of(call.battle.rules).turns.by_team
    runs_several = call.is_gm or by_team or len(own_units(call)) > 1
    if is_secret(battle, actor) or call.message.stamp or not runs_several:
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
            return said(shows.Preview(actor, reading.actions), about=(actor,))
        case Ambiguity() if len(reading.options) <= MAX_OFFERS:
            return offer(call, actor, reading, forced=forced)
        case Ambiguity():
            return _ask_which(call, actor, reading, forced)
        case Unreadable():
            return refused(reading.refusal, about=(actor,))
        case Chatter():
            return SILENCE


async def attempt(
    call: Call,
    actor: Unit,
    actions: Sequence[Action],
    *,
    forced: bool = False,
    confirmed: bool = False,
) -> Outcome:
    view = mover_view(call.battle, actor)
    meant = shows.Meaning(view, actions)
    actions = [_named(action, call) for action in actions]
    # Explorers move at once, and one's move must not spoil the menu that another has open.
    if actions != [kinds.End()] and not call.battle.exploring:
        stamps.check_moment(call)
    try:
        check_running(call)
        planned = plan(view, actor.id, actions, forced=forced)
    except Refusal as refusal:
        outcome = _refuse(actor, actions, refusal, _unseen(call, actor, actions, refusal))
    else:
        risky = _is_risky(planned) and not confirmed
        outcome = _ask_if_sure(call, actor, planned) if risky else _carry_out(call, planned)
    return outcome.telling(meant)


def react(
    call: Call, unit: Unit, meant: Callable[[View], Sequence[Action]], *, confirmed: bool = False
) -> Outcome:
    """One action out of turn. It is `meant` on the view in which the unit has that turn."""
    check_running(call)
    stage = Stage.of(call)
    with reaction(stage.play, unit.id):
        view = mover_view(stage.play.battle, unit)
        planned = plan(view, unit.id, meant(view))
        if _is_risky(planned) and not confirmed:
            return _ask_if_sure(call, unit, planned, reacts=True)
        stage.carry_out(planned)
    return stage.close()


def _is_risky(planned: Plan) -> bool:
    return bool(planned.provoked or planned.falls or planned.friends_caught)


def check_running(call: Call) -> None:
    if call.session.paused:
        raise Refusal("not_now", "paused", prefix=call.prefix)


def _named(action: Action, call: Call) -> Action:
    """An effect that the player did not name goes by the name of the action."""
    if isinstance(action, kinds.Support | kinds.Ward) and not action.effect.name:
        name = call.words("deed.ward" if isinstance(action, kinds.Ward) else "deed.support")
        return replace(action, effect=replace(action.effect, name=name))
    return action


def _carry_out(call: Call, planned: Plan) -> Outcome:
    stage = Stage.of(call)
    stage.undoable = True
    why = Telling((shows.Ruling(planned),), about=(stage.play[planned.unit],))
    secret = stage.under_fog(planned)
    stage.carry_out(planned)
    return stage.close().but(why=None if secret else why)


def _unseen(call: Call, actor: Unit, actions: Sequence[Action], refusal: Refusal) -> bool:
    """An NPC knows the map, so why it cannot go somewhere may be for the GM alone."""
    moves = any(isinstance(action, kinds.Move | kinds.Door) for action in actions)
    unseen = knows_the_map(call.battle, actor) and not is_secret(call.battle, actor)
    return unseen and (moves or betrays(call, refusal))


def _refuse(actor: Unit, actions: Sequence[Action], refusal: Refusal, private: bool) -> Outcome:
    echo = Note("action.refused", unit=actor, actions=shows.Deeds(actor, actions))
    why = Telling((echo, shows.Ruling(refusal)), about=(actor,))
    parts = echo, refusal, shows.Remedies(actor, actions)
    outcome = said(*parts, about=(actor,), to="sender" if private else "table")
    return outcome.but(status="refused", code=refusal.code, why=None if private else why)


def _ask_if_sure(call: Call, actor: Unit, planned: Plan, *, reacts: bool = False) -> Outcome:
    choices = (Choice(label="", actions=tuple(step.action for step in planned.steps)),)
    question = Question(
        kind="confirm",
        user=call.user,
        unit=actor.id,
        choices=choices,
        forced=planned.forced,
        reaction=reacts,
    )
    return ask(call, question, shows.Risks(actor, planned))


def _ask_which(call: Call, actor: Unit, ambiguity: Ambiguity, forced: bool) -> Outcome:
    choices = tuple(Choice(label="", actions=option) for option in ambiguity.options)
    question = Question(
        kind="choose", user=call.user, unit=actor.id, choices=choices, forced=forced
    )
    options = shows.Choices(actor, ambiguity.options)
    return ask(call, question, Note(f"ambiguity.{ambiguity.about}"), options, left_out(ambiguity))


def ask(call: Call, question: Question, *parts: Part) -> Outcome:
    outcome = said(*parts, about=(call.battle.by_id[question.unit],))
    return outcome.but(status="asked", session=with_question(call.session, question))
