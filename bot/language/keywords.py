"""The plain words among a command's arguments, in either language."""

import re
from functools import cache

from bot.language.text import fold
from bot.words import LANGS, Words, words_for
from engine import limits
from engine.refusal import Refusal

_NUMBER = re.compile(r"[+-]?[0-9]{1,7}")
_ASSIGNMENT = re.compile(r"([^\s=＝]+)\s*[=＝]\s*(.*)", re.DOTALL)
_NAMING = re.compile(r"^(?:as\s|を)|(?:にする|にして|に変更|として)$")
_SPACED = re.compile(r"(\S+)\s+(.+)", re.DOTALL)
_RUN_TOGETHER = re.compile(r"([^\d+＋－-]+)([\d+＋－-].*)")


def keyword(word: str, *names: str) -> str | None:
    """Which of the `keyword.<name>` entries of the locales a word is."""
    folded = fold(word)
    return next((name for name in names if folded in _spellings(name)), None)


@cache
def _spellings(name: str) -> frozenset[str]:
    return frozenset(fold(w) for lang in LANGS for w in words_for(lang)(f"keyword.{name}").split())


def spelling(name: str, words: Words) -> str:
    """How the bot itself writes a keyword."""
    return words(f"keyword.{name}").split()[0]


def without_particles(text: str) -> str:
    """`to C4` and `をC4に` are both `C4`."""
    words = _spellings("particle")
    one = "|".join(rf"(?<!\S){word}(?!\S)" if word.isascii() else word for word in sorted(words))
    return re.sub(rf"^(?:{one})|(?:{one})$", "", text.strip(), flags=re.IGNORECASE).strip()


def as_named(text: str) -> str:
    """`as Altar`, を祭壇にする and 祭壇として are all the name alone."""
    return _NAMING.sub("", text.strip()).strip() or text


def word_and_value(text: str, usage: Refusal) -> tuple[str, str]:
    """`hp 5`, `hp=5`, `HP5` and `hp to 5` are all a word and a value."""
    parts = _ASSIGNMENT.fullmatch(text) or _SPACED.fullmatch(text) or _RUN_TOGETHER.fullmatch(text)
    if parts is None:
        raise usage
    figure = without_particles(parts[2])
    return without_particles(parts[1]), figure if _NUMBER.fullmatch(fold(figure)) else parts[2]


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
