import base64

import pytest

from bot.formats.scenario import load_scenario, scenario_problems
from engine.board.cell import parse_cell as cell
from tests.support.files import SCENARIO, imported, notes, picture, refused


def load(text):
    return load_scenario(text.encode(), "en")


def with_units(*units, head=""):
    return load("units = [" + ", ".join(f"{{ {unit} }}" for unit in units) + "]\n" + head)


def test_a_scenario_gives_a_battle_that_has_not_started():
    battle = load(SCENARIO)
    alice, goblin = battle.units
    assert (battle.title, battle.started, battle.options.rating_cap) == ("橋の戦い", False, 90)
    assert battle.board.layout.rows == ("..#..", ".~~1.")
    assert (alice.id, goblin.id, battle.next_id) == (1, 2, 3)
    assert (alice.hp, alice.max_hp, alice.ap, goblin.hp) == (25, 25, 4, 30)


def test_units_face_the_nearest_enemy_that_they_can_see():
    alice, *_ = with_units(
        'name = "Alice", team = "blue", at = "E5"',
        'name = "Far", team = "red", at = "E12"',
        'name = "Near", team = "red", at = "H5"',
        'name = "Lurker", team = "red", at = "D5", hidden = true',
    ).units
    assert alice.facing == "E"


def test_a_unit_placed_automatically_leaves_chosen_cells_alone():
    battle = with_units('name = "Any"', 'name = "Fixed", at = "B1"', head='map.rows = "#..#"')
    assert [(u.id, str(u.at)) for u in battle.units] == [(1, "C1"), (2, "B1")]


def test_given_fields_beat_the_squad_which_beats_the_template():
    head = 'squads.wood = { trait = "待ち伏せ", sight = 4 }'
    (orc,) = with_units(
        'name = "Grok", template = "オーク", squad = "wood", sight = 2', head=head
    ).units
    assert (orc.hp, orc.trait, orc.sight, orc.weapons[0].name) == (36, "ambush", 2, "Axe")


def test_a_rider_may_come_before_its_golem_whose_assist_adds_to_move():
    rider, golem = with_units(
        'name = "Alice", riding = "Tin"',
        'name = "Tin", template = "golem", at = "C3", owner = "Alice", assist = 2',
    ).units
    assert (rider.riding, rider.at, golem.owner, golem.move) == (2, cell("C3"), 1, 3)


def test_wargame_units_have_at_most_eight_troops():
    battle = with_units(
        'name = "Many", hp = 30', 'name = "Few", troops = 5', head='ruleset = "wargame"'
    )
    assert [(unit.hp, unit.max_hp) for unit in battle.units] == [(8, 8), (5, 5)]


@pytest.mark.parametrize(
    "bands",
    [
        "[2, 5]",
        '["1-2", "3-5"]',
        "[[1, 2], [3, 5]]",
        '"1〜2、3〜5"',
        "[2, 5, 0, 0]",
        "{ middle = 5, basic = 2 }",
    ],
)
def test_bands_are_last_cells_or_ranges(bands):
    (unit,) = with_units(f'name = "Al", weapons = [{{ name = "w", bands = {bands} }}]').units
    assert unit.weapons[0].bands == (2, 5)


@pytest.mark.parametrize(
    ("written", "move"),
    [
        ("6", 6),
        ('"30 feet"', "30ft"),
        ('"9m"', "9m"),
        ('"25ft./5sq."', "25ft"),
        ('"６マス"', "6sq"),
    ],
)
def test_move_is_a_length(written, move):
    assert with_units(f'name = "Al", move = {written}').units[0].move == move


def test_a_map_has_a_legend_levels_and_edges():
    board = load("""[map]
        rows = ["森.~", "..~"]
        legend = { "森" = { base = "T", cost = 3 } }
        elevation = { "A1:B2" = 2, B2 = 4 }
        depth = { C1 = 10 }
        walls = ["A1:A2 E"]
        doors = ["B2|A2"]""").board
    assert (board.terrain(cell("A1")).look, board.terrain(cell("A1")).cost) == ("forest", 3)
    assert [board.elevation(cell(name)) for name in ("A2", "B2", "C2")] == [2, 4, 0]
    assert (board.depth(cell("C1")), board.depth(cell("C2"))) == (10, 30)
    assert [(str(e.a), str(e.b), e.kind) for e in board.layout.edges] == [
        ("A1", "B1", "wall"),
        ("A2", "B2", "door"),
    ]


def test_an_arena_brings_its_rules_which_the_file_can_change():
    options = load('map.arena = "天環宮"\nrules.experience = false').options
    assert (options.wind, options.mounts, options.experience) == (1, "golems", False)


