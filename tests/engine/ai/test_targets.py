from fractions import Fraction

import pytest

from engine.actions import End
from engine.ai import targets
from engine.ai.attacking import blows_at, within_reach
from engine.ai.transport import rides_faster
from engine.unit import Effect, Skill
from tests.support.boards import Fight, armed, cell
from tests.support.minds import mind, names, wargame

FLIER = {"mode": "fly"}


def hurt(hp, most=8):
    return {"hp": hp, "max_hp": most}


def blow(fight, target="p"):
    thinking = mind(fight)
    return next(blows_at(thinking, fight[target], thinking.arms[0]))


def test_attrition_is_a_share():
    fight = wargame("A.p", A=hurt(6), p=hurt(3, 4))
    assert targets.attrition(fight["A"]) == targets.attrition(fight["p"]) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("row", "sheets", "safe"),
    [
        ("Ap", {}, False),
        ("A.p", {"p": {"max_range": 2}}, True),
        ("Ap", {"p": {"min_range": 2, "max_range": 3}}, True),
        ("Ap", {"A": FLIER}, True),
    ],
)
def test_unanswered(row, sheets, safe):
    fight = wargame(row, **sheets)
    assert targets.unanswered(fight.battle, fight["A"], fight["p"]) is safe


def test_the_wounded_has_lost_the_greatest_share_of_those_that_it_can_attack():
    fight = wargame("Ap.q.r", p=hurt(2, 3), q=hurt(4), r=hurt(1) | FLIER)
    assert targets.wounded(mind(fight)).name == "q"


def test_of_equally_wounded_it_is_the_nearest_to_walk_to():
    assert targets.wounded(mind(wargame("p#A..q .#.... ......"))).name == "q"


def test_prey_is_within_ten_of_the_softest_whatever_its_troops():
    soft = {"p": {"defence": 41, "hp": 1}, "q": {"defence": 40}, "r": {"defence": 30}}
    fight = wargame("Apqrs", **soft, s={"defence": 1} | FLIER)
    assert names(targets.prey(mind(fight))) == "qr"


def test_on_a_d20_the_margin_of_prey_is_two():
    armour = {"p": {"defence": 15}, "q": {"defence": 14}, "r": {"defence": 12}}
    assert names(targets.prey(mind(Fight("Apqr", ruleset="d20", **armour)))) == "qr"


@pytest.mark.parametrize(("ground", "air", "foes"), [(70, 10, ""), (40, 40, "q"), (0, 0, "")])
def test_only_those_good_against_the_air_have_air_foes(ground, air, foes):
    fight = wargame("Apq", A={"attack": ground, "air_attack": air}, q=FLIER)
    assert names(targets.air_foes(mind(fight))) == foes


def blockers(picture, goal):
    thinking = mind(wargame(picture))
    return names(targets.blockers(thinking, [cell(goal)], within_reach(thinking)))


def test_blockers_shut_the_way_and_bystanders_do_not():
    assert blockers("q.A.p..", "G1") == "p"
    assert blockers("q.A....", "G1") == ""


def test_an_enemy_whose_zone_shuts_the_detour_is_a_blocker():
    assert blockers("A...... ###p###", "G1") == "p"


def test_blockers_are_lifted_together():
    assert sorted(blockers("###p### A...... ###q###", "G2")) == ["p", "q"]


def test_gain_is_troops_or_expected_damage():
    fight = wargame("Ap")
    assert targets.gain(fight.battle, blow(fight).strike) == 5
    fight = Fight(".p. .A.", A={"hit": 50, "weapons": armed("dagger", "10")}, p={"defence": 20})
    assert targets.gain(fight.battle, blow(fight).strike) == 4


def test_whether_it_finishes_depends_on_where_its_allies_stand():
    weak = {"A": {"attack": 25}, "p": hurt(3) | {"defence": 40}}
    assert not targets.finishes(blow(wargame("Ap.B", **weak)))
    assert targets.finishes(blow(wargame("ApB.", **weak)))


def test_encirclable_counts_those_beside_it_and_those_yet_to_move():
    fight = wargame("A..p..B")
    assert targets.encirclable(mind(fight), fight["p"])
    fight.do(End(), by="B")
    assert not targets.encirclable(mind(fight), fight["p"])


def test_two_who_can_reach_only_the_same_cell_encircle_nobody():
    fight = wargame("A.B #.# #p#")
    assert not targets.encirclable(mind(fight), fight["p"])


def test_one_who_is_already_encircled_is_encirclable():
    fight = wargame("A........BpC")
    assert targets.encirclable(mind(fight), fight["p"])


@pytest.mark.parametrize(
    ("row", "wagon", "faster"),
    [
        ("AB...........", {"move": 12}, True),
        ("AB.......", {"move": 12}, False),
        ("AB..#..", {"mode": "fly", "move": 1}, True),
        ("AB..#..", {"move": 12}, False),
    ],
)
def test_it_rides_only_when_that_takes_fewer_turns(row, wagon, faster):
    fight = wargame(row, B={"seats": 1, "tags": ("transport",), **wagon})
    goal = list(fight.battle.board)[-1]
    assert rides_faster(fight.battle, fight["A"], fight["B"], goal) is faster


@pytest.mark.parametrize(
    ("kind", "stack", "strengths", "allowed"),
    [
        ("strengthen", 2, [20, -20], True),
        ("strengthen", 2, [20, 20], False),
        ("weaken", 1, [-20], False),
        ("weaken", None, [-20] * 5, True),
        ("dispel", 2, [-20, 20], False),
        ("dispel", 2, [-20, -20], True),
        ("dispel", None, [], False),
    ],
)
def test_stack_conditions(kind, stack, strengths, allowed):
    fight = wargame("A", A={"effects": tuple(Effect(name="e", strength=s) for s in strengths)})
    assert targets.stack_allows(Skill(name="s", kind=kind, stack=stack), fight["A"]) is allowed
