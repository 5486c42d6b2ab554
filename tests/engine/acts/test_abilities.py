"""Abilities: costs, ranges, effects, areas and the speaker's own modifiers."""

import pytest

from engine import applying
from engine.actions import Attack, Heal
from engine.board.cell import Direction
from engine.events import Struck
from engine.planning import plan
from engine.refusal import Refusal
from engine.unit import Counter, Effect, Weapon
from engine.views import actor_view, public_events, public_view
from tests.support.boards import Fight, cell

VENOM = Effect(name="venom", turns=2)
ROOM = """
    .g.h.
    .....
    .....
    .....
    ..A..
    """


def mage(*spells, mp=5, **sheet):
    weapons = tuple(Weapon(**{"name": "Spell", "kind": "magic", **spell}) for spell in spells)
    return {"weapons": weapons, "counters": {"MP": Counter(now=mp, most=9)}, **sheet}


def fireball(at="C1", **more):
    return Attack("cast", (), "Spell", at=cell(at), **more)


def refusal(fight, action, **options):
    with pytest.raises(Refusal) as raised:
        plan(actor_view(fight.battle, fight["A"]), fight["A"].id, [action], **options)
    return raised.value


def planned(fight, action):
    return plan(actor_view(fight.battle, fight["A"]), fight["A"].id, [action])


def test_a_miss_is_paid_for_and_leaves_no_effect():
    fight = Fight(ROOM, A=mage({"cost": {"mp": 3}, "effect": VENOM}))
    fight.do(Attack("cast", (fight["g"].id,)), rolls=[100])
    assert fight["A"].counters["MP"].now == 2
    assert not fight["g"].effects


def test_an_effect_alone_deals_no_damage_and_is_defended():
    sheet = mage({"damage": "0", "effect": VENOM}, damage=5)
    for defence, effects in ((100, (VENOM,)), (1, ())):
        fight = Fight(ROOM, A=sheet)
        fight.do(Attack("cast", (fight["g"].id,)), rolls=[1, defence])
        assert (fight["g"].hp, fight["g"].effects) == (30, effects)


@pytest.mark.parametrize("cost", [{"MP": 6}, {"SP": 1}, {"HP": 30}])
def test_not_even_the_gm_can_force_a_cost(cost):
    fight = Fight(ROOM, A=mage({"cost": cost}))
    assert refusal(fight, Attack("cast", (fight["g"].id,)), forced=True).code == "cannot"


def test_nothing_is_spent_on_a_guess():
    costly = {"name": "Lance", "cost": {"MP": 1}}
    fight = Fight(ROOM, A=mage(costly, {"name": "Spark"}))
    attack = Attack("cast", (fight["g"].id,))
    assert planned(fight, attack).strikes[0].weapon.name == "Spark"
    assert (
        refusal(Fight(ROOM, A=mage(costly, {"area": "circle 1"})), attack).reason == "which_ability"
    )


def test_a_range_takes_the_place_of_bands_and_their_penalties():
    fight = Fight(ROOM, A=mage({"kind": "bow", "range": "2m/8m"}, {"range": "3"}))
    assert planned(fight, Attack("shoot", (fight["g"].id,))).strikes[0].rating == 70
    assert refusal(fight, Attack("cast", (fight["g"].id,))).code == "out_of_range"


def test_modifiers_count_before_the_cap():
    fight = Fight(ROOM, A=mage({"damage": "2+{INT}"}, params={"INT": "4"}))
    attack = Attack("cast", (fight["g"].id,), hit=40, damage=3)
    assert planned(fight, attack).strikes[0].rating == 95
    fight.do(attack, rolls=[95, 100])
    assert fight["g"].hp == 30 - (2 + 4 + 3 - fight["g"].armour)


def test_an_area_never_strikes_from_the_rear_and_units_do_not_screen_it():
    away = {"facing": Direction.N}
    fight = Fight(ROOM, A=mage({"area": "circle 1"}), g=away, h=away, k={"at": cell("C4")})
    strikes = planned(fight, fireball()).strikes
    assert [(s.target, s.arc) for s in strikes] == [(fight[n].id, "flank") for n in "gh"]


def test_an_area_is_aimed_in_range_in_front_and_in_sight():
    sheet = mage({"area": "circle 1", "range": "3"})
    assert refusal(Fight(ROOM, A=sheet), fireball()).code == "out_of_range"
    behind = Fight(ROOM, A=sheet | {"facing": Direction.S})
    assert refusal(behind, fireball("C2")).code == "not_in_front"
    assert refusal(Fight("g\n#\nA", A=sheet), fireball("A1")).code == "no_line_of_sight"


def test_defences_are_awaited_one_after_another():
    fight = Fight(ROOM, A=mage({"area": "circle 1"}), g={"player": "p"}, h={"player": "q"})
    fight.do(fireball(), rolls=[1])
    for name, rolls in (("g", [6, 1]), ("h", [6])):
        assert fight.battle.defence.strike.target == fight[name].id
        fight.play(lambda play: applying.answer(play, defends=False), rolls=rolls)
    assert fight.battle.defence is None
    assert fight["g"].hp == fight["h"].hp < 30


def test_a_hidden_unit_is_struck_and_the_channel_cannot_tell():
    sheet, hidden = mage({"area": "circle 1"}, hit=500), {"hidden": True, "player": "p"}
    alone = Fight(ROOM.replace("g", "."), rules={"rating_cap": 100}, A=sheet)
    fight = Fight(ROOM, rules={"rating_cap": 100}, A=sheet, g=hidden | {"defence": 0, "armour": 0})
    for each in (alone, fight):
        each.events.clear()
        each.do(fireball())
    assert fight["g"].hidden and fight["g"].hp < 30
    assert public_view(fight.battle).by_id[fight["h"].id].hp == alone["h"].hp
    assert list(map(type, public_events(fight.events))) == list(map(type, alone.events))


def test_an_area_goes_on_after_downing_its_caster():
    fight = Fight("g\nA", A=mage({"area": "circle 1", "damage": "9"}, hp=1))
    assert planned(fight, fireball("A1")).friends_caught == [
        planned(fight, fireball("A1")).after.by_id[1]
    ]
    fight.do(fireball("A1"), rolls=[1, 100, 1, 100])
    assert fight["A"].down and fight["g"].hp < 30


def test_a_healing_area_rolls_once_and_passes_over_enemies():
    spell = {"kind": "healing", "area": "circle 1", "cost": {"MP": 2}, "effect": VENOM}
    fight = Fight(
        "gB\n.A",
        A=mage(spell, hp=10, max_hp=30),
        B={"hp": 10, "max_hp": 30},
        g={"hp": 10, "max_hp": 30},
    )
    fight.do(Heal(fight["A"].id, at=cell("B1")), rolls=[4])
    assert [fight[name].hp for name in "ABg"] == [14, 14, 10]
    assert fight["A"].counters["MP"].now == 3 and fight["B"].effects


def test_troops_draw_no_counterattack_with_an_area():
    sheet = mage({"area": "line 2", "cost": {"MP": 1}})
    fight = Fight("g\nh\nA", ruleset="wargame", A=sheet)
    fight.do(Attack("attack", (), "Spell", toward=Direction.N))
    struck = [event.strike.target for event in fight.events if isinstance(event, Struck)]
    assert struck == [fight["g"].id, fight["h"].id]
    assert fight["A"].counters["MP"].now == 4
