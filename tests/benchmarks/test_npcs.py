"""How well and how quickly NPCs play. Times are the process's CPU time. Use `-s` to see them.

`-k speed` selects the timings, and `-k strength` the win rates, which take some minutes.
`-k ceiling` compares the tactician with a much deeper search.
"""

import os
import random
import statistics
import time
from functools import cache

import pytest

from bot.formats.catalog import shipped_scenario
from bot.formats.traits import playbook
from engine.ai.playing import play_turn, sides
from engine.ai.trial import play_out
from engine.dice.rolling import Dice
from engine.play import Play
from engine.turns import order
from tests.support.armies import MAPS, SQUADS, even_battle, record
from tests.support.exact_yardstick import exact_yardstick
from tests.support.yardstick import yardstick

PAIRS = 40
"""On each of five maps, from both sides: 400 battles."""
BATTLES = 2 * PAIRS * len(MAPS)
WIDEST_GAP = 0.1
ROUNDS_TIMED = 10
PLAYOUTS = int(os.environ.get("PLAYOUTS", "24"))
"""Of each candidate turn, for the ceiling under a ruleset with dice."""

each_ruleset = pytest.mark.parametrize("ruleset", SQUADS)


@cache
def tally_of(ruleset, trait, rival, player):
    return record(ruleset, trait, rival, PAIRS, player=player)


@each_ruleset
@pytest.mark.parametrize(
    ("trait", "rival", "least"),
    [("charge", "random", 0.95), ("tactician", "charge", 0.85), ("tactician", "focus", 0.65)],
)
def test_strength(ruleset, trait, rival, least):
    tally = tally_of(ruleset, trait, rival, play_turn)
    share = tally["won"] / BATTLES
    print(f"\n{ruleset}: {trait} beats {rival} in {share:.1%} {tally}")
    assert (tally["stalled"], tally["died"], tally["breathless"]) == (0, 0, 0)
    assert share >= least


@pytest.mark.parametrize("ruleset", ["d20", "5e", "wargame"])
@pytest.mark.parametrize("rival", ["charge", "focus"])
def test_ceiling(ruleset, rival):
    """The same battles by both."""
    deep = exact_yardstick if ruleset == "wargame" else yardstick(PLAYOUTS)
    own, best = (tally_of(ruleset, "tactician", rival, player) for player in (play_turn, deep))
    print(f"\n{ruleset} against {rival}: the tactician {own}, the yardstick {best}")
    assert best["won"] >= own["won"]
    assert (best["won"] - own["won"]) / BATTLES <= WIDEST_GAP


@pytest.mark.parametrize("name", ["demo", "d20", "5e", "wargame", "dungeon"])
def test_strength_of_the_players_side_in_a_scenario(name):
    battle = shipped_scenario(name, "en")
    wins = sum("blue" in play_out(battle, playbook(), f"1 {run}").winners for run in range(200))
    print(f"\n{name}: the players' side wins {wins / 200:.1%}")
    assert 0.4 <= wins / 200 <= 0.8


def crowded_battle(ruleset, trait, seed):
    """30x30 with 10% walls and 5% forest, and ten units a side."""
    chance = random.Random(1)
    rows = " ".join("".join(chance.choices("." * 17 + "##T", k=30)) for _ in range(30))
    return even_battle(ruleset, rows, trait, "charge", seed, each=10)


def turn_times(battle):
    """Of blue's whole turns, with every attack and the choices after each, in milliseconds."""
    play, times = Play(battle, Dice(1)), []
    order.start(play)
    while len(sides(play.battle)) > 1 and play.battle.round <= ROUNDS_TIMED:
        unit, began = play.battle.current, time.process_time()
        play_turn(play, unit.id, playbook())
        if unit.team == "blue":
            times.append(1000 * (time.process_time() - began))
    return sorted(times)


@cache
def fill_the_maps_caches(ruleset):
    turn_times(crowded_battle(ruleset, "charge", seed=0))


@each_ruleset
@pytest.mark.parametrize("trait", playbook().traits)
def test_speed_of_a_turn(ruleset, trait):
    fill_the_maps_caches(ruleset)
    times = turn_times(crowded_battle(ruleset, trait, seed=1))
    median, slow = statistics.median(times), times[len(times) * 95 // 100]
    print(f"\n{ruleset} {trait}: median {median:.1f} ms, p95 {slow:.1f}, most {times[-1]:.1f}")
    assert slow < (50 if trait == "tactician" else 20)


@each_ruleset
def test_speed_of_200_battles(ruleset):
    battle = even_battle(ruleset, MAPS["ruins"], "charge", "charge", seed=1)
    began = time.process_time()
    results = [play_out(battle, playbook(), seed) for seed in range(200)]
    seconds = time.process_time() - began
    rounds = statistics.mean(result.rounds for result in results)
    print(f"\n{ruleset}: 200 battles of {rounds:.1f} rounds in {seconds:.1f} s")
    assert seconds < 20
