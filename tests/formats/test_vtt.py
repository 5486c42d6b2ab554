"""Universal VTT maps, played on."""

import json

import pytest

from bot.formats.exporting import export_scenario
from bot.formats.scenario import load_scenario
from bot.formats.units import add_sheets
from engine.ai.distances import sight_distance
from engine.board.cell import parse_cell as cell
from engine.board.editing import resized
from engine.combat.sight import sight_between
from engine.space import has_room
from tests.support.files import imported, notes, points, vtt


def edges(result):
    return {f"{e.a}|{e.b}": e.kind for e in result.battle.board.layout.edges}


def diamond(x, y, r):
    return points((x + r, y), (x, y + r), (x - r, y), (x, y - r), (x + r, y))


def box(left, top, right, bottom):
    return points((left, top), (right, top), (right, bottom), (left, bottom), (left, top))


def portal(*ends, closed=True):
    return {"bounds": points(*ends), "closed": closed}


@pytest.mark.parametrize(
    ("ends", "edge"),
    [
        (((2, 1.55), (2, 1.95)), "B2|C2"),
        (((2.1, 1.4), (2.1, 1.05)), "B2|C2"),
        (((1.05, 1), (1.45, 1)), "B1|B2"),
        (((2, 1.2), (2, 2.2)), "B2|C2"),
    ],
)
def test_a_door_is_that_of_the_edge_it_lies_on(ends, edge):
    assert edges(imported(vtt(portals=[portal(*ends)]))) == {edge: "door"}


def test_a_narrow_door_in_a_slanting_wall_takes_the_place_of_a_step():
    walls = [points((0, 0.2), (1.7, 1.9)), points((1.9, 2.1), (2.8, 3))]
    shut = edges(imported(vtt([points((0, 0.2), (2.8, 3))])))
    found = edges(imported(vtt(walls, [portal((1.7, 1.9), (1.9, 2.1))])))
    assert found.keys() == shut.keys()
    assert list(found.values()).count("door") == 1


def test_a_window_is_seen_through_and_does_not_replace_a_door():
    beside = [portal((1, 0.1), (1, 0.4)), portal((1, 0.45), (1, 0.9), closed=False)]
    result = imported(vtt(portals=[portal((2, 1), (2, 2), closed=False), *beside]))
    assert edges(result) == {"A1|B1": "door", "B2|C2": "window"}
    battle = add_sheets(
        result.battle, [{"name": "Al", "at": "B2"}, {"name": "Bo", "at": "D2"}], "en"
    )
    assert sight_between(battle, *battle.units).clear
    assert "became windows" in notes(result)


@pytest.mark.parametrize("shape", [diamond(2, 1, 0.2), diamond(2, 1, 0.5), box(1.5, 0.5, 2.5, 1.5)])
def test_a_pillar_on_a_corner_shuts_the_diagonals_only(shape):
    result = imported(vtt([shape]))
    assert (result.battle.board.pillars, edges(result)) == ((cell("B1"),), {})
    for one, other, clear in (("B1", "C2", False), ("B2", "C1", False), ("B1", "D1", True)):
        sheets = [{"name": "Al", "at": one}, {"name": "Bo", "at": other}]
        battle = add_sheets(result.battle, sheets, "en")
        assert sight_between(battle, *battle.units).clear == clear
        assert (sight_distance(battle, *battle.units) is not None) == clear


def test_the_corners_of_walls_are_not_pillars():
    wall = points((0, 1), (1.8, 1), (2, 1), (2, 1.2), (2, 3))
    assert imported(vtt([wall])).battle.board.pillars == ()


def test_a_pillar_is_saved_cut_off_with_the_map_and_in_a_large_units_way():
    battle = imported(vtt([diamond(2, 1, 0.3)])).battle
    assert load_scenario(export_scenario(battle).encode()).board == battle.board
    assert resized(battle.board, 2, 3).pillars == ()
    battle = add_sheets(battle, [{"name": "Ogre", "size": "large", "at": "A1"}], "en")
    assert not has_room(battle, battle.units[0], cell("B1"))


