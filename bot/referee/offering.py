"""Offers: at most three readings of an uncertain message, each a tap away.

One may follow mere talk, so it disturbs nothing: the board's controls stay good, and it lapses
without a word.
"""

import zlib
from dataclasses import replace as changed

from bot.language.reading import Ambiguity
from bot.model.call import Call, Outcome
from bot.model.messages import Reply
from bot.model.session import Choice, Question, Session
from bot.present import controls
from bot.present.actions import meaning, worded_all
from bot.present.posts import post_for
from engine.unit import Unit
from engine.views import actor_view

MARK = "~"
"""In a button's command, before what names its offer."""


def offer(call: Call, actor: Unit, ambiguity: Ambiguity, *, forced: bool) -> Outcome:
    words, view = call.words, actor_view(call.battle, actor)
    choices = tuple(Choice(label=worded_all(o, view, words), actions=o) for o in ambiguity.options)
    question = Question(kind="offer", user=call.user, unit=actor.id, choices=choices, forced=forced)
    session = _asking(call.session, question, secretly=actor.hidden)
    labels = [choice.label for choice in choices]
    if len(choices) > 1:
        labels = [words("ask.option", n=n, label=label) for n, label in enumerate(labels, 1)]
    buttons = [
        controls.button(label, f"choose {n} {MARK}{mark_of(question)}", primary=n == 1)
        for n, label in enumerate(labels, 1)
    ]
    text = words(
        "offer.unread" if ambiguity.unread else "offer.plain",
        question=words(f"ambiguity.{ambiguity.about}"),
        readings=words("offer.or").join(labels),
        word=" ".join(ambiguity.unread.split()),
    )
    to = call.user if actor.hidden else None
    post = post_for(session, text, to=to, offers=buttons, secret=actor.hidden)
    meant = [[meaning(action, view) for action in option] for option in ambiguity.options]
    return Outcome(Reply(status="asked", posts=(post,), data={"offers": meant}), session)


def _asking(session: Session, question: Question, *, secretly: bool) -> Session:
    if secretly:
        return session.changed(secret_question=question)
    # The buttons of a question that it displaces must go stale.
    displaces = session.question is not None and session.question.kind != "offer"
    return session.changed(question=question, shown=session.shown + displaces)


def mark_of(question: Question) -> str:
    """So that a button of one offer never picks from the next."""
    told = repr((question.unit, question.forced, question.choices))
    return f"{zlib.crc32(told.encode(errors='replace')):08x}"


def without(session: Session, question: Question) -> Session:
    secret = question is session.secret_question
    return session.changed(secret_question=None) if secret else session.changed(question=None)


def lapsing(call: Call, outcome: Outcome) -> Outcome:
    """With the sender's offer withdrawn, since they have gone on to something else."""
    before, after = call.open_session, outcome.session or call.open_session
    if before is None or after is None or outcome.later or not call.message.text.strip():
        return outcome
    for question in (before.question, before.secret_question):
        own = question is not None and (question.kind, question.user) == ("offer", call.user)
        if question and own and any(question is q for q in (after.question, after.secret_question)):
            after = without(after, question)
            outcome = changed(outcome, session=after)
    return outcome
