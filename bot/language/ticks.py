"""Reading what an effect does on each turn: `hp-2 each turn`, `毎ターン1D6ダメージ`."""

import re
from functools import cache

from bot.language.text import Folded, fold
from bot.language.vocabulary import load, split
from engine import limits
from engine.dice.sums import parse_sum
from engine.refusal import Refusal

_DICE = r"(?:[0-9]{0,9}d)?[0-9]{1,9}"
_SUM = rf"{_DICE}(?: ?[-+] ?{_DICE}){{0,9}}"
_GAP = r"[ ,、]*(?:and )?"


def _words(key: str) -> str:
    words = sorted(map(fold, split(load("effects")["tick"][key])), key=len, reverse=True)
    return "|".join(
        rf"(?<![a-z]){w}(?![a-z])" if w[0].isalpha() and w.isascii() else w for w in words
    )


@cache
def _each() -> re.Pattern[str]:
    return re.compile(_words("each"))


@cache
def _change() -> str:
    point, loss, gain, ending = map(_words, ("point", "loss", "gain", "ending"))
    name = rf"(?!{loss}|{gain})[^ ,、0-9+-][^ ,、+-]{{0,31}}?"
    return (
        rf"(?P<gains>{gain}) (?P<gained>{_SUM})(?: hp)?"
        rf"|(?:{loss}) (?P<lost>{_SUM})"
        rf"|(?:(?P<pool>[a-z]{{2,32}}|[^ ,、0-9]{{1,32}}(?=[がを]))[がを]?)?"
        rf"(?P<amount>{_SUM}) ?(?:{point})? ?(?:(?P<loss>{loss})|{gain})(?:{ending})?"
        rf"|(?P<name>{name}) ?(?P<signed>[-+ー] ?{_SUM})"
        rf"|(?P<leading>[-+] ?{_SUM}) ?(?P<after>[a-z]{{2,32}})"
    )


def take_ticks(text: str, lasting: re.Pattern[str]) -> tuple[str, dict[str, str]]:
    """The text without its ticks, and those. Each stands right before or after `each turn`."""
    tick: dict[str, str] = {}
    while True:
        folded = Folded(text)
        if not (each := _each().search(folded.text)):
            return text, tick
        found = _beside(folded.text, each, lasting)
        if not found or len(tick) >= limits.COUNTERS:
            raise Refusal("not_understood", "tick_how", text=text.strip()[:100])
        for change in found:
            name, amount = _meaning(folded, change)
            if name.casefold() in map(str.casefold, tick):
                raise Refusal("not_understood", "effect_twice", word=name)
            parse_sum(amount)
            tick[name] = amount
        start = min(each.start(), *(change.start("change") for change in found))
        end = max(each.end(), *(change.end("change") for change in found))
        _check_rest(folded, start, end, lasting)
        text = f"{folded.original(0, start)} {folded.original(end)}"


def _check_rest(folded: Folded, start: int, end: int, lasting: re.Pattern[str]) -> None:
    """Words after a tick must not become the end of the name before it."""
    rest = folded.text[end:].strip(" ,、")
    if rest and folded.text[:start].strip() and not (lasting.match(rest) or _each().search(rest)):
        word = folded.original(end).strip()[: limits.NAME_LENGTH]
        raise Refusal("not_understood", "language.effect_part", word=word)


def _beside(text: str, each: re.Match[str], lasting: re.Pattern[str]) -> list[re.Match[str]]:
    """Japanese puts its changes after the words, and English before. Either is read."""
    after, before = _following(text, each.end(), lasting), _preceding(text, each.start(), lasting)
    return (before or after) if each[0].isascii() or each[0][0] == "/" else (after or before)


def _following(text: str, at: int, lasting: re.Pattern[str]) -> list[re.Match[str]]:
    pattern, found = re.compile(rf"{_GAP}(?P<change>{_change()})"), list[re.Match[str]]()
    while (change := pattern.match(text, at)) and not _is_stat(change, lasting):
        found.append(change)
        at = change.end()
    return found


def _preceding(text: str, end: int, lasting: re.Pattern[str]) -> list[re.Match[str]]:
    pattern = re.compile(rf"(?<![^ ,、])(?P<change>{_change()}){_GAP}$")
    found: list[re.Match[str]] = []
    while (change := pattern.search(text, max(0, end - 200), end)) and not _is_stat(
        change, lasting
    ):
        found.insert(0, change)
        end = change.start()
    return found


def _is_stat(change: re.Match[str], lasting: re.Pattern[str]) -> bool:
    """The `hit-10` of `hit-10 hp-2 each turn` lasts, and does not tick."""
    return (
        bool(change["name"])
        and change["name"] != "hp"
        and lasting.fullmatch(change["change"]) is not None
    )


def _meaning(folded: Folded, change: re.Match[str]) -> tuple[str, str]:
    group = next((g for g in ("name", "after", "pool") if change[g]), None)
    name = folded.original(*change.span(group)) if group else "hp"
    name = "hp" if fold(name) in ("hp", "体力") else name
    if signed := change["signed"] or change["leading"]:
        return name, signed.replace("ー", "-").replace(" ", "").upper()
    amount = (change["amount"] or change["gained"] or change["lost"]).replace(" ", "").upper()
    amount = f"({amount})" if re.search("[-+]", amount) else amount
    return name, ("-" if change["loss"] or change["lost"] else "+") + amount
