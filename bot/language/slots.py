"""A spell slot's level, wherever it stands in a declaration: `at 3rd level`, 3レベルで.

It is taken out, the rest is read as usual, and it goes to the one spell that spends a slot.
"""

import re
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from bot.language.reading import Ambiguity, Declaration, Inquiry, Reading, Unreadable
from bot.language.text import Folded, fold
from bot.language.vocabulary import load, split
from engine.actions import Action, Attack, Heal
from engine.counters import slot_level
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import View

Actions = tuple[Action, ...]


@cache
def _levels() -> dict[str, int]:
    figures = load("maneuvers")["slot_levels"]
    return {word: int(level) for level, words in figures.items() for word in (level, *split(words))}


@cache
def _pattern(key: str) -> re.Pattern[str]:
    figure = "|".join(sorted(_levels(), key=len, reverse=True))
    forms = load("maneuvers")["slots"][key]
    return re.compile("|".join(forms).replace("N", f"({figure})"))


def with_slot(
    folded: Folded, view: View, actor: Unit, read: Callable[[Folded], Reading]
) -> Reading:
    """A level that no one spell can take is refused by name, where an offer would leave it out."""
    spells = {w.name for w in actor.weapons if any(map(slot_level, w.cost))}
    if not spells or not (_pattern("level").search(folded.text) or _vague(folded.text)):
        return read(folded)
    text = _masked(folded.text, view, actor)
    found = list(_pattern("level").finditer(text))
    if len(found) == 1:
        (said,) = found
        rest = f"{folded.original(0, said.start())} {folded.original(said.end())}"
        rest = _as_plain_casting(" ".join(rest.split()).strip(" ,、"))
        level = _levels()[next(filter(None, said.groups()))]
        if rest and (reading := _raised(read(Folded(rest)), level, spells)):
            return reading
    reading = _or_unreadable(read, folded)
    named = found[-1] if found else _vague(text)
    if named and isinstance(reading, Unreadable | Ambiguity):
        words = folded.original(*named.span()).strip()
        raise Refusal("not_understood", "fifth.which_slot", text=words)
    return reading


def _or_unreadable(read: Callable[[Folded], Reading], folded: Folded) -> Reading:
    try:
        return read(folded)
    except Refusal as refusal:
        return Unreadable(refusal)


def _vague(text: str) -> re.Match[str] | None:
    return _pattern("vague").search(text)


def _as_plain_casting(text: str) -> str:
    """With its level given, "upcast" says no more than "cast"."""
    return re.sub("(?i)upcast", "cast", text).replace("アップキャスト", "発動")


def _masked(text: str, view: View, actor: Unit) -> str:
    """No part of a name is a level."""
    names = [unit.name for unit in view.units] + [weapon.name for weapon in actor.weapons]
    for name in map(fold, names):
        if _pattern("level").search(name) or name[-1:].isdigit():
            text = text.replace(name, "_" * len(name))
    return text


def _raised(reading: Reading, level: int, spells: set[str]) -> Reading | None:
    if isinstance(reading, Declaration | Inquiry):
        actions = _from_slot(reading.actions, level, spells)
        return replace(reading, actions=actions) if actions else None
    if isinstance(reading, Ambiguity):
        options = tuple(filter(None, (_from_slot(o, level, spells) for o in reading.options)))
        return replace(reading, options=options) if options else None
    return None


def _from_slot(actions: Actions, level: int, spells: set[str]) -> Actions:
    """Nothing, unless just one of them casts a spell that takes a slot."""
    casts = [a for a in actions if isinstance(a, Attack | Heal) and a.weapon in spells]
    if len(casts) != 1:
        return ()
    return tuple(replace(a, slot=level) if a is casts[0] else a for a in actions)
