import io
import zlib

import numpy as np
import pytest
from PIL import Image

from bot.render import png
from bot.render.palette import palette

NOISE = np.random.default_rng(0)


@pytest.mark.parametrize("choice", [{}, {"library": zlib}])
@pytest.mark.parametrize("shape", [(1, 1), (2, 7), (700, 401), (300, 333, 3)])
def test_our_png_decodes_to_the_same_pixels(shape, choice):
    pixels = NOISE.integers(0, 256, shape, np.uint8)
    colours = palette("light") if len(shape) == 2 else None
    data = png.encode(pixels, colours, **choice)
    Image.open(io.BytesIO(data)).verify()
    image = Image.open(io.BytesIO(data))
    assert (np.asarray(image) == pixels).all()
    assert colours is None or bytes(image.getpalette()) == colours
