"""One small map as Tiled saves it, in each of its formats."""

import base64
import gzip
import json
import struct
import zlib

FLIPPED = 0xE0000000
GROUND = [1, 1, 2, 2, 1] + [1] * 10
WALLS = [0] * 10 + [3, 3 | FLIPPED, 0, 0, 3]
ROWS = ("..~~.", ".....", "##..#")
TILESET = {"name": "Dungeon", "tilecount": 4, "tiles": [{"id": 1, "type": "water"}]}
TSX = '<tileset name="Dungeon" tilecount="4"><tile id="1" class="水"/></tileset>'
_PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}


def packed(gids, compression):
    return base64.b64encode(_PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def tiles(name, gids, compression=None, **fields):
    layer = {"type": "tilelayer", "name": name, "data": gids}
    if compression is not None:
        layer |= {"encoding": "base64", "compression": compression}
        layer["data"] = packed(gids, compression)
    return layer | fields


def objects(*things, name="Object Layer 1", **fields):
    return {"type": "objectgroup", "name": name, "objects": list(things)} | fields


def tmj(*layers, **fields):
    size = {"width": 5, "height": 3, "tilewidth": 32, "tileheight": 32}
    whole = {"type": "map", "orientation": "orthogonal", **size, "layers": list(layers)}
    return json.dumps(whole | {"tilesets": [{"firstgid": 1} | TILESET]} | fields, indent=1)


def tmx(compression=None, tileset=None, things=""):
    def data(gids):
        if compression is None:
            return f'<data encoding="csv">\n{",".join(map(str, gids))}\n</data>'
        if compression == "xml":
            return "<data>" + "".join(f'<tile gid="{gid}"/>' for gid in gids) + "</data>"
        kind = f'encoding="base64" compression="{compression}"'
        return f"<data {kind}>\n   {packed(gids, compression)}\n  </data>"

    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="5" height="3" tilewidth="32" tileheight="32">
 {tileset or TSX.replace("<tileset", '<tileset firstgid="1"')}
 <layer id="1" name="地面" width="5" height="3">{data(GROUND)}</layer>
 <group id="2" name="石の壁"><layer id="3" name="タイルレイヤー 2">{data(WALLS)}</layer></group>
 <objectgroup id="4" name="オブジェクトレイヤー 1">{things}</objectgroup>
</map>
"""
