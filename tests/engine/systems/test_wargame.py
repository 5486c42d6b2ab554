"""The wargame: phases, troops, encirclement, support, skills, bases and transports."""

import pytest

from engine.actions import Dismount, End, UseSkill
from engine.battle import Base
from engine.events import Captured
from engine.systems.wargame.troops import clash, encirclement
from engine.unit import Effect, Skill
from tests.support.boards import Fight, cell, walk

FLIER = {"mode": "fly"}
WAGON = {"seats": 1, "tags": ("transport",), "attack": 0}
CURSE = Skill(name="curse", kind="weaken", range=2)


def hexes(picture, /, *, bases=None, **sheets):
    """Flat hexes: B, D and so on are half a cell lower. Units have attack 50 and defence 40."""
    fight = Fight(picture, ruleset="wargame", **sheets)
    held = tuple(Base(at=cell(at), team=team) for at, team in (bases or {}).items())
    fight.battle = fight.battle.changed(bases=held)
    return fight


def strengths(fight):
    worked = clash(fight.battle, fight["A"], fight["p"])
    return worked.attack.value, worked.defence.value


def troops_after_attack(fight):
    fight.do(fight.attack("p"), by="A", rolls=[])
    return fight["A"].hp, fight["p"].hp


def test_a_team_moves_its_units_in_any_order_and_then_the_next_team_does():
    fight = hexes("A.B...p")
    fight.do(walk("D1"), End(), by="B")
    assert fight.refusal(walk("F1"), by="p").code == "not_your_turn"
    assert fight.refusal(walk("C1"), by="B").code == "not_your_turn"
    fight.do(walk("B1"), End(), by="A")
    assert (fight.current, fight.battle.round) == ("p", 1)


def test_a_unit_moves_once_and_then_acts_once():
    fight = hexes("A..p")
    assert fight.refusal(walk("B1"), walk("C1")).code == "once_per_turn"
    fight.do(walk("C1"), fight.attack("p"))
    assert fight.refusal(fight.attack("p")).code == "once_per_turn"
    fight = hexes(".Ap")
    assert fight.refusal(fight.attack("p"), walk("A1")).code == "not_now"


def test_both_blows_land_at_once_with_the_troops_that_each_had():
    assert troops_after_attack(hexes("Ap")) == (3, 3)
    assert troops_after_attack(hexes("Ap", p={"hp": 2, "attack": 160})) == (4, 0)


def test_halves_round_up():
    assert troops_after_attack(hexes("Ap", p={"hp": 5, "defence": 80}))[1] == 2


@pytest.mark.parametrize(
    ("row", "sheets"),
    [
        ("A.p", {"A": {"max_range": 2}, "p": {"max_range": 2}}),
        ("Ap", {"p": {"min_range": 2, "max_range": 3}}),
        ("Ap", {"A": FLIER}),
        ("Ap", {"p": {"statuses": ("sleep",)}}),
    ],
)
def test_it_hits_back_only_at_distance_one_and_if_it_can(row, sheets):
    assert troops_after_attack(hexes(row, **sheets)) == (8, 3)


def test_range_has_two_ends_and_needs_no_sight():
    catapult = {"min_range": 2, "max_range": 3}
    fight = hexes("qA#p.r", A=catapult)
    assert [fight.refusal(fight.attack(t)).reason for t in "qr"] == ["too_near", "out_of_range"]
    assert troops_after_attack(fight) == (8, 3)


def test_a_flier_is_attacked_with_air_attack():
    fight = hexes("Ap", p=FLIER)
    assert fight.refusal(fight.attack("p")).reason == "no_air_attack"
    assert strengths(hexes("Ap", A={"air_attack": 10}, p=FLIER)) == (80, 320)


def test_terrain_counts_for_those_on_the_ground():
    assert strengths(hexes("~T", A={"at": "A1"}, p={"at": "B1"})) == (320, 384)
    fliers = {"A": {"at": "A1", "air_attack": 50} | FLIER, "p": {"at": "B1"} | FLIER}
    assert strengths(hexes("~T", **fliers)) == (400, 320)


