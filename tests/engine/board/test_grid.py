"""The geometry of the three grids, against footprints and distances counted cell by cell."""

from itertools import pairwise, product

import pytest

from engine.board.cell import Cell, column_name, parse_cell
from engine.board.grid import GRIDS
from engine.board.map import Board, Layout
from tests.support.reference_search import footprint, grown, neighbours

CELLS = [Cell(x, y) for x, y in product(range(9), range(8))]
each_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)


def test_column_z_is_followed_by_aa():
    assert [column_name(x) for x in (0, 25, 26, 199)] == ["A", "Z", "AA", "GR"]
    assert all(parse_cell(str(Cell(x, x)).lower()) == Cell(x, x) for x in range(200))
    assert [parse_cell(text) for text in ("", "A", "1A", "AAA1")] == [None] * 4


@each_grid
def test_distance_counts_steps_between_neighbours(grid):
    for origin in (Cell(4, 4), Cell(3, 3)):
        assert set(grid.neighbours(origin)) == set(neighbours(grid.kind, origin))
        for radius in range(4):
            assert set(grid.within(origin, radius)) == grown(grid.kind, [origin], radius)


@each_grid
def test_each_direction_points_the_way_that_it_steps(grid):
    for origin, way in product((Cell(4, 4), Cell(3, 3)), grid.directions):
        assert grid.toward(origin, grid.step(origin, way, 3)) == way
        back = grid.turned(way, len(grid.directions) // 2)
        assert grid.step(grid.step(origin, way), back) == origin


@each_grid
def test_a_line_is_unbroken_and_the_same_both_ways(grid):
    for to in CELLS:
        lines = grid.lines(Cell(3, 2), to)
        assert {line[::-1] for line in lines} == set(grid.lines(to, Cell(3, 2)))
        for line in lines:
            assert (line[0], line[-1]) == (Cell(3, 2), to)
            assert all(grid.distance(a, b) == 1 for a, b in pairwise(line))


@each_grid
@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_gap_and_nearest_are_between_the_nearest_cells(grid, width):
    at = Cell(3, 4)
    own = footprint(grid.kind, at, width)
    assert set(grid.footprint(at, width)) == own
    for other in CELLS:
        pairs = product(own, footprint(grid.kind, other, 2))
        assert grid.gap(at, width, other, 2) == min(grid.distance(*pair) for pair in pairs)
        nearest = grid.nearest(at, width, other)
        assert nearest in own
        assert grid.distance(nearest, other) == grid.gap(at, width, other, 1)


@each_grid
@pytest.mark.parametrize("four_way", [False, True])
def test_around_is_every_place_within_a_gap_even_at_the_maps_edge(grid, four_way):
    board = Board(Layout(rows=("." * 9,) * 8, grid=grid.kind))
    for at, width, radius, other in product(CELLS[::4], (1, 2), (0, 1, 2), (1, 3)):
        near = (c for c in CELLS if grid.gap(at, width, c, other, four_way) <= radius)
        assert board.around(at, width, radius, other, four_way) == set(map(board.index, near))
