"""The parts of Tiled's JSON that say what is where. The rest says only how it is drawn."""

import re
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from bot.formats.problems import flaw

T = TypeVar("T")

Pixels = Annotated[float, Meta(ge=-1e9, le=1e9)]
Place = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Side = Annotated[int, Meta(ge=1, le=10**6)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]

TILE_BITS = 0x0FFFFFFF
"""Of a tile's number. The top four bits flip and turn its picture."""
_FAULT = re.compile(r"(?:.*missing required field `(\w+)`)?.*?(?: - at `\$\.?(.*)`)?", re.DOTALL)


class Property(Struct):
    name: str
    value: Any = ""


class Named(Struct, kw_only=True):
    name: str = ""
    class_: str = field(name="class", default="")
    properties: list[Property] = []


class Typed(Named, kw_only=True):
    type: str = ""
    """What every version but 1.9 calls the class of a tile or an object."""

    @property
    def kind(self) -> str:
        return self.class_ or self.type


class Tile(Typed, kw_only=True):
    id: Count
    image: str = ""


class WangTile(Struct):
    tileid: Count
    wangid: list[Count]


class WangSet(Struct):
    """What the editor calls a terrain set."""

    colors: list[Named] = []
    wangtiles: list[WangTile] = []


class Tileset(Named, kw_only=True):
    firstgid: Count = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tiles: list[Tile] = []
    wangsets: list[WangSet] = []


class Vertex(Struct):
    x: Pixels
    y: Pixels


class Text(Struct):
    text: str = ""


class Thing(Typed, kw_only=True):
    """An object."""

    id: Count = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: Gid = 0
    visible: bool = True
    ellipse: bool = False
    polygon: list[Vertex] = []
    polyline: list[Vertex] = []
    text: Text | None = None


class Chunk(Struct):
    x: Place
    y: Place
    width: Count
    height: Count
    data: list[Gid] | str


class Layer(Named, kw_only=True):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    visible: bool = True
    offsetx: Pixels = 0
    offsety: Pixels = 0
    compression: str = ""
    data: list[Gid] | str | None = None
    chunks: list[Chunk] = []
    objects: list[dict[str, Any]] = []
    """Each is laid over its template before it is read as a `Thing`."""
    layers: list["Layer"] = []


class Map(Named, kw_only=True):
    orientation: str
    width: Count
    height: Count
    tilewidth: Side
    tileheight: Side
    layers: list[Layer]
    tilesets: list[Tileset] = []
    infinite: bool = False
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Count = 0


class Template(Struct):
    object: dict[str, Any]
    tileset: Tileset | None = None


def typed(document: object, kind: type[T]) -> T:
    """Figures may be text, as they are in XML."""
    try:
        return msgspec.convert(document, kind, strict=False)
    except RecursionError:
        raise flaw("too_deep") from None
    except msgspec.ValidationError as error:
        found = _FAULT.fullmatch(str(error))
        missing, place = found.groups() if found else (None, None)
        cause = flaw("missing_key", key=missing) if missing else flaw("tiled_value")
        if not place:
            raise cause from None
        place = re.sub(r"[0-9]+", lambda index: str(int(index[0]) + 1), place)
        raise flaw("at", place=place[-100:], cause=cause) from None
