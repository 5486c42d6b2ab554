"""An effect as the GM gives it, with what a game system of ability scores adds to its words."""

import re

from msgspec import convert
from msgspec.structs import asdict, replace

from bot.formats import spellbook
from bot.formats.vocabulary import find
from bot.language.asides import aside_in, not_a_name
from bot.language.effects import read_effect
from bot.language.keywords import keyword
from bot.language.names import match_units
from bot.language.quoting import unquoted
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Note
from engine.scores import ABILITIES
from engine.systems.registry import system_of
from engine.terms import EXHAUSTION
from engine.unit import Effect
from engine.views import gm_view


def with_terms(call: Call, text: str) -> tuple[Effect, list[Note]]:
    """`frightened by Dragon 10 turns save ends wis 13`, with notes of what it will not do."""
    profile = system_of(call.battle.rules).profile
    effect = _read(call, text)
    _check_name(call, effect)
    effect, notes = replace(effect, name=unquoted(effect.name) or effect.name), list[Note]()
    if profile.reads_stat_blocks and _is_a_label(effect) and (key := spellbook.key_of(effect.name)):
        effect, notes = _as_the_spell(effect, key)
    if profile.fights and _is_a_label(effect):
        notes.append(Note("sheet.only_a_label", name=effect.name))
    if not profile.fights and (effect.turns or effect.tick):
        notes.append(Note("sheet.never_counts_down"))
    return effect, notes


def _read(call: Call, text: str) -> Effect:
    profile = system_of(call.battle.rules).profile
    if not profile.has_abilities:
        return read_effect(text, profile.round_seconds)
    if level := next((status for status in EXHAUSTION if find(text, [status])), None):
        return Effect(name=text, statuses=(level,))
    words = text.split()
    save, source = _take_save(words), _take_source(call, words)
    effect = read_effect(" ".join(words), profile.round_seconds)
    return replace(effect, save_ends=save, source=source)


def _is_a_label(effect: Effect) -> bool:
    return replace(effect, turns=None, save_ends=None, source=None) == Effect(name=effect.name)


def _check_name(call: Call, effect: Effect) -> None:
    """A label may say when it ends, since it does nothing meanwhile. None names a second bearer."""
    if not _is_a_label(effect) and (aside := aside_in(effect.name, "condition", "ending")):
        raise not_a_name(aside)
    for unit in call.battle.units:
        name = re.escape(fold(unit.name))
        also = rf"^{name}(?:$|[ にと])|(?:^|[ ,、]){name}(?:に?も| too| as well)$"
        if re.search(also, fold(effect.name)):
            raise not_a_name(unit.name)


def _as_the_spell(given: Effect, key: str) -> tuple[Effect, list[Note]]:
    """What was typed outweighs the book. With no caster there is no DC to save against."""
    fields = spellbook.effect_of(key)
    ways_out = [fields.pop(way) for way in ("save_ends", "escape") if way in fields]
    typed = {name: value for name, value in asdict(given).items() if value}
    note = [Note("sheet.save_by_hand", name=given.name)] if ways_out and not given.save_ends else []
    return convert(fields | typed, Effect), note


def _take_save(words: list[str]) -> str | None:
    for start, word in enumerate(words):
        at = start + 1 + (words[start + 1 : start + 2] == ["ends"])
        if keyword(word, "save_ends") and len(words) > at + 1:
            ability, dc = find(words[at], ABILITIES), words[at + 1]
            if ability and dc.isdecimal() and len(dc) <= 2:
                del words[start : at + 2]
                return f"{ability} {int(dc)}"
    return None


def _take_source(call: Call, words: list[str]) -> str | None:
    for start in (place for place, word in enumerate(words) if keyword(word, "caused_by")):
        for end in range(min(len(words), start + 6), start + 1, -1):
            units = match_units(" ".join(words[start + 1 : end]), gm_view(call.battle))
            if len(units) == 1:
                del words[start:end]
                return units[0].name
    return None
