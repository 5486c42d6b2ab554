from itertools import product
from statistics import fmean

import pytest

from engine.dice.rolling import Dice
from engine.dice.sums import parse_sum
from engine.refusal import Refusal


@pytest.mark.parametrize(
    ("text", "faces", "value", "shown"),
    [
        ("2D6+1", [3, 4], 8, "2D6[3,4]+1"),
        (" １ｄ８　−  2 ", [5], 3, "1D8[5]-2"),
        ("5", [], 5, "5"),
        ("(d4+1)×2", [3], 8, "(1D4[3]+1)*2"),
    ],
)
def test_a_sum_shows_its_dice(text, faces, value, shown):
    assert parse_sum(text).roll(Dice(faces=faces)) == (value, shown)


@pytest.mark.parametrize(
    ("text", "sides", "error"),
    [
        ("2D6+1", [6, 6], 1e-9),
        ("1D4*1D8-3", [4, 8], 1e-9),
        ("1D66", [6, 6], 1e-9),
        ("7/2+7/2U", [], 1e-9),
        ("4D6KH3", [6] * 4, 0.1),
        ("2D20KL1", [20, 20], 0.1),
        ("3D6/2", [6] * 3, 0.1),
        ("2D8/3U", [8, 8], 0.1),
    ],
)
def test_the_mean_agrees_with_every_way_the_dice_can_fall(text, sides, error):
    total = parse_sum(text)
    falls = product(*(range(1, n + 1) for n in sides))
    exact = fmean(total.roll(Dice(faces=fall)).value for fall in falls)
    assert total.mean == pytest.approx(exact, abs=error)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "dice_unreadable"),
        ("2D6 1", "dice_unreadable"),
        ("2D6>=7", "dice_unreadable"),
        ("6/(1D6-3)", "dice_may_divide_by_zero"),
        ("1+(6/(1D6/2))", "dice_may_divide_by_zero"),
        ("1D6/0", "dice_division_by_zero"),
        ("201D6", "dice_too_many"),
        ("1D10000*1D10000*1D10000", "dice_sum_too_large"),
    ],
)
def test_a_sum_that_could_fail_is_refused_when_read(text, reason):
    with pytest.raises(Refusal) as caught:
        parse_sum(text)
    assert caught.value.reason == reason


def test_a_secret_sum_leaves_the_open_dice_as_they_were():
    dice, total = Dice(3), parse_sum("10D100")
    total.roll(dice, secret=True)
    assert total.roll(dice) == total.roll(Dice(3))
