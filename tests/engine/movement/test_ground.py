"""What the bare map does to a range: diagonals, corners, walls, doors, ground and heights."""

import pytest

from engine.actions import Door
from engine.board.terrain import Edge
from tests.support.boards import cell, walk
from tests.support.ranges import costs, free, path, reach_of

OPEN = "A.... ..... ..... ..... ....."


def edge(a, b, kind="wall"):
    return {"edges": (Edge(cell(a), cell(b), kind),)}


def test_a_range_goes_round_walls():
    fight = free("""
        A#.
        .#.
        ...
        """)
    assert costs(fight) == {"A2": 1, "A3": 2, "B3": 2, "C3": 3, "C2": 3, "C1": 4}


@pytest.mark.parametrize(
    ("rule", "totals"),
    [
        ("none", [2, 4, 6, 8]),
        ("equal", [1, 2, 3, 4]),
        ("one_two", [1, 3, 4, 6]),
        ("two_one", [2, 3, 5, 6]),
        ("double", [2, 4, 6, 8]),
    ],
)
def test_the_five_diagonal_rules(rule, totals):
    found = costs(free(OPEN, diagonal=rule, A={"move": 8}))
    assert [found[at] for at in ("B2", "C3", "D4", "E5")] == totals


def test_without_diagonals_no_corner_is_crossed():
    assert costs(free("A# #.", diagonal="none")) == {}
    assert costs(free("A# #.", diagonal="double")) == {"B2": 2}


def test_alternating_diagonals_are_counted_across_straight_steps():
    assert costs(free("A### #..# ###.", diagonal="one_two")) == {"B2": 1, "C2": 2, "D3": 4}


def test_the_dearer_way_to_a_cell_can_be_the_cheaper_way_on():
    fight = free("A.# ..# ##9", diagonal="two_one", A={"move": 12})
    assert path(fight, walk("C3")) == "A1 B2 C3"
    fight = free("A.# ..# ##9", diagonal="one_two", A={"move": 12})
    assert (costs(fight)["B2"], costs(fight)["C3"]) == (1, 12)


@pytest.mark.parametrize(
    ("grid", "ring"),
    [("hex_flat", "B1 C2 C3 B3 A3 A2"), ("hex_pointy", "B1 C1 C2 C3 B3 A2")],
)
@pytest.mark.parametrize("diagonal", ["none", "double"])
def test_a_hex_has_six_equal_steps_whatever_the_diagonal_rule(grid, ring, diagonal):
    fight = free("... .A. ...", {"grid": grid}, diagonal=diagonal, A={"move": 1})
    assert costs(fight) == dict.fromkeys(ring.split(), 1)


@pytest.mark.parametrize(
    ("rule", "past_one", "between_two"),
    [("free", 1, 1), ("one_open", 1, None), ("both_open", 2, None)],
)
def test_the_three_corner_rules(rule, past_one, between_two):
    assert costs(free("A# ..", corners=rule))["B2"] == past_one
    assert costs(free("A# X.", corners=rule)).get("B2") == between_two


def test_units_make_no_corner():
    assert costs(free("Ab c.", corners="both_open")) == {"B2": 1}


@pytest.mark.parametrize("symbol", '#X+Of"_')
def test_what_stops_a_walker(symbol):
    assert costs(free(f"A.{symbol}.")) == {"B1": 1}


def test_a_door_is_a_wall_while_it_is_closed():
    fight = free("A+.")
    fight.do(Door(open=True))
    assert costs(fight) == {"B1": 1, "C1": 2}
    fight.do(Door(open=False))
    assert costs(fight) == {}


def test_a_door_is_worked_only_from_beside_it_and_shuts_on_nobody():
    assert free("A.+").refusal(Door(open=True)).code == "out_of_range"
    assert free("A/.", b={"at": "B1"}).refusal(Door(open=False)).code == "no_room"


def test_a_door_on_an_edge():
    fight = free("A..", edge("A1", "B1", "door"))
    assert costs(fight) == {}
    fight.do(Door(open=True), walk("C1"))
    assert fight.at("A") == "C1"


@pytest.mark.parametrize("kind", ["wall", "window"])
def test_an_edge_is_walked_round(kind):
    assert costs(free("A. ..", edge("A1", "B1", kind)))["B1"] == 2
    assert costs(free("A. ..", edge("A1", "B1", kind), corners="both_open"))["B1"] == 3


def test_no_diagonal_slips_through_a_line_of_edges():
    edges = tuple(Edge(cell(f"A{row}"), cell(f"B{row}")) for row in (1, 2))
    assert costs(free("A. ..", {"edges": edges})) == {"A2": 1}


@pytest.mark.parametrize("extra", range(1, 10))
def test_rough_ground_adds_to_the_step_that_enters_it(extra):
    assert costs(free(f"A{extra}.", A={"move": 20})) == {"B1": 1 + extra, "C1": 2 + extra}


def test_dearer_pays_for_leaving_rough_ground_too():
    assert costs(free("A1..", terrain_cost="dearer")) == {"B1": 2, "C1": 4, "D1": 5}


def test_the_diagonal_factor_multiplies_the_ground():
    assert costs(free("A# #1", diagonal="double")) == {"B2": 4}


def test_on_hexes_ground_adds_straight_to_the_steps():
    assert costs(free("A2.", {"grid": "hex_flat"})) == {"B1": 3, "C1": 4}


def test_a_road_takes_half_a_step():
    found = costs(free("A=======", A={"move": 3}))
    assert (found["B1"], found["G1"], "H1" in found) == (0.5, 3, False)


def test_a_road_carries_a_unit_into_zones_beyond_its_plain_move():
    found = costs(free("A======= ######b#", zoc="stop", A={"move": 3}))
    assert max(found) == "F1"


def test_a_ledge_costs_more_and_a_cliff_is_only_dropped_from():
    assert costs(free("A...", {"elevation": (0, 1, 3, 6)})) == {"B1": 1, "C1": 3}
    assert costs(free("...A", {"elevation": (0, 1, 3, 6)})) == {"C1": 1, "B1": 2, "A1": 3}


def test_where_falls_hurt_a_drop_is_no_part_of_the_range_but_can_be_declared():
    fight = free("..A", {"elevation": (0, 0, 6)}, fall_damage=1)
    assert (costs(fight), reach_of(fight).falls) == ({}, [cell("B1")])
    fight.do(walk("B1"))
    assert fight["A"].hp == 4
