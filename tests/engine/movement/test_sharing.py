import gc
import random
import weakref

import pytest

from bot.formats.scenario import load_scenario
from engine.actions import Move
from engine.guidance import legal, on_its_turn, reach_for
from engine.movement.reach import Allowance, Reach
from engine.systems.registry import new_reach
from tests.support.random_tables import random_table

FIELD = """
ruleset = "{ruleset}"
units = [
  {{ name = "Ann", team = "blue", at = "A3", move = 9 }},
  {{ name = "Orc", team = "red", at = "D2" }},
  {{ name = "Imp", team = "red", at = "E5" }},
]
[map]
rows = '''
........
..#..2..
..2.....
...##.T.
........
.~......
'''
"""


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "wargame"])
def test_a_plan_takes_the_same_route_whether_or_not_the_range_is_being_shown(ruleset):
    battle = load_scenario(FIELD.format(ruleset=ruleset).encode(), "en")
    view = on_its_turn(battle, battle.units[0])
    unit = view.units[0]
    walk = reach_for(view, unit, "walk")
    assert len(walk.stops) > 10 and Reach.kept(view, unit, walk.allowance) is walk
    for cell in walk.stops:
        alone = new_reach(view, unit, walk.allowance).route(cell)
        assert legal(view, unit, [Move("walk", cell)]).steps[0].route == alone


def outline(reach):
    return reach.stops, reach.provoking, reach.falls, list(map(reach.route, reach.battle.board))


def test_a_move_is_the_same_whatever_was_searched_before_on_that_battle():
    for seed in range(40):
        dice = random.Random(seed)
        battle = random_table(dice)
        for _ in range(3):
            unit, heed = dice.choice(battle.units[:2]), dice.choice(["all", "all", "bodies"])
            budgets = [dice.choice([2, 6, 12, None]) for _ in range(2)]
            first = new_reach(battle, unit, Allowance(budgets[0]), heed)
            for reach in (first, first.another(Allowance(budgets[1]))):
                alone = new_reach(battle.changed(), unit, reach.allowance, heed)
                assert outline(reach) == outline(alone), seed


def test_what_a_battle_keeps_of_a_search_leaves_nothing_for_the_cycle_collector():
    battle = load_scenario(FIELD.format(ruleset="d20").encode(), "en").with_options(engagement=True)
    battle = battle.changed(board=battle.board.changed())
    board = weakref.ref(battle.board)
    gc.disable()
    try:
        assert new_reach(battle, battle.units[0], Allowance(12)).provoking
        del battle
        assert board() is None
    finally:
        gc.enable()
