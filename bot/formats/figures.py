"""Whether another game's figure means anything under a ruleset, and what."""

import re

from bot.formats.leftovers import Entry
from bot.formats.problems import flaw, quoted
from bot.formats.sheet import SHEET
from bot.formats.text import fold, narrow
from bot.formats.values import Fields, whole
from engine.rules import Ruleset
from engine.systems.registry import system_of

_LOW_ROLL = 20
_ARMOUR_CLASS = ("ac", "armorclass", "armourclass")
_REMARK = re.compile(
    r"([+-]?[0-9]+(?: ?/ ?[0-9]+)?%?) ?"
    r"(?:[(\[].*|点|[,;] ?[^\W\d]{2}.*|(?<= )[^\W\d]{2}[^0-9]*(?:\(.*)?)"
)
_AVERAGE = re.compile(r"[0-9]*[dD][0-9][0-9 +-]*\(([0-9]+)\)")
_MORE_SPEEDS = re.compile(r"[(/;]|, ")


def leading_figure(key: str, text: str) -> str:
    """Of a stat block's `19 (3d8+6)`, `+4 to hit` or `30 ft., fly 60 ft.`. Else the text itself."""
    plain = narrow(text[:200])
    if key == "move":
        first, *rest = _MORE_SPEEDS.split(plain)
        return first.strip() if rest and first else text
    match = _REMARK.fullmatch(plain) or _AVERAGE.fullmatch(plain)
    return match[1] if match else text


def is_armour_class(label: str) -> bool:
    return fold(label) in _ARMOUR_CLASS


def hit_points(most: str, current: str) -> Fields:
    # HP of 0 out of 0 is a sheet that has not been filled in.
    full = whole(most or current, low=1)
    left = max(0, whole(current)) if current else full
    return {"hp": left} if left >= full else {"hp": full, "current_hp": left}


def figure(key: str, entry: Entry, rules: Ruleset, *, rolls_low: bool = False) -> int:
    """`rolls_low` says that the sheet's hit was a bonus, so that a low defence is one too."""
    if key == "extra_hp" and entry.pool and not entry.current:
        raise flaw("empty_pool")
    # A turn starts with all its AP.
    text = (entry.value or entry.current) if key == "ap" else entry.held
    amount: int = SHEET[key](text)
    profile = system_of(rules).profile
    # A hit of 5 is a bonus in some game, and one of 70 a percentage.
    if (bounds := profile.plausible.get(key)) is None:
        return amount
    (low, high), plain = bounds, narrow(text)
    percent = plain.endswith("%") or narrow(entry.unit) == "%"
    if profile.rates_in_percent and key != "ap":
        low = _LOW_ROLL + 1 if rolls_low else low
        foreign = plain[0] in "+-" or is_armour_class(entry.label)
        if not percent and (foreign or 0 < amount < low or (key == "hit" and not amount)):
            raise flaw("not_percent", text=quoted(text))
    elif percent or not (low <= amount <= high or (key == "air_attack" and not amount)):
        raise flaw("not_plausible", text=quoted(text), low=low, high=high)
    return amount
