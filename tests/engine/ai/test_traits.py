import pytest

from bot.formats.traits import playbook
from bot.words import LANGS, words_for
from engine.actions import End
from engine.events import Revealed, Struck
from engine.unit import Effect, Skill
from tests.support.boards import Fight, armed
from tests.support.minds import auto, turn, wargame

TRAITS = playbook().traits
FLIER = {"mode": "fly"}
WORN = {"hp": 4, "max_hp": 8}
WAGON = {"seats": 1, "tags": ("transport",), "attack": 0, "move": 12}
STABS = armed("dagger", bands=(1,))


def trait(name, **sheet):
    return {"trait": name, **sheet}


def test_every_trait_and_rule_is_worded():
    for words in map(words_for, LANGS):
        for name in TRAITS:
            assert words(f"npc.trait.{name}")
            assert all(words(f"npc.rule.{rule.name}") for rule in playbook().rules(name))


def test_a_unit_with_no_trait_charges_the_nearest():
    assert turn(wargame("q...A..p")) == ("nearest", "walk G1, attack p")
    assert turn(wargame("A.......p")) == ("approach", "walk E1")


def test_ties_go_to_the_lower_column_then_the_lower_row():
    assert turn(wargame(".q. rAp"))[1] == "attack r"
    assert turn(wargame("q A p"))[1] == "attack q"


def test_charge_prefers_air_foes_then_those_that_cannot_hit_back():
    catapult = {"min_range": 2, "max_range": 3}
    assert turn(wargame("pA..q", q=catapult)) == ("unanswered", "walk D1, attack q")
    fight = wargame("pAq .r.", A={"air_attack": 50}, q=catapult, r=FLIER | {"attack": 50})
    assert turn(fight) == ("air_foe", "attack r")


def test_a_ranged_charger_keeps_the_longest_range():
    assert turn(wargame("...Ap", A={"max_range": 3}))[1] == "walk B1, attack p"


def test_a_tactics_archer_turns_shoots_and_steps_back():
    fight = Fight("..A..p", A={"weapons": armed("bow")})
    assert turn(fight)[1] == "face E, shoot p, step B1"


def test_an_archer_leaves_the_water_that_would_stop_its_arrows():
    fight = Fight("~...p", A={"weapons": armed("bow"), "at": "A1", "facing": "E"})
    assert turn(fight) == ("approach", "walk B1")


def test_it_runs_to_strike_and_pays_to_turn_when_it_must():
    fight = Fight("A.....p .......", A={"weapons": STABS, "facing": "E"})
    assert turn(fight)[1] == "run F1, attack p"
    assert turn(Fight("... .A. .p.")) == ("nearest", "face S, attack p")


def test_it_takes_as_many_targets_as_it_may():
    fight = Fight("p.q .A.", A={"level": 20, "extra_targets": 1})
    assert turn(fight)[1] == "attack p q"


def test_it_heals_the_badly_hurt_before_fighting():
    healer = {"weapons": armed("healing")}
    assert turn(Fight("BA.p", A=healer, B=WORN))[0] == "heal"
    assert turn(Fight("BA.p", A=healer, B=WORN | {"hp": 7}))[0] != "heal"


def test_a_flier_takes_off_when_there_is_no_way_on_foot():
    fight = Fight("A.##...p ..##....", A={"can_fly": True, "weapons": STABS})
    assert turn(fight) == ("altitude", "fly 1, face E")


def test_skills_stack_up_to_their_limit_and_dispel_at_theirs():
    curse = Skill(name="curse", kind="weaken", range=2, stack=1)
    cure = Skill(name="cure", kind="dispel", stack=1)
    cursed = {"effects": (Effect(name="curse", strength=-20),)}
    assert turn(wargame("A.p", A={"skills": (curse,)}))[0] == "skill"
    assert turn(wargame("A.p", A={"skills": (curse,)}, p=cursed))[0] == "nearest"
    assert turn(wargame("BA.p", A={"skills": (cure,)}, B=cursed))[0] == "dispel"


