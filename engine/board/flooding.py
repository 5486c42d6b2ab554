"""A quick bound on what can be seen, so that only the lines which stand a chance are followed.

A line never turns back, so it keeps to neighbouring directions. Sets of cells are integers here,
with a bit for each, and one shift moves a whole front of them a step.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Step = tuple[int, int]
"""What it adds to a cell's index, and the cells from which it can be taken."""


def bits(flags: Mask) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flooded(starts: Iterable[int], fans: Sequence[Sequence[Step]], clear: int, size: int) -> Mask:
    """The cells reached by the steps of any one fan, going on only through those `clear`."""
    found = first = sum(1 << start for start in set(starts))
    for fan in fans:
        reached = front = first
        while front:
            onward = 0
            for offset, allowed in fan:
                leaving = front & allowed
                onward |= leaving << offset if offset > 0 else leaving >> -offset
            grown = reached | onward
            front, reached = (grown ^ reached) & clear, grown
        found |= reached
    data = np.frombuffer(found.to_bytes(found.bit_length() // 8 + 1, "little"), np.uint8)
    return np.unpackbits(data, count=size, bitorder="little").view(np.bool_)
