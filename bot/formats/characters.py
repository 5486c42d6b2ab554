"""Characters from other tools' sheets, which label their figures as each game does."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bot.formats.columns import pool_key
from bot.formats.fields import measured_in_feet
from bot.formats.figures import figure, hit_points, leading_figure
from bot.formats.imported import Note, abridged
from bot.formats.kept import keep
from bot.formats.leftovers import Entry, Leftovers
from bot.formats.problems import each_of, quoted, within
from bot.formats.sheet import SHEET, TROOPS, unit_name
from bot.formats.text import fold
from bot.formats.typed import speed_in_feet
from bot.formats.units import filled
from bot.formats.values import Fields, whole
from bot.formats.vocabulary import find, name_of
from bot.words import Lang, words_for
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
    "attack",
    "air_attack",
    "troops",
    "max_hp",
    "current_hp",
)
"""Not initiative: on a sheet it is a bonus or a sort key, never the result of a roll."""
_GROUPS = 5
"""Past this many lines of one kind, a note gives the fields without saying whose they are."""
_SUFFIX_ROOM = 4
_KEPT_NAMED = 12
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff]")


class Reading:
    """One import's setting, and the notes and names that it gathers."""

    def __init__(self, rules: Ruleset, lang: Lang, move_fields: Sequence[str] | None) -> None:
        self.rules = rules
        self.lang = lang
        self.move_fields = [fold(label) for label in move_fields or MOVE_FIELDS]
        self.words = words_for(lang)
        self.leftovers: dict[str, Leftovers] = {}
        self._notes: list[Note] = []
        self._names: set[str] = set()
        self._alike: dict[tuple[str, ...], list[str]] = {}
        self._guesses: dict[str, list[str]] = {}

    def note(self, key: str, **facts: object) -> None:
        self._notes.append(Note(key, facts))

    def guess(self, name: str, guess: str, /, **facts: object) -> None:
        self._guesses.setdefault(name, []).append(self.words(f"import_note.{guess}", **facts))

    def told(self) -> tuple[Note, ...]:
        """What was left out or guessed comes first, since a reply shows only so many notes."""
        left_out = {name: self._labels(rest) for name, rest in self.leftovers.items()}
        return (
            *_grouped(left_out, "left_out", "left_out_of_some"),
            *_grouped(self._guesses, "guessed", "guessed_for_some"),
            *sorted(self._notes, key=lambda note: "name" in note.facts),
        )

    def _labels(self, rest: Leftovers) -> list[str]:
        labels = [*(entry.label for entry in rest.entries), *rest.others]
        worded = (self.words.entries.get(f"import_note.key.{label}", label) for label in labels)
        return [quoted(label).strip() or "?" for label in worded]

    def name(self, written: str) -> str:
        """A name that a unit may have and that no other character of the file has."""
        tidy = " ".join(_UNPRINTABLE.sub(" ", written[:200]).split())
        stem = tidy[: limits.NAME_LENGTH].strip() or self.words("import_note.unnamed")
        name, copy = stem, 1
        while fold(name) in self._names or not _is_allowed(name):
            copy += fold(name) in self._names
            name = f"{stem[: limits.NAME_LENGTH - _SUFFIX_ROOM].strip()}#{copy}"
        self._names.add(fold(name))
        if name != tidy:
            self.note("renamed", old=quoted(tidy), name=name)
        return name

    def character(self, written_name: str, whole_sheet: Leftovers, known: Fields) -> Fields:
        """A sheet from another tool's. What cannot be kept goes to `leftovers`."""
        name = self.name(written_name)
        entries = [entry for entry in whole_sheet.entries if entry.held or entry.label.strip()]
        sheet, found = {"name": name} | known, self._candidates(entries)
        chosen = {key: self._best(name, candidates) for key, candidates in found.items()}
        used: list[Entry] = []
        for key, entry, sources in _with_whole_hp(chosen):
            try:
                rolls_low = "hit" in chosen and "hit" not in sheet
                sheet |= self._fields(name, key, entry, rolls_low)
            except Refusal as refusal:
                cause = each_of(refusal)[0]
                self.note("unreadable", name=name, field=quoted(entry.label), cause=cause)
                continue
            used += sources
            if len(sources) == 1 and not _is_plainly(key, entry.label) and key != "move":
                self.guess(name, "read_as", label=quoted(entry.label), key=name_of(key, self.lang))
        rest = tuple(entry for entry in entries if not any(entry is one for one in used))
        self.report(sheet)
        with within(quoted(name)):
            more, self.leftovers[name] = keep(whole_sheet._replace(entries=rest), used)
        self.report_kept(name, more)
        sheet |= more
        return sheet

    def _best(self, name: str, candidates: list[Entry]) -> Entry:
        first = candidates[0]
        twins = [quoted(one.value) for one in candidates if fold(one.label) == fold(first.label)]
        if len(twins) > 1:
            self.note("ambiguous", values=twins[:5], name=name, field=quoted(first.label))
        return first

    def _fields(self, name: str, key: str, written: Entry, rolls_low: bool) -> Fields:
        value, current = (leading_figure(key, t.strip()) for t in (written.value, written.current))
        entry = written._replace(value=value, current=current)
        if key == "move":
            text = entry.held + entry.unit if entry.held[-1].isdecimal() else entry.held
            fields: Fields = {key: self.in_feet(name, SHEET[key](text))}
        elif key == "hp":
            fields = hit_points(value, current)
            if value and fields["hp"] > whole(value):
                self.guess(name, "raised_maximum")
        else:
            fields = {key: figure(key, entry, self.rules, rolls_low=rolls_low)}
        if entry.held != written.held:
            self.guess(name, "first_part", label=quoted(entry.label))
        return fields

    def in_feet(self, name: str, move: object) -> object:
        length = speed_in_feet(str(move))
        if length == str(move) or not measured_in_feet(self.rules.options):
            return move
        self.guess(name, "as_feet", feet=move)
        return length

    def _candidates(self, entries: Sequence[Entry]) -> dict[str, list[Entry]]:
        """For each field, its entries, best first: `HP` before a `生命力` that is an ability."""
        ranked: dict[str, list[tuple[int, Entry]]] = {}
        for entry in entries:
            label = fold(entry.label[:100])
            if not entry.held:
                continue
            if label in self.move_fields:
                ranked.setdefault("move", []).append((self.move_fields.index(label), entry))
            elif (key := find(label, _FIGURES) or pool_key(label)) and key in _FIGURES:
                rank = (not _is_plainly(key, label)) + (not entry.current)
                ranked.setdefault(key, []).append((rank, entry))
        return {
            key: [entry for _, entry in sorted(ranked[key], key=lambda pair: pair[0])]
            for key in (*_FIGURES, "move")
            if key in ranked
        }

    def report(self, sheet: Fields) -> None:
        """Notes which fields the sheet gives, and which the ruleset's defaults fill."""
        shown = [key for key in sheet if key not in ("name", "portrait")]
        self._note_alike("read", sheet["name"], [name_of(key, self.lang) for key in shown])
        full, words = filled(sheet, self.rules, self.lang), self.words
        if self.rules.counts_troops and full.get("hp", 0) > TROOPS:
            self.guess(sheet["name"], "as_troops", troops=TROOPS)
        defaults = [
            words("import_note.pair", key=name_of(key, self.lang), value=full.get(key, "∞"))
            for key in dict.fromkeys((*self.rules.unit, "move"))
            if key not in sheet and isinstance(full.get(key, ""), int | float | str)
        ]
        self._note_alike("defaults", sheet["name"], defaults)

    def report_kept(self, name: str, more: Fields) -> None:
        counted = [
            self.words(f"import_note.kept_{key}", count=len(kept), names=list(kept)[:_KEPT_NAMED])
            + "…" * (key != "palette" and len(kept) > _KEPT_NAMED)
            for key, kept in more.items()
        ]
        self._note_alike("kept", name, counted)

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


