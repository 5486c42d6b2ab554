"""Small pictures that are drawn once and stamped many times, and the pen that draws them."""

import math
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bot.render.palette import GREY, Colour, Pixels, nearest_inks
from engine.board.grid import Point

Paint = Colour | int
Spot = tuple[int, int]
"""A pixel of the picture."""
Box = tuple[int, int, int, int]

_FAINT = 72
"""A palette has no alpha: fainter pixels are left out, and the rest are blended with a matte."""
_SMOOTHING = 3
_PIXELS_A_RUN, _PIXELS_A_COPY = 12, 600
"""What a masked copy costs, in pixels set one by one: for each run of its mask, and to begin."""
_SERIALS = count()
_NOWHERE = 0, np.empty(0, np.intp)


class Patch:
    """Palette indices in any outline, placed by the pixel `anchor` of its box."""

    __slots__ = ("anchor", "height", "indices", "inks", "offsets", "serial", "solid", "width")

    def __init__(self, indices: Pixels, solid: NDArray[np.bool_], anchor: Spot) -> None:
        self.height, self.width = indices.shape
        self.indices, self.solid, self.anchor = indices, solid, anchor
        self.serial = next(_SERIALS)
        """No other patch has it, so it can stand for these pixels in a key."""
        runs = np.count_nonzero(solid[:, 1:] > solid[:, :-1]) + np.count_nonzero(solid[:, 0])
        thin = np.count_nonzero(solid) < _PIXELS_A_RUN * runs + _PIXELS_A_COPY
        self.inks = indices[solid] if thin else None
        """Its solid pixels, if they are quicker set one by one than copied through a mask."""
        self.offsets: tuple[int, NDArray[np.intp]] = _NOWHERE
        """The stride of the canvas that it was last on, and where its `inks` go on such a one."""

    @property
    def nbytes(self) -> int:
        return 2 * self.indices.size + (0 if self.inks is None else 9 * self.inks.size)

    def clipped(self, pixels: Pixels, left: int, top: int) -> tuple[Pixels, tuple[slice, slice]]:
        """With its box's corner here: the pixels under it, and the part of it that is on them."""
        bottom, right = max(top + self.height, 0), max(left + self.width, 0)
        under = pixels[max(top, 0) : bottom, max(left, 0) : right]
        row, column = max(-top, 0), max(-left, 0)
        return under, (slice(row, row + under.shape[0]), slice(column, column + under.shape[1]))


class Sprite(Patch):
    """A picture with alpha, placed by its centre, both in inks and in full colour."""

    __slots__ = ("image",)

    def __init__(self, image: Image.Image, matte: Colour = GREY) -> None:
        box = image.getbbox() or (0, 0, 1, 1)
        self.image = image.crop(box)
        # Pasted over nothing, the colours are blended with the matte and the alpha is squared.
        flat = Image.new("RGBA", self.image.size, (*matte, 0))
        flat.paste(self.image, mask=self.image)
        words = np.frombuffer(flat.tobytes(), "<u4").reshape(flat.height, flat.width)
        solid = words >= _FAINT**2 // 255 << 24
        anchor = image.width // 2 - box[0], image.height // 2 - box[1]
        super().__init__(nearest_inks(words), solid, anchor)

    @property
    def nbytes(self) -> int:
        return super().nbytes + 4 * self.indices.size

    def paste(self, image: Image.Image, x: int, y: int) -> None:
        image.paste(self.image, (x - self.anchor[0], y - self.anchor[1]), self.image)


class Blank(NamedTuple):
    """A shape that is yet to be written on. It is much slower to draw than what goes on it."""

    image: Image.Image

    @property
    def nbytes(self) -> int:
        return 4 * self.image.width * self.image.height


Stamp = tuple[Sprite, int, int]
"""A sprite and where it goes. A picture has hundreds, and a named tuple is slow to make."""
Placed = tuple[Patch, int, int]


def box_of(stamp: Stamp) -> Box:
    sprite, x, y = stamp
    left, top = x - sprite.anchor[0], y - sprite.anchor[1]
    return left, top, left + sprite.width, top + sprite.height


