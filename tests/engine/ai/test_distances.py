import random

import pytest

from engine.ai.distances import (
    Ways,
    board_distance,
    detour_distance,
    move_distance,
    sight_distance,
    terrain_distance,
)
from engine.ai.walls import Cover
from engine.board.cell import Cell
from engine.board.terrain import Edge
from engine.combat.sight import sight_between
from engine.movement.style import STEP
from tests.support.boards import Fight, armed, cell
from tests.support.minds import wargame


def cells(measure, fight, target="p"):
    cost = measure(fight.battle, fight["A"], fight[target])
    return None if cost is None else cost / STEP


def sight(fight, target="p"):
    return sight_distance(fight.battle, fight["A"], fight[target])


def test_board_distance_counts_hexes_through_everything():
    fight = Fight("A#B#. ####p", ruleset="wargame")
    assert board_distance(fight.battle, fight["A"], fight["p"]) == 4


def test_move_distance_is_the_terrain_cost_to_a_cell_that_can_attack():
    assert cells(move_distance, wargame("A.2..p")) == 6
    assert cells(move_distance, wargame("A.2..p", A={"max_range": 3})) == 4
    assert cells(move_distance, wargame("Ap")) == 0


def test_a_minimum_range_makes_it_back_away():
    assert cells(move_distance, wargame("..Ap", A={"min_range": 3, "max_range": 3})) == 2


def test_move_distance_goes_round_units_and_terrain_distance_through_them():
    fight = wargame("""
        A.B..p
        .#.###
        ...###""")
    assert cells(move_distance, fight) is None
    assert cells(terrain_distance, fight) == 4
    fight = wargame("A.B..p ......")
    assert (cells(move_distance, fight), cells(terrain_distance, fight)) == (5, 4)


def test_a_flier_is_unmeasurable_without_air_attack():
    assert cells(move_distance, wargame("A..p", p={"mode": "fly"})) is None
    assert cells(move_distance, wargame("A..p", p={"mode": "fly"}, A={"air_attack": 1})) == 2


def test_detour_distance_avoids_every_zone_but_the_targets():
    fight = wargame("""
        ...q...
        A.....p
        .......""")
    assert (cells(move_distance, fight), cells(detour_distance, fight)) == (5, 6)
    assert cells(detour_distance, wargame("...q... A.....p")) is None
    assert cells(detour_distance, wargame("A.....p")) == 5


def test_an_archer_must_walk_to_where_it_has_sight():
    fight = Fight("A.#.p ..... .....", A={"weapons": armed("bow")})
    assert cells(move_distance, fight) == 2


@pytest.mark.parametrize(
    ("row", "distance"),
    [("A..p", 3), ("AT.p", 4), ("Ao.p", 4), ("AO.p", 5), ("Af.p", 3), ("A#.p", None)],
)
def test_sight_distance_adds_up_the_terrain(row, distance):
    assert sight(wargame(row)) == distance


def test_edge_walls_and_wall_corners_cast_shadows_but_windows_do_not():
    def through(kind):
        return sight(Fight("A.p", layout={"edges": (Edge(cell("A1"), cell("B1"), kind),)}))

    assert (through("wall"), through("window")) == (None, 2)
    assert (sight(Fight("A# #p")), sight(Fight("A. #p"))) == (None, 1)


def test_a_vanguard_screens_those_behind_it():
    fight = wargame("A.q.p")
    assert (sight(fight, "q"), sight(fight, "p")) == (2, None)


@pytest.mark.parametrize("seed", range(6))
def test_distances_searched_backwards_equal_those_searched_forwards(seed):
    chance = random.Random(seed)
    rows = ["".join(chance.choices("......#2=_~", k=6)) for _ in range(6)]
    heights = tuple(chance.choices([0.0, 0.0, 0.0, 2.0, 4.0], k=36))
    fight = Fight(" ".join(["A" + rows[0][1:], *rows[1:5], "." * 6]), layout={"elevation": heights})
    board, goal = fight.battle.board, Cell(5, 5)
    floor = [at for at in board if board.terrain(at).passage == "open"]
    forwards = {at: terrain_distance(fight.battle, fight["A"].changed(at=at), goal) for at in floor}
    ways = Ways(fight.battle, fight["A"].changed(at=goal))
    left = ways.remaining(ways.nearest("terrain", [goal]), slack=1000)
    dry = [at for at in floor if not board.terrain(at).water]
    assert {at: left(at) for at in dry} == {
        at: float("inf") if forwards[at] is None else forwards[at] for at in dry
    }


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
@pytest.mark.parametrize("sheet", [{}, {"tags": ("striker",)}])
def test_the_quick_test_of_cover_never_rules_out_a_clear_shot(grid, sheet):
    picture = "A.#.... ...o.q. .#.B.#. ..#..r. .C..o.. ......p"
    flier = {"can_fly": True, "altitude": 1}
    fight = Fight(picture, layout={"grid": grid}, A=sheet, r=flier, C={"hp": 0})
    ruled_out = 0
    for to in fight.battle.board:
        target = fight["p"].changed(at=to)
        view = fight.battle.with_units(target)
        cover = Cover(view, fight["A"])
        for at in view.board:
            if cover.hides(target, at):
                ruled_out += 1
                assert not sight_between(view, fight["A"].changed(at=at), target).clear
    assert ruled_out > 100
