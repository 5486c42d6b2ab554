"""Lays a map's tiles and objects on a board, and keeps account of what it cannot use."""

from collections import defaultdict
from collections.abc import Iterable
from typing import cast

import numpy as np

from bot.formats.characters import Reading
from bot.formats.maps import EDGE_KEYS, check_size
from bot.formats.problems import excess, quoted, within
from bot.formats.tiled.document import Named
from bot.formats.tiled.lattice import Edge, Lattice, middle_of, spine_of
from bot.formats.tiled.layers import Leaf, Piece
from bot.formats.tiled.naming import SYMBOLS, names_it, terrain_in
from bot.formats.tiled.pieces import FIELDS, UNIT_ROLES, sheet_of
from bot.formats.tiled.tiles import Laid, Tilesets
from bot.formats.values import Fields, label
from bot.formats.vocabulary import find
from engine import limits
from engine.board.cell import Cell
from engine.board.editing import labelled
from engine.board.grid import Point
from engine.board.map import Board, Layout
from engine.board.masks import mask_of
from engine.board.terrain import EdgeKind

_DOORS = ("door", "open_door", "secret_door", "window")
_THIN = 0.5
"""Of a tile. A wall or a door no thicker than this lies between cells."""
_OVERHANG = 2
"""Tiles by which a shape may pass the map's own length and breadth."""


