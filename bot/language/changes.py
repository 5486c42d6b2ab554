"""Reading `:MP-3`, `:HP-2D6 :SAN=40` and the like."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bot.language.accounting import shortened, unused
from bot.language.asides import aside_in, pattern
from engine import limits
from engine.counters import folded
from engine.dice.lexer import narrow
from engine.dice.spacing import split_comment
from engine.params import REFERENCE
from engine.refusal import Refusal

_AMOUNT = r"[-+]? ?(?:[0-9({]|[dD][0-9])"
_CHANGE = re.compile(rf"([^\s:=+*/()\-][^:=+*/\n]{{0,40}}?) ?([-+]=?|=) ?(?={_AMOUNT})")
_START = re.compile(rf":(?=[^\s:=+*/()\-][^\s:=+*/]{{0,40}}? ?(?:[-+]=?|=) ?{_AMOUNT})")
_EMOJI = re.compile(r":[\w+-]+:(?!\w)")
_PAIR = re.compile(r"\(?([0-9d+]{1,20})/([0-9]{0,9}d[0-9+]{1,20}|[0-9]{1,9})\)?")
_STRAY = re.compile(r"[-+*/0-9dD()]*[0-9)](?!\S)")


class Change(NamedTuple):
    name: str
    amount: str
    """A sum of dice. It has a sign, unless it `sets`."""
    sets: bool
    remark: str = ""


def is_change(text: str, names: Iterable[str] = ()) -> bool:
    """`:smile:` and `:)` are talk. A counter's name and a sign are not, whatever follows."""
    line = narrow(text[:200]).strip()
    if not line.startswith(":") or _EMOJI.match(line):
        return False
    known = "|".join(re.escape(narrow(name)) for name in ("hp", *names))
    return bool(_START.match(line) or re.match(rf"(?i):(?:{known}) ?[-+*/=]", line))


def holds_change(comment: str) -> bool:
    return any(map(is_change, comment.split()))


def read_changes(text: str, names: Iterable[str] = ()) -> list[Change]:
    """Words after a change are a remark on it, unless they look like more of one."""
    known = sorted(names, key=len, reverse=True)
    first, *parts = " ".join(narrow(text).split()).split(":")
    parts = [part.strip(" ,、") for part in ([first] if first else []) + parts]
    if len(parts) > limits.COUNTERS + 1:
        raise Refusal("too_big", "too_many_changes", limit=limits.COUNTERS + 1)
    return [_change(part, known) for part in parts]


def _change(part: str, known: list[str]) -> Change:
    # A name may itself hold a sign, as in `slot-1`.
    own = (n for n in known if folded(part[: len(n)]) == folded(n))
    name = next((n for n in own if part[len(n) :].lstrip()[:1] in ("+", "-", "=")), "")
    rest = "x" + part[len(name) :] if name else part
    if not (found := _CHANGE.match(rest)):
        raise Refusal("not_understood", "change_how", text=part[: limits.NAME_LENGTH])
    tail = rest[found.end() :]
    _, remark = split_comment(REFERENCE.sub(lambda named: "1" * len(named[0]), tail))
    amount, remark = tail[: len(tail) - len(remark)].strip(), tail[len(tail) - len(remark) :]
    if _STRAY.match(remark) or _CHANGE.match(remark):
        raise unused(remark)
    if aside_in(remark, "condition") or pattern("reckoning").fullmatch(remark):
        raise Refusal("not_understood", "aside_in_change", text=shortened(remark))
    if _is_either_loss(amount):
        raise Refusal("not_understood", "either_loss", text=shortened(amount))
    sets = found[2] == "="
    return Change(name or found[1], amount if sets else found[2][0] + amount, sets, remark)


def _is_either_loss(amount: str) -> bool:
    """A sanity check's `1/1D6` or `0/1` is no division."""
    pair = _PAIR.fullmatch(amount.replace(" ", "").lower())
    if pair is None:
        return False
    return "d" in pair[2] or (pair[1].isdecimal() and int(pair[1]) < int(pair[2]))
