"""The deep search by which the benchmark measures the tactician."""

from engine.dice.rolling import Dice
from engine.play import Play
from engine.turns import order
from tests.support.armies import even_battle, rivals
from tests.support.yardstick import yardstick


def test_it_rolls_none_of_the_battles_dice_to_choose_a_turn():
    play = Play(even_battle("d20", "..... " * 5, "tactician", "charge", seed=1, each=1), Dice(1))
    order.start(play)
    while play.battle.current.trait != "tactician":
        order.end_turn(play, play.battle.current.id)
    unit, before = play.battle.current.id, play.dice.rolled
    yardstick(playouts=3)(play, unit, rivals())
    assert play.battle.current.id != unit
    assert play.dice.rolled - before <= 2  # One attack and its damage, at most.
