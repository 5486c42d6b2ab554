"""Reading a reference to a unit, a cell or a direction, for commands that take one."""

from rapidfuzz import fuzz, process

from bot.language.places import cell_at, read_cell, read_direction
from bot.language.roster import EXACT, NICKNAME, SOUND, Mention, roster_of
from bot.language.text import Folded, fold, is_latin, skip
from bot.language.vocabulary import after, lookup
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell, names_a_cell
from engine.refusal import Refusal
from engine.space import cells_of
from engine.unit import Unit

__all__ = [
    "find_unit",
    "is_reserved",
    "match_units",
    "mention_at",
    "near_misses",
    "read_cell",
    "read_direction",
    "split_unit",
    "units_at",
    "unknown_unit",
]


def is_reserved(name: str) -> bool:
    """Whether a name would be taken for a cell or a direction."""
    return names_a_cell(fold(name).strip()) or read_direction(name) is not None


def units_at(view: Battle, cell: Cell) -> list[Unit]:
    """The fallen count only where nobody stands."""
    there = [unit for unit in view.units if cell in cells_of(view, unit)]
    return [unit for unit in there if not unit.down] or there


def mention_at(folded: Folded, start: int, view: Battle, actor: Unit | None) -> Mention | None:
    """The longest reference to a unit that starts here, with its honorific."""
    text, roster = folded.text, roster_of(view)
    found = roster.mentions(folded, start)
    if cell := cell_at(text, start):
        found.append(Mention(cell[0], tuple(unit.id for unit in units_at(view, cell[1])), SOUND))
    if actor and (end := after("names", "self", text, start)):
        found.append(Mention(end, (actor.id,), NICKNAME))
    label = lookup("names", "labels").longest(text, start)
    if label and (ids := roster.labelled(label[1])):
        found.append(Mention(label[0], ids, SOUND))
    if not found:
        return None
    best = max(found, key=lambda mention: (mention.end, -mention.rank))
    return best._replace(end=after("names", "honorific", text, best.end) or best.end)


def match_units(text: str, view: Battle, actor: Unit | None = None) -> list[Unit]:
    """The units that the whole text may mean."""
    folded = Folded(text.strip())
    mention = mention_at(folded, 0, view, actor)
    if mention is None or mention.end < len(folded.text):
        return []
    return [view.by_id[id_] for id_ in mention.ids]


def find_unit(text: str, view: Battle, actor: Unit | None = None) -> Unit:
    return _only(match_units(text, view, actor), text.strip(), view)


def split_unit(text: str, view: Battle, actor: Unit | None = None) -> tuple[Unit, str]:
    """The unit named at the start, and the rest as it was typed."""
    folded = Folded(text.strip())
    mention = mention_at(folded, 0, view, actor)
    mention = _run_together(folded, view, mention)
    if mention is None or _cuts_a_word(folded, mention):
        raise unknown_unit(next(iter(text.split()), ""), view)
    unit = _only([view.by_id[id_] for id_ in mention.ids], folded.original(0, mention.end), view)
    return unit, folded.original(skip(folded.text, mention.end)).strip()


def _run_together(folded: Folded, view: Battle, mention: Mention | None) -> Mention | None:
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


def _only(units: list[Unit], text: str, view: Battle) -> Unit:
    if not units:
        raise unknown_unit(text, view)
    if len(units) > 1:
        raise Refusal("not_understood", "language.which_unit", name=text, units=units[:10])
    return units[0]


def near_misses(text: str, view: Battle) -> list[Unit]:
    names = [fold(unit.name) for unit in view.units]
    found = process.extract(fold(text), names, scorer=fuzz.ratio, limit=3, score_cutoff=60)
    return [view.units[index] for _, _, index in found]


def unknown_unit(text: str, view: Battle) -> Refusal:
    name = text[: limits.NAME_LENGTH]
    if not name:
        return Refusal("not_understood", "language.no_name")
    if near := near_misses(name, view):
        return Refusal("unknown_unit", "language.near_unit", name=name, units=near)
    return Refusal("unknown_unit", "language.unknown_unit", name=name)
