"""A target that a total or a face is compared with."""

import operator
from typing import NamedTuple

from engine.dice.grammar import Grammar
from engine.dice.lexer import Tokens

# As in BCDice, the first spelling found anywhere in a run of signs decides: == is =.
_SPELLINGS = {
    "<=": "<=", "=<": "<=", ">=": ">=", "=>": ">=", "<>": "<>", "!=": "<>", "=!": "<>",
    "<": "<", ">": ">", "=": "=",
}  # fmt: skip
_TESTS = {
    "<=": operator.le, ">=": operator.ge, "<>": operator.ne,
    "<": operator.lt, ">": operator.gt, "=": operator.eq,
}  # fmt: skip


class Comparison(NamedTuple):
    sign: str
    target: int

    def __str__(self) -> str:
        return f"{self.sign}{self.target}"

    def holds(self, value: int) -> bool:
        return bool(_TESTS[self.sign](value, self.target))

    def faces(self, sides: int) -> int:
        """How many faces of a die meet it."""
        below = min(max(self.target - 1, 0), sides)
        equal = int(1 <= self.target <= sides)
        counts = {-1: below, 0: equal, 1: sides - below - equal}
        return sum(count for offset, count in counts.items() if self.holds(self.target + offset))


def read_sign(tokens: Tokens) -> str:
    """Takes a comparison sign, in its usual spelling; empty if none is next."""
    for spelling, sign in _SPELLINGS.items():
        if spelling in tokens.next:
            tokens.take()
            return sign
    return ""


def read_comparison(grammar: Grammar) -> Comparison | None:
    sign = read_sign(grammar.tokens)
    return Comparison(sign, grammar.fixed_sum()) if sign else None
