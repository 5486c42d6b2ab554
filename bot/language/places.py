"""Cells, directions and numbers, as they are written."""

import re
from functools import lru_cache

from bot.language.text import fold, is_boundary
from bot.language.trie import Trie
from bot.language.vocabulary import lookup
from engine.board.cell import Cell, Direction, parse_cell
from engine.board.map import Board, Label

_CELL = re.compile(r"([a-z]{1,2})[-ー]?([0-9]{1,4})(?![0-9])")
_DIGITS = re.compile(r"[0-9]{1,7}(?![0-9])")
_KANJI_DIGITS = "一二三四五六七八九"
_KANJI_NUMBER = re.compile(f"([{_KANJI_DIGITS}]?十)?([{_KANJI_DIGITS}])?")


def cell_at(text: str, start: int) -> tuple[int, Cell] | None:
    match = _CELL.match(text, start)
    cell = match and parse_cell(match[1] + match[2])
    return (match.end(), cell) if match and cell else None


def labels_at(text: str, start: int, board: Board) -> list[tuple[int, Cell]]:
    """The cells of the longest label there. Several cells may have the same one."""
    found = _labels(board.layout.labels).prefixes(text, start) if board.layout.labels else []
    whole = [(end, cells) for end, cells in found if is_boundary(text, end)]
    return [(end, cell) for end, cells in whole[-1:] for cell in cells]


@lru_cache(maxsize=64)
def _labels(labels: tuple[Label, ...]) -> Trie[Cell]:
    return Trie((fold(label.text), label.cell) for label in labels)


def place_at(text: str, start: int, board: Board) -> tuple[int, Cell] | None:
    """A cell, or a label that only one cell has."""
    labelled = labels_at(text, start, board)
    return cell_at(text, start) or (labelled[0] if len(labelled) == 1 else None)


def number_at(text: str, start: int) -> tuple[int, int] | None:
    """Digits, or kanji numerals up to 99."""
    if match := _DIGITS.match(text, start):
        return match.end(), int(match[0])
    match = _KANJI_NUMBER.match(text, start)
    if not match or not match[0]:
        return None
    tens = max(1, _KANJI_DIGITS.find(match[1][0]) + 1) if match[1] else 0
    return match.end(), 10 * tens + (_KANJI_DIGITS.index(match[2]) + 1 if match[2] else 0)


def read_cell(text: str) -> Cell | None:
    folded = fold(text).strip()
    found = cell_at(folded, 0)
    return found[1] if found and found[0] == len(folded) else None


def read_direction(text: str) -> Direction | None:
    """A compass or screen direction. Those that depend on a facing are not read."""
    folded = fold(text).strip()
    found = [d for frame in ("compass", "screen") for d in lookup("directions", frame).get(folded)]
    return Direction(found[0]) if found else None
