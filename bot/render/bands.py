"""A picture as bands of rows, each painted and compressed only if its like is not at hand.

A band is known by all that it is made of, not by its table or its place, so the pixels that are
reused are always those that would have been painted.
"""

from collections.abc import Hashable, Iterator
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from bot.render import png
from bot.render.cache import BANDS
from bot.render.painting import Layers
from bot.render.palette import Pixels, palette

_LEAST_BYTES = 40_000
"""A band of the map has this many pixels or more, since each costs something to begin."""
_SLAB_BYTES = 300_000
"""Bands are painted together up to this, which stays in the processor's cache."""


class _Band(NamedTuple):
    top: int
    bottom: int
    lasting: bool
    """Whether it is likely to be seen again. Highlights are different on nearly every board."""


class _Kept(NamedTuple):
    rows: png.Rows
    nbytes: int


def encode(layers: Layers) -> bytes:
    """The bytes do not depend on what was cached."""
    bands, contents = _cut(layers), _Contents(layers)
    keys = contents.keys(bands)
    kept = [BANDS.items.get(key) if key else None for key in keys]
    done = {i: each.rows for i, each in enumerate(kept) if each}
    for slab in _slabs(bands, [i for i, each in enumerate(kept) if not each], layers.sheet.width):
        top = bands[slab[0]].top
        pixels = contents.painted(top, bands[slab[-1]].bottom)
        for i in slab:
            done[i] = rows = png.compressed(pixels[bands[i].top - top : bands[i].bottom - top])
            if key := keys[i]:
                weight = len(rows.chunk) + len(key[1]) + 8 * layers.highlighted.shape[1]
                BANDS.add(key, _Kept(rows, weight))
    colours = palette(layers.sheet.theme, layers.tints)
    return png.file(
        layers.sheet.width, layers.height, colours, [done[i] for i in range(len(bands))]
    )


def _cut(layers: Layers) -> list[_Band]:
    """Between rows of cells, and between the rows of the strip."""
    sheet, down = layers.sheet, layers.sheet.lattice.pitch[1]
    _, top, _, bottom = sheet.map_box
    lit: list[bool] = [any(row) for row in layers.highlighted.tolist()]
    row = down * sheet.width
    few, many = -(-_LEAST_BYTES // row), max(1, _SLAB_BYTES // row)
    # An outline lies across its cell's edge, and goes with the highlight.
    spill, cuts, since = down // 8, [(0, True)], 0
    for y, (before, this) in enumerate(pairwise([False, *lit, False])):
        edge = bottom if y == len(lit) else top + y * down
        if before != this:
            cuts.append((edge - spill if this else edge + spill, not this))
        elif y - since >= many if this else y in (0, len(lit)) or not (sheet.window.top + y) % few:
            cuts.append((edge, not this))
        else:
            continue
        since = y
    cuts += ((y, True) for y in (*layers.strip.tops, layers.height))
    return [_Band(a, b, lasting) for (a, lasting), (b, _) in pairwise(cuts) if a < b]


def _slabs(bands: list[_Band], wanted: list[int], width: int) -> Iterator[list[int]]:
    """The wanted bands in runs of neighbours."""
    slab: list[int] = []
    for i in wanted:
        if slab and (
            i > slab[-1] + 1 or (bands[i].bottom - bands[slab[0]].top) * width > _SLAB_BYTES
        ):
            yield slab
            slab = []
        slab.append(i)
    if slab:
        yield slab


class _Contents:
    """Which of a picture's patches lie on which rows."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._placed = layers, layers.patches + layers.stamps
        numbers: list[int] = []
        for patch, x, y in self._placed:
            numbers += patch.serial, x, y - patch.anchor[1], patch.height
        self._numbers = np.array(numbers, np.int64).reshape(-1, 4)
        self._tops = self._numbers[:, 2].copy()
        self._bottoms = self._tops + self._numbers[:, 3]

    def keys(self, bands: list[_Band]) -> list[tuple[Hashable, bytes] | None]:
        spans = np.array([(top, bottom if lasting else -(2**31)) for top, bottom, lasting in bands])
        band, patch = ((self._tops < spans[:, 1:]) & (self._bottoms > spans[:, :1])).nonzero()
        numbers = self._numbers.take(patch, 0)
        numbers[:, 2] -= spans[band, 0]
        ends = (band.searchsorted(np.arange(len(bands) + 1)) * numbers.strides[0]).tolist()
        data, key = numbers.tobytes(), self._layers.key
        return [
            (key(top, bottom), data[ends[i] : ends[i + 1]]) if lasting else None
            for i, (top, bottom, lasting) in enumerate(bands)
        ]

    def painted(self, top: int, bottom: int) -> Pixels:
        reaching = ((self._tops < bottom) & (self._bottoms > top)).tobytes()
        return self._layers.painted(top, bottom, compress(self._placed, reaching))
