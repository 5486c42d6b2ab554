"""Footprints, squeezing, and the ways in which units overlap."""

import pytest

from engine.actions import Dismount, Mount, SetMode
from engine.board.terrain import Edge
from engine.space import cells_of
from tests.support.boards import Fight, cell, walk
from tests.support.ranges import costs, free

GAP = """
    A...
    ....
    ....
    ..##
    ....
    ....
    ....
    """


@pytest.mark.parametrize(
    ("size", "squares", "hexes"),
    [
        *((size, 1, 1) for size in ("fine", "tiny", "small", "medium")),
        ("large", 4, 7),
        ("huge", 9, 7),
        ("gargantuan", 16, 19),
    ],
)
def test_the_seven_sizes(size, squares, hexes):
    for grid, count in (("square", squares), ("hex_flat", hexes), ("hex_pointy", hexes)):
        fight = free("...... " * 6, {"grid": grid}, A={"size": size, "at": "C3"})
        cells = cells_of(fight.battle, fight["A"])
        assert len(set(cells)) == count
        geometry = fight.battle.board.grid
        anchor = min(cells) if grid == "square" else geometry.middle(cells)
        assert anchor == pytest.approx(geometry.centre(cell("C3")))


def test_a_swarm_of_tiny_things_has_a_footprint_of_its_own():
    assert costs(free("A... ...#", A={"size": "tiny", "footprint": 2})) == {"B1": 1}


def test_a_big_unit_pays_for_the_dearest_ground_under_it():
    assert costs(free("A.1= ..2=", A={"size": "large"})) == {"B1": 3, "C1": 6}


def test_a_big_unit_enters_a_zone_with_any_part():
    assert costs(free("A..... ...... ####b#", zoc="stop", A={"size": "large"})) == {
        "B1": 1,
        "C1": 2,
    }


def test_a_huge_unit_needs_a_gap_of_three():
    assert costs(free(GAP, A={"size": "huge"})) == {"B1": 1}


def test_squeezing_takes_one_cell_off_and_adds_one_to_the_step():
    fight = free(GAP, squeeze=True, A={"size": "huge", "move": 7})
    assert [costs(fight)[at] for at in ("A2", "A3", "A4", "A5")] == [2, 4, 6, 7]
    fight.do(walk("A3"))
    assert len(cells_of(fight.battle, fight["A"])) == 4


def test_nobody_squeezes_by_two_cells():
    assert "A5" not in costs(free(GAP.replace("..##", ".###"), squeeze=True, A={"size": "huge"}))


def test_on_hexes_a_big_unit_squeezes_down_to_its_centre():
    picture, layout = "...### .A.... ...###", {"grid": "hex_flat"}
    assert costs(free(picture, layout, A={"size": "large"})) == {}
    assert costs(free(picture, layout, squeeze=True, A={"size": "large"}))["E2"] == 6


def test_no_edge_wall_runs_through_a_big_unit():
    layout = {"edges": (Edge(cell("C1"), cell("C2")),)}
    assert costs(free("A.... .....", layout, A={"size": "large"})) == {}


def d20(picture, **sheets):
    return Fight(picture, ruleset="d20", rules={"opportunity_attacks": False}, **sheets)


def test_widths_two_apart_may_share_cells():
    picture = "Ab.. .... ...."
    assert costs(d20(picture, b={"size": "huge"}))["C2"] == 2
    assert "B1" not in costs(d20(picture, b={"size": "large"}))


@pytest.mark.parametrize("mode", ["fly", "burrow"])
def test_fliers_and_burrowers_overlap_walkers_but_not_each_other(mode):
    assert costs(d20("Abc.", A={"mode": mode}, c={"mode": mode})) == {"B1": 1}
    assert costs(d20("Ab.", b={"mode": mode})) == {"B1": 1, "C1": 2}


def test_nobody_comes_back_to_the_ground_inside_another():
    fight = d20("Ab", A={"mode": "burrow"})
    assert fight.refusal(walk("B1"), SetMode("walk")).code == "no_room"


def test_a_rider_shares_its_mounts_cell_and_takes_its_move():
    fight = d20("AH.........", H={"seats": 1, "tags": ("mount",), "move": "40ft"})
    fight.do(walk("B1"), Mount())
    fight.until("A")
    fight.do(walk("J1"))
    assert (fight.at("A"), fight.at("H")) == ("J1", "J1")
    fight.do(Dismount(cell("K1")))
    assert (fight.at("A"), fight.at("H")) == ("K1", "J1")


def test_one_who_clings_to_an_enemy_is_carried_by_it():
    fight = d20("Ab...")
    fight.do(Mount(fight["b"].id, cling=True))
    assert fight.refusal(walk("A1")).reason == "carried"
    fight.until("b")
    fight.do(walk("E1"))
    assert fight.at("A") == "E1"
