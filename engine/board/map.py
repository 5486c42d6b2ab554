"""The map: terrain, elevation and depth on cells, and walls on the edges between them."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from engine.board.cell import Cell
from engine.board.flooding import bits
from engine.board.grid import GRIDS, GridKind, Offset, Span
from engine.board.terrain import STANDARD, Edge, EdgeKind, Terrain

DEFAULT_DEPTH = 30
"""Feet of water where the map does not say."""
UNKNOWN = " "
"""The character of a cell that players have not seen. No legend can claim it."""
CEILING = 2**20
"""The height of a wall indoors."""
_TIER, _TIER_BASE = 2, -0.5
"""Metres: the height of a tier, and where tier 0 begins."""


class Background(Struct, frozen=True):
    """A stored picture, by hash, that is stretched over the whole map."""

    image: str


class Label(Struct, frozen=True, omit_defaults=True):
    """A name written on a cell. A hidden one is the GM's alone."""

    cell: Cell
    text: str
    hidden: bool = False


class Light(Struct, frozen=True):
    """A lamp that is part of the map."""

    cell: Cell
    radius: int


class Veil(Struct, frozen=True, omit_defaults=True):
    """What players know of a map: a mask, and how they last saw whatever has changed since."""

    known: bytes
    cells: tuple[tuple[Cell, str], ...] = ()
    edges: tuple[tuple[Cell, Cell, EdgeKind | None], ...] = ()


