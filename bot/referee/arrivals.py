"""New units' names, sides and places. None of them depends on who is hidden."""

from collections.abc import Iterator
from itertools import count

from bot.formats import shipped
from bot.formats.units import add_sheets
from bot.formats.values import Fields
from bot.language.names import is_reserved
from bot.language.places import read_cell
from bot.language.text import fold
from bot.model.outcome import Note
from bot.referee.change import Stage
from bot.referee.sheets import ENEMIES_TEAM, PLAYERS_TEAM
from bot.referee.sides import keep_side, players_team
from bot.words import Lang
from engine import fog, limits
from engine.battle import Battle
from engine.board.cell import Cell, column_name
from engine.corrections import admit
from engine.refusal import Refusal
from engine.unit import Unit
from engine.views import placing_view, public_view

_LETTERS = 26


def bring_in(stage: Stage, sheets: list[Fields]) -> list[Unit]:
    """Of several that ask for one cell, the first gets it and the rest gather round."""
    play, before = stage.play, stage.play.battle
    added: list[Unit] = []
    asked: set[Cell | None] = set()
    for sheet in sheets:
        near = read_cell(sheet["at"]) if "at" in sheet else None
        crowded = near is not None and near in asked
        asked.add(near)
        free = {key: value for key, value in sheet.items() if key != "at" or not crowded}
        grown = grown_by(play.battle, free, stage.words.lang)
        added.append(admit(play, grown, near if crowded else None))
        tell_of_team_roll(stage, grown.units[-1], added[-1])
    keep_side(play, before)
    return added


def tell_of_team_roll(stage: Stage, asked: Unit, added: Unit) -> None:
    """Under side initiative, a late joiner cannot have the figure that was given for it."""
    if asked.initiative not in (None, added.initiative):
        note = Note("arrival.team_roll", unit=added, asked=asked.initiative, roll=added.initiative)
        stage.tell(note, added)


def grown_by(battle: Battle, sheet: Fields, lang: Lang) -> Battle:
    """What the newcomer may know of the battle, with the newcomer last."""
    if is_reserved(sheet["name"]):
        raise Refusal("not_understood", "reserved_name", name=sheet["name"])
    if sheet.get("player") and (at := read_cell(sheet.get("at", ""))):
        _check_explored(battle, at)
    return add_sheets(battle if sheet.get("hidden") else placing_view(battle), [sheet], lang)


def _check_explored(battle: Battle, at: Cell) -> None:
    """Joining is no way to look under the fog. The first to come may begin anywhere."""
    if at in battle.board and not fog.is_known(battle, at) and fog.known(battle):
        raise Refusal("no_room", "join_unseen", cell=at)


def check_count(battle: Battle, more: int) -> None:
    """A refusal that hidden units alone have caused names them, and so goes to the GM alone."""
    if len(battle.units) + more > limits.UNITS:
        seen_to_be_full = len(public_view(battle).units) + more > limits.UNITS
        unseen = () if seen_to_be_full else battle.units
        raise Refusal("too_big", "too_many_units", limit=limits.UNITS, unseen=unseen)


def free_names(
    battle: Battle, base: str, *, plain: bool, hidden: bool = False, fogged: bool = False
) -> Iterator[str]:
    """ゴブリン, or ゴブリンA, B, C. Hidden ones count down from Z, leaving no telling gap."""
    seen = {fold(unit.name) for unit in (battle if fogged else public_view(battle)).units}
    taken = {fold(unit.name) for unit in battle.units} if hidden else seen
    space = " " if base.isascii() else ""
    lettered = any(fold(f"{base}{space}{column_name(n)}") in seen for n in range(_LETTERS))
    if plain and not lettered and not hidden and fold(base) not in taken:
        yield base
    for n in count():
        letter = column_name(_LETTERS - 1 - n if hidden and n < _LETTERS else n)
        name = f"{base[: limits.NAME_LENGTH - 3]}{space}{letter}"
        if fold(name) not in taken:
            yield name


def npc_team(battle: Battle, sheet: Fields) -> str:
    """A mount is for the players. Anything else opposes them."""
    friends, seen = players_team(battle), public_view(battle).units
    template = shipped.template(sheet.get("template", ""), battle.rules, "en") or {}
    if sheet.get("player") or "mount" in (template | sheet).get("tags", ()):
        return friends
    foes = (u.team for u in seen if u.team and not battle.allied(u.team, friends))
    return next(foes, ENEMIES_TEAM if friends != ENEMIES_TEAM else PLAYERS_TEAM)
