"""The special rules of the three arenas, on the maps that ship."""

import pytest

from bot.formats import catalog
from bot.present.overlays import range_overlay
from engine.events import Fell
from engine.strike import total
from tests.support.boards import Fight, armed, walk

ARCHER = {"weapons": armed("bow"), "facing": "E"}


def in_arena(name, **sheets):
    arena = catalog.arena(name, "en")
    layout = arena.board.layout
    fight = Fight(
        "\n".join(layout.rows).replace("g", '"'), layout={"legend": layout.legend}, **sheets
    )
    fight.battle = fight.battle.changed(rules=arena.rules)
    return fight


def cost(fight, to):
    return fight.plan(walk(to)).steps[0].route.cost / 2


@pytest.mark.parametrize("name", ["classroom", "field", "tenkankyu"])
def test_they_allow_only_golems_and_give_experience(name):
    options = catalog.arena(name, "en").options
    assert (options.mounts, options.experience) == ("golems", True)


def test_the_sword_blocks_walkers_and_even_a_fliers_sight():
    assert in_arena("field", A={"at": "G8"}).refusal(walk("H8")).code == "unreachable"
    fight = in_arena("field", A={"at": "F8", "altitude": 2, **ARCHER}, g={"at": "J8"})
    assert fight.refusal(fight.shoot("g")).code == "no_line_of_sight"


def test_flying_onto_the_sword_costs_3():
    assert cost(in_arena("field", A={"at": "G8", "altitude": 1}), "H8") == 3


def test_melee_cannot_reach_a_flier_on_the_sword_but_a_shot_can():
    fight = in_arena("field", A={"at": "G8", "facing": "E"}, g={"at": "H8", "altitude": 1})
    assert fight.refusal(fight.attack("g")).reason == "perched"
    assert fight.refusal(fight.shoot("g")).reason == "perched"
    fight.set("A", weapons=armed("bow"))
    assert fight.plan(fight.shoot("g")).ap == 3
    fight.end()
    assert not fight.plan(walk("I8")).provoked
    assert range_overlay(fight.battle, fight["g"]).provoking == ()


def test_the_spring_counts_double_for_range_and_drowns_a_shot_across_it():
    fight = in_arena("tenkankyu", A={"at": "F6", **ARCHER}, g={"at": "J6", "facing": "W"})
    strike = fight.strike(fight.shoot("g"))
    assert (strike.distance, strike.rating, total(strike.damage_terms, 100)) == (7, 56, 15)


def test_the_water_rules_hold_for_a_target_in_the_spring():
    fight = in_arena("tenkankyu", A={"at": "F6", "facing": "E"}, g={"at": "G6", "facing": "W"})
    strike = fight.strike(fight.attack("g"))
    assert (strike.rating, strike.defence) == (42, 18)


@pytest.mark.parametrize(("tags", "ground", "void"), [((), 2, 3), (("zircon",), 1, 2)])
def test_the_wind_slows_fliers(tags, ground, void):
    fight = in_arena("tenkankyu", A={"at": "C8", "altitude": 1, "tags": tags})
    assert (cost(fight, "B8"), cost(fight, "D8")) == (ground, void)


@pytest.mark.parametrize(("tags", "jump"), [((), 3), (("zircon",), 2)])
def test_a_walker_jumps_one_void_cell_and_pays_for_the_landing(tags, jump):
    assert cost(in_arena("tenkankyu", A={"at": "C8", "move": 4, "tags": tags}), "E8") == jump + 1


def test_nobody_jumps_two():
    assert Fight("A__.", A={"move": 20}).refusal(walk("D1")).code == "unreachable"


def test_falling_in_is_flagged_first_and_does_200_whatever_the_armour():
    fight = in_arena("tenkankyu", A={"at": "C8", "hp": 201, "armour": 50})
    assert fight.plan(walk("D8")).falls
    fight.do(walk("D8"), rolls=[])
    assert (fight["A"].hp, fight.happened(Fell)) == (1, [Fell(fight["A"].id, None)])
    assert fight.battle.board.terrain(fight["A"].at).passage == "open"
