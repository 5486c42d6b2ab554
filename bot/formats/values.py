"""Readers, which turn a value from a file or a chat line into plain data of a declared type.

They are derived from the engine's own types, so a new field or bound needs no change here.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from msgspec import Struct, inspect

from bot.formats.problems import excess, flaw, gathering, quoted
from bot.formats.text import narrow
from bot.formats.vocabulary import choose, find
from engine import limits

Reader = Callable[[object], Any]
Shape = Mapping[str, Reader]
Fields = dict[str, Any]

_ITEMS = 50
_NUMBER = re.compile(
    r"([+-]?(?:[0-9]{1,3}(?:[, ][0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]{1,20})?"
    r"(?:[eE][+-]?[0-9]{1,2})?) ?%?"
)
_THOUSANDS_POINT = re.compile(r"[1-9][0-9]{0,2}\.000")
_COMMAS = re.compile(r"[,、，;；\n]")
_AFTER_NUMBER = re.compile(r"(?<=[\d%])\s+")
_PAIR = re.compile(r"(.+?)[ :=]*([+-]?[0-9]+%?)")


def number(value: object, low: float = -limits.STAT, high: float = limits.STAT) -> float:
    if isinstance(value, str) and (match := _NUMBER.fullmatch(narrow(value))):
        value = float(re.sub("[, ]", "", match[1]))
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise flaw("not_number", text=quoted(value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not low <= value <= high:
        raise flaw("out_of_bounds", text=quoted(value), low=low, high=high)
    return value


def whole(value: object, low: float = -limits.STAT, high: float = limits.STAT) -> int:
    amount = number(value, low, high)
    # `12.000` is twelve in one country and twelve thousand in another.
    if amount != math.floor(amount) or _THOUSANDS_POINT.fullmatch(quoted(value)):
        raise flaw("not_whole", text=quoted(value))
    return int(amount)


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    answer = find(quoted(value), ("true", "false"))
    if answer is None:
        raise flaw("not_flag", text=quoted(value))
    return answer == "true"


_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def label(value: object, limit: int = limits.NAME_LENGTH) -> str:
    """A name, as it was written, on one line."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise flaw("not_text", text=quoted(value))
    text = value if isinstance(value, str) else quoted(value)
    text = " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())
    if len(text) > limit:
        raise excess("too_long", text=quoted(text), limit=limit)
    if _CONTROL.search(text):
        raise flaw("control_character", text=quoted(text))
    if not text:
        raise flaw("blank")
    return text


def is_nothing(value: object) -> bool:
    if isinstance(value, str):
        return narrow(value) in ("", "-") or find(value, ("none",)) is not None
    return value is None


def optional(read: Reader) -> Reader:
    return lambda value: None if is_nothing(value) else read(value)


def one_of(keys: Iterable[str]) -> Reader:
    return partial(choose, keys=tuple(keys))


def items_of(value: object) -> list[object]:
    """A list, or text with commas, or one item alone."""
    if isinstance(value, list | tuple):
        return list(value)
    if is_nothing(value):
        return []
    if isinstance(value, str):
        return [part.strip() for part in _COMMAS.split(value) if part.strip()]
    return [value]


def listing(read: Reader, limit: int = _ITEMS, least: int = 0) -> Reader:
    def read_list(value: object) -> list[Any]:
        items, found = items_of(value), []
        if len(items) > limit:
            raise excess("too_many", count=len(items), limit=limit)
        if len(items) < least:
            raise flaw("too_few", count=len(items), least=least)
        with gathering() as problems:
            for position, item in enumerate(items, 1):
                with problems.at(f"[{position}]"):
                    found.append(read(item))
        return found

    return read_list


def distinct(read: Reader) -> Reader:
    """A list in which saying a thing twice is saying it once."""
    return lambda value: list(dict.fromkeys(listing(read)(value)))


def pairs_of(value: object) -> list[tuple[str, object]]:
    """A table, or text such as `fire 50, water:20`."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, str):
        items = items_of(_AFTER_NUMBER.sub(",", value[: limits.MESSAGE_LENGTH]))
        matches = [_PAIR.fullmatch(narrow(quoted(item))) for item in items]
        if all(matches):
            return [(match[1], match[2]) for match in matches if match]
    raise flaw("not_table", text=quoted(value))


def mapping(read_key: Reader, read: Reader, limit: int = limits.UNITS) -> Reader:
    return lambda value: _read_pairs(value, read_key, lambda _: read, limit)


def table(shape: Shape, *required: str) -> Reader:
    read_key = partial(choose, keys=tuple(shape), reason="unknown_key")

    def read_table(value: object) -> Fields:
        found = _read_pairs(value, read_key, shape.__getitem__, limits.UNITS)
        for key in required:
            if key not in found:
                raise flaw("missing_key", key=key)
        return found

    return read_table


def _read_pairs(
    value: object, read_key: Reader, reader_of: Callable[[Any], Reader], limit: int
) -> dict[Any, Any]:
    pairs, found = pairs_of(value), {}
    if len(pairs) > limit:
        raise excess("too_many", count=len(pairs), limit=limit)
    with gathering() as problems:
        for written, item in pairs:
            with problems.at(quoted(written)):
                key = read_key(written)
                if key in found:
                    raise flaw("repeated_key", key=quoted(written))
                found[key] = reader_of(key)(item)
    return found


def shape_of(struct: type[Struct], **special: Reader) -> dict[str, Reader]:
    """A reader for each field of an engine type, and the `special` ones."""
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return {f.name: special.get(f.name) or _reader(f.type) for f in info.fields} | special


def _reader(kind: inspect.Type) -> Reader:
    match kind:
        case inspect.UnionType(types=(first, *_)):
            return optional(_reader(first))
        case inspect.VarTupleType(item_type=inspect.LiteralType() as item):
            return distinct(_reader(item))
        case inspect.VarTupleType():
            return listing(_reader(kind.item_type), kind.max_length or _ITEMS)
        case inspect.TupleType(item_types=items):
            return listing(_reader(items[0]), len(items), len(items))
        case inspect.DictType():
            return mapping(_reader(kind.key_type), _reader(kind.value_type))
        case inspect.StructType():
            return table(shape_of(kind.cls))
    return _scalar_reader(kind)


def _scalar_reader(kind: inspect.Type) -> Reader:
    match kind:
        case inspect.IntType() | inspect.FloatType():
            low = -limits.STAT if kind.ge is None else kind.ge
            high = limits.STAT if kind.le is None else kind.le
            read = whole if isinstance(kind, inspect.IntType) else number
            return partial(read, low=low, high=high)
        case inspect.BoolType():
            return flag
        case inspect.LiteralType():
            return one_of(map(str, kind.values))
        case inspect.EnumType():
            return one_of(member.value for member in kind.cls)
        case inspect.StrType():
            return label
    raise TypeError(f"no reader for {kind}")
