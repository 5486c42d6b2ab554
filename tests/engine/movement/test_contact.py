"""Passing other units, zones of control and engagement."""

import pytest

from engine.events import Revealed
from tests.support.boards import walk
from tests.support.ranges import costs, free

SIDES = {"ally": "blue", "enemy": "red", "neutral": None}
LANE = """
    A.....
    ##b###
    """


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("way", "expected"),
    [("block", {}), ("pass", {"C1": 2}), ("cost", {"C1": 4}), ("share", {"B1": 1, "C1": 2})],
)
def test_four_ways_to_treat_each_side(side, way, expected):
    assert (
        costs(free("Ab.", b={"team": SIDES[side]}, pass_cost=2, **{f"pass_{side}": way}))
        == expected
    )
    others = {f"pass_{other}": way for other in SIDES if other != side}
    assert costs(free("Ab.", b={"team": SIDES[side]}, **others)) == {}


def test_an_allied_team_is_passed_as_allies_and_holds_no_zone():
    fight = free("Ab...", pass_ally="pass", zoc="stop")
    assert costs(fight) == {}
    fight.battle = fight.battle.changed(alliances=(("blue", "red"),))
    assert costs(fight) == {"C1": 2, "D1": 3, "E1": 4}


def test_to_a_unit_with_no_team_everyone_is_neutral():
    assert costs(free("Ab..", pass_neutral="pass", zoc="stop", A={"team": None})) == {
        "C1": 2,
        "D1": 3,
    }


def test_every_cell_of_a_big_unit_is_in_the_way():
    assert costs(free("Ab... ..... .....", b={"size": "huge"})) == {"A2": 1, "A3": 2}


@pytest.mark.parametrize(
    ("zoc", "expected"),
    [
        ("none", {"B1": 1, "C1": 2, "D1": 3, "E1": 4, "F1": 5}),
        ("stop", {"B1": 1}),
        ("block", {}),
        ("cost", {"B1": 2, "C1": 4, "D1": 6}),
    ],
)
def test_the_kinds_of_zone(zoc, expected):
    assert costs(free(LANE, zoc=zoc)) == expected


def test_a_zone_reaches_its_range_through_walls():
    picture = "A...... ####### ####b##"
    assert max(costs(free(picture, zoc="stop"))) == "G1"
    assert max(costs(free(picture, zoc="stop", zoc_range=2))) == "C1"


def test_without_diagonals_a_zone_is_a_diamond():
    assert costs(free(LANE, zoc="stop", diagonal="none")) == {"B1": 1, "C1": 2}


def test_zones_add_to_ground_but_not_to_each_other():
    assert costs(free("A2 bc", zoc="cost", zoc_cost=2)) == {"B1": 5}


def test_the_diagonal_factor_multiplies_a_zone_too():
    assert costs(free("A## #.b", zoc="cost", diagonal="double")) == {"B2": 4}


def test_the_starting_cell_never_stops_the_mover():
    assert costs(free("bA..", zoc="stop")) == costs(free("bA..", zoc="block")) == {"C1": 1, "D1": 2}


def test_a_holders_own_cell_is_no_part_of_a_zone():
    assert costs(free("Abc..", zoc="stop", pass_enemy="pass")) == {"D1": 3}


def test_allies_neutrals_and_the_downed_hold_no_zone():
    for sheet in ({"team": "blue"}, {"team": None}, {"hp": 0}):
        assert "F1" in costs(free(LANE, zoc="stop", b=sheet))


def test_zones_can_set_players_against_the_gm_whatever_the_teams():
    def passes(mover, other):
        sheets = {"A": {"player": mover}, "b": {"player": other, "team": None}}
        return "F1" in costs(free(LANE, zoc="stop", zoc_sides="npc", **sheets))

    assert [passes("ann", None), passes(None, "ann")] == [False, False]
    assert [passes("ann", "bob"), passes(None, None)] == [True, True]


def test_a_hidden_unit_leaves_no_dent_in_a_range():
    options = {"zoc": "stop", "engagement": True}
    assert costs(free("A.b..", b={"hidden": True}, **options)) == costs(free("A....", **options))


def test_running_into_a_hidden_unit_stops_where_the_mover_may_and_reveals_it():
    fight = free("A.Cb.", pass_ally="pass", b={"hidden": True})
    fight.do(walk("E1"))
    assert fight.at("A") == "B1"
    assert [event.unit for event in fight.happened(Revealed)] == [fight["b"].id]


def engaged(picture, **given):
    """Zones cost nothing here, which leaves the price of breaking out."""
    return costs(free(picture, **{"zoc": "cost", "zoc_cost": 0, "engagement": True, **given}))


@pytest.mark.parametrize(
    ("way", "cost"), [("weighed", 2), ("cost", 4), ("block", None), ("free", 1)]
)
def test_four_ways_to_break_out(way, cost):
    found = engaged("bA. ..#", break_out=way, break_out_cost=3)
    assert (found.get("C1"), found["B2"]) == (cost, 1)


@pytest.mark.parametrize(
    ("picture", "extra"), [("CbA.", 0), ("bA.", 1), ("cbA.", 2), ("dcbA.", 3), ("dCbA.", 1)]
)
def test_a_weighed_break_out_counts_the_whole_chain(picture, extra):
    assert list(engaged(picture).values()) == [1 + extra]


def test_neutrals_weigh_on_the_movers_side():
    assert engaged("cbA.", c={"team": None}) == {"D1": 1}


def test_a_unit_weighs_its_width_or_one():
    picture, giant = "b..A. ...## ...##", {"size": "huge"}
    assert engaged(picture, b=giant) == {"E1": 4}
    assert engaged(picture, b=giant, weigh_by_size=False) == {"E1": 2}


def test_a_far_member_of_the_fight_still_weighs():
    assert engaged("kjihedcbA.", break_out="weighed", A={"move": 9}) == {"J1": 9}
    assert engaged("KJIHEDCbA.", break_out="weighed", A={"move": 1}) == {"J1": 1}


def test_standing_between_two_groups_joins_them():
    assert engaged("b#c #A# #.#") == {"B3": 3}


def test_allies_alone_are_no_fight():
    assert engaged("BA..", break_out="block", zoc="stop") == {"C1": 1, "D1": 2}


def test_in_a_fight_allies_hold_zones_too():
    picture = "bA... #C###"
    assert engaged(picture, zoc="stop", break_out="free") == {"C1": 1}
    assert "E1" in engaged(picture, zoc="stop", engagement=False)


def test_each_fight_left_in_one_move_is_paid_for():
    assert engaged("bA..... ####c##", A={"move": 9})["G1"] == 7


def test_engagement_needs_a_zone():
    assert engaged("bA.", zoc="none", break_out="block") == {"C1": 1}
