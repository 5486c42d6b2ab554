"""Reading a reference to a unit, a cell or a direction, for commands that take one."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from bot.language.places import cell_at, number_at, read_direction
from bot.language.roster import EXACT, NICKNAME, SOUND, Mention, roster_of
from bot.language.text import Folded, fold, is_latin, skip
from bot.language.vocabulary import after, load, lookup, split
from engine import limits
from engine.board.cell import Cell, names_a_cell
from engine.refusal import Refusal
from engine.space import cells_of
from engine.unit import Unit
from engine.views import View

_LETTERED = re.compile(" ?(?:[0-9]+|(?<![A-Z])[A-Z]{1,2})$")
_QUOTES = {'"': '"', "'": "'", "「": "」", "『": "』"}
_ALIKE = 65
"""Out of 100."""
_DIE = re.compile("d[0-9]")
_LATIN_WORD = re.compile("[a-z]{3,}")
_STRAY_NUMBER = re.compile(
    r"[0-9]{1,4}(?= +[^-+*/ ])| +#?[0-9]{1,4}(?= +(?:[0-9]|[a-z]{1,2}[0-9]))"
)
"""One that ends a name, as what follows it shows: `Orc2 5`, `Orc 2 5` and `Orc 2 E3`."""


def is_reserved(name: str) -> bool:
    """Whether a name would be taken for a cell or a direction."""
    return names_a_cell(fold(name).strip()) or read_direction(name) is not None


def stem_of(name: str) -> str:
    """Without the letter or number that tells it from its namesakes."""
    return _LETTERED.sub("", name)


def as_figure(word: str) -> str:
    """`two` is 2, but `Two` may be a name."""
    figures = (key for key, words in load("names")["labels"].items() if word in split(words))
    return next(filter(str.isdecimal, figures), word) if word.isascii() else word


def count_at(text: str, start: int) -> tuple[int, int] | None:
    """As `number_at`, or a small number in English."""
    word = _LATIN_WORD.match(text, start)
    if word and (figure := as_figure(word[0])).isdecimal():
        return word.end(), int(figure)
    return number_at(text, start)


def units_at(view: View, cell: Cell) -> list[Unit]:
    """The fallen count only where nobody stands."""
    there = [unit for unit in view.units if cell in cells_of(view, unit)]
    return [unit for unit in there if not unit.down] or there


def mention_at(folded: Folded, start: int, view: View, actor: Unit | None) -> Mention | None:
    """The longest reference to a unit that starts here, with its honorific or its quotes."""
    found = _mentions_at(folded, start, view, actor)
    return max(found, key=lambda mention: (mention.end, -mention.rank), default=None)


def _mentions_at(folded: Folded, start: int, view: View, actor: Unit | None) -> list[Mention]:
    text = folded.text
    found = _bare_mentions(folded, start, view, actor)
    if closer := _QUOTES.get(text[start : start + 1]):
        inside = _bare_mentions(folded, start + 1, view, actor)
        whole = sorted((m for m in inside if text.startswith(closer, m.end)), key=lambda m: m.rank)
        found += [Mention(mention.end + 1, mention.ids, NICKNAME) for mention in whole[:1]]
    return found


def _bare_mentions(folded: Folded, start: int, view: View, actor: Unit | None) -> list[Mention]:
    text, roster = folded.text, roster_of(view)
    found = roster.mentions(folded, start)
    if cell := cell_at(text, start):
        found.append(Mention(cell[0], tuple(unit.id for unit in units_at(view, cell[1])), SOUND))
    if actor and (end := after("names", "self", text, start)):
        found.append(Mention(end, (actor.id,), NICKNAME))
    label = lookup("names", "labels").longest(text, start)
    if label and (ids := roster.labelled(label[1])):
        found.append(Mention(label[0], ids, SOUND))
    return [m._replace(end=after("names", "honorific", text, m.end) or m.end) for m in found]


def match_units(text: str, view: View, actor: Unit | None = None) -> list[Unit]:
    """The units that the whole text may mean."""
    folded = Folded(text.strip())
    mention = mention_at(folded, 0, view, actor)
    if mention is None or mention.end < len(folded.text):
        return []
    return [view.by_id[id_] for id_ in mention.ids]


def find_unit(text: str, view: View, actor: Unit | None = None) -> Unit:
    return _only(match_units(text, view, actor), text.strip(), view)


def split_unit(text: str, view: View, actor: Unit | None = None) -> tuple[Unit, str]:
    """The unit named at the start, and the rest as it was typed."""
    folded = Folded(text.strip())
    mention = _run_together(folded, view, mention_at(folded, 0, view, actor))
    if mention is None or _cuts_a_word(folded, mention):
        raise unknown_unit(_first_name(folded), view)
    if folded.text[mention.end - 1].isdigit():
        mention = _before_a_figure(folded, mention, _mentions_at(folded, 0, view, actor))
    elif label := _STRAY_NUMBER.match(folded.text, mention.end):
        raise unknown_unit(folded.original(0, label.end()), view)
    unit = _only([view.by_id[id_] for id_ in mention.ids], folded.original(0, mention.end), view)
    return unit, folded.original(skip(folded.text, mention.end)).strip()


def _first_name(folded: Folded) -> str:
    closer = _QUOTES.get(folded.text[:1])
    end = folded.text.find(closer, 1) if closer else -1
    return folded.original(1, end) if end > 0 else next(iter(folded.source.split()), "")


def _before_a_figure(folded: Folded, longest: Mention, mentions: list[Mention]) -> Mention:
    """Beside Orc and Orc1, the 1 of `Orc 1+2` is a figure. That of `Orc1+2` may be either."""
    text = folded.text
    shorter = [m for m in mentions if m.end < longest.end and m.rank <= NICKNAME]
    if not shorter or not longest.ids:
        return longest
    plain, rest = max(shorter), text[longest.end :]
    in_a_sum = rest[:1] in ("+", "-", "*", "/") or _DIE.match(rest) is not None
    if text[plain.end] == " " and (in_a_sum or longest.rank > NICKNAME):
        return plain
    return longest._replace(ids=plain.ids + longest.ids) if in_a_sum or not rest else longest


def _run_together(folded: Folded, view: View, mention: Mention | None) -> Mention | None:
    """In ゴブリンAhp the letter ends a name, though no space follows it."""
    for unit in view.units:
        name = fold(unit.name)
        lettered = len(name) > 1 and is_latin(name[-1]) and not name[-2].isascii()
        if (
            lettered
            and folded.text.startswith(name)
            and len(name) > (mention.end if mention else 0)
        ):
            mention = Mention(len(name), (unit.id,), EXACT)
    return mention


def _cuts_a_word(folded: Folded, mention: Mention) -> bool:
    """A short form that runs on in katakana is the start of some other name."""
    following = folded.original(mention.end)[:1]
    return mention.rank > NICKNAME and "ァ" <= following <= "ー"


def _only(units: list[Unit], text: str, view: View) -> Unit:
    if not units:
        raise unknown_unit(text, view)
    if len(units) > 1:
        raise Refusal("not_understood", "language.which_unit", name=text, units=units[:10])
    return units[0]


def near_misses(text: str, among: Sequence[Unit]) -> list[Unit]:
    names = [fold(unit.name) for unit in among]
    found = process.extract(fold(text), names, scorer=fuzz.ratio, limit=3, score_cutoff=_ALIKE)
    return [among[index] for _, _, index in found]


def unknown_unit(text: str, view: View, among: Sequence[Unit] | None = None) -> Refusal:
    """It suggests only those `among` whom the command could apply to."""
    name = text.strip('"“”「」')[: limits.NAME_LENGTH]
    if not name:
        return Refusal("not_understood", "language.no_name")
    if near := near_misses(name, view.units if among is None else among):
        return Refusal("unknown_unit", "language.near_unit", name=name, units=near)
    return Refusal("unknown_unit", "language.unknown_unit", name=name)
