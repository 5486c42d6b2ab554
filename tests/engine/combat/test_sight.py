import random
from itertools import combinations

import pytest

from engine.board.cell import Cell
from engine.board.terrain import Edge
from engine.combat.sight import sight_between
from tests.support.boards import Fight, armed, cell


def sees(picture, **setting):
    fight = Fight(picture, **setting)
    return sight_between(fight.battle, fight["A"], fight["z"]).clear


@pytest.mark.parametrize("between", "#oO+Bg")
def test_walls_cover_and_standing_units_block_it(between):
    assert not sees(f"A{between}z")


@pytest.mark.parametrize("between", '.1~_f/"')
def test_open_ground_fences_and_glass_do_not(between):
    assert sees(f"A{between}z")


def test_the_downed_do_not():
    assert sees("ABz", B={"hp": 0})


def test_a_corner_blocks_only_between_two_walls():
    assert sees("#z\nA.")
    assert sees("Bz\nAC")
    assert not sees("#z\nA#")


def test_it_runs_from_centre_to_centre():
    assert not sees(".#z\nA..")
    assert sees("#.z\nA.#")


def test_a_striker_ignores_units_but_not_walls():
    assert sees("ABgz", A={"tags": ("striker",)})
    assert not sees("A#z", A={"tags": ("striker",)})


def test_a_shooter_one_level_up_sees_over():
    assert sees("AB#z", A={"altitude": 1})
    assert sees("ABz", layout={"elevation": (2, 0, 0)})
    assert not sees("ABz", A={"altitude": 1}, B={"altitude": 1})


def test_a_hill_blocks_it_and_a_flier_overhead_does_not():
    assert not sees("A.z", layout={"elevation": (0, 2, 0)})
    assert sees("ABz", B={"altitude": 1})


@pytest.mark.parametrize(("kind", "clear"), [("wall", False), ("door", False), ("window", True)])
def test_walls_on_edges(kind, clear):
    assert sees("A.z", layout={"edges": (Edge(cell("A1"), cell("B1"), kind),)}) == clear


def test_a_big_unit_is_seen_at_any_of_its_cells():
    assert sees("A#z.\n....", z={"size": "large"}, A={"at": "A2"})


def test_a_blocked_shot_names_what_is_in_the_way():
    fight = Fight("g\nB\nA", A={"weapons": armed("bow")})
    refusal = fight.refusal(fight.shoot("g"))
    assert (refusal.code, refusal.facts["blocker"]) == ("no_line_of_sight", fight["B"])


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_sight_between_two_units_is_the_same_both_ways(grid):
    dice, answers = random.Random(grid), set()
    for _ in range(60):
        rows = ["".join(dice.choices(".#o", [12, 1, 1], k=12)) for _ in range(12)]
        heights = tuple(dice.choices([0.0, 2.0], [9, 1], k=144))
        fight = Fight(" ".join(rows), layout={"grid": grid, "elevation": heights}, start=False)
        units = tuple(
            fight.unit(
                "A",
                at=Cell(dice.randint(2, 8), dice.randint(2, 8)),
                altitude=dice.choice([0, 0, 1, 2]),
                footprint=dice.choice([1, 1, 1, 2, 4]),
            ).changed(id=number)
            for number in range(1, 5)
        )
        battle = fight.battle.changed(units=units)
        for a, b in combinations(units, 2):
            answers.add(clear := sight_between(battle, a, b).clear)
            assert sight_between(battle, b, a).clear == clear
    assert answers == {True, False}


def test_whoever_is_seen_over_a_blocker_sees_back():
    assert sees("AoB.z", z={"can_fly": True, "altitude": 1})
