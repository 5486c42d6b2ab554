"""A sum of dice that can always be rolled, such as a weapon's damage."""

from dataclasses import dataclass
from functools import lru_cache

from engine.dice.cup import Cup
from engine.dice.expression import Node, Rolled
from engine.dice.grammar import Grammar
from engine.dice.lexer import Tokens
from engine.dice.rolling import Dice
from engine.refusal import Refusal

LARGEST = 1_000_000_000
"""Results are stored and sent as ordinary integers, so they stay well inside 64 bits."""


@dataclass(frozen=True)
class Sum:
    _tree: Node
    mean: float
    """Exact for sums and products; an estimate with keep, drop or division."""

    @property
    def most(self) -> int:
        return int(self._tree.bounds[1])

    def roll(self, dice: Dice, secret: bool = False) -> Rolled:
        return self._tree.roll(Cup(dice, secret), named=True)


@lru_cache(maxsize=1024)
def parse_sum(text: str) -> Sum:
    """Reads `2D6+1`, `1d8` or `5`, refusing whatever could fail once it is rolled."""
    tokens = Tokens(text)
    tree = Grammar(tokens).sum()
    tokens.expect_end()
    if tree.may_divide_by_zero:
        raise Refusal("not_understood", "dice_may_divide_by_zero")
    if max(map(abs, tree.bounds)) > LARGEST:
        raise Refusal("too_big", "dice_sum_too_large", limit=LARGEST)
    return Sum(tree, tree.mean())
