"""A map's layers out of their groups, with their tiles unpacked and their objects filled in."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.tiled.document import TILE_BITS, Chunk, Layer, Map, Template, Thing, typed
from bot.formats.tiled.lattice import outline_of
from bot.formats.tiled.naming import stated
from bot.formats.tiled.tiles import Beside, Tilesets, file_name
from engine import limits
from engine.board.grid import Point

_LAYERS = 200
_TILES = 50 * limits.MAP_SIDE**2
_CHUNKS = 10_000
_OBJECTS = 2_000
_VERTICES = 10_000
_ANCHORS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}
_BOTTOM_LEFT = 0, 1


class Leaf(NamedTuple):
    """A layer, with what it takes from the groups that it is in."""

    layer: Layer
    names: tuple[str, ...]
    """Its own first."""
    visible: bool
    offset: Point
    chunks: list[Chunk]

    @property
    def title(self) -> str:
        return quoted(self.layer.name or self.layer.class_ or self.layer.type)


class Piece(NamedTuple):
    """An object, with what it takes from its template, its tile and its layer."""

    thing: Thing
    leaf: Leaf
    outline: list[Point]
    hints: list[str]

    @property
    def hidden(self) -> bool:
        return not (self.thing.visible and self.leaf.visible)

    @property
    def title(self) -> str:
        thing = self.thing
        own = thing.name or thing.kind or (thing.text and thing.text.text)
        return quoted(own) if own else f"{self.leaf.title} #{thing.id}"


def leaves_of(tiled: Map) -> list[Leaf]:
    """From the bottom up. Sizes are checked here, before anything is unpacked."""
    leaves = list(_leaves(tiled, tiled.layers, None))
    chunks = [chunk for leaf in leaves for chunk in leaf.chunks]
    _check(len(leaves), _LAYERS)
    _check(len(chunks), _CHUNKS)
    _check(sum(chunk.width * chunk.height for chunk in chunks), _TILES)
    _check(sum(len(leaf.layer.objects) for leaf in leaves), _OBJECTS)
    return leaves


def _check(count: int, limit: int) -> None:
    if count > limit:
        raise excess("too_many", count=count, limit=limit)


def _leaves(tiled: Map, layers: list[Layer], group: Leaf | None) -> Iterator[Leaf]:
    names, visible, (x, y) = group[1:4] if group else ((), True, (0.0, 0.0))
    for layer in layers:
        whole = layer.type == "tilelayer" and not tiled.infinite
        leaf = Leaf(
            layer,
            (*stated(layer), layer.class_, layer.name, *names),
            visible and layer.visible,
            (x + layer.offsetx, y + layer.offsety),
            [Chunk(0, 0, tiled.width, tiled.height, layer.data or [])] if whole else layer.chunks,
        )
        yield from _leaves(tiled, layer.layers, leaf) if layer.type == "group" else [leaf]


def pieces_of(leaves: list[Leaf], tilesets: Tilesets, beside: Beside) -> list[Piece]:
    pieces, vertices = [], 0
    for leaf in leaves:
        for written in leaf.layer.objects:
            with within(leaf.title):
                thing = _with_template(written, tilesets, beside)
            vertices += len(thing.polygon) + len(thing.polyline)
            _check(vertices, _VERTICES)
            pieces.append(_piece(thing, leaf, tilesets))
    return pieces


def _with_template(written: dict[str, Any], tilesets: Tilesets, beside: Beside) -> Thing:
    own = typed(written, Thing)
    if not written.get("template"):
        return own
    name = file_name(str(written["template"]))
    if (document := beside(name)) is None:
        raise flaw("tiled_template", name=quoted(name))
    with within(quoted(name)):
        template = typed(document, Template)
        base = typed(template.object, Thing)
    thing = typed(template.object | written, Thing)
    if template.tileset and base.gid and not own.gid:
        # A template numbers its tile by a list of tilesets of its own.
        if (first := tilesets.first_of(template.tileset.source)) is None:
            raise flaw("tiled_tileset", names=[quoted(file_name(template.tileset.source))])
        thing.gid += first - template.tileset.firstgid
    return replace(thing, properties=base.properties + own.properties)


def _piece(thing: Thing, leaf: Leaf, tilesets: Tilesets) -> Piece:
    if not (gid := thing.gid & TILE_BITS):
        return Piece(thing, leaf, outline_of(thing, leaf.offset, (0, 0)), [])
    sheet = tilesets.of(gid)
    tile, anchor = sheet.tile(gid), _ANCHORS.get(sheet.tileset.objectalignment, _BOTTOM_LEFT)
    properties = tile.properties + thing.properties
    thing = replace(thing, class_=thing.kind or tile.kind, properties=properties)
    return Piece(thing, leaf, outline_of(thing, leaf.offset, anchor), sheet.hints(gid))
