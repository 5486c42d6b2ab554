import pytest

from engine.ai.threat import threat_zone
from tests.support.boards import Fight, armed
from tests.support.minds import wargame

STABS = armed("dagger", bands=(1,))


def drawn(fight, row=0):
    """One row of the board, with `x` where A could be attacked."""
    zone = threat_zone(fight.battle, fight["A"])
    return "".join("x" if c in zone else "." for c in fight.battle.board if c.y == row)


def test_it_is_each_enemys_move_and_then_its_range():
    fight = wargame("p.....A......q", p={"move": 2}, q={"move": 1, "max_range": 3})
    assert drawn(fight) == ".xxx.....xxxx."


def test_an_enemy_with_no_air_attack_threatens_no_flier():
    assert drawn(wargame("p..A", A={"mode": "fly"})) == "...."


def test_allies_shield_the_cells_behind_them():
    assert drawn(wargame("p.B..A")) == ".xx..."


def test_an_archer_who_moves_cannot_shoot():
    bow = {"weapons": armed("bow", bands=(3,)), "facing": "E", "move": 2}
    assert drawn(Fight("p.......A", p=bow)) == ".xxx....."
    assert drawn(Fight("p.......A", p=bow, ruleset="d20")) == ".xxxxx..."


@pytest.mark.parametrize(("ap", "row"), [(3, "....xxx"), (4, "xxx.xxx")])
def test_an_archer_needs_the_ap_to_turn(ap, row):
    assert drawn(Fight("A..p...", p={"weapons": armed("bow"), "facing": "E", "ap": ap})) == row


@pytest.mark.parametrize(("ap", "cells"), [(2, 1), (3, 3), (4, 5), (5, 7)])
def test_ap_decides_between_standing_walking_running_and_both(ap, cells):
    fight = Fight("p........A ..........", p={"weapons": STABS, "facing": "E", "move": 2, "ap": ap})
    assert drawn(fight) == ("." + "x" * cells).ljust(10, ".")


def test_the_paralysed_and_the_fallen_threaten_nothing():
    assert drawn(Fight("p.A.q .....", p={"statuses": ("paralysis",)}, q={"hp": 0})) == "....."


def test_when_stopped_it_has_the_nearest_cells():
    fight, asked = wargame("p..A."), iter([False, True])
    assert threat_zone(fight.battle, fight["A"], lambda: next(asked)) == [fight["A"].at]
