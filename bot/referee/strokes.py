"""Splitting a line of `paint` that has several brushes: `wall A1:A5, water C3:D4`."""

import re
from collections.abc import Callable

from bot.formats.text import narrow
from bot.language.keywords import keyword

_CELL = re.compile(r"[A-Za-z]{1,2}[0-9]")
_BREAK = re.compile(r"(?<=[,、])\s*|\s+")
_PAUSE = (",", "、")


def strokes_of(text: str, is_brush: Callable[[list[str]], bool]) -> list[str]:
    """Each has its brush before its cells, or each after. `is_brush` looks at the first words.

    A word between two strokes, such as `east`, could belong to either, so nothing is split there.
    """
    words = [word for word in _BREAK.split(narrow(text)) if word]
    brushes = [n for n in range(len(words)) if is_brush(words[n : n + 2])]
    cells = [n for n, word in enumerate(words) if _CELL.search(word)]
    if len(brushes) < 2 or not cells:
        return [text]
    leading, trailing = (brushes, cells) if brushes[0] < cells[0] else (cells, brushes)
    cuts = [0]
    for at in leading:
        before = at - 1
        while before > 0 and keyword(words[before], "around_areas"):
            before -= 1
        ended = before in trailing or words[before].endswith(_PAUSE)
        if ended and any(cuts[-1] <= n < at for n in trailing) and at <= trailing[-1]:
            cuts.append(at)
    ends = [*cuts[1:], len(words)]
    return [" ".join(words[start:end]) for start, end in zip(cuts, ends, strict=True)]