def _is_plainly(key: str, label: str) -> bool:
    return fold(label) in (fold(key), fold(name_of(key, "ja"))) or pool_key(label) == key


def _with_whole_hp(chosen: dict[str, Entry]) -> Iterator[tuple[str, Entry, list[Entry]]]:
    """Each field's entry and what it was made from. HP may come in two, or as `12/30`."""
    hp, most, left = (chosen.get(key) for key in ("hp", "max_hp", "current_hp"))
    if hp and not (hp.value and hp.current):
        most, left = (most, left or hp) if most else (hp, left)
    if most and left:
        yield "hp", Entry(most.label, most.held, left.held, pool=True), [most, left]
    elif hp := hp or most or left:
        now, slash, full = hp.value.replace("／", "/").partition("/")
        yield "hp", hp._replace(value=full, current=now) if slash and now.strip() else hp, [hp]
    yield from ((k, e, [e]) for k, e in chosen.items() if k not in ("hp", "max_hp", "current_hp"))


def _grouped(said: dict[str, list[str]], key: str, key_for_all: str) -> Iterable[Note]:
    """One note for each set of characters of whom the same things are to be said."""
    owners: dict[str, dict[str, None]] = {}
    for name, fields in said.items():
        for field in fields:
            owners.setdefault(field, {})[name] = None
    groups: dict[tuple[str, ...], list[str]] = {}
    for field, names in owners.items():
        groups.setdefault(tuple(names), []).append(field)
    if len(groups) > _GROUPS:
        return [Note(key_for_all, {"fields": abridged(owners)})]
    return [
        Note(key, {"name": names, "fields": abridged(shared)}) for names, shared in groups.items()
    ]
