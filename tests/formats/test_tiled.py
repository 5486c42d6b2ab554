"""Maps from Tiled."""

import io
import json
import zipfile

import pytest

from engine.board.cell import Cell
from engine.board.cell import parse_cell as cell
from tests.support.files import imported, notes, refused
from tests.support.tiled import GROUND, ROWS, TILESET, TSX, WALLS, objects, packed, tiles, tmj, tmx

EXTERNAL = '<tileset firstgid="1" source="../sets/Dungeon.tsx"/>'


def rows(data):
    return imported(data).battle.board.layout.rows


def edges(result):
    return {f"{edge.a}|{edge.b}": edge.kind for edge in result.battle.board.layout.edges}


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, text in files.items():
            writer.writestr(name, text)
    return archive.getvalue()


def at(name, /, **fields):
    x, y = cell(name)
    return {"x": 32 * x + 16, "y": 32 * y + 16, "point": True} | fields


def given(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


@pytest.mark.parametrize("compression", [None, "", "zlib", "gzip"])
def test_each_encoding_gives_the_same_map(compression):
    layers = tiles("Ground", GROUND, compression), tiles("Stone Walls 2", WALLS, compression)
    assert rows(tmj(*layers)) == rows(tmx(compression)) == rows(tmx("xml")) == ROWS


def test_a_tile_is_named_by_a_property_a_terrain_set_or_its_picture():
    terrains = {"colors": [{"name": "森"}], "wangtiles": [{"tileid": 1, "wangid": [0, 1] * 4}]}
    named = [{"id": 0, "properties": given(terrain="pit")}, {"id": 2, "image": "art\\fence_02.png"}]
    tileset = {"firstgid": 1, "tiles": named, "wangsets": [terrains]}
    assert rows(tmj(tiles("Tile Layer 1", [1, 2, 3, 0, 0] * 3), tilesets=[tileset]))[0] == "_Tf.."


def test_groups_pass_on_their_offset_and_being_hidden():
    wall = tiles("Walls", [1] + [0] * 14)
    group = {"type": "group", "name": "East", "offsetx": 64, "layers": [wall | {"offsety": 30}]}
    assert rows(tmj(group)) == (".....", "..#..", ".....")
    result = imported(tmj(group | {"visible": False}))
    assert "#" not in result.battle.board.symbols
    assert "Not visible in Tiled, so left out: Walls" in notes(result)


def test_an_infinite_map_is_as_large_as_what_is_on_it():
    chunks = [
        {"x": x, "y": -16, "width": 16, "height": 16, "data": packed(gids, "zlib")}
        for x, gids in ((-16, [0] * 255 + [3]), (0, [0] * 241 + [2] + [0] * 14))
    ]
    layer = {"type": "tilelayer", "name": "Walls", "compression": "zlib", "chunks": chunks}
    goblin = {"type": "goblin", "x": 16, "y": 16}
    battle = imported(tmj(layer, objects(goblin), infinite=True)).battle
    assert battle.board.layout.rows == ("#.~", "...")
    assert battle.units[0].at == cell("B2")
    chunks[1]["x"] = 10**6
    assert "the limit is 200x200" in refused(imported, tmj(layer, infinite=True), code="too_big")


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_hexes_keep_their_neighbours(axis, index):
    """In Tiled, the hex in line 1, place 1 touches places 1 and 2 of the next lines if odd."""
    far = 2 if index == "odd" else 0
    ring = {(1, 0), (1, 2), (0, 1), (2, 1), (0, far), (2, far)}
    walls = ring if axis == "x" else {(x, y) for y, x in ring}
    gids = [3 * ((x, y) in walls) for y in range(3) for x in range(5)]
    middle = 40, 64 if index == "odd" else 48
    goblin = dict(zip("xy" if axis == "x" else "yx", middle, strict=True), type="goblin")
    shape = {"staggeraxis": axis, "staggerindex": index, "hexsidelength": 16}
    result = imported(tmj(tiles("wall", gids), objects(goblin), orientation="hexagonal", **shape))
    board, home = result.battle.board, result.battle.units[0].at
    assert board.grid.kind == {"x": "hex_flat", "y": "hex_pointy"}[axis]
    assert [board.terrain(each).look for each in board.grid.neighbours(home)] == ["wall"] * 6
    assert ("closed cells was added" in notes(result)) == (index == "even")


def test_objects_give_units():
    things = objects(
        at("A1", name="Goblin"),
        at("B1", name="Goblin", visible=False),
        at("C1", name="Goblin"),
        at("D1", name="Grik", type="goblin", properties=given(HP=7, 向き="南", loot="key")),
        {"name": "Brute", "class": "enemy", "gid": 4, "x": 128, "y": 96, "width": 32, "height": 32},
    )
    result = imported(tmj(things, objects(at("A3", name="Rock"), name="味方")))
    units = {unit.name: unit for unit in result.battle.units}
    assert {name: (str(u.at), u.team, u.hidden) for name, u in units.items()} == {
        "Goblin A": ("A1", "red", False),
        "Goblin Z": ("B1", "red", True),
        "Goblin B": ("C1", "red", False),
        "Grik": ("D1", "red", False),
        "Brute": ("E3", "red", False),
        "Rock": ("A3", "blue", False),
    }
    assert (units["Grik"].hp, units["Grik"].facing) == (7, "S")
    assert units["Grik"].weapons == units["Goblin A"].weapons != ()
    assert "Properties not used: loot" in notes(result)
    assert "the defaults: Brute, Rock" in notes(result)


def test_objects_give_doors_walls_labels_and_ground():
    result = imported(
        tmx(
            things="""
            <object id="1" type="扉" x="30" y="0" width="4" height="32"/>
            <object id="2" name="Door" x="64" y="64" width="32" height="32"/>
            <object id="3" class="door" x="16" y="32" visible="0"><point/></object>
            <object id="4" type="wall" x="32" y="0"><polyline points="0,0 0,64"/></object>
            <object id="5" type="window" x="160" y="34" width="64" height="4" rotation="180"/>
            <object id="6" x="96" y="32" width="32" height="32"><text>祭壇</text></object>
            <object id="7" name="Pit" type="label" x="80" y="48" visible="0"/>
            <object id="8" type="trees" x="128" y="0" width="32" height="64"><ellipse/></object>
            <object id="9" type="dark" x="0" y="0"><polygon points="0,0 40,0 0,40"/></object>
            """
        )
    )
    layout = result.battle.board.layout
    assert result.kind == "map"
    assert layout.rows == ("..~~T", "....T", "##+.#")
    assert edges(result) == {
        "A1|B1": "door",
        "A1|A2": "secret_door",
        "A2|B2": "wall",
        "D1|D2": "window",
        "E1|E2": "window",
    }
    labels = {(label.cell, label.text, label.hidden) for label in layout.labels}
    assert labels == {(Cell(3, 1), "祭壇", False), (Cell(2, 1), "Pit", True)}
    assert layout.dark


def test_whatever_is_left_out_is_named():
    lava = {"firstgid": 1, "tiles": [{"id": 0, "type": "lava"}]}
    text = notes(
        imported(
            tmj(
                tiles("Ground", GROUND),
                tiles("Wall decorations", WALLS),
                {"type": "imagelayer", "name": "Sketch", "image": "sketch.png"},
                objects(at("A1", name="Chest"), at("Z9", name="Stray", type="enemy"), {"id": 7}),
                tilesets=[lava, {"firstgid": 99, "source": "spare.tsx"}],
                properties=given(music="storm"),
            )
        )
    )
    for name in ("lava", "Wall decorations", "Sketch", "Chest", "Stray", "#7", "spare", "music"):
        assert name in text


def test_a_zip_brings_tilesets_and_templates():
    orc = '<template><object name="Boss" type="goblin"/></template>'
    placed = '<object id="1" template="../boss.tx" x="48" y="48"/>'
    files = {"maps/a.tmx": tmx(tileset=EXTERNAL, things=placed), "sets/dungeon.tsx": TSX}
    assert "boss.tx" in refused(imported, zipped(files))
    battle = imported(zipped(files | {"boss.tx": orc})).battle
    assert battle.board.layout.rows == ROWS
    assert [(unit.name, unit.at) for unit in battle.units] == [("Boss", cell("B2"))]
    mixed = {
        "a.tmx": tmx(tileset=EXTERNAL.replace("tsx", "tsj")),
        "Dungeon.tsj": json.dumps(TILESET),
    }
    assert rows(zipped(mixed)) == ROWS
    assert "a.tmx, b.tmx" in refused(imported, zipped(mixed | {"b.tmx": tmx()}))


def test_a_tileset_outside_the_upload_is_named_and_not_read(tmp_path, monkeypatch):
    (tmp_path / "Dungeon.tsx").write_text(TSX, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for source in ("Dungeon.tsx", tmp_path / "Dungeon.tsx"):
        data = tmx(tileset=f'<tileset firstgid="1" source="{source}"/>')
        assert "not in the upload: Dungeon.tsx" in refused(imported, data)


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (tmj(orientation="isometric"), "bad_file", "isometric"),
        (tmj(width=201), "too_big", "201x3"),
        (tmj(tilewidth=0), "bad_file", "tilewidth"),
        (tmj(tiles("Walls", WALLS[1:])), "bad_file", "Walls: Its tiles do not fill"),
        (tmj(tiles("Walls", [0] * 10**6, "zlib")), "bad_file", "do not fill"),
        (tmj(tiles("Walls", WALLS, "zlib", data="AAAA")), "bad_file", "damaged"),
        (tmj(tiles("Walls", WALLS, "") | {"compression": "zstd"}), "bad_file", "zstd"),
        (tmj(tiles("Walls", [-1] * 15)), "bad_file", "layers[1].data[1]"),
        (tmj(*[tiles("Walls", "")] * 51, width=200, height=200), "too_big", "2040000"),
        (tmj(objects(*[at("A1", type="goblin")] * 201)), "too_big", "201 units"),
        (
            tmj(objects(at("A1", name="Grik", type="unit", properties=given(hp="x")))),
            "bad_file",
            "Grik",
        ),
        (tmx().replace(' tilewidth="32"', ""), "bad_file", "tilewidth is required"),
        (tmx(things='<object x="nan"/>'), "bad_file", "x: "),
        (tmx()[:-20], "bad_file", "XML"),
        (TSX, "bad_file", "tileset with no map"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_refused_with_its_cause(data, code, cause):
    assert cause in refused(imported, data, code=code)


async def test_it_is_played_on_and_a_bad_one_changes_nothing(chat_ja):
    things = (
        '<object name="アリス" type="味方" x="8" y="40"/><object name="ゴブリン1" x="140" y="40"/>'
    )
    loaded = await chat_ja.say("!読込", files={"庭.tmx": tmx(things=things)})
    assert "石の壁 → 壁" in loaded.text
    assert loaded.unit("ゴブリン1")["at"] == "E2"
    before = await chat_ja.session()
    heard = await chat_ja.say("!読込", files={"庭.tmx": tmx(tileset=EXTERNAL)})
    assert heard.code == "bad_file" and "Dungeon.tsx" in heard.text
    assert await chat_ja.session() == before
    assert (await chat_ja.say("!開始")).status == "ok"


async def test_notes_on_a_map_with_secrets_go_to_the_gm(chat):
    door = {"name": "Bookcase", "type": "secret door", "x": 32, "y": 16}
    heard = await chat.say("!load", files={"map.tmj": tmj(objects(door))})
    assert "secret" not in heard.text and "secret" in heard.private["gm"]
