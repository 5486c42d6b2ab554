"""What any NPC does about doors, drops, water, goals and a turn of several parts."""

import pytest

from bot.formats.traits import playbook
from engine.ai.trial import play_out
from engine.battle import Goal
from engine.board.cell import Direction
from engine.board.terrain import Edge
from engine.events import Breathless, DoorMoved, Fell, Struck, Waited
from engine.unit import Weapon
from tests.support.boards import Fight, armed, cell
from tests.support.minds import auto, turn

STILL = {"move": 0, "hp": 500}
each_trait = pytest.mark.parametrize("trait", ["charge", "tactician"])


def rounds(fight, count):
    """The events of A's turns, while the others pass."""
    events = []
    for _ in range(count):
        events += auto(fight)
        while fight.current != "A":
            fight.end()
            events += fight.events
    return events


def among(events, kind):
    return [event for event in events if isinstance(event, kind)]


def with_goal(fight, **goal):
    fight.battle = fight.battle.changed(goals=(Goal(team="blue", **goal),))
    return fight


@each_trait
@pytest.mark.parametrize("ruleset", ["tactics", "d20", "5e"])
@pytest.mark.parametrize("kind", ["one_handed", "bow"])
def test_it_opens_a_door_to_reach_an_enemy_across_a_wall(ruleset, trait, kind):
    sheet = {"trait": trait, "weapons": armed(kind)}
    fight = Fight(".A#p. ..#.. ..+.. ..#..", ruleset=ruleset, A=sheet, p=STILL)
    events = rounds(fight, 6)
    assert len(among(events, DoorMoved)) == 1 and among(events, Struck)


def test_it_opens_a_door_on_an_edge_and_strikes_in_the_same_turn():
    door = Edge(cell("B1"), cell("C1"), "door")
    fight = Fight("A...p", ruleset="d20", layout={"edges": (door,)}, p=STILL)
    assert among(auto(fight), Struck)


def test_it_walks_round_a_wall_that_its_enemy_is_just_across():
    walls = tuple(Edge(cell(f"A{row}"), cell(f"B{row}")) for row in range(1, 9))
    fight = Fight("Ap " + ".. " * 8, ruleset="d20", layout={"edges": walls}, p=STILL)
    assert among(rounds(fight, 3), Struck)


@pytest.mark.parametrize(("metres", "hp", "drops"), [(3, 30, 1), (3, 3, 0), (12, 30, 0)])
def test_it_takes_only_a_small_drop_that_leaves_it_standing(metres, hp, drops):
    heights = (metres, metres, 0, 0, 0, 0, 0, 0) * 2
    fight = Fight("A......p ........", layout={"elevation": heights}, A={"hp": hp}, p=STILL)
    assert len(among(rounds(fight, 3), Fell)) == drops


@each_trait
def test_it_goes_round_water_that_is_too_wide_for_its_breath(trait):
    rows = ["A~~~~~~p", *[".~~~~~~."] * 9, "........"]
    fight = Fight(" ".join(rows), A={"trait": trait}, p=STILL)
    events = rounds(fight, 12)
    assert among(events, Struck) and not among(events, Breathless)


def test_it_waits_on_a_shore_with_no_ford():
    fight = Fight("A~~~~~~~~~p .~~~~~~~~~.", p=STILL)
    events = rounds(fight, 6)
    assert fight.at("A") == "A1" and len(among(events, Waited)) == 6


def test_it_draws_no_free_attack_that_could_down_it():
    fight = Fight("pA...q", ruleset="d20", A={"hp": 6}, q={"hp": 1})
    assert turn(with_goal(fight, defeat=fight["q"].id))[1] == "attack p"
    fight.set("A", hp=7)
    assert turn(fight)[1].endswith("attack q")


def test_it_makes_for_its_goal_and_a_trial_counts_that():
    fight = with_goal(Fight("p" + "." * 12 + "A" + "." * 12, p=STILL), capture=cell("Z1"))
    assert turn(fight)[0] == "to_goal"
    result = play_out(fight.battle, playbook(), 1)
    assert (result.winners, result.fallen) == (("blue",), ())


def test_a_side_that_need_only_last_keeps_away_and_wins():
    fight = with_goal(Fight("p......A..", p=STILL), survive=8)
    assert turn(fight)[0] == "hold_out"
    assert play_out(fight.battle, playbook(), 1).winners == ("blue",)


