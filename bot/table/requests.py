"""When a plain yes or no is the answer to a request to join. Every other question comes first."""

from msgspec.structs import replace

from bot.commands.registry import Command
from bot.commands.setup.admission import ask_which, settle
from bot.language.reader import read_answer
from bot.model.call import Call
from bot.model.messages import UserId
from bot.model.outcome import Outcome
from bot.model.session import Session
from bot.referee import replacing
from engine.refusal import Refusal

_IN_MIND = 600
"""Seconds for which an "ok" with no prefix is taken to be about the request."""
_UNANSWERED = ("nothing_asked", "not_your_question")


def awaits_leave_from(session: Session, user: UserId) -> bool:
    return bool(session.requests) and user in session.gms and session.settings.listen


def answer_in(call: Call, command: Command | None) -> str | None:
    """A yes or no that may be for a request. A button says which question it answers."""
    if not _waiting(call, command) or call.message.stamp or replacing.standing(call):
        return None
    if call.line:
        heard = command.name if command else read_answer(call.line)
    else:
        listened_to = awaits_leave_from(call.session, call.user)
        heard = read_answer(call.message.text) if listened_to else None
    return str(heard) if heard in ("yes", "no") else None


def doubt(call: Call) -> Outcome | None:
    """A GM's yes could be for a request, or for a player's question."""
    session = call.session
    others = session.question and session.question.user != call.user
    unclear = call.is_gm and others and not session.secret_question
    return ask_which(call, session.requests) if unclear else None


def is_left_over(call: Call, refusal: Refusal) -> bool:
    """Whether no other question wanted the answer."""
    return refusal.reason in _UNANSWERED and _concerned(call)


def _waiting(call: Call, command: Command | None) -> bool:
    session = call.open_session
    return bool(session and session.requests) and not (command and command.name == "admit")


def _concerned(call: Call) -> bool:
    return call.is_gm or any(request.user == call.user for request in call.session.requests)


async def answer(call: Call, *, agreed: bool) -> Outcome:
    waiting = [r for r in call.session.requests if call.is_gm or r.user == call.user]
    request, *more = waiting
    if not call.is_gm:
        return await settle(call, waiting[-1], agreed=agreed)
    # One that was made while this answer waited in the queue has not been seen.
    seen = call.arrived is not None and request.number <= call.arrived.requested
    in_mind = request.asked is not None and (call.line or call.now - request.asked <= _IN_MIND)
    if more or not seen or not in_mind:
        return ask_which(call, waiting)
    return await settle(call, request, agreed=agreed)


def noting_questions(call: Call, command: Command | None, outcome: Outcome) -> Outcome:
    """A late yes to a question that has lapsed must not let anyone in."""
    if not _waiting(call, command):
        return outcome
    session = outcome.session or call.session
    if not call.is_gm or outcome.status not in ("asked", "ok") or outcome.later:
        return outcome
    diverted = outcome.status == "asked" and session.battle.defence == call.battle.defence
    if diverted:
        requests = tuple(replace(request, asked=None) for request in session.requests)
    elif outcome.session or outcome.writes:
        requests = tuple(replace(r, asked=r.asked or call.now) for r in session.requests)
    else:
        return outcome
    if requests == session.requests:
        return outcome
    return outcome.but(session=session.changed(requests=requests))
