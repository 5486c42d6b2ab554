"""Offers: at most three readings of an uncertain message, each a tap away.

One may follow mere talk, so it disturbs nothing: the board's controls stay good, and it lapses
without a word.
"""

import zlib

from bot.access.secrecy import with_question
from bot.language.reading import Ambiguity
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.model.session import Choice, Question, Session
from engine.unit import Unit

MARK = "~"
"""In a button's command, before what names its offer."""


def offer(call: Call, actor: Unit, ambiguity: Ambiguity, *, forced: bool) -> Outcome:
    choices = tuple(Choice(label="", actions=option) for option in ambiguity.options)
    mark = _mark(call, actor)
    question = Question(
        kind="offer", user=call.user, unit=actor.id, choices=choices, forced=forced, mark=mark
    )
    readings = shows.Readings(
        actor, ambiguity.about, ambiguity.options, ambiguity.unread, MARK + mark
    )
    outcome = said(readings, about=(actor,))
    return outcome.but(status="asked", session=with_question(call.session, question))


def left_out(ambiguity: Ambiguity) -> Part:
    return ambiguity.unread and Note("offer.left_out", word=" ".join(ambiguity.unread.split()))


def _mark(call: Call, actor: Unit) -> str:
    """So that a button of one offer never picks from the next.

    It is not made from the readings, whose units' ids would count the hidden ones.
    """
    told = repr((actor.name, actor.at, call.session.shown, call.message.text))
    return f"{zlib.crc32(told.encode(errors='replace')):08x}"


def without(session: Session, question: Question) -> Session:
    if any(question is each for each in session.offers):
        return session.changed(offers=tuple(q for q in session.offers if q is not question))
    secret = question is session.secret_question
    return session.changed(secret_question=None) if secret else session.changed(question=None)


def _questions(session: Session) -> tuple[Question | None, ...]:
    return session.question, session.secret_question, *session.offers


def lapsing(call: Call, outcome: Outcome) -> Outcome:
    """With the sender's offer withdrawn, since they have gone on to something else."""
    before, after = call.open_session, outcome.session or call.open_session
    if before is None or after is None or outcome.later or not call.message.text.strip():
        return outcome
    for question in _questions(before):
        own = question is not None and (question.kind, question.user) == ("offer", call.user)
        if question and own and any(question is q for q in _questions(after)):
            after = without(after, question)
            outcome = outcome.but(session=after)
    return outcome
