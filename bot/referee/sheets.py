"""A unit as it is typed in chat: a name, a template and a cell, then fields such as `hp=30`."""

import re
from dataclasses import dataclass
from typing import get_args

from bot.formats import shipped
from bot.formats.fields import is_field_name, measured_in_feet, parse_fields
from bot.formats.typed import ALSO_NAMES
from bot.formats.values import Fields
from bot.formats.vocabulary import find, name_of, nearest
from bot.language.accounting import at_most_one, unused
from bot.language.asides import not_a_name
from bot.language.keywords import keyword, whole_number, without_particles
from bot.language.names import as_figure
from bot.language.places import read_cell
from bot.language.quoting import is_quoted, unquoted, words_of
from bot.language.text import fold
from bot.model.call import Call
from bot.referee import bestiary
from bot.referee.kinds import Kinds, parted
from bot.referee.shelves import names_on, saved_character
from engine import fog
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.systems.registry import system_of
from engine.terms import Status

PLAYERS_TEAM = fog.PLAYERS_TEAM
ENEMIES_TEAM = "red"
_WORDS = 200
_SLIP_LIKENESS = 60
_COPIES = re.compile(
    r"(?:^|\s|(?<=[^\x00-\x7f]))[xｘXＸ×*＊]\s?(\d{1,6})(?=\s|$)"
    r"|\s?(\d{1,6})(?:体|[匹人頭羽](?=\s|$))|^(\d{1,6})\s"
)
_OBJECT = re.compile("(?<=[^ぁ-ゖ])を(?=$|[ A-Za-zＡ-Ｚａ-ｚ])")
_JOINED = (
    re.compile("(?P<name>.+)[(（](?P<mark>.+)[)）]"),
    re.compile("(?P<mark>.+?(?:た|ている|てる|中の))(?P<name>.+)"),
)
_PARTICIPLE = re.compile("[a-z]{3,}ing|[a-z]{5,}ed|.*[一-龯].*(?:てい?る|[っいれし]た|んだ|の|な)")
_KATAKANA = re.compile("[ァ-ヶー・]+")
_SUFFIX = re.compile(r"[a-z]|[0-9]+")


@dataclass(frozen=True)
class SheetLine:
    sheet: Fields
    """Its `at` is the first of the cells."""
    cells: tuple[str, ...]
    count: int | None
    note: str
    """What had to be guessed."""


def rules_here(call: Call) -> Ruleset:
    return call.battle.rules if call.open_session else shipped.ruleset(shipped.DEFAULT_RULESET)


def template_of(call: Call, name: str) -> Fields | None:
    return shipped.template(name, rules_here(call), call.words.lang)


def template_names(call: Call) -> list[str]:
    return shipped.templates(shipped.base_of(rules_here(call)).name, call.words.lang)


async def read_sheet_line(
    call: Call, text: str, *, several: bool = False, named: bool = False
) -> SheetLine:
    """`several` allows a count, more cells and monsters. A `named` line holds no name."""
    words = [part for word in words_of(text) for part in _apart_from_hidden(word)]
    if len(words) > _WORDS:
        raise Refusal("too_big", "long_sheet", limit=_WORDS)
    monsters = await bestiary.in_play(call) if several else {}
    kinds = Kinds(rules_here(call), monsters, bestiary.is_in_play(call) and not several)
    level, words = kinds.take_level(kinds.joined(words))
    names = [word for word in words[: _first_field(words)] if is_quoted(word)]
    at_most_one(names)
    if names:
        words.remove(names[0])
        if named:
            raise unused(names[0])
    named = named or bool(names)
    count, words = _take_count(kinds, words) if several else (None, words)
    lead, cells, rest = _parts(words, named=named)
    lead = [word for word in lead if not _is_courtesy(word)]
    sheet = _take_marks(lead)
    if several and count is None and lead and lead[-1].isdecimal() and _ends_in_kind(kinds, lead):
        count = whole_number(lead.pop(), 1)
    sheet |= await _name_and_template(call, kinds, list(map(parted, lead)), named=named)
    _check_name(sheet, words, cells)
    sheet |= {"name": unquoted(names[0])} if names else {}
    sheet |= {"level": whole_number(level, 1)} if level else {}
    sheet |= {"at": cells[0]} if cells else {}
    fields, note = read_fields(call, parted(" ".join(rest)))
    for key in sheet.keys() & fields.keys():
        raise Refusal("not_understood", "given_twice", field=name_of(key, call.words.lang))
    if len(cells) > (count or len(cells) if several else 1):
        raise Refusal("not_understood", "too_many_cells", cells=cells, count=count or 1)
    return SheetLine(sheet | fields, tuple(cells), count, note)


