"""Asking before something stored is replaced. A yes runs the command again, as confirmed."""

import secrets
from dataclasses import replace as changed

from msgspec.structs import replace

from bot.language.accounting import is_filler
from bot.language.reader import read_answer
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, refused, said
from bot.model.store import Ask, Asked
from engine.refusal import Refusal

_STAMP = "replace-"
_SECONDS = 3600
"""After this long, a yes is likelier to be about something else."""


def ask(call: Call, *what: Part) -> Outcome:
    session = call.open_session
    question = Asked(
        line=call.line,
        stamp=_STAMP + secrets.token_hex(6),
        time=call.now,
        battle=session.id if session else None,
        revision=session.revision if session else None,
    )
    outcome = said(*what, Note("replace.how", prefix=call.prefix), shows.Confirm(question.stamp))
    return outcome.but(status="asked", writes=(Ask(question=question),))


def answer_in(call: Call, command: str | None) -> str | None:
    """`yes` or `no` to the sender's question, or `lapsed` for a button of one that is gone."""
    question, stamp = standing(call), call.message.stamp
    if not stamp:
        return _answer(call, command) if question else None
    if not stamp.startswith(_STAMP):
        return None
    return (_answer(call, command) or "no") if question and question.stamp == stamp else "lapsed"


def overtaken(call: Call) -> bool:
    """A typed answer is for the newest question, which may be one that the battle has raised."""
    question, session = standing(call), call.open_session
    if call.message.stamp or question is None or session is None:
        return False
    return session.revision != question.revision


async def confirmed(call: Call) -> Call:
    """The command that was asked about, again."""
    assert call.asked is not None
    files = await call.archive.asked_files()
    message = replace(call.message, text=call.asked.line, files=files, addressed=True, stamp=None)
    return changed(call, message=message, confirmed=True)


def declined(answer: str | None) -> Outcome:
    if answer == "lapsed":
        return refused(Refusal("not_now", "replace_lapsed"), to="sender")
    return said(Note("replace.kept"))


def withdrawing(call: Call, outcome: Outcome) -> Outcome:
    """An answer ends the sender's question, and so does any other command of theirs."""
    if call.asked is None or outcome.status == "ignored" or answer_in(call, None) == "lapsed":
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
