"""Answers to the bot's questions: yes or no, which one, and defend or take."""

from bot.access import stamps
from bot.access.authority import defender, question_for
from bot.access.secrecy import is_secret_stamp
from bot.commands.registry import Param, command
from bot.language.accounting import misused
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.model.session import Question
from bot.referee.change import Stage
from bot.referee.declaring import attempt, check_running, react
from bot.referee.offering import MARK, without
from engine.applying import answer
from engine.refusal import Refusal


def _question(call: Call) -> Question:
    session, stamp = call.session, call.message.stamp
    question = question_for(session, call.user) or session.question
    if stamp:
        stamps.check_battle(call)
        question = next((q for q in session.offers if call.args.endswith(MARK + q.mark)), None)
    if stamp and question is None:
        stamps.check_moment(call)
        question = session.secret_question if is_secret_stamp(stamp) else session.question
    if question is None or question.unit not in session.battle.by_id:
        raise Refusal("not_now", "nothing_asked")
    unit = session.battle.by_id[question.unit]
    if not call.is_gm and call.user not in (question.user, unit.player):
        raise Refusal("not_your_turn", "not_your_question")
    return question


@command("yes", "answer")
async def yes(call: Call) -> Outcome:
    """Takes the first reading of an offer. Any risk in that is still asked about."""
    question = _question(call)
    if question.kind == "choose":
        raise Refusal("not_understood", "choose_a_number", most=len(question.choices))
    actor, actions = call.battle.by_id[question.unit], question.choices[0].actions
    if question.reaction:
        return react(call, actor, lambda view: actions, confirmed=True)
    confirmed = question.kind == "confirm"
    return await attempt(call, actor, actions, forced=question.forced, confirmed=confirmed)


@command("choose", "answer", Param("number"))
async def choose(call: Call) -> Outcome:
    question, number = _question(call), fold(call.args)
    if call.message.stamp:
        number, _, mark = number.partition(f" {MARK}")
        if mark != question.mark:
            raise Refusal("not_now", "stale_control")
    if question.kind == "confirm":
        raise Refusal("not_understood", "answer_yes_or_no")
    if number not in map(str, range(1, len(question.choices) + 1)):
        usage = Refusal("not_understood", "choose_a_number", most=len(question.choices))
        raise misused(call.args, usage)
    actor, actions = call.battle.by_id[question.unit], question.choices[int(number) - 1].actions
    return await attempt(call, actor, actions, forced=question.forced)


@command("no", "answer")
async def no(call: Call) -> Outcome:
    session, text = call.session, Note("ask.dropped")
    if (question := _question(call)).kind == "offer":
        outcome = said(text, to="sender" if question is session.secret_question else "table")
        return outcome.but(session=without(session, question))
    if question is session.secret_question:
        session = session.changed(secret_question=None)
        return said(text, shows.Table(), to="sender").but(session=session)
    session = session.changed(question=None, shown=session.shown + 1)
    return said(text, shows.Awaited(), shows.Table()).but(session=session)


@command("defend", "answer")
async def defend(call: Call) -> Outcome:
    return await _meet_the_blow(call, defends=True)


@command("take", "answer")
async def take(call: Call) -> Outcome:
    return await _meet_the_blow(call, defends=False)


async def _meet_the_blow(call: Call, *, defends: bool) -> Outcome:
    stamps.check_moment(call)
    check_running(call)
    waiting = call.battle.defence
    if waiting and not call.is_gm and call.user != defender(call.session):
        target = call.battle.by_id[waiting.strike.target]
        raise Refusal("not_your_turn", "not_your_defence", target=target)
    # Two quick answers must not also answer for the next target of the same attack.
    if call.arrived and call.arrived.battle.defence != waiting:
        raise Refusal("not_now", "stale_control")
    stage = Stage.of(call)
    answer(stage.play, defends=defends)
    return stage.close()
