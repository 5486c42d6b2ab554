"""A user's saved characters, whose sheets stand in for a unit's where no battle is open."""

import msgspec

from bot.formats.units import build_unit
from bot.formats.values import Fields
from bot.language.quoting import unquoted, words_of
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Outcome, Part, said
from bot.model.store import Write
from bot.referee import shelves
from bot.referee.sheets import rules_here
from engine.refusal import Refusal
from engine.unit import Unit

_OFFERED = 25


async def leading_character(call: Call, text: str) -> tuple[Fields | None, str]:
    words = words_of(text)
    names = {fold(name) for name in await shelves.names_on(call, "character")}
    for count in range(min(len(words), 8), 0, -1):
        if fold(name := unquoted(" ".join(words[:count]))) in names:
            return await shelves.saved_character(call, name), _after(text, words[:count])
    return None, text


def _after(text: str, words: list[str]) -> str:
    """The rest keeps its lines."""
    for word in words:
        text = text.partition(word)[2]
    return text.strip()


async def keep(call: Call, sheets: list[Fields]) -> tuple[Write, ...]:
    items: dict[str, tuple[object, set[str]]] = {
        sheet["name"]: (sheet, set(filter(None, [sheet.get("portrait")]))) for sheet in sheets
    }
    return await shelves.put(call, "character", items)


async def saved_units(call: Call, text: str = "") -> tuple[list[Unit], str]:
    """The character whose name leads the text, or else all the speaker's, and the rest."""
    named, rest = await leading_character(call, text)
    names = [] if named else (await shelves.names_on(call, "character"))[:_OFFERED]
    sheets = [named, *[await shelves.saved_character(call, name) for name in names]]
    if not any(sheets):
        raise Refusal("no_battle", "no_sheet_at_all", prefix=call.prefix)
    return [build_unit(sheet, rules_here(call), call.words.lang) for sheet in sheets if sheet], rest


async def saved_with(call: Call, unit: Unit, fields: tuple[str, ...], *told: Part) -> Outcome:
    """Writes these fields of the unit to the character that it was built from."""
    sheet = await shelves.saved_character(call, unit.name) or {}
    sheet |= {field: msgspec.to_builtins(getattr(unit, field)) for field in fields}
    return said(*told).but(writes=await keep(call, [sheet]))
