import pytest

from engine import corrections
from engine.actions import Delay
from engine.setup import add_unit
from engine.turns import initiative, order
from tests.support.boards import Fight, walk

ROW = "A..B..C..D.."


def rolled(faces, **rules):
    unrolled = {name: {"initiative": None} for name in "ABC"}
    fight = Fight("A..B..C..", start=False, rules=rules, **unrolled)
    fight.play(order.start, rolls=faces)
    return fight


def names(fight):
    return "".join(fight.battle.by_id[unit].name for unit in fight.battle.order)


def join(fight, rolls=None, **sheet):
    grown = add_unit(fight.battle, fight.unit("N", at="B1", **sheet))
    fight.play(corrections.admit, grown, rolls=rolls)


def test_each_rolls_in_the_order_added_and_the_highest_goes_first():
    assert names(rolled([12, 87, 55])) == "BCA"


def test_lowest_first_is_an_option():
    assert names(rolled([12, 87, 55], initiative_order="low")) == "ACB"


def test_a_tie_is_rolled_again_and_orders_only_the_tied():
    assert names(rolled([50, 50, 30, 1, 2])) == "BAC"


def test_a_second_tie_is_rolled_only_by_those_in_it():
    assert names(rolled([50, 50, 50, 9, 20, 9, 3, 4])) == "BCA"


def test_a_broken_tie_stays_broken():
    fight = rolled([50, 50, 30, 1, 2])
    assert fight.turns(6) == "BACBAC"


def test_a_late_joiner_rolls_and_goes_this_round_if_its_place_is_to_come():
    fight = rolled([90, 50, 10])
    join(fight, rolls=[70])
    assert fight.turns(5) == "ANBCA"


def test_a_joiner_whose_place_has_passed_waits_for_the_next_round():
    fight = rolled([90, 50, 10])
    fight.end()
    join(fight, rolls=[70])
    assert fight.turns(5) == "BCANB"


def test_a_joiner_cannot_reopen_a_broken_tie():
    fight = rolled([50, 50, 30, 10, 90])
    join(fight, rolls=[50, 40])
    assert names(fight) == "BNAC"


def test_joining_refills_nobody():
    fight = Fight("A..B\n....")
    fight.do(walk("A2"))
    join(fight, initiative=200)
    assert (fight.current, fight["A"].ap_left) == ("A", 3)


def test_a_hidden_turn_left_from_the_last_round_does_not_cost_a_joiner_its_turn():
    fight = Fight("A..B..h", h={"hidden": True})
    fight.end(2)
    join(fight, initiative=1)
    assert fight.turns(4) == "ABNA"


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [("A", 1, "BCDBCDA"), ("D", 200, "BDCDABC"), ("B", 1, "BCDACDB")],
)
def test_reordering_gives_nobody_two_turns_and_skips_nobody(name, value, expected):
    fight = Fight(ROW)
    fight.end()
    fight.set(name, initiative=value)
    fight.play(initiative.reorder)
    assert fight.turns(7) == expected


def test_reordering_keeps_a_delay():
    fight = Fight(ROW)
    fight.do(Delay(fight["C"].id))
    fight.set("D", initiative=1)
    fight.play(initiative.reorder)
    assert fight.turns(5) == "BCADA"


def test_a_hidden_unit_s_new_initiative_leaves_a_delay_as_it_is_shown():
    fight = Fight("A..B..C..h", h={"hidden": True})
    fight.do(Delay(fight["B"].id))
    fight.play(corrections.amend, fight["h"].changed(initiative=200))
    assert "".join(fight.battle.by_id[unit].name for unit in fight.battle.order) == "hBAC"
