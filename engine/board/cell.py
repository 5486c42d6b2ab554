"""Cells and compass directions. A1 is top left, and row 1 is north."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from engine import limits


class Cell(NamedTuple):
    x: int
    y: int

    def __str__(self) -> str:
        return f"{column_name(self.x)}{self.y + 1}"


@cache
def shared_row(y: int) -> tuple[Cell, ...]:
    """What is kept for long uses these, since the cycle collector goes through every cell."""
    return tuple(Cell(x, y) for x in range(limits.MAP_SIDE))


def shared(cell: Cell) -> Cell:
    x, y = cell
    return shared_row(y)[x] if 0 <= x < limits.MAP_SIDE and 0 <= y < limits.MAP_SIDE else cell


def make_shared_cells() -> None:
    """Made before the collector is frozen, they cost it nothing."""
    for y in range(limits.MAP_SIDE):
        shared_row(y)


def in_order(cells: Iterable[Cell]) -> list[Cell]:
    """As `sorted`, which on a whole map's cells is one long call that nothing can pause."""
    return sorted(sorted(cells, key=itemgetter(1)), key=itemgetter(0))


class Direction(StrEnum):
    N = "N"
    NE = "NE"
    E = "E"
    SE = "SE"
    S = "S"
    SW = "SW"
    W = "W"
    NW = "NW"


_CELL = re.compile(r"([A-Z]{1,2})([0-9]{1,4})")


def column_name(x: int) -> str:
    """A to Z, then AA. A column left of the map, reached by counting steps, is `?`."""
    if x < 0:
        return "?"
    lead, last = divmod(x, 26)
    return (column_name(lead - 1) if lead else "") + chr(ord("A") + last)


def parse_cell(text: str) -> Cell | None:
    """The cell that ASCII text such as `e3` names, on a map or not."""
    match = _CELL.fullmatch(text.upper())
    if match is None:
        return None
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return Cell(column - 1, int(match[2]) - 1)


def names_a_cell(text: str) -> bool:
    """Whether it is a cell of the largest map. PC1 is not, which leaves it free to be a name."""
    cell = parse_cell(text)
    return cell is not None and cell.x < limits.MAP_SIDE
