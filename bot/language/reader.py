"""The entry points: a message as a declaration, or as the answer to a question."""

import re
from typing import Literal, cast

from bot.language.meaning import interpret
from bot.language.names import unknown_unit
from bot.language.places import number_at
from bot.language.reading import Chatter, Reading, Unreadable
from bot.language.text import Folded, fold, skip
from bot.language.typed import parse_typed
from bot.language.vocabulary import after, lookup
from engine import limits
from engine.battle import Battle
from engine.refusal import Refusal
from engine.unit import Unit

Answer = Literal["yes", "no", "defend", "take"]

_SPEECH = re.compile(r'「[^「」]*」|『[^『』]*』|"[^"]*"')
_PAUSES = " \n,、。.!~ーっ"


def read(text: str, view: Battle, actor: Unit, *, commanded: bool) -> Reading:
    """`commanded` text is certainly meant for the bot, so it is never chatter."""
    if not commanded:
        return Chatter()
    try:
        if len(text) > limits.MESSAGE_LENGTH:
            raise Refusal("too_big", "language.long_message", limit=limits.MESSAGE_LENGTH)
        clauses = parse_typed(Folded(text.strip()), view, actor)
        if not clauses:
            raise unknown_unit(text.split()[-1] if text.split() else "", view)
        return interpret(clauses, view, actor)
    except Refusal as refusal:
        return Unreadable(refusal)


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
    if len(heard) > 1:
        # "Yes, I dodge" and "no, I take it" answer with their second half.
        heard -= {"yes"} if "take" not in heard else {"yes", "no"}
    return cast(Answer | int, heard.pop()) if len(heard) == 1 and "number" not in heard else None
