"""Dice notation as tokens, whatever the width and case that it was typed in."""

import re

from engine.refusal import Refusal

DIGITS = 30
"""The longest number, typed or computed: it keeps a long product cheap."""

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(typed): ord(meant) for typed, meant in zip("−ー‐–×÷", "----*/", strict=True)
}
_SIGNS = str.maketrans({"≦": "<=", "≤": "<=", "≧": ">=", "≥": ">=", "≠": "<>"})
_TOKEN = re.compile(r"[0-9]+|[<>=!]+|[KD][HL]|MAX|MIN|[-+*/()\[\]@?BCDFRSU]")
_SHOWN_LENGTH = 40


def narrow(text: str) -> str:
    """Half-width for full-width, one character for one, so positions fit the original."""
    return text.translate(_NARROW)


def spelt_plainly(text: str) -> str:
    """In half-width capitals, with the ASCII spelling of each sign."""
    return narrow(text).translate(_SIGNS).upper()


def whole_number(digits: str) -> int:
    if len(digits) > DIGITS:
        raise Refusal("too_big", "dice_number_too_long", limit=DIGITS)
    return int(digits)


def unreadable(text: str) -> Refusal:
    shown = text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "…"
    return Refusal("not_understood", "dice_unreadable", text=shown)


class Tokens:
    """A cursor over the tokens of `text`. Past the last one, `next` is empty."""

    def __init__(self, text: str) -> None:
        self.text = text
        words = spelt_plainly(text).split()
        self._tokens = [token for word in words for token in _TOKEN.findall(word)]
        self._at = 0
        if "".join(self._tokens) != "".join(words):
            raise unreadable(text)

    @property
    def next(self) -> str:
        return self._token(self._at)

    @property
    def at_term(self) -> bool:
        return self.next == "(" or self.next.isdigit()

    def take(self) -> str:
        self._at += 1
        return self._token(self._at - 1)

    def accept(self, *wanted: str) -> str:
        """Takes the next token if it is one of `wanted`; otherwise gives an empty string."""
        return self.take() if self.next in wanted else ""

    def expect(self, wanted: str) -> None:
        if self.take() != wanted:
            raise unreadable(self.text)

    def expect_end(self) -> None:
        self.expect("")

    def number(self) -> int:
        if not self.next.isdigit():
            raise unreadable(self.text)
        return whole_number(self.take())

    def after_term(self, skip: int = 0) -> str:
        """What follows the number or the parentheses that start `skip` tokens ahead."""
        depth = 0
        for at in range(self._at + skip, len(self._tokens)):
            token = self._tokens[at]
            depth += (token == "(") - (token == ")")
            if depth <= 0:
                return self._token(at + 1) if token == ")" or token.isdigit() else ""
        return ""

    def _token(self, at: int) -> str:
        return self._tokens[at] if at < len(self._tokens) else ""
