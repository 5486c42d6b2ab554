"""The few characters that stand for a unit, unique on the board."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Prefix

from bot.render.lettering import drawable
from engine.battle import Battle
from engine.unit import UnitId
from engine.views import seen_and_hidden

_SERIAL = re.compile(r"(.*?\D) ?(\d{1,3})|(.*[^A-Z ]) ?([A-Z]{1,2})|(.+) ([A-Za-z])")
"""A name that ends in a number or a letter of a series: ゴブリン10, ゴブリンA, Orc b."""


def labels_of(battle: Battle) -> dict[UnitId, str]:
    """Hidden units choose last, so the others have the same labels on the GM's board."""
    seen, hidden = seen_and_hidden(battle)
    labels = _labels(tuple(unit.name for unit in seen), ())
    if hidden:
        labels += _labels(tuple(unit.name for unit in hidden), labels)
    return {unit.id: label for unit, label in zip(seen + hidden, labels, strict=True)}


def initials(names: tuple[str, ...]) -> tuple[str, ...]:
    """As for units, of any names."""
    return _labels(names, ())


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@lru_cache(maxsize=4096)
def _labels(names: tuple[str, ...], reserved: tuple[str, ...]) -> tuple[str, ...]:
    plain = [_letters(name) for name in names]
    by_initial = defaultdict(list)
    for name in plain:
        by_initial[name[:1].upper()].append(name)
    taken, labels = {label.casefold() for label in reserved}, []
    for name in plain:
        rivals = [other for other in by_initial[name[:1].upper()] if other != name]
        label = next(c for c in _candidates(name, rivals) if c.casefold() not in taken)
        taken.add(label.casefold())
        labels.append(label)
    return tuple(labels)


def _letters(name: str) -> str:
    return " ".join("".join(c if c.isalnum() else " " for c in drawable(name)).split())


def _candidates(name: str, rivals: list[str]) -> Iterator[str]:
    """The best first. `rivals` are the other names that begin with the same character."""
    initial = name[:1].upper()[:1]
    if name.isdecimal() and len(name) <= 3:
        yield name
    if serial := _SERIAL.fullmatch(name):
        stem, mark = filter(None, serial.groups())
        yield mark if len(mark) == 3 else initial + mark
        yield from (letter + mark[-2:] for letter in _telling(stem, rivals))
    elif name:
        if is_wide(initial) and not rivals:
            yield initial
        telling, (_, _, second) = _telling(name, rivals), name.partition(" ")
        if len(second) > 1 and second[:2].isascii() and second[:2].isalpha():
            # After Red Wyvern's RW, Red Wagon is RWa: a letter from its middle would say nothing.
            yield from (initial + second[0], initial + second[:2])
        yield from (initial + letter for letter in telling)
        yield initial
    yield from ((initial or "#") + str(number) for number in itertools.count(1))


def _telling(name: str, rivals: list[str]) -> str:
    """Its later characters, starting where it parts from the name that is most like it."""
    shared = max((Prefix.similarity(name, other) for other in rivals), default=1)
    initials = "".join(word[0] for word in name.split()[1:])
    return (initials + name[max(shared, 1) :] + name[1:]).replace(" ", "")
