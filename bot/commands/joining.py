"""Bringing units into a battle: a player's own, and the GM's."""

import re
from collections.abc import Iterator
from itertools import count

from bot.commands import completion
from bot.commands.audience import display_names, leading_unit, named_user
from bot.commands.call import Call, Outcome
from bot.commands.registry import Param, command
from bot.commands.sheets import (
    ENEMIES_TEAM,
    PLAYERS_TEAM,
    read_sheet_line,
    template_names,
    template_of,
    with_saved,
)
from bot.commands.shelves import offering_shelf
from bot.commands.stage import Stage
from bot.formats import catalog
from bot.formats.units import add_sheets
from bot.formats.values import Fields
from bot.language.names import is_reserved, read_cell
from bot.language.text import fold
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell, column_name
from engine.corrections import admit
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import public_view

_COPIES = re.compile(r"(?:^|\s|(?<=[^\x00-\x7f]))[xｘXＸ×*＊]\s?(\d{1,4})(?=\s|$)|\s?(\d{1,4})体")
_LETTERS = 26
_GM_FIELDS = ("hidden", "player", "initiative", "forced", "riding", "owner")


_TEMPLATES = completion.offering(template_names)
_UNCLAIMED = completion.offering(
    lambda call: (unit for unit in public_view(call.battle).units if not unit.player)
)
_FIELDS = Param("fields", required=False)


@command(
    "join",
    "anyone",
    Param("name", required=False, complete=offering_shelf("character")),
    Param("template", required=False, complete=_TEMPLATES),
    _FIELDS,
)
async def join(call: Call) -> Outcome:
    battle, sheet = call.battle, read_sheet_line(call, call.args)
    if not call.is_gm and (fields := [key for key in _GM_FIELDS if key in sheet]):
        raise Refusal("not_allowed", "gm_fields", fields=fields)
    given_team = {"team": sheet.get("team", players_team(battle))}
    sheet, saved = await with_saved(call, sheet)
    defaults = {} if saved else {"template": template_names(call)[0]}
    sheet = defaults | {"player": call.user} | sheet | given_team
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
    Param("template", complete=offering_shelf("character", _TEMPLATES)),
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
            "not_understood", "spawn_what", prefix=call.prefix, names=template_names(call)
        )
    sheet, saved = await with_saved(call, sheet)
    sheet = {"team": npc_team(call.battle, sheet)} | sheet
    base = sheet.get("name") or _template_name(call, sheet)
    names = _free_names(call.battle, base, plain=copies == 1, hidden=bool(sheet.get("hidden")))
    if copies == 1 and "name" in sheet and sheet.get("hidden"):
        names = iter([base])
    stage = Stage.of(call)
    units = bring_in(stage, [sheet | {"name": next(names)} for _ in range(copies)])
    if "template" not in sheet and not saved:
        stage.tell(call.words("join.no_template", name=base), units[0])
    return await stage.close()


def bring_in(stage: Stage, sheets: list[Fields]) -> list[Unit]:
    """Of several that ask for one cell, the first gets it and the rest gather round."""
    play = stage.play
    added: list[Unit] = []
    asked: set[Cell | None] = set()
    for sheet in sheets:
        if is_reserved(sheet["name"]):
            raise Refusal("not_understood", "reserved_name", name=sheet["name"])
        near = read_cell(sheet["at"]) if "at" in sheet else None
        crowded = near and (near in asked or _hidden_at(play.battle, sheet))
        asked.add(near)
        free = {key: value for key, value in sheet.items() if key != "at" or not crowded}
        grown = add_sheets(play.battle, [free], stage.words.lang)
        added.append(admit(play, grown, near if crowded else None))
    return added


def _hidden_at(battle: Battle, sheet: Fields) -> bool:
    """A refusal would name whoever is hiding there."""
    return any(unit.hidden and unit.at == read_cell(sheet["at"]) for unit in battle.units)


def _template_name(call: Call, sheet: Fields) -> str:
    template = template_of(call, sheet["template"])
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


def npc_team(battle: Battle, sheet: Fields) -> str:
    """A mount is for the players. Anything else opposes them."""
    friends, seen = players_team(battle), public_view(battle).units
    template = catalog.template(sheet.get("template", ""), battle.rules, "en") or {}
    if sheet.get("player") or "mount" in (template | sheet).get("tags", ()):
        return friends
    foes = (u.team for u in seen if u.team and not battle.allied(u.team, friends))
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
