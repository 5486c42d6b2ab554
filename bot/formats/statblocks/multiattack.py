"""Multiattack, as a sheet's `attacks`."""

import re
from collections.abc import Sequence

from bot.formats.statblocks.prose import tidy

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {"once": 1, "twice": 2}
_COUNTS |= {str(n): n for n in range(1, 11)}
_COUNT = rf"\b({'|'.join(_COUNTS)})\b"
_ALTERNATIVE = re.compile(rf",? or (?:it )?(?:makes |uses |{_COUNT})")
_FURTHER = re.compile(r"\. if [^.]*can (?:also )?make (?:an?|one) (\w+) attack(?! in place)")
_OPTIONS = re.compile(r"\b(?:or|if|can|only|each|uses?|instead)\b|\. \w")


def attacks_from(text: str, weapons: Sequence[str], traits: str) -> tuple[int | list[str], bool]:
    """The first way to attack that is given, and whether the text says no more than that."""
    text = tidy(text).lower()
    heads = re.search(rf"has {_COUNT} heads", traits.lower())
    if heads and "as it has heads" in text:
        return _COUNTS[heads[1]], False
    routine = re.search(r"\b(?:makes?|attacks) ([^.]*)", text)
    if routine is None:
        return 1, False
    if rolled := re.match(r"1d([2-8]) ", routine[1]):
        return (int(rolled[1]) + 1) // 2, False
    first, *others = _ALTERNATIVE.split(routine[1])
    phrases = re.split(_COUNT, first.partition("only one")[0])[1:]
    counts = [_COUNTS[word] for word in phrases[::2]]
    names = [_named(phrase, weapons) for phrase in phrases[1::2]]
    if not counts:
        return 1, False
    whole = not _OPTIONS.search(text)
    listed = [
        name for count, found in zip(counts, names, strict=True) for name in found[:1] * count
    ]
    if not listed or (len(counts) == 1 and (others or len(names[0]) > 1)):
        return counts[0], whole
    if not names[0] and len(listed) != counts[0]:  # The first figure is the total.
        return counts[0], False
    further = _FURTHER.search(text)
    return listed + (_named(further[1], weapons)[:1] if further else []), whole


def _named(phrase: str, weapons: Sequence[str]) -> list[str]:
    """In the order in which they are mentioned. `claws` is a Claw, and `claw` is Claws."""
    places = {
        name: match.start()
        for name in weapons
        if (match := re.search(rf"\b{re.escape(name.lower().removesuffix('s'))}(?:e?s)?\b", phrase))
    }
    return sorted(places, key=lambda name: (places[name], -len(name)))
