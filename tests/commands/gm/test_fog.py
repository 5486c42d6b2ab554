"""Fog, light, secret doors, labels and roofs, as a table meets them."""

import sqlite3

import pytest

from tests.support.dungeons import dungeon, rooms
from tests.support.scenarios import BOW

TWO_ROOMS = ["....#....", "....+....", "....#...."]
CORNER = ["......", "#####.", "......"]


def ann(at, **fields):
    return {"name": "Ann", "team": "blue", "player": "ann", "at": at, "facing": "E"} | fields


def orc(at, **fields):
    return {"name": "Orc", "team": "red", "at": at, "facing": "W"} | fields


async def begin(chat, *args, **options):
    await chat.load(dungeon(*args, **options))
    return await chat.say("!start")


async def known(chat):
    state = (await chat.say("!order", "ann")).state
    return set(state["seen"]), set(state["units"])


async def test_a_room_is_remembered_without_those_in_it(chat):
    await begin(chat, TWO_ROOMS, ann("D2"), orc("H2"))
    cells, units = await known(chat)
    assert {"A1", "E1", "E2"} <= cells and "F2" not in cells and units == {"Ann"}
    opened = await chat.say("!open E2", "ann")
    assert "Orc" in opened.text and "undo" not in opened.buttons.values()
    assert "Orc is out of sight" in (await chat.say("!close E2", "ann")).text
    cells, units = await known(chat)
    assert "H2" in cells and units == {"Ann"}


async def test_the_walls_round_a_room_are_seen_whole(chat):
    await begin(chat, ["#" * 12, "#" + "." * 10 + "#", "#" * 12, "#" * 12], ann("B2"))
    assert len((await known(chat))[0]) == 36


async def test_what_is_passed_on_the_way_is_remembered(chat):
    await begin(chat, [".....", "##.##", "##.##", "##.##"], ann("A1", move=6))
    assert "C4" not in (await known(chat))[0]
    await chat.say("!walk E1", "ann")
    assert "C4" in (await known(chat))[0]


async def test_a_remembered_cell_stays_as_it_was_seen_and_a_walk_stops_at_the_truth(chat):
    await begin(chat, CORNER, ann("A1", move=20))
    await chat.say("!reveal A2:F3")
    assert not (await chat.say("!paint wall C3", addressed=True)).text
    assert (await chat.say("!board", "ann")).scene.battle.board.layout.rows[2] == "......"
    heard = await chat.say("!walk A3", "ann")
    assert heard.unit("Ann")["at"] == "D3"
    assert heard.scene.battle.board.layout.rows[2] == "..#..."


async def test_an_npc_that_walks_into_the_fog_is_not_followed(chat):
    await begin(chat, CORNER, orc("F1", move=9), ann("A1"))
    refused = await chat.say("!walk C4", addressed=True)
    heard = await chat.say("!walk B3", addressed=True)
    assert not refused.text and "B3" not in heard.text and "out of sight" in heard.text
    assert heard.unit("Orc")["at"] == "B3" and not heard.scene.overlay.path
    assert "B3" not in str((await chat.say("!log export", "ann")).files)
    assert "B3" not in (await chat.say("!why", "ann")).text


@pytest.mark.parametrize(
    "line", ["spawn goblin x2 H2", "place Orc H3", "label H2 Vault", "paint water H1"]
)
async def test_what_the_gm_does_under_the_fog_is_not_announced(chat, line):
    await begin(chat, TWO_ROOMS, ann("D2"), orc("G1"))
    heard = await chat.say(f"!{line}", addressed=True)
    assert heard.status == "ok" and not heard.text and heard.private["gm"]


async def test_an_enemy_that_strikes_from_the_dark_is_seen_for_that_moment(chat):
    await begin(chat, ["......"], orc("E1", weapons=[BOW]), ann("A1"), dark=["C1:F1"])
    heard = await chat.say("!shoot Ann", addressed=True, rolls=[100])
    assert "Orc is revealed at E1" in heard.text
    assert await known(chat) == ({"A1", "B1"}, {"Ann"})


