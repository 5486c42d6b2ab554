"""Portraits in a picture of 256 colours. They get the indices that nothing else in it uses."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from bot.render.palette import BANK, Pixels, Soil
from bot.render.sprite import Sprite, Stamp, box_of

_PENDING = BANK + Soil.PAPER
"""Paper is never tinted, so this index can mark the pixels that await their colours."""
_OPAQUE = 255


class Cameo(Sprite):
    """A token with a portrait in it, which `colour_in` finishes."""

    __slots__ = ("colours", "columns", "rows")

    def __init__(self, image: Image.Image, portrait: Image.Image) -> None:
        """`portrait` is a mask of the same size: where its own colours are needed."""
        super().__init__(image)
        pixels = np.asarray(self.image)
        own = (np.asarray(portrait.crop(image.getbbox())) > 0) & (pixels[..., 3] == _OPAQUE)
        self.rows, self.columns = own.nonzero()
        self.colours = pixels[own][:, :3]
        self.indices[own] = _PENDING
        if self.inks is not None:
            self.inks = self.indices[self.solid]

    @property
    def nbytes(self) -> int:
        return super().nbytes + 19 * len(self.colours)


def colour_in(pixels: Pixels, palette: bytes, stamps: Iterable[Stamp]) -> bytes:
    """Changes the pixels, on which the stamps have been pressed, and gives their new palette."""
    counts = Image.fromarray(pixels).histogram()
    if not counts[_PENDING]:
        return palette
    free = np.array([i for i, n in enumerate(counts) if not n or i == _PENDING], np.uint8)
    ys, xs, colours = _showing(pixels, stamps)
    few = Image.fromarray(colours[None]).quantize(len(free), Image.Quantize.FASTOCTREE)
    chosen = np.array(few.getpalette(), np.uint8).reshape(-1, 3)[: len(free)]
    pixels[ys, xs] = free[np.asarray(few)[0]]
    table = np.frombuffer(palette, np.uint8).reshape(-1, 3).copy()
    table[free[: len(chosen)]] = chosen
    return table.tobytes()


def _showing(pixels: Pixels, stamps: Iterable[Stamp]) -> list[Pixels]:
    """The rows, columns and colours of the portraits' pixels that nothing else covers."""
    found, (height, width) = [], pixels.shape
    for stamp in reversed([*stamps]):
        if isinstance(cameo := stamp[0], Cameo):
            left, top, _, _ = box_of(stamp)
            ys, xs = cameo.rows + top, cameo.columns + left
            shows = (ys >= 0) & (ys < height) & (xs >= 0) & (xs < width)
            shows[shows] = pixels[ys[shows], xs[shows]] == _PENDING
            ys, xs = ys[shows], xs[shows]
            # The uppermost claims a pixel.
            pixels[ys, xs] = Soil.PAPER
            found.append((ys, xs, cameo.colours[shows]))
    return [np.concatenate(parts) for parts in zip(*found, strict=True)]
