"""Everything in a Udonarium save that its reader has no set place for."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bot.formats.leftovers import Entry, Leftovers
from bot.formats.problems import quoted
from bot.words import Words

_FLOOR_ONLY = "1"
_PLACING = {"location.name", "location.x", "location.y", "rotate"}
_OF_A_TABLE = {"name", "width", "height", "gridSize", "gridType", "imageIdentifier", "selected"}
_UNSET = ("", "0", "false", "imageIdentifier")
"""The last is what Udonarium writes for a picture that was never chosen."""


def place_of(piece: Element) -> str:
    return piece.get("location.name", "table").lower()


def is_wall(terrain: Element) -> bool:
    return terrain.get("mode") != _FLOOR_ONLY and place_of(terrain) == "table"


def whole_sheet(character: Element) -> Leftovers:
    """All but its name, size, first picture and place."""
    leaves = [data for data in character.iter("data") if len(data) == 0]
    common = next((d for d in character.iter("data") if d.get("name") == "common"), character)
    taken = [
        next((data for data in group.iter("data") if data.get("name") == name), None)
        for group, name in ((common, "name"), (common, "size"), (character, "imageIdentifier"))
    ]
    entries, others = [], []
    for data in leaves:
        kind, label, text = data.get("type"), data.get("name", ""), (data.text or "").strip()
        current, unit = data.get("currentValue", "").strip(), data.get("unit", "")
        if data in taken or not (text or current):
            continue
        if kind in ("image", "note"):
            others.append(label)
        else:
            entries.append(Entry(label, text, current, unit, pool=kind == "numberResource"))
    palette = "\n".join((one.text or "").strip() for one in character.iter("chat-palette"))
    others += [child.tag for child in character if child.tag not in ("data", "chat-palette")]
    others += _set_attributes(character, _PLACING)
    return Leftovers(tuple(entries), palette, tuple(others))


def rest_of_room(root: Element, table: Element | None, words: Words) -> list[str]:
    """The kinds of piece, and the table's settings, that are left out."""
    pieces = [] if root.tag == "character" else [*root, *(() if table is None else table)]
    walls = set() if table is None else set(filter(is_wall, table.iter("terrain")))
    tags = [p.tag for p in pieces if p.tag not in ("character", "game-table") and p not in walls]
    names = [words.entries.get(f"import_note.piece.{tag}") or quoted(tag) for tag in tags]
    return names if table is None else [*names, *_set_attributes(table, _OF_A_TABLE)]


def _set_attributes(element: Element, read: set[str]) -> Iterator[str]:
    return (quoted(k) for k, v in element.attrib.items() if k not in read and v not in _UNSET)
