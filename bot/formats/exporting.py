"""A battle as a scenario file that loads again unchanged."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import msgspec
import tomli_w

from bot.formats.areas import areas_of
from bot.formats.fog_table import explored_of
from bot.formats.goals import goals_written
from bot.formats.maps import EDGE_KEYS
from bot.formats.midway import midway_of
from bot.formats.resources import written_counter
from bot.formats.rulesets import ruleset_document
from bot.formats.sheet import SHEET, read_sheet
from bot.formats.units import unit_from
from bot.formats.values import Fields
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.editing import labels_of
from engine.board.map import Board
from engine.refusal import Refusal
from engine.setup import check_place
from engine.unit import Unit

_UNREADABLE = re.compile(r"[\x00-\x1f\x7f-\x9f]|^[\s\u200b]+$")
"""What a stored name may hold, and no file may."""
_ALWAYS = ("name", "at", "facing", "hp")


def export_scenario(battle: Battle, images: Mapping[str, bytes] | None = None) -> str:
    """Everything but an attack that waits for a defence.

    A picture that `images` lacks is named by its hash, which loads where it is stored.
    """
    rules = ruleset_document(battle.rules)
    options = rules.pop("options", {})
    document = {
        "title": battle.title,
        "ruleset": rules["name"] if rules["name"] == rules["extends"] else rules,
        "exploring": battle.exploring,
        "from_exploring": battle.from_exploring,
        "past_rounds": battle.past_rounds,
        "alliances": battle.alliances,
        "bases": [msgspec.to_builtins(base) | {"at": str(base.at)} for base in battle.bases],
        "goals": _readable(goals_written(battle)),
        "cleared": battle.cleared,
        "rules": options,
        "map": _map(battle.board) | _roof(battle),
        "explored": _readable(explored_of(battle)),
    }
    written = {key: value for key, value in document.items() if value}
    parts = [tomli_w.dumps(written, multiline_strings=True)]
    parts += [_unit_table(sheet_of(battle, unit)) for unit in battle.units]
    if midway := midway_of(battle):
        parts.append(tomli_w.dumps({"midway": _readable(midway)}))
    return "\n".join([*parts, *_images(battle, images or {})])


def _unit_table(sheet: Fields) -> str:
    """tomli-w would put a short unit inline, and those cannot be mixed with `[[units]]`."""
    lines = (f"{key} = {_inline(value)}\n" for key, value in sheet.items())
    return "[[units]]\n" + "".join(lines)


def _pair(key: str, value: object) -> str:
    return tomli_w.dumps({str(_readable(key)): 0}).removesuffix("0\n") + _inline(value)


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": _readable(value)}).removeprefix("v = ").rstrip("\n")


def _readable(value: object) -> object:
    if isinstance(value, dict):
        return {_readable(key): _readable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_readable(item) for item in value]
    return _UNREADABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _images(battle: Battle, images: Mapping[str, bytes]) -> list[str]:
    digests = sorted(battle.pictures & images.keys())
    # Literal strings, which TOML reads far faster than those that may hold escapes.
    lines = [f"{digest} = '{base64.b64encode(images[digest]).decode()}'\n" for digest in digests]
    return ["[images]\n" + "".join(lines)] if lines else []


def sheet_of(battle: Battle, unit: Unit) -> Fields:
    """The fields in which a unit differs from one that only has a name."""
    unit = unit.changed(hidden=False) if unit.fogged else unit
    plain = unit_from(read_sheet(battle.rules.unit) | {"name": unit.name}, battle.rules)
    sheet = {
        key: msgspec.to_builtins(getattr(unit, key))
        for key in Unit.__struct_fields__
        if key in SHEET and (key in _ALWAYS or getattr(unit, key) != getattr(plain, key))
    }
    sheet |= {"at": str(unit.at), "hp": unit.max_hp}
    if unit.counters:
        sheet["counters"] = {name: written_counter(one) for name, one in unit.counters.items()}
    if unit.hp != unit.max_hp:
        sheet["current_hp"] = min(unit.hp, unit.max_hp)
    for key in sheet.keys() & {"owner", "riding"}:
        other = battle.by_id.get(sheet[key])
        sheet[key] = other and other.name
    if unit.riding is not None:
        sheet.pop("altitude", None)  # It is its mount's, and would read as its own flight.
    if "min_range" in sheet:
        sheet["max_range"] = unit.max_range
    if not _may_stand(battle, unit):
        sheet["forced"] = True
    return {key: "none" if value is None else value for key, value in sheet.items()}


def _may_stand(battle: Battle, unit: Unit) -> bool:
    try:
        check_place(battle, unit, unit.at)
    except Refusal:
        return False
    return True


def _map(board: Board) -> Fields:
    layout = board.layout
    fields: Fields = {
        "grid": layout.grid,
        "rows": "\n".join(layout.rows) + "\n",
        "background": layout.background and layout.background.image,
        "legend": {symbol: _terrain(board, symbol) for symbol in layout.legend},
        "elevation": dict(_runs(board, layout.elevation)),
        "depth": dict(_runs(board, layout.depth)),
        "dark": areas_of(board, layout.dark),
        "lights": {str(light.cell): light.radius for light in layout.lights},
        "labels": {str(at): text for at, text in labels_of(board, hidden=False).items()},
        "hidden_labels": {str(at): text for at, text in labels_of(board, hidden=True).items()},
    }
    for key, kind in EDGE_KEYS.items():
        fields[key] = [f"{edge.a}|{edge.b}" for edge in layout.edges if edge.kind == kind]
    fields["pillars"] = [f"{cell} SE" for cell in board.pillars]
    return {key: value for key, value in fields.items() if value}


def _roof(battle: Battle) -> Fields:
    indoors = battle.board.layout.indoors
    return {"indoors": indoors} if indoors or battle.rules.indoors else {}


def _terrain(board: Board, symbol: str) -> Fields:
    fields = msgspec.to_builtins(board.layout.legend[symbol])
    return {key: "none" if value is None else value for key, value in fields.items()}


def _runs(board: Board, levels: Sequence[float]) -> Iterator[tuple[str, float]]:
    for y in range(board.height if levels else 0):
        row = levels[y * board.width : (y + 1) * board.width]
        for level, columns in groupby(range(board.width), row.__getitem__):
            first, *rest = (Cell(x, y) for x in columns)
            if level:
                yield (f"{first}:{rest[-1]}" if rest else str(first)), level
