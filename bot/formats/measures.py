"""Cells, areas, lengths, dice and range bands, as people write them."""

import re

from bot.formats.problems import flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import listing, number, table, whole
from bot.formats.vocabulary import find
from engine import limits
from engine.board.cell import Cell, parse_cell
from engine.dice.sums import parse_sum
from engine.lengths import parse_length
from engine.params import REFERENCE
from engine.refusal import Refusal

_LENGTH = re.compile(r"([0-9]{1,7}(?:\.[0-9]{1,6})?)(?![0-9]) ?([^0-9/(),.]*)")
_EXPONENT = re.compile(r"[0-9]+(?:\.[0-9]+)?[eE][+-]?[0-9]+")
_BANDS = ("basic", "middle", "far", "extreme")
_LONGEST = 100


def _short(value: object) -> str:
    return narrow(value) if isinstance(value, str) and len(value) <= _LONGEST else quoted(value)


def cell(value: object) -> Cell:
    found = parse_cell(_short(value).replace(" ", ""))
    if found is None or found.y < 0:
        raise flaw("not_cell", text=quoted(value))
    return found


def corners(value: object) -> tuple[Cell, Cell]:
    """The top left and bottom right of `B2:D4`, or of one cell."""
    first, *rest = re.split(r"[:~-]", _short(value), maxsplit=1)
    a, b = cell(first), cell(rest[0] if rest else first)
    return Cell(min(a.x, b.x), min(a.y, b.y)), Cell(max(a.x, b.x), max(a.y, b.y))


def length(value: object) -> int | float | str:
    """A bare number, or text that `parse_length` reads. Of `25ft./5sq.` the first is taken."""
    if not isinstance(value, str):
        return round(number(value, low=0), 3)
    first = re.split(r"[/(]|, ", _short(value))[0].strip(" .")
    match = _LENGTH.fullmatch(first)
    if _EXPONENT.fullmatch(first) or (match and not match[2].strip()):
        return length(float(first))
    unit = find(match[2], ("ft", "m", "sq")) if match else None
    if not match or unit is None:
        raise flaw("not_length", text=quoted(value))
    return f"{length(float(match[1]))}{unit}"


def cell_length(value: object) -> str:
    text = str(length(value))
    parsed = parse_length(text)
    if parsed is None or not parsed.metres:
        raise flaw("not_cell_length", text=quoted(value))
    return text


def dice(value: object, *, references: bool = False) -> str:
    """With `references`, it may name its unit's figures: `2D6+{STR}`."""
    parts = REFERENCE.split(_short(value)) if references else [_short(value)]
    parts[::2] = [part.upper().replace(" ", "") for part in parts[::2]]
    text = "".join(f"{{{part}}}" if place % 2 else part for place, part in enumerate(parts))
    try:
        parse_sum(
            REFERENCE.sub("1", _short(value).upper()) if references else _short(value).upper()
        )
    except Refusal as refusal:
        if refusal.code == "too_big":
            raise
        raise flaw("not_dice", text=quoted(value)) from None
    return text


def bands(value: object) -> list[int]:
    """The last cell of each band, from `[2, 5]`, `["1-2", "3-5"]` or `{ basic = 2, middle = 5 }`.

    A band that ends where the one before it does, or at 0, is one that the weapon lacks.
    """
    if isinstance(value, dict):
        named = table(dict.fromkeys(_BANDS, _span))(value)
        value = [named.get(band, 0) for band in _BANDS]
    lasts = [0]
    for *first, last in listing(_span, len(_BANDS))(value):
        if last or first:
            start = max(1, first[0]) if first else lasts[-1] + 1
            if start != lasts[-1] + 1 or last < lasts[-1] + len(first):
                raise flaw("band_order")
        lasts.append(last or lasts[-1])
    return lasts[1 : lasts.index(lasts[-1]) + 1]


def _span(value: object) -> list[int]:
    ends = re.split(r"[-~]", _short(value)) if isinstance(value, str) else value
    span: list[int] = listing(lambda end: whole(end, 0, limits.MAP_SIDE), 2, 1)(ends)
    return span
