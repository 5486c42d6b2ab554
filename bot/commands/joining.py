"""Bringing units into a battle: a player's own, and the GM's."""

import re
from collections.abc import Iterator
from itertools import count

from bot.commands import completion
from bot.commands.audience import display_names, leading_unit, named_user
from bot.commands.call import Call, Outcome
from bot.commands.keywords import keyword
from bot.commands.registry import Param, command
from bot.commands.stage import Stage
from bot.formats import catalog
from bot.formats.fields import parse_fields
from bot.formats.units import add_sheets
from bot.formats.values import Fields
from bot.language.names import is_reserved, read_cell
from bot.language.text import fold
from engine import limits
from engine.battle import Battle
from engine.board.cell import column_name
from engine.corrections import admit
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import public_view

PLAYERS_TEAM = "blue"
ENEMIES_TEAM = "red"
_COPIES = re.compile(r"(?:^|\s|(?<=[^\x00-\x7f]))[xｘXＸ×*＊]\s?(\d{1,4})(?=\s|$)|\s?(\d{1,4})体")
_LETTERS = 26
_GM_FIELDS = ("hidden", "player", "initiative", "forced", "riding", "owner")


def _template_names(call: Call) -> list[str]:
    return catalog.templates(catalog.base_of(call.battle.rules).name, call.words.lang)


_TEMPLATES = completion.offering(_template_names)
_UNCLAIMED = completion.offering(
    lambda call: (unit for unit in public_view(call.battle).units if not unit.player)
)
_FIELDS = Param("fields", required=False)


@command(
    "join",
    "anyone",
    Param("name", required=False),
    Param("template", required=False, complete=_TEMPLATES),
    _FIELDS,
)
async def join(call: Call) -> Outcome:
    battle, sheet = call.battle, read_sheet_line(call, call.args)
    if not call.is_gm and (fields := [key for key in _GM_FIELDS if key in sheet]):
        raise Refusal("not_allowed", "gm_fields", fields=fields)
    defaults = {"team": players_team(battle), "template": _template_names(call)[0]}
    sheet = defaults | {"player": call.user} | sheet
    if "name" not in sheet:
        own = (call.message.user_name or call.user)[: limits.NAME_LENGTH - 2].strip()
        base = _template_name(call, sheet) if not own or is_reserved(own) else own
        sheet["name"] = next(_free_names(battle, base, plain=True))
    stage = Stage.of(call)
    (unit,) = bring_in(stage, [sheet])
    stage.tell(call.words("join.yours", unit=unit, user=call.message.user_name or call.user), unit)
    return await stage.close()


@command(
    "spawn",
    "gm",
    Param("template", complete=_TEMPLATES),
    Param("count", required=False, lead="x"),
    Param("cell", required=False),
    _FIELDS,
)
async def spawn(call: Call) -> Outcome:
    match = _COPIES.search(call.args)
    copies = int(match[1] or match[2]) if match else 1
    if not 1 <= copies <= limits.UNITS - len(call.battle.units):
        raise Refusal("too_big", "too_many_units", limit=limits.UNITS)
    sheet = read_sheet_line(call, _COPIES.sub(" ", call.args, count=1))
    if "name" not in sheet and "template" not in sheet:
        raise Refusal(
            "not_understood", "spawn_what", prefix=call.prefix, names=_template_names(call)
        )
    sheet = {"team": _npc_team(call, sheet)} | sheet
    base = sheet.get("name") or _template_name(call, sheet)
    names = _free_names(call.battle, base, plain=copies == 1, hidden=bool(sheet.get("hidden")))
    if copies == 1 and "name" in sheet and sheet.get("hidden"):
        names = iter([base])
    stage = Stage.of(call)
    units = bring_in(stage, [sheet | {"name": next(names)} for _ in range(copies)])
    if "template" not in sheet:
        stage.tell(call.words("join.no_template", name=base), units[0])
    return await stage.close()


def bring_in(stage: Stage, sheets: list[Fields]) -> list[Unit]:
    """Of several that ask for one cell, the first gets it and the rest gather round."""
    play = stage.play
    added: list[Unit] = []
    for sheet in sheets:
        if is_reserved(sheet["name"]):
            raise Refusal("not_understood", "reserved_name", name=sheet["name"])
        near = read_cell(sheet["at"]) if "at" in sheet else None
        crowded = near and (added or _hidden_at(play.battle, sheet))
        free = {key: value for key, value in sheet.items() if key != "at" or not crowded}
        grown = add_sheets(play.battle, [free], stage.words.lang)
        added.append(admit(play, grown, near if crowded else None))
    return added


def _hidden_at(battle: Battle, sheet: Fields) -> bool:
    """A refusal would name whoever is hiding there."""
    return any(unit.hidden and unit.at == read_cell(sheet["at"]) for unit in battle.units)


