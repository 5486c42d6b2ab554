import pytest

from engine.combat.harm import hurt
from engine.events import Defended, Downed, Fell, Struck
from tests.support.boards import Fight, armed, walk

DUEL = ".g.\n.A.\n..."


@pytest.mark.parametrize(("rolls", "hp"), [([71], 30), ([70, 30], 30), ([70, 31, 4], 26)])
def test_the_dice_are_hit_then_defence_then_damage_each_at_or_under(rolls, hp):
    fight = Fight(DUEL)
    fight.do(fight.attack("g"), rolls=rolls)
    assert fight["g"].hp == hp


def test_from_the_rear_even_a_player_is_not_asked():
    fight = Fight(DUEL, g={"facing": "N", "player": "gil"})
    fight.do(fight.attack("g"), rolls=[100, 4])
    assert (fight["g"].hp, fight.battle.defence) == (26, None)


def test_a_player_with_auto_defend_rolls_unasked():
    fight = Fight(DUEL, g={"player": "gil", "auto_defend": True})
    fight.do(fight.attack("g"), rolls=[1, 30])
    assert [event.avoided for event in fight.happened(Defended)] == [True]


def burnt(**target):
    fight = Fight(DUEL, A={"weapons": armed("dagger", "10", element="fire")}, g=target)
    fight.do(fight.attack("g"), rolls=[1, 99])
    return fight


@pytest.mark.parametrize(
    ("target", "damage"),
    [
        ({"resist": {"fire": 50}, "armour": 2, "blessing": 1}, 2),
        ({"resist": {"fire": 25}}, 7),
        ({"resist": {"fire": 100}}, 0),
        ({"resist": {"water": 100}}, 10),
        ({"armour": 11}, 0),
    ],
)
def test_damage_is_less_resistance_then_armour_and_blessing(target, damage):
    assert burnt(**target)["g"].hp == 30 - damage


def test_extra_hp_goes_first():
    assert [(g.extra_hp, g.hp) for g in (burnt(extra_hp=n)["g"] for n in (4, 12))] == [
        (0, 24),
        (2, 30),
    ]


def test_at_0_hp_it_is_down():
    fight = burnt(hp=3)
    assert (fight["g"].hp, fight.happened(Downed)) == (0, [Downed(fight["g"].id)])


def test_a_downed_flier_falls_to_free_ground():
    fight = Fight(DUEL, h={"at": "B1", "altitude": 1, "hp": 1})
    fight.do(fight.attack("h"), rolls=[1, 99, 1])
    assert (fight["h"].altitude, fight.happened(Fell)) == (0, [Fell(fight["h"].id, 4)])
    assert fight.at("h") not in (fight.at("g"), fight.at("A"))


def test_a_big_flier_downed_half_over_the_void_comes_to_lie_clear_of_others():
    fight = Fight("_g..\n.A..", h={"at": "A1", "altitude": 1, "hp": 1, "size": "large"})
    fight.play(hurt, fight["h"].id, 1)
    assert fight.at("h") == "C1"


def test_manual_resolution_gives_the_modifiers_takes_the_ap_and_rolls_nothing():
    fight = Fight(DUEL, rules={"resolution": "manual"}, g={"facing": "N", "player": "gil"})
    fight.do(fight.attack("g"), walk("B3"), rolls=[])
    struck = [(e.strike.rating, e.strike.free, e.hit) for e in fight.happened(Struck)]
    assert struck == [(115, False, None), (70, True, None)]
    assert (fight["A"].ap_left, fight["g"].hp, fight.at("A")) == (1, 30, "B3")


def test_manual_resolution_still_checks_the_attack():
    fight = Fight(DUEL, rules={"resolution": "manual"}, A={"facing": "S"})
    assert fight.refusal(fight.attack("g")).code == "not_in_front"
