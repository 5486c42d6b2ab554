"""A scene as an image file. Safe to call from several threads, and the same bytes every time."""

import io
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from bot.render import png
from bot.render.description import describe
from bot.render.layout import sheet_of
from bot.render.painting import Indexed, paint
from bot.render.photos import Images
from bot.render.window import picture_window
from bot.scene import Scene

NO_IMAGES: Images = MappingProxyType({})
_JPEG_QUALITY = 85


class Picture(NamedTuple):
    data: bytes
    name: str
    alt: str
    """What it shows, for those who cannot see it."""


def draw(scene: Scene, images: Images = NO_IMAGES) -> Picture:
    window = picture_window(scene)
    painting = paint(scene, sheet_of(scene.battle.board.grid.kind, window, scene.theme), images)
    alt = describe(scene, window)
    if isinstance(painting, Indexed):
        return Picture(png.encode(painting.pixels, painting.palette), "board.png", alt)
    if not painting.photographic:
        return Picture(png.encode(np.asarray(painting.canvas)), "board.png", alt)
    file = io.BytesIO()
    painting.canvas.save(file, "JPEG", quality=_JPEG_QUALITY)
    return Picture(file.getvalue(), "board.jpg", alt)
