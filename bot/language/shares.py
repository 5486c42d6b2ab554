"""How many of a spell's darts each target gets: "two darts at A and one at B", Aに2本、Bに1本.

The counts are taken out, the rest is read as usual, and they go to the one spell that has darts.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from bot.language.names import count_at, mention_at
from bot.language.reading import Ambiguity, Declaration, Inquiry, Reading
from bot.language.text import Folded, fold, is_boundary
from bot.language.translations import by_name
from bot.language.vocabulary import load, split
from engine.actions import Action, Attack
from engine.unit import Unit, UnitId, Weapon
from engine.views import View


class _Share(NamedTuple):
    start: int
    end: int
    unit: UnitId
    darts: int


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile("|".join(load("maneuvers")["shares"][key]))


def with_shares(
    folded: Folded, view: View, actor: Unit, read: Callable[[Folded], Reading]
) -> Reading:
    spells = [weapon for weapon in actor.weapons if weapon.rays > 1]
    shares = _shares(folded, view, actor) if spells else []
    counts = {share.unit: share.darts for share in shares}
    if not shares or len(counts) < len(shares) or not _adjoin(folded.text, shares):
        return read(folded)
    before, after = folded.original(0, shares[0].start), folded.original(shares[-1].end)
    names = [view.by_id[unit].name for unit in counts]
    spell = "" if _names_one(folded.text, actor) else _spell_meant(folded.text, spells)
    before = before.rstrip(" ,、:")
    if not _pattern("counter").search(folded.text, shares[0].start, shares[-1].end):
        verb = "cast" if _pattern("no_verb").search(fold(before)) else ""
        plain = f"{before} {verb} {spell} at {' and '.join(names)}{after}"
    else:
        plain = f"{before} {'と'.join(names)}に{spell}{after}"
    reading = read(Folded(" ".join(plain.split())))
    return _shared(reading, counts, {weapon.name for weapon in spells}) or read(folded)


def _shares(folded: Folded, view: View, actor: Unit) -> list[_Share]:
    text, at, shares = folded.text, 0, list[_Share]()
    while at < len(text):
        share = _share_at(folded, at, view, actor) if is_boundary(text, at) else None
        shares += [share] if share else []
        at = share.end if share else at + 1
    return shares + _uncounted(folded, shares[-1].end, view, actor) if shares else []


def _uncounted(folded: Folded, start: int, view: View, actor: Unit) -> list[_Share]:
    """In `A x2, B`, B gets one."""
    gap = _pattern("between").match(folded.text, start)
    named = gap and mention_at(folded, gap.end(), view, actor)
    if not (gap and named and len(named.ids) == 1):
        return []
    return [_Share(gap.end(), named.end, named.ids[0], 1)]


def _share_at(folded: Folded, start: int, view: View, actor: Unit) -> _Share | None:
    """The count stands before its unit, or after."""
    text = folded.text
    number = count_at(text, start)
    lead = number and _pattern("before").match(text, number[0])
    aimed = lead or _pattern("aimed").match(text, start)
    named = mention_at(folded, aimed.end() if aimed else start, view, actor)
    if named is None or len(named.ids) != 1:
        return None
    if number and lead:
        return _Share(start, named.end, named.ids[0], number[1])
    if (tail := _pattern("after").match(text, named.end)) is None:
        return None
    figure = next(filter(None, tail.groups()))
    count = count_at(load("maneuvers")["shares"]["times"].get(figure, figure), 0)
    return _Share(start, tail.end(), named.ids[0], count[1]) if count else None


def _adjoin(text: str, shares: list[_Share]) -> bool:
    gaps = (text[one.end : other.start] for one, other in pairwise(shares))
    return all(map(_pattern("between").fullmatch, gaps))


def _names_one(text: str, actor: Unit) -> bool:
    def letters(name: str) -> str:
        return re.sub(r"\W", "", fold(name))

    return any(letters(name) in letters(text) for name in by_name([w.name for w in actor.weapons]))


def _spell_meant(text: str, spells: list[Weapon]) -> str:
    """Darts always hit, and rays are rolled for."""
    for key, sure in (("darts", True), ("rays", False)):
        fitting = [spell for spell in spells if spell.auto_hit == sure]
        said = any(word in text for word in split(load("maneuvers")["shares"][key]))
        if said and len(fitting) == 1:
            return fitting[0].name
    return ""


def _shared(reading: Reading, counts: dict[UnitId, int], spells: set[str]) -> Reading | None:
    def given(actions: tuple[Action, ...]) -> tuple[Action, ...]:
        casts = [a for a in actions if isinstance(a, Attack) and a.weapon in spells]
        if len(casts) != 1 or casts[0].targets != tuple(counts):
            return ()
        cast = replace(casts[0], shares=tuple(counts.values()))
        return tuple(cast if action is casts[0] else action for action in actions)

    if isinstance(reading, Declaration | Inquiry) and (actions := given(reading.actions)):
        return replace(reading, actions=actions)
    if isinstance(reading, Ambiguity) and (options := [*filter(None, map(given, reading.options))]):
        return replace(reading, options=tuple(options))
    return None
