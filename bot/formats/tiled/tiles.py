"""A layer's tile numbers, and what each tile is called."""

import base64
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.tiled.document import TILE_BITS, Chunk, Tile, Tileset, typed
from bot.formats.tiled.naming import stated

Numbers = NDArray[np.int64]
Beside = Callable[[str], object | None]
"""Gives the document of a file that came in the same upload, by its name."""

_TILESETS = 100
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_TILE_BYTES = 4


class Laid(NamedTuple):
    """The tiles of a layer, each with its column and row."""

    xs: Numbers
    ys: Numbers
    gids: Numbers


def laid(chunks: list[Chunk], compression: str) -> Laid:
    parts = [np.zeros((3, 0), np.int64)]
    for chunk in chunks:
        gids = _numbers(chunk, compression) & TILE_BITS
        ys, xs = np.nonzero(gids)
        parts.append(np.stack([xs + chunk.x, ys + chunk.y, gids[ys, xs]]))
    return Laid(*np.concatenate(parts, axis=1))


def _numbers(chunk: Chunk, compression: str) -> Numbers:
    count = chunk.width * chunk.height
    if isinstance(chunk.data, str):
        numbers = np.frombuffer(_unpacked(chunk.data, compression, count), "<u4").astype(np.int64)
    else:
        numbers = np.array(chunk.data, np.int64)
    if len(numbers) != count:
        raise flaw("tiled_count", columns=chunk.width, rows=chunk.height)
    return numbers.reshape(chunk.height, chunk.width)


def _unpacked(text: str, compression: str, count: int) -> bytes:
    """Never more than one tile too many, whatever the data would unpack to."""
    if compression not in ("", "zlib", "gzip"):
        raise flaw("tiled_compression", text=quoted(compression))
    room = (count + 1) * _TILE_BYTES
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        if compression:
            stream = zlib.decompressobj(_ZLIB_OR_GZIP)
            data = stream.decompress(data, room)
            if not stream.eof and len(data) < room:
                raise flaw("tiled_data")
    except (ValueError, zlib.error):
        raise flaw("tiled_data") from None
    if len(data) % _TILE_BYTES:
        raise flaw("tiled_data")
    return data[:room]


def file_name(path: str) -> str:
    """A path is never followed. Only its last part is looked for, among the upload's files."""
    return PureWindowsPath(path).name


class Tilesets:
    def __init__(self, listed: list[Tileset], beside: Beside) -> None:
        if len(listed) > _TILESETS:
            raise excess("too_many", count=len(listed), limit=_TILESETS)
        self._listed = sorted(listed, key=lambda one: one.firstgid)
        self._sets = [_opened(one, beside) for one in self._listed]
        self.missing = [
            quoted(file_name(one.source))
            for one, found in zip(self._listed, self._sets, strict=True)
            if found is None
        ]

    def of(self, gid: int) -> "Sheet":
        """A tile of a missing tileset could be anything, so the map cannot be read without it."""
        place = bisect_right(self._listed, gid, key=lambda one: one.firstgid) - 1
        if place < 0:
            return Sheet(Tileset(), 1)
        if (found := self._sets[place]) is None:
            raise flaw("tiled_tileset", names=self.missing)
        return found

    def first_of(self, source: str) -> int | None:
        same = (one for one in self._listed if file_name(one.source) == file_name(source))
        return next((one.firstgid for one in same), None)


class Sheet:
    """One tileset, by the numbers that the map gives its tiles."""

    def __init__(self, tileset: Tileset, first: int) -> None:
        self.tileset = tileset
        self._tiles = {first + tile.id: tile for tile in tileset.tiles}
        self._colours = {first + tile: name for tile, name in _colours(tileset)}

    def tile(self, gid: int) -> Tile:
        return self._tiles.get(gid) or Tile(id=0)

    def names(self, gid: int) -> list[str]:
        """Those that its author gave it, the most deliberate first."""
        tile = self.tile(gid)
        return list(filter(None, (*stated(tile), tile.kind, tile.name, self._colours.get(gid))))

    def hints(self, gid: int) -> list[str]:
        """For a tile that neither it nor its layer names."""
        return [PureWindowsPath(self.tile(gid).image).stem, self.tileset.class_, self.tileset.name]


def _opened(listed: Tileset, beside: Beside) -> Sheet | None:
    if not listed.source:
        return Sheet(listed, listed.firstgid)
    with within(quoted(file_name(listed.source))):
        document = beside(file_name(listed.source))
        return None if document is None else Sheet(typed(document, Tileset), listed.firstgid)


def _colours(tileset: Tileset) -> Iterator[tuple[int, str]]:
    """A tile of a terrain set is the terrain that most of it has."""
    for terrains in tileset.wangsets:
        for tile in terrains.wangtiles:
            used = Counter(colour for colour in tile.wangid if 0 < colour <= len(terrains.colors))
            for colour, _ in used.most_common(1):
                yield tile.tileid, terrains.colors[colour - 1].name
