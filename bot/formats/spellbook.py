"""The spells under assets/spells, made into weapons with their caster's figures."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from bot.formats import gear
from bot.formats.documents import Document, localised
from bot.formats.problems import excess
from bot.formats.shipped import documents
from bot.formats.text import fold
from bot.formats.values import Fields, whole
from bot.formats.vocabulary import unknown
from bot.words import LANGS, Lang
from engine import limits
from engine.counters import slot_level
from engine.scores import proficiency

BASE_DC = 8
_OF_THE_BOOK = ("also", "slot", "dice", "darts", "more_targets", "attack", "by_hand")
_CANTRIP_STEPS = (5, 11, 17)


class Caster(NamedTuple):
    level: int
    modifier: int
    dc: int
    hit: int

    @classmethod
    def of(cls, level: int, score: int) -> "Caster":
        modifier = (score - 10) // 2
        hit = proficiency(level) + modifier
        return cls(level, modifier, BASE_DC + hit, hit)


def _book() -> Mapping[str, Document]:
    return {key: spell for file in documents("spells").values() for key, spell in file.items()}


@cache
def _keys() -> dict[str, str]:
    return {fold(name): key for key in _book() for name in names_of(key)}


def names_of(key: str) -> list[str]:
    spell = _book()[key]
    return [*(spell["name"][lang] for lang in LANGS), *spell.get("also", ())]


def names(lang: Lang) -> list[str]:
    return [spell["name"][lang] for spell in _book().values()]


def key_of(name: str) -> str | None:
    return _keys().get(fold(name))


def required_key(name: str) -> str:
    if key := key_of(name):
        return key
    written = {fold(text): text for key in _book() for text in names_of(key)}
    raise unknown("unknown_spell", name, written, ())


def weapon(key: str, caster: Caster, lang: Lang, slot: int | None = None) -> Fields:
    """Cast from `slot`, or else from one of its own level."""
    spell = localised(_book()[key], lang)
    slot = max(slot or 0, spell["slot"]) if spell["slot"] else 0
    more = slot - spell["slot"] if slot else sum(caster.level >= n for n in _CANTRIP_STEPS)
    made: Fields = {"kind": "magic", "damage": "0"}
    made |= {name: value for name, value in spell.items() if name not in _OF_THE_BOOK}
    dice, modifier = spell.get("dice", 1) + more, f"{caster.modifier:+}" if caster.modifier else ""
    made["damage"] = made["damage"].format(n=dice, mod=modifier)
    made |= {"cost": {f"slot{slot}": 1}} if slot else {}
    made |= {"hit": caster.hit} if spell.get("attack") else {}
    made |= {"rays": spell["darts"] + more} if "darts" in spell else {}
    made |= {"hp_pool": spell["hp_pool"].format(n=dice + more)} if "hp_pool" in spell else {}
    made |= {"targets": spell.get("targets", 1) + more} if "more_targets" in spell else {}
    made |= {"upcast": gain} if slot and (gain := _gain(spell)) else {}
    if "save" in spell:
        made["save"] = spell["save"].format(dc=caster.dc)
    if "effect" in spell:
        made["effect"] = {"name": spell["name"]} | spell["effect"]
        for way_out in spell["effect"].keys() & {"save_ends", "escape"}:
            made["effect"][way_out] = spell["effect"][way_out].format(dc=caster.dc)
    return made


def _gain(spell: Document) -> str | None:
    """What one more level of slot adds."""
    if "darts" in spell or "more_targets" in spell:
        return "rays" if "darts" in spell else "targets"
    die = re.match("{n}(D[0-9]+)", spell.get("hp_pool") or spell.get("damage", ""))
    return f"{2 if 'hp_pool' in spell else 1}{die[1]}" if die else None


def effect_of(key: str) -> Fields:
    """What it leaves on its target, with the caster's DC still to be filled in."""
    return dict(_book()[key].get("effect", {}))


def by_hand(key: str, lang: Lang) -> list[str]:
    """What of a spell is left to the table, as a note for the sheet."""
    spell = localised(_book()[key], lang)
    return [f"{spell['name']}: {spell['by_hand']}"] if "by_hand" in spell else []


def learnt(sheet: Fields, spells: list[str], lang: Lang) -> Fields:
    """The sheet's `weapons` and `traits` with these spells added, or brought up to date.

    Each is cast from the lowest slot of the sheet's that will hold it, as a warlock's must be.
    """
    keys, caster = list(dict.fromkeys(map(required_key, spells))), _caster_of(sheet)
    slots = sorted(filter(None, map(slot_level, sheet.get("counters", {}))))
    weapons = [one for one in sheet.get("weapons", ()) if key_of(one["name"]) not in keys]
    for key in keys:
        slot = next((level for level in slots if level >= _book()[key]["slot"]), None)
        weapons += gear.weapons([weapon(key, caster, lang, slot)])
    if len(weapons) > limits.WEAPONS:
        raise excess("too_many", count=len(weapons), limit=limits.WEAPONS)
    notes = [*sheet.get("traits", ()), *(note for key in keys for note in by_hand(key, lang))]
    return {"weapons": weapons, "traits": list(dict.fromkeys(notes))}


def _caster_of(sheet: Fields) -> Caster:
    """The best of its mental abilities casts, unless the param `spell_dc` says otherwise."""
    scores = sheet.get("abilities", {})
    best = max(scores.get(ability, 10) for ability in ("int", "wis", "cha"))
    caster = Caster.of(sheet.get("level", 1), best)
    if (written := sheet.get("params", {}).get("spell_dc")) is None:
        return caster
    return caster._replace(dc=whole(written, 1, 99), hit=whole(written) - BASE_DC)
