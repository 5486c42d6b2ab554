"""Commands whose dice are read one by one: B, R (reroll) and U (exploding)."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from engine.dice.command import steps
from engine.dice.comparison import Comparison, read_comparison, read_sign
from engine.dice.cup import Cup, check_count, check_dice, listed
from engine.dice.grammar import Grammar
from engine.dice.lexer import Tokens
from engine.refusal import Refusal


class Group(NamedTuple):
    size: int
    sides: int


@dataclass(frozen=True)
class Pool:
    letter: str
    groups: tuple[Group, ...]
    goal: Comparison | None

    @property
    def throws(self) -> float:
        return sum(group.size for group in self.groups)

    def roll(self, cup: Cup) -> str:
        faces = [face for group in self.groups for face in cup.throw_many(*group)]
        result = steps(self._echo(""), listed(faces))
        return steps(result, self._successes(faces)) if self.goal else result

    def _echo(self, options: str) -> str:
        dice = "+".join(f"{size}{self.letter}{sides}" for size, sides in self.groups)
        return f"({dice}{options}{self.goal or ''})"

    def _successes(self, values: list[int]) -> str:
        return f"成功数{sum(map(self.goal.holds, values)) if self.goal else 0}"


@dataclass(frozen=True)
class Rerolling(Pool):
    """Each face that meets `again` adds one more die to the pool."""

    again: Comparison

    def __post_init__(self) -> None:
        if any(self.again.faces(sides) == sides for _, sides in self.groups):
            raise Refusal("not_understood", "dice_endless")

    @property
    def throws(self) -> float:
        return sum(size * sides / (sides - self.again.faces(sides)) for size, sides in self.groups)

    def roll(self, cup: Cup) -> str:
        waiting, batches = deque(self.groups), []
        while waiting:
            group = waiting.popleft()
            batches.append(cup.throw_many(*group))
            if more := sum(map(self.again.holds, batches[-1])):
                waiting.append(Group(more, group.sides))
        same_sign = self.goal and self.goal.sign == self.again.sign
        return steps(
            self._echo(f"[{self.again.target if same_sign else self.again}]"),
            " + ".join(map(listed, batches)),
            self._successes([face for batch in batches for face in batch]),
        )


@dataclass(frozen=True)
class Exploding(Rerolling):
    """The added die counts towards the die that caused it."""

    modifier: int

    def roll(self, cup: Cup) -> str:
        runs = [self._run(cup, sides) for size, sides in self.groups for _ in range(size)]
        modifier = f"{self.modifier:+}" if self.modifier else ""
        shown = ",".join(f"{sum(run)}[{listed(run)}]" if run[1:] else listed(run) for run in runs)
        values = [sum(run) + self.modifier for run in runs]
        total = sum(map(sum, runs)) + self.modifier
        return steps(
            self._echo(f"[{self.again.target}]{modifier}"),
            shown + modifier,
            self._successes(values) if self.goal else f"{max(values)}/{total}(最大/合計)",
        )

    def _run(self, cup: Cup, sides: int) -> list[int]:
        run = [cup.throw(sides)]
        while self.again.holds(run[-1]):
            run.append(cup.throw(sides))
        return run


def read_pool(tokens: Tokens) -> Pool:
    """groups [comparison]"""
    grammar = Grammar(tokens)
    return Pool("B", _groups(grammar, "B"), read_comparison(grammar))


def read_rerolling(tokens: Tokens) -> Rerolling:
    """groups ("[" [sign] sum "]" [comparison] | [comparison] ["@" [sign] sum])"""
    grammar = Grammar(tokens)
    groups = _groups(grammar, "R")
    sign, threshold = "", None
    if tokens.accept("["):
        sign, threshold = read_sign(tokens), grammar.fixed_sum()
        tokens.expect("]")
    goal = read_comparison(grammar)
    if threshold is None and tokens.accept("@"):
        sign, threshold = read_sign(tokens), grammar.fixed_sum()
    if threshold is not None:
        again = Comparison(sign or (goal.sign if goal else ">="), threshold)
        return Rerolling("R", groups, goal, again)
    if goal is None:
        raise Refusal("not_understood", "dice_no_threshold")
    return Rerolling("R", groups, goal, goal)


def read_exploding(tokens: Tokens) -> Exploding:
    """groups ("[" sum "]" [modifier] [comparison] | [modifier] [comparison] "@" sum)"""
    grammar = Grammar(tokens)
    groups = _groups(grammar, "U")
    threshold = None
    if tokens.accept("["):
        threshold = grammar.fixed_sum()
        tokens.expect("]")
    modifier = grammar.fixed_sum() if tokens.next in ("+", "-") else 0
    goal = read_comparison(grammar)
    if threshold is None:
        if not tokens.accept("@"):
            raise Refusal("not_understood", "dice_no_threshold")
        threshold = grammar.fixed_sum()
    return Exploding("U", groups, goal, Comparison(">=", threshold), modifier)


def _groups(grammar: Grammar, letter: str) -> tuple[Group, ...]:
    """term letter term {"+" term letter term}"""
    tokens, groups = grammar.tokens, []
    while True:
        size = grammar.fixed_term()
        tokens.expect(letter)
        groups.append(Group(size, grammar.fixed_term()))
        check_dice(*groups[-1])
        if tokens.after_term(skip=1) != letter or not tokens.accept("+"):
            check_count(sum(group.size for group in groups))
            return tuple(groups)
