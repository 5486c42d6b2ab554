import pytest

from engine import limits
from engine.actions import Attack, Do, End, Fly, Wait
from tests.support.boards import Fight, walk

FIELD = """
    .g.
    ...
    ...
    .A.
    """


def test_a_declaration_is_checked_whole_and_says_what_it_would_cost():
    fight = Fight(FIELD, A={"ap": 2})
    refusal = fight.refusal(walk("B2"), fight.attack("g"))
    assert refusal.code == "no_ap"
    assert refusal.facts == {"costs": [("walk", 1), ("attack", 2)], "needed": 3, "left": 2}


def test_the_first_fault_is_the_one_given():
    fight = Fight(FIELD, A={"ap": 0})
    assert fight.refusal(walk("B3"), fight.attack("g")).code == "no_ap"


def test_later_actions_start_from_where_earlier_ones_end():
    fight = Fight(FIELD)
    assert fight.refusal(fight.attack("g"), walk("B2")).code == "out_of_range"
    assert fight.strike(walk("B2"), fight.attack("g")).distance == 1


def test_nothing_follows_the_end_of_the_turn_but_a_needless_end():
    fight = Fight(FIELD)
    assert fight.refusal(End(), walk("B3")).code == "not_now"
    fight.do(Wait(), End())
    assert fight.current == "g"


def test_a_chain_has_a_limit_and_may_be_empty():
    fight = Fight(FIELD)
    assert fight.refusal(*[Do("hum", 0)] * (limits.CHAIN + 1)).code == "too_big"
    assert fight.do() == []


def test_a_target_that_is_gone():
    assert Fight(FIELD).refusal(Attack("attack", (99,))).code == "unknown_unit"


@pytest.mark.parametrize(
    ("actions", "broken"),
    [
        ([walk("A1")], ["unreachable"]),
        ([walk("B3"), walk("B2")], ["once_per_turn"]),
        ([Attack("attack", (2,))], ["out_of_range"]),
        ([Fly(1)], ["cannot"]),
        ([Do("heave", 9)], ["no_ap"]),
    ],
)
def test_a_forced_declaration_goes_through_with_warnings(actions, broken):
    fight = Fight(FIELD)
    planned = fight.plan(*actions, forced=True)
    assert [warning.code for step in planned.steps for warning in step.warnings] == broken
    assert fight.do(*actions, forced=True)
    assert fight["A"].ap_left >= 0


def test_even_force_puts_nobody_on_another_unit_or_off_the_board():
    fight = Fight(FIELD)
    assert fight.refusal(walk("B1"), forced=True).reason == "occupied"
    assert fight.refusal(walk("B9"), forced=True).code == "off_board"