@pytest.mark.parametrize(
    ("picture", "percent"),
    [
        (".A. .p. ...", 100),
        (".A. .p. .B.", 68),
        (".A. .pB ...", 76),
        (".A. BpC DEF", 52),
        ("A p B", 84),
    ],
)
def test_encirclement(picture, percent):
    fight = hexes(picture)
    assert encirclement(fight.battle, fight["p"]) == percent


def test_in_melee_each_other_ally_beside_the_opponent_adds_a_quarter():
    assert strengths(hexes("#A# #p# #B#", B={"hp": 4}))[0] == 400 + 50
    assert strengths(hexes("#A# #.# #p# #B#", A={"max_range": 2}))[0] == 400


def test_support_at_most_doubles_a_defence():
    assert strengths(hexes("#q# #A# #p#"))[1] == 320 + 80
    assert strengths(hexes("#q# #A# #p#", p={"hp": 1}))[1] == 80


def test_skills_take_the_action_stack_and_wear_off():
    fight = hexes("A.pB", A={"skills": (CURSE,)}, B={"skills": (CURSE,)})
    fight.do(UseSkill("curse", fight["p"].id))
    assert fight.refusal(fight.attack("p")).code == "once_per_turn"
    fight.do(UseSkill("curse", fight["p"].id), by="B")
    assert strengths(fight)[1] == 320 * 60 // 100
    fight.end(3)
    assert len(fight["p"].effects) == 2
    fight.end(3)
    assert fight["p"].effects == ()


def test_dispelling_lifts_only_weakenings_and_only_from_an_ally():
    effects = (Effect(name="curse", strength=-20), Effect(name="bless", strength=20))
    fight = hexes("BAp", A={"skills": (Skill(name="cure", kind="dispel"),)}, B={"effects": effects})
    assert fight.refusal(UseSkill("cure", fight["p"].id)).reason == "skill_for_allies"
    fight.do(UseSkill("cure", fight["B"].id))
    assert fight["B"].effects == effects[1:]


def test_a_base_is_captured_by_stopping_on_it_and_then_restores_troops():
    fight = hexes("A.....p", A={"hp": 5, "max_hp": 8}, bases={"B1": "red", "C1": "red"})
    fight.do(walk("C1"))
    assert [base.team for base in fight.battle.bases] == ["red", "blue"]
    fight.until("A")
    assert fight["A"].hp == 7
    fight.until("A")
    assert fight["A"].hp == 8


def test_a_unit_that_was_put_on_a_base_captures_it_as_its_turn_begins():
    fight = hexes("A..p", bases={"D1": None})
    fight.end()
    assert [event.at for event in fight.happened(Captured)] == [cell("D1")]


def test_a_transport_is_boarded_by_walking_onto_it_while_it_has_a_seat():
    fight = hexes("ACB......p", C=WAGON)
    fight.do(walk("B1"))
    assert fight["A"].riding == fight["C"].id
    assert fight.refusal(walk("B1"), by="B").reason == "occupied"


def test_a_passenger_is_carried_out_of_the_fight_until_it_gets_off():
    fight = hexes("B....p ......", A={"at": "A1", "riding": "B"}, B=WAGON)
    fight.do(walk("E1"), by="B")
    assert fight.at("A") == "E1"
    assert fight.refusal(fight.attack("p"), by="A").reason == "aboard"
    fight.end(2)
    assert fight.refusal(fight.attack("A"), by="p").reason == "aboard"
    fight.end()
    fight.do(Dismount(cell("E2")), fight.attack("p"), by="A")
    assert fight["p"].hp < 8


def test_a_destroyed_transport_sets_its_passenger_down_and_leaves_no_body():
    fight = hexes("Ap.", p=WAGON | {"hp": 1}, q={"at": "B1", "riding": "p"})
    troops_after_attack(fight)
    assert (fight["q"].riding, fight.at("q"), fight["q"].hp) == (None, "B1", 8)