class Draft:
    """Cells are Tiled's own until `board`."""

    def __init__(self, lattice: Lattice, first: Cell, last: Cell, reading: Reading) -> None:
        self.lattice, self.reading = lattice, reading
        self.first, self.last, self.origin = first, last, lattice.origin(first)
        columns, rows = last.x - self.origin.x + 1, last.y - self.origin.y + 1
        check_size(columns, rows)
        self.symbols = np.full((rows, columns), "X")
        self.symbols[first.y - self.origin.y :, first.x - self.origin.x :] = "."
        self.dark = np.zeros((rows, columns), bool)
        self.edges: dict[Edge, EdgeKind] = {}
        self.labels: dict[bool, dict[Cell, str]] = {False: {}, True: {}}
        """By whether they are hidden."""
        self.sheets: list[Fields] = []
        self.read: dict[str, str] = {}
        """The brush that each name was taken for."""
        self.notes: dict[str, list[str]] = defaultdict(list)
        """Names, by the note that lists them."""

    def lay(self, leaf: Leaf, tiles: Laid, tilesets: Tilesets) -> None:
        """A tile's own name comes before its layer's. One with neither changes nothing."""
        gids, kinds = np.unique(tiles.gids, return_inverse=True)
        brushes = [self._brush(leaf, int(gid), tilesets) for gid in gids]
        for brush in set(filter(None, brushes)):
            chosen = np.array([each == brush for each in brushes])[kinds]
            self._paint(brush, tiles.xs[chosen], tiles.ys[chosen], leaf.title)

    def _brush(self, leaf: Leaf, gid: int, tilesets: Tilesets) -> str | None:
        sheet = tilesets.of(gid)
        own = sheet.names(gid)
        self.note_properties(sheet.tile(gid))
        if own and not terrain_in(*own):
            self.notes["tiled_unknown_tiles"].append(quoted(own[0]))
        for name in (*own, *leaf.names, *sheet.hints(gid)):
            if brush := terrain_in(name):
                self.read[quoted(name)] = brush
                return brush
        self.notes["tiled_unknown_layers"].append(leaf.title)
        return None

    def _paint(self, brush: str, xs: Iterable[int], ys: Iterable[int], title: str) -> None:
        where = np.fromiter(ys, int) - self.origin.y, np.fromiter(xs, int) - self.origin.x
        if brush == "dark":
            self.dark[where] = True
            return
        self.symbols[where] = SYMBOLS[brush]
        if brush == "secret_door":
            self.notes["tiled_secret_cells"].append(title)

    def place(self, piece: Piece, role: str | None) -> None:
        cell = self.lattice.cell_at(middle_of(piece.outline))
        if role is None:
            self.notes["tiled_unknown_objects"].append(piece.title)
        elif role in UNIT_ROLES or role == "label":
            if not self._holds(cell):
                self.notes["tiled_off_map"].append(piece.title)
                return
            with within(piece.title):
                self._label(piece, cell) if role == "label" else self._unit(piece, role)
        elif piece.hidden and role not in ("door", "secret_door"):
            self.notes["tiled_invisible"].append(piece.title)
        elif not self._shape(piece, "secret_door" if piece.hidden else role):
            self.notes["tiled_off_map"].append(piece.title)
        if role is not None:
            self.note_properties(piece.thing, FIELDS if role in UNIT_ROLES else ())

    def _label(self, piece: Piece, cell: Cell) -> None:
        thing, labels = piece.thing, self.labels[piece.hidden]
        text = thing.text.text if thing.text else thing.name
        if not text.strip() or self._on_board(cell) in labels:
            self.notes["tiled_spare_labels"].append(piece.title)
        else:
            labels[self._on_board(cell)] = label(text)

    def _unit(self, piece: Piece, role: str) -> None:
        """On squares, a large unit is placed by its top left cell."""
        sheet, middle = sheet_of(piece, role, self.reading), middle_of(piece.outline)
        cell = self.lattice.cell_at(middle)
        if self.lattice.kind == "square" and self._is_near(piece.outline):
            cell = min(filter(self._holds, self.lattice.cells_within(piece.outline)), default=cell)
        if "template" not in sheet:
            self.notes["tiled_plain_units"].append(piece.title)
        self.sheets.append(sheet | {"at": str(self._on_board(cell))})

    def _shape(self, piece: Piece, brush: str) -> bool:
        """Whether any of it is on the map."""
        if not self._is_near(piece.outline):
            return False
        self.read[quoted(piece.thing.kind or piece.thing.name) or piece.leaf.title] = brush
        if brush in EDGE_KEYS.values() and (edges := self._edges(piece, brush)) is not None:
            inside = [edge for edge in edges if all(map(self._holds, edge))]
            for edge in inside:
                if brush != "wall" or edge not in self.edges:
                    self.edges[edge] = cast(EdgeKind, brush)
            return bool(inside)
        cells = list(filter(self._holds, self._cells(piece)))
        self._paint(brush, (cell.x for cell in cells), (cell.y for cell in cells), piece.title)
        return bool(cells)

    def _cells(self, piece: Piece) -> Iterable[Cell]:
        if piece.thing.polyline:
            return self.lattice.cells_along(piece.outline)
        within_it = list(self.lattice.cells_within(piece.outline))
        return within_it or [self.lattice.cell_at(middle_of(piece.outline))]

    def _edges(self, piece: Piece, brush: str) -> set[Edge] | None:
        """None for a shape that fills cells."""
        thing, lattice = piece.thing, self.lattice
        if thing.polyline:
            return lattice.edges_along(piece.outline)
        thin = min(thing.width / lattice.size[0], thing.height / lattice.size[1]) <= _THIN
        if thing.polygon or thing.ellipse or not (thin or brush in _DOORS):
            return None
        if (edge := lattice.edge_at(middle_of(piece.outline))) and _is_small(piece, lattice):
            return {edge}
        return (lattice.edges_along(spine_of(piece.outline)) or None) if thin else None

    def _is_near(self, outline: list[Point]) -> bool:
        """Tracing a shape takes time in its size, on the map or off it."""
        rows, columns = self.symbols.shape
        sides = [max(axis) - min(axis) for axis in zip(*outline, strict=True)]
        pairs = zip(sides, (columns, rows), self.lattice.pitch, strict=True)
        return all(side <= 2 * (cells + _OVERHANG) * pitch for side, cells, pitch in pairs)

    def _holds(self, cell: Cell) -> bool:
        return self.first.x <= cell.x <= self.last.x and self.first.y <= cell.y <= self.last.y

    def _on_board(self, cell: Cell) -> Cell:
        return Cell(cell.x - self.origin.x, cell.y - self.origin.y)

    def note_properties(self, holder: Named, used: tuple[str, ...] = ()) -> None:
        keys = (one.name for one in holder.properties)
        unused = (key for key in keys if not (names_it(key) or find(key, used)))
        self.notes["tiled_properties"] += map(quoted, unused)

    def board(self) -> Board:
        if (count := sum(map(len, self.labels.values()))) > limits.LABELS:
            raise excess("too_many", count=count, limit=limits.LABELS)
        rows = tuple("".join(row) for row in self.symbols.tolist())
        board = Board(Layout(rows=rows, grid=self.lattice.kind))
        if dark := [Cell(x, y) for y, x in np.argwhere(self.dark).tolist()]:
            board = board.changed(dark=mask_of(board, dark))
        edges = {(self._on_board(a), self._on_board(b)): k for (a, b), k in self.edges.items()}
        return labelled(board, self.labels[False], self.labels[True]).with_edges(edges)


def _is_small(piece: Piece, lattice: Lattice) -> bool:
    """No longer than one cell, give or take an unsteady hand."""
    return max(piece.thing.width, piece.thing.height) < 1.5 * max(lattice.size)
