"""Tiled's XML, in the shape of its JSON."""

from typing import Any
from xml.etree.ElementTree import Element

from bot.formats.problems import flaw

Document = dict[str, Any]

_LAYERS = {"layer": "tilelayer", **{tag: tag for tag in ("objectgroup", "imagelayer", "group")}}
_DEPTH = 20


def as_json(root: Element) -> Document:
    """A map, a tileset or an object's template."""
    if root.tag == "tileset":
        return _tileset(root)
    tilesets = [_tileset(each) for each in root.iterfind("tileset")]
    if root.tag == "template":
        things = map(_thing, root.iterfind("object"))
        return {"object": next(things, None), "tileset": next(iter(tilesets), None)}
    return _fields(root) | {"tilesets": tilesets, "layers": _layers(root, 0)}


def _fields(element: Element) -> Document:
    """A value of several lines is the property's text."""
    properties = element.iterfind("properties/property")
    return {
        **element.attrib,
        "properties": [{"value": one.text or ""} | one.attrib for one in properties],
    }


def _tileset(element: Element) -> Document:
    tiles = [
        _fields(tile)
        | {"image": next((one.get("source", "") for one in tile.iterfind("image")), "")}
        for tile in element.iterfind("tile")
    ]
    wangsets = [
        {
            "colors": [_fields(colour) for colour in each.iterfind("wangcolor")],
            "wangtiles": [
                {"tileid": tile.get("tileid"), "wangid": tile.get("wangid", "").split(",")}
                for tile in each.iterfind("wangtile")
                if "," in tile.get("wangid", "")
            ],
        }
        for each in element.iterfind("wangsets/wangset")
    ]
    return _fields(element) | {"tiles": tiles, "wangsets": wangsets}


def _layers(parent: Element, depth: int) -> list[Document]:
    if depth > _DEPTH:
        raise flaw("too_deep")
    return [_layer(element, depth) for element in parent if element.tag in _LAYERS]


def _layer(element: Element, depth: int) -> Document:
    layer = _fields(element) | {
        "type": _LAYERS[element.tag],
        "layers": _layers(element, depth + 1),
        "objects": [_thing(each) for each in element.iterfind("object")],
    }
    if (data := element.find("data")) is None:
        return layer
    encoding = data.get("encoding")
    chunks = [{**one.attrib, "data": _tiles(one, encoding)} for one in data.iterfind("chunk")]
    layer["compression"] = data.get("compression", "")
    return layer | ({"chunks": chunks} if chunks else {"data": _tiles(data, encoding)})


def _tiles(element: Element, encoding: str | None) -> str | list[str]:
    if encoding == "base64":
        return element.text or ""
    if encoding == "csv":
        return (element.text or "").replace(",", " ").split()
    return [tile.get("gid", "0") for tile in element.iterfind("tile")]


def _thing(element: Element) -> Document:
    thing = _fields(element)
    for shape in element:
        if shape.tag == "ellipse":
            thing["ellipse"] = True
        elif shape.tag == "text":
            thing["text"] = {"text": shape.text or ""}
        elif shape.tag in ("polygon", "polyline"):
            pairs = (point.partition(",") for point in shape.get("points", "").split())
            thing[shape.tag] = [{"x": x, "y": y} for x, _, y in pairs]
    return thing