def test_an_ambusher_sleeps_until_an_enemy_is_within_its_sight_distance():
    assert turn(wargame("A..p", A=trait("ambush", sight=3)))[0] == "nearest"
    assert turn(wargame("AT.p", A=trait("ambush", sight=3))) == ("sleep", "")


def test_it_stays_awake_when_the_enemy_is_gone_from_sight():
    fight = wargame("A..p.........", A=trait("ambush", sight=3, move=1))
    auto(fight)
    fight.set("p", at=list(fight.battle.board)[-1])
    fight.until("A")
    assert turn(fight)[0] == "approach"


def test_it_wakes_when_it_is_hit():
    fight = wargame("A..p", A=trait("ambush", sight=1), p={"max_range": 3})
    auto(fight)
    fight.do(fight.attack("A"), End())
    assert turn(fight)[0] == "nearest"


@pytest.mark.parametrize(("squad", "rule"), [("wood", "approach"), ("hill", "sleep")])
def test_it_wakes_with_its_squad_which_shares_its_sight_range(squad, rule):
    sheets = {"A": trait("ambush", squad="wood", sight=6), "B": trait("ambush", squad=squad)}
    assert turn(wargame("A..B.....p ..........", **sheets))[0] == rule


def test_a_siege_passes_bystanders_attacks_blockers_and_charges_when_no_base_is_left():
    siege = trait("siege")
    assert turn(wargame("pA......", A=siege, bases={"H1": "red"})) == ("to_objective", "walk F1")
    assert turn(wargame("A.p....", A=siege, bases={"G1": None}))[0] == "blocker"
    assert turn(wargame("pA.....", A=siege, bases={"G1": "blue"}))[0] == "nearest"


def test_a_siege_boards_is_carried_and_gets_off_onto_the_base():
    fight = wargame("AB...........#p", A=trait("siege"), B=WAGON, bases={"M1": None})
    assert turn(fight, "B") == ("ferry", "")
    for name in "ABpA":
        auto(fight, name)
    assert (fight.at("B"), fight.at("A"), fight.battle.bases[0].team) == ("L1", "M1", "blue")


def test_a_passenger_gets_off_a_transport_that_goes_nowhere():
    rider = trait("siege", at="A1", riding="B")
    fight = wargame("B............#p", A=rider, B=WAGON, bases={"M1": None})
    for _ in range(3):
        assert fight["A"].riding
        auto(fight)
        fight.end(2)
    assert fight.at("A") == "B1"


def test_a_predator_takes_prey_or_what_it_can_finish_and_otherwise_stalks():
    hunter, soft = trait("predator"), {"defence": 10}
    assert turn(wargame("pA..q", A=hunter, q=soft)) == ("prey", "walk D1, attack q")
    assert turn(wargame("pA.......q", A=hunter, p={"hp": 1}, q=soft)) == ("finish", "attack p")
    fight = wargame("...p..... A.......q .#######. .........", A=hunter, q=soft)
    assert turn(fight) == ("stalk", "walk C4")


def test_a_swarm_goes_for_the_wounded_then_for_what_it_can_encircle():
    swarm = trait("swarm")
    assert turn(wargame("pA..q", A=swarm, q=WORN)) == ("wounded", "walk D1, attack q")
    assert turn(wargame("BpA.......q", A=swarm, q=WORN)) == ("encircle", "attack p")
    assert turn(wargame("pA.......q", A=swarm, q=WORN)) == ("gather", "walk F1")


def test_one_that_flees_makes_for_an_enemy_base_and_when_worn_for_its_own():
    bases = {"A1": "blue", "I1": "red"}
    assert turn(wargame("....A.... ####p####", A=trait("flee"), bases=bases))[1] == "walk I1"
    worn = trait("flee", **WORN)
    assert turn(wargame("....A.... ####p####", A=worn, bases=bases)) == ("to_home", "walk A1")
    assert turn(wargame(".....Ap", A=worn)) == ("escape", "walk B1")


