"""Some rows of a picture in palette indices, and the one loop that presses patches onto them."""

from collections.abc import Iterable

import numpy as np

from bot.render.palette import Soil
from bot.render.sprite import Placed

_STRIDE = 1088
"""Rows begin a multiple of this apart, so a patch's offsets serve pictures of any usual width."""
_SPARE = 160
"""Rows above and below, more than the tallest row of cells, so that little has to be cut to fit."""
_PAPER = int(Soil.PAPER)


class Canvas:
    """The rows from `top` to just before `bottom`, at first blank."""

    def __init__(self, width: int, top: int, bottom: int) -> None:
        rows = np.empty((bottom - top + 2 * _SPARE, -(-width // _STRIDE) * _STRIDE), np.uint8)
        rows[_SPARE:-_SPARE] = _PAPER
        self.top, self.bottom, self.pixels = top, bottom, rows[_SPARE:-_SPARE, :width]
        self.origin, self.spared = top - _SPARE, rows[:, :width]
        """With the spare rows, which are only ever written to, from the picture's row `origin`."""
        self._flat, self._stride = rows.reshape(-1), rows.shape[1]

    def press(self, stamps: Iterable[Placed]) -> None:
        """In order. Whatever falls off the canvas is lost."""
        flat, stride, origin = self._flat, self._stride, self.origin
        height, width = self.spared.shape
        for patch, x, y in stamps:
            left, top = patch.anchor
            left, top, inks = x - left, y - top - origin, patch.inks
            if not (0 <= left <= width - patch.width and 0 <= top <= height - patch.height):
                under, part = patch.clipped(self.pixels, left, top - _SPARE)
                np.copyto(under, patch.indices[part], where=patch.solid[part])
            elif inks is None:
                under = self.spared[top : top + patch.height, left : left + patch.width]
                np.copyto(under, patch.indices, where=patch.solid)
            else:
                known, offsets = patch.offsets
                if known != stride:
                    rows, columns = patch.solid.nonzero()
                    _, offsets = patch.offsets = stride, rows * stride + columns
                flat[top * stride + left :][offsets] = inks
