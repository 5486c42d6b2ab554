"""What an object is, and a unit's sheet from one."""

import re
from collections import Counter
from itertools import count

from bot.formats import shipped
from bot.formats.characters import Reading
from bot.formats.sheet import SHEET, read_sheet
from bot.formats.text import fold, narrow
from bot.formats.tiled.layers import Piece
from bot.formats.tiled.naming import meaning_of, stated
from bot.formats.values import Fields
from bot.formats.vocabulary import find
from engine import limits
from engine.board.cell import column_name
from engine.rules import Ruleset

UNIT_ROLES = ("party", "enemy", "unit")
FIELDS = tuple(key for key in SHEET if key not in ("at", "portrait"))
_SERIAL = re.compile(r"[ _#]*[0-9]+$|[ _][A-Za-z]$|(?<=[^\x00-\x7f])[A-Za-z]$")
_LETTERS = 26


def role_of(piece: Piece, rules: Ruleset) -> str | None:
    """A brush, `label`, or a kind of unit.

    Its class decides first. A layer of labels or units comes before its name, since a label may
    say "Door" and a unit be called "Rock".
    """
    thing = piece.thing
    if thing.text:
        return "label"
    layers = next(filter(None, map(meaning_of, piece.leaf.names)), None)
    unit = layers if layers in UNIT_ROLES else "unit"
    if _template(thing.kind, rules):
        return unit
    if role := meaning_of(thing.kind):
        return unit if role == "unit" else role
    if layers == "label" or layers in UNIT_ROLES:
        return layers
    if _template(thing.name, rules) or any(find(p.name, ("template",)) for p in thing.properties):
        return "unit"
    own = next(filter(None, map(meaning_of, (*stated(thing), thing.name))), None)
    return own or layers or next(filter(None, map(meaning_of, piece.hints)), None)


def _template(name: str, rules: Ruleset) -> str | None:
    """`Goblin 2` and `ゴブリンB` are goblins."""
    spellings = (name, _SERIAL.sub("", narrow(name[:100])))
    return next((one for one in spellings if one and shipped.is_template(one, rules)), None)


def sheet_of(piece: Piece, role: str, reading: Reading) -> Fields:
    """Without its cell. Its properties are the fields of a scenario's unit."""
    thing, rules = piece.thing, reading.rules
    given = {key: one.value for one in thing.properties if (key := find(one.name, FIELDS))}
    names = (thing.kind, thing.name, *piece.hints[:1])
    kind = next(filter(None, (_template(name, rules) for name in names)), None)
    if kind:
        given = {"template": kind} | given
    plain = thing.name or given.get("template") or thing.kind or piece.leaf.layer.name
    sheet: Fields = read_sheet({"name": plain} | given)
    template = shipped.template(sheet.get("template") or "", rules, reading.lang) or {}
    friendly = role == "party" or (role == "unit" and "mount" in template.get("tags", ()))
    return {"team": "blue" if friendly else "red", "hidden": piece.hidden} | sheet


def told_apart(sheets: list[Fields]) -> list[Fields]:
    """Namesakes get letters. Hidden ones count down from Z, leaving no telling gap."""
    taken = {fold(sheet["name"]) for sheet in sheets}
    seen = Counter(fold(sheet["name"]) for sheet in sheets if not sheet["hidden"])
    every = Counter(fold(sheet["name"]) for sheet in sheets)
    named = list(sheets)
    for place, sheet in sorted(enumerate(sheets), key=lambda pair: pair[1]["hidden"]):
        base, hidden = sheet["name"], sheet["hidden"]
        if (every if hidden else seen)[fold(base)] > 1:
            stem = base[: limits.NAME_LENGTH - 3] + " " * base.isascii()
            numbers = (_LETTERS - 1 - n if hidden and n < _LETTERS else n for n in count())
            name = next(n for n in (stem + column_name(n) for n in numbers) if fold(n) not in taken)
            taken.add(fold(name))
            named[place] = sheet | {"name": name}
    return named
