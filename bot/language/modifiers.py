"""The speaker's own modifiers to one attack: `+20`, `(R+20)`, `命中-10`, `damage+3`."""

import re
from functools import cache
from typing import NamedTuple

from bot.language.vocabulary import load, split


class Modifiers(NamedTuple):
    hit: int = 0
    damage: int = 0

    def plus(self, other: "Modifiers") -> "Modifiers":
        return Modifiers(self.hit + other.hit, self.damage + other.damage)


@cache
def _labels(stat: str) -> str:
    words = sorted(split(load("commands")["modifiers"][stat]), key=len, reverse=True)
    return "|".join(map(re.escape, words))


@cache
def _one() -> re.Pattern[str]:
    """A minus that touches a name, as in `Goblin-2`, is part of that name."""
    hit, damage = _labels("hit"), _labels("damage")
    figure = r"[0-9]{1,4}(?![0-9]|[.:][0-9]| ?(?:d(?![a-z])|d[0-9]|ap(?![a-z])))"
    return re.compile(
        rf"(?<![a-z])(?:(?P<damage>{damage})|{hit})[ :]?"
        rf"(?P<labelled>[-+ー] ?{figure})(?(damage)|%?)"
        rf"|(?P<bare>(?:(?<![0-9])\+|(?<![^ (,、])-){figure})"
        rf"(?: ?(?:to |の)?(?P<after>{damage})(?![a-z]| ?[-+])"
        rf"|%?(?: ?(?:to |の)?(?:{hit})(?![a-z]| ?[-+]))?)"
    )


def modifiers_at(text: str, start: int) -> tuple[int, Modifiers] | None:
    """One, or any number of them in brackets with nothing else."""
    if text[start : start + 1] not in ("(", "["):
        return _single(text, start)
    at, total = start + 1, Modifiers()
    while found := _single(text, _past(text, at)):
        at, total = _past(text, found[0]), total.plus(found[1])
        if text[at : at + 1] in (")", "]"):
            return at + 1, total
    return None


def _past(text: str, at: int) -> int:
    return len(text) - len(text[at:].lstrip(" ,、/"))


def _single(text: str, start: int) -> tuple[int, Modifiers] | None:
    if not (match := _one().match(text, start)):
        return None
    figure = int((match["labelled"] or match["bare"]).replace("ー", "-").replace(" ", ""))
    on_damage = match["damage"] or match["after"]
    return match.end(), Modifiers(damage=figure) if on_damage else Modifiers(hit=figure)
