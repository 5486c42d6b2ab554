"""A monster's Spellcasting: its slots, and those of its spells that the spellbook has."""

import re
from typing import NamedTuple

from bot.formats import spellbook
from bot.formats.statblocks.prose import ABILITY, tidy
from bot.formats.values import Fields
from bot.words import Lang

_LIST = re.compile(
    r"(?:cantrips \(at will\)|at will|(?P<uses>\d)/day(?: each)?"
    r"|(?P<level>\d)(?:st|nd|rd|th)[- ]level \((?P<slots>\d) [^)]{0,30}\)) ?:"
)
_RAISED = re.compile(r"\(level (\d) version\)")


class Casting(NamedTuple):
    weapons: list[Fields]
    counters: dict[str, int]


def casting_from(text: str, abilities: dict[str, int], lang: Lang) -> Casting:
    text, found = tidy(text).lower(), Casting([], {})
    caster, lists = _caster(text, abilities), list(_LIST.finditer(text))
    for heading, after in zip(lists, [*lists[1:], None], strict=False):
        slot = f"slot{heading['level']}"
        if heading["slots"]:
            found.counters[slot] = int(heading["slots"])
        for item in text[heading.end() : after.start() if after else None].split(","):
            key = spellbook.key_of(re.split(r"[(.]| the \w+ casts", item)[0].strip(" -"))
            if key is None or "self only" in item:
                continue
            raised = _RAISED.search(item)
            weapon = spellbook.weapon(key, caster, lang, int(raised[1]) if raised else None)
            weapon["cost"] = {slot: 1} if heading["slots"] else {}
            if not heading["slots"]:
                weapon.pop("upcast", None)
            if heading["uses"]:
                found.counters[weapon["name"]] = int(heading["uses"])
                weapon["cost"] = {weapon["name"]: 1}
            found.weapons.append(weapon)
    return found


def _caster(text: str, abilities: dict[str, int]) -> spellbook.Caster:
    level, ability = (
        re.search(r"(\d{1,2})\w\w[- ]level spellcaster", text),
        re.search(ABILITY, text),
    )
    score = abilities.get(ability[0][:3] if ability else "cha", 10)
    caster = spellbook.Caster.of(int(level[1]) if level else 1, score)
    if dc := re.search(r"save dc (\d{1,2})", text):
        caster = caster._replace(dc=int(dc[1]), hit=int(dc[1]) - spellbook.BASE_DC)
    if hit := re.search(r"([-+]\d{1,2}) to hit", text):
        caster = caster._replace(hit=int(hit[1]))
    return caster
