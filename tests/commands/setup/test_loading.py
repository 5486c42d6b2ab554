import io
import json

import pytest
from PIL import Image

from engine.board.cell import parse_cell
from tests.support.scenarios import alice, begin, goblin, scenario


async def battle(chat, **place):
    return (await chat.session(**place)).battle


async def test_a_pasted_map_replaces_the_ground_and_keeps_the_units(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!load\n```\n  ．．＃．\n\n  ..~.\n  ....\n```")
    assert (await battle(chat)).board.layout.rows == ("..#.", "..~.", "....")
    assert heard.state["turn"] == "Alice"
    assert {unit["at"] for unit in heard.state["units"].values()} == {"D3", "D2"}


async def test_a_picture_takes_its_grid(chat):
    picture = io.BytesIO()
    Image.new("RGB", (410, 310), "green").save(picture, "JPEG")
    files = {"cave.jpg": picture.getvalue()}
    assert (await chat.say("!load", files=files)).code == "bad_file"
    heard = await chat.say("!load 8x6 10,10", files=files)
    assert (heard.scene.battle.board.width, heard.scene.battle.board.height) == (8, 6)
    assert (await chat.draw(heard.scene)).name == "board.jpg"


async def test_a_universal_vtt_file_gives_walls_on_edges(chat):
    size = {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 3}, "pixels_per_grid": 50}
    wall = [{"x": 2, "y": 0}, {"x": 2, "y": 3}]
    file = json.dumps({"format": 0.3, "resolution": size, "line_of_sight": [wall], "portals": []})
    await chat.say("!load", files={"inn.dd2vtt": file})
    await chat.say("!join Ann fighter A1")
    assert all(cell[0] in "AB" for cell in (await chat.say("!range Ann")).data["cells"])


async def test_a_roster_reinforces_a_running_battle(chat):
    await begin(chat, alice(), goblin())
    heard = await chat.say("!load", files={"more.csv": "name,hp\nWolf,9\nBat,3\n"}, rolls=[2, 1])
    assert heard.state["order"] == ["Alice", "Goblin", "Wolf", "Bat"]


@pytest.mark.parametrize("content", ["[map]\nrowz = 1", b"PK\x03\x04junk", b"\x89PNGjunk", ""])
async def test_a_failed_import_leaves_the_battle_as_it_was(chat, content):
    await begin(chat, alice(), goblin())
    before = await chat.session()
    assert (await chat.say("!load", files={"file.toml": content})).code == "bad_file"
    assert await chat.session() == before


async def test_an_uploaded_ruleset_applies_now_and_by_name(chat):
    await begin(chat, alice(), goblin())
    file = 'name = "swift"\nextends = "tactics"\n[deeds]\nwalk = { ap = 0 }\n'
    await chat.say("!load", files={"swift.toml": file})
    assert (await chat.say("!walk E4", "alice")).unit("Alice")["ap"] == 4
    await chat.say("!new swift 9x7 hex_pointy", channel="next")
    opened = await battle(chat, channel="next")
    assert (opened.rules.name, opened.board.width, opened.board.grid.kind) == (
        "swift",
        9,
        "hex_pointy",
    )
    await chat.say("!new swift", server="other", channel="far")
    elsewhere = (await chat.session("far", "other")).battle
    assert (elsewhere.rules.name, elsewhere.title) == ("tactics", "swift")


async def test_an_encounter_is_saved_loaded_and_exported_unchanged(chat):
    await chat.load(scenario(alice(), goblin(hidden=True), diagonal="equal"))
    await chat.say("!paint wall B2:C2")
    await chat.say("!paint door F1|F2")
    original = await battle(chat)
    await chat.say("!save Night Raid")
    await chat.say("!load night raid", channel="two")
    assert await battle(chat, channel="two") == original
    exported = await chat.say("!export")
    assert list(exported.private) == ["gm"] and exported.text == ""
    await chat.say("!load", files=exported.files, channel="three")
    assert await battle(chat, channel="three") == original


async def test_a_saved_encounter_is_its_saver_s(chat):
    await chat.load(scenario(alice(), goblin(hidden=True)))
    await chat.say("!save ambush")
    for line in ("load ambush", "export ambush", "encounters delete ambush"):
        assert (await chat.say(f"!{line}", "alice", channel="peek")).code == "not_allowed"
    assert (await chat.say("!load ambush", server="other", channel="far")).code == "bad_file"
    await chat.say("!encounters delete ambush", "mod", moderator=True)
    assert "No encounter" in (await chat.say("!encounters")).text


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("paint wall A1:B2", ("##.", "##.", "...")),
        ("paint A1-C3 ~", ("~..", ".~.", "..~")),
        ("塗る 森 Ａ１、Ｃ１", ("T.T", "...", "...")),
        ("塗る壁B1", (".#.", "...", "...")),
        ("paint rough 3 A2", ("...", "3..", "...")),
        ("paint 2 A2", ("...", "2..", "...")),
        ("paint X B2", ("...", ".X.", "...")),
        ("resize 4x2", ("....", "....")),
    ],
)
async def test_painting(chat, line, rows):
    await chat.say("!new 3x3")
    await chat.say(f"!{line}")
    assert (await battle(chat)).board.layout.rows == rows


async def test_painting_edges_heights_and_bases(chat):
    await chat.say("!new 3x3")
    for line in ("wall A1:A3 east", "door A2|B2", "floor A3|B3", "elevation 1.5 C1", "base red C3"):
        assert (await chat.say(f"!paint {line}")).status == "ok", line
    painted = await battle(chat)
    assert [edge.kind for edge in painted.board.layout.edges] == ["wall", "door"]
    assert painted.board.elevation(parse_cell("C1")) == 1.5
    assert [(str(base.at), base.team) for base in painted.bases] == [("C3", "red")]
    assert (await chat.say("!paint wall A1:Z9")).code == "off_board"
    assert (await chat.say("!paint wall A1|C3")).code == "not_understood"
    assert (await chat.say("!resize 201x5")).code == "too_big"


async def test_a_wall_painted_under_a_unit_moves_it_or_is_refused(chat):
    await begin(chat, alice(), goblin())
    assert (await chat.say("!paint wall E5")).unit("Alice")["at"] != "E5"
    assert (await chat.say("!paint wall A1:L12")).code == "no_room"


async def test_allies_do_not_hold_one_another(chat):
    await begin(chat, alice(), goblin(at="E4"))
    await chat.say("!ally blue red")
    assert "Allowed" in (await chat.say("!try walk E7")).text
    assert not (await chat.say("!range Alice")).scene.overlay.provoking
    await chat.say("!ally remove red")
    assert (await chat.say("!range Alice")).scene.overlay.provoking
