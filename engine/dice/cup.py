"""The dice of one command, and the limits on them."""

from engine import limits
from engine.dice.rolling import Dice
from engine.refusal import Refusal

THROWS = 10_000
"""Dice in one message, counting repeats and rerolls."""


def check_dice(count: int, sides: int) -> None:
    if count < 1 or sides < 1:
        raise Refusal("not_understood", "dice_below_one")
    check_count(count)
    if sides > limits.SIDES:
        raise Refusal("too_big", "dice_too_many_sides", limit=limits.SIDES)


def check_count(count: int) -> None:
    if count > limits.DICE:
        raise Refusal("too_big", "dice_too_many", limit=limits.DICE)


def check_throws(throws: float) -> None:
    if throws > THROWS:
        raise Refusal("too_big", "dice_too_many_throws", limit=THROWS)


class Cup:
    """Counts what it throws, so that a run of rerolls always ends."""

    def __init__(self, dice: Dice, secret: bool) -> None:
        self._dice = dice
        self._secret = secret
        self.thrown: list[tuple[int, int]] = []
        """The sides and the face of each die so far."""

    def throw(self, sides: int) -> int:
        return self._counted(sides, self._dice.roll(sides, secret=self._secret))

    def throw_digit(self) -> int:
        return self._counted(10, self._dice.roll_digit(secret=self._secret))

    def throw_many(self, count: int, sides: int) -> list[int]:
        return [self.throw(sides) for _ in range(count)]

    def _counted(self, sides: int, face: int) -> int:
        self.thrown.append((sides, face))
        check_throws(len(self.thrown))
        return face


def listed(faces: list[int]) -> str:
    return ",".join(map(str, faces))
