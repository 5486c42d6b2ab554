"""The plain words among a command's arguments, in either language."""

import re

from bot.language.text import fold
from bot.wording.words import LANGS, words_for
from engine import limits
from engine.refusal import Refusal

_NUMBER = re.compile(r"[+-]?[0-9]{1,7}")


def keyword(word: str, *names: str) -> str | None:
    """Which of the `keyword.<name>` entries of the locales a word is."""
    folded = fold(word)
    for name in names:
        spellings = (w for lang in LANGS for w in words_for(lang)(f"keyword.{name}").split())
        if folded in map(fold, spellings):
            return name
    return None


def take_keywords(text: str, *names: str) -> tuple[set[str], str]:
    """The keywords that stand in a text as words of their own, and the rest of it."""
    found = {word: keyword(word, *names) for word in text.split()}
    rest = " ".join(word for word in text.split() if not found[word])
    return set(filter(None, found.values())), rest


def whole_number(text: str, least: int = 0, most: int = limits.STAT) -> int:
    digits = fold(text).strip()
    if not _NUMBER.fullmatch(digits) or not least <= int(digits) <= most:
        shown = text[: limits.NAME_LENGTH]
        raise Refusal("not_understood", "not_a_number", text=shown, least=least, most=most)
    return int(digits)
