"""A quick way to rule out lines on squares: most of those in a dungeon soon run into a wall cell.

Only the middle of each step is looked at, so a line that passes has yet to be followed exactly.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]

_STRETCHES = [np.arange(*steps, dtype=np.float32)[:, None] for steps in ((1, 9), (9, 17), (17, 33))]
_WORTH_GOING_ON = 0.2
"""The share of its lines that a stretch must stop. On open ground none does."""


def unstopped(
    over: Ints, pitch: int, starts: Ints, spans: tuple[Ints, Ints], levels: Ints
) -> NDArray[np.bool_]:
    """`over` is the level from which a line passes each cell, in rows of `pitch` cells."""
    dx, dy = (span.astype(np.float32) for span in spans)
    lengths = np.maximum(abs(dx), abs(dy))
    passing = np.ones(lengths.size, bool)
    for steps in _STRETCHES:
        if not (lines := np.flatnonzero(passing & (lengths > steps[0]))).size:
            break
        length = lengths.take(lines)
        shares = np.minimum(steps, length - 1) / length
        # Where the middle lies between two cells, the line crosses both, so either will do.
        offsets = np.rint(shares * dy.take(lines)) * pitch + np.rint(shares * dx.take(lines))
        highest = over.take(offsets.astype(np.intp) + starts.take(lines)).max(axis=0)
        stopped = lines[highest > levels.take(lines)]
        passing[stopped] = False
        if stopped.size < _WORTH_GOING_ON * lines.size:
            break
    return passing