class Layout(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A map as it is stored. `elevation` and `depth` are empty, or a value a cell, row by row."""

    rows: tuple[str, ...]
    grid: GridKind = "square"
    legend: dict[str, Terrain] = {}
    """Characters beyond the standard ones, or in place of them."""
    elevation: tuple[float, ...] = ()
    """Metres."""
    depth: tuple[int, ...] = ()
    """Feet. Water at 0 has the default depth."""
    edges: tuple[Edge, ...] = ()
    background: Background | None = None
    pillars: tuple[Cell, ...] = ()
    """Squares with a pillar on their south-east corner, which shuts both diagonals through it."""
    labels: tuple[Label, ...] = ()
    dark: bytes = b""
    """A mask (`engine.board.masks`) of the cells that have no light of their own."""
    lights: tuple[Light, ...] = ()
    indoors: bool = False
    """Walls reach the ceiling: nothing flies, climbs, jumps or sees over them."""


class Board:
    """An immutable layout, with look-ups. Boards with the same layout are equal."""

    def __init__(
        self, layout: Layout, source: "Board | None" = None, veil: Veil | None = None
    ) -> None:
        self.layout = layout
        self.source, self.veil = source, veil
        """Of a map under fog: the true one, which alone decides lines of sight, and its veil."""
        self.grid = GRIDS[layout.grid]
        self.width = len(layout.rows[0])
        self.height = len(layout.rows)
        self.legend = STANDARD | layout.legend
        if layout.indoors:
            self.legend = {symbol: _to_the_ceiling(t) for symbol, t in self.legend.items()}
        self.has_secrets = any(label.hidden for label in layout.labels)
        self.edges: dict[tuple[Cell, Cell], EdgeKind] = {}
        """Both ways round. A pillar is here as a wall between diagonal neighbours.

        A secret door is here as the wall that it passes for.
        """
        for edge in layout.edges:
            secret = edge.kind == "secret_door"
            self.has_secrets |= secret
            self.edges[edge.a, edge.b] = self.edges[edge.b, edge.a] = (
                "wall" if secret else edge.kind
            )
        self.pillars = layout.pillars if self.grid.diagonals else ()
        for x, y in self.pillars:
            for a, b in ((Cell(x, y), Cell(x + 1, y + 1)), (Cell(x + 1, y), Cell(x, y + 1))):
                self.edges[a, b] = self.edges[b, a] = "wall"

    @cached_property
    def digest(self) -> str:
        encoded = msgspec.json.encode(self.layout, order="deterministic")
        return hashlib.sha256(encoded).hexdigest()

    @cached_property
    def symbols(self) -> str:
        """The character of each cell, by index."""
        return "".join(self.layout.rows)

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        """The code point of each cell's character, by row and column."""
        return np.frombuffer(self.symbols.encode("utf-32-le"), "<u4").reshape(-1, self.width)

    @cached_property
    def paved(self) -> bool:
        return any(t.road and symbol in self.symbols for symbol, t in self.legend.items())

    @cached_property
    def barriers(self) -> dict[Cell, list[Cell]]:
        """For each cell with a shut edge, the cells beyond such edges."""
        beyond: dict[Cell, list[Cell]] = {}
        for (a, b), kind in self.edges.items():
            if kind != "open_door":
                beyond.setdefault(a, []).append(b)
        return beyond

    @cached_property
    def shut_edges(self) -> dict[Offset, int]:
        """For the axial offset of each direction, the cells with a shut edge there, a bit each."""
        flags = defaultdict[Offset, NDArray[np.bool_]](lambda: np.zeros(len(self.symbols), bool))
        for (a, b), kind in self.edges.items():
            if kind != "open_door" and a in self:
                (q, r), (to_q, to_r) = self.grid.axial(a), self.grid.axial(b)
                flags[to_q - q, to_r - r][self.index(a)] = True
        return {by: bits(cells) for by, cells in flags.items()}

    @cached_property
    def walls(self) -> int:
        """The cells that stop an area, a bit each."""
        return self._cells_of(is_wall)

    @cached_property
    def screens(self) -> int:
        """The cells that can stop a line of sight, a bit each."""
        return self._cells_of(lambda terrain: terrain.blocks_sight)

    def _cells_of(self, kind: Callable[[Terrain], bool]) -> int:
        digits = {ord(symbol): "01"[kind(terrain)] for symbol, terrain in self.legend.items()}
        return int(self.symbols[::-1].translate(digits), 2)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __iter__(self) -> Iterator[Cell]:
        return (Cell(x, y) for y in range(self.height) for x in range(self.width))

    def index(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def cell(self, index: int) -> Cell:
        return Cell(index % self.width, index // self.width)

    def lane(self, index: Any) -> Any:
        """1 on the shifted columns or rows of hexes, else 0. It takes an array of indices too."""
        if self.grid.kind == "square":
            return index * 0
        return (index % self.width if self.grid.kind == "hex_flat" else index // self.width) & 1

    def around(
        self, at: Cell, width: int, radius: int, other_width: int = 1, four_way: bool = False
    ) -> set[int]:
        """By index: where another footprint would be within `radius` steps of this one."""
        if not radius and width == other_width == 1:
            return {self.index(at)}
        return self._indices(self.grid.around(at, width, radius, other_width, four_way))

    def _indices(self, spans: Iterable[Span]) -> set[int]:
        """Of the cells in these spans that are on the map."""
        lines, length, line_pitch, pitch = self.height, self.width, self.width, 1
        if self.grid.kind == "hex_flat":
            lines, length, line_pitch, pitch = length, lines, pitch, line_pitch
        found: set[int] = set()
        for line, first, last in spans:
            if 0 <= line < lines:
                low, high = first if first > 0 else 0, last + 1 if last < length else length
                base = line * line_pitch
                found.update(range(base + low * pitch, base + high * pitch, pitch))
        return found

    def terrain(self, cell: Cell) -> Terrain:
        return self.legend[self.layout.rows[cell[1]][cell[0]]]

    def unknown(self, cell: Cell) -> bool:
        return self.layout.rows[cell[1]][cell[0]] == UNKNOWN

    def elevation(self, cell: Cell) -> float:
        return self.layout.elevation[self.index(cell)] if self.layout.elevation else 0.0

    def tier(self, cell: Cell) -> int:
        """Elevation in levels: each ledge of 1.5 to 2 m is one."""
        return int((self.elevation(cell) - _TIER_BASE) // _TIER) if self.layout.elevation else 0

    def on_tiers(self, indices: Iterable[int], lowest: int, highest: int) -> set[int]:
        if not (heights := self.layout.elevation):
            return set(indices) if lowest <= 0 <= highest else set()
        low, high = _TIER_BASE + lowest * _TIER, _TIER_BASE + (highest + 1) * _TIER
        return {index for index in indices if low <= heights[index] < high}

    def depth(self, cell: Cell) -> int:
        if not self.terrain(cell).water:
            return 0
        return (self.layout.depth[self.index(cell)] if self.layout.depth else 0) or DEFAULT_DEPTH

    def barred(self, a: Cell, b: Cell) -> bool:
        """Whether an edge or a pillar stops a walker between two neighbours."""
        return self.edges.get((a, b), "open_door") != "open_door"

    def changed(self, **fields: Any) -> "Board":
        return Board(msgspec.structs.replace(self.layout, **fields))

    def painted(self, symbols: Mapping[Cell, str]) -> "Board":
        rows = [list(row) for row in self.layout.rows]
        for cell, symbol in symbols.items():
            rows[cell.y][cell.x] = symbol
        return self.changed(rows=tuple(map("".join, rows)))

    def with_edges(self, kinds: Mapping[tuple[Cell, Cell], EdgeKind | None]) -> "Board":
        """Sets edges, or with None clears them. Between diagonal squares, that is a pillar."""
        sides, pillars = dict(kinds), set(self.layout.pillars)
        for a, b in kinds:
            if self.grid.diagonals and a.x != b.x and a.y != b.y:
                change = pillars.add if sides.pop((a, b)) else pillars.discard
                change(Cell(min(a.x, b.x), min(a.y, b.y)))
        edges: dict[tuple[Cell, Cell], EdgeKind | None]
        edges = {(edge.a, edge.b): edge.kind for edge in self.layout.edges}
        edges |= {(min(pair), max(pair)): kind for pair, kind in sides.items()}
        kept = (Edge(a, b, kind) for (a, b), kind in edges.items() if kind)
        return self.changed(edges=tuple(sorted(kept)), pillars=tuple(sorted(pillars)))


def is_wall(terrain: Terrain) -> bool:
    """Walls and closed doors, but not low cover, fences or glass."""
    return (terrain.passage == "wall" or terrain.height == CEILING) and terrain.blocks_sight


def _to_the_ceiling(terrain: Terrain) -> Terrain:
    """Walls, doors and windows, but not fences."""
    if terrain.passage != "wall" or not (terrain.blocks_sight or terrain.blocks_wards):
        return terrain
    return msgspec.structs.replace(terrain, passage="closed", height=CEILING)
