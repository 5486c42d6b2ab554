import pytest

from engine import corrections
from engine.actions import End, Seek
from engine.events import CutShort
from engine.refusal import Refusal
from tests.support.boards import Fight, armed, step, walk


def volley():
    """A spell at two players' units has hit the first, with a step and the end still to come."""
    mage = {"weapons": armed("magic"), "level": 20, "extra_targets": 1}
    fight = Fight("gh.\n...\nA..", A=mage, g={"player": "gil"}, h={"player": "hal"})
    fight.do(fight.cast("g", "h"), step("B3"), End(), rolls=[1])
    return fight


def test_everything_waits_for_a_players_defence():
    fight = volley()
    assert (fight.battle.defence.strike.target, fight.at("A")) == (fight["g"].id, "A3")
    assert fight.refusal(End()).code == "not_now"


def test_each_player_is_asked_in_turn_and_then_the_declaration_goes_on():
    fight = volley()
    fight.answer(defends=True, rolls=[31, 4, 1])
    assert (fight["g"].hp, fight.battle.defence.strike.target) == (26, fight["h"].id)
    fight.answer(defends=False, rolls=[5])
    assert (fight["h"].hp, fight.at("A"), fight.current) == (25, "B3", "g")


def test_an_answer_needs_a_question():
    with pytest.raises(Refusal, match="nothing_to_defend"):
        Fight("A").answer(defends=True)


@pytest.mark.parametrize("name", "Ag")
def test_removing_either_unit_cancels_the_defence(name):
    fight = volley()
    fight.play(corrections.remove, fight[name].id)
    assert fight.battle.defence is None


def test_a_later_target_that_has_been_removed_is_passed_over():
    fight = volley()
    fight.play(corrections.remove, fight["h"].id)
    fight.answer(defends=True, rolls=[30])
    assert (fight.at("A"), fight.current) == ("B3", "g")


def test_an_attacker_downed_meanwhile_strikes_nobody_else():
    fight = volley()
    fight.set("A", hp=0)
    fight.answer(defends=True, rolls=[30])
    assert (fight.battle.defence, fight.at("A")) == (None, "A3")


def test_what_is_left_is_checked_again_and_dropped_if_it_has_become_illegal():
    fight = volley()
    fight.set("h", at=step("B3").to)
    fight.answer(defends=True, rolls=[30, 100])
    assert (fight.at("A"), fight.current, len(fight.happened(CutShort))) == ("A3", "A", 1)


def test_an_enemy_downed_first_makes_no_free_attack():
    fight = Fight("g.\nA.\n..", g={"hp": 1})
    fight.do(fight.attack("g"), step("A3"), rolls=[1, 99, 6])
    assert fight.at("A") == "A3"


def test_a_free_attack_that_was_agreed_to_still_comes_after_a_defence():
    fight = Fight("g.\nA.\n..", g={"player": "gil"})
    fight.do(fight.attack("g"), step("A3"), rolls=[1])
    fight.answer(defends=True, rolls=[1, 1, 6])
    assert (fight.at("A"), fight["A"].hp) == ("A3", 24)


def test_a_move_that_would_now_provoke_unasked_is_dropped():
    fight = Fight("gA..", A={"detection": 1}, g={"hidden": True})
    fight.do(Seek(), walk("D1"), rolls=[])
    assert (fight.at("A"), len(fight.happened(CutShort))) == ("B1", 1)
