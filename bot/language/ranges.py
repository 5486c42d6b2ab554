"""What `range` is asked: `Ann via A3 B5`, `Ann jump`, 「アン A3経由」."""

import re

from bot.language.accounting import misused
from bot.language.keywords import keyword, without_particles
from bot.language.names import match_units
from bot.language.places import place_at
from bot.language.text import Folded, is_boundary
from engine import limits
from engine.board.cell import Cell
from engine.refusal import Refusal
from engine.views import View

_LONGEST_WORD = 8
_LONGEST_NAME = 2 * limits.NAME_LENGTH
_BETWEEN = re.compile(r"(?:[\s,、・→>]|and\b|then\b|[とをのでに])*")


def read_range(text: str, view: View) -> tuple[str, tuple[Cell, ...], bool]:
    """The unit's name, which may be empty, the waypoints, and whether it is to jump."""
    if not text or match_units(text, view):
        return text, (), False
    folded = Folded(text)
    # A cell alone names the unit on it, so the longest name that leaves a whole request wins.
    for start in reversed(range(min(len(folded.text), _LONGEST_NAME))):
        name = without_particles(folded.original(0, start))
        asked = _request(folded.text, start, view) if is_boundary(folded.text, start) else None
        if asked and (not name or match_units(name, view)):
            return name, *asked
    if any(keyword(word, "range_via", "range_jump") for word in text.split()):
        raise misused(text, Refusal("not_understood", "range_how"))
    return text, (), False


def _request(text: str, at: int, view: View) -> tuple[tuple[Cell, ...], bool] | None:
    cells: list[Cell] = []
    words: set[str] = set()
    while (at := _skip(text, at)) < len(text):
        if word := _word_at(text, at):
            at = word[0]
            words.add(word[1])
        elif place := place_at(text, at, view.board):
            at = place[0]
            cells.append(place[1])
        else:
            return None
    return (tuple(cells), "jump" in words) if words and bool(cells) == ("via" in words) else None


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def _word_at(text: str, at: int) -> tuple[int, str] | None:
    for end in range(min(len(text), at + _LONGEST_WORD), at, -1):
        if is_boundary(text, end) and (word := keyword(text[at:end], "range_via", "range_jump")):
            return end, word.removeprefix("range_")
    return None
