"""A scene as an image file. Safe to call from several threads, and the same bytes every time."""

import io
from types import MappingProxyType
from typing import NamedTuple

from bot.render import bands, png
from bot.render.description import describe
from bot.render.layout import sheet_of
from bot.render.painting import Indexed, Layers
from bot.render.photos import Images
from bot.render.window import picture_window
from bot.scene import Scene

NO_IMAGES: Images = MappingProxyType({})
_JPEG_QUALITY = 85
_BANDED_PIXELS = 1_400_000
"""In a smaller picture, a turn changes so much that it is quicker to paint it all again."""


class Picture(NamedTuple):
    data: bytes
    name: str
    alt: str
    """What it shows, for those who cannot see it."""


def draw(scene: Scene, images: Images = NO_IMAGES) -> Picture:
    window = picture_window(scene)
    layers = Layers(scene, sheet_of(scene.battle.board.grid.kind, window, scene.theme), images)
    alt = describe(scene, window)
    if layers.plain and layers.sheet.width * layers.sheet.height >= _BANDED_PIXELS:
        return Picture(bands.encode(layers), "board.png", alt)
    painting = layers.whole()
    if isinstance(painting, Indexed):
        return Picture(png.encode(*painting), "board.png", alt)
    file = io.BytesIO()
    painting.canvas.save(file, "JPEG", quality=_JPEG_QUALITY)
    return Picture(file.getvalue(), "board.jpg", alt)
