"""Sets of cells in few bytes: a bit for each cell, row by row, the lowest bit first.

Missing bytes are zeros, so the empty set is `b""` on any map.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.map import Board


def packed(flags: NDArray[np.bool_]) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes().rstrip(b"\0")


def unpacked(board: Board, mask: bytes) -> NDArray[np.bool_]:
    """By row and column."""
    count = board.width * board.height
    bits = np.unpackbits(np.frombuffer(mask + b"\0", np.uint8), count=count, bitorder="little")
    return bits.view(np.bool_).reshape(board.height, board.width)


def mask_of(board: Board, cells: Iterable[Cell]) -> bytes:
    flags = np.zeros(board.width * board.height, np.bool_)
    flags[[board.index(cell) for cell in cells]] = True
    return packed(flags)


def holds(board: Board, mask: bytes, cell: Cell) -> bool:
    byte, bit = divmod(board.index(cell), 8)
    return cell in board and byte < len(mask) and bool(mask[byte] >> bit & 1)
