"""Whole-number arithmetic with BCDice's rounding, on values, bounds and means."""

from collections.abc import Callable
from operator import add, mul, sub
from typing import Any, NamedTuple

from engine.dice.lexer import DIGITS
from engine.refusal import Refusal

Bounds = tuple[int, int]
_TOO_BIG = 10**DIGITS
_EXACT: dict[str, Callable[[Any, Any], int]] = {"+": add, "-": sub, "*": mul}


class Operator(NamedTuple):
    sign: str
    rounding: str = ""
    """After a division: U or C rounds up, R to the nearest, F or nothing down."""

    def apply(self, left: int, right: int) -> int:
        return self._divide(left, right) if self.sign == "/" else _EXACT[self.sign](left, right)

    def bounds(self, left: Bounds, right: Bounds) -> Bounds:
        """The least and greatest result. Refuses one too long, or a divisor that is always 0."""
        rights = list(right)
        if self.sign == "/" and right != (0, 0):
            # A quotient is at its most extreme where the divisor is nearest to zero.
            rights = [n for n in (*right, -1, 1) if n and right[0] <= n <= right[1]]
        results = [self.apply(a, b) for a in left for b in rights]
        if max(map(abs, results)) >= _TOO_BIG:
            raise Refusal("too_big", "dice_number_too_long", limit=DIGITS)
        return min(results), max(results)

    def mean(self, left: float, right: float) -> float:
        """Exact except for a division, which takes every remainder to be equally likely."""
        if self.sign != "/":
            return float(_EXACT[self.sign](left, right))
        lost = (1 - 1 / abs(right)) / 2
        return left / right + {"U": lost, "C": lost, "R": 0}.get(self.rounding, -lost)

    def _divide(self, left: int, right: int) -> int:
        if right == 0:
            raise Refusal("not_understood", "dice_division_by_zero")
        if self.rounding in ("U", "C"):
            return -(-left // right)
        if self.rounding == "R":
            # Halves go away from zero, where Python's round() would go to the even number.
            size = (2 * abs(left) + abs(right)) // (2 * abs(right))
            return size if (left < 0) == (right < 0) else -size
        return left // right
