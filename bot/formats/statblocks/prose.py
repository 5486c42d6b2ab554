"""The wording of traits and actions, and an account of how much of it was understood."""

import re

from bot.formats.statblocks.block import ABILITY_NAMES, CONDITIONS, DAMAGE_TYPES
from bot.formats.text import narrow

ABILITY = "|".join(ABILITY_NAMES)
CONDITION = "|".join(CONDITIONS)
FEET = r"[- ]?(?:ft\b\.?|feet|foot)"
_DICE = r"\d{1,3}d\d{1,3}(?: ?[+-] ?\d{1,4})?"
DAMAGE = rf"(?:\d+ ?\( ?({_DICE}) ?\)|({_DICE}|\d{{1,4}})) ({'|'.join(DAMAGE_TYPES)})"
"""With `part_of`, one part of a damage roll."""

_FILLER_WORDS = """a an the and or of to in on at it its is be if that each one must make makes
    succeed target targets creature creatures has have take takes taking condition area line cone
    hit failure failed save success successful become becomes knocked plus ft damage ending effect
    itself can see within wide feet this magic magically against"""
_FILLER = frozenset(_FILLER_WORDS.split())
_SENTENCE_END = re.compile(r"(?<!\bft)\.(?: |$)")


def tidy(text: str) -> str:
    """On one line, without Markdown's emphasis or a typesetter's signs."""
    return " ".join(re.sub(r"[*_\u00ad\u200b]", "", narrow(text)).replace("’", "'").split())


def part_of(match: re.Match[str]) -> str:
    return f"{(match[1] or match[2]).replace(' ', '').upper()} {match[3]}"


class Prose:
    """Text in lower case, from which each phrase is struck out as it is applied."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text).lower()
        self._left = list(self.text)

    def find(self, pattern: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        return re.compile(pattern).search(self.text, start, len(self.text) if end is None else end)

    def take(self, pattern: str, start: int = 0, end: int | None = None) -> re.Match[str] | None:
        if match := self.find(pattern, start, end):
            self.strike(*match.span())
        return match

    def strike(self, start: int, end: int) -> None:
        self._left[start:end] = " " * (end - start)

    def restore(self) -> None:
        self._left = list(self.text)

    def sentence_round(self, at: int) -> tuple[int, int]:
        ends = [0, *(match.end() for match in _SENTENCE_END.finditer(self.text)), len(self.text)]
        return max(end for end in ends if end <= at), min(
            (end for end in ends if end > at), default=len(self.text)
        )

    @property
    def spent(self) -> bool:
        return _FILLER.issuperset(re.findall(r"\w+", "".join(self._left)))
