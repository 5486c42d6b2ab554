"""Cutting free text into tokens.

Japanese has no spaces, so every word that could start at each place is an edge, and the
cheapest path through the text wins: few tokens, and few characters left unread.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bot.language.modifiers import modifiers_at
from bot.language.places import cell_at, labels_at, number_at
from bot.language.prose.compounds import with_compounds
from bot.language.prose.gear import as_typed
from bot.language.prose.lexicon import Word, lexicon, standard_lexicon
from bot.language.prose.parts import BLOWS
from bot.language.prose.pictures import picture_at
from bot.language.prose.spans import Spans
from bot.language.prose.tokens import Token, token_at
from bot.language.roster import NICKNAME, roster_of
from bot.language.sounds import spellings
from bot.language.text import Folded, fold, is_boundary, is_kana, is_latin, skip
from bot.language.trie import Trie
from bot.language.vocabulary import after, lookup
from engine.board.cell import parse_cell
from engine.systems.registry import system_of
from engine.unit import Skill, Unit, Weapon
from engine.views import View

Edge = tuple[int, Token]

# A name as written beats a word, a word beats a short form, and in hiragana, where a short
# form turns up by chance, so do two words.
_NAME, _WORD, _SHORT, _UNREAD, _CHANCE = 9, 10, 11, 16, 21

_MARK = _NAME - 1
""" "Twice" is a mark before it is a number."""
_BY_SUFFIX = {"ed": "participle"}
_HURLING = ("shoot", "magic", "use")
_DRAWL = "ーっぁぃぅぇぉ"
_INCOMPLETE = ("bound", "able", "supposed")

_LATIN = re.compile(r"[a-zà-ž]+(?:'[a-z]+)?")
_NOTE = re.compile(
    r"""(?:残り?|のこり|消費|計|合計)?
        (?: ap\ ?[:=]?-?[0-9]{1,2} (?:\ ?(?:/|→|->|⇒)\ ?[0-9](?![0-9ま歩.]))?  # AP4→2
          | [0-9]{1,2}\ ?ap(?![a-z]) )
        (?:消費|使用|残り|使って|\ left)?
      | 残り?[0-9](?![0-9ま歩])
      | w{2,}(?![a-z]) | (?<![ -~])w(?![a-z0-9])  # Laughter.
    """,
    re.VERBOSE,
)
_FIGURE = re.compile(
    r"""(?:[0-9]{1,4}|an?\ |the\ )d[0-9]{1,5} | [hm]p\ ?[0-9]{1,6}
      | [0-9]{8,} | [0-9]{1,7}[.:][0-9]+
      | (?<![a-z])(?:r\ ?[-+]|(?<![0-9])[-+])[0-9]{1,6}(?![0-9]|\ ?ap)""",
    re.VERBOSE,
)
_SIGNED = re.compile(r"[-+ー] ?[0-9]")
_ADDED_DICE = re.compile(
    r"(?<![a-z0-9])(?<!damage )(?<!dmg )(?<!だめーじ)[-+][1-9]?d(?:4|6|8|10|12)\b"
)
_LISTED = re.compile(r"(?<![^\n ])[1-9][.)](?![0-9])")


class Lexed(NamedTuple):
    tokens: list[Token]
    asides: list[Token]
    """What stands in brackets or in a comment, which each holds as its value."""


def lex(folded: Folded, view: View, actor: Unit) -> Lexed:
    lexer = _Lexer(folded, view, actor)
    found = lexer.cheapest()
    tokens = with_compounds([token for token in found if token.kind != "aside"], folded)
    for index, token in enumerate(tokens):
        if token.kind == "number" and _is_a_label(tokens, index):
            ids = lexer.roster.labelled(str(token.value))
            tokens[index] = Token("unit", ids, token.start, token.end) if ids else token
        elif folded.text[token.start : token.end] == "one" and _is_a_pronoun(tokens, index, folded):
            tokens[index] = Token("anaphor", None, token.start, token.end)
        elif word := _in_another_sense(tokens, index, folded.text[token.start : token.end]):
            tokens[index] = Token(word.kind, word.value, token.start, token.end)
    return Lexed(tokens, [token for token in found if token.kind == "aside"])


def _is_a_label(tokens: list[Token], index: int) -> bool:
    """The 2 of "goblin 1 and 2", or of 2を攻撃."""
    unit, joint, _, following = (token_at(tokens, index + n).kind for n in range(-2, 2))
    if following in ("to", "object") and joint not in ("heading", "to", "unit"):
        verb = token_at(tokens, index + 2)
        return verb.kind == "verb" and verb.value in BLOWS
    return unit == "unit" and joint in ("and", "or", "with", "ka") and following != "heading"


def _in_another_sense(tokens: list[Token], index: int, text: str) -> Word | None:
    """The noun of "hurl fire", and the "and" of "go to E3 n hit it"."""
    before, following = token_at(tokens, index - 1), token_at(tokens, index + 1)
    if text == "fire" and (before.kind in ("using", "belonging") or before.value in _HURLING):
        return lexicon().get("flame")[0]
    joins = before.kind in ("cell", "unit") and following.kind == "verb"
    return Word("and") if text == "n" and joins else None


def _is_a_pronoun(tokens: list[Token], index: int, folded: Folded) -> bool:
    """ "The one at E2", "the nearest one"."""
    earlier = (folded.text[token.start : token.end] for token in tokens[max(0, index - 2) : index])
    return not {"the", "that"}.isdisjoint(earlier)


@lru_cache(maxsize=4096)
def _starts_a_figure(character: str) -> bool:
    tables = (lookup("names", "labels"), lookup("words", "slips"), lookup("words", "numbers"))
    return character.isascii() or character in "残の消計合" or any(character in t for t in tables)


@lru_cache(maxsize=256)
def _gear(weapons: tuple[Weapon, ...], skills: tuple[Skill, ...]) -> Trie[tuple[str, str]]:
    names = [("weapon", w.name) for w in weapons] + [("skill", s.name) for s in skills]
    forms = ((form, gear) for gear in names for form in spellings(fold(gear[1])))
    return Trie((loose, gear) for form, gear in forms for loose in as_typed(form))


class _Lexer:
    def __init__(self, folded: Folded, view: View, actor: Unit) -> None:
        self.folded, self.text = folded, folded.text
        self.roster = roster_of(view)
        self.board = view.board
        self.words = lexicon()
        self.standard = system_of(view.rules).maneuvers.offered
        self.labels = lookup("names", "labels")
        self.gear = _gear(actor.weapons, actor.skills)
        self.spans = Spans(self.text)
        self.signed = _SIGNED.search(self.text) is not None

    def cheapest(self) -> list[Token]:
        best: dict[int, Edge] = {0: (0, Token(""))}
        for at in range(len(self.text)):
            if at not in best:
                continue
            for cost, token in self.edges(at):
                total = best[at][0] + cost
                if token.end not in best or total < best[token.end][0]:
                    best[token.end] = total, token
        tokens, at = [], len(self.text)
        while at:
            tokens.append(best[at][1])
            at = tokens[-1].start
        return [token for token in reversed(tokens) if token.kind != "noise"]

    def edges(self, at: int) -> list[Edge]:
        character = self.text[at]
        if character in " \n":
            return [(0, Token("noise" if character == " " else "stop", "\n", at, at + 1))]
        if character.isdigit() and (end := self.list_mark(at)):
            return [(0, Token("link", None, at, end))]
        names = list(self.names(at))
        if self.standard and (dice := _ADDED_DICE.match(self.text, at)):
            return [(0, Token("mark", dice[0].replace(" ", "").upper(), at, dice.end()))]
        if self.signed and (found := modifiers_at(self.text, at)):
            return [(0, Token("modifier", found[1], at, found[0])), *self.longer(names, found[0])]
        if span := self.spans.at(at):
            quoted = self.quoted_name(span)
            return [(0, quoted or span), *(edge for edge in names if edge[1].end >= span.end)]
        edges = [*self.figures(at), *names] if _starts_a_figure(character) else names
        edges += self.vocabulary(at)
        if len(places := labels_at(self.text, at, self.board)) == 1:
            edges.append((_WORD, Token("cell", places[0][1], at, places[0][0])))
        if (character in "<:" or not edges) and (picture := picture_at(self.text, at)):
            return [(0, picture)]
        if word := _LATIN.match(self.text, at):
            kind = _BY_SUFFIX.get(word[0][-2:], "unknown")
            return [*edges, (3 * _UNREAD, Token(kind, None, at, word.end()))]
        kind = "drawl" if character in _DRAWL else "unknown" if character.isalnum() else "noise"
        return [*edges, (_UNREAD, Token(kind, None, at, at + 1))]

    def longer(self, names: list[Edge], end: int) -> list[Edge]:
        """The names that hold a whole modifier, as "+1 Sword" does. They come before it."""
        return [(-1, name) for _, name in names if name.end >= end]

    def list_mark(self, at: int) -> int | None:
        """① and "1)" number the steps of a message that begins with one."""
        if "①" <= self.folded.original(at, at + 1) <= "⑨":
            return at + 1
        match = _LISTED.match(self.text) and _LISTED.match(self.text, at)
        return match.end() if match else None

    def vocabulary(self, at: int) -> Iterator[Edge]:
        found = self.words.words(self.text, at)
        if self.standard:  # Of two edges that cost alike, the first is kept.
            found = [*standard_lexicon().words(self.text, at), *found]
        for end, (word, *others) in found:
            # 行く and the like are endings only after a verb, which `moods` can tell.
            verb = next((other for other in others if other.kind == "verb"), None)
            if verb and word.kind == "ending":
                word = verb._replace(mark="ending")
            elif verb and word.form in _INCOMPLETE and verb.form not in _INCOMPLETE:
                word = verb
            by_chance = word.form in _INCOMPLETE or word.kind in ("negation", "able", "instead")
            cost = _MARK if word.kind == "mark" else _WORD + by_chance
            yield cost, Token(word.kind, word.value, at, end, word.form, word.mark)

    def names(self, at: int) -> Iterator[Edge]:
        character = self.text[at : at + 1]
        if character in self.gear:
            for end, ((kind, name), *_) in self.gear.words(self.text, at):
                yield _NAME, Token(kind, name, at, end)
        if self.roster.may_start(character):
            yield from self.mentions(at)
        label = character in self.labels and self.labels.longest(self.text, at)
        ids = self.roster.labelled(label[1]) if label and label[1].isalpha() else ()
        if label and ids and self.is_label(at, label[0]):
            yield from self.unit(_NAME, ids, at, label[0])

    def mentions(self, at: int) -> Iterator[Edge]:
        for end, ids, rank in self.roster.mentions(self.folded, at):
            typed = self.folded.original(at, end)
            if not ids and self.is_an_article(at, end):
                continue
            if rank <= NICKNAME:
                cost = _SHORT if is_kana(typed[0]) else _NAME
            else:
                cost = _CHANCE if all(map(is_kana, typed)) else _SHORT
            yield from self.unit(cost, ids, at, end)

    def is_an_article(self, at: int, end: int) -> bool:
        """The "a" of "give the orc a whack", where no orc has a letter."""
        if not self.text.endswith(" a", at, end) or self.is_label(end - 1, end):
            return False
        stems = [m for m in self.roster.mentions(self.folded, at) if m.end == end - 2]
        return any(not self.roster.has_labels(stem.ids) for stem in stems)

    def unit(self, cost: int, ids: tuple[int, ...], at: int, end: int) -> Iterator[Edge]:
        yield cost, Token("unit", ids, at, end)
        if polite := after("names", "honorific", self.text, end):
            yield min(cost, _SHORT), Token("unit", ids, at, polite)

    def is_label(self, at: int, end: int) -> bool:
        """A letter alone names a unit, but not the article "a", or えー as a pause."""
        if not is_latin(self.text[at]):
            return self.text[end : end + 1] in ("に", "を", "へ")
        following = skip(self.text, end)
        if self.folded.original(at, end) == "a" and self.text[following : following + 1].isdigit():
            return False
        word = _LATIN.match(self.text, following)
        if self.text[at] != "a" or not word or (at and self.folded.original(at, end) == "A"):
            return True
        return any(w.kind in ("link", "and", "or", "using") for w in self.words.get(word[0]))

    def quoted_name(self, span: Token) -> Token | None:
        """Quotation marks round a weapon, or round a noun of the sentence, are not speech."""
        for _, name in self.names(span.start + 1):
            whole = skip(self.text, name.end, "!っー") == span.end - 1
            if whole and (name.kind != "unit" or self.is_a_noun(span)):
                return Token(name.kind, name.value, span.start, span.end)
        unread = span.value == "speech" and self.is_a_noun(span)
        return Token("unknown", None, span.start, span.end) if unread else None

    def is_a_noun(self, span: Token) -> bool:
        """Speech ends in punctuation or stands apart. A name follows a word or has a particle."""
        text = self.text
        if text[span.end - 2] in "!?.,。~":
            return False
        follows = span.start > 1 and text[span.start - 1] == " " and is_latin(text[span.start - 2])
        return follows or (text.startswith(("に", "を", "で"), span.end) and span.kind == "pause")

    def figures(self, at: int) -> Iterator[Edge]:
        text = self.text
        for pattern, kind in ((_NOTE, "noise"), (_FIGURE, "unknown")):
            if match := pattern.match(text, at):
                yield 0, Token(kind, None, at, match.end())
                return
        cell = cell_at(text, at)
        if cell and text[at] == "x" and not is_latin(text[at + 1]) and cell[1] not in self.board:
            yield _WORD, Token("times", str(cell[1])[1:], at, cell[0])
        elif cell:
            # E3マス is the cell, not three cells east.
            end = cell[0] + 2 * text.startswith("ます", cell[0])
            yield _WORD, Token("cell", cell[1], at, end)
        if not (is_latin(text[at]) and is_latin(text[at + 1 : at + 2])):
            yield from self.spelt_cell(at)
        yield from self.counts(at)

    def spelt_cell(self, at: int) -> Iterator[Edge]:
        """Eの3, E三, いーさん, and え3 from a Japanese keyboard."""
        text = self.text
        named = self.labels.longest(text, at)
        letter = named or lookup("words", "slips").longest(text, at)
        if not letter or not letter[1].isalpha():
            return
        start = skip(text, letter[0], "列の ")
        row = number_at(text, start)
        if named and not row:  # After a slip, kana would make a cell of じいさん.
            row = self.spelt_number(start)
        if row and (text[start - 1] != " " or self.is_a_destination(at, row[0])):
            cell = parse_cell(f"{letter[1]}{row[1]}")
            yield from [(_SHORT, Token("cell", cell, at, row[0]))] if cell else []

    def is_a_destination(self, start: int, end: int) -> bool:
        """Whether E 3 is a cell, as a particle or "to" shows, and not three cells east."""
        end = skip(self.text, end)
        counted = lookup("words", "counters").longest(self.text, end)
        marked = is_kana(self.text[end : end + 1]) or self.text.endswith("to ", 0, start)
        return marked and not counted

    def spelt_number(self, at: int) -> tuple[int, int] | None:
        found = lookup("words", "numbers").longest(self.text, at)
        return (found[0], int(found[1])) if found else None

    def counts(self, at: int) -> Iterator[Edge]:
        text = self.text
        number = number_at(text, at) or self.spelt_number(at)
        if not number:
            return
        end, value = number
        if not is_kana(text[at]) and text[at:end] != "a" and is_boundary(text, end):
            yield _WORD - is_latin(text[at]), Token("number", value, at, end)
        for stop, (counter, *_) in lookup("words", "counters").words(text, skip(text, end)):
            if text[at:end] == "a" and not text[end:stop].isascii():
                continue  # The A of "ゴブリンA 歩いて" is no article.
            if counter == "label":
                ids = self.roster.labelled(str(value))
                yield _WORD, Token("unit" if ids else "unknown", ids or None, at, stop)
            elif counter == "degrees":
                yield _WORD, Token("degrees", value, at, stop)
            else:
                yield _WORD, Token("length", f"{value}{counter}", at, stop)
