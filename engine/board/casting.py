"""Fields of view on level squares with nothing on their edges, by casting shadows.

Each of four quarters is swept a row at a time, keeping the spans of slopes that are still clear. A
line may graze a corner, unless it passes there between two cells that both stop it.
"""

from collections.abc import Iterator, Sequence
from math import ceil, floor

import numpy as np

from engine.board.cell import Cell
from engine.board.flooding import Mask, bits
from engine.board.keeping import kept
from engine.board.map import Board

Span = tuple[float, float]
"""Cells aside for each row ahead. Both ends are in it."""

_NOISE, _NUDGE = 1e-11, 1e-8
"""More than rounding adds to a slope; and more than that, but less than parts any two."""


def can_cast(board: Board, altitude: int) -> bool:
    return bool(board.grid.diagonals) and not (altitude or board.edges or board.layout.elevation)


def cast(board: Board, origins: Sequence[Cell], radius: int) -> Mask:
    """By row and column, the cells within a radius that are seen from any of these."""
    rows, columns = _screens(board)
    in_rows, in_columns = [0] * board.height, [0] * board.width
    for x, y in origins:
        in_rows[y] |= 1 << x
        for way in (-1, 1):
            _sweep(rows, in_rows, board.width, x, _ahead(y, way, radius, board.height))
            _sweep(columns, in_columns, board.height, y, _ahead(x, way, radius, board.width))
    seen: Mask = _flags(in_rows, board.width) | _flags(in_columns, board.height).T
    return seen


def walls_round(board: Board, seen: Mask) -> Mask:
    """The wall cells beside seen ground, and those in its corners."""
    walls, width, count = board.walls, board.width, board.width * board.height
    ground, west_side = bits(seen) & ~walls, ((1 << count) - 1) // ((1 << width) - 1)
    east, west = ground << 1 & walls & ~west_side, (ground & ~west_side) >> 1 & walls
    south, north = ground << width & walls, ground >> width & walls
    corners = (east << width & south << 1 | east >> width & north << 1) & walls
    corners |= (west << width & south >> 1 | west >> width & north >> 1) & walls
    return _flags([east | west | south | north | corners], count).reshape(-1, width)


def _ahead(start: int, way: int, radius: int, length: int) -> range:
    return range(start, max(-1, min(length, start + way * (radius + 1))), way)


def _sweep(screens: Sequence[int], seen: list[int], width: int, x: int, rows: range) -> None:
    """The first of `rows` is the origin's own."""
    spans, before = [(-1.0, 1.0)], screens[rows[0]]
    for ahead, row in enumerate(rows[1:], 1):
        here, onward = screens[row], list[Span]()
        for span in spans:
            first, last = x + ceil(span[0] * ahead - _NOISE), x + floor(span[1] * ahead + _NOISE)
            left, right = max(first - 1, 0), min(last + 1, width - 1)
            if left > right:
                continue
            if near := here & (2 << right) - (1 << left):
                onward += _unshaded(span, _shadows(near, before, x, ahead))
                # A diagonal passes its last corner just before its end.
                first += first == x - ahead >= 0 and here >> first + 1 & before >> first & 1
                last -= last == x + ahead and here >> last - 1 & before >> last & 1
            else:
                onward.append(span)
            if (first := max(first, 0)) <= (last := min(last, right)):
                seen[row] |= (2 << last) - (1 << first)
        if not onward:
            return
        spans, before = onward, here


def _shadows(screens: int, before: int, x: int, ahead: int) -> Iterator[Span]:
    """Of each run of screens in a row, from the left: the clear slopes on either side of it."""
    while screens:
        lowest = screens & -screens
        beyond = screens + lowest & ~screens
        screens &= -beyond
        left, right = lowest.bit_length() - x - 1.5, beyond.bit_length() - x - 1.5
        low = left / (ahead + 0.5 if left > 0 else ahead - 0.5)
        high = right / (ahead - 0.5 if right > 0 else ahead + 0.5)
        yield (
            low - _NUDGE if left < 0 and before & lowest >> 1 else low,
            high + _NUDGE if right > 0 and before & beyond else high,
        )


def _unshaded(span: Span, shadows: Iterator[Span]) -> Iterator[Span]:
    low, high = span
    for begins, ends in shadows:
        if low <= min(begins, high):
            yield low, min(begins, high)
        low = max(low, ends)
        if begins >= high:
            return
    if low <= high:
        yield low, high


@kept(4, lambda found: 72 * sum(map(len, found)))
def _screens(board: Board) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A set of bits for each row, and for each column."""
    whole = (1 << board.width) - 1
    rows = [board.screens >> y * board.width & whole for y in range(board.height)]
    return tuple(rows), tuple(map(bits, _flags(rows, board.width).T))


def _flags(rows: Sequence[int], width: int) -> Mask:
    length = width + 7 >> 3
    data = np.frombuffer(b"".join([row.to_bytes(length, "little") for row in rows]), np.uint8)
    return np.unpackbits(data.reshape(-1, length), 1, width, "little").view(np.bool_)
