"""A roster saved from a spreadsheet: a header row, then a row for each unit."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, takewhile

from bot.formats import resources
from bot.formats.characters import Reading
from bot.formats.columns import WEAPON_PARTS, Column, column_of, columns_of, maximum_of
from bot.formats.figures import is_armour_class, leading_figure
from bot.formats.imported import abridged
from bot.formats.kept import keep
from bot.formats.leftovers import Entry, Leftovers
from bot.formats.problems import excess, flaw, gathering, quoted, within
from bot.formats.sheet import read_named_sheet
from bot.formats.text import fold, narrow
from bot.formats.typed import LISTS, with_maximums
from bot.formats.units import filled, unit_from
from bot.formats.values import Fields, is_nothing, items_of
from bot.formats.vocabulary import find, name_of
from engine import limits
from engine.systems.registry import system_of
from engine.terms import STATUSES

Row = tuple[int, list[str]]
"""A line number and its cells."""

_SEPARATORS = ",\t;|，；、"
_TITLE_ROWS = 30
_HEAD = 20_000
_COLUMNS = 500
_FIGURES = ("hp", "max_hp", "current_hp", "extra_hp", "hit", "defence", "armour", "level", "move")
"""Fields whose cells may be pasted from a stat block, remarks and all."""
_BLANKS = ("", "-", "ー", "n/a", "na", "null", "#n/a")
_BETWEEN_CONDITIONS = re.compile(r"[/／|・&]| and ")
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


def find_header(text: str, reading: Reading) -> tuple[str, Row] | None:
    """The separator, and the row near the top that names the most fields, a name among them."""
    best, most = None, 0
    head = text[:_HEAD]
    for separator in _SEPARATORS:
        for row in islice(_rows(head, separator), _TITLE_ROWS):
            keys = {column_of(c, reading.move_fields).key for c in row[1][:_COLUMNS]} - {None}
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
    above = takewhile(lambda row: row[0] < start, _rows(text, separator))
    # A line of one cell is a title.
    if skipped := [line for line, cells in above if sum(map(bool, cells)) > 1]:
        reading.note("ignored_lines", lines=skipped)
    columns = _columns(headings, rows, reading)
    sheets, unused = [], _unused(columns, rows, reading)
    kept: set[str] = set()
    lost: set[str] = set()
    with gathering() as problems:
        for line, cells in rows:
            with problems.on_line(line):
                _check_width(cells, len(headings))
                sheet, spare = _sheet(columns, cells, reading)
                entries = _entries(columns, cells)
                more, rest = keep(Leftovers(entries), [])
                reading.report_kept(sheet["name"], more)
                sheets.append(resources.over(more, sheet))
                kept |= {quoted(entry.label) for entry in entries}
                lost |= {quoted(entry.label) for entry in rest.entries}
                unused += [quoted(column.heading) for column in columns if column.key in spare]
    if unused := [heading for heading in unused if heading in lost or heading not in kept]:
        reading.note("ignored_columns", columns=abridged(unused))
    return sheets


def _columns(headings: list[str], rows: list[Row], reading: Reading) -> list[Column]:
    """Initiative with a plus sign, or under a heading such as `Init (mod)`, is a bonus."""
    columns = columns_of(headings[:_COLUMNS], reading.move_fields)
    for place, column in enumerate(columns):
        cells = [narrow(cell) for _, row in rows for cell in row[place : place + 1]]
        if column.key == "initiative" and (column.guessed or any(c[:1] == "+" for c in cells)):
            reading.note("bonus_column", label=quoted(column.heading))
            columns[place] = Column(column.heading)
        elif system_of(reading.rules).profile.rates_in_percent and _is_no_percentage(column, cells):
            reading.note("foreign_column", label=quoted(column.heading))
            columns[place] = Column(column.heading)
    return columns + [Column(heading) for heading in headings[_COLUMNS:]]


def _is_no_percentage(column: Column, cells: list[str]) -> bool:
    """An armour class, or a bonus to some other game's roll."""
    if column.key not in ("hit", "defence") or any(cell.endswith("%") for cell in cells):
        return False
    return is_armour_class(column.heading) or any(cell[:1] == "+" for cell in cells)


def _unused(columns: list[Column], rows: list[Row], reading: Reading) -> list[str]:
    """A column with no heading goes by its number, if anything is in it."""
    written = {place for _, cells in rows for place, cell in enumerate(cells) if cell}
    return [
        quoted(column.heading) or reading.words("import_note.column", number=place + 1)
        for place, column in enumerate(columns)
        if not column.key and (column.heading or place in written)
    ]


