"""Which of a unit's weapons a word such as "axe" or "fireball" means, if any."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from bot.language.text import fold
from bot.language.vocabulary import load, split
from engine.unit import Weapon


class Arm(NamedTuple):
    """The words for one sort of weapon, or for one spell."""

    kinds: tuple[str, ...]
    words: tuple[str, ...]
    proper: bool
    """A spell's own name, for which no other spell will do."""


@cache
def arms() -> list[Arm]:
    return [
        Arm(tuple(kinds.split()), tuple(split(group)), table == "spells")
        for table in ("arms", "spells")
        for kinds, groups in load("words")[table].items()
        for group in groups
    ]


def as_typed(name: str) -> set[str]:
    """A folded name, and the same without the marks that typists leave out: ファイアー・ボルト."""
    joined = name.replace("・", "").replace("'", "")
    return {name, joined, name.replace("・", " "), re.sub("(?<=[あぁや])ー", "", joined)}


@lru_cache(maxsize=1024)
def fitting(arm: Arm, word: str, weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
    """Those called by the word, else by a synonym, else those that are not called otherwise."""
    of_kind = [weapon for weapon in weapons if weapon.kind in arm.kinds]
    for words in ((word,), arm.words):
        if named := called(words, of_kind or weapons):
            return named
    return () if arm.proper else tuple(w for w in of_kind if not _is_another_sort(w, arm))


def called(words: Sequence[str], weapons: Sequence[Weapon]) -> tuple[Weapon, ...]:
    """Those with one of the words in their names."""
    return tuple(w for w in weapons if any(x in n for n in as_typed(fold(w.name)) for x in words))


def _is_another_sort(weapon: Weapon, arm: Arm) -> bool:
    """An axe is no sword, but a plain "sword" may be a longsword and Excalibur anything."""
    name = fold(weapon.name)
    rivals = (other for other in arms() if weapon.kind in other.kinds and not other.proper)
    sort = max((w for other in rivals for w in other.words if w in name), key=len, default="")
    return not any(sort in word for word in arm.words)
