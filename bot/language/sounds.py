"""Matching a name across scripts by how it sounds: `goblin` and ゴブリン are both g-b-r-n."""

import re
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from bot.language.translations import names_for
from bot.language.vocabulary import load

_FIRST_VOWEL = re.compile("[aeiou]")
_SILENT = re.compile(r"[^a-z]|[aeiouyw]")
_RESPELT = 6
"""Characters of a name. Each may double the number of its spellings."""


class Sound(NamedTuple):
    consonants: str
    """Led by `-` if the word starts with a vowel."""
    vowels: str
    """What its first vowel may be."""


@cache
def _syllables() -> dict[int, str]:
    table = load("sounds")["kana"]
    return {
        ord(kana): consonant + vowel
        for consonant, row in table.items()
        for kana, vowel in zip(row, "aiueo", strict=True)
        if kana != " "
    }


@cache
def _respellings(script: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in load("sounds")["respell"][script]]


def _respell(word: str, script: str) -> str:
    for pattern, new in _respellings(script):
        word = pattern.sub(new, word)
    return word


def spellings(name: str) -> set[str]:
    """A folded name, its translations, and it with common kanji in kana: 炎の矢, ほのおのや."""
    readings = load("sounds")["readings"]
    ways = ({character, readings.get(character, character)} for character in name[:_RESPELT])
    forms = ("".join(way) + name[_RESPELT:] for way in product(*ways))
    others = (*forms, *names_for(name))
    return {name, *(form for form in others if len(form) > 2)}  # Two kana turn up by chance.


def romanise(kana: str) -> str:
    return _respell(kana.translate(_syllables()), "kana")


@lru_cache(maxsize=4096)
def sound_of(word: str) -> Sound:
    """Of a folded word, in Latin letters or in kana."""
    latin = word.isascii()
    spelt = _respell(word, "latin") if latin else romanise(word)
    vowel = _FIRST_VOWEL.search(spelt)
    vowels = vowel[0] if vowel else "i"
    lead = "-" if _SILENT.match(spelt) else ""
    consonants = _SILENT.sub("", _respell(spelt, "both"))
    return Sound(lead + consonants, load("sounds")["vowels"][vowels] if latin else vowels)


def alike(a: Sound, b: Sound) -> bool:
    """Whether they could be one word."""
    return a.consonants == b.consonants and not set(a.vowels).isdisjoint(b.vowels)
