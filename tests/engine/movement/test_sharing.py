"""What searches share: grounds between battles and threads, and the table of costs."""

import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from gc import collect

import pytest

from engine import limits
from engine.board.map import Board, Layout
from engine.movement.ground import CACHED_STATES, Ground
from engine.movement.reach import Allowance, Reach
from engine.movement.search import Search
from tests.support.random_tables import random_table
from tests.support.ranges import free, reach_of


def test_equal_maps_share_a_ground_until_others_crowd_it_out():
    first, second = (reach_of(free("A.9.=")).ground for _ in range(2))
    assert first is second
    kept, style, side = weakref.ref(first), first.style, limits.MAP_SIDE
    del first, second
    for number in range(CACHED_STATES // side**2 + 1):
        Ground.of(Board(Layout(rows=("." * side,) * side, depth=(number,))), style)
    collect()
    assert kept() is None


def test_threads_filling_one_ground_agree_with_a_thread_alone():
    def stops(battle):
        return Reach(battle, battle.units[0], Allowance(None)).stops

    battles = [random_table(random.Random(seed)) for seed in range(1000, 1030)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = [list(pool.map(stops, [battle] * 4)) for battle in battles]
    finally:
        sys.setswitchinterval(interval)
    for battle, found in zip(battles, together, strict=True):
        unshared = battle.changed(board=battle.board.changed(depth=(1,)))
        assert found == [stops(unshared)] * 4


def test_no_search_leaves_anything_for_the_next_even_if_it_fails():
    def line(state):
        return [(state + 2, 1)]

    def broken(state):
        return line(state) if state < 4 else 1 / 0

    Search(line, {0: 0}, 5, blocked=[2])
    with pytest.raises(ZeroDivisionError):
        Search(broken, {0: 0}, 5)
    assert Search(line, {0: 1}, 4).cell_costs() == {0: 1, 1: 2, 2: 3, 3: 4}
