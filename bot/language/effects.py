"""Reading a timed effect: `祝福 命中+10 3T`, `haste move+2 ap+1 2 turns`, `poison`."""

import re
import unicodedata
from functools import cache
from typing import Any

import msgspec

from bot.language.keywords import keyword
from bot.language.names import count_at
from bot.language.text import Folded, fold, is_boundary
from bot.language.ticks import take_ticks
from bot.language.vocabulary import entries, load, split
from bot.words import LANGS, words_for
from engine import limits
from engine.refusal import Refusal
from engine.unit import Effect

_SIGNED = r" ?(?P<{}>[-+ー] ?[0-9]{{1,9}})%?"
_PADDING = " \n,、"
_IN_PERCENT = ("hit", "defence")
"""Stats that can be percentages, so that `+10%` means `+10`."""


@cache
def _terms(table: str) -> dict[str, str]:
    """The ids, what the bot itself calls them, and what else people do."""
    terms: dict[str, str] = {}
    for lang in LANGS:
        for key, word in words_for(lang).entries.items():
            group, _, id_ = key.partition(".")
            if group == table and id_ in load("effects")[table]:
                terms |= {fold(word): id_, id_: id_}
            elif group == "also" and id_ in load("effects")[table]:
                terms |= dict.fromkeys(map(fold, word.split("|")), id_)
    return terms | dict(entries("effects", table))