@each_trait
def test_a_multiattack_and_a_bonus_action_are_used_in_full(trait):
    bite, claw = Weapon(name="Bite", damage="2D6"), Weapon(name="Claw")
    weapons = (bite, claw, Weapon(name="Tail", action="bonus"))
    sheet = {"trait": trait, "weapons": weapons, "attacks": ("Bite", "Claw", "Claw")}
    fight = Fight("A..p", ruleset="5e", A=sheet | {"statuses": ("prone",)}, p=STILL)
    used = sorted(event.strike.weapon.name for event in among(auto(fight), Struck))
    assert used == ["Bite", "Claw", "Claw", "Tail"] and not fight["A"].statuses


def test_healing_as_a_bonus_action_leaves_the_action_for_an_attack():
    weapons = (Weapon(name="Sword"), Weapon(name="Wind", kind="healing", action="bonus"))
    fight = Fight("Ap", ruleset="5e", A={"weapons": weapons, "hp": 2, "max_hp": 30}, p=STILL)
    assert among(auto(fight), Struck) and fight["A"].hp > 2


def test_a_breath_is_loosed_on_several_foes():
    breath = Weapon(name="Breath", kind="magic", damage="6D6", area="cone 15ft", save="dex 13 half")
    sheet = {"weapons": (Weapon(name="Bite"), breath)}
    fight = Fight("..p. BA.q ....", ruleset="5e", A=sheet, p=STILL, q=STILL)
    struck = {(e.strike.weapon.name, e.strike.target) for e in among(auto(fight), Struck)}
    assert struck == {("Breath", fight[name].id) for name in "pq"}


@pytest.mark.parametrize(
    "sheet", [{"trait": "flee"}, {"features": ("nimble_escape",), "weapons": armed("bow")}]
)
def test_it_disengages_to_get_away(sheet):
    fight = Fight("pA......", ruleset="5e", A=sheet, p=STILL)
    blows = among(auto(fight), Struck)
    assert fight.at("A") == "H1" and not any(event.strike.free for event in blows)
    assert len(blows) == ("weapons" in sheet)


@pytest.mark.parametrize("trait", ["flee", "retreat"])
@pytest.mark.parametrize(("ruleset", "escapes"), [("tactics", False), ("d20", False), ("5e", True)])
def test_it_does_not_flee_through_a_blow_that_could_down_it(trait, ruleset, escapes):
    sheet = {"trait": trait, "hp": 1, "max_hp": 30, "armour": 0}
    fight = Fight("A...... p......", ruleset=ruleset, A=sheet, p=STILL | {"facing": Direction.N})
    assert not any(event.strike.free for event in among(auto(fight), Struck))
    assert (fight["A"].at.x > 1) == escapes


def test_it_flees_through_a_blow_that_it_will_survive():
    fight = Fight("pA......", ruleset="d20", A={"trait": "flee", "hp": 30}, p=STILL)
    assert [event.strike.free for event in among(auto(fight), Struck)] == [True]
    assert fight.at("A") == "H1"


def test_a_tactician_with_allies_gives_the_enemy_two_turns_to_come_through_a_door():
    fight = Fight("BA.+..p", ruleset="d20", A={"trait": "tactician"}, p={"hp": 500})
    assert not among(rounds(fight, 2), DoorMoved)
    assert among(rounds(fight, 1), DoorMoved)


def test_a_trial_tells_dying_from_being_down():
    brute = {"hp": 500, "hit": 20, "weapons": armed("one_handed", "13")}
    fight = Fight("Ap", ruleset="5e", p=brute)
    results = [play_out(fight.battle, playbook(), seed) for seed in range(12)]
    assert {result.fallen for result in results} == {(fight["A"].id,)}
    assert {result.dead for result in results} == {(), (fight["A"].id,)}


@each_trait
@pytest.mark.parametrize("ruleset", ["tactics", "d20", "wargame"])
def test_it_stands_on_the_cell_where_the_enemy_is_about_to_win(trait, ruleset):
    fight = Fight("A..... ...... ...p..", ruleset=ruleset, A={"trait": trait})
    fight.battle = fight.battle.changed(goals=(Goal(team="red", capture=cell("B1")),))
    rounds(fight, 2)
    assert fight.at("A") == "B1"


def test_a_transport_stops_out_of_reach_of_the_enemy_that_its_rider_is_bound_for():
    wagon = {"tags": ("transport",), "seats": 1, "attack": 0, "move": 7}
    rider = {"at": "A1", "riding": "A", "move": 2}
    fight = Fight("A.........p", ruleset="wargame", A=wagon, B=rider, p={"move": 4})
    assert turn(fight) == ("ferry", "walk E1")
