"""The vocabulary of free text as one trie, with every verb inflected."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bot.language.clause import Heading
from bot.language.prose.gear import arms
from bot.language.trie import Trie
from bot.language.vocabulary import entries, load, split

_DOUBLED = re.compile(r"[^aeiou]*[aeiou][bdgmnpt]")
_IES = re.compile("[^aeiou]y$")
_MY = re.compile(r"\bmy(?= )")
_DRAWN_OUT = ("まーす", "まっす", "まーっす", "まぁす", "まあす")
_LONG_VOWEL = re.compile("(?<=[こそとのほもよろごぞどぼょゅ])う")
"""こうげき is also typed こーげき."""


class Word(NamedTuple):
    kind: str
    value: object = None
    form: str = ""
    mark: str = ""


@cache
def lexicon() -> Trie[Word]:
    """Where two words are spelt alike, the first listed is meant."""
    return Trie(
        [*_small_words(), *_verbs(load("verbs")["verbs"], dict(entries("grammar", "caution")))]
    )


@cache
def standard_lexicon() -> Trie[Word]:
    """What is said besides, or in another sense, where there are standard actions."""
    marks = ((word, Word("mark", mark)) for word, mark in entries("maneuvers", "marks"))
    small = ((word, Word(kind)) for word, kind in entries("standard", "words"))
    verbs = _verbs(load("standard")["verbs"], dict(entries("standard", "caution")))
    return Trie([*marks, *small, *verbs])


def _small_words() -> Iterator[tuple[str, Word]]:
    for frame in ("compass", "screen", "body", "vague"):
        for word, value in entries("directions", frame):
            yield word, Word("heading", Heading(frame, value))
    for word, value in entries("directions", "arrows"):
        yield word, Word("arrow", Heading("compass", value))
    for word, kind in entries("words", "words"):
        drawn = _DRAWN_OUT if kind in ("ending", "please") and word.endswith("ます") else ()
        yield from ((form, Word(kind)) for form in (word, *(word[:-2] + end for end in drawn)))
    for arm in arms():
        yield from ((word, Word("arm", arm, "spell" if arm.proper else "")) for word in arm.words)
    for word, sort in entries("colour", "words"):
        meaning = Word("poised") if sort == "poised" else Word("filler", form=sort)
        yield from ((told, meaning) for told in _in_any_person(word))
    yield from ((word, Word("self")) for word in split(load("names")["words"]["self"]))


def _verbs(verbs: dict[str, dict[str, str]], caution: dict[str, str]) -> Iterator[tuple[str, Word]]:
    inflections = {"noun": _noun, "godan": _godan, "ichidan": _ichidan, "en": _english}
    for verb, classes in verbs.items():
        for class_, words in classes.items():
            for word in _respelt(split(words), class_):
                for spelling, form in inflections[class_](word):
                    yield spelling, Word("verb", verb, form, caution.get(word, ""))


def _respelt(words: list[str], class_: str) -> Iterator[str]:
    for word in words:
        yield word
        yield _LONG_VOWEL.sub("ー", word) if class_ == "noun" else word
        for kanji, kana in load("grammar")["spellings"].items():
            if word.endswith(kanji) and word != kanji:
                yield word.removesuffix(kanji) + kana


def _noun(word: str) -> list[tuple[str, str]]:
    return [(word, "noun")]


def _godan(word: str) -> list[tuple[str, str]]:
    rows = load("grammar")["godan"]
    last = word[-2:] if word[-2:] in rows else word[-1]
    root = word.removesuffix(last)
    stem, te, negative, potential, will = (root + ending for ending in rows[last])
    past = te[:-1] + ("た" if te[-1] == "て" else "だ")
    return [
        (word, "plain"),
        (stem, "stem"),
        (te, "te"),
        (te[:-1], "bound"),
        (negative, "bound"),
        (past + "ら", "supposed"),
        (potential, "able"),
        (potential + "る", "able"),
        (will, "willed"),
    ]


def _ichidan(word: str) -> list[tuple[str, str]]:
    return [(word, "plain"), (word[:-1], "stem"), (word[:-1] + "て", "te")]


def _english(phrase: str) -> list[tuple[str, str]]:
    word, space, rest = phrase.partition(" ")
    third = word + ("es" if word.endswith(("sh", "ch", "o", "s", "x")) else "s")
    third = word[:-1] + "ies" if _IES.search(word) else third
    root = word + word[-1] if _DOUBLED.fullmatch(word) else word.removesuffix("e")
    forms = (form + space + rest for form in (word, third, root + "ing"))
    return [(told, "en") for form in forms for told in _in_any_person(form)]


def _in_any_person(phrase: str) -> list[str]:
    """A player may tell of their unit as "her" or "him"."""
    owners = ("my", "her", "his", "their") if "my " in phrase else ()
    return [_MY.sub(owner, phrase) for owner in owners] or [phrase]
