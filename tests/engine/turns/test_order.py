import pytest

from engine import corrections
from engine.actions import Delay, Face, Wait
from engine.board.cell import Direction
from engine.events import Delayed, RoundBegan
from engine.refusal import Refusal
from engine.turns import order
from engine.unit import Effect
from tests.support.boards import Fight, step, walk

ROW = "A..B..C..D\n.........."
HASTE = (Effect(name="haste", turns=2),)


def test_a_round_follows_the_last_turn():
    fight = Fight(ROW)
    assert fight.turns(4) == "ABCD"
    assert fight.happened(RoundBegan) == [RoundBegan(2)]


def test_one_unit_is_enough_to_start():
    assert Fight("A.").turns(2) == "AA"


@pytest.mark.parametrize("fight", [Fight("A."), Fight("..", start=False)])
def test_a_battle_starts_once_and_not_empty(fight):
    with pytest.raises(Refusal, match="not_now"):
        fight.play(order.start)


def test_nobody_acts_before_the_start_or_out_of_turn():
    assert Fight(ROW, start=False).refusal(walk("A2"), by="A").code == "not_now"
    assert Fight(ROW).refusal(walk("D2"), by="B").code == "not_your_turn"


def test_ap_refills_when_the_turn_starts_and_does_not_carry_over():
    fight = Fight(ROW)
    fight.do(walk("A2"))
    fight.end(3)
    assert fight["A"].ap_left == 3
    fight.end()
    assert fight["A"].ap_left == 4


def test_the_turn_stays_open_at_no_ap():
    fight = Fight(".g.\n.A.", A={"ap": 2})
    fight.do(fight.attack("g"), rolls=[100])
    fight.do(step("A2"))
    assert (fight.current, fight["A"].ap_left) == ("A", 0)


def test_the_downed_are_skipped():
    assert Fight(ROW, B={"hp": 0}).turns(4) == "ACDA"


def test_a_unit_downed_in_its_own_turn_can_only_end_it():
    fight = Fight(ROW)
    fight.set("A", hp=0)
    assert fight.refusal(walk("A2")).reason == "unit_down"
    assert fight.turns(2) == "AB"


def test_when_all_are_down_nobody_is_up():
    fight = Fight("A.")
    fight.set("A", hp=0)
    fight.end()
    assert fight.battle.current is None


def test_removing_the_current_unit_starts_the_next_turn():
    fight = Fight(ROW)
    fight.end()
    fight.play(corrections.remove, fight["B"].id)
    assert (fight.current, fight.battle.round) == ("C", 1)


def test_removing_another_unit_refills_ticks_and_skips_nothing():
    fight = Fight(ROW, A={"effects": HASTE})
    fight.do(walk("A2"))
    fight.play(corrections.remove, fight["B"].id)
    assert (fight["A"].ap_left, fight["A"].effects) == (3, HASTE)
    assert fight.turns(4) == "ACDA"


def test_a_delay_goes_behind_the_next_unit_for_one_round():
    fight = Fight(ROW)
    fight.do(Delay())
    assert fight.happened(Delayed) == [Delayed(fight["A"].id, fight["B"].id)]
    assert fight.turns(8) == "BACDABCD"


def test_a_delay_goes_behind_a_named_unit():
    fight = Fight(ROW)
    fight.do(Delay(fight["C"].id))
    assert fight.turns(4) == "BCAD"


def test_no_delay_past_the_last_who_can_act_or_behind_one_who_has_gone():
    fight = Fight(ROW, D={"hp": 0})
    assert fight.refusal(Delay(fight["C"].id)).reason == "delay_past_last"
    fight.end()
    assert fight.refusal(Delay(fight["A"].id)).reason == "delay_not_later"
    assert fight.refusal(Delay()).code == "not_now"


def test_no_delay_after_acting():
    assert Fight(ROW).refusal(Face(Direction.E), Delay()).code == "not_now"


def test_one_delay_a_round():
    fight = Fight(ROW)
    fight.do(Delay())
    fight.end()
    assert fight.refusal(Delay()).code == "once_per_turn"
    fight.until("A")
    assert fight.plan(Delay()).steps[0].ends_turn


def test_a_delayed_turn_is_taken_up_as_it_was_left():
    fight = Fight(ROW, A={"effects": (Effect(name="haste", turns=3),)})
    fight.do(Wait())
    fight.end(3)
    fight.set("A", ap_left=1)
    fight.do(Delay())
    fight.end()
    assert (fight["A"].ap_left, fight["A"].effects) == (1, HASTE)
    assert fight.plan(walk("E2")).ap == 1


def test_a_delay_outlives_the_unit_that_it_waited_for():
    fight = Fight(ROW)
    fight.do(Delay(fight["C"].id))
    fight.play(corrections.remove, fight["C"].id)
    assert fight.turns(4) == "BADA"
