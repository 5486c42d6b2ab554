"""A Tiled map, alone or in a zip with its tilesets and templates."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np

from bot.formats.archives import Archive, parse_xml
from bot.formats.characters import Reading
from bot.formats.documents import parse_json
from bot.formats.imported import Imported, Note, abridged
from bot.formats.maps import check_size
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.scenario import SECTIONS
from bot.formats.text import MARKUP_LENGTH, check_length, decode
from bot.formats.tiled.document import Map, typed
from bot.formats.tiled.drafting import Draft
from bot.formats.tiled.lattice import Lattice, middle_of
from bot.formats.tiled.layers import Leaf, Piece, leaves_of, pieces_of
from bot.formats.tiled.pieces import role_of, told_apart
from bot.formats.tiled.tiles import Beside, Laid, Tilesets, laid
from bot.formats.tiled.tmx import as_json
from bot.formats.units import filled, misplaced, populate
from bot.formats.values import Fields, flag
from bot.formats.vocabulary import find
from bot.language.keywords import spelling
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell
from engine.sighting import looked

_SETTINGS = {"title": SECTIONS["title"], "indoors": flag}
_MAPS = (".tmx", ".tmj")
_PARTS = (".tsx", ".tsj", ".tx", ".tj")


def is_tiled(document: object) -> bool:
    """A map or a tileset, in JSON or XML."""
    if isinstance(document, Element):
        return document.tag in ("map", "tileset")
    return isinstance(document, dict) and not {"tilewidth", "tiledversion"}.isdisjoint(document)


def is_tiled_zip(archive: Archive) -> bool:
    return any(name.endswith((*_MAPS, *_PARTS)) for name in archive.members)


def read_tiled(document: object, reading: Reading) -> Imported:
    plain = as_json(document) if isinstance(document, Element) else document
    return _read(plain, lambda name: None, reading)


def read_tiled_zip(archive: Archive, reading: Reading) -> Imported:
    @cache
    def beside(name: str) -> object | None:
        if name.lower() not in archive.members:
            return None
        check_length(archive.members[name.lower()].file_size, MARKUP_LENGTH)
        text = decode(archive.read(name.lower()))
        return as_json(parse_xml(text)) if text.lstrip()[:1] == "<" else parse_json(text)[0]

    maps = [name for name in archive.members if name.endswith(_MAPS)]
    maps = maps or [name for name in archive.members if name.endswith(".json")]
    if len(maps) > 1:
        raise flaw("tiled_maps", names=abridged(map(quoted, maps[:10])))
    if not maps:
        raise flaw("tiled_no_map")
    with within(quoted(maps[0])):
        document = beside(maps[0])
    return _read(document, beside, reading)


def _read(document: object, beside: Beside, reading: Reading) -> Imported:
    if isinstance(document, dict) and {"tiles", "tilecount"} & document.keys():
        raise flaw("tiled_no_map")
    tiled = typed(document, Map)
    lattice = Lattice(tiled)
    if not tiled.infinite:
        check_size(tiled.width, tiled.height)
    leaves, tilesets = leaves_of(tiled), Tilesets(tiled.tilesets, beside)
    layers = [(leaf, _tiles(leaf, lattice)) for leaf in leaves if leaf.chunks and leaf.visible]
    pieces = [(one, role_of(one, reading.rules)) for one in pieces_of(leaves, tilesets, beside)]
    corners = Cell(0, 0), Cell(tiled.width - 1, tiled.height - 1)
    if tiled.infinite:
        corners = _extent([tiles for _, tiles in layers], [p for p, r in pieces if r], lattice)
    draft = Draft(lattice, *corners, reading)
    for leaf, tiles in layers:
        draft.lay(leaf, _on_map(draft, leaf, tiles), tilesets)
    for piece, role in pieces:
        draft.place(piece, role)
    _note_layers(draft, leaves)
    draft.notes["tiled_unused_tilesets"] = tilesets.missing
    draft.note_properties(tiled, tuple(_SETTINGS))
    return _imported(draft, _settings(tiled), reading)


def _tiles(leaf: Leaf, lattice: Lattice) -> Laid:
    """A layer that was dragged aside moves by the nearest whole number of cells."""
    with within(leaf.title):
        xs, ys, gids = laid(leaf.chunks, leaf.layer.compression)
    # Hexes in odd and in even lines have different neighbours.
    odd = (xs if lattice.kind == "hex_flat" else ys) % 2
    steps = np.array([lattice.shift(Cell(line, line), leaf.offset) for line in (0, 1)])
    return Laid(xs + steps[odd, 0], ys + steps[odd, 1], gids)


def _on_map(draft: Draft, leaf: Leaf, tiles: Laid) -> Laid:
    (xs, ys, _), first, last = tiles, draft.first, draft.last
    inside = (first.x <= xs) & (xs <= last.x) & (first.y <= ys) & (ys <= last.y)
    if not inside.all():
        draft.notes["tiled_off_map"].append(leaf.title)
    return Laid(*(column[inside] for column in tiles))


def _extent(layers: list[Laid], pieces: list[Piece], lattice: Lattice) -> tuple[Cell, Cell]:
    """An infinite map is as large as what is on it."""
    cells = [lattice.cell_at(middle_of(piece.outline)) for piece in pieces]
    for xs, ys, gids in layers:
        if len(gids):
            cells += [Cell(int(xs.min()), int(ys.min())), Cell(int(xs.max()), int(ys.max()))]
    if not cells:
        raise flaw("empty_map")
    columns, rows = zip(*cells, strict=True)
    return Cell(min(columns), min(rows)), Cell(max(columns), max(rows))


def _note_layers(draft: Draft, leaves: list[Leaf]) -> None:
    for leaf in leaves:
        draft.note_properties(leaf.layer)
        if leaf.layer.type == "imagelayer":
            draft.notes["tiled_pictures"].append(leaf.title)
        elif leaf.chunks and not leaf.visible:
            draft.notes["tiled_invisible"].append(leaf.title)


def _settings(tiled: Map) -> Fields:
    settings = {}
    for one in tiled.properties:
        if key := find(one.name, _SETTINGS) or (find(one.name, ("name",)) and "title"):
            with within(quoted(one.name)):
                settings[key] = _SETTINGS[key](one.value)
    return settings


def _imported(draft: Draft, settings: Fields, reading: Reading) -> Imported:
    if len(draft.sheets) > limits.UNITS:
        raise excess("too_many_units", count=len(draft.sheets), limit=limits.UNITS)
    rules, sheets = reading.rules, []
    for sheet in told_apart(draft.sheets):
        with within(sheet["name"]):
            sheets.append(filled(sheet, rules, reading.lang))
    board = draft.board().changed(indoors=settings.get("indoors", rules.indoors))
    battle = Battle(board=board, rules=rules, title=settings.get("title", ""))
    battle = looked(populate(battle, sheets, forced=True))
    notes = [*_notes(draft), *(Note("misplaced", facts) for facts in misplaced(battle, sheets))]
    return Imported(kind="room" if sheets else "map", battle=battle, notes=tuple(notes))


def _notes(draft: Draft) -> Iterator[Note]:
    words = draft.reading.words
    if draft.read:
        pairs = (f"{name} → {spelling(f'brush_{b}', words)}" for name, b in draft.read.items())
        yield Note("tiled_read", {"names": abridged(pairs)})
    if draft.origin != draft.first:
        yield Note("tiled_padded")
    yield from (
        Note(key, {"names": abridged(names)}) for key, names in draft.notes.items() if names
    )
