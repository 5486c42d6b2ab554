"""Characters copied from CCFOLIA, or from a sheet generator, as JSON."""

from collections.abc import Iterator
from typing import Any

from bot.formats.characters import Entry, Reading
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.text import fold
from bot.formats.values import Fields
from engine import limits


def is_character(document: object) -> bool:
    return isinstance(document, dict) and fold(_text(document.get("kind"))) == "character"


def read_characters(documents: list[Any], reading: Reading) -> list[Fields]:
    if len(documents) > limits.UNITS:
        raise excess("too_many_units", count=len(documents), limit=limits.UNITS)
    return [_character(document.get("data") or {}, reading) for document in documents]


def _character(data: object, reading: Reading) -> Fields:
    if not isinstance(data, dict):
        with within("data"):
            raise flaw("not_table", text=quoted(data))
    return reading.character(_text(data.get("name")), list(_entries(data)), {})


def _entries(data: dict[str, Any]) -> Iterator[Entry]:
    for status in _tables(data.get("status")):
        most, now = _text(status.get("max")), _text(status.get("value"))
        yield Entry(_text(status.get("label")), "" if most == "0" else most, now)
    for param in _tables(data.get("params")):
        yield Entry(_text(param.get("label")), _text(param.get("value")))
    # Every piece has an initiative, which is 0 until someone sets it.
    if (initiative := _text(data.get("initiative"))) != "0":
        yield Entry("initiative", initiative)


def _tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return quoted(value).removesuffix(".0") if isinstance(value, int | float) else ""
