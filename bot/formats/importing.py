"""Any file that a GM uploads or pastes. Its content, not its name, says what it is."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.formats import bestiary, ccfolia, vtt
from bot.formats.archives import Archive, parse_xml
from bot.formats.characters import Reading
from bot.formats.documents import parse_json, parse_toml, without_pictures
from bot.formats.imported import Imported, Note, abridged
from bot.formats.maps import open_board, read_rows
from bot.formats.pictures import GridSpec, background, is_picture, pixels
from bot.formats.problems import flaw, quoted, within
from bot.formats.roster import find_header, read_roster
from bot.formats.rulesets import ruleset_from, ruleset_notes
from bot.formats.scenario import NO_RULESETS, Rulesets, scenario_from
from bot.formats.statblocks import pasted
from bot.formats.text import MARKUP_LENGTH, check_length, check_upload, decode, narrow, unfenced
from bot.formats.tiled.reading import is_tiled, is_tiled_zip, read_tiled, read_tiled_zip
from bot.formats.udonarium import Save
from bot.formats.values import Fields
from bot.formats.vocabulary import find
from bot.words import Lang
from engine.battle import Battle
from engine.board.map import Background, Board, Layout
from engine.board.terrain import STANDARD
from engine.rules import Ruleset

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_HEAD = 20_000
_TOML_LINE = re.compile(r"""^[ \t]*+(?:\[\[? *\w[\w. ]*\]|["']?([\w.]++)["']? *= *\S)""", re.M)
_JSON_START = re.compile(r"(?://[^\n]*+\s*+)*+(?:\{|\[\s*[{\]])")
_RULESET_KEYS = ("extends", "economy", "options", "deeds")


def import_file(
    name: str,
    data: bytes,
    *,
    rules: Ruleset,
    lang: Lang,
    move_fields: Sequence[str] | None = None,
    grid: GridSpec | None = None,
    rulesets: Rulesets = NO_RULESETS,
) -> Imported:
    """`rules` are for a file that has none of its own, and `grid` is for a picture.

    `name` serves only to choose the message for a file that is of no known kind.
    """
    check_upload(data)
    reading = Reading(rules, lang, move_fields)
    if is_picture(data):
        return _picture_map(data, grid, rules)
    if data.startswith(b"PK\x03\x04"):
        return _zip(Archive(data), reading)
    if data.startswith(_OLD_WORKBOOK):
        raise flaw("spreadsheet")
    text = unfenced(decode(data))
    if not text.strip():
        raise flaw("empty")
    if text.lstrip().startswith("<"):
        root = parse_xml(text)
        return read_tiled(root, reading) if is_tiled(root) else Save(reading, None).read(root)
    if _JSON_START.match(text.lstrip()):
        return _json(text, reading)
    return _plain_text(name.lower(), text, reading, rulesets, grid)


def _picture_map(data: bytes, grid: GridSpec | None, rules: Ruleset) -> Imported:
    pixels(data)
    if grid is None:
        raise flaw("needs_grid")
    board = open_board(grid.columns, grid.rows, grid.kind)
    digest, picture = background(data, grid)
    battle = Battle(board=board.changed(background=Background(digest)), rules=rules)
    return Imported(kind="map", battle=battle, images={digest: picture})


def _zip(archive: Archive, reading: Reading) -> Imported:
    if "[content_types].xml" in archive.members or "content.xml" in archive.members:
        raise flaw("spreadsheet")
    if is_tiled_zip(archive):
        return read_tiled_zip(archive, reading)
    names = [name for name in archive.members if name.endswith("data.xml")]
    if not names:
        raise flaw("no_udonarium")
    with within(names[0][-40:]):
        data = archive.read(names[0])
        check_length(len(data) // 3, MARKUP_LENGTH)  # Japanese takes three bytes a character.
        root = parse_xml(decode(data))
    return Save(reading, archive).read(root)


def _json(text: str, reading: Reading) -> Imported:
    document, repeated = parse_json(text)
    imported = _from_json(document, text, reading)
    notes = [Note("repeated_keys", {"keys": abridged(map(quoted, repeated))})] if repeated else []
    return replace(imported, notes=(*notes, *imported.notes))


def _from_json(document: object, text: str, reading: Reading) -> Imported:
    if is_tiled(document):
        return read_tiled(document, reading)
    if isinstance(document, dict) and vtt.is_vtt(document):
        return vtt.read_vtt(document, reading.rules)
    if monsters := bestiary.from_json(document, reading.lang):
        return monsters
    check_length(len(without_pictures(text)))
    several = document if isinstance(document, list) else [document]
    if several and all(map(ccfolia.is_character, several)):
        return _characters(ccfolia.read_characters(several, reading), reading)
    raise flaw("unknown_kind")


def _characters(sheets: list[Fields], reading: Reading) -> Imported:
    return Imported(
        kind="characters", sheets=tuple(sheets), leftovers=reading.leftovers, notes=reading.told()
    )


def _plain_text(
    name: str, text: str, reading: Reading, rulesets: Rulesets, grid: GridSpec | None
) -> Imported:
    head = narrow(text[:_HEAD])
    drawn = _is_drawn(head)
    if not drawn and not _TOML_LINE.search(head) and pasted.is_stat_block(head):
        check_length(len(text))
        return bestiary.from_text(text, reading.lang)
    if not drawn and (header := find_header(text, reading)):
        check_length(len(text))
        return _characters(read_roster(text, *header, reading), reading)
    if not drawn and (_TOML_LINE.search(head) or name.endswith(".toml")):
        return _toml(text, reading.lang, rulesets)
    check_length(len(text))
    if drawn or _is_drawn(head, share=0.6):
        layout = Layout(rows=read_rows(text), grid=grid.kind if grid else reading.rules.grid)
        return Imported(kind="map", battle=Battle(board=Board(layout), rules=reading.rules))
    is_table = name.endswith((".csv", ".tsv")) or re.search(r"[,\t;].*\n.*[,\t;]", head[:2000])
    raise flaw("no_header" if is_table else "unknown_kind")


def _is_drawn(text: str, share: float = 1) -> bool:
    """Whether that share of the text is map characters. A map with a slip in it is still a map."""
    chars = "".join(text.split())
    known = sum(char in STANDARD or char.swapcase() in STANDARD or char in "。・" for char in chars)
    return known >= share * len(chars)


def _toml(text: str, lang: Lang, rulesets: Rulesets) -> Imported:
    document = parse_toml(text)
    if any(find(key, _RULESET_KEYS) for key in document) and "units" not in document:
        return Imported(
            kind="ruleset", ruleset=ruleset_from(document), notes=ruleset_notes(document)
        )
    battle, images, notes = scenario_from(document, lang, rulesets)
    return Imported(kind="scenario", battle=battle, images=images, notes=notes)
