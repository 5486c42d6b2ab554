"""Lengths, as sheets and declarations give them, in cells."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from engine.rules import Options

_LENGTH = re.compile(r"([0-9]{1,7}(?:\.[0-9]{1,6})?)(ft|m|sq|)")
_FOOT = Fraction("0.3048")


class Length(NamedTuple):
    amount: Fraction
    unit: Literal["ft", "m", "sq", ""]
    """In a declaration `sq` is the table's own cells. In a move it is as a bare number."""

    @property
    def metres(self) -> Fraction | None:
        return {"ft": self.amount * _FOOT, "m": self.amount}.get(self.unit)


@lru_cache(maxsize=256)
def parse_length(text: str) -> Length | None:
    """Reads `6`, `30ft`, `9m` or `6sq`."""
    match = _LENGTH.fullmatch(text)
    return Length(Fraction(match[1]), match[2]) if match else None  # type: ignore[arg-type]


def in_cells(value: int | float | str, options: Options) -> int:
    """Rounded down. Lengths are checked where they are read, so a bad one here is a bug."""
    return _in_cells(str(value), options.cell_length, options.cell_scale)


@lru_cache(maxsize=256)
def _in_cells(value: str, cell_length: str, cell_scale: float) -> int:
    length, cell = parse_length(value), parse_length(cell_length)
    if length is None or cell is None:
        raise ValueError(f"not a length: {value} or {cell_length}")
    if length.metres is not None and cell.metres:
        return int(length.metres / cell.metres)
    if length.unit == "" and cell_scale:
        return int(length.amount / Fraction(str(cell_scale)))
    return int(length.amount)


def move_in_cells(move: int | float | str, options: Options) -> int:
    """A sheet counts in its own cells, whether or not it says "cells"."""
    return in_cells(str(move).removesuffix("sq"), options)


def lengthened(move: int | float | str, cells: int, options: Options) -> str:
    """A move with cells added: the sheet's to a count of them, and the table's to a length."""
    length = parse_length(str(move))
    if length is not None and length.metres is None:
        amount = length.amount + cells
    else:
        amount = (in_cells(move, options) + cells) * Fraction(str(options.cell_scale or 1))
    return f"{max(0.0, float(amount)):.6f}".rstrip("0").rstrip(".") + "sq"


def in_metres(cells: float, options: Options) -> float:
    cell = parse_length(options.cell_length)
    return cells * float(cell.metres or 0) if cell else 0


def feet_of(metres: float) -> int:
    return round(metres / _FOOT) if metres else 0


def in_feet(cells: float, options: Options) -> int:
    return feet_of(in_metres(cells, options))
