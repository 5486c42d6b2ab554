"""Characters copied from CCFOLIA, or from a sheet generator, as JSON."""

from collections.abc import Iterator
from typing import Any

from bot.formats.characters import Reading
from bot.formats.leftovers import Entry, Leftovers
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.text import fold
from bot.formats.values import Fields
from engine import limits

_READ = ("name", "status", "params", "initiative", "commands")
_ITEM_KEYS = {"status": ("label", "value", "max"), "params": ("label", "value")}


def is_character(document: object) -> bool:
    return isinstance(document, dict) and fold(_text(document.get("kind"))) == "character"


def read_characters(documents: list[Any], reading: Reading) -> list[Fields]:
    if len(documents) > limits.UNITS:
        raise excess("too_many_units", count=len(documents), limit=limits.UNITS)
    return [_character(document, reading) for document in documents]


def _character(document: dict[str, Any], reading: Reading) -> Fields:
    data = document.get("data") or {}
    if not isinstance(data, dict):
        with within("data"):
            raise flaw("not_table", text=quoted(data))
    others = (*_unread(document, ("kind", "data")), *_unread(data, _READ), *_misshapen(data))
    whole_sheet = Leftovers(tuple(_entries(data)), _text(data.get("commands")), others)
    return reading.character(_text(data.get("name")), whole_sheet, {})


def _entries(data: dict[str, Any]) -> Iterator[Entry]:
    for status in _tables(data.get("status")):
        most, now = _text(status.get("max")), _text(status.get("value"))
        yield Entry(_text(status.get("label")), "" if most == "0" else most, now, pool=True)
    for param in _tables(data.get("params")):
        yield Entry(_text(param.get("label")), _text(param.get("value")))
    # Every piece has an initiative, which is 0 until someone sets it.
    if (initiative := _text(data.get("initiative"))) not in ("", "0"):
        yield Entry("initiative", initiative)


def _unread(table: dict[str, Any], read: tuple[str, ...]) -> list[str]:
    return [key for key, value in table.items() if value and key not in read]


def _misshapen(data: dict[str, Any]) -> Iterator[str]:
    """The keys that are read, but hold something other than what CCFOLIA writes there."""
    for key in ("name", "initiative", "commands"):
        if isinstance(data.get(key), list | dict):
            yield key
    for key, read in _ITEM_KEYS.items():
        items, tables = data.get(key), _tables(data.get(key))
        if items and items != tables:
            yield key
        yield from (f"{key}.{unread}" for table in tables for unread in _unread(table, read))


def _tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return quoted(value).removesuffix(".0") if isinstance(value, int | float) else ""
