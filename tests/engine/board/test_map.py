"""Changing a map, and putting units on it."""

import pytest

from engine.board.map import Board, Layout
from engine.refusal import Refusal
from engine.setup import add_unit
from engine.space import cells_of, gap, nearest_room
from tests.support.boards import cell
from tests.support.ranges import free


def test_painting_gives_a_new_board_and_replaces_the_ground():
    board = Board(Layout(rows=("3.",)))
    paved = board.painted({cell("A1"): "="})
    assert (board.terrain(cell("A1")).cost, board.paved) == (3, False)
    assert (paved.terrain(cell("A1")).cost, paved.paved) == (0, True)
    assert paved != board == paved.painted({cell("A1"): "3"})


def test_an_edge_is_the_same_from_both_sides_and_can_be_cleared():
    a, b, board = cell("A1"), cell("B1"), Board(Layout(rows=("..",)))
    shut = board.with_edges({(b, a): "door"})
    assert (shut.barred(a, b), shut.barred(b, a)) == (True, True)
    assert not shut.with_edges({(a, b): "open_door"}).barred(b, a)
    assert shut.with_edges({(a, b): None}) == board


def test_each_ledge_is_a_tier():
    board = Board(Layout(rows=("......",), elevation=(-1, 0, 1.4, 1.5, 2, 4)))
    assert [board.tier(at) for at in board] == [-1, 0, 0, 1, 1, 2]
    assert board.on_tiers(set(range(6)), 0, 1) == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ({"at": "A1"}, "occupied"),
        ({"at": "C1"}, "no_footing"),
        ({"at": "B1", "size": "large"}, "no_footing"),
        ({"at": "D1", "size": "large"}, "off_board"),
    ],
)
def test_a_unit_is_added_only_where_all_of_it_has_room(sheet, reason):
    fight = free("A.#. ....")
    with pytest.raises(Refusal) as refused:
        add_unit(fight.battle, fight.unit("b", **sheet))
    assert refused.value.reason == reason


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_automatic_placing_fills_a_map_without_overlap_and_then_says_so(grid):
    fight = free("A....... ...#.... " + "........ " * 6, {"grid": grid})
    battle = fight.battle
    with pytest.raises(Refusal, match="board_full"):
        for number in range(64):
            unit = fight.unit(f"wolf {number}", at="A1", size=("medium", "large")[number < 2])
            battle = add_unit(battle, unit, auto_place=True)
    taken = [at for unit in battle.units for at in cells_of(battle, unit)]
    assert len(taken) == len(set(taken)) == 63


def test_the_nearest_room_is_clear_of_a_big_unit():
    fight = free("b.... ..... ....A", b={"size": "huge"})
    room = nearest_room(fight.battle, fight["A"], cell("B2"))
    assert room == cell("D2")
    assert gap(fight.battle, fight["A"].changed(at=room), fight["b"]) == 1
