import pytest

from engine import limits
from engine.actions import Support
from engine.combat import effects
from engine.events import EffectEnded
from engine.refusal import Refusal
from engine.unit import Effect
from tests.support.boards import Fight, walk

PAIR = "A.B......\n........."


def given(fight, name, **fields):
    fight.do(Support((fight[name].id,), Effect(name="charm", **fields)))


def test_an_effect_lasts_its_bearers_turns_and_announces_its_end():
    fight = Fight(PAIR)
    given(fight, "B", turns=2)
    fight.end(3)
    assert [effect.turns for effect in fight["B"].effects] == [1]
    fight.end()
    assert fight["B"].effects == ()
    assert [event.effect.name for event in fight.happened(EffectEnded)] == ["charm"]


def test_the_turn_in_which_it_is_gained_does_not_use_it_up():
    fight = Fight(PAIR)
    given(fight, "A", turns=1)
    fight.end(2)
    assert fight["A"].effects
    fight.end()
    assert not fight["A"].effects


def test_it_runs_down_while_its_bearer_is_down():
    fight = Fight(PAIR, B={"hp": 0})
    given(fight, "B", turns=1)
    fight.end()
    assert not fight["B"].effects


def test_with_no_time_given_it_lasts_the_tables_usual_time():
    fight = Fight(PAIR, rules={"effect_turns": 5})
    given(fight, "B")
    assert fight["B"].effects[0].turns == 5


def test_the_same_name_replaces_it():
    fight = Fight(PAIR, B={"effects": (Effect(name="charm", changes={"hit": 5}),)})
    given(fight, "B", changes={"hit": 10})
    assert fight["B"].stat("hit") == 80


def test_it_changes_move_and_ap():
    fight = Fight(PAIR)
    given(fight, "B", changes={"move": 2, "ap": -1})
    fight.end()
    fight.do(walk("H1"))
    assert fight["B"].ap_left == 2


def test_it_imposes_a_status_while_it_lasts():
    fight = Fight(PAIR)
    given(fight, "B", turns=1, statuses=("sleep",))
    fight.end()
    assert fight.refusal(walk("D1")).reason == "cannot_move"
    fight.end(2)
    assert fight.plan(walk("D1")).ap == 1


def test_hp_falls_back_to_the_maximum_when_a_gain_ends():
    fight = Fight(PAIR)
    given(fight, "B", turns=1, changes={"max_hp": 10})
    fight.set("B", hp=40)
    fight.end(2)
    assert fight["B"].hp == 30


def test_there_is_a_limit_to_how_many():
    many = tuple(Effect(name=str(number)) for number in range(limits.EFFECTS))
    fight = Fight(PAIR, A={"effects": many})
    with pytest.raises(Refusal, match="too_many_effects"):
        fight.play(effects.give, fight["A"].id, Effect(name="more"))
