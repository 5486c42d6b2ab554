"""Asking before something stored is replaced. A yes runs the command again, as confirmed."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace as changed

from msgspec.structs import replace

from bot.language.accounting import is_filler
from bot.language.reader import read_answer
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, refused, said
from bot.model.store import Ask, Asked
from engine.refusal import Refusal

CarryOut = Callable[[Call], Awaitable[Outcome]]

_STAMP = "replace-"
_SECONDS = 3600
"""After this long, a yes is likelier to be about something else."""


def ask(call: Call, what: Note) -> Outcome:
    session = call.open_session
    question = Asked(
        line=call.line,
        stamp=_STAMP + secrets.token_hex(6),
        time=call.now,
        battle=session.id if session else None,
        revision=session.revision if session else None,
    )
    outcome = said(what, Note("replace.how", prefix=call.prefix), shows.Confirm(question.stamp))
    return outcome.but(status="asked", writes=(Ask(question=question),))


async def minding_question(call: Call, command: str | None, carry_out: CarryOut) -> Outcome:
    """Takes an answer to the sender's question. Any other command of theirs withdraws it."""
    question, stamp = standing(call), call.message.stamp
    answer = _answer(call, command) if call.asked else None
    if stamp and stamp.startswith(_STAMP):
        if question is None or question.stamp != stamp:
            return refused(Refusal("not_now", "replace_lapsed"), to="sender")
        outcome = await _answered(call, question, answer, carry_out)
    elif question is None or answer is None or stamp:
        outcome = await carry_out(call)
    elif (later := await _later_question(call, question, carry_out)) is not None:
        outcome = later
    else:
        outcome = await _answered(call, question, answer, carry_out)
    if call.asked is None or outcome.status == "ignored":
        return outcome
    return outcome.but(writes=(Ask(question=None), *outcome.writes))


def standing(call: Call) -> Asked | None:
    """The sender's question, unless it has lapsed."""
    question, session = call.asked, call.open_session
    if question is None or call.now - question.time > _SECONDS:
        return None
    return question if question.battle == (session.id if session else None) else None


def _answer(call: Call, command: str | None) -> str | None:
    if call.line and command:
        heard: object = command if is_filler(call.args, command) else None
    else:
        deaf = not call.line and call.open_session and not call.session.settings.listen
        heard = None if deaf else read_answer(call.line or call.message.text)
    return str(heard) if heard in ("yes", "no") else None


async def _later_question(call: Call, question: Asked, carry_out: CarryOut) -> Outcome | None:
    """A typed answer is for the newest question, which may be one that the battle has raised."""
    if call.open_session is None or call.open_session.revision == question.revision:
        return None
    outcome = await carry_out(call)
    return outcome if outcome.status in ("ok", "asked") else None


async def _answered(
    call: Call, question: Asked, answer: str | None, carry_out: CarryOut
) -> Outcome:
    if answer != "yes":
        return said(Note("replace.kept"))
    files = await call.archive.asked_files()
    message = replace(call.message, text=question.line, files=files, addressed=True, stamp=None)
    return await carry_out(changed(call, message=message, confirmed=True))