def flattened(stamps: Iterable[Stamp], matte: Colour = GREY) -> Sprite:
    """Stamps around the origin as one sprite, which is quicker to press than its parts."""
    parts = [(stamp[0].image, box_of(stamp)) for stamp in stamps]
    x, y = (max(max(-box[axis], box[axis + 2]) for _, box in parts) for axis in (0, 1))
    whole = Image.new("RGBA", (2 * x, 2 * y))
    for image, (left, top, _, _) in parts:
        whole.alpha_composite(image, (x + left, y + top))
    return Sprite(whole, matte)


def overlap(a: Box, b: Box) -> int:
    """The pixels that two boxes share."""
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return 0
    return (min(a[2], b[2]) - max(a[0], b[0])) * (min(a[3], b[3]) - max(a[1], b[1]))


def overlapping(boxes: Iterable[Box], box: Box) -> list[Box]:
    left, top, right, bottom = box
    return [b for b in boxes if b[1] < bottom and top < b[3] and b[0] < right and left < b[2]]


def plank(start: Point, end: Point, half: float) -> list[Point]:
    """The corners of a line that is twice `half` wide."""
    (x0, y0), (x1, y1), scale = start, end, half / math.dist(start, end)
    dx, dy = (y1 - y0) * scale, (x0 - x1) * scale
    return [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]


class Pen:
    """Draws around the centre of a new image, in lengths of `unit` pixels.

    In RGBA it draws large and shrinks, for smooth edges. In mode L it paints palette indices.
    """

    def __init__(self, unit: float, width: float, height: float, mode: str = "RGBA") -> None:
        self._zoom = _SMOOTHING if mode == "RGBA" and unit * max(width, height) < 400 else 1
        self._unit = unit * self._zoom
        half_width, half_height = (max(1, round(unit * side / 2)) for side in (width, height))
        self._middle = half_width * self._zoom, half_height * self._zoom
        self._image = Image.new(mode, (2 * self._middle[0], 2 * self._middle[1]))
        self._draw = ImageDraw.Draw(self._image)

    def _pixels(self, points: Iterable[Point]) -> list[Point]:
        (left, top), unit = self._middle, self._unit
        return [(round(left + x * unit - 0.5), round(top + y * unit - 0.5)) for x, y in points]

    def fill(self, paint: Paint) -> None:
        self._draw.rectangle((0, 0, *self._image.size), paint)

    def stencil(self, mask: Image.Image, paint: Paint) -> None:
        self._image.paste(paint, mask=mask)

    def polygon(self, points: Sequence[Point], paint: Paint) -> None:
        self._draw.polygon(self._pixels(points), paint)

    def box(self, left: float, top: float, right: float, bottom: float, paint: Paint) -> None:
        self._draw.rectangle(self._pixels([(left, top), (right, bottom)]), paint)

    def disc(self, x: float, y: float, radius: float, paint: Paint) -> None:
        corners = (x - radius, y - radius), (x + radius, y + radius)
        self._draw.ellipse(self._pixels(corners), paint)

    def line(self, points: Sequence[Point], width: float, paint: Paint) -> None:
        """With round ends and joints."""
        thickness = max(1, round(width * self._unit))
        self._draw.line(self._pixels(points), paint, thickness)
        if thickness > 3:
            for x, y in points:
                self.disc(x, y, width / 2 - 0.5 / self._unit, paint)

    def plank(self, start: Point, end: Point, width: float, paint: Paint) -> None:
        """A line with square ends."""
        self.polygon(plank(start, end, width / 2), paint)

    def loop(self, points: Sequence[Point], width: float, paint: Paint) -> None:
        self.line([*points, points[0]], width, paint)

    def shape(self, points: Sequence[Point], paint: Paint, edge: Paint, width: float) -> None:
        """A polygon with an edge of this width around it."""
        self.loop(points, 2 * width, edge)
        self.polygon(points, paint)

    def image(self) -> Image.Image:
        return self._image.reduce(self._zoom) if self._zoom > 1 else self._image

    def sprite(self) -> Sprite:
        return Sprite(self.image())
