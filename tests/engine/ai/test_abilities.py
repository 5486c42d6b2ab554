"""NPCs with abilities."""

import pytest

from bot.formats.traits import playbook
from engine.ai.deciding import decide
from engine.events import Struck
from engine.unit import Counter, Effect, Weapon
from tests.support.boards import Fight
from tests.support.minds import auto

SPARK = Weapon(name="Spark", kind="magic")
BALL = Weapon(name="Ball", kind="magic", damage="2D6", area="circle 1", cost={"MP": 3})
CROWD = "g.h.. ..... ..... ..A.."


def blows(picture, *weapons, mp=3, trait=None, ruleset="tactics", **others):
    sheet = {"weapons": weapons, "counters": {"MP": Counter(now=mp)}, "trait": trait}
    fight = Fight(picture, ruleset=ruleset, A=sheet, **others)
    planned = decide(fight.battle, fight["A"], playbook()).plan
    return [(s.weapon.name, fight.battle.by_id[s.target].name) for s in planned.strikes]


@pytest.mark.parametrize("trait", [None, "tactician", "skirmish", "predator", "swarm"])
@pytest.mark.parametrize("ruleset", ["tactics", "d20"])
def test_an_area_is_used_on_a_crowd(trait, ruleset):
    assert blows(CROWD, SPARK, BALL, trait=trait, ruleset=ruleset) == [("Ball", "g"), ("Ball", "h")]


def test_it_is_not_used_without_the_cost_on_one_foe_or_over_a_friend():
    for struck in (
        blows(CROWD, SPARK, BALL, mp=2),
        blows(CROWD.replace("g", "."), SPARK, BALL),
        blows(CROWD.replace("g.h", "gBh"), SPARK, BALL),
    ):
        assert [name for name, _ in struck] == ["Spark"]


def test_a_unit_with_only_a_breath_walks_up_to_use_it():
    breath = Weapon(name="Breath", kind="unarmed", area="line 2")
    assert blows("g h . . A", breath, ruleset="d20") == [("Breath", "g"), ("Breath", "h")]


def test_nothing_is_paid_for_what_a_free_blow_would_do():
    lance = Weapon(name="Lance", kind="magic", damage="5D6", cost={"MP": 1})
    assert blows("g . A", SPARK, lance) == [("Lance", "g")]
    assert blows("g . A", SPARK, lance, g={"hp": 1, "armour": 0}) == [("Spark", "g")]


def test_an_effect_is_not_wasted_on_its_bearer():
    sleep = Effect(name="sleep", turns=2)
    spell = Weapon(name="Sleep", kind="magic", damage="0", effect=sleep)
    assert blows("g . A", SPARK, spell) == [("Sleep", "g")]
    assert blows("g . A", SPARK, spell, g={"effects": (sleep,)}) == [("Spark", "g")]


@pytest.mark.parametrize("trait", playbook().traits)
@pytest.mark.parametrize("kind", ["magic", "healing"])
@pytest.mark.parametrize("others", [(), (SPARK,)])
def test_a_reaction_is_not_cast_on_its_own_turn(trait, kind, others):
    ward = Effect(name="warded", turns=1, changes={"defence": 5})
    shield = Weapon(name="Shield", kind=kind, damage="0", action="reaction", effect=ward)
    rebuke = Weapon(name="Rebuke", kind="magic", damage="4D10", action="reaction")
    sheet = {"weapons": (shield, rebuke, *others), "trait": trait, "hp": 5, "max_hp": 12}
    fight = Fight("gA..", ruleset="5e", A=sheet, g={"hp": 99, "move": 0})
    used = {event.strike.weapon.name for event in auto(fight) if isinstance(event, Struck)}
    assert used <= {"", "Spark"}
    assert not fight["A"].effects and fight["A"].id not in fight.battle.reacted
