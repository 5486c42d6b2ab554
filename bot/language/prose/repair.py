"""Putting right slips of the keyboard. A mended message is only ever offered."""

import re
import unicodedata
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.language.names import stem_of
from bot.language.prose.lexicon import lexicon
from bot.language.prose.message import Prose
from bot.language.prose.tokens import NOTHING, Token
from bot.language.text import fold
from bot.language.vocabulary import entries, lookup

_TAG = re.compile(r"[a-z]{1,2}[:;] ?(?=.*[a-z][0-9])")
"""What players put before a message for a proxy bot. A letter may else be read as a unit's."""
_COUNTED = re.compile(r"\b([ns][ew]?|[ew])([1-9])\b")
"""N2, on a map with no such cell, is two north."""
_DRAWN_OUT = re.compile(r"([a-z])\1(?:\1+|$)")
_ROW_FIRST = re.compile(
    r"(?:(?<=to )|^)([1-9][0-9]?)([a-z])(?=[にへ]|まで|(?<=to ..)$|(?<=to ...)$)"
)
"""4Fに移動, "move to 4F"."""
_VOICING = dict.fromkeys((0x3099, 0x309A))
_MOST_SLIPS = 6
_ALIKE = 75
"""Out of 100, for a name."""


def repaired(prose: Prose) -> str | None:
    """The message with its slips mended, if it has any."""
    names = [unit.name for unit in prose.view.units]
    names += [gear.name for gear in prose.actor.weapons + prose.actor.skills]
    folded, pieces, at = prose.folded, [], 0
    if tag := _TAG.match(folded.text):
        return folded.original(tag.end())
    if is_idle(folded.text):
        return "end turn"
    if (turned := _ROW_FIRST.sub(r"\2\1", folded.text)) != folded.text:
        return turned
    first = prose.tokens[0] if prose.tokens else NOTHING
    if first.kind == "cell" and first.value not in prose.view.board and _COUNTED.match(folded.text):
        return _COUNTED.sub(r"\1 \2", folded.text)
    unknown = [token for token in prose.tokens if token.kind == "unknown"]
    for token in unknown if len(unknown) <= _MOST_SLIPS else ():
        if meant := _meant(token, folded.text, names):
            pieces += [folded.original(at, token.start), meant]
            at = token.end
    return "".join([*pieces, folded.original(at)]) if pieces else _unbracketed(prose)


def is_idle(text: str) -> bool:
    """Whether it says only that nothing is done."""
    return "idle" in lookup("signs", "words").get(text.rstrip(".。!"))


def _parted(word: str, following: str, names: list[str]) -> str | None:
    """A verb and what it takes, typed with no space: "movee3", "faceeast"."""
    for cut in range(len(word) - 1, 2, -1):
        verb, rest = word[:cut], word[cut:]
        cell = len(rest) == 1 and following.isdigit()
        way = len(rest) > 3 and any(known.kind == "heading" for known in lexicon().get(rest))
        named = len(rest) > 2 and any(rest in fold(name).split() for name in names)
        if (cell or way or named) and any(known.kind == "verb" for known in lexicon().get(verb)):
            return f"{verb} {rest}"
    return None


def _unbracketed(prose: Prose) -> str | None:
    """Narration may be followed by its meaning: "She bides her time. (wait action)"."""
    folded = prose.folded
    last = prose.asides[-1] if prose.asides else None
    if not last or not prose.tokens or folded.text[last.start :] != f"({last.value})":
        return None
    named = any(token.kind == "cell" or token.form in ("declared", "en") for token in prose.tokens)
    return None if named else folded.original(last.start + 1, last.end - 1)


@cache
def _common() -> list[str]:
    return [word for word, _ in entries("signs", "mended")]


def _meant(token: Token, text: str, names: list[str]) -> str | None:
    word = text[token.start : token.end]
    if len(word) < 3:
        return next((name for name in names if _unvoiced(fold(name)) == _unvoiced(word)), None)
    if parted := _parted(word, text[token.end : token.end + 1], names):
        return parted
    for short in (_DRAWN_OUT.sub(r"\1\1", word), _DRAWN_OUT.sub(r"\1", word)):
        if short != word and (len(short) > 3 or short in _common()) and lexicon().get(short):
            return short
    near = process.extract(word, _common(), scorer=OSA.distance, score_cutoff=1)
    if common := next((meant for meant, _, _ in near if _is_a_slip(word, meant)), None):
        return common
    return _name_meant(word, names)


def _name_meant(word: str, names: list[str]) -> str | None:
    """Without its letter or number, which would pick one namesake that was not typed."""
    stems = {fold(stem): stem for name in names if (stem := stem_of(name))}
    alike = process.extractOne(word, list(stems), scorer=fuzz.ratio, score_cutoff=_ALIKE)
    if alike and len(alike[0]) <= len(word) + 1:
        return stems[alike[0]]
    # One slip in a short name leaves too little of it alike.
    near = process.extract(word, list(stems), scorer=OSA.distance, score_cutoff=1)
    slips = (s for s, _, _ in near if _is_a_slip(word, s) or (not s.isascii() and s[0] == word[0]))
    return next((stems[stem] for stem in slips), None)


def _unvoiced(word: str) -> str:
    """ボプ is ボブ with the wrong mark."""
    return unicodedata.normalize("NFD", word).translate(_VOICING)


def _is_a_slip(word: str, meant: str) -> bool:
    """Changing one letter of a short word mostly makes another word: "love", "hear"."""
    return sorted(word) == sorted(meant) or (word[0] == meant[0] and len(meant) > 4)
