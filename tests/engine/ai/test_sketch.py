"""The tactician's sketch of a fight agrees with the rules."""

import random

import pytest

from engine.ai.duels import Kind, Setting, odds
from engine.ai.field import set_of
from engine.ai.sketch import Sketch
from engine.ai.stakes import odds_of
from engine.combat.sight import Viewer
from tests.support.boards import Fight, armed
from tests.support.minds import mind


@pytest.mark.parametrize("ruleset", ["d20", "5e"])
def test_its_lines_of_sight_are_the_boards(ruleset):
    chance = random.Random(ruleset)
    rows = ["".join(chance.choices("......##oOTf", k=9)) for _ in range(7)]
    fight = Fight(" ".join(["Ap.......", *rows]), ruleset=ruleset)
    npc, board = mind(fight), fight.battle.board
    field, viewer = Sketch(npc, npc.arms).field, Viewer(board, 0, {}, over_low=ruleset == "5e")
    for a, start in field.cells.items():
        for b, end in field.cells.items():
            crossed = set_of(field.spots[cell] for cell in board.grid.lines(start, end)[0][1:-1])
            clear = a != b and viewer.look(start, end).clear
            assert field.lines[a, b] == ((crossed,) if clear else ())


@pytest.mark.parametrize("ruleset", ["d20", "5e"])
@pytest.mark.parametrize("defence", [10, 18])
@pytest.mark.parametrize("posture", ["", "prone"])
def test_its_odds_are_those_of_the_attack_itself(ruleset, defence, posture):
    target = {"defence": defence, "statuses": (posture,) if posture else ()}
    fight = Fight("A..p", ruleset=ruleset, A={"weapons": armed("bow", "1D8+2")}, p=target)
    strike, kinds = (
        fight.strike(fight.shoot("p")),
        [Kind(fight[n], fight.battle.rules) for n in "Ap"],
    )
    setting = Setting(apart=3, harried=False, covered=False, posture=posture, free=False)
    assert odds(*kinds, "shoot", strike.weapon, setting) == odds_of(fight.battle, strike)
