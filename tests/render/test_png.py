import io
import zlib

import numpy as np
import pytest
from PIL import Image

from bot.render import png
from bot.render.palette import palette

NOISE = np.random.default_rng(0)


def bodies(data, name):
    start = 8
    while start < len(data):
        end = start + 8 + int.from_bytes(data[start : start + 4])
        if data[start + 4 : start + 8] == name:
            yield data[start + 8 : end]
        start = end + 4


@pytest.mark.parametrize("choice", [{}, {"library": zlib}])
@pytest.mark.parametrize("shape", [(1, 1), (2, 7), (1700, 401)])
def test_our_png_decodes_to_the_same_pixels(shape, choice):
    pixels = NOISE.integers(0, 256, shape, np.uint8)
    colours = palette("light")
    data = png.encode(pixels, colours, **choice)
    Image.open(io.BytesIO(data)).verify()
    image = Image.open(io.BytesIO(data))
    assert (np.asarray(image) == pixels).all()
    # Pillow does not read as far as the checksum of the whole stream.
    assert len(zlib.decompress(b"".join(bodies(data, b"IDAT")))) == pixels.size + len(pixels)
    assert bytes(image.getpalette()) == colours
