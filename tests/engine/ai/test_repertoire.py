"""Each action other than a plain attack is taken where it pays, and only there."""

import pytest

from engine.events import Struck
from engine.unit import Effect, Weapon
from tests.support.boards import Fight, armed
from tests.support.minds import auto, turn

pytestmark = pytest.mark.parametrize("trait", ["charge", "tactician"])

TOUGH = {"hp": 60}
STEP = Weapon(name="Step", kind="magic", damage="0", teleport="30ft", action="bonus")


def does(fight):
    return turn(fight)[1]


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "5e"])
@pytest.mark.parametrize(("stowed", "drawn"), [("6D6", True), ("1D4", False)])
def test_it_draws_a_better_weapon(trait, ruleset, stowed, drawn):
    weapons = (Weapon(name="Club"), Weapon(name="Axe", damage=stowed, stowed=True))
    fight = Fight("p A", ruleset=ruleset, A={"trait": trait, "weapons": weapons}, p=TOUGH)
    assert ("equip" in does(fight)) == drawn


def test_a_caster_wards_its_friends_unless_they_are_warded(trait):
    foes = {name: {"weapons": armed("magic", "2D6"), **TOUGH} for name in "pqr"}
    caster = {"trait": trait, "weapons": armed("magic")}
    fight = Fight("p.q.r ..... ..... .AB..", A=caster, B=TOUGH, **foes)
    auto(fight)
    assert fight["B"].stat("blessing") == 2
    fight.until("A")
    assert "ward" not in does(fight)


@pytest.mark.parametrize(("stat", "used"), [("damage", True), ("level", False)])
def test_it_gives_itself_an_effect_that_helps_in_the_fight(trait, stat, used):
    effect = Effect(name="fury", turns=3, changes={stat: 4})
    fury = Weapon(name="Fury", kind="healing", damage="0", action="bonus", effect=effect)
    sheet = {"trait": trait, "weapons": (Weapon(name="Axe"), fury)}
    fight = Fight("Ap", ruleset="5e", A=sheet, p=TOUGH)
    assert any(isinstance(event, Struck) for event in auto(fight))
    assert bool(fight["A"].effects) == used


@pytest.mark.parametrize(("friends", "shoves"), [("BCD", True), ("...", False)])
def test_it_knocks_a_foe_down_for_friends_who_hit_harder(trait, friends, shoves):
    brute = {"weapons": armed("two_handed", "4D6")}
    sheets = {name: brute for name in friends if name != "."}
    wrestler = {"trait": trait, "checks": {"athletics": 9}, "weapons": armed("one_handed", "1D4")}
    foe = {"hp": 200, "defence": 15}
    fight = Fight(f"{friends} Ap.", ruleset="5e", A=wrestler, p=foe, **sheets)
    assert ("shove" in does(fight)) == shoves


def test_it_grapples_a_fallen_foe_to_keep_it_down(trait):
    wrestler = {"trait": trait, "checks": {"athletics": 9}, "weapons": armed("one_handed", "1D4")}
    foe = {"hp": 200, "statuses": ("prone",), "weapons": armed("two_handed", "3D6")}
    fight = Fight("B.. Ap.", ruleset="5e", A=wrestler | TOUGH, B=TOUGH, p=foe)
    assert "grapple" in does(fight)


@pytest.mark.parametrize(("friend", "helps"), [("8D6", True), ("1D6", False)])
def test_the_feeble_help_the_strong(trait, friend, helps):
    sheets = {"A": {"trait": trait}, "B": {"weapons": armed("two_handed", friend)}}
    fight = Fight("ApB", ruleset="5e", p={"hp": 200, "defence": 15}, **sheets)
    assert ("help" in does(fight)) == helps


@pytest.mark.parametrize(("between", "hides"), [("o", True), (".", False)])
def test_it_hides_behind_cover_before_it_shoots(trait, between, hides):
    sheet = {"trait": trait, "weapons": armed("bow", "3D6"), "features": ("nimble_escape",)}
    sheet |= {"checks": {"stealth": 9}}
    fight = Fight(f"A{between}......p", ruleset="5e", A=sheet, p=TOUGH | {"move": 0})
    assert ("hide" in does(fight)) == hides


@pytest.mark.parametrize(("picture", "jumps"), [("A.........p", True), ("A...p", False)])
def test_it_teleports_to_a_foe_that_it_could_not_walk_to(trait, picture, jumps):
    sheet = {"trait": trait, "weapons": (Weapon(name="Axe", damage="3D6"), STEP)}
    fight = Fight(picture, ruleset="5e", A=sheet, p=TOUGH)
    assert ("cast" in does(fight)) == jumps
    assert any(isinstance(event, Struck) for event in auto(fight))