def _check_name(sheet: Fields, words: list[str], cells: list[str]) -> None:
    """What follows a template and its cell says more about the unit, and does not name it."""
    name = sheet.get("name", "")
    placed = next((at for at, word in enumerate(words) if at and _cells(word)), len(words))
    late = cells and "template" in sheet and name in words[placed:]
    if late or (keyword(name, "declining")):
        raise not_a_name(name)


def read_fields(call: Call, text: str) -> tuple[Fields, str]:
    """With a note if a speed was taken for feet, as it also is away from any table."""
    feet = call.open_session is None or measured_in_feet(call.battle.options)
    scored = call.open_session is not None and system_of(call.battle.rules).profile.has_abilities
    fields = parse_fields(text, feet=feet, scored=scored)
    guessed = fields.get("move") != parse_fields(text, scored=scored).get("move")
    return fields, call.words("sheet.feet", length=fields["move"]) if guessed else ""


async def with_saved(call: Call, sheet: Fields) -> tuple[Fields, bool]:
    """The sheet over the sender's saved character that it names, and whether there is one."""
    key = "template" if "template" in sheet else "name"
    saved = await saved_character(call, sheet[key]) if sheet.get(key) else None
    if saved is None or (key == "template" and "name" in sheet and template_of(call, sheet[key])):
        return sheet, False
    return saved | {field: value for field, value in sheet.items() if field != key}, True


def _apart_from_hidden(word: str) -> list[str]:
    """`隠れた悪魔` and `悪魔（隠密）` must not stand in plain sight under that name."""
    for pattern in () if is_quoted(word) or _is_field(word) else _JOINED:
        if (found := pattern.fullmatch(word)) and keyword(found["mark"], "hidden"):
            return [found["name"], found["mark"]]
    return [word]


def _take_count(kinds: Kinds, words: list[str]) -> tuple[int | None, list[str]]:
    """`goblin x3`, `ゴブリン3体` and `three goblins` are all three goblins."""
    text = " ".join([*map(as_figure, words[:1]), *words[1:]] if len(words) > 1 else words)
    if not (match := _COPIES.search(text)):
        return None, words
    text = _COPIES.sub(" ", text, count=1)
    if (again := _COPIES.search(text)) and not again[0].isupper():  # X5 may be a cell.
        at_most_one([match[0], again[0]])
    words = words_of(text)
    for at, word in enumerate(words[: _first_field(words)]):
        if word not in kinds and word.removesuffix("s") in kinds:
            words[at] = word.removesuffix("s")
    return whole_number(match[match.lastindex or 0], 1), words


def _ends_in_kind(kinds: Kinds, lead: list[str]) -> bool:
    """The number in `goblin 3` is a count, and in `Guard 3` part of a name."""
    return any(" ".join(lead[start:-1]) in kinds for start in range(len(lead) - 1))


def _parts(words: list[str], *, named: bool) -> tuple[list[str], list[str], list[str]]:
    """The words before the fields, the cells, and the fields. A first word like PC1 is a name."""
    first = _first_field(words)
    before, rest = words[:first], words[first:]
    while len(rest) > 1 and _is_stray(*rest[-2:]):
        before.insert(first, rest.pop())
    lead: list[str] = []
    cells: list[str] = []
    for word in _OBJECT.sub(" ", " ".join(before)).split():
        if (lead or named) and (found := _cells(word)):
            cells += found
            if lead and keyword(lead[-1], "particle", "and"):
                lead.pop()
        else:
            lead.append(word)
    return lead, cells, rest


def _cells(word: str) -> list[str]:
    """`C4`, `C4に` or `C4,D4`."""
    cells = [read_cell(part) for part in re.split("[,、，と]", without_particles(word)) if part]
    return [str(cell) for cell in cells] if all(cells) else []


def _is_courtesy(word: str) -> bool:
    """参加します and `join please` name nobody."""
    return bool(keyword(word.rstrip("!！。"), "courtesy")) and not word.istitle()


def _take_marks(lead: list[str]) -> Fields:
    """`hidden` may stand anywhere. A team comes last, since a red dragon is on no red team."""
    sheet: Fields = {"hidden": True} if any(keyword(word, "hidden") for word in lead) else {}
    lead[:] = [word for word in lead if not keyword(word, "hidden")]
    teams: list[str] = []
    while lead and _team(lead[-1]) and (len(lead) > 1 or not lead[0].istitle()):
        teams.insert(0, lead.pop())
    if len(lead) > 1 and keyword(lead[0], "side_first") and not lead[0].istitle():
        teams.insert(0, lead.pop(0))
    at_most_one(teams)
    return sheet | ({"team": _team(teams[0])} if teams else {})


def _team(word: str) -> str | None:
    return keyword(word, PLAYERS_TEAM, ENEMIES_TEAM)


