"""Users' own pictures: backgrounds and portraits. One that cannot be read is left out."""

import io
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from PIL import Image, ImageOps

from bot.render.cache import PHOTOS
from bot.render.layout import Sheet
from bot.render.palette import Soil
from bot.render.png import crc32
from bot.render.window import whole
from engine import limits
from engine.board.map import Board
from engine.unit import Unit

Images = Mapping[str, bytes]
"""Stored pictures by hash."""

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
_BACKGROUND_SIDE = 2400
_PORTRAIT_SIDE = 256


class Photo(NamedTuple):
    key: Hashable
    image: Image.Image | None = None

    @property
    def nbytes(self) -> int:
        return 4 * self.image.width * self.image.height if self.image else 0


NO_PHOTO = Photo(None)


def portrait_of(unit: Unit, images: Images) -> Photo:
    return _stored(images, unit.portrait, _PORTRAIT_SIDE)


def backdrop(board: Board, sheet: Sheet, images: Images, *, fogged: bool) -> Image.Image | None:
    """The part of the map's background that lies under the sheet. Callers must not change it."""
    background = board.layout.background
    key, image = _stored(images, background.image if background else None, _BACKGROUND_SIDE)
    if image is None:
        return None
    # Smoothing would carry the colours of unseen cells across the edge of the fog.
    sampling = Image.Resampling.NEAREST if fogged else Image.Resampling.BILINEAR
    key = key, sheet, board.width, board.height, sampling
    return PHOTOS.fetch(key, lambda: Photo(key, _stretched(image, board, sheet, sampling))).image


def _stored(images: Images, name: str | None, side: int) -> Photo:
    if name is None or (data := images.get(name)) is None:
        return NO_PHOTO
    key = name, crc32(data), side
    return PHOTOS.fetch(key, lambda: Photo(key, _decoded(data, side)))


def _decoded(data: bytes, side: int) -> Image.Image | None:
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            if file.width * file.height > limits.IMAGE_PIXELS:
                return None
            file.draft("RGB", (side, side))
            ImageOps.exif_transpose(file, in_place=True)
            image = file.convert("RGBA" if file.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    image.thumbnail((side, side))
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, Soil.FLOOR.colours["light"])
    flat.paste(image, mask=image)
    return flat


def _stretched(
    image: Image.Image, board: Board, sheet: Sheet, sampling: Image.Resampling
) -> Image.Image:
    left, top, right, bottom = sheet.extent(whole(board))
    x0, y0, x1, y1 = sheet.map_box
    x1, y1 = min(x1, right), min(y1, bottom)
    stretched = Image.new("RGB", (sheet.width, sheet.height))
    if x0 < x1 and y0 < y1:
        xs = [(x - left) * image.width / (right - left) for x in (x0, x1)]
        ys = [(y - top) * image.height / (bottom - top) for y in (y0, y1)]
        part = xs[0], ys[0], xs[1], ys[1]
        stretched.paste(image.resize((x1 - x0, y1 - y0), sampling, part), (x0, y0))
    return stretched