def read_sheet_line(call: Call, text: str) -> Fields:
    """A name, a template, a cell and `hidden` in any order, and then fields such as `hp=30`."""
    words = text.split()
    first_field = next((i for i, word in enumerate(words) if _is_field(word)), len(words))
    sheet: Fields = {}
    name: list[str] = []
    for word in _phrases(call, words[:first_field]):
        if "template" not in sheet and catalog.template(word, call.battle.rules, call.words.lang):
            sheet["template"] = word
        elif (name or sheet) and (cell := read_cell(word)):
            sheet["at"] = str(cell)
        elif keyword(word, "hidden"):
            sheet["hidden"] = True
        elif team := keyword(word, PLAYERS_TEAM, ENEMIES_TEAM) if name or sheet else None:
            sheet["team"] = team
        else:
            name.append(word)
    fields = parse_fields(" ".join(words[first_field:])) if words[first_field:] else {}
    return sheet | ({"name": " ".join(name)} if name else {}) | fields


def _phrases(call: Call, words: list[str]) -> Iterator[str]:
    """The words, with a template of two or three kept whole."""
    rules, lang = call.battle.rules, call.words.lang
    while words:
        size = next((n for n in (3, 2) if catalog.template(" ".join(words[:n]), rules, lang)), 1)
        yield " ".join(words[:size])
        words = words[size:]


def _is_field(word: str) -> bool:
    """`hp=30` is one even if misspelt, and `HP30` or `命中70` only if it reads as one."""
    if not {"=", ":"}.isdisjoint(fold(word)):
        return True
    try:
        return any(map(str.isdigit, word)) and bool(parse_fields(word).keys() - {"name", "at"})
    except Refusal:
        return False


def _template_name(call: Call, sheet: Fields) -> str:
    template = catalog.template(sheet["template"], call.battle.rules, call.words.lang)
    return str(template["name"] if template else sheet["template"])


def _free_names(battle: Battle, base: str, *, plain: bool, hidden: bool = False) -> Iterator[str]:
    """ゴブリン, or ゴブリンA, B, C. Hidden ones count down from Z, leaving no telling gap."""
    taken = {fold(unit.name) for unit in battle.units}
    seen = {fold(unit.name) for unit in battle.units if not unit.hidden}
    space = " " if base.isascii() else ""
    lettered = any(fold(f"{base}{space}{column_name(n)}") in seen for n in range(_LETTERS))
    if plain and not lettered and not hidden and fold(base) not in taken:
        yield base
    for n in count():
        letter = column_name(_LETTERS - 1 - n if hidden and n < _LETTERS else n)
        name = f"{base[: limits.NAME_LENGTH - 3]}{space}{letter}"
        if fold(name) not in taken:
            yield name


def players_team(battle: Battle) -> str:
    played = (unit.team for unit in battle.units if unit.player and unit.team and not unit.hidden)
    return next(played, PLAYERS_TEAM)


def _npc_team(call: Call, sheet: Fields) -> str:
    """A mount is for the players. Anything else opposes them."""
    battle, friends = call.battle, players_team(call.battle)
    template = catalog.template(sheet.get("template", ""), battle.rules, call.words.lang) or {}
    if "mount" in template.get("tags", ()):
        return friends
    foes = (u.team for u in battle.units if u.team and not battle.allied(u.team, friends))
    return next(foes, ENEMIES_TEAM if friends != ENEMIES_TEAM else PLAYERS_TEAM)


@command(
    "claim",
    "anyone",
    Param("unit", required=False, complete=_UNCLAIMED),
    Param("user", required=False, kind="user"),
)
async def claim(call: Call) -> Outcome:
    """Takes a unit that nobody plays. The GM can give any unit to anyone."""
    unit, rest = leading_unit(call) if call.args else (_first_unclaimed(call), "")
    if not call.is_gm and (rest or unit.player not in (None, call.user)):
        raise Refusal("not_allowed", "claim_needs_gm", unit=unit)
    user = named_user(call, rest) if rest else call.user
    stage = Stage.of(call)
    stage.play.update(unit.id, player=user)
    names = {call.user: call.message.user_name or call.user} | call.message.mentions
    name = names.get(user) or display_names(call.session, [user])[0]
    stage.tell(call.words("join.yours", unit=unit, user=name), unit)
    return await stage.close()


def _first_unclaimed(call: Call) -> Unit:
    view = public_view(call.battle)
    free = [unit for unit in view.standing if not unit.player and "mount" not in unit.tags]
    if not free:
        raise Refusal("not_now", "all_claimed", prefix=call.prefix)
    return min(free, key=lambda unit: unit.team != players_team(view))