def test_a_retreater_charges_until_its_threshold_then_goes_home_and_recovers():
    home = {"A1": "blue"}
    steady = trait("retreat", **WORN, retreat_at=51)
    assert turn(wargame("...Ap", A=steady, bases=home))[0] == "nearest"
    fight = wargame("...Ap", A=trait("retreat", **WORN), bases=home)
    assert turn(fight) == ("to_home", "walk A1")
    auto(fight)
    fight.end()
    assert (fight["A"].hp, turn(fight)[0]) == (6, "nearest")


def test_a_cornered_retreater_does_not_walk_back_to_the_enemy():
    assert turn(wargame("A.......p", A=trait("retreat", **WORN))) == ("cornered", "")


def test_it_goes_round_when_a_body_in_front_of_its_foe_shuts_the_doorway():
    fight = Fight("..A.... ##B###. ..p....", A={"weapons": STABS}, B={"hp": 0})
    assert turn(fight)[0] == "approach"
    auto(fight)
    assert fight["A"].at.x > 2


def test_a_skirmisher_waits_out_of_reach_for_two_turns_and_then_advances():
    fight = wargame("A......p", A=trait("skirmish", move=2), p={"move": 4})
    places = []
    for _ in range(4):
        auto(fight)
        fight.end()
        places.append(fight.at("A"))
    assert places == ["B1", "B1", "B1", "D1"]
    assert turn(wargame("A..p", A=trait("skirmish")))[0] == "nearest"


def test_a_tactician_goes_round_to_the_rear_when_an_ally_covers_it():
    fight = Fight("..... ..p.. ..B.. .A...", A=trait("tactician", move=6, weapons=STABS))
    auto(fight)
    assert [event.strike.arc for event in fight.happened(Struck)] == ["rear"]


def test_a_tactician_finishes_the_weak_and_does_not_offer_the_first_blow():
    fight = Fight("p.q .A.", A=trait("tactician"), q={"hp": 2, "max_hp": 30})
    assert "attack q" in turn(fight)[1]
    archer = {"max_range": 2, "move": 3}
    assert turn(wargame("A.......p", A=trait("tactician"), p=archer))[1] == "walk C1"


@pytest.mark.parametrize(("hp", "actions"), [(4, "walk D4, attack p"), (30, "attack p")])
def test_a_d20_tactician_leaves_the_blows_to_whoever_can_best_bear_them(hp, actions):
    sheets = {"A": trait("tactician", hp=hp, max_hp=30), "B": {"hp": 15}, "p": {"hp": 60}}
    assert turn(Fight("..... ...A. ..pB. .....", ruleset="d20", **sheets))[1] == actions


@pytest.mark.parametrize("name", TRAITS)
def test_a_hidden_unit_of_either_side_changes_no_decision(name):
    sheets = {"A": trait(name, squad="s"), "B": {"squad": "s", "awake": True, "hidden": True}}
    plain = Fight("A.......p .........", A=sheets["A"])
    assert turn(Fight("Aq.B....p .........", **sheets, q={"hidden": True})) == turn(plain)


def test_running_into_a_hidden_enemy_makes_it_think_again():
    fight = wargame("A.q....p", q={"hidden": True})
    auto(fight)
    assert fight.happened(Revealed)
    assert fight.happened(Struck)[0].strike.target == fight["q"].id


def test_at_an_advisory_table_it_keeps_to_its_move_and_attacks_once():
    fight = Fight("A........p", ruleset="free", A={"move": 2})
    assert turn(fight) == ("approach", "run E1")
    fight = Fight("A........p", ruleset="free")
    assert turn(fight) == ("nearest", "walk I1, attack p")
    fight.do(fight.attack("p"))
    assert turn(fight) == ("nothing", "")
