"""Commands that give one number: a sum with its target, D66 and C()."""

from dataclasses import dataclass

from engine.dice.command import steps
from engine.dice.comparison import Comparison, read_sign
from engine.dice.cup import Cup
from engine.dice.expression import Handful, Node, Wrapped
from engine.dice.grammar import IMPLICIT_SIDES, Grammar, fixed
from engine.dice.lexer import Tokens
from engine.refusal import Refusal


@dataclass(frozen=True)
class Total:
    tree: Node
    sign: str
    target: int | None
    """With a sign, None is the target `?`, which only the GM knows."""

    @property
    def throws(self) -> float:
        return self.tree.dice

    def roll(self, cup: Cup) -> str:
        value, shown = self.tree.roll(cup, named=False)
        lone_die = isinstance(self.tree, Handful) and self.tree.dice == 1 and not self.tree.keep
        result = steps(value) if lone_die else steps(shown, value)
        if self.target is None:
            return steps(f"({self.tree.text}{self.sign and self.sign + '?'})", result)
        goal = Comparison(self.sign, self.target)
        return steps(f"({self.tree.text}{goal})", result, "成功" if goal.holds(value) else "失敗")


def read_total(tokens: Tokens, sides: int = IMPLICIT_SIDES) -> Total:
    grammar = Grammar(tokens, sides=sides)
    tree = grammar.sum()
    if not tree.dice and not tokens.next:
        raise Refusal("not_understood", "dice_none")
    sign = read_sign(tokens) if tree.dice else ""
    target = grammar.fixed_sum() if sign and not tokens.accept("?") else None
    return Total(tree, sign, target)


@dataclass(frozen=True)
class TwoDigits:
    """D66. The `order` A or S puts the low die first, D the high, and N or none neither."""

    order: str
    throws = 2

    def roll(self, cup: Cup) -> str:
        faces = cup.throw_many(2, 6)
        if self.order in ("A", "S", "D"):
            faces.sort(reverse=self.order == "D")
        return steps(f"(D66{self.order})", 10 * faces[0] + faces[1])


@dataclass(frozen=True)
class Calculation:
    text: str
    value: int
    throws = 0

    def roll(self, cup: Cup) -> str:
        return steps(f"c({self.text})", self.value)


def read_calculation(tokens: Tokens) -> Calculation:
    tree = Grammar(tokens, calculation=True).sum()
    if isinstance(tree, Wrapped) and tree.before == "(":
        tree = tree.body
    return Calculation(tree.text, fixed(tree))