async def test_a_party_that_is_kept_finds_room_under_the_fog(chat):
    await chat.load(dungeon(TWO_ROOMS, orc("H2")))
    await chat.say("!save Crypt")
    await begin(chat, ["..."], ann("A1"), fog="off")
    await chat.say("!finish")
    heard = await chat.say("!load Crypt keep")
    assert heard.unit("Ann")["at"] in heard.state["seen"]


async def test_a_player_cannot_join_in_the_fog_to_look_round(chat):
    await chat.load(dungeon(TWO_ROOMS, ann("D2"), orc("G1")))
    on_floor, on_orc = [await chat.say(f"!join Bob {cell}", "bob") for cell in ("H1", "G1")]
    assert on_floor.status == "refused" and on_floor.text.replace("H1", "G1") == on_orc.text
    assert (await chat.say("!join Bob", "bob")).unit("Bob")["at"][0] in "ABCD"


async def test_a_friend_s_sight_lets_nobody_shoot_through_an_unseen_wall(chat):
    bob = ann("H1", name="Bob", light=1)
    units = ann("A1", weapons=[BOW]), bob, orc("G1")
    await begin(chat, ["...#...."], *units, dark=["A1:H1"])
    assert (await chat.say("!shoot Orc", "ann")).code == "no_line_of_sight"
    await chat.say("!paint floor D1")
    assert (await chat.say("!shoot Orc", "ann")).status != "refused"


async def test_an_enemy_s_torch_and_the_map_s_lamps_light_the_dark(chat):
    units = ann("A1", darkvision="4m"), orc("L1", light=1)
    await begin(chat, ["." * 12], *units, dark=["A1:L1"], lights={"G1": 0})
    assert await known(chat) == ({"A1", "B1", "C1", "G1", "K1", "L1"}, {"Ann", "Orc"})
    await chat.say("!paint lit E1")
    assert "E1" in (await known(chat))[0]


async def test_an_npc_sleeps_until_it_is_hurt(chat):
    await begin(chat, CORNER, ann("A1"), orc("A3"))
    await chat.say("!auto on")
    heard = await chat.say("!end", "ann")
    assert "Orc" not in str(heard)
    await chat.say("!damage Orc 1")
    heard = await chat.say("!end", "ann")
    assert "▶ Orc" in heard.private["gm"] and "Orc" not in heard.text


async def test_lifting_the_fog_leaves_hidden_units_hidden(chat):
    await begin(chat, TWO_ROOMS, ann("D2"), orc("H2"), orc("H1", name="Imp", hidden=True))
    await chat.say("!rule 霧 なし")
    state = (await chat.say("!order", "ann")).state
    assert state["seen"] is None and set(state["units"]) == {"Ann", "Orc"}


async def test_manual_fog_shows_what_the_gm_reveals(chat):
    await begin(chat, TWO_ROOMS, ann("A1"), orc("H2"), fog="manual")
    assert await known(chat) == ({"A1"}, {"Ann"})
    assert (await chat.say("!walk B1", "ann")).code == "unreachable"
    await chat.say("!公開 G2：H2")
    assert await known(chat) == ({"A1", "G2", "H2"}, {"Ann", "Orc"})
    await chat.say("!hide all")
    assert await known(chat) == ({"A1"}, {"Ann"})


async def test_a_secret_door_is_a_wall_until_revealed(chat):
    await begin(chat, ["...."], ann("B1"), fog="off", walls=["B1|C1"])
    assert not (await chat.say("!paint secret door B1|C1", addressed=True)).text
    assert (await chat.say("!open C1", "ann")).status == "refused"
    assert await chat.complete("reveal", "unit", "B1") == ["B1|C1"]
    assert await chat.complete("reveal", "unit", "B1", user="ann") == []
    assert "secret door" in (await chat.say("!reveal C1|B1")).text
    assert (await chat.say("!open C1, walk D1", "ann")).unit("Ann")["at"] == "D1"


