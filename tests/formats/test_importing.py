import base64
import io
import json

import pytest
from PIL import Image, ImageFile

from bot.formats.pictures import GridSpec, portrait
from engine import limits
from engine.board.cell import parse_cell as cell
from tests.support import files
from tests.support.files import imported, notes, refused

TEXTS = {
    "scenario": files.SCENARIO,
    "ruleset": files.RULESET,
    "roster": files.ROSTER,
    "map": files.TEXT_MAP,
    "ccfolia": files.CCFOLIA,
    "room": files.room(characters=files.character("アリス")),
}
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16", "utf-32"])
@pytest.mark.parametrize("kind", TEXTS)
def test_encoding_and_line_ends_change_nothing(kind, encoding):
    text = TEXTS[kind]
    assert imported(text.replace("\n", "\r\n").encode(encoding)) == imported(text)


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        (files.SCENARIO, files.SCENARIO.translate(WIDE)),
        (files.SCENARIO, files.SCENARIO.upper()),
        (files.SCENARIO, files.SCENARIO.replace('"アリス"', "“アリス”").replace("team", "チーム")),
        (files.SCENARIO, files.SCENARIO.replace("..#..\n", "\n   . . # . .  \n\n")),
        (files.TEXT_MAP, "```\n　．．＃．．\n\n  。〜〜１。\nt.oOx\n```"),
        (files.ROSTER, files.ROSTER.translate(WIDE)),
        (files.ROSTER, files.ROSTER.replace(",", "\t")),
        (files.ROSTER, "sep=;\n" + files.ROSTER.replace(",", ";")),
        (files.ROSTER, "第3話の敵,,\n\n" + files.ROSTER.replace("\n", "\n,,,\n")),
        (files.CCFOLIA, f"```json\n{files.CCFOLIA}\n```"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(clean, saved):
    assert imported(saved) == imported(clean)


def test_a_roster_gives_sheets_and_says_what_it_left_out():
    result = imported(
        "Name,HP,Speed (ft),Notes\nRené,12/30,30,shy\nRené,,25,\nTotal,42,55,\n".encode("cp1252")
    )
    assert result.sheets == (
        {"name": "René", "hp": 30, "current_hp": 12, "move": "30ft"},
        {"name": "René#2", "move": "25ft"},
    )
    for said in ("René#2: defaults for hp 30", "Columns not used: Notes", "Line 4 was taken for"):
        assert said in notes(result)
    weapon = {"name": "剣", "kind": "one_handed", "damage": "2D6"}
    assert imported(files.ROSTER).sheets[0]["weapons"] == [weapon]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("name,hp\n\nAl,lots\n", 'line 3: hp: "lots" is not a number'),
        ("name,hp\nAl,3,4\n", "line 2: "),
        ("name,hp\n,3\n", "line 2: name is required"),
        ("Al,30\nBo,20\n", "no header row"),
        ("....\n..?.\n", 'line 2: "?" is not a map character'),
        ('{"kind": "character",\n"data": }', "line 2: "),
        ('// Mio\n{"kind": "character"}', "is not valid JSON"),
        (bytes(range(256)) * 4, "Save the file as UTF-8"),
        ("<room>\n<a></room>", "line 2: "),
        ('<!DOCTYPE a [<!ENTITY b "c">]><character>&b;</character>', "DTD"),
        (files.zipped({"data.xml": "<room/>"})[:40], "damaged"),
        (files.zipped({"[Content_Types].xml": ""}), "as CSV"),
        (files.picture(), "columns and rows"),
        (b" \n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "binary",
)
def test_a_file_that_cannot_be_read_says_why(data, expected):
    assert expected in refused(imported, data)


def test_sizes_are_checked_before_unpacking_or_decoding():
    assert "20 MiB" in refused(imported, bytes(limits.UPLOAD_BYTES + 1), code="too_big")
    bomb = files.zipped({"data.xml": bytes(limits.UNPACKED_BYTES + 1)})
    assert "64 MiB" in refused(imported, bomb, code="too_big")
    buffer = io.BytesIO()
    Image.new("1", (7000, 6000)).save(buffer, "PNG")
    assert "40 megapixels" in refused(portrait, buffer.getvalue()[:100], code="too_big")
    assert "line 202: " in refused(imported, "name\n" + "Al\n" * 201, code="too_big")
    assert "200x200" in refused(imported, files.vtt(size=(300, 3)), code="too_big")


def test_ccfolia_figures_may_be_text_or_absent():
    sheet = {"name": "アリス", "hp": 12, "current_hp": 10, "move": 8}
    assert imported(files.CCFOLIA).sheets == (sheet,)
    data = {"initiative": 0, "status": [{"label": "ＨＰ", "value": 7, "max": 0}, {"label": "AP"}]}
    result = imported(json.dumps({"kind": "character", "data": data}))
    assert result.sheets == ({"name": "Nameless", "hp": 7},)
    assert "move 3" in notes(result)


def test_a_udonarium_character_with_its_picture():
    details = """<data name="生命力">24</data><data name="速度">9</data>
        <data name="HP" type="numberResource" currentValue="5">20</data>
        <data name="移動" unit="フィート">25</data><data name="移動">1</data>
        <data name="命中">{器用}</data>"""
    xml = files.character("アリス", details, size=2)
    result = imported(files.zipped({"a/data.xml": xml, "a/face.png": files.picture((900, 600))}))
    ((digest, face),) = result.images.items()
    assert result.sheets == (
        {
            "name": "アリス",
            "size": "large",
            "portrait": digest,
            "hp": 20,
            "current_hp": 5,
            "move": "25ft",
            "params": {"生命力": "24", "速度": "9", "移動": "1", "命中": "{器用}"},
        },
    )
    assert Image.open(io.BytesIO(face)).size == (256, 171)
    assert 'several "移動" fields (25, 1)' in notes(result)
    assert '"命中" was not used' in notes(result)
    assert imported(xml, move_fields=["速度"]).sheets[0]["move"] == 9


def test_a_udonarium_room_has_walls_and_pieces():
    terrains = (
        files.terrain(0, 0, 2, 1)
        + files.terrain(150, 50, 3, 1, 'mode="2" rotate="90"')
        + files.terrain(0, 150, 2, 1, 'mode="1"')
    )
    pieces = (
        files.character("Al", place='location.name="table" location.x="97.7" location.y="101"')
        + files.character("On wall")
        + files.character("Spare", place='location.name="common"')
        + files.character("Gone", place='location.name="graveyard"')
    )
    xml = files.room(terrains, pieces, 'width="5" height="4" imageIdentifier="floor"')
    result = imported(files.zipped({"data.xml": xml, "floor.jpg": files.picture(kind="JPEG")}))
    layout = result.battle.board.layout
    assert layout.rows == ("##..#", "....#", "....#", ".....")
    assert layout.background.image in result.images
    assert [(u.name, str(u.at)) for u in result.battle.units] == [("Al", "C3"), ("On wall", "A2")]
    assert [sheet["name"] for sheet in result.sheets] == ["Al", "On wall", "Spare"]
    assert "not placed: Spare" in notes(result)


def test_vtt_walls_and_portals_become_edges():
    door = {"bounds": files.points((12, 12), (12, 13)), "closed": True}
    wall = files.points((12, 10), (12.1, 12))
    result = imported(files.vtt([wall], [door], origin=(10, 10), image=files.picture()))
    layout = result.battle.board.layout
    assert [f"{edge.a}|{edge.b} {edge.kind}" for edge in layout.edges] == [
        "B1|C1 wall",
        "B2|C2 wall",
        "B3|C3 door",
    ]
    assert layout.background.image in result.images


def test_a_slanting_wall_through_the_centres_of_cells_does_not_leak():
    board = imported(files.vtt([files.points((0, 0), (4, 4))], size=(4, 4))).battle.board
    reached, frontier = set(), {cell("A4")}
    while frontier:
        reached |= frontier
        steps = ((a, board.grid.step(a, side)) for a in frontier for side in "NESW")
        frontier = {b for a, b in steps if b in board and not board.barred(a, b)} - reached
    assert cell("C4") in reached
    assert cell("D1") not in reached


def test_a_picture_is_cropped_to_its_grid():
    result = imported(files.picture((410, 315)), grid=GridSpec(4, 3, (10, 5)))
    (picture,) = result.images.values()
    assert result.battle.board.layout.rows == ("....",) * 3
    assert Image.open(io.BytesIO(picture)).size == (400, 300)
    assert "does not fit" in refused(imported, files.picture(), grid=GridSpec(4, 3, (99, 0)))


def test_characters_read_alike_share_their_notes_and_only_real_cells_are_renamed():
    said = notes(imported("name,hp\nPC1,3\nPC2,4\nB2,5\n")).splitlines()
    assert said[0] == "PC1, PC2, B2#1: read hp"
    assert len(said) == 3


@pytest.mark.parametrize(
    "data",
    [
        files.room(characters="<character>" * 200 + "<data/>" * 400 + "</character>" * 200),
        files.room("<terrain>" * 400 + "</terrain>" * 400),
        "units = [" + "1," * 100_000,
        files.vtt(portals=[{"bounds": [0] * 60_000}] * 2),
    ],
    ids=["characters", "terrain", "toml", "portals"],
)
def test_what_would_be_slow_to_read_is_refused_first(data):
    assert "the limit is" in refused(imported, data, code="too_big")


def test_a_long_picture_comes_through_toml_whole():
    face = base64.b64encode(files.picture((64, 64), "blue", "BMP")).decode()
    text = f'units = [{{ name = "Al", portrait = "a" }}]\nimages.a = "data:image/bmp;base64,{face}"'
    (kept,) = imported(text).images.values()
    assert Image.open(io.BytesIO(kept)).getpixel((63, 0)) == (0, 0, 255, 255)


@pytest.mark.parametrize(("last", "limit"), [(5001, "40 megapixels"), (5000, "120 megapixels")])
@pytest.mark.parametrize("kind", ["scenario", "zip"])
def test_a_file_past_a_limit_on_pictures_is_refused_before_any_is_decoded(
    monkeypatch, kind, last, limit
):
    headers = {}
    for height in (4997, 4998, 4999, last):
        Image.new("1", (8000, height)).save(file := io.BytesIO(), "PNG")
        headers[f"p{height}"] = file.getvalue()[:100]
    if kind == "zip":
        pieces = "".join(files.character(f"unit {key}").replace("face", key) for key in headers)
        members = {f"{key}.png": header for key, header in headers.items()}
        data = files.zipped({"data.xml": files.room(characters=pieces)} | members)
    else:
        units = "".join(f'[[units]]\nname = "unit {key}"\nportrait = "{key}"\n' for key in headers)
        images = "".join(
            f'{key} = "{base64.b64encode(one).decode()}"\n' for key, one in headers.items()
        )
        data = f'[map]\nrows = "....."\n{units}[images]\n{images}'.encode()
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded"))
    assert limit in refused(imported, data, code="too_big")
