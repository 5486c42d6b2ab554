"""The page's boards: as many as its size and the command's time allow, spread evenly."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from bot import budget
from bot.render import png
from bot.render.description import describe
from bot.render.layout import sheet_of
from bot.render.painting import Indexed, paint
from bot.render.photos import Images
from bot.render.window import picture_window
from bot.scene import Scene

_WIDTH, _NARROW = 800, 600
_MANY = 80
"""With more boards than this, smaller ones are better than fewer."""
_TIME_SHARE = 0.8
_PHOTO_QUALITY = 60
_MARKUP_BYTES = 200
_ESCAPED_BYTES = 5


class Figure(NamedTuple):
    source: str
    """A `data:` address."""
    width: int
    height: int
    alt: str


def figures(scenes: Sequence[Scene], images: Images, max_bytes: int) -> dict[int, Figure]:
    """By their places among the scenes."""
    drawn, time = {}, budget.current()
    width = _WIDTH if len(scenes) <= _MANY else _NARROW
    for place in _coarse_to_fine(len(scenes)):
        figure = _figure(scenes[place], images, width)
        max_bytes -= len(figure.source) + _ESCAPED_BYTES * len(figure.alt) + _MARKUP_BYTES
        if max_bytes < 0:
            break
        drawn[place] = figure
        if time.spent > time.limit * _TIME_SHARE:
            break
    return drawn


def _coarse_to_fine(count: int) -> list[int]:
    """The last, the first, and then by halves, so that any beginning of it covers the whole."""
    digits = count.bit_length()
    return sorted(range(count), key=lambda n: (n != count - 1, f"{n:0{digits}b}"[::-1]))


@budget.in_thread
def _figure(scene: Scene, images: Images, width: int) -> Figure:
    window = picture_window(scene)
    sheet = sheet_of(scene.battle.board.grid.kind, window, scene.theme, width)
    painting = paint(scene, sheet, images)
    if isinstance(painting, Indexed):
        height, width = painting.pixels.shape
        source = _address("png", png.encode(painting.pixels, painting.palette))
    else:
        width, height = painting.canvas.size
        source = source_of(painting.canvas, "jpeg", quality=_PHOTO_QUALITY)
    return Figure(source, width, height, describe(scene, window))


def source_of(image: Image.Image, kind: str, **options: int) -> str:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return _address(kind, file.getvalue())


def _address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
