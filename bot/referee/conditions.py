"""An effect as the GM gives it, with what a game system of ability scores adds to its words."""

from msgspec.structs import replace

from bot.formats.vocabulary import find
from bot.language.effects import read_effect
from bot.language.keywords import keyword
from bot.language.names import match_units
from bot.model.call import Call
from engine.scores import ABILITIES
from engine.systems.registry import system_of
from engine.terms import EXHAUSTION
from engine.unit import Effect
from engine.views import gm_view


def with_terms(call: Call, text: str) -> Effect:
    """`frightened by Dragon 10 turns save ends wis 13`, or `exhaustion 2`."""
    if not system_of(call.battle.rules).profile.has_abilities:
        return read_effect(text)
    if level := next((status for status in EXHAUSTION if find(text, [status])), None):
        return Effect(name=text, statuses=(level,))
    words = text.split()
    save, source = _take_save(words), _take_source(call, words)
    return replace(read_effect(" ".join(words)), save_ends=save, source=source)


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
