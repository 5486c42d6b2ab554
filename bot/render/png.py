"""A PNG writer. Encoding is most of a picture's cost, and this does the least that PNG allows."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from bot.render.palette import Pixels

try:
    from isal import isal_zlib

    _QUICKEST: ModuleType = isal_zlib
except ImportError:  # There is no isal wheel for some processors.
    _QUICKEST = zlib

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INDEXED, _UNFILTERED = 3, 0
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x01", b"\x03\x00"
_ADLER_BASE = 65521


class Rows(NamedTuple):
    """Some rows, compressed by themselves, which can stand anywhere in a picture of their width."""

    chunk: bytes
    length: int
    adler: int


def encode(pixels: Pixels, palette: bytes, library: ModuleType = _QUICKEST) -> bytes:
    """`pixels` are rows of palette indices."""
    height, width = pixels.shape
    return file(width, height, palette, [compressed(pixels, library)])


def compressed(pixels: Pixels, library: ModuleType = _QUICKEST) -> Rows:
    """Bare deflate that ends on a whole byte, and refers to nothing before it.

    No row is filtered: tiles repeat, so that would save few bytes or none.
    """
    lines = np.empty((len(pixels), pixels.shape[1] + 1), np.uint8)
    lines[:, 0], lines[:, 1:] = _UNFILTERED, pixels
    deflater = library.compressobj(1, zlib.DEFLATED, -zlib.MAX_WBITS)
    data = deflater.compress(lines) + deflater.flush(zlib.Z_SYNC_FLUSH)
    return Rows(_chunk(b"IDAT", data), lines.size, library.adler32(lines))


def file(width: int, height: int, palette: bytes, parts: Sequence[Rows]) -> bytes:
    return b"".join(
        (
            _SIGNATURE,
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, _INDEXED, 0, 0, 0)),
            _chunk(b"PLTE", palette),
            _chunk(b"IDAT", _ZLIB_HEADER),
            *[part.chunk for part in parts],
            _chunk(b"IDAT", _LAST_BLOCK + _checksum(parts)),
            _chunk(b"IEND", b""),
        )
    )


def _checksum(parts: Iterable[Rows]) -> bytes:
    """The Adler-32 of the whole, from those of its parts. Python's zlib cannot combine them."""
    low, high = 1, 0
    for _, length, adler in parts:
        high += (adler >> 16) + length * (low - 1)
        low += (adler & 0xFFFF) - 1
    return struct.pack(">HH", high % _ADLER_BASE, low % _ADLER_BASE)


def crc32(data: bytes, start: int = 0) -> int:
    return int(_QUICKEST.crc32(data, start))


def _chunk(name: bytes, body: bytes) -> bytes:
    check = crc32(body, crc32(name))
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", check)
