"""Across random battles, no trait makes an illegal move or stalls."""

import random

import pytest

from bot.formats import shipped
from bot.formats.traits import playbook
from engine.actions import End
from engine.ai.distances import move_distance
from engine.ai.playing import play_turn, sides
from engine.battle import Base, Battle
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.dice.rolling import Dice
from engine.events import Captured, Fell, Struck
from engine.planning import plan
from engine.play import Play
from engine.turns import order
from engine.unit import Skill, Weapon
from engine.views import actor_view
from tests.support.armies import enlist

SIDE = 8
QUIET_ROUNDS = 12
"""Without a blow struck or a base taken, this many are a stall."""
ROUNDS = 30
EXCUSED = {"sleep", "escape", "to_home", "recover", "cornered"}


def weapons(chance):
    kinds = ["one_handed", "one_handed", "two_handed", "dagger", "bow", "gun1_one", "magic"]
    held = chance.sample(kinds, chance.choice([1, 1, 2])) + ["healing"] * (chance.random() < 0.15)
    return tuple(Weapon(name=kind, kind=kind, damage="2D6+3") for kind in dict.fromkeys(held))


def sheet(ruleset, chance):
    if ruleset == "wargame":
        kind = chance.choice(["strengthen", "weaken", "dispel"])
        skill = Skill(name=kind, kind=kind, range=2, stack=chance.choice([None, 1, 2]))
        return chance.choice(
            [
                {},
                {"air_attack": 30},
                {"min_range": 2, "max_range": 3},
                {"max_range": 2, "air_attack": 60},
                {"mode": "fly", "air_attack": 30},
                {"skills": (skill,)},
                {"attack": 0, "seats": 1, "tags": ("transport",), "move": 7},
            ]
        )
    fields = {
        "weapons": weapons(chance),
        "hp": 14,
        "size": chance.choice(["medium"] * 7 + ["large"]),
    }
    if ruleset == "tactics":
        flier = {"can_fly": True, "altitude": chance.randrange(3)} if chance.random() < 0.15 else {}
        fields |= {"ap": chance.choice([3, 4, 4, 5]), "move": chance.choice([2, 3, 4]), **flier}
    return fields


def random_battle(ruleset, seed):
    chance, rules = random.Random(f"{ruleset} {seed}"), shipped.ruleset(ruleset)
    rows = tuple("".join(chance.choices("." * 22 + "##T1~_o=", k=SIDE)) for _ in range(SIDE))
    heights = tuple(chance.choices([0.0] * 12 + [2.0, 5.0], k=SIDE * SIDE)) if seed % 3 == 0 else ()
    board = Board(Layout(rows=rows, grid=rules.grid, elevation=heights))
    floor = [cell for cell in board if board.terrain(cell).passage == "open"]
    owners = ("blue", "red", None) if seed % 2 else ()
    bases = tuple(
        Base(at=at, team=team) for at, team in zip(chance.sample(floor, 3), owners, strict=False)
    )
    battle = Battle(board=board, rules=rules, bases=bases)
    for team, y in [("blue", SIDE - 1), ("red", 0)] * 3:
        fields = {"trait": chance.choice(list(playbook().traits)), "hidden": chance.random() < 0.1}
        at = Cell(chance.randrange(SIDE), y)
        battle = enlist(battle, at, team=team, **fields, **sheet(ruleset, chance))
    return battle


def fight(battle, seed):
    """Gives the last decision of each unit if the battle stalled."""
    play, last, stirred = Play(battle, Dice(seed)), {}, 1

    def check(decision):
        unit = decision.unit
        view = actor_view(play.battle, unit).with_options(strict=True)
        planned = plan(view, unit.id, [*decision.actions, End()])
        assert not (planned.falls and planned.after.by_id[unit.id].down)
        assert unit.trait != "flee" or not (decision.plan and decision.plan.strikes)
        last[unit.id] = decision

    order.start(play)
    while len(sides(play.battle)) > 1 and play.battle.round <= ROUNDS:
        unit = play.battle.current
        play.events.clear()
        play_turn(play, unit.id, playbook(), check)
        falls = (e for e in play.events if isinstance(e, Fell) and e.unit == unit.id)
        assert all(e.metres is not None and e.metres <= 6 for e in falls if not play[unit.id].down)
        if any(isinstance(event, Struck | Captured) for event in play.events):
            stirred = play.battle.round
        if play.battle.round - stirred > QUIET_ROUNDS:
            return play.battle, [last[unit.id] for unit in play.battle.standing if unit.id in last]
    return play.battle, []


def excused(battle, decision, fleeing):
    """It sleeps or flees, chases one who flees, or has no way to what it is after."""
    unit = battle.by_id[decision.unit.id]
    if unit.trait == "flee" or decision.rule in EXCUSED:
        return True
    view = actor_view(battle, unit)
    goals = [enemy for enemy in view.enemies(unit) if enemy.id not in fleeing]
    if getattr(decision.goal, "id", None) in fleeing:
        return True
    if decision.rule in ("to_objective", "no_way"):
        goals = [b.at for b in battle.bases if b.team != unit.team]
    return all(move_distance(view, unit, goal) is None for goal in goals)


def stalled(ruleset, seed):
    battle, decisions = fight(random_battle(ruleset, seed), seed)
    fleeing = {d.unit.id for d in decisions if d.trait == "flee" or d.rule in EXCUSED - {"sleep"}}
    return battle, [d for d in decisions if not excused(battle, d, fleeing)]


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "5e", "wargame"])
@pytest.mark.parametrize("seed", range(10))
def test_no_trait_cheats_or_stalls(ruleset, seed):
    _, stuck = stalled(ruleset, seed)
    assert [(d.unit.name, d.trait, d.rule) for d in stuck] == []