def _any_of(words: list[str] | dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


@cache
def _part() -> re.Pattern[str]:
    resist, turns, strength = (
        _any_of(split(load("effects")["words"][key])) for key in ("resist", "turns", "strength")
    )
    return re.compile(
        rf"(?<![a-z_])(?:(?P<stat>{_any_of(_terms('stat'))}){_SIGNED.format('change')}"
        rf"|(?:(?:{resist}) ?)?(?P<element>{_any_of(_terms('element'))}) ?(?:{resist})?"
        + _SIGNED.format("resist")
        + rf"|(?:{strength}){_SIGNED.format('strength')}"
        rf"|(?:for )?(?<![0-9.+-])(?P<turns>[0-9]{{1,9}}) ?(?:{turns})"
        rf"|(?<![^ ,、])(?P<status>{_any_of(_terms('status'))})(?![^ ,、0-9]))"
    )


@cache
def _miswritten() -> re.Pattern[str]:
    """What would pass for part of a name, but was meant as a change or a length of time."""
    resist, times = _any_of(split(load("effects")["words"]["resist"])), _any_of(_seconds())
    # `exhaustion level 2` is a name.
    stats = _any_of([word for word, stat in _terms("stat").items() if stat != "level"])
    element = _any_of(_terms("element"))
    changed = rf"{stats}|(?:{resist}) ?(?:{element})|(?:{element}) ?(?:{resist})"
    return re.compile(
        rf"\S*[-+] ?[0-9]\S*"
        rf"|(?<![a-z])(?:{changed}) ?[=:x*/×]? ?[0-9]\S*"
        rf"|[0-9.]+ ?(?:{times})(?![a-z])"
        r"|(?<![a-z])[0-9]+d[0-9]*"
    )


@cache
def _denial() -> re.Pattern[str]:
    """In `immune to sleep`, the status is what the bearer is not to have."""
    return re.compile(rf"(?<![a-z])(?:{_any_of(split(load('effects')['words']['denials']))})$")


@cache
def _seconds() -> dict[str, str]:
    return dict(entries("effects", "times"))


@cache
def _length() -> re.Pattern[str]:
    turns = _any_of([word for word in split(load("effects")["words"]["turns"]) if len(word) > 1])
    figure = r"[0-9]{1,9}|[a-z]+(?= )|[一二三四五六七八九十]+"
    return re.compile(
        rf"(?<![a-z0-9.+-])({figure}) ?(?:{turns}|({_any_of(_seconds())}))(?![^ ,、])"
    )


def _in_turns(text: str, round_seconds: int | None) -> str:
    """With `1 minute` or `two rounds` as a figure of turns. `a turn` is left, for ticks."""
    folded = Folded(text)
    for found in reversed(list(_length().finditer(folded.text))):
        figure = "1" if found[2] and found[1] in ("a", "an") else found[1]
        end, count = count_at(figure, 0) or (0, 0)
        if end < len(figure):
            continue
        if found[2]:
            count = _rounds(count * int(_seconds()[found[2]]), round_seconds)
            if not count:
                word = folded.original(*found.span())
                raise Refusal("not_understood", "language.effect_time", word=word)
        start, stop = (len(folded.original(0, at)) for at in found.span())
        text = f"{text[:start]}{count}T{text[stop:]}"
    return text


def _rounds(seconds: int, round_seconds: int | None) -> int:
    """Nought, unless it is a whole number of them."""
    return seconds // round_seconds if round_seconds and not seconds % round_seconds else 0


def read_effect(text: str, round_seconds: int | None = None) -> Effect:
    """The name is what comes before the first change. With none, that change names it."""
    text, tick = take_ticks(_in_turns(text, round_seconds), _part())
    if tick:
        return msgspec.structs.replace(read_effect(text), tick=tick)
    folded = Folded(text.strip())
    parts = [part for part in _part().finditer(folded.text) if is_boundary(folded.text, part.end())]
    ends = [part.start() for part in parts] + [len(folded.text)]
    for part, end in zip(parts, ends[1:], strict=True):
        if stray := folded.original(part.end(), end).strip(_PADDING + "　"):
            raise _bad_part(stray)
    name = folded.original(0, ends[0]).strip(_PADDING + "　")
    if wrong := _miswritten().search(folded.text, 0, ends[0]):
        raise _bad_part(folded.original(*wrong.span()))
    if name and parts and parts[0]["status"] and _denial().search(fold(name)):
        raise _bad_part(folded.original(0, parts[0].end()))
    _check_parts(folded, parts)
    if not name and parts and not parts[0]["turns"]:
        name = folded.original(*parts[0].span())
    return _effect(name, parts)


def _check_parts(folded: Folded, parts: list[re.Match[str]]) -> None:
    """Each thing is said once, and in a way that the effect can hold."""
    said = set()
    for part in parts:
        text, stat = folded.original(*part.span()), _terms("stat").get(part["stat"])
        subject = stat or _terms("element").get(part["element"]) or part["status"] or part.lastgroup
        if subject in said:
            raise Refusal("not_understood", "effect_twice", word=text)
        said.add(subject)
        if stat and stat not in _IN_PERCENT and part[0].endswith("%"):
            raise _bad_part(text)
        if keyword(part["stat"] or "", "speed") and _looks_like_feet(_signed(part["change"])):
            raise _bad_part(text)
        if stat == "extra_hp" and _signed(part["change"]) <= 0:
            raise _bad_part(text)


def _looks_like_feet(change: int) -> bool:
    """An effect's move is in cells, and a stat block's `speed+10` is not."""
    return abs(change) >= 10 and change % 5 == 0


def _check_name(name: str) -> None:
    if not name:
        raise Refusal("not_understood", "language.effect_name")
    if len(name) > limits.NAME_LENGTH:
        raise Refusal("too_big", "language.long_effect", limit=limits.NAME_LENGTH)
    if any(unicodedata.category(char) == "Cc" for char in name):
        raise Refusal("not_understood", "file.control_character", text=repr(name)[1:-1])


def _effect(name: str, parts: list[re.Match[str]]) -> Effect:
    _check_name(name)
    fields: dict[str, Any] = {"name": name, "changes": {}, "resist": {}, "statuses": []}
    for part in parts:
        if part["stat"]:
            fields["changes"][_terms("stat")[part["stat"]]] = _signed(part["change"])
        elif part["element"]:
            fields["resist"][_terms("element")[part["element"]]] = _signed(part["resist"])
        elif part["status"]:
            fields["statuses"].append(_terms("status")[part["status"]])
        elif part["strength"]:
            fields["strength"] = _signed(part["strength"])
        elif int(part["turns"]):
            fields["turns"] = int(part["turns"])
        else:
            raise _bad_part(part[0])
    fields["extra_hp"] = fields["changes"].pop("extra_hp", 0)
    try:
        return msgspec.convert(fields, Effect)
    except msgspec.ValidationError:
        raise Refusal("too_big", "language.big_number", limit=limits.STAT) from None


def _signed(text: str) -> int:
    return int(text.replace("ー", "-").replace(" ", ""))


def _bad_part(word: str) -> Refusal:
    return Refusal("not_understood", "language.effect_part", word=word[: limits.NAME_LENGTH])
