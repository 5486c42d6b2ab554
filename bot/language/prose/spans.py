"""Stretches of a message that are never orders: speech, asides, quotations and links."""

import re
from functools import cache

from bot.language.prose.tokens import Token
from bot.language.text import is_latin
from bot.language.vocabulary import after, load

_MARKUP = re.compile(r"https?://\S*")
_COMMENT = re.compile(r"(?:(?<![^\n])>|//|※|ooc:)([^\n]*)")
_OPENERS = ">/※oh<~|`"
_PAIRED = ("~~", "||", "```")
_ADDRESSEE = re.compile(r"<@[!&]?[0-9]{1,20}>")


@cache
def _brackets() -> dict[str, tuple[str, str]]:
    table = load("words")["brackets"]
    return {pair[0]: (pair[1], role) for role, pairs in table.items() for pair in pairs}


class Spans:
    def __init__(self, text: str) -> None:
        self.text = text
        self._unclosed: set[str] = set()

    def at(self, start: int) -> Token | None:
        text = self.text
        if text[start] not in _OPENERS and text[start] not in _brackets():
            return None
        if match := _MARKUP.match(text, start):
            return Token("noise", None, start, match.end())
        if match := _COMMENT.match(text, start):
            return Token("aside", match[1], start, match.end())
        if match := _ADDRESSEE.match(text, start):
            return Token("hedge", None, start, match.end())
        if text.startswith(_PAIRED, start):
            mark = next(mark for mark in _PAIRED if text.startswith(mark, start))
            end = self._close(mark, start + len(mark))
            inside = "" if mark == "~~" else text[start:end].strip(mark)
            return Token("aside", inside, start, end) if end else None
        return self._bracketed(start) if text[start] in _brackets() else None

    def _bracketed(self, start: int) -> Token | None:
        text = self.text
        closer, role = _brackets()[text[start]]
        if closer == "'" and start and (is_latin(text[start - 1]) or text[start - 1].isdigit()):
            return None
        end = self._close(closer, start + 1)
        while closer == "'" and end and is_latin(text[end : end + 1]):
            end = self._close(closer, end)
        if end is None and closer == "'":
            return None
        end = end or len(text)
        # An aside can take the message back: E3に移動（嘘）.
        for key in ("retract", "hedge") if role == "aside" else ():
            if after("words", key, text, start + 1) == end - 1:
                return Token("retract", None, start, end)
        if role == "aside":
            return Token("aside", text[start + 1 : end].removesuffix(closer), start, end)
        return Token("pause", "speech", start, end)

    def _close(self, closer: str, start: int) -> int | None:
        """A search that failed once is not repeated, which keeps lexing linear."""
        found = -1 if closer in self._unclosed else self.text.find(closer, start)
        if found < 0:
            self._unclosed.add(closer)
            return None
        return found + len(closer)
