import random

import pytest

from engine.board import visibility
from engine.board.casting import can_cast
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.board.terrain import Terrain
from engine.board.visibility import bounding_walls, seen_from, visible
from engine.combat.sight import Viewer

LEGEND = {"塔": Terrain(passage="wall", blocks_sight=True, height=2)}


def random_board(dice, grid, side, clutter):
    width, height = dice.randint(1, side), dice.randint(side // 2, side)
    weights = [1, *[clutter / 5] * 5]
    rows = tuple("".join(dice.choices(".#o+g塔", weights, k=width)) for _ in range(height))
    heights = dice.choices([0.0, 2.0, 4.0, -2.0], weights[:4], k=width * height)
    elevation = dice.choice([(), tuple(heights)])
    board = Board(Layout(rows=rows, grid=grid, legend=LEGEND, elevation=elevation))
    edges = {}
    for a in board:
        b = dice.choice(board.grid.neighbours(a))
        if b in board and dice.random() < 2 * clutter:
            edges[a, b] = dice.choice(["wall", "wall", "door", "open_door", "window"])
    return board.with_edges(edges).changed(indoors=dice.random() < 0.3)


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
@pytest.mark.parametrize(("side", "clutter", "boards"), [(9, 0.25, 60), (30, 0.008, 8)])
@pytest.mark.parametrize("way", ["plain", "leaping", "probing"])
def test_it_agrees_with_the_line_of_sight(grid, side, clutter, boards, way, monkeypatch):
    monkeypatch.setattr(visibility, "_LINES_WORTH_PROBING", range(10**6 * (way == "probing")))
    if way == "leaping":
        monkeypatch.setattr(visibility, "_STEPS_AT_ONCE", 0)
    dice, answers = random.Random(f"{grid}{side}"), set()
    for _ in range(boards):
        board = random_board(dice, grid, side, clutter)
        origin, altitude = dice.choice(list(board)), dice.choice([0, 0, 0, 1, 2])
        seen = visible(board, origin, altitude=altitude)
        for cell in board:
            level = max(board.tier(origin) + altitude, board.tier(cell))
            answers.add(clear := Viewer(board, level, {}).look(origin, cell).clear)
            assert seen[cell.y, cell.x] == clear, (board.layout, origin, cell)
    assert answers == {True, False}


@pytest.mark.parametrize("grid", ["square", "hex_flat", "hex_pointy"])
def test_several_places_see_what_each_of_them_does(grid):
    dice = random.Random(grid)
    for _ in range(20):
        board = random_board(dice, grid, 12, 0.25)
        a, b, c = origins = dice.choices(list(board), k=3)
        each = visible(board, a) | visible(board, b) | visible(board, c)
        assert (seen_from(board, origins, 0, None) == each).all()


@pytest.mark.parametrize(
    ("side", "clutter", "boards"), [(9, 0.4, 150), (24, 0.1, 20), (60, 0.02, 3)]
)
def test_shadows_on_plain_squares_agree_with_the_line_of_sight(side, clutter, boards):
    dice = random.Random(side)
    for _ in range(boards):
        board = random_board(dice, "square", side, clutter).changed(
            edges=(), pillars=(), elevation=()
        )
        assert can_cast(board, 0)
        origin, radius = dice.choice(list(board)), dice.choice([None, None, 0, 1, 4])
        seen, viewer = visible(board, origin, radius), Viewer(board, 0, {})
        for cell in board:
            near = radius is None or board.grid.distance(origin, cell) <= radius
            assert seen[cell.y, cell.x] == (near and viewer.look(origin, cell).clear), (
                origin,
                cell,
            )


def test_the_walls_round_a_field_are_the_same_with_a_window_on_the_map():
    """A map with any edge is not one of plain squares."""
    dice = random.Random(1)
    for _ in range(200):
        width, height = dice.randint(2, 9), dice.randint(1, 9)
        rows = tuple("".join(dice.choices("...##+o", k=width)) for _ in range(height))
        board = Board(Layout(rows=rows))
        glazed = board.with_edges({(Cell(0, 0), Cell(1, 0)): "window"})
        seen = visible(board, dice.choice(list(board)))
        assert (bounding_walls(board, seen) == bounding_walls(glazed, seen)).all(), rows


def test_a_wall_is_seen_and_the_radius_is_counted_as_range():
    board = Board(Layout(rows=(".#...", ".....", ".....", ".....", ".....")))
    rows = ["".join(".*"[seen] for seen in row) for row in visible(board, Cell(0, 0), 3).tolist()]
    assert rows == ["**...", "**...", "***..", "****.", "....."]
