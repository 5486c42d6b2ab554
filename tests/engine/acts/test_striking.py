import pytest

from engine.actions import Face, Support
from engine.board.cell import Direction
from engine.unit import Effect
from tests.support.boards import Fight, armed, walk

CROWD = """
    ghijk
    .....
    ..A..
    """


def mage(**sheet):
    return Fight(CROWD, A={"weapons": armed("magic"), "level": 40, "extra_targets": 5, **sheet})


def test_after_a_walk_an_attack_turns_toward_its_target_for_nothing():
    fight = Fight("...\n..g\n...\n.A.", rules={"zoc": "none"})
    fight.do(walk("B2"), fight.attack("g"), rolls=[100])
    assert (fight["A"].facing, fight["A"].ap_left) == ("E", 1)


def test_a_facing_chosen_after_the_walk_is_kept_if_it_will_do():
    fight = Fight("...\n..g\n...\n.A.", rules={"zoc": "none"})
    fight.do(walk("B2"), Face(Direction.NE), fight.attack("g"), rolls=[100])
    assert fight["A"].facing == "NE"


def test_neither_oneself_nor_the_downed_can_be_attacked():
    fight = Fight("g.\nA.", g={"hp": 0})
    assert {fight.refusal(fight.attack(name)).code for name in "Ag"} == {"cannot"}


@pytest.mark.parametrize(
    ("level", "extra", "most"), [(40, 5, 4), (40, 1, 2), (29, 5, 2), (5, 5, 1), (40, 0, 1)]
)
def test_level_and_extra_targets_limit_the_targets(level, extra, most):
    fight = mage(level=level, extra_targets=extra, altitude=1)
    assert len(fight.plan(fight.cast(*"ghijk"[:most])).strikes) == most
    assert fight.refusal(fight.cast(*"ghijk"[: most + 1])).code == "too_many_targets"


def test_magic_targets_fit_a_45_degree_wedge():
    fight = mage()
    assert len(fight.plan(fight.cast("g", "h", "i")).strikes) == 3
    assert fight.refusal(fight.cast("h", "j")).reason == "outside_wedge"


def test_support_has_the_same_wedge():
    fight = mage()
    slow = Support((fight["h"].id, fight["j"].id), Effect(name="slow"))
    assert fight.refusal(slow).reason == "outside_wedge"


def test_no_wedge_binds_a_caster_above_them_or_an_archer():
    fight = mage(altitude=1)
    assert len(fight.plan(fight.cast("g", "k")).strikes) == 2
    fight = mage(weapons=armed("bow"))
    assert len(fight.plan(fight.shoot("g", "k")).strikes) == 2


def test_a_target_named_twice_is_struck_once():
    fight = mage()
    assert len(fight.plan(fight.cast("i", "i")).strikes) == 1


def test_each_target_is_settled_in_the_order_named():
    fight = mage()
    fight.do(fight.cast("i", "h"), rolls=[1, 99, 2, 1, 99, 5])
    assert (fight["i"].hp, fight["h"].hp) == (28, 25)
