"""An area of size 20 among 200 units. Run with -s to see the figures."""

import random
import statistics
import time

import pytest

from bot.formats import shipped
from engine.actions import Attack
from engine.areas import caught
from engine.battle import Battle, Turn
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.board.shapes import area_cells
from engine.planning import plan
from engine.unit import Unit, Weapon
from engine.views import gm_view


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


@pytest.mark.parametrize("grid", ["square", "hex_flat"])
def test_a_spell_among_200_units_is_planned(grid):
    """What `try` works out: the area, and the odds against everyone in it."""
    board = Board(Layout(rows=("." * 200,) * 200, grid=grid))
    places = random.Random(0).sample(board.grid.within(Cell(100, 100), 14), 199)
    spell = Weapon(name="Storm", kind="magic", range="60", area="circle 20")
    units = [Unit(id=0, name="u", at=Cell(100, 140), team="blue", ap_left=4, weapons=(spell,))]
    units += [Unit(id=n, name="u", at=at, team="red") for n, at in enumerate(places, 1)]
    rules, turns, times = shipped.ruleset("tactics"), (Turn(unit=0),), []
    view = gm_view(Battle(board=board, rules=rules, units=tuple(units), round=1, turns=turns))
    for x in range(96, 105):
        start = time.perf_counter()
        planned = plan(view, 0, [Attack("cast", (), "Storm", at=Cell(x, 100))])
        times.append(time.perf_counter() - start)
    print(f"\n{grid}, {len(planned.strikes)} struck: {statistics.median(times) * 1000:.1f} ms")
    assert len(planned.strikes) > 190
    assert statistics.median(times) < 0.020
