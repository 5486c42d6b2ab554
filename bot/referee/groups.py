"""The targets of a GM's command: `Orc and Wolf`, `goblins`, a team, `enemies`, `area` or `down`.

Some may be left out: `enemies except Orc`, オーク以外の敵.
"""

import re

from bot.access.authority import leading_unit
from bot.formats.sheet import team
from bot.language.accounting import nothing_more
from bot.language.keywords import keyword
from bot.language.names import stem_of
from bot.language.text import fold
from bot.model.call import Call
from bot.referee.sides import players_team
from engine import limits
from engine.battle import Battle
from engine.refusal import Refusal
from engine.unit import Unit

_JOINER = re.compile(r"(?i)(?:\s*[,、，&＆]\s*(?:and\s+)?|\s+and\s+|\s+と\s+|と\s*)(?=\S)")
_WORD_END = re.compile(r"(?=[\s,、，&＆とにをへの]|以外|$)|(?<=[^\x00-\x7f])(?=[0-9０-９+-])")
_EXCEPT = re.compile(r"(?i)(?:except(?: for)?|but(?: not)?|other than|apart from)\s+")
_OTHER_THAN = re.compile(r"(?:以外|を除く|を除いて|を除いた)の?\s*")
_PLURAL = re.compile(r"(?i)(?:all (?:of )?)?(?:the )?(.+)s|(.+?)(?:全員|全部|たち|達|ども)")
_TEAM_WORD = re.compile(r"(?i)^team\s+|\s*(?:team|チーム|陣営)$")


def leading_units(call: Call, *, fallen: bool = False) -> tuple[list[Unit], str]:
    """Those named at the start, and the rest. With `fallen`, `down` is the fallen NPCs."""
    units, rest = _listed(call, call.args, fallen)
    if before := _EXCEPT.match(rest):
        spared, rest = _listed(call, rest[before.end() :], fallen)
    elif after := _OTHER_THAN.match(rest):
        spared, (units, rest) = units, _listed(call, rest[after.end() :], fallen)
    elif after := _OTHER_THAN.search(rest):
        spared, more = _listed(call, rest[: after.start()].lstrip("のは、 "), fallen)
        nothing_more(more)
        rest = rest[after.end() :]
    else:
        return units, rest
    if not (units := [unit for unit in units if unit not in spared]):
        raise Refusal("unknown_unit", "nobody_in_group", name=call.args.removesuffix(rest).strip())
    return units, rest


def _listed(call: Call, text: str, fallen: bool) -> tuple[list[Unit], str]:
    found = dict[int, Unit]()
    while True:
        units, rest = _leading(call, text, fallen)
        found |= {unit.id: unit for unit in units}
        if not (joiner := _JOINER.match(text, len(text.removesuffix(rest).rstrip()))):
            return list(found.values()), rest
        text = text[joiner.end() :]


def acting_last(call: Call, units: list[Unit]) -> list[Unit]:
    """In an order in which no turn passes to one that is about to be dealt with."""
    return sorted(units, key=lambda unit: call.battle.turn_of(unit.id) is not None)


def _leading(call: Call, text: str, fallen: bool) -> tuple[list[Unit], str]:
    ends = [end.start() for end in _WORD_END.finditer(text) if 0 < end.start() <= 40]
    groups = ((text[:end], _group(call, text[:end], fallen)) for end in reversed(ends))
    word, members = next((pair for pair in groups if pair[1] is not None), ("", None))
    try:
        unit, rest = leading_unit(call, text)
    except Refusal:
        if members is None:
            raise
    else:
        typed = text.removesuffix(rest).strip()
        whole = fold(typed) in map(fold, (unit.name, *unit.nicknames))
        if members is None or len(typed) > len(word) or (whole and len(typed) == len(word)):
            return [unit], rest
        if len(typed) == len(word) and members and members != [unit]:
            raise Refusal("not_understood", "group_or_unit", name=word, unit=unit)
    if not members:
        raise Refusal("unknown_unit", "nobody_in_group", name=word)
    return members, text[len(word) :].strip()


def _group(call: Call, word: str, fallen: bool) -> list[Unit] | None:
    battle = call.battle
    if keyword(word, "last_area"):
        return [unit for unit in battle.units if unit.id in call.session.caught]
    if fallen and keyword(word, "the_fallen"):
        return [unit for unit in battle.units if unit.down and unit.player is None]
    name = _TEAM_WORD.sub("", word)
    try:
        wanted = team(name[: limits.NAME_LENGTH])
    except Refusal:
        return None
    members = [unit for unit in battle.units if unit.team == wanted]
    return members or _namesakes(battle, word) or _side(battle, name)


def _namesakes(battle: Battle, word: str) -> list[Unit]:
    """`goblins` and ゴブリン全員 are Goblin A, Goblin B and so on."""
    if (plural := _PLURAL.fullmatch(word)) is None:
        return []
    stem = fold(plural[1] or plural[2])
    return [unit for unit in battle.units if fold(stem_of(unit.name)) == stem]


def _side(battle: Battle, word: str) -> list[Unit] | None:
    """As the players see the sides. A unit with no team is on neither."""
    if (side := keyword(word, "the_party", "the_enemies", "all_units")) is None:
        return None
    if side == "all_units":
        return list(battle.units)
    ours, friendly = players_team(battle), side == "the_party"
    return [u for u in battle.units if u.team and battle.allied(u.team, ours) == friendly]