async def _name_and_template(call: Call, kinds: Kinds, words: list[str], *, named: bool) -> Fields:
    """`[NAME] TEMPLATE`, where a saved character will do for a template."""
    saved, whole = set(map(fold, await names_on(call, "character"))), " ".join(words)
    if fold(whole) not in saved:
        words = _without_articles(kinds, words)
        whole = " ".join(words)
    if not words:
        return {}
    if whole in kinds or fold(whole) in saved:
        return {"template" if named or whole in kinds else "name": whole}
    if named:
        raise kinds.unknown(whole)
    return _divided(kinds, words, saved)


def _divided(kinds: Kinds, words: list[str], saved: set[str]) -> Fields:
    """Words that are not all one template are a name, with or without one."""
    whole = " ".join(words)
    for cut in range(1, len(words)):
        head, tail = " ".join(words[:cut]), " ".join(words[cut:])
        if fold(head).endswith((",", "、")):  # A list of units, as in `goblin, orc`.
            raise kinds.unknown(whole)
        if (tail in kinds or fold(tail) in saved) and _is_name(words[:cut], tail):
            return {"name": head, "template": tail}
        if head in kinds and _SUFFIX.fullmatch(fold(tail)):
            return {"name": whole, "template": head}
        if head in kinds and (_stands_out(words[cut:], head) or _is_given(kinds, tail)):
            return {"name": tail, "template": head}
    if _is_one_word(words):
        return {"name": whole}
    plainly_named = len(words) == 2 and not words[0].islower() and _is_name(words[:1], whole)
    raise kinds.unknown(words[1] if plainly_named else whole)


def _is_given(kinds: Kinds, word: str) -> bool:
    """In `魔女 ノア` the katakana are a name, unless they are a slip for a template."""
    names = shipped.templates(shipped.base_of(kinds.rules).name, "ja")
    written = {fold(name): name for name in names}
    return bool(_KATAKANA.fullmatch(word)) and not nearest(word, written, _SLIP_LIKENESS)


def _without_articles(kinds: Kinds, words: list[str]) -> list[str]:
    """`an orc`, `as Mira` and `Mira the archer`, but not `Mira the Bold`."""
    kept: list[str] = []
    for at, word in reversed(list(enumerate(words))):
        leads = kept and (at == 0 or " ".join(kept) in kinds)
        if not (leads and word.islower() and keyword(word, "article")):
            kept.insert(0, word)
    return kept


def _is_name(words: list[str], template: str) -> bool:
    """`young dragon` is a kind of dragon, and `Young dragon` one whose name is Young."""
    return (_is_one_word(words) and not _describes(words[0])) or _stands_out(words, template)


def _describes(word: str) -> bool:
    known = _team(word) or keyword(word, "epithet") or find(word, get_args(Status))
    return bool(known or _PARTICIPLE.fullmatch(word))


def _is_one_word(words: list[str]) -> bool:
    """`Guard`, or `Guard B`."""
    return len(words) == 1 or (len(words) == 2 and bool(_SUFFIX.fullmatch(fold(words[1]))))


def _stands_out(name: list[str], template: str) -> bool:
    """In `Old Tom orc` the capitals tell which words are the name."""
    return all(word[0].isupper() for word in name) and not template[0].isupper()


def _first_field(words: list[str]) -> int:
    """A field's name with no sign, as in `hp 30`, counts only after a name and before a value."""
    for at, word in enumerate(words):
        bare = 0 < at < len(words) - 1 and not keyword(word, "particle", "hidden")
        bare = bare and not (find(word, ALSO_NAMES) and not fold(words[at + 1])[:1].isdecimal())
        if not is_quoted(word) and (_is_field(word) or (bare and is_field_name(word))):
            return at - 1 if at and fold(word)[:1] in ("=", ":") else at
    return len(words)


def _is_stray(before: str, word: str) -> bool:
    """In `hp=30 C4` the cell is no field, though `hp=30 AP4` is one. `hidden` may follow it."""
    awaits_value = fold(before).endswith(("=", ":")) or (
        is_field_name(before) and not keyword(before, "hidden")
    )
    return (
        not awaits_value and bool(_cells(word) or keyword(word, "hidden")) and not _is_field(word)
    )


def _is_field(word: str) -> bool:
    """`hp=30` is one even if misspelt, and `HP30` or `命中70` only if it begins as one."""
    if not {"=", ":"}.isdisjoint(fold(word)):
        return True
    start = re.match(r"([^0-9+-]+)[+-]?[0-9]", fold(word))
    if start is None or not is_field_name(start[1]):
        return False
    try:
        return bool(parse_fields(word, scored=True).keys() - {"name", "at"})
    except Refusal:
        return read_cell(word) is None
