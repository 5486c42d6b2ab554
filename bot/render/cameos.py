"""Portraits in a picture of 256 colours. They get the indices that nothing else in it uses."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from bot.render.palette import BANK, Pixels, Soil
from bot.render.sprite import Sprite, Stamp

_PENDING = BANK + Soil.PAPER
"""Paper is never tinted, so this index can mark the pixels that await their colours."""
_OPAQUE = 255
_SAMPLED = 3
"""Colours are chosen from one pixel in this many."""


class Cameo(Sprite):
    """A token with a portrait in it, which `colour_in` finishes."""

    __slots__ = ("colours", "own")

    def __init__(self, image: Image.Image, portrait: Image.Image) -> None:
        """`portrait` is a mask of the same size: where its own colours are needed."""
        super().__init__(image)
        pixels = np.asarray(self.image)
        self.own = (np.asarray(portrait.crop(image.getbbox())) > 0) & (pixels[..., 3] == _OPAQUE)
        self.colours = np.ascontiguousarray(pixels[self.own][:, :3])
        self.indices[self.own] = _PENDING
        if self.inks is not None:
            self.inks = self.indices[self.solid]

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.indices.size + 3 * len(self.colours)

    def finish(self, pixels: Pixels, x: int, y: int, indices: Pixels) -> None:
        """Puts an index for each of its `colours` wherever nothing has covered it."""
        under, part = self.clipped(pixels, x - self.anchor[0], y - self.anchor[1])
        portrait = np.empty_like(self.indices)
        portrait[self.own] = indices
        np.copyto(under, portrait[part], where=self.own[part] & (under == _PENDING))


def colour_in(pixels: Pixels, palette: bytes, stamps: Sequence[Stamp]) -> bytes:
    """Changes the pixels, on which the stamps have been pressed, and gives their new palette."""
    counts = Image.fromarray(pixels).histogram()
    if not counts[_PENDING]:
        return palette
    # The uppermost is the first to claim a pixel.
    cameos = [(each, x, y) for each, x, y in reversed(stamps) if isinstance(each, Cameo)]
    colours = np.concatenate([cameo.colours for cameo, _, _ in cameos])[None]
    palette = _extended(palette, [index for index, n in enumerate(counts) if not n], colours)
    swatches = Image.new("P", (1, 1))
    swatches.putpalette(palette)
    nearest = Image.fromarray(colours).quantize(palette=swatches, dither=Image.Dither.NONE)
    indices = np.array(nearest)[0]
    indices[indices == _PENDING] = Soil.PAPER
    for cameo, x, y in cameos:
        own, indices = indices[: len(cameo.colours)], indices[len(cameo.colours) :]
        cameo.finish(pixels, x, y, own)
    return palette


def _extended(palette: bytes, free: list[int], colours: Pixels) -> bytes:
    """With the most telling of these colours at its free indices."""
    few = Image.fromarray(colours[:, ::_SAMPLED]).quantize(len(free), Image.Quantize.FASTOCTREE)
    chosen = np.array(few.getpalette(), np.uint8).reshape(-1, 3)[: len(free)]
    table = np.frombuffer(palette, np.uint8).reshape(-1, 3).copy()
    table[free[: len(chosen)]] = chosen
    table[_PENDING] = table[Soil.PAPER]
    return table.tobytes()
