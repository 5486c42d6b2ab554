"""A PNG writer. Encoding is most of a picture's cost, and this does the least that PNG allows."""

import struct
import zlib
from collections.abc import Callable

import numpy as np

from bot.render.palette import Pixels

Deflate = Callable[[memoryview, int], bytes]

try:
    from isal.isal_zlib import compress

    _DEFLATE: Deflate = compress
except ImportError:  # There is no isal wheel for some processors.
    _DEFLATE = zlib.compress

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_TRUE_COLOUR, _INDEXED = 2, 3
_UP = 2
"""The filter that stores a row's difference from the row above."""


def encode(pixels: Pixels, palette: bytes | None = None, deflate: Deflate = _DEFLATE) -> bytes:
    """`pixels` are rows of palette indices, or without a palette rows of red, green and blue."""
    height, width = pixels.shape[:2]
    rows = pixels.reshape(height, -1)
    filtered = np.empty((height, rows.shape[1] + 1), np.uint8)
    filtered[:, 0] = _UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    kind = _INDEXED if palette else _TRUE_COLOUR
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, kind, 0, 0, 0)),
            _chunk(b"PLTE", palette) if palette else b"",
            _chunk(b"IDAT", deflate(filtered.reshape(-1).data, 1)),
            _chunk(b"IEND", b""),
        )
    )


def _chunk(name: bytes, body: bytes) -> bytes:
    check = zlib.crc32(body, zlib.crc32(name))
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", check)
