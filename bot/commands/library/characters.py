"""Each user's saved characters, which they can bring into any battle."""

import re
from collections import Counter
from functools import partial

import msgspec

from bot.commands import completion
from bot.commands.registry import Param, command
from bot.formats import catalog, fields, shipped
from bot.formats.exporting import sheet_of
from bot.formats.pictures import is_picture, portrait
from bot.formats.sheet import unit_name
from bot.formats.shipped import required_template
from bot.formats.units import build_unit
from bot.formats.values import Fields
from bot.formats.vocabulary import name_of
from bot.language.accounting import nothing_more
from bot.language.keywords import keyword
from bot.language.quoting import unquoted, words_of
from bot.language.text import fold
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, Part, said
from bot.model.store import Write
from bot.referee import replacing, shelves
from bot.referee.growing import grown_sheets
from bot.referee.saved import keep, leading_character
from bot.referee.sheets import read_fields, read_sheet_line, rules_here
from bot.referee.uploads import image_writes, in_line, is_pasted, note_lines, read_upload
from engine.refusal import Refusal
from engine.views import gm_view

_ACTIONS = ("new", "edit", "remove", "import", "portrait", "list", "take_up")
_OF_ONE_BATTLE = frozenset(
    {"at", "facing", "player", "hidden", "initiative", "riding", "owner", "forced", "current_hp"}
)
_PASTED = ("{", "[", "```")
_FORM_LINE = re.compile(r"^(?:more=|\w+=\s*$)", re.MULTILINE)


@command(
    "char",
    "anyone",
    Param(
        "char_action",
        required=False,
        complete=completion.worded(*(f"keyword.shown.char_{action}" for action in _ACTIONS)),
    ),
    Param("name", required=False, complete=shelves.offering_shelf("character"), quoted=True),
    Param("fields", required=False),
    Param("file", required=False, kind="file"),
)
async def char(call: Call) -> Outcome:
    """The action can be left out: a line makes or edits, a picture or a file is what it is."""
    first, *rest = call.args.split(maxsplit=1) or [""]
    action = keyword(first, *_ACTIONS, "form")
    text = "".join(rest) if action else call.args
    files = call.message.files
    if action == "form":
        return await _write(call, *read_fields(call, _FORM_LINE.sub("", text)))
    if files and action in ("remove", "list", "take_up"):
        raise Refusal("not_understood", "no_file", names=[files[0].name])
    if action in ("remove", "take_up"):
        return await (_remove if action == "remove" else _take_up)(call, unquoted(text))
    if action == "import" or (files and not is_picture(files[0].data)) or text.startswith(_PASTED):
        return await _import(call, text)
    if files and not text:
        raise Refusal("not_understood", "char_needs_name", prefix=call.prefix)
    if action == "list" or not text:
        nothing_more(text)
        return await _roster(call)
    saved, rest_of_line = await leading_character(call, text)
    if saved is None and action in ("edit", "portrait"):
        raise await _unknown(call, unquoted(words_of(text)[0]))
    if saved and not rest_of_line and not files:
        return _sheet(call, saved)
    line = await read_sheet_line(call, rest_of_line, named=saved is not None)
    if saved and action == "new":
        raise Refusal("not_now", "character_exists", name=saved["name"], prefix=call.prefix)
    return await _write(call, line.sheet, line.note, saved)


async def _unknown(call: Call, name: str) -> Refusal:
    names = await shelves.names_on(call, "character")
    return Refusal("unknown_unit", "no_such_character", name=name[:32], names=names[:30] or ["-"])


