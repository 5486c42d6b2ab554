"""Characters from other tools' sheets, which label their figures as each game does."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.formats.imported import Note
from bot.formats.problems import each_of, quoted
from bot.formats.sheet import SHEET, unit_name
from bot.formats.text import fold
from bot.formats.units import filled
from bot.formats.values import Fields, whole
from bot.formats.vocabulary import find, name_of
from bot.wording.words import Lang, words_for
from engine import limits
from engine.refusal import Refusal
from engine.rules import Ruleset

MOVE_FIELDS = ("移動", "移動力", "Speed", "速度", "移動速度", "MOV")
"""The labels that give movement, the most preferred first, unless a server lists its own."""

_FIGURES = (
    "hp",
    "extra_hp",
    "ap",
    "level",
    "hit",
    "defence",
    "armour",
    "initiative",
    "attack",
    "air_attack",
    "troops",
)
_SUFFIX_ROOM = 4
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff]")


class Entry(NamedTuple):
    """A labelled figure. Only a resource, such as HP, has a `current` value."""

    label: str
    value: str
    current: str = ""
    unit: str = ""


class Reading:
    """One import's setting, and the notes and names that it gathers."""

    def __init__(self, rules: Ruleset, lang: Lang, move_fields: Sequence[str] | None) -> None:
        self.rules = rules
        self.lang = lang
        self.move_fields = [fold(label) for label in move_fields or MOVE_FIELDS]
        self.notes: list[Note] = []
        self._names: set[str] = set()
        self._alike: dict[tuple[str, ...], list[str]] = {}

    def note(self, key: str, **facts: object) -> None:
        self.notes.append(Note(key, facts))

    def name(self, written: str) -> str:
        """A name that a unit may have and that no other character of the file has."""
        tidy = " ".join(_UNPRINTABLE.sub(" ", written[:200]).split())
        stem = tidy[: limits.NAME_LENGTH].strip() or words_for(self.lang)("import_note.unnamed")
        name, copy = stem, 1
        while fold(name) in self._names or not _is_allowed(name):
            copy += fold(name) in self._names
            name = f"{stem[: limits.NAME_LENGTH - _SUFFIX_ROOM].strip()}#{copy}"
        self._names.add(fold(name))
        if name != tidy:
            self.note("renamed", old=quoted(tidy), name=name)
        return name

    def character(self, written_name: str, entries: Sequence[Entry], known: Fields) -> Fields:
        """A sheet from the labels that mean something here. An unreadable figure is only noted."""
        sheet = {"name": self.name(written_name)} | known
        for key, candidates in self._candidates(entries):
            first = candidates[0]
            twins = [entry.value for entry in candidates if fold(entry.label) == fold(first.label)]
            facts = {"name": sheet["name"], "field": quoted(first.label)}
            if len(twins) > 1:
                self.note("ambiguous", values=[quoted(twin) for twin in twins[:5]], **facts)
            try:
                sheet |= _figure(key, first)
            except Refusal as refusal:
                self.note("unreadable", cause=each_of(refusal)[0], **facts)
        self.report(sheet)
        return sheet

    def _candidates(self, entries: Sequence[Entry]) -> Iterable[tuple[str, list[Entry]]]:
        """For each field, its entries, best first: `HP` before a `生命力` that is an ability."""
        ranked: dict[str, list[tuple[int, Entry]]] = {}
        for entry in entries:
            label = fold(entry.label[:100])
            if not (entry.value.strip() or entry.current.strip()):
                continue
            if label in self.move_fields:
                ranked.setdefault("move", []).append((self.move_fields.index(label), entry))
            elif key := find(label, _FIGURES):
                rank = (label not in (fold(key), fold(name_of(key, "ja")))) + (not entry.current)
                ranked.setdefault(key, []).append((rank, entry))
        for key, found in ranked.items():
            yield key, [entry for _, entry in sorted(found, key=lambda pair: pair[0])]

    def report(self, sheet: Fields) -> None:
        """Notes which fields the sheet gives, and which the ruleset's defaults fill."""
        shown = [key for key in sheet if key not in ("name", "portrait")]
        self._note_alike("read", sheet["name"], [name_of(key, self.lang) for key in shown])
        full, words = filled(sheet, self.rules, self.lang), words_for(self.lang)
        defaults = [
            words("import_note.pair", key=name_of(key, self.lang), value=full.get(key, "∞"))
            for key in dict.fromkeys((*self.rules.unit, "move"))
            if key not in sheet and isinstance(full.get(key, ""), int | float | str)
        ]
        self._note_alike("defaults", sheet["name"], defaults)

    def _note_alike(self, key: str, name: str, fields: list[str]) -> None:
        """Characters of which the same is to be said share one note."""
        names = self._alike.setdefault((key, *fields), [])
        if fields and not names:
            self.note(key, name=names, fields=fields)
        names.append(name)


def _is_allowed(name: str) -> bool:
    try:
        unit_name(name)
    except Refusal:
        return False
    return True


def _figure(key: str, entry: Entry) -> Fields:
    value, current = entry.value.strip(), entry.current.strip()
    if key == "move":
        text = current or value
        return {key: SHEET[key](text + entry.unit if text[-1].isdecimal() else text)}
    if key != "hp":
        return {key: SHEET[key](value or current)}
    # HP of 0 out of 0 is a sheet that has not been filled in.
    most = whole(value or current, low=1)
    left = max(0, whole(current)) if current else most
    return {key: left} if left >= most else {key: most, "current_hp": left}
