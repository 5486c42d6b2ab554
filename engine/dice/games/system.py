"""What a game system adds to the common commands, and the pieces that its patterns share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from engine.dice.command import Command
from engine.dice.comparison import Comparison
from engine.dice.grammar import IMPLICIT_SIDES, Grammar
from engine.dice.lexer import Tokens
from engine.dice.totals import Total

Match = re.Match[str]


def _brackets(depth: int) -> str:
    inner = f"|{_brackets(depth - 1)}" if depth > 1 else ""
    return rf"\((?:[-+*/0-9UCRF]{inner})++\)"


# Possessive, so that a long line that is no command fails without backtracking.
TERM = rf"(?:[0-9]++|{_brackets(6)})"
SUM = rf"[-+]*+{TERM}(?:[-+*/]++{TERM})*+"
MODIFIER = rf"(?P<modifier>(?=[-+]){SUM})?"
GOAL = rf"(?:(?P<sign>>=?)(?P<target>{SUM}))?"


@dataclass(frozen=True)
class GameDice:
    id: str
    """BCDice's name for the game."""
    checks: Mapping[str, Callable[[Match], Command]]
    """A reader for each pattern. A pattern is a whole command, in capitals and without spaces."""
    tables: str = "(?!)"
    """The pattern of the game's random tables, which are left out."""
    sides: int = IMPLICIT_SIDES
    """Of a die written without them, as in 2D."""
    judge: Callable[[Total], Command] | None = None
    """The game's own reading of an ordinary sum of dice."""

    def knows(self, word: str) -> bool:
        return any(re.fullmatch(pattern, word) for pattern in self.checks)

    def is_table(self, word: str) -> bool:
        return re.fullmatch(self.tables, word) is not None

    def read(self, word: str) -> Command | None:
        for pattern, read in self.checks.items():
            if match := re.fullmatch(pattern, word):
                return read(match)
        return None


def number(text: str | None, default: int = 0) -> int:
    """The value of arithmetic that a pattern caught."""
    if not text:
        return default
    tokens = Tokens(text)
    value = Grammar(tokens).fixed_sum()
    tokens.expect_end()
    return value


def goal_of(match: Match) -> Comparison | None:
    return Comparison(match["sign"], number(match["target"])) if match["sign"] else None


def signed(modifier: int) -> str:
    return f"{modifier:+}" if modifier else ""


def verdict(success: bool) -> str:
    return "成功" if success else "失敗"
