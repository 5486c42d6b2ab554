"""Every way to refer to the units of a battle by name."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from bot.language.sounds import Sound, alike, romanise, sound_of
from bot.language.text import Folded, fold, is_boundary, is_kana, is_kanji, is_latin, skip
from bot.language.trie import Trie
from bot.language.vocabulary import after, load, lookup, split
from engine.unit import UnitId
from engine.views import View

EXACT, NICKNAME, WHOLE, PART, SOUND = range(5)
"""How closely a mention matches, best first."""

_LABELLED = re.compile(r"(.*?[^ #_(-])(?:[ #_(-]*([0-9]+)|(?:[ #_(-]+|(?<![a-zà-ž]))([a-z]))\)?")
_LABEL = re.compile(
    r"(?:[ #_(-]{0,2}|の|その| no\.? ?)([0-9]{1,4}(?![0-9d])|[a-z](?![a-z0-9']))\)?"
)
_LETTERS = frozenset("abcdefghjklm")
_PARTS = re.compile(r"[a-zà-ž]+|[ぁ-ゖー]+|[一-鿿々]+|[^\W\d_]+")
_LATIN_WORD = re.compile(r"[a-z]{2,20}(?![a-z])")
_KANA_WORD = re.compile(r"[ぁ-ゖー]{2,10}")


class Mention(NamedTuple):
    end: int
    ids: tuple[UnitId, ...]
    """Several are ambiguous. None is a known kind with a label that nobody has."""
    rank: int


Named = tuple[UnitId, str, tuple[str, ...]]


class Roster:
    """A name is a stem and perhaps a label: ゴブリン and A. Only the stem may be shortened."""

    def __init__(self, units: tuple[Named, ...]) -> None:
        self._names = {id_: name for id_, name, _ in units}
        self._labels: dict[UnitId, str] = {}
        self._sounds: dict[tuple[bool, str], list[tuple[Sound, UnitId]]] = {}
        exact: list[tuple[str, int, UnitId]] = []
        stems: list[tuple[str, int, UnitId]] = []
        for id_, name, nicknames in units:
            exact.append((fold(name), EXACT, id_))
            exact += [(fold(nickname), NICKNAME, id_) for nickname in nicknames]
            stem, self._labels[id_] = _stem_and_label(name)
            stems += [(form, rank, id_) for form, rank in _forms(stem)]
            for word in _spoken(stem):
                sound = sound_of(word)
                self._sounds.setdefault((word.isascii(), sound.consonants), []).append((sound, id_))
        self._exact, self._stems = _closest(exact), _closest(stems)
        self._openings = {(latin, sound[:2]) for latin, sound in self._sounds}
        self._has_latin = any(latin for latin, _ in self._sounds)
        self._by_label: dict[str, tuple[UnitId, ...]] = {}
        for id_, label in self._labels.items():
            self._by_label[label] = (*self.labelled(label), id_)

    def may_start(self, character: str) -> bool:
        """A quick test that spares most places in a text the search for a name."""
        known = character in self._exact or character in self._stems or is_latin(character)
        return known or (self._has_latin and is_kana(character))

    def labelled(self, label: str) -> tuple[UnitId, ...]:
        return self._by_label.get(label, ())

    def has_labels(self, ids: tuple[UnitId, ...]) -> bool:
        return any(self._labels[id_] for id_ in ids)

    def mentions(self, folded: Folded, start: int) -> list[Mention]:
        """The best mention of each length that starts here, shortest first."""
        text = folded.text
        found = [
            self._spelt(folded, start, Mention(end, ids, rank))
            for end, ((ids, rank),) in self._exact.prefixes(text, start)
            if is_boundary(text, end)
        ]
        for stem in self._stems_at(folded, start):
            if is_boundary(text, stem.end):
                found.append(stem)
            elif len(stem.ids) > 1 and text[stem.end] == "s" and is_boundary(text, stem.end + 1):
                found.append(stem._replace(end=stem.end + 1))
            found += self._with_label(text, stem)
        if len(found) < 2:
            return found
        ranked = sorted(found, key=lambda m: (bool(m.ids), -m.rank, -len(m.ids)))
        return sorted({mention.end: mention for mention in ranked}.values())

    def _spelt(self, folded: Folded, start: int, mention: Mention) -> Mention:
        """Of names that fold alike, the one with these very characters."""
        typed = folded.original(start, mention.end)
        same = tuple(id_ for id_ in mention.ids if self._names[id_] == typed)
        return mention._replace(ids=same or mention.ids)

    def _stems_at(self, folded: Folded, start: int) -> Iterator[Mention]:
        for end, ((ids, rank),) in self._stems.prefixes(folded.text, start):
            yield Mention(end, ids, rank)
        for word in self._foreign_words(folded, start):
            sound = sound_of(word)
            known = self._sounds.get((not word.isascii(), sound.consonants), ())
            if ids := tuple(dict.fromkeys(id_ for own, id_ in known if alike(own, sound))):
                yield Mention(start + len(word), ids, SOUND)

    def _foreign_words(self, folded: Folded, start: int) -> list[str]:
        if match := _LATIN_WORD.match(folded.text, start):
            return [match[0], match[0][:-1]]  # The last letter may be a label: gobA.
        if not self._has_latin or not (match := _KANA_WORD.match(folded.text, start)):
            return []
        if (True, sound_of(match[0]).consonants[:2]) not in self._openings:
            return []
        return [match[0][:length] for length in range(2, len(match[0]) + 1)]

    def _with_label(self, text: str, stem: Mention) -> Iterator[Mention]:
        """A label that none of these units has makes a mention of nobody, never of a namesake."""
        if match := _LABEL.match(text, stem.end):
            end, label = match.end(), match[1].lstrip("0")
        elif spelt := lookup("names", "labels").longest(text, skip(text, stem.end, " の")):
            end, label = spelt
        else:
            return
        ids = tuple(id_ for id_ in self.labelled(label) if id_ in stem.ids)
        counted = after("names", "number", text, end)
        spaced = text[stem.end] == " "
        if label.isalpha():
            # Other letters are words, as えい is: "i", "n", "w/".
            certain = label in _LETTERS if match else text[end - 1] in "ーふ"
        else:
            certain = bool(counted) or (self.has_labels(stem.ids) and bool(match) and not spaced)
        if ids or (certain and is_boundary(text, stem.end)):
            yield Mention(counted or end, ids, stem.rank)


def roster_of(view: View) -> Roster:
    return _roster(tuple([(unit.id, unit.name, unit.nicknames) for unit in view.units]))


@lru_cache(maxsize=128)
def _roster(units: tuple[Named, ...]) -> Roster:
    return Roster(units)


def _closest(aliases: list[tuple[str, int, UnitId]]) -> Trie[tuple[tuple[UnitId, ...], int]]:
    """Each spelling, with the units that it matches most closely and how closely."""
    ranks: dict[str, int] = {}
    units: dict[str, dict[UnitId, None]] = {}
    for spelling, rank, id_ in sorted(aliases):
        if ranks.setdefault(spelling, rank) == rank:
            units.setdefault(spelling, {})[id_] = None
    return Trie((spelling, (tuple(ids), ranks[spelling])) for spelling, ids in units.items())


def _stem_and_label(name: str) -> tuple[str, str]:
    """The stem keeps its katakana, which shows where its words begin."""
    plain = unicodedata.normalize("NFKC", name).lower()
    match = _LABELLED.fullmatch(plain)
    return (match[1], (match[2] or match[3]).lstrip("0")) if match else (plain, "")


def _parts(stem: str) -> list[str]:
    apart = re.sub("([ァ-ヶ][ァ-ヶー]*)", r" \1 ", stem)
    parts = _PARTS.findall(fold(apart))
    return [part for part in parts if "minor" not in lookup("names", "words").get(part)]


@lru_cache(maxsize=1024)
def _forms(stem: str) -> list[tuple[str, int]]:
    parts = _parts(stem)
    wholes = {fold(stem), "".join(parts), " ".join(parts)}
    wholes |= {other for whole in wholes for other in _synonyms().get(whole, ())}
    words = wholes | set(parts) | {other for part in parts for other in _synonyms().get(part, ())}
    words |= {romanise(word) for word in words if word and all(map(is_kana, word))}
    shorts = {short for word in (*parts, fold(stem)) for short in _shortened(word)}
    shorts |= {other for short in shorts for other in _synonyms().get(short, ())}
    if is_kanji(stem[:1]):
        shorts |= {stem[0] + polite for polite in split(load("names")["words"]["honorific"])}
    shorts |= {_unaccented(word) for word in words if word and is_latin(word[0])}
    return [(form, WHOLE) for form in wholes] + [(form, PART) for form in words | shorts]


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")


def _shortened(word: str) -> Iterator[str]:
    """Its beginnings, and in Japanese, where compounds have no spaces, its ends."""
    if not word:
        return
    latin = is_latin(word[0])
    yield from (word[:n] for n in range(3 if latin else 2, len(word)) if word[n - 1] != " ")
    if not latin:
        shortest = 2 if is_kanji(word[-1]) else 3
        yield from (word[n:] for n in range(shortest - 1, len(word) - shortest + 1))


@lru_cache(maxsize=1024)
def _spoken(stem: str) -> set[str]:
    """The words to match by sound: each part, and the first two syllables of one in kana."""
    parts = [part for part in _parts(stem) if part.isascii() or is_kana(part[0])]
    words = {*parts, *(part[:2] for part in parts if not part.isascii())}
    words |= {short for part in parts if not part.isascii() for short in _shortened(part)}
    return {word for word in words if len(sound_of(word).consonants) > 1}


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = [split(group) for group in load("names")["synonyms"]]
    return {word: group for group in groups for word in group}