async def test_a_pillar_is_walked_round_until_it_is_painted_away(chat):
    await chat.say("!new d20")
    await chat.say("!load", files={"hall.dd2vtt": vtt([diamond(2, 1, 0.3)])})
    await chat.say("!spawn Ann fighter B1")
    assert (await chat.say("!range Ann")).data["cells"]["C2"] == 2
    assert (await chat.say("!paint door B1|C2")).code == "not_understood"
    await chat.say("!paint floor B1|C2")
    assert (await chat.say("!range Ann")).data["cells"]["C2"] == 1


def test_what_a_map_holds_besides_is_named():
    document = json.loads(vtt([diamond(1.3, 1.2, 0.05)], [portal((0, 0), (0, 1)) | {"locked": 1}]))
    lamp = {"position": {"x": 1, "y": 1}, "range": 3, "color": "ffeccd8b"}
    said = notes(imported(json.dumps(document | {"lights": [lamp], "environment": {}})))
    for part in ("1 door or window lies", "1 object is", "Not used: portals.locked, lights.color"):
        assert part in said


@pytest.mark.parametrize(("ambient", "dark"), [("ffffffff", False), ("ff202030", True)])
def test_a_map_is_indoors_and_lit_as_its_file_says(ambient, dark):
    lamps = [{"position": {"x": x, "y": 1.5}, "range": 2.6} for x in (2.5, 999)]
    more = {"lights": lamps, "environment": {"ambient_light": ambient}}
    found = imported(json.dumps(json.loads(vtt([], [])) | more))
    layout = found.battle.board.layout
    assert [(str(light.cell), light.radius) for light in layout.lights] == [("C2", 3)]
    assert layout.indoors and bool(layout.dark) == dark and "Lights left out" in notes(found)


def placed(data, count=8):
    sheets = [{"name": f"Unit {n}", "team": ("blue", "red", None)[n % 3]} for n in range(count)]
    return [unit.at for unit in add_sheets(imported(data).battle, sheets, "en").units]


@pytest.mark.parametrize("left", [1, 7])
def test_units_start_inside_the_building(left):
    door = portal((left, 2), (left, 3))
    cells = placed(vtt([box(left, 1, left + 6, 6)], [door], size=(14, 12)))
    assert all(left <= x < left + 6 and 1 <= y < 6 for x, y in cells)


def test_units_do_not_start_in_a_hut_on_a_field():
    cells = placed(vtt([box(13, 17, 17, 20)], size=(30, 30)), 20)
    assert not any(13 <= x < 17 and 17 <= y < 20 for x, y in cells)


def test_a_full_room_overflows_through_its_door_before_through_its_walls():
    rows = (
        "........\n.#####..\n.#...#..\n.#...###\n.#...+.#\n.#####.#\n.....#.#\n.....###\n........"
    )
    inside = {(x, y) for x in (2, 3, 4) for y in (2, 3, 4)}
    assert set(placed(rows, 12)) == inside | {(6, 4), (6, 5), (6, 6)}


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_newcomers_join_the_side_of_the_wall_where_someone_stands(grid):
    rows = json.dumps(["...#......"] * 6)
    scenario = f'units = [{{name = "Al", at = "A1"}}]\n[map]\ngrid = "{grid}"\nrows = {rows}'
    assert all(at.x < 3 for at in placed(scenario))


async def test_those_who_joined_before_the_map_was_loaded_are_brought_inside(chat):
    await chat.say("!new d20")
    await chat.say("!join Ann fighter A9")
    await chat.say("!load", files={"inn.dd2vtt": vtt([box(6, 1, 13, 8)], size=(14, 12))})
    heard = await chat.say("!spawn Bo goblin")
    assert heard.unit("Ann")["at"] == "G8"
    assert 6 <= cell(heard.unit("Bo")["at"]).x < 13