async def _write(call: Call, given: Fields, note: str, old: Fields | None = None) -> Outcome:
    """A template's figures are written out, so that the character works under any ruleset."""
    if lost := [name_of(key, call.words.lang) for key in given if key in _OF_ONE_BATTLE]:
        raise Refusal("not_understood", "of_one_battle", fields=lost)
    meant_as_new = old is None and keyword(call.args.split()[0], "new", "form")
    if old is None and "name" in given:
        old = await shelves.saved_character(call, given["name"])
    base = dict(old or {})
    if "template" in given:
        rules, lang = rules_here(call), call.words.lang
        template = required_template(given["template"], rules, lang, given.get("level"))
        base |= template | {"name": base.get("name", template["name"])}
    sheet = _portable(fields.sheet_over(base, given))
    if "name" not in sheet:
        raise Refusal("not_understood", "char_needs_name", prefix=call.prefix)
    sheet["name"] = unit_name(sheet["name"])
    writes: list[Write] = []
    if call.message.files:
        shrink = partial(portrait, call.message.files[0].data)
        sheet["portrait"], picture = await in_line(call, shrink)
        writes += image_writes({sheet["portrait"]: picture})
    if old and fold(old["name"]) != fold(sheet["name"]):
        if await shelves.stored_name(call, "character", sheet["name"]):
            raise Refusal("not_understood", "name_taken", name=sheet["name"])
        writes.append(shelves.removal(call, "character", await _stored(call, old["name"])))
    outcome = _sheet(call, sheet, Note("char.saved", name=sheet["name"]), note)
    overwrites = old and (meant_as_new or "template" in given)
    if overwrites and (question := await _asking_first(call, [sheet])):
        return question
    return outcome.but(writes=(*writes, *await keep(call, [sheet])))


async def _asking_first(call: Call, sheets: list[Fields]) -> Outcome | None:
    """The question, if any of these would change a saved character and it has yet to be asked."""
    lost = []
    for sheet in () if call.confirmed else sheets:
        old = await shelves.take(call, "character", sheet["name"])
        if old is not None and old != msgspec.json.encode(sheet):
            lost.append(sheet["name"])
    return replacing.ask(call, Note("replace.characters", names=lost[:30])) if lost else None


def _portable(sheet: Fields) -> Fields:
    return {k: v for k, v in sheet.items() if k not in _OF_ONE_BATTLE and k != "template"}


async def _import(call: Call, text: str) -> Outcome:
    if not call.message.files and not is_pasted(text):
        raise Refusal("not_understood", "char_needs_file", prefix=call.prefix)
    if call.message.files:
        nothing_more(text)
    imported = await read_upload(call, text, as_characters=True)
    if imported.kind == "bestiary":
        raise Refusal("bad_file", "monsters_by_load", prefix=call.prefix)
    battle, found = imported.battle, imported.sheets
    if battle and not found:
        found = tuple(sheet_of(battle, unit) for unit in battle.units)
    sheets = [_portable(_template_under(call, sheet) | sheet) for sheet in found]
    if not sheets:
        raise Refusal("bad_file", "no_characters")
    names = [sheet["name"] for sheet in sheets]
    counts = Counter(map(fold, names))
    if twice := next((name for name in names if counts[fold(name)] > 1), None):
        raise Refusal("bad_file", "character_twice", name=twice)
    if question := await _asking_first(call, sheets):
        return question
    heading = Note("char.imported", names=names, prefix=call.prefix)
    writes = (*image_writes(imported.images), *await keep(call, sheets))
    return said(heading, *note_lines(call, imported)).but(writes=writes)


async def _take_up(call: Call, name: str) -> Outcome:
    sheets, secret = await grown_sheets(call, name)
    note = Note("party.taken_up", names=[sheet["name"] for sheet in sheets])
    outcome = said(note, to="sender" if secret else "table")
    return outcome.but(writes=await keep(call, [_portable(sheet) for sheet in sheets]))


def _template_under(call: Call, sheet: Fields) -> Fields:
    name, level = sheet.get("template", ""), sheet.get("level")
    return shipped.template(name, rules_here(call), call.words.lang, level) or {}


async def _stored(call: Call, name: str) -> str:
    if (stored := await shelves.stored_name(call, "character", name)) is None:
        raise await _unknown(call, name)
    return stored


async def _remove(call: Call, name: str) -> Outcome:
    stored = await _stored(call, name)
    outcome = said(Note("char.deleted", name=stored))
    return outcome.but(writes=(shelves.removal(call, "character", stored),))


async def _roster(call: Call) -> Outcome:
    names = await shelves.names_on(call, "character")
    listed = Note("char.list", names=names) if names else Note("char.none")
    return said(listed, Note("char.how", prefix=call.prefix), shows.Roster(names))


def _sheet(call: Call, sheet: Fields, *heading: Part) -> Outcome:
    """Building the unit also checks the sheet."""
    rules, lang = rules_here(call), call.words.lang
    unit = build_unit(sheet, rules, lang)
    alone = gm_view(catalog.arena(shipped.DEFAULT_ARENA, lang, rules)).changed(units=(unit,))
    join = Note("char.to_join", name=unit.name, prefix=call.prefix)
    return said(*heading, shows.Character(alone), join)