def test_a_picture_in_the_file_becomes_a_portrait():
    face = base64.b64encode(picture()).decode()
    result = imported(f"units = [{{ name = 'Al', portrait = 'a' }}]\nimages.a = '{face}'".encode())
    assert list(result.images) == [result.battle.units[0].portrait]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "hp = 25",
            "defnce = 2",
            'units[1].defnce: There is no key "defnce". Did you mean "defence"',
        ),
        ("hp = 25", 'hp = "many"', 'units[1].hp: "many" is not a number'),
        ("hp = 25", "hp = ", "line 17: "),
        ("hp = 25", "current_hp = 99", "above the maximum"),
        ("hp = 25", 'trait = "charj"', 'Did you mean "charge"'),
        ("hp = 25", 'template = "goblni"', 'units[1].template: There is no template "goblni"'),
        ("hp = 25", 'riding = "アリス"', "riding itself"),
        ("hp = 25", 'portrait = "/tmp/face.png"', "never opened"),
        ('"2D6"', '"2Q6"', "units[1].weapons[1].damage: "),
        ('"one_handed"', '"wired"', "needs bands"),
        ('"2D6"', '"2D6", bands = ["1-2", "4-5"]', "no gap"),
        ('"アリス"', '"北"', "reads as a cell or a direction"),
        ('"アリス"', '"ゴブリン"', "units[2]: "),
        ("hp = 25", "resist = { cheese = 5 }", "Choose from: "),
        ('"2D6"', '"2D6", bands = [3, 2]', "no gap"),
        ('"A1"', '"Z9"', "units[1]: "),
        (".~~1.", ".~~1", "map.rows: line 2: This row has 4 cells"),
        (".~~1.", ".~?1.", 'map.rows: line 2: "?" is not a map character'),
        ("[map]", '[map]\nwalls = ["A1|C1"]', "map.walls: A1 has no side toward C1"),
        ("[map]", '[map]\narena = "field"', "Give only one of arena, rows"),
        ('"tactics"', '"tactix"', 'Did you mean "tactics"'),
    ],
)
def test_an_error_names_its_place_and_cause(old, new, expected):
    assert expected in refused(load, SCENARIO.replace(old, new))


def test_every_error_is_found_and_the_first_few_are_worded():
    text = "".join(f'[[units]]\nname = "unit{n}"\nhp = -1\n' for n in range(9))
    places = [problem.facts["place"] for problem in scenario_problems(text.encode())]
    assert places == [f"units[{n}].hp" for n in range(1, 10)]
    assert refused(load, text).splitlines()[5:] == [
        "units[6].hp: -1 is out of range (0 to 1000000)",
        "and 3 more",
    ]
    assert scenario_problems(SCENARIO.encode()) == []


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("map.size = [201, 5]", "200x200"),
        (f'map.rows = "{"." * 201}"', "200x200"),
        ('[[units]]\nname = "Al"\n' * 201, "limit is 200"),
        (f'[[units]]\nname = "{"a" * 33}"', "32 characters"),
    ],
    ids=["size", "rows", "units", "name"],
)
def test_past_a_limit_the_refusal_states_it(text, limit):
    assert limit in refused(load, text, code="too_big")


def test_a_weapon_may_lack_a_band_and_a_name():
    (unit,) = with_units('name = "Al", weapons = [{ kind = "bow", bands = [2, 2, 4] }]').units
    assert (unit.weapons[0].name, unit.weapons[0].bands) == ("bow", (2, 2, 4))


@pytest.mark.parametrize("rules", ["tactics", "d20", "wargame", "free"])
def test_zeros_and_blanks_are_values_like_any_other(rules):
    zeros = [
        "hp",
        "ap",
        "move",
        "hit",
        "defence",
        "armour",
        "level",
        "footprint",
        "held_by",
        "detection",
        "initiative",
    ]
    fields = ", ".join(f"{key} = 0" for key in zeros)
    (unit,) = with_units(
        f'name = "PC1", template = "", {fields}', head=f'ruleset = "{rules}"'
    ).units
    assert (unit.down, unit.width, unit.held_by, unit.initiative) == (True, 1, None, 0)


@pytest.mark.parametrize(("at", "cause"), [("C1", "cannot stand"), ("A1", "アリス is in the way")])
def test_a_unit_stands_where_the_file_says_with_a_warning(at, cause):
    text = SCENARIO.replace('"E1"', f'"{at}"')
    result = imported(text)
    assert result.battle.units[1].at == cell(at)
    assert len(result.notes) == 1
    assert cause in notes(result)
    assert [problem.facts["place"] for problem in scenario_problems(text.encode())] == ["units[2]"]
    meant = text + "forced = true"
    assert (imported(meant).notes, scenario_problems(meant.encode())) == ((), [])
    assert imported(text.replace("hidden = false", "hidden = true")).notes == ()
