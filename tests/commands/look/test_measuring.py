import pytest

from tests.support.boards import cell

SCENARIO = """
ruleset = "d20"
[map]
rows = '''
..#...
..#.T.
......
#####X
......
'''
[[units]]
name = "Alice"
team = "blue"
player = "alice"
at = "A1"
[[units]]
name = "Goblin A"
nicknames = ["ゴブ"]
team = "red"
at = "E1"
move = 1
weapons = [{ name = "Club" }]
[[units]]
name = "Lurker"
team = "red"
at = "C3"
hidden = true
"""


async def test_it_gives_both_distances_sight_and_all_five(chat):
    await chat.load(SCENARIO)
    heard = await chat.say("!measure Alice Goblin A", "bob")
    assert heard.text.splitlines() == [
        "From Alice to Goblin A",
        "Straight: 4 cells (20 ft)",
        "Walking: 6 cells (30 ft)",
        "Sight: blocked by C1",
        "As NPCs count: board 4, move 5, terrain 5, detour 5, sight unmeasurable",
    ]
    assert cell("C3") in heard.scene.overlay.path


@pytest.mark.parametrize(
    "text",
    [
        "measure from alice to goblin a",
        "measure Goblin A",
        "距離Aliceからゴブまで",
        "距離 Alice、ゴブ",
    ],
)
async def test_the_ways_to_name_two_ends(chat, text):
    await chat.load(SCENARIO)
    assert (await chat.say(f"!{text}", "alice")).text.startswith("From Alice to Goblin A")


@pytest.mark.parametrize("text", ["D2 F2", "d2-f2", "Ｄ２Ｆ２", "D2→F2"])
async def test_between_cells(chat, text):
    await chat.load(SCENARIO)
    heard = await chat.say(f"!measure {text}")
    assert "From D2 to F2\nStraight: 2 cells (10 ft)" in heard.text
    assert heard.text.endswith("sight 3")


async def test_a_place_with_no_way_to_it(chat):
    await chat.load(SCENARIO)
    assert "there is no way" in (await chat.say("!measure Alice A5")).text


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "not_understood"), ("A1 Z9", "off_board"), ("A1 Lurker", "unknown_unit")],
)
async def test_refusals(chat, text, code):
    await chat.load(SCENARIO)
    assert (await chat.say(f"!measure {text}", "alice")).code == code


async def test_the_gm_measures_to_a_hidden_unit_in_private(chat):
    await chat.load(SCENARIO)
    heard = await chat.say("!measure Alice Lurker")
    assert (heard.text, "Straight: 2 cells" in heard.private["gm"]) == ("", True)


async def test_threat_marks_where_visible_enemies_can_strike(chat):
    await chat.load(SCENARIO)
    heard = await chat.say("!threat", "alice")
    assert "Alice is safe at A1" in heard.text
    assert " ".join(map(str, heard.scene.overlay.threat)) == "C3 D1 D2 D3 E2 E3 F1 F2 F3"
