"""A roster saved from a spreadsheet: a header row, then a row for each unit."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from bot.formats.characters import Reading
from bot.formats.problems import excess, flaw, gathering, quoted, within
from bot.formats.sheet import read_named_sheet
from bot.formats.text import fold, narrow
from bot.formats.typed import FIELDS, LISTS, with_maximums
from bot.formats.units import filled, unit_from
from bot.formats.values import Fields
from bot.formats.vocabulary import find, name_of
from engine import limits

Row = tuple[int, list[str]]
"""A line number and its cells."""

_SEPARATORS = ",\t;|，；、"
_TITLE_ROWS = 30
_HEAD = 20_000
_COLUMNS = 500
_WEAPON_PARTS = ("kind", "damage", "element")
_BLANKS = ("", "-", "ー", "n/a", "na", "null", "#n/a")
_ANNOTATION = re.compile(r"(.+?) ?[(\[]([^()\[\]]*)[)\]]")
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]{1,2}")


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cell.strip("-:= ") for cell in cells) and not cells[0].startswith("# "):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = flaw("syntax", language="CSV", text="…", detail=str(error))
        raise flaw("on_line", line=line, cause=cause) from None


def _column(heading: str, reading: Reading) -> tuple[str | None, str]:
    """A heading's field, and the unit of length that it names, as in `Speed (ft)`."""
    heading = narrow(heading[:100])
    match = _ANNOTATION.fullmatch(heading)
    for text, aside in [(heading, ""), *([match.groups()] if match else [])]:
        if fold(text) in reading.move_fields or find(text, ("move",)):
            return "move", find(aside, ("ft", "m", "sq")) or ""
        if key := find(text, (*FIELDS, *_WEAPON_PARTS)):
            return key, ""
    return None, ""


def find_header(text: str, reading: Reading) -> tuple[str, Row] | None:
    """The separator, and the row near the top that names the most fields, a name among them."""
    best, most = None, 0
    head = text[:_HEAD]
    for separator in _SEPARATORS:
        for row in islice(_rows(head, separator), _TITLE_ROWS):
            keys = {_column(cell, reading)[0] for cell in row[1][:_COLUMNS]} - {None}
            if "name" in keys and len(keys) > most:
                best, most = (separator, row), len(keys)
    return best


def read_roster(text: str, separator: str, header: Row, reading: Reading) -> list[Fields]:
    start, headings = header
    below = (row for row in _rows(text, separator) if row[0] > start and row[1] != headings)
    rows = list(islice(below, limits.UNITS + 2))
    if len(rows) > 1 and find(next(filter(None, rows[-1][1])), ("total",)):
        reading.note("total_row", line=rows.pop()[0])
    if len(rows) > limits.UNITS:
        cause = excess("past_last_unit", limit=limits.UNITS)
        raise excess("on_line", line=rows[limits.UNITS][0], cause=cause)
    if not rows:
        raise flaw("on_line", line=start, cause=flaw("no_rows"))
    columns = [_column(heading, reading) for heading in headings[:_COLUMNS]]
    unused = [quoted(h) for h, (key, _) in zip(headings, columns, strict=False) if h and not key]
    sheets = []
    with gathering() as problems:
        for line, cells in rows:
            with problems.on_line(line):
                _check_width(cells, len(headings))
                sheets.append(_sheet(_written(columns, cells), reading))
    if unused:
        reading.note("ignored_columns", columns=unused[:20])
    return sheets


def _check_width(cells: list[str], width: int) -> None:
    if extra := next(filter(None, cells[width:]), None):
        raise flaw("extra_cells", text=quoted(extra))


def _written(columns: list[tuple[str | None, str]], cells: list[str]) -> dict[str, str]:
    written: dict[str, str] = {}
    for (key, unit), cell in zip(columns, cells, strict=False):
        if key is None or (narrow(cell).lower() in _BLANKS and (key != "name" or not cell)):
            continue
        if key != "name" and _DECIMAL_COMMA.fullmatch(cell):
            cell = cell.replace(",", ".")
        if key in written and key not in LISTS and written[key] != cell:
            raise flaw("repeated_key", key=key)
        cell += unit if cell[-1].isdecimal() else ""
        written[key] = f"{written[key]},{cell}" if key in written and key in LISTS else cell
    return written


def _sheet(written: dict[str, str], reading: Reading) -> Fields:
    if written.get("name"):
        if len(written["name"]) > limits.NAME_LENGTH:
            with within("name"):
                raise excess("too_long", text=quoted(written["name"]), limit=limits.NAME_LENGTH)
        written["name"] = reading.name(written["name"])
    sheet: Fields = read_named_sheet(with_maximums(_with_weapon(written, reading)))
    unit_from(filled(sheet, reading.rules, reading.lang), reading.rules)
    reading.report(sheet)
    return sheet


def _with_weapon(written: dict[str, str], reading: Reading) -> dict[str, str]:
    """Columns for a weapon's kind, dice and element join its name in the short form."""
    rest = {key: value for key, value in written.items() if key not in _WEAPON_PARTS}
    if "weapons" not in written and "d" not in narrow(written.get("damage", "")).lower():
        # With no weapon, damage is a bonus, and a column such as `type` is about something else.
        return rest | {key: written[key] for key in written.keys() & {"damage"}}
    name = written.get("weapons") or name_of("weapons", reading.lang)
    parts = (written[key] for key in _WEAPON_PARTS if key in written)
    return rest | {"weapons": "/".join([name, *parts])}
