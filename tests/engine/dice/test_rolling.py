import pytest

from engine.dice.rolling import Dice
from engine.refusal import Refusal


def throws(dice):
    return [dice.roll(100) for _ in range(20)]


def test_a_seed_repeats_and_no_seed_does_not():
    assert throws(Dice(7)) == throws(Dice(7))
    assert throws(Dice()) != throws(Dice())


def test_given_faces_and_secret_dice_leave_the_open_stream_alone():
    dice = Dice(7)
    assert dice.with_faces([4]).roll(6) == 4
    dice.roll(6, secret=True)
    assert throws(dice) == throws(Dice(7))


def test_a_face_that_the_die_lacks_is_refused():
    with pytest.raises(Refusal) as caught:
        Dice(faces=[7]).roll(6)
    assert caught.value.facts == {"face": 7, "sides": 6}
