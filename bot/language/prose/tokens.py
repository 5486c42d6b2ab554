"""The words of free text, as the lexer finds them and later passes refine them."""

from dataclasses import dataclass
from typing import Any

BREAKS = frozenset({"pause", "link", "stop", "question"})
"""The kinds that end a phrase."""
UNREAD = frozenset({"unknown", "past", "participle"})
CONTENT = frozenset(
    {"verb", "unit", "enemy", "ally", "anaphor", "self", "own", "weapon", "arm", "item", "door"}
    | {"skill", "cell", "heading", "arrow", "length", "farthest", "number", "degrees"}
)
"""The kinds that say what is done, and where or to whom."""


@dataclass(slots=True)
class Token:
    """`kind` is a key of words.toml, or the kind of thing that `value` holds."""

    kind: str
    value: Any = None
    start: int = 0
    end: int = 0
    form: str = ""
    """Of a verb: its inflection, and then its mood."""
    mark: str = ""
    """Of a noun: the particle or preposition that goes with it. Of a verb: its caution."""
    firm: bool = False
    """It ends a Japanese verb in the form in which speakers tell of their own deeds."""


NOTHING = Token("")


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def divided(tokens: list[Token], kinds: frozenset[str]) -> list[list[Token]]:
    """Runs of tokens, each with the token of these kinds that ends it."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        runs[-1].append(token)
        if token.kind in kinds:
            runs.append([])
    return [run for run in runs if run]
