import pytest

from engine.actions import Dive, Wait
from engine.events import Breathless
from engine.strike import total
from tests.support.boards import Fight, armed, run, walk

POOL = "~~~~~~~~~.\n~~~~~~~~~.\n~~~~~~~~~."


def swimmers(at="A2", target="B2", others=None, **sheet):
    foe = {"at": target, "facing": "W"}
    return Fight(POOL, A={"at": at, "facing": "E", **sheet}, g=foe, **(others or {}))


def test_movement_costs_double_ap_and_move_is_halved_rounding_down():
    fight = swimmers(target="J1", move=5)
    assert (fight.plan(walk("C2")).ap, fight.plan(run("E2")).ap) == (2, 4)
    assert {fight.refusal(move).code for move in (walk("D2"), run("F2"))} == {"unreachable"}


def test_the_slowest_still_swims_a_cell():
    assert swimmers(target="J1", move=1).plan(walk("B2")).ap == 2


def test_wading_in_from_land_costs_2_a_cell_at_the_usual_ap():
    fight = swimmers("J2", "A1", move=4)
    assert fight.plan(walk("H2")).ap == 1
    assert fight.refusal(walk("G2")).code == "unreachable"


def test_a_flier_over_water_is_dry():
    fight = swimmers(altitude=1)
    assert fight.strike(fight.attack("g")).rating == 70


def test_a_swimmer_loses_40_percent_of_melee_rating_and_defence():
    fight = swimmers("I2", "J2")
    strike = fight.strike(fight.attack("g"))
    assert (strike.rating, strike.defence) == (42, 30)
    fight.end()
    strike = fight.strike(fight.attack("A"))
    assert (strike.rating, strike.defence) == (70, 18)


def test_band_and_water_percentages_are_rounded_once():
    fight = swimmers(target="C2", hit=73)
    assert fight.strike(fight.shoot("g")).rating == 35


@pytest.mark.parametrize(
    ("kind", "element", "damage", "defence"),
    [
        ("gun1_one", None, 25, 18),
        ("gun1_two", None, 25, 18),
        ("gun2_one", None, 50, 18),
        ("gun2_two", None, 80, 18),
        ("bow", None, 15, 18),
        ("wired", None, 70, 18),
        ("magic", None, 80, 18),
        ("magic", "earth", 70, 18),
        ("magic", "wind", 70, 18),
        ("magic", "fire", 20, 18),
        ("magic", "lightning", 100, 18),
        *(("magic", element, 100, 30) for element in ("water", "light", "dark", "demonic")),
    ],
)
def test_what_water_leaves_of_100_damage(kind, element, damage, defence):
    fight = swimmers(weapons=armed(kind, element=element))
    strike = fight.strike(fight.attack("g"))
    assert (strike.rating, total(strike.damage_terms, 100), strike.defence) == (70, damage, defence)


def test_an_element_does_not_spare_a_melee_weapon():
    fight = swimmers(weapons=armed("dagger", element="water"))
    assert fight.strike(fight.attack("g")).rating == 42


def test_lightning_spreads_3_cells_round_its_caster_to_friend_and_foe_in_the_water():
    others = {"B": {"at": "E1"}, "C": {"at": "D1"}, "h": {"at": "J1"}}
    fight = swimmers("H2", "I2", others, weapons=armed("magic", element="lightning"))
    struck = [strike.target for strike in fight.plan(fight.cast("g")).strikes]
    assert struck == [fight["g"].id, fight["B"].id]


@pytest.mark.parametrize(("depth", "last", "beyond"), [(0, "H2", "I2"), (25, "F2", "G2")])
def test_sight_is_7_cells_less_1_for_each_10_feet(depth, last, beyond):
    near, far = (swimmers(target=at, depth=depth, weapons=armed("bow")) for at in (last, beyond))
    assert near.plan(near.shoot("g")).ap == 3
    assert far.refusal(far.shoot("g")).code == "no_line_of_sight"


@pytest.mark.parametrize("bonus", [0, 1, 2])
def test_each_turn_past_its_breath_costs_10_rating_and_2_damage(bonus):
    fight, seen = swimmers(breath_bonus=bonus), []
    for _ in range(5 + bonus):
        strike = fight.strike(fight.attack("g"))
        seen.append((strike.rating, total(strike.damage_terms, 10)))
        fight.until("A")
    assert seen == [(42, 10)] * (3 + bonus) + [(32, 8), (22, 6)]
    assert fight.happened(Breathless) == [Breathless(fight["A"].id, 3)]


def test_waiting_needs_air_which_surfacing_gives():
    assert swimmers().plan(Wait()).ap == 0
    fight = swimmers(breath_held=3)
    assert fight.refusal(Wait()).reason == "wait_needs_air"
    fight.do(Dive(0))
    assert fight.strike(fight.attack("g")).rating == 42


def test_leaving_the_water_gives_air():
    fight = swimmers("I2", "A1", breath_held=9)
    fight.do(walk("J2"))
    assert fight["A"].breath_held == 0
