from textwrap import dedent

import pytest
from msgspec.structs import replace

from bot.render.samples import crowd, every_name
from bot.render.text import text_board
from bot.scene import Scene
from engine.board.terrain import Edge
from tests.support.pictures import cells, field, scene, unit


def english(battle, **overlay):
    return text_board(replace(scene(battle, **overlay), lang="en"))


def test_a_board_with_its_legend_and_key():
    units = unit("Alice", "A1"), unit("Goblin B", "D2", "red", statuses=("sleep",))
    battle = field(*units, rows=("..#.", "~2.."), rules="d20", current=1)
    assert english(battle, walk=cells("B1 A2"), targets=((2, 65),)) == dedent("""\
          A  B  C  D
        1@Al *  ## .
        2*~  %2 . >GB
        @ turn  * walk  ## wall  ~ water  %n rough (extra cost)  > target
        target: Goblin B 65%
        Al Alice A1 blue HP 10/10
        GB Goblin B D2 red HP 10/10 asleep""")


def test_hexes_are_staggered():
    rows = ("#..", "..#")
    assert english(field(rows=rows, grid="hex_pointy")).splitlines()[:3] == [
        "  A   B   C",
        "1 ##  .   .",
        "2   .   .   ##",
    ]
    assert english(field(rows=rows, grid="hex_flat")).splitlines()[:5] == [
        "  A  B  C",
        "1 ##    .",
        "     .",
        "2 .     ##",
        "     .",
    ]


def test_walls_on_edges():
    edges = Edge(*cells("A1 B1")), Edge(*cells("B1 B2"), "door")
    assert english(field(rows=("..", ".."), edges=edges)).splitlines()[1:4] == [
        "1 . |.",
        "     -]",
        "2 .  .",
    ]


def test_the_grid_is_ascii_with_a_tag_for_each_unit_whatever_the_names():
    battle = every_name()
    lines = text_board(Scene(battle=battle)).splitlines()
    assert all(line.isascii() for line in lines[:10])
    tags = {lines[u.at.y + 1][2 + 3 * u.at.x :][:2].strip(): u.name for u in battle.units}
    assert len(tags) == len(battle.units)
    for tag, name in tags.items():
        assert any(line.startswith(f"{tag:<2} {name} ") for line in lines[10:])


@pytest.mark.parametrize("limit", [1900, 600, 300])
def test_it_crops_to_fit_and_keeps_the_current_unit(limit):
    text = text_board(Scene(battle=crowd(60, 200), whole=True), limit)
    assert limit / 2 < len(text) <= limit
    assert "@1" in text
    assert "兵士1 " in text


def test_for_chat_it_is_as_narrow_as_a_phone_and_still_lists_everyone():
    battle = field(unit("ボブ", "P2"), unit("ゴブリンA", "A1"), side=16, current=1)
    lines = text_board(Scene(battle=battle), 1900).splitlines()
    assert max(map(len, lines[:17])) <= 38
    assert lines[2].endswith("@Bo")
    assert lines[-1].startswith("GA ゴブリンA A1")


def test_edges_between_hexes_are_listed():
    assert "wall: A1|B1" in english(field(grid="hex_flat", edges=(Edge(*cells("A1 B1")),)))


def test_a_name_cannot_end_the_code_block():
    assert "`" not in english(field(unit("```x", "A1", "`")))


def test_heights_and_depths_are_listed_as_rectangles():
    levels = {"elevation": (2, 2, 0, 2, 2, 0, 0, 2, 0), "depth": (0, 0, 20, *[0] * 6)}
    text = english(field(rows=("..~", "...", "..."), **levels))
    assert text.splitlines()[-2:] == ["20ft: C1", "2m: A1:B2, B3"]


@pytest.mark.parametrize(("rules", "name"), [("tactics", "フリーアタック"), ("d20", "機会攻撃")])
def test_teams_and_rules_go_by_the_tables_own_names(rules, name):
    text = text_board(scene(field(unit("Al", "A1"), rules=rules), provoking=cells("B1")))
    assert f"! {name}" in text
    assert "A1 青 " in text
