"""An area of size 20 among 200 units. Run with -s to see the figures."""

import random
import statistics
import time

import pytest

from bot.formats import shipped
from engine.areas import caught
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.board.shapes import area_cells
from engine.unit import Unit


@pytest.mark.parametrize("grid", ["square", "hex_flat"])
@pytest.mark.parametrize("shape", ["circle", "square", "line", "cone"])
def test_an_area_among_200_units(grid, shape):
    dice = random.Random(0)
    rows = tuple("".join(dice.choices(".#", [50, 1], k=200)) for _ in range(200))
    board = Board(Layout(rows=rows, grid=grid))
    places = dice.sample(board.grid.within(Cell(100, 100), 25), 200)
    units = tuple(Unit(id=n, name="u", at=at, team="red") for n, at in enumerate(places))
    battle, times = Battle(board=board, rules=shipped.ruleset("free"), units=units), []
    for x in range(95, 104):
        start = time.perf_counter()
        caught(battle, area_cells(board, shape, 20, Cell(x, 105), [Cell(100, 100)]))
        times.append(time.perf_counter() - start)
    print(f"\n{grid} {shape}: {statistics.median(times) * 1000:.1f} ms")
    assert statistics.median(times) < 0.020
