"""The tree of a sum of dice. Each node knows its bounds before anything is rolled."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from engine.dice.cup import Cup, check_count, check_dice, listed
from engine.dice.operators import Bounds, Operator

D66 = 66
"""A die of these sides is two six-sided dice, read as tens and units."""


class Rolled(NamedTuple):
    value: int
    shown: str


class Node(ABC):
    text: str
    bounds: Bounds
    dice = 0
    may_divide_by_zero = False

    @abstractmethod
    def roll(self, cup: Cup, named: bool) -> Rolled:
        """Dice are shown as `2D6[3,4]` if `named`, and otherwise as `7[3,4]`."""

    @abstractmethod
    def mean(self) -> float:
        """Defined only where nothing may divide by zero."""


class Number(Node):
    def __init__(self, value: int) -> None:
        self.value = value
        self.text = str(value)
        self.bounds = value, value

    def roll(self, cup: Cup, named: bool) -> Rolled:
        return Rolled(self.value, self.text)

    def mean(self) -> float:
        return float(self.value)


class Keep(NamedTuple):
    """Keep (K) or drop (D) the `number` highest (H) or lowest (L) dice."""

    kind: str
    number: int

    def ranks(self, count: int) -> range:
        """The places of the dice that count, among `count` dice sorted upwards."""
        cut = min(self.number, count)
        return {
            "KH": range(count - cut, count),
            "KL": range(cut),
            "DH": range(count - cut),
            "DL": range(cut, count),
        }[self.kind]


class Handful(Node):
    def __init__(self, count: int, sides: int, keep: Keep | None = None) -> None:
        check_dice(count, sides)
        self.dice = count
        self.sides = sides
        self.keep = keep
        self.text = f"{count}D{sides}" + (f"{keep.kind}{keep.number}" if keep else "")
        self._ranks = keep.ranks(count) if keep else range(count)
        self._lowest = 11 if sides == D66 else 1
        self.bounds = self._lowest * len(self._ranks), sides * len(self._ranks)

    def roll(self, cup: Cup, named: bool) -> Rolled:
        faces = [self._throw(cup) for _ in range(self.dice)]
        if self.keep:
            faces.sort()
        total = sum(faces[rank] for rank in self._ranks)
        return Rolled(total, f"{self.text if named else total}[{listed(faces)}]")

    def mean(self) -> float:
        if len(self._ranks) == self.dice:
            return sum(self.bounds) / 2
        # Sorted dice fall, on average, at even steps across the range of a die.
        step = (self.sides - self._lowest + 1) / (self.dice + 1)
        mean = sum(self._lowest - 0.5 + step * (rank + 1) for rank in self._ranks)
        return _within(self.bounds, mean)

    def _throw(self, cup: Cup) -> int:
        return 10 * cup.throw(6) + cup.throw(6) if self.sides == D66 else cup.throw(self.sides)


class Wrapped(Node):
    """A node between `before` and `after`: parentheses, or a run of minus signs."""

    def __init__(self, before: str, body: Node, after: str = "") -> None:
        self.before, self.body, self.after = before, body, after
        self.text = before + body.text + after
        self.dice = body.dice
        self.may_divide_by_zero = body.may_divide_by_zero
        self._sign = -1 if before.count("-") % 2 else 1
        low, high = sorted(self._sign * bound for bound in body.bounds)
        self.bounds = low, high

    def roll(self, cup: Cup, named: bool) -> Rolled:
        value, shown = self.body.roll(cup, named)
        return Rolled(self._sign * value, self.before + shown + self.after)

    def mean(self) -> float:
        return self._sign * self.body.mean()


class Chain(Node):
    """Operators of one precedence, left to right. It is flat, so length costs no recursion."""

    def __init__(self, first: Node, rest: list[tuple[Operator, Node]]) -> None:
        self.first, self.rest = first, rest
        self.text = first.text + "".join(op.sign + node.text + op.rounding for op, node in rest)
        self.dice = first.dice + sum(node.dice for _, node in rest)
        check_count(self.dice)
        self.may_divide_by_zero = first.may_divide_by_zero or any(
            node.may_divide_by_zero or (op.sign == "/" and node.bounds[0] <= 0 <= node.bounds[1])
            for op, node in rest
        )
        self._bounds_so_far = []
        self.bounds = first.bounds
        for op, node in rest:
            self.bounds = op.bounds(self.bounds, node.bounds)
            self._bounds_so_far.append(self.bounds)

    def roll(self, cup: Cup, named: bool) -> Rolled:
        value, shown = self.first.roll(cup, named)
        for op, node in self.rest:
            right = node.roll(cup, named)
            value = op.apply(value, right.value)
            shown += op.sign + right.shown + op.rounding
        return Rolled(value, shown)

    def mean(self) -> float:
        mean = self.first.mean()
        for (op, node), bounds in zip(self.rest, self._bounds_so_far, strict=True):
            mean = _within(bounds, op.mean(mean, node.mean()))
        return mean


def _within(bounds: Bounds, estimate: float) -> float:
    return float(min(max(estimate, bounds[0]), bounds[1]))
