"""The rest of another tool's sheet, kept as counters, params and a palette."""

import re
from contextlib import suppress

from bot.formats import resources
from bot.formats.leftovers import Entry, Leftovers
from bot.formats.problems import excess, quoted, within
from bot.formats.text import narrow
from bot.formats.values import Fields, whole
from bot.formats.vocabulary import find
from engine import limits
from engine.counters import folded
from engine.params import FIGURES, REFERENCE
from engine.refusal import Refusal

_VARIABLE = re.compile(r"[/／]{2}([^=＝]+)[=＝](.*)")
_HEADING = re.compile(r"#{2,}.*|//-{3,}.*")
_FIGURE = re.compile(r"[-+*/()0-9.dD %]*[0-9][)% ]*")
_LIMITS = {"counters": limits.COUNTERS, "params": limits.PARAMS, "palette": limits.PALETTE}


def variable(line: str) -> tuple[str, str] | None:
    """The param that a palette's `//name=value` line sets."""
    found = _VARIABLE.fullmatch(line)
    return (found[1].strip(), found[2].strip()) if found else None


def keep(rest: Leftovers, used: list[Entry]) -> tuple[Fields, Leftovers]:
    """The fields, and what is still left out. `used` are the entries that became other fields."""
    sheet: Fields = {"counters": {}, "params": {}, "palette": []}
    others = [*rest.others, *_keep_palette(sheet, rest.palette)]
    texts = " ".join([rest.palette, *(entry.value for entry in rest.entries)])
    named = set(map(folded, REFERENCE.findall(texts)))
    left = tuple(entry for entry in rest.entries if not _keep_entry(sheet, entry, named))
    for entry in used:
        if folded(entry.label) in named and not find(entry.label, FIGURES):
            _keep_entry(sheet, entry._replace(pool=False), named)
    with within("params"):
        resources.params(sheet["params"])
    return {k: v for k, v in sheet.items() if v}, Leftovers(left, "", tuple(others))


def _keep_palette(sheet: Fields, palette: str) -> list[str]:
    """Gives the lines that could not be kept."""
    lost = []
    for line in filter(None, map(str.strip, palette.splitlines())):
        if _HEADING.fullmatch(line):
            lost.append("headings")
        elif pair := variable(line):
            lost += [] if _keep_param(sheet, *pair) else [quoted(line)]
        else:
            try:
                sheet["palette"].append(resources.line(line))
            except Refusal:
                lost.append(quoted(line))
            _check_room(sheet, "palette")
    return lost


def _keep_entry(sheet: Fields, entry: Entry, named: set[str]) -> bool:
    """Prose is kept only where the palette refers to it."""
    if entry.pool and _keep_counter(sheet, entry):
        return True
    text = entry.held
    if (plain := resources.ungrouped(text[: limits.LINE_LENGTH])).lstrip("+-").isdecimal():
        text = plain
    if text[:1].isdecimal():
        with suppress(Refusal):
            text = str(whole(text))  # Dice cannot read a spreadsheet's 1,200 or 12.0.
    masked = narrow(REFERENCE.sub("1", text[: limits.LINE_LENGTH]))
    wanted = _FIGURE.fullmatch(masked) or folded(entry.label) in named
    return bool(wanted) and _keep_param(sheet, entry.label, text)


def _keep_counter(sheet: Fields, entry: Entry) -> bool:
    try:
        name, now = resources.counter_name(entry.label), whole(entry.held, low=0)
        most = max(now, whole(entry.value, low=0)) if entry.value.strip() else None
    except Refusal:
        return False
    if folded(name) in map(folded, sheet["counters"]):
        return False
    sheet["counters"][name] = {"now": now, "most": most}
    _check_room(sheet, "counters")
    return True


def _keep_param(sheet: Fields, label: str, text: str) -> bool:
    """Of two by one name the first is kept, and none may stand in for the unit's HP."""
    with suppress(Refusal):
        label, text = resources.param_name(label), resources.line(text)
        known = {folded(name): value for name, value in sheet["params"].items()}
        if folded(label) in (*known, "hp"):
            return bool(known.get(folded(label)) == text)
        sheet["params"][label] = text
    _check_room(sheet, "params")
    return label in sheet["params"]


def _check_room(sheet: Fields, key: str) -> None:
    if len(sheet[key]) > _LIMITS[key]:
        with within(key):
            raise excess("sheet_room", limit=_LIMITS[key])
