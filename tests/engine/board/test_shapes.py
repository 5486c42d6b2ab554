"""In a picture, `*` is a cell of the area and `A` a cell of the unit that aims it."""

import random

import pytest

from engine.areas import caught
from engine.board.cell import Cell, Direction
from engine.board.map import Board, Layout
from engine.board.shapes import area_cells
from engine.refusal import Refusal
from tests.support.boards import Fight, cell

OPEN = Board(Layout(rows=("." * 21,) * 21))


def check(picture, shape, size, aim, *, grid="square", fifth=False, edges=()):
    rows = picture.split()
    marks = {Cell(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    ground = tuple(row.replace("*", ".").replace("A", ".") for row in rows)
    board = Board(Layout(rows=ground, grid=grid))
    board = board.with_edges({(cell(a), cell(b)): kind for a, b, kind in edges})
    body = [at for at, mark in marks.items() if mark == "A"]
    area = area_cells(board, shape, size, cell(aim) or Direction(aim), body, fifth=fifth)
    assert area == [at for at, mark in marks.items() if mark == "*"]


def test_circles():
    check(".***. ***** ***** ***** .***.", "circle", 2, "C3")
    check(".**.. ****. ****. .**.. .....", "circle", 2, "C3", fifth=True)
    assert len(area_cells(OPEN, "circle", 4, cell("K11"), fifth=True)) == 52


def test_a_square_hangs_from_its_top_left():
    check(".... .**. .**. ....", "square", 2, "B2")


def test_a_line_runs_past_the_aimed_cell_and_ends_with_the_map():
    check("A*...... ..***... .....**.", "line", 6, "D2")
    check("..* .*. A..", "line", 60, "NE")


def test_cones():
    check("...*. A***. ...*.", "cone", 3, "E")
    check("..**. A***. ..**.", "cone", 3, "E", fifth=True)
    check("A... .**. .*** ..**", "cone", 3, "SE")


def test_a_big_unit_aims_from_its_edge():
    check("AAA..*. AAA***. AAA..*.", "cone", 3, "E")
    check("AA... AA**.", "line", 2, "E2")


def test_walls_and_closed_doors_stop_it_but_fences_and_open_doors_do_not():
    check("A*#..", "line", 4, "E")
    check("A*+..", "line", 4, "E")
    check("A*...", "line", 4, "E", edges=[("B1", "C1", "door")])
    check("A****", "line", 4, "E", edges=[("B1", "C1", "open_door")])
    check("**#. **#. **#.", "circle", 3, "B2")
    board = Board(Layout(rows=(".of..",), elevation=(0, 0, 0, 4, 0)))
    assert len(area_cells(board, "line", 4, Direction.E, [cell("A1")])) == 4


@pytest.mark.parametrize("grid", ["hex_flat", "hex_pointy"])
@pytest.mark.parametrize("middle", ["K11", "J10"])
def test_hexes(grid, middle):
    board, at = OPEN.changed(grid=grid), cell(middle)
    assert set(area_cells(board, "circle", 3, at)) == set(board.grid.within(at, 3))
    for way in board.grid.directions:
        line = area_cells(board, "line", 3, way, board.grid.footprint(at, 3))
        assert set(line) == {board.grid.step(at, way, steps) for steps in (2, 3, 4)}
        cone = area_cells(board, "cone", 4, way, [at])
        steps = sorted(board.grid.distance(at, other) for other in cone)
        assert steps == [1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4]


@pytest.mark.parametrize(
    ("shape", "size", "aim", "body", "reason"),
    [
        ("circle", 61, cell("A1"), [], "area_size"),
        ("circle", 0, cell("A1"), [], "area_size"),
        ("circle", 1, cell("Z1"), [], "area_off_board"),
        ("square", 1, Direction.N, [], "area_needs_cell"),
        ("cone", 1, Direction.N, [], "area_needs_unit"),
        ("line", 1, cell("A1"), [cell("A1")], "area_aimed_at_self"),
    ],
)
def test_refusals(shape, size, aim, body, reason):
    with pytest.raises(Refusal) as refused:
        area_cells(OPEN, shape, size, aim, body)
    assert refused.value.reason == reason


def test_a_big_unit_is_caught_by_any_of_its_cells():
    battle = Fight("y.... ..A.z", y={"size": "large"}).battle
    area = area_cells(battle.board, "square", 2, cell("B2"))
    assert [unit.name for unit in caught(battle, area)] == ["A", "y"]


def test_small_areas_are_those_that_following_each_line_gives():
    """A window changes no area, but a map with any edge has every line followed."""
    for seed in range(400):
        dice = random.Random(seed)
        width, height = dice.randint(2, 16), dice.randint(1, 16)
        rows = tuple("".join(dice.choices("....#+oX", k=width)) for _ in range(height))
        board = Board(Layout(rows=rows))
        glazed = board.with_edges({(cell("A1"), cell("B1")): "window"})
        at, aim = dice.sample(list(board), 2)
        area = dice.choice(["circle", "square", "line", "cone"]), dice.randint(1, 6), aim, [at]
        fifth = dice.random() < 0.5
        assert area_cells(board, *area, fifth=fifth) == area_cells(glazed, *area, fifth=fifth), seed
