"""A recursive-descent parser for arithmetic with dice.

sum     = product {("+" | "-") product}
product = signed {"*" signed | "/" signed [rounding]}
signed  = {"+" | "-"} dice
dice    = term | "D" term [keep] | term "D" [term] [keep]
keep    = ("KH" | "KL" | "DH" | "DL") [term] | "MAX" | "MIN"
term    = number | "(" sum ")"
"""

from engine.dice.expression import D66, Chain, Handful, Keep, Node, Number, Wrapped
from engine.dice.lexer import Tokens
from engine.dice.operators import Operator
from engine.refusal import Refusal

NESTING = 50
IMPLICIT_SIDES = 6


class Grammar:
    """BCDice echoes a sum with `--` cancelled and rounding up spelt U.

    In a `calculation` it keeps every minus sign and spells rounding up C.
    """

    def __init__(
        self, tokens: Tokens, *, calculation: bool = False, sides: int = IMPLICIT_SIDES
    ) -> None:
        self.tokens = tokens
        self._calculation = calculation
        self._sides = sides
        self._depth = 0

    def sum(self) -> Node:
        first, rest = self._product(), []
        while sign := self.tokens.accept("+", "-"):
            node = self._product()
            if not self._calculation and isinstance(node, Wrapped) and node.before == "-":
                sign, node = "+" if sign == "-" else "-", node.body
            rest.append((Operator(sign), node))
        return Chain(first, rest) if rest else first

    def fixed_sum(self) -> int:
        return fixed(self.sum())

    def fixed_term(self) -> int:
        return fixed(self._term())

    def _product(self) -> Node:
        first, rest = self._signed(), []
        while sign := self.tokens.accept("*", "/"):
            node = self._signed()
            rest.append((Operator(sign, self._rounding() if sign == "/" else ""), node))
        return Chain(first, rest) if rest else first

    def _rounding(self) -> str:
        if self.tokens.accept("U", "C"):
            return "C" if self._calculation else "U"
        return self.tokens.accept("R", "F")

    def _signed(self) -> Node:
        minuses = 0
        while sign := self.tokens.accept("+", "-"):
            minuses += sign == "-"
        if not self._calculation:
            minuses %= 2
        node = self._dice()
        return Wrapped("-" * minuses, node) if minuses else node

    def _dice(self) -> Node:
        if self.tokens.accept("D"):
            sides = self.fixed_term()
            if sides == D66:
                raise Refusal("not_understood", "dice_d66_needs_count")
            return Handful(1, sides, self._keep())
        term = self._term()
        if not self.tokens.accept("D"):
            return term
        sides = self.fixed_term() if self.tokens.at_term else self._sides
        return Handful(fixed(term), sides, self._keep())

    def _keep(self) -> Keep | None:
        if word := self.tokens.accept("MAX", "MIN"):
            return Keep("KH" if word == "MAX" else "KL", 1)
        kind = self.tokens.accept("KH", "KL", "DH", "DL")
        if not kind:
            return None
        number = self.fixed_term() if self.tokens.at_term else 1
        if number < 0:
            raise Refusal("not_understood", "dice_keep_negative")
        return Keep(kind, number)

    def _term(self) -> Node:
        if not self.tokens.accept("("):
            return Number(self.tokens.number())
        self._depth += 1
        if self._depth > NESTING:
            raise Refusal("too_big", "dice_too_deep", limit=NESTING)
        body = self.sum()
        self.tokens.expect(")")
        self._depth -= 1
        return Wrapped("(", body, ")")


def fixed(node: Node) -> int:
    """The value of a node in a place where dice may not stand."""
    if node.dice:
        raise Refusal("not_understood", "dice_not_fixed")
    return node.bounds[0]
