"""The sheets that the words of `join` and `spawn` ask for."""

from bot.formats import shipped
from bot.formats.values import Fields
from bot.language.asides import take_secrecy
from bot.language.places import read_cell
from bot.language.text import fold
from bot.model.call import Call
from bot.model.outcome import Note, Part
from bot.referee import bestiary
from bot.referee.arrivals import check_count, free_names, npc_team
from bot.referee.sheets import read_sheet_line, template_names, with_saved
from bot.referee.sides import team_meant
from bot.words import LANGS
from engine.fog import is_in_sight
from engine.refusal import Refusal


async def spawned_sheets(call: Call) -> tuple[list[Fields], list[Part]]:
    """A sheet for each unit, and notes of what was guessed. Any past the last cell gather there."""
    secret, text = take_secrecy(call.args)
    line = await read_sheet_line(call, text, several=True)
    copies = line.count or len(line.cells) or 1
    check_count(call.battle, copies)
    if not line.sheet.get("name") and not line.sheet.get("template"):
        raise Refusal(
            "not_understood", "spawn_what", prefix=call.prefix, names=template_names(call)
        )
    sheet, saved = await with_saved(call, line.sheet | ({"hidden": True} if secret else {}))
    sheet = {"team": npc_team(call.battle, sheet)} | sheet
    sheet["team"] = team_meant(call.battle, sheet["team"])
    uploaded = "template" in sheet and bestiary.is_in_play(call)
    monster = await bestiary.monster(call, sheet["template"]) if uploaded else None
    base = sheet.get("name") or (monster["name"] if monster else template_name(call, sheet))
    hidden, cells = bool(sheet.get("hidden")), filter(None, map(read_cell, line.cells))
    fogged = bool(line.cells) and not any(is_in_sight(call.battle, cell) for cell in cells)
    names = free_names(call.battle, base, plain=copies == 1, hidden=hidden, fogged=fogged)
    if copies == 1 and "name" in sheet and sheet.get("hidden"):
        names = iter([base])
    sheets = [sheet | {"name": next(names)} for _ in range(copies)]
    sheets = [bestiary.under(each, monster) for each in sheets] if monster else sheets
    for number, each in enumerate(sheets if line.cells else ()):
        each["at"] = line.cells[min(number, len(line.cells) - 1)]
    plain = "template" not in sheet and not saved
    return sheets, [line.note, Note("join.no_template", name=base) if plain else ""]


def template_name(call: Call, sheet: Fields) -> str:
    """In the language that it was typed in."""
    typed = sheet["template"]
    found = (shipped.template(typed, call.battle.rules, lang) for lang in (call.words.lang, *LANGS))
    names = [str(template["name"]) for template in found if template] or [typed]
    return next((name for name in names if fold(name) == fold(typed)), names[0])
