"""The entry points: a message as a declaration, or as the answer to a question."""

import re
from contextlib import suppress
from functools import partial
from typing import Literal, cast

from bot.language.delaying import or_a_delay
from bot.language.maneuvers import check_not_a_blow, read_maneuvers, read_readied, read_with_damage
from bot.language.meaning import interpret
from bot.language.places import number_at
from bot.language.prose.message import Prose
from bot.language.reading import Chatter, Reading, Unreadable
from bot.language.riders import or_with_its_blow
from bot.language.sentence import read_addressed, read_overheard, read_whole
from bot.language.shares import with_shares
from bot.language.slots import with_slot
from bot.language.text import Folded, fold, skip
from bot.language.typed import parse_typed
from bot.language.vocabulary import after, lookup
from engine import limits
from engine.refusal import Refusal
from engine.systems.registry import system_of
from engine.unit import Unit
from engine.views import View

Answer = Literal["yes", "no", "defend", "take"]

_SPEECH = re.compile(r'「[^「」]*」|『[^『』]*』|"[^"]*"')
_REPHRASED = ({"yes", "defend"}, {"yes", "take"}, {"no", "take"})
"""As in "yes, I dodge", where the second half is the answer."""
_PAUSES = " \n,、。.!~ーっ"


def read(text: str, view: View, actor: Unit, *, commanded: bool) -> Reading:
    """`commanded` text is certainly meant for the bot, so it is never chatter."""
    if len(text) > limits.MESSAGE_LENGTH:
        refusal = Refusal("too_big", "language.long_message", limit=limits.MESSAGE_LENGTH)
        return Unreadable(refusal) if commanded else Chatter()
    folded = Folded(text.strip())
    try:
        usual = partial(_command if commanded else _remark, view=view, actor=actor)
        if system_of(view.rules).maneuvers.offered:
            shared = partial(with_shares, view=view, actor=actor, read=usual)
            reading = with_slot(folded, view, actor, shared)
        else:
            reading = usual(folded)
            check_not_a_blow(reading, _SPEECH.sub(" ", text), view, actor)
    except Refusal as refusal:
        reading = Unreadable(refusal)
    return or_a_delay(or_with_its_blow(reading, view, actor), folded, view, actor)


def _command(folded: Folded, view: View, actor: Unit) -> Reading:
    offered = system_of(view.rules).maneuvers.offered
    if not offered:
        return _plain_command(folded, view, actor)
    try:
        typed = read_maneuvers(folded, view, actor, _plain_command)
    except Refusal:
        if spoken := read_whole(Prose(folded, view, actor, commanded=True)):
            return spoken
        raise
    return typed or _plain_command(folded, view, actor)


def _plain_command(folded: Folded, view: View, actor: Unit) -> Reading:
    if clauses := parse_typed(folded, view, actor):
        return interpret(clauses, view, actor)
    return read_addressed(Prose(folded, view, actor, commanded=True))


def _remark(folded: Folded, view: View, actor: Unit) -> Reading:
    with suppress(Refusal):
        # Any talk fits a command's free text, but an effect's figures show that it was meant.
        signed = "+" in folded.text or "-" in folded.text
        clauses = (parse_typed(folded, view, actor) if signed else None) or []
        if any(c.effect and (c.effect.changes or c.effect.resist) for c in clauses):
            return interpret(clauses, view, actor)
    overheard = partial(_overheard, view=view, actor=actor)
    offered = system_of(view.rules).maneuvers.offered
    if offered and (special := read_readied(folded) or read_with_damage(folded, overheard)):
        return special
    return overheard(folded)


def _overheard(folded: Folded, view: View, actor: Unit) -> Reading:
    return read_overheard(Prose(folded, view, actor, commanded=False))


def read_answer(text: str) -> Answer | int | None:
    """An answer, or the number of an option, when the message says nothing else."""
    folded = _SPEECH.sub(" ", fold(text[: limits.MESSAGE_LENGTH]))
    heard: set[str | int] = set()
    at = skip(folded, 0, _PAUSES)
    while at < len(folded):
        word = lookup("answers", "words").longest(folded, at)
        number = number_at(folded, at)
        if number and not (word and word[0] > number[0]):
            heard.add(number[1])
            at = after("answers", "number", folded, number[0]) or number[0]
        elif word:
            heard.add(word[1])
            at = word[0]
        elif folded[at] > "\u2600" and not folded[at].isalnum():
            at += 1
        else:
            return None
        at = skip(folded, at, _PAUSES)
    heard.discard("filler")
    if heard in _REPHRASED:
        heard -= {"yes", "no"}
    return cast(Answer | int, heard.pop()) if len(heard) == 1 and "number" not in heard else None
