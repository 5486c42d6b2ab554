"""Counters, params, palettes and ticks, as files and chat give them."""

import re
from collections.abc import Callable
from typing import Any

from bot.formats import measures
from bot.formats.problems import excess, flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import (
    Fields,
    Reader,
    is_nothing,
    items_of,
    label,
    listing,
    mapping,
    optional,
    table,
    whole,
)
from engine import limits
from engine import params as references
from engine.counters import folded
from engine.refusal import Refusal
from engine.unit import Counter

_SIGNS = re.compile(r"[{}=:]")
_SPACED_PAIR = re.compile(r"([^=:]+?) ?[=:] ?(.+)|([^\s]+) (.+)|([^-+0-9]+)([-+0-9].*)")
_GROUPED = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![^\s,;/、])")
_BETWEEN_PAIRS = re.compile(r"(?<=[0-9}]) (?=[^-+*/0-9( ])")


def _count(value: object) -> int:
    return whole(value, low=0)


def param_name(value: object) -> str:
    name = label(value)
    if _SIGNS.search(narrow(name)):
        raise flaw("sheet_name", text=quoted(name))
    return name


def counter_name(value: object) -> str:
    name = param_name(value)
    if folded(name) == "hp":
        raise flaw("counter_is_hp")
    return name


def counter(value: object) -> Fields:
    """`10` is full, `45/60` is current and maximum, and `5/-` has no maximum."""
    if not isinstance(value, dict):
        now, slash, most = (
            narrow(value).partition("/") if isinstance(value, str) else (value, "", "")
        )
        value = {"now": now, "most": most if slash else now}
    found: Fields = table({"now": _count, "most": optional(_count)}, "now")(value)
    if found.get("most") is not None and found["now"] > found["most"]:
        raise flaw("counter_above_maximum", now=found["now"], most=found["most"])
    return found


def written_counter(one: Counter) -> int | str:
    if one.now == one.most:
        return one.now
    return f"{one.now}/{'-' if one.most is None else one.most}"


def line(value: object) -> str:
    return label(str(value) if isinstance(value, float) else value, limits.LINE_LENGTH)


def ungrouped(text: str) -> str:
    """Dice cannot read the commas of 1,200."""
    return _GROUPED.sub(lambda figure: figure[0].replace(",", ""), text)


def _param(value: object) -> str:
    text = line(value)
    return ungrouped(text) if _GROUPED.fullmatch(text.lstrip("+-")) else text


def _pairs(value: object) -> object:
    """The table that `MP 10, SAN=45/60` stands for."""
    if not isinstance(value, str):
        return value
    pairs: dict[str, str] = {}
    text = ungrouped(narrow(value[: limits.MESSAGE_LENGTH]))
    for item in items_of(_BETWEEN_PAIRS.sub(",", text)):
        if not (match := _SPACED_PAIR.fullmatch(str(item))):
            raise flaw("not_table", text=quoted(item))
        name, figure = filter(None, match.groups())
        if name in pairs:
            raise flaw("repeated_key", key=quoted(name))
        pairs[name] = figure
    return pairs


def _named(read_name: Callable[[object], str], read: Reader, limit: int) -> Reader:
    def read_table(value: object) -> dict[str, Any]:
        found: dict[str, Any] = mapping(read_name, read, limit)(_pairs(value))
        seen = set()
        for name in found:
            if folded(name) in seen:
                raise flaw("repeated_key", key=quoted(name))
            seen.add(folded(name))
        return found

    return read_table


counters: Reader = _named(counter_name, counter, limits.COUNTERS)


def params(value: object) -> dict[str, str]:
    found: dict[str, str] = _named(param_name, _param, limits.PARAMS)(value)
    try:
        references.check(found)
    except Refusal as refusal:
        raise Refusal("bad_file", refusal.reason, **refusal.facts) from None
    return found


def palette(value: object) -> list[str]:
    """A list, or text with a line each. Commas belong to the lines."""
    if isinstance(value, str) and not is_nothing(value):
        value = [text for text in value.splitlines() if text.strip()]
    if isinstance(value, list) and len(value) > limits.PALETTE:
        raise excess("too_many", count=len(value), limit=limits.PALETTE)
    lines: list[str] = listing(line, limits.PALETTE)(value)
    return lines


def over(old: Fields, new: Fields) -> Fields:
    """A sheet with another's fields. Counters, params and lines are added, and `none` clears."""
    merged = old | new
    for key, read in (("counters", counters), ("params", params)):
        if new.get(key):
            spelt = {folded(name): name for name in old.get(key, {})}
            own = {spelt.get(folded(name), name): value for name, value in new[key].items()}
            merged[key] = read(old.get(key, {}) | own)
    if new.get("palette"):
        kept = old.get("palette", [])
        merged["palette"] = palette([*kept, *(text for text in new["palette"] if text not in kept)])
    return merged


def _ticked_name(value: object) -> str:
    return "hp" if folded(label(value)) == "hp" else counter_name(value)


def _ticked_amount(value: object) -> str:
    dice = measures.dice(value)
    if references.REFERENCE.search(dice):  # A param may be gone by the time that it ticks.
        raise flaw("not_dice", text=quoted(value))
    return dice if dice.startswith(("+", "-")) else f"+{dice}"


tick: Reader = _named(_ticked_name, _ticked_amount, limits.COUNTERS)
