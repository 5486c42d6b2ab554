"""Ways of moving, lengths, and what stops a unit moving at all."""

import pytest

from engine.actions import SetMode
from engine.board.terrain import Edge
from engine.movement.speed import speed
from engine.unit import Effect
from tests.support.boards import Fight, cell, walk
from tests.support.ranges import costs, free, path, reach_of


@pytest.mark.parametrize("mode", ["climb", "swim", "crawl"])
def test_slow_modes_cost_one_more_a_step(mode):
    assert costs(free("A....", A={"mode": mode})) == {"B1": 2, "C1": 4, "D1": 6}
    assert costs(free("A1=", A={"mode": mode})) == {"B1": 3, "C1": 4.5}


def test_a_mode_stays_until_it_is_changed():
    fight = free("A#..")
    fight.do(SetMode("fly"))
    fight.until("A")
    fight.do(walk("C1"), SetMode("walk"))
    assert costs(fight) == {"D1": 1}


def test_flying_ignores_ground_and_roads():
    assert costs(free("A9=_.", A={"mode": "fly"})) == {"B1": 1, "C1": 2, "D1": 3, "E1": 4}


@pytest.mark.parametrize(("mode", "step"), [("fly", 1), ("jump", 1), ("climb", 2)])
def test_walls_can_be_scaled_but_closed_cells_cannot(mode, step):
    assert costs(free("A#.X.", A={"mode": mode})) == {"B1": step, "C1": 2 * step}
    fenced = {"edges": (Edge(cell("A1"), cell("B1")),)}
    assert costs(free("A.", fenced, A={"mode": mode})) == {"B1": step}


@pytest.mark.parametrize("mode", ["swim", "crawl", "burrow"])
def test_other_modes_stop_at_walls(mode):
    assert costs(free("A#.", A={"mode": mode})) == {}


def test_a_jump_may_be_as_long_as_the_whole_move():
    assert costs(free("A_____.", A={"mode": "jump"})) == {"G1": 6}
    assert costs(free("A______.", A={"mode": "jump"})) == {}


def test_jump_distance_limits_each_gap():
    fight = free("A__.___.", jump_distance=2, A={"mode": "jump", "move": 9})
    assert costs(fight) == {"D1": 3}
    assert path(fight, walk("D1")) == "A1 D1"


def test_a_jump_reaches_any_height_and_coming_down_needs_none():
    fight = free("A..", {"elevation": (0, 12, 0)}, A={"mode": "jump"})
    fight.do(walk("B1"), SetMode("walk"))
    assert costs(fight) == {"A1": 1, "C1": 1}


def test_a_walker_steps_down_from_a_wall():
    fight = free("A##.", A={"mode": "jump"})
    fight.do(walk("C1"), SetMode("walk"))
    assert costs(fight) == {"D1": 1}


@pytest.mark.parametrize(
    ("move", "options", "cells"),
    [
        ("30ft", {}, 6),
        ("30ft", {"cell_length": "10ft"}, 3),
        ("9m", {}, 5),
        ("30ft", {"cell_length": "2m"}, 4),
        ("1.524m", {}, 1),
        (6, {"cell_length": "2m"}, 6),
        (3, {"cell_scale": 0.5}, 6),
        (7, {"cell_scale": 2}, 3),
        (3, {"cell_scale": 0}, 3),
        (0.3, {"cell_scale": 0.1}, 3),
        ("6sq", {"cell_scale": 2}, 3),
        ("30ft", {"cell_scale": 2}, 6),
    ],
)
def test_lengths_become_whole_cells(move, options, cells):
    assert max(costs(free("A........", A={"move": move}, **options)).values()) == cells


@pytest.mark.parametrize("status", ["paralysis", "sleep", "petrification"])
def test_some_statuses_stop_movement_while_they_last(status):
    fight = free("A.", A={"statuses": (status,)})
    assert (costs(fight), fight.refusal(walk("B1")).reason) == ({}, "cannot_move")
    fight.set("A", statuses=(), effects=(Effect(name="spell", statuses=(status,)),))
    assert costs(fight) == {}
    fight.set("A", effects=())
    assert costs(fight) == {"B1": 1}


def test_an_advisory_table_still_moves_a_paralysed_unit():
    fight = free("A.", strict=False, A={"statuses": ("paralysis",)})
    assert [w.reason for w in fight.plan(walk("B1")).steps[0].warnings] == ["cannot_move"]


@pytest.mark.parametrize("strict", [True, False])
def test_a_free_unit_with_no_move_has_no_range_and_goes_anywhere(strict):
    fight = Fight("A........#.b", ruleset="free", rules={"strict": strict})
    assert (speed(fight.battle, fight["A"]), reach_of(fight)) == (None, None)
    for to in ("I1", "K1", "A1"):
        assert not fight.plan(walk(to)).steps[0].warnings
        fight.do(walk(to))
        assert fight.at("A") == to
    assert [fight.refusal(walk(to)).reason for to in ("J1", "L1")] == ["no_footing", "occupied"]