@pytest.mark.parametrize("line", ["!walk 祭壇", "祭壇に移動", "!walk to the old well"])
async def test_a_move_can_name_a_label(chat, line):
    await begin(chat, ["....."], ann("A1"), fog="off")
    await chat.say("!label C1 Old Well" if "well" in line else "!ラベル C1 祭壇")
    await chat.say("!label B1 Pit hidden")
    assert (await chat.say("!walk Pit", "ann")).status == "refused"
    assert (await chat.say(line, "ann")).unit("Ann")["at"] == "C1"


async def test_labels_have_a_limit(chat):
    labels = {f"A{row}": f"Step{row}x" for row in range(1, 201)}
    await chat.load(dungeon([".."] * 200, ann("A1"), fog="off", labels=labels))
    assert (await chat.say("!label B1 More")).code == "too_big"
    await chat.say("!label A1 remove")
    assert (await chat.say("!label B1 More")).status == "ok"


@pytest.mark.parametrize("mode", ["fly", "climb", "jump"])
@pytest.mark.parametrize("wall", [{"rows": ["..#.."]}, {"rows": ["....."], "walls": ["B1|C1"]}])
async def test_indoors_nothing_gets_over_a_wall(chat, mode, wall):
    ground = {key: value for key, value in wall.items() if key != "rows"}
    await begin(
        chat, wall["rows"], ann("A1", mode=mode, move=12), ruleset="d20", fog="off", **ground
    )
    assert "E1" in (await chat.say("!range Ann")).data["cells"]
    await chat.say("!indoors")
    assert set((await chat.say("!range Ann")).data["cells"]) == {"B1"}


async def test_an_export_keeps_the_fog_and_the_map_s_secrets(chat):
    ground = {"dark": ["I1:I3"], "hidden_labels": {"A1": "Pit"}, "secret_doors": ["A2|A3"]}
    await begin(chat, TWO_ROOMS, ann("D2", light="6m"), orc("H2"), indoors=True, **ground)
    await chat.say("!open E2, close E2", "ann")
    before = (await chat.session()).battle
    (exported,) = (await chat.say("!export")).files.values()
    await chat.say("!finish")
    await chat.load(exported)
    after = (await chat.session()).battle
    assert (after.board, after.fog, after.units) == (before.board, before.fog, before.units)


async def test_exploring_stores_no_more_maps_and_survives_a_restart(saved_chat):
    chat = saved_chat
    await begin(chat, rooms(30), ann("F6", move=9))
    for cell in ("B6", "J6", "F2"):
        heard = await chat.say(f"!walk {cell}", "ann", id=cell)
        await chat.say("!end", "ann")
    await chat.restart()
    assert (await chat.say("!walk F2", "ann", id="F2")).scene == heard.scene
    with sqlite3.connect(chat.database) as db:
        assert db.execute("SELECT count(*) FROM parts WHERE key GLOB 'board:*'").fetchone() == (1,)


@pytest.mark.parametrize("cells", ["C3:D4", "C3 D4", "C3、D4"])
async def test_a_second_cell_is_no_part_of_a_label(chat, cells):
    await chat.say("!new")
    heard = await chat.say(f"!label {cells} Hall")
    assert heard.code == "not_understood" and "D4" in heard.text


@pytest.mark.parametrize(
    "words",
    [
        "Pit secret",
        "hidden Pit",
        '"Pit" gm only',
        "Pit（隠す）",
        "Pit 秘密",
        "Pit GM専用",
        "Pit Hidden",
    ],
)
async def test_a_label_with_any_word_of_secrecy_is_the_gms(chat, words):
    await chat.say("!new")
    heard = await chat.say(f"!label C3 {words}")
    assert not heard.text and '"Pit", for the GM' in heard.private["gm"]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (" Hidden Shrine", "Hidden Shrine"),
        (' "secret stair"', "secret stair"),
        (" as Altar", "Altar"),
        ("を祭壇にする", "祭壇"),
        (" to the crypt", "to the crypt"),
    ],
)
async def test_a_public_label_is_its_name_alone(chat, words, name):
    await chat.say("!new")
    assert f'is now "{name}".' in (await chat.say(f"!label C3{words}")).text
