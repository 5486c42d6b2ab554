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
    mask, width = bytearray(board.width * board.height + 7 >> 3), board.width
    for x, y in cells:
        index = y * width + x
        mask[index >> 3] |= 1 << (index & 7)
    return bytes(mask.rstrip(b"\0"))


def inverse(board: Board, mask: bytes) -> bytes:
    count = board.width * board.height
    rest = (1 << count) - 1 & ~int.from_bytes(mask, "little")
    return rest.to_bytes(rest.bit_length() + 7 >> 3, "little")


def holds(board: Board, mask: bytes, cell: Cell) -> bool:
    (x, y), width = cell, board.width
    if not (0 <= x < width and 0 <= y < board.height):
        return False
    byte = (index := y * width + x) >> 3
    return byte < len(mask) and mask[byte] >> (index & 7) & 1 == 1
