"""A unit as it is typed in chat: a name, a template and a cell, then fields such as `hp=30`."""

from collections.abc import Iterator

from bot.commands.call import Call
from bot.commands.keywords import keyword
from bot.commands.shelves import saved_character
from bot.formats import catalog
from bot.formats.fields import parse_fields
from bot.formats.values import Fields
from bot.language.names import read_cell
from bot.language.text import fold
from engine.refusal import Refusal
from engine.rules import Ruleset

PLAYERS_TEAM = "blue"
ENEMIES_TEAM = "red"
_WORDS = 200


def rules_here(call: Call) -> Ruleset:
    return call.battle.rules if call.open_session else catalog.ruleset(catalog.DEFAULT_RULESET)


def template_of(call: Call, name: str) -> Fields | None:
    return catalog.template(name, rules_here(call), call.words.lang)


def template_names(call: Call) -> list[str]:
    return catalog.templates(catalog.base_of(rules_here(call)).name, call.words.lang)


def read_sheet_line(call: Call, text: str) -> Fields:
    words = text.split()
    if len(words) > _WORDS:
        raise Refusal("too_big", "long_sheet", limit=_WORDS)
    first_field = next((i for i, word in enumerate(words) if _is_field(word)), len(words))
    lead, rest = words[:first_field], words[first_field:]
    if len(rest) > 1 and _is_stray_cell(*rest[-2:]):
        lead.append(rest.pop())
    sheet: Fields = {}
    name: list[str] = []
    for word in _phrases(call, lead):
        if "template" not in sheet and template_of(call, word):
            sheet["template"] = word
        elif (name or sheet) and (cell := read_cell(word)):
            sheet["at"] = str(cell)
            name = name[:-1] if name and keyword(name[-1], "particle") else name
        elif keyword(word, "hidden"):
            sheet["hidden"] = True
        elif (name or sheet) and (team := keyword(word, PLAYERS_TEAM, ENEMIES_TEAM)):
            sheet["team"] = team
        else:
            name.append(word)
    fields = parse_fields(" ".join(rest)) if rest else {}
    return sheet | ({"name": " ".join(name)} if name else {}) | fields


async def with_saved(call: Call, sheet: Fields) -> tuple[Fields, bool]:
    """The sheet over the sender's saved character of that name, and whether there is one."""
    key = "name" if "name" in sheet else "template"
    saved = await saved_character(call, sheet[key]) if key in sheet else None
    if saved is None or (key == "name" and "template" in sheet):
        return sheet, False
    return saved | {field: value for field, value in sheet.items() if field != key}, True


def _phrases(call: Call, words: list[str]) -> Iterator[str]:
    """The words, with a template of two or three kept whole."""
    while words:
        size = next((n for n in (3, 2) if template_of(call, " ".join(words[:n]))), 1)
        yield " ".join(words[:size])
        words = words[size:]


def _is_stray_cell(before: str, word: str) -> bool:
    """In `hp=30 C4` the cell is no field, though `hp=30 AP4` is one."""
    return before[-1].isdigit() and read_cell(word) is not None and not _is_field(word)


def _is_field(word: str) -> bool:
    """`hp=30` is one even if misspelt, and `HP30` or `命中70` only if it reads as one."""
    if not {"=", ":"}.isdisjoint(fold(word)):
        return True
    try:
        return any(map(str.isdigit, word)) and bool(parse_fields(word).keys() - {"name", "at"})
    except Refusal:
        return False
