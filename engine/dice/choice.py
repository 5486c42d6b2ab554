"""`choice`: picks among items, which stay exactly as they were typed."""

import re
from dataclasses import dataclass

from engine import limits
from engine.dice.command import steps
from engine.dice.cup import Cup
from engine.dice.lexer import narrow, whole_number
from engine.refusal import Refusal

_CLOSERS = {"[": "]", "(": ")"}
_NUMBERS = re.compile(r"([0-9]+)-([0-9]+)")
_LETTERS = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]")


@dataclass(frozen=True)
class Choice:
    items: tuple[str, ...]
    picks: int
    opener: str
    """Empty where spaces separate the items."""

    @property
    def throws(self) -> float:
        return self.picks

    def roll(self, cup: Cup) -> str:
        left = list(self.items)
        picked = [left.pop(cup.throw(len(left)) - 1) for _ in range(self.picks)]
        name = "choice" if self.picks == 1 else f"choice{self.picks}"
        if not self.opener:
            return steps(f"({name} {' '.join(self.items)})", " ".join(picked))
        items = self.opener + ",".join(self.items) + _CLOSERS[self.opener]
        return steps(f"({name}{items})", ", ".join(picked))


def read_choice(picks: int, text: str) -> tuple[Choice, str]:
    """Reads the list that follows `choice` or `choice2`. Gives the comment after it too."""
    opener, comment = narrow(text[:1]), ""
    if opener in _CLOSERS:
        end = _closing(narrow(text), opener)
        items, comment = _split(text[1:end]), text[end + 1 :].strip()
    else:
        opener, items = "", text.split()
    if len(items) == 1:
        items = _expand(narrow(items[0]))
    if not items:
        raise Refusal("not_understood", "dice_choice_too_few")
    _check_size(len(items))
    if not 1 <= picks <= len(items):
        raise Refusal("not_understood", "dice_choice_picks", count=len(items))
    return Choice(tuple(items), picks, opener), comment


def _closing(text: str, opener: str) -> int:
    """Where the list ends: at the matching bracket or, if an item leaves one open, the last."""
    closer, depth = _CLOSERS[opener], 0
    for at, character in enumerate(text):
        depth += (character == opener) - (character == closer)
        if depth == 0:
            return at
    if closer not in text:
        raise Refusal("not_understood", "dice_choice_unclosed", closer=closer)
    return text.rindex(closer)


def _split(text: str) -> list[str]:
    # A Japanese keyboard types 、 for a comma, but beside real commas it is part of an item.
    parts = re.split("[,，]" if "," in narrow(text) else "、", text)
    return [item for part in parts if (item := part.strip())]


def _expand(item: str) -> list[str]:
    """The items of a range such as A-F or 3-10; none if it is not one."""
    if _LETTERS.fullmatch(item):
        return [chr(code) for code in range(ord(item[0]), ord(item[2]) + 1)]
    if numbers := _NUMBERS.fullmatch(item):
        first, last = map(whole_number, numbers.groups())
        _check_size(last - first + 1)
        return [str(number) for number in range(first, last + 1)]
    return []


def _check_size(size: int) -> None:
    if size > limits.REPEATS:
        raise Refusal("too_big", "dice_choice_too_many", limit=limits.REPEATS)
