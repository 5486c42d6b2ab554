"""A PNG writer. Encoding is most of a picture's cost, and this does the least that PNG allows."""

import struct
import zlib
from collections.abc import Iterator
from types import ModuleType

import numpy as np

from bot.render.palette import Pixels

try:
    from isal import isal_zlib

    _QUICKEST: ModuleType = isal_zlib
except ImportError:  # There is no isal wheel for some processors.
    _QUICKEST = zlib

_STRIP_BYTES = 100_000
"""Filtering in strips stays in the processor's cache, and needs no second full-size array."""
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_TRUE_COLOUR, _INDEXED = 2, 3
_UP = 2
"""The filter that stores a row's difference from the row above."""


def encode(pixels: Pixels, palette: bytes | None = None, library: ModuleType = _QUICKEST) -> bytes:
    """`pixels` are rows of palette indices, or without a palette rows of red, green and blue."""
    height, width = pixels.shape[:2]
    deflater = library.compressobj(1)
    body = [deflater.compress(strip) for strip in _filtered(pixels.reshape(height, -1))]
    kind = _INDEXED if palette else _TRUE_COLOUR
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, kind, 0, 0, 0)),
            _chunk(b"PLTE", palette) if palette else b"",
            _chunk(b"IDAT", b"".join([*body, deflater.flush()])),
            _chunk(b"IEND", b""),
        )
    )


def _filtered(rows: Pixels) -> Iterator[Pixels | bytes]:
    """Each strip reuses the memory of the one before."""
    yield bytes([_UP]) + rows[0].tobytes()
    height, width = rows.shape
    buffer = np.full((_STRIP_BYTES // width + 1, width + 1), _UP, np.uint8)
    for top in range(1, height, len(buffer)):
        bottom = min(top + len(buffer), height)
        strip = buffer[: bottom - top]
        np.subtract(rows[top:bottom], rows[top - 1 : bottom - 1], out=strip[:, 1:])
        yield strip


def _chunk(name: bytes, body: bytes) -> bytes:
    check = zlib.crc32(body, zlib.crc32(name))
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", check)