def _entries(columns: list[Column], cells: list[str]) -> tuple[Entry, ...]:
    """The cells that are no field's. `45/60` is a pool, and so is one with a maximum beside it."""
    pairs = zip(columns, cells, strict=False)
    spare = [(c.heading, cell) for c, cell in pairs if c.heading and not c.key]
    spare = [pair for pair in spare if narrow(pair[1]).lower() not in _BLANKS]
    maximums = {pool: cell for heading, cell in spare if (pool := maximum_of(heading))}
    entries = []
    for heading, cell in spare:
        now, slash, most = narrow(cell).partition("/")
        if slash and now.strip().isdecimal():
            entries.append(Entry(heading, most, now, pool=True))
        else:
            is_pool = fold(heading) in maximums or find(heading, ("usual_pool",)) is not None
            entries.append(Entry(heading, maximums.get(fold(heading), cell), cell, pool=is_pool))
    return tuple(entries)


def _check_width(cells: list[str], width: int) -> None:
    if extra := next(filter(None, cells[width:]), None):
        raise flaw("extra_cells", text=quoted(extra))


def _filled_cells(columns: list[Column], cells: list[str]) -> Iterator[tuple[str, Column, str]]:
    for column, cell in zip(columns, cells, strict=False):
        if column.key and cell and (column.key == "name" or narrow(cell).lower() not in _BLANKS):
            yield column.key, column, cell


def _name(columns: list[Column], cells: list[str], reading: Reading) -> str:
    names = {cell for key, _, cell in _filled_cells(columns, cells) if key == "name"}
    if len(names) != 1:
        raise flaw("repeated_key" if names else "missing_key", key="name")
    if len(name := names.pop()) > limits.NAME_LENGTH:
        with within("name"):
            raise excess("too_long", text=quoted(name), limit=limits.NAME_LENGTH)
    return reading.name(name)


def _written(name: str, columns: list[Column], cells: list[str], reading: Reading) -> Fields:
    written: dict[str, str] = {}
    for key, column, whole_cell in _filled_cells(columns, cells):
        cell = leading_figure(key, whole_cell) if key in _FIGURES else whole_cell
        label = quoted(column.heading)
        if cell != whole_cell:
            reading.guess(name, "first_part", label=label)
        if column.guessed:
            reading.guess(name, "read_as", label=label, key=name_of(key, reading.lang))
        if _DECIMAL_COMMA.fullmatch(cell):
            cell = cell.replace(",", ".")
        cell += column.unit if cell[-1].isdecimal() else ""
        if key in written and key not in LISTS and written[key] != cell:
            raise flaw("repeated_key", key=key)
        written[key] = f"{written[key]},{cell}" if key in written and key in LISTS else cell
    return written | {"name": name}


def _sheet(columns: list[Column], cells: list[str], reading: Reading) -> tuple[Fields, set[str]]:
    """With the fields that the row gives but that have no use beside its others."""
    name = _name(columns, cells, reading)
    written = _written(name, columns, cells, reading)
    spare = _spare(written)
    written = _with_weapon({k: v for k, v in written.items() if k not in spare}, reading)
    sheet: Fields = read_named_sheet(_with_conditions(with_maximums(written), reading))
    if "move" in sheet:
        sheet["move"] = reading.in_feet(name, sheet["move"])
    if sheet.get("initiative") is not None:
        reading.guess(name, "as_rolled")
    unit_from(filled(sheet, reading.rules, reading.lang), reading.rules)
    reading.report(sheet)
    return sheet, spare


def _spare(written: dict[str, str]) -> set[str]:
    # With no weapon, damage is a bonus, and a column such as `type` is about something else.
    spare = set() if _is_armed(written) else {"kind", "element"}
    if "max_ap" in written:
        spare.add("ap")
    if "/" in narrow(written.get("hp", "")):
        spare |= {"max_hp", "current_hp"}
    elif written.keys() >= {"max_hp", "current_hp"}:
        spare.add("hp")
    return spare & written.keys()


def _is_armed(written: dict[str, str]) -> bool:
    return "weapons" in written or "d" in narrow(written.get("damage", "")).lower()


def _with_weapon(written: dict[str, str], reading: Reading) -> dict[str, str]:
    """Columns for a weapon's kind, dice and element join its name in the short form."""
    if not _is_armed(written):
        return written
    rest = {key: value for key, value in written.items() if key not in WEAPON_PARTS}
    name = written.get("weapons") or name_of("weapons", reading.lang)
    parts = (written[key] for key in WEAPON_PARTS if key in written)
    return rest | {"weapons": "/".join([name, *parts])}


def _with_conditions(written: Fields, reading: Reading) -> Fields:
    """A condition that the rules do not have becomes an effect that only bears its name."""
    listed = items_of(_BETWEEN_CONDITIONS.sub(",", written.get("statuses", "")))
    given = [text for text in dict.fromkeys(map(str, listed)) if not is_nothing(text)]
    if not (unknown := [text for text in given if not find(text, STATUSES)]):
        return written | ({"statuses": given} if given else {})
    for text in unknown:
        reading.guess(written["name"], "as_effect", text=quoted(text))
    effects = [*items_of(written.get("effects")), *({"name": text} for text in unknown)]
    rest = {key: value for key, value in written.items() if key != "statuses"}
    known = [text for text in given if find(text, STATUSES)]
    return rest | {"effects": effects} | ({"statuses": known} if known else {})
