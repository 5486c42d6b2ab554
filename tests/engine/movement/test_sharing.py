import pytest

from bot.formats.scenario import load_scenario
from engine.actions import Move
from engine.guidance import legal, on_its_turn, reach_for
from engine.movement.reach import Reach
from engine.systems.registry import new_reach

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
