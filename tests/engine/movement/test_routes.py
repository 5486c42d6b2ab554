"""Routes and waypoints, strict and advisory tables, and the d20 turn."""

import pytest

from engine import limits
from engine.board.terrain import Edge
from engine.events import Moved
from tests.support.boards import Fight, armed, cell, run, walk
from tests.support.ranges import costs, free, path, reach_of

RING = """
    A...
    .##.
    ....
    """


def d20(picture, layout=None, **sheets):
    return Fight(picture, ruleset="d20", layout=layout, **sheets)


def strikers(fight, move):
    return [fight.battle.by_id[strike.attacker].name for strike in fight.plan(move).provoked]


def test_a_waypoint_chooses_the_long_way_round_out_of_the_same_budget():
    assert path(free(RING), walk("D2")) == "A1 B1 C1 D2"
    assert path(free(RING), walk("D2", "B3")) == "A1 A2 B3 C3 D2"
    assert free(RING, A={"move": 3}).refusal(walk("D2", "B3")).facts["cost"] == 4


def test_diagonals_are_counted_across_waypoints():
    fight = free("A## #.# ##.", diagonal="one_two")
    assert fight.plan(walk("C3", "B2")).steps[0].route.cost == 2 * 3


def test_a_waypoint_is_reached_the_dearer_way_if_that_saves_more_later():
    fight = free("A.# ..# ##9", diagonal="one_two", A={"move": 12})
    assert path(fight, walk("C3", "B2")) == "A1 B1 B2 C3"


def test_a_waypoint_must_be_a_place_to_stop():
    assert free("AB..", pass_ally="pass").refusal(walk("D1", "B1")).reason == "occupied"
    zoned = free("A.... ..... ###b#", zoc="stop")
    assert zoned.refusal(walk("E1", "C2")).reason == "stopped_by_enemy"
    assert path(zoned, walk("C2", "A1", "C2")).endswith("C2")


def test_waypoints_have_a_limit():
    there_and_back = ["B1", "A1"] * limits.WAYPOINTS
    fight = free("A..", A={"move": 99})
    assert fight.plan(walk("C1", *there_and_back[: limits.WAYPOINTS]))
    assert fight.refusal(walk("C1", *there_and_back[: limits.WAYPOINTS + 1])).code == "too_big"


def test_a_strict_table_accepts_exactly_the_range():
    fight = free("A.2.. .#B.. ...c.", zoc="stop", pass_ally="pass", A={"move": 4})
    shown = costs(fight)
    for at in map(str, fight.battle.board):
        assert (
            fight.plan(walk(at)) if at in shown else fight.refusal(walk(at)).code == "unreachable"
        )


def test_a_refusal_gives_the_cost_however_far_the_cell_is():
    refusal = free("A" + "." * 99).refusal(walk("CV1"))
    assert (refusal.reason, refusal.facts["cost"], refusal.facts["budget"]) == ("too_far", 99, 6)


@pytest.mark.parametrize(("zoc", "reason"), [("none", "too_far"), ("stop", "stopped_by_enemy")])
def test_an_advisory_table_warns_and_carries_on(zoc, reason):
    fight = free("A.... ##b##", strict=False, zoc=zoc, A={"move": 4 if zoc == "stop" else 2})
    assert [warning.reason for warning in fight.plan(walk("E1")).steps[0].warnings] == [reason]
    fight.do(walk("E1"))
    assert fight.at("A") == "E1"


@pytest.mark.parametrize("picture", ["A#.", "Ab."])
def test_an_advisory_table_refuses_a_cell_with_no_path(picture):
    assert free(picture, strict=False).refusal(walk("C1")).reason == "no_path"


def test_the_gm_waves_a_unit_through_an_enemy_but_not_onto_one():
    fight = d20("Ab. .#. .#. .#. ...")
    assert fight.refusal(walk("C1")).code == "unreachable"
    assert fight.refusal(walk("B1"), forced=True).reason == "occupied"
    fight.do(walk("C1"), forced=True)
    assert [len(moved.path) for moved in fight.happened(Moved)] == [3]


def test_d20_passes_any_number_of_allies_for_nothing_and_stops_on_none():
    assert costs(d20("ABCD.e.")) == {"E1": 4}


def test_d20_moves_eight_ways_at_one_price():
    fight = d20("... .A. ...", A={"move": "5ft"})
    assert list(costs(fight).values()) == [1] * 8


def test_d20_attacks_in_any_direction():
    fight = d20("A b", A={"facing": "N"})
    assert fight.plan(fight.attack("b")).strikes


def test_d20_spends_its_move_around_its_action():
    fight = d20("A....... ###b####")
    fight.do(walk("C1"), fight.attack("b"), rolls=[1])
    assert max(costs(fight).values()) == 4
    assert fight.refusal(fight.attack("b")).code == "once_per_turn"
    fight.until("A")
    assert costs(fight)["H1"] == 5


def test_d20_counts_diagonals_through_the_whole_turn():
    fight = Fight("A.. ... ...", ruleset="d20", rules={"diagonal": "one_two"})
    fight.do(walk("B2"))
    assert costs(fight)["C3"] == 2


def test_a_dash_doubles_the_pool_and_spends_the_action():
    fight = d20("A" + "." * 13 + " " + "#" * 12 + "b#")
    fight.do(walk("E1"), run("K1"), walk("M1"))
    assert costs(fight) == {}
    assert fight.refusal(fight.attack("b")).code == "no_ap"


def test_only_leaving_an_enemys_reach_provokes():
    fight = d20("bA.. ....")
    assert (strikers(fight, walk("A2")), strikers(fight, walk("C1"))) == ([], ["b"])
    assert set(map(str, reach_of(fight).provoking)) == {"C1", "C2", "D1", "D2"}


def test_walking_past_an_enemy_provokes_at_the_end_of_its_reach():
    picture, pike = "A...... XXXbXXX", {"weapons": armed("two_handed", bands=(2,))}
    assert strikers(d20(picture), walk("F1")) == ["b"]
    assert strikers(d20(picture, b=pike), walk("F1")) == []
    assert strikers(d20(picture, b=pike), walk("G1")) == ["b"]


def test_each_enemy_has_one_opportunity_attack_a_round():
    fight = d20("bA..")
    fight.do(walk("C1"), rolls=[1])
    fight.do(walk("B1"))
    assert strikers(fight, walk("C1")) == []
    fight.until("A")
    assert strikers(fight, walk("C1")) == ["b"]


def test_no_opportunity_attack_from_a_sleeper_or_through_a_wall():
    assert strikers(d20("bA.", b={"statuses": ("sleep",)}), walk("C1")) == []
    assert strikers(d20("bA.", {"edges": (Edge(cell("A1"), cell("B1")),)}), walk("C1")) == []


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, -1)])
def test_of_equal_paths_the_one_that_provokes_least_is_taken(rows):
    fight = d20(" ".join([".....", "..b..", "A....", ".....", "....."][rows]))
    assert strikers(fight, walk("E3")) == []
    assert fight.plan(walk("E3")).steps[0].route.cost == 2 * 4


def test_a_cheaper_path_is_taken_even_if_it_provokes():
    assert strikers(d20("..b.. A.... .###. ....."), walk("E2")) == ["b"]
