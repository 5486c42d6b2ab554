"""Emoji. One that only shows a mood is passed over, and any other may stand for a word."""

import re
import unicodedata

from bot.language.clause import Clause
from bot.language.prose.tokens import Token
from bot.language.vocabulary import lookup

_NAMED = re.compile(r"<a?:(\w{1,40}):[0-9]{1,20}>|:([a-z_]{2,40}):")
_FACES = re.compile("[\U0001f600-\U0001f644\U0001f910-\U0001f917\U0001f920-\U0001f92f🥰-🥺]")
_BEFORE_A_NOUN = re.compile(r"\b(?:with|using|my|the|cast|use|to|at|on) $")
_PARTICLES = ("の", "で", "を", "に", "へ")
_TOLD_BY = {"attack": ("attack", "charge"), "walk": ("walk", "approach", "run", "step", "pace")}


def picture_at(text: str, at: int) -> Token | None:
    """As an aside whose mark is the action that it shows, if it is known to show one."""
    named = _NAMED.match(text, at)
    crossed = text[at] == "×" and not text[at + 1 : at + 2].isdigit()
    if not (named or crossed or unicodedata.category(text[at]) == "So"):
        return None
    end, name = (named.end(), named[1] or named[2]) if named else (at + 1, text[at])
    meaning = next(iter(lookup("signs", "pictures").get(name)), "")
    if meaning in ("retract", "hedge"):
        return Token(meaning, None, at, end)
    mood = meaning == "mood" or (not meaning and (named or _FACES.match(name)))
    a_noun = text.startswith(_PARTICLES, end) or _BEFORE_A_NOUN.search(text, max(0, at - 7), at)
    if mood and not a_noun:
        return Token("noise", None, at, end)
    return Token("aside", name, at, end, "picture", "" if mood else meaning)


def is_illustration(picture: Token, clauses: list[Clause]) -> bool:
    """Whether it shows what the words say anyway."""
    verbs = _TOLD_BY.get(picture.mark, (picture.mark,))
    return any(clause.verb in verbs for clause in clauses)
