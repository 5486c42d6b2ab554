"""What makes a weapon an ability: its cost, range, area and effect."""

import re
from typing import get_args

import msgspec

from bot.formats import measures, resources
from bot.formats.problems import excess, flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import Fields, mapping, whole
from bot.formats.vocabulary import choose
from bot.language.effects import read_effect
from engine import limits
from engine.board.shapes import LARGEST, Shape
from engine.counters import folded
from engine.lengths import parse_length

SHAPES: tuple[str, ...] = get_args(Shape)
_SHAPE_FIRST = re.compile(r"([^0-9]+?)[ :=]*([0-9].*)")
_SIZE_FIRST = re.compile(r"([0-9.]+ ?-?(?:ft|feet|foot|m|sq|マス|フィート)?)[ .の]*([^0-9]+)")
_PRICES = re.compile(r"(\S+) +-?([0-9]+)(?!\S)|([^\s0-9:=-]+)[:=-]?([0-9]+)|([0-9]+) ?([^\s0-9]+)")


def _length(value: object) -> str:
    """Whole cells, or a length with its unit."""
    text = str(measures.length(value)).removesuffix("sq")
    return text if text.endswith(("ft", "m")) else str(whole(text, 0, limits.MAP_SIDE))


def reach(value: object) -> str:
    """`6`, `30ft`, or a normal and a long range: `80/320ft`."""
    if not isinstance(value, str) or "/" not in narrow(value):
        return _length(value)
    first, _, second = narrow(value).partition("/")
    if "/" in second:
        raise flaw("not_range", text=quoted(value))
    normal, long = _length(first), _length(second)
    if normal[-1].isdecimal():
        normal += long.lstrip("0123456789.")
    near, far = parse_length(normal), parse_length(long)
    if near is None or far is None or near.unit != far.unit or near.amount >= far.amount:
        raise flaw("not_range", text=quoted(value))
    return f"{normal}/{long}"


def area(value: object) -> str:
    """`circle 1`, `15ft cone` or `半径2`."""
    text = narrow(quoted(value))
    if match := _SHAPE_FIRST.fullmatch(text):
        shape, written = match.groups()
    elif match := _SIZE_FIRST.fullmatch(text):
        written, shape = match.groups()
    else:
        raise flaw("not_area", text=quoted(value))
    shape, size = choose(shape, SHAPES), _length(written.replace("-", ""))
    if (length := parse_length(size)) is None or not length.amount:
        raise flaw("not_area", text=quoted(value))
    if size.isdecimal() and int(size) > LARGEST:
        raise excess("area_size", limit=LARGEST)
    return f"{shape} {size}"


def cost(value: object) -> dict[str, int]:
    """A table, or text such as `MP 3`, `MP3 SP1` or `3MP`."""
    if isinstance(value, str):
        value = _prices(value)
    read = mapping(resources.param_name, lambda price: whole(price, low=0), limits.COUNTERS)
    prices: dict[str, int] = read(value)
    if len(set(map(folded, prices))) < len(prices):
        raise flaw("repeated_key", key="cost")
    return prices


def _prices(value: str) -> dict[str, str]:
    text, prices = re.sub("[,、+]", " ", narrow(value[: limits.LINE_LENGTH])), {}
    if _PRICES.sub("", text).strip() or not text:
        raise flaw("not_cost", text=quoted(value))
    for match in _PRICES.finditer(text):
        name, price = match[1] or match[3] or match[6], match[2] or match[4] or match[5]
        if name in prices:
            raise flaw("repeated_key", key=quoted(name))
        prices[name] = price
    return prices


def typed_effect(text: str) -> Fields:
    """In the words of the `effect` command: `poison hp-2 each turn 3 turns`."""
    fields: Fields = msgspec.to_builtins(read_effect(text))
    return fields
