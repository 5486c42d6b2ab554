"""What the headings of a roster's columns mean."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.formats.text import fold, narrow
from bot.formats.typed import FIELDS
from bot.formats.vocabulary import find

WEAPON_PARTS = ("kind", "damage", "element")

_ANNOTATION = re.compile(r"(.+?) ?[(\[]([^()\[\]]*)[)\]]")
_PUNCTUATION = re.compile(r"[()\[\].:]")
_PARTS = ("pool_maximum", "pool_current", "pool_extra")
_POOLS: dict[tuple[str | None, str | None], str] = {
    ("hp", "pool_maximum"): "max_hp",
    ("hp", "pool_current"): "current_hp",
    ("hp", "pool_extra"): "extra_hp",
    ("ap", "pool_maximum"): "max_ap",
}
_LONGEST_POOL = 24


class Column(NamedTuple):
    heading: str
    key: str | None = None
    unit: str = ""
    """Of length, as in `Speed (ft)`."""
    guessed: bool = False
    """Part of the heading was not understood."""


def pool_key(heading: str) -> str | None:
    """`max_health`, `HP (current)` or `一時HP`, with the two words in either order."""
    text = fold(_PUNCTUATION.sub("", narrow(heading[:100])))
    for cut in range(1, len(text) if len(text) <= _LONGEST_POOL else 0):
        for pool, part in ((text[:cut], text[cut:]), (text[cut:], text[:cut])):
            if (key := find(pool, ("hp", "ap"))) and (
                found := _POOLS.get((key, find(part, _PARTS)))
            ):
                return found
    return None


def maximum_of(heading: str) -> str | None:
    """The folded name of the pool in `Max MP` or `MP最大`."""
    text = fold(_PUNCTUATION.sub("", narrow(heading[:100])))
    cuts = reversed(range(1, len(text) if len(text) <= _LONGEST_POOL else 0))
    pairs = (pair for at in cuts for pair in ((text[:at], text[at:]), (text[at:], text[:at])))
    pools = [pool for pool, part in pairs if find(part, ("pool_maximum",))]
    return min(pools, key=len, default=None)


def column_of(heading: str, move_fields: Sequence[str]) -> Column:
    plain = narrow(heading[:100]).rstrip(":")
    match = _ANNOTATION.fullmatch(plain)
    for text, aside in [(plain, ""), *([match.groups()] if match else [])]:
        if fold(text) in move_fields or find(text, ("move",)):
            unit = find(aside, ("ft", "m", "sq")) or ""
            return Column(heading, "move", unit, bool(aside and not unit))
        if key := find(text, (*FIELDS, *WEAPON_PARTS)):
            pool = pool_key(plain) if aside else None
            return Column(heading, pool or key, guessed=bool(aside.strip("%") and not pool))
        if not aside and (key := pool_key(text)):
            return Column(heading, key)
    return Column(heading)


def columns_of(headings: Sequence[str], move_fields: Sequence[str]) -> list[Column]:
    """A lone `Max` or `Current` is of the HP in the column before it."""
    columns: list[Column] = []
    for heading in headings:
        column = column_of(heading, move_fields)
        if not column.key and columns and columns[-1].key in ("hp", "current_hp", "max_hp"):
            column = Column(heading, _POOLS.get(("hp", find(heading, _PARTS))), guessed=True)
        columns.append(column)
    plain = {column.key for column in columns if not column.guessed}
    # `AC (touch)` beside `AC` is another figure.
    return [Column(c.heading) if c.guessed and c.key in plain else c for c in columns]
