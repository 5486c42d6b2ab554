"""Sets of cells, as the rectangles that a file lists."""

from itertools import groupby

import numpy as np

from bot.formats import measures
from bot.formats.problems import flaw
from bot.formats.values import listing
from engine import limits
from engine.board.cell import Cell
from engine.board.map import Board
from engine.board.masks import packed, unpacked

read_areas = listing(measures.corners, limits.MAP_SIDE**2)


def check_on(board: Board, cell: Cell) -> None:
    if cell not in board:
        raise flaw("off_map", cell=cell, last=Cell(board.width - 1, board.height - 1))


def mask_from(board: Board, areas: list[tuple[Cell, Cell]]) -> bytes:
    flags = np.zeros((board.height, board.width), np.bool_)
    for first, last in areas:
        check_on(board, last)
        flags[first.y : last.y + 1, first.x : last.x + 1] = True
    return packed(flags)


def areas_of(board: Board, mask: bytes) -> list[str]:
    """A run of cells grows downward for as long as the rows below repeat it."""
    tops: dict[tuple[int, int], int] = {}
    found = []
    rows: list[list[bool]] = unpacked(board, mask).tolist() if mask else []
    for y, row in enumerate([*rows, []]):
        runs = [list(xs) for marked, xs in groupby(range(len(row)), row.__getitem__) if marked]
        going = {(xs[0], xs[-1]): tops.pop((xs[0], xs[-1]), y) for xs in runs}
        found += [(Cell(left, top), Cell(right, y - 1)) for (left, right), top in tops.items()]
        tops = going
    return [str(a) if a == b else f"{a}:{b}" for a, b in found]
