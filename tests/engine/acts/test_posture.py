from engine.actions import Dive, Face, Fly, Seek, SetMode
from engine.board.cell import Direction
from tests.support.boards import Fight, run, walk

EAST, WEST = Face(Direction.E), Face(Direction.W)
FLIER = {"can_fly": True}
ALOFT = {"altitude": 1}


def test_turning_is_free_after_a_walk_until_the_next_other_action():
    fight = Fight(".\n.\nA", A={"detection": 1})
    assert fight.plan(walk("A2"), EAST, WEST).ap == 1
    assert fight.plan(walk("A2"), Seek(), EAST).ap == 3
    assert fight.plan(run("A1"), EAST).ap == 3


def test_facing_the_same_way_costs_nothing():
    assert Fight("A").plan(Face(Direction.N)).ap == 0


def test_flying_takes_the_ability_and_has_two_levels():
    assert Fight("A").refusal(Fly(1)).code == "cannot"
    assert Fight("A", A=FLIER).refusal(Fly(3)).reason == "no_such_altitude"


def test_coming_down_a_level_costs_1_and_landing_nothing():
    fight = Fight("A", A={"altitude": 2})
    assert (fight.plan(Fly(1)).ap, fight.plan(Fly(0)).ap) == (1, 0)


def test_a_flier_crosses_rough_ground_walls_and_those_below():
    fight = Fight("AB3#", A=ALOFT)
    fight.do(walk("D1"))
    assert fight.at("A") == "D1"


def test_fliers_at_one_altitude_block_each_other():
    assert Fight("AB.", A=ALOFT, B=ALOFT).refusal(walk("C1")).code == "unreachable"


def test_landing_needs_free_ground():
    fight = Fight("AB#_", A=ALOFT)
    assert {fight.refusal(walk(to), Fly(0)).code for to in ("B1", "C1", "D1")} == {"no_room"}


def test_an_enemy_one_level_below_holds_and_climbing_away_provokes():
    fight = Fight("g...", A={"at": "A1", **ALOFT})
    assert not fight.plan(walk("B1")).provoked
    assert len(fight.plan(Fly(2)).provoked) == 1


def test_taking_off_beside_an_enemy_is_safe_and_two_levels_up_nothing_holds():
    assert not Fight("Ag", A=FLIER).plan(Fly(1)).provoked
    assert not Fight("Ag..", A={"altitude": 2}).plan(walk("D1")).provoked


def test_modes_stand_for_altitude_and_the_climbing_status():
    fight = Fight("A", A=FLIER)
    fight.do(SetMode("fly"))
    assert (fight["A"].altitude, fight["A"].mode) == (1, "walk")
    fight.do(SetMode("walk"), SetMode("climb"))
    assert (fight["A"].altitude, fight["A"].statuses) == (0, ("climbing",))


def lake(**sheet):
    return Fight(".~~", layout={"depth": (0, 100, 100)}, A={"at": "B1", **sheet})


def test_a_turn_dives_or_rises_30_feet():
    fight = lake()
    fight.do(Dive())
    assert (fight["A"].depth, fight["A"].ap_left) == (30, 2)
    assert fight.refusal(Dive(31)).reason == "dive_too_far"
    assert lake(depth=40).refusal(Dive(0)).reason == "dive_too_far"


def test_each_2_lb_over_4_kg_takes_a_foot_and_a_run_up_adds_10():
    assert lake(load=4).plan(Dive()).after.units[0].depth == 30
    assert lake(load=8.6).plan(Dive()).after.units[0].depth == 25
    assert lake(at="A1").plan(walk("B1"), Dive()).after.units[0].depth == 40


def test_diving_needs_water_that_deep():
    assert lake(at="A1").refusal(Dive()).code == "cannot"
    assert lake(depth=90).refusal(Dive(110)).reason == "too_deep"
