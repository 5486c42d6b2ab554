"""A scenario's `[map]`, and maps drawn as text."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, get_args

import msgspec

from bot.formats import measures
from bot.formats.areas import check_on, mask_from, read_areas
from bot.formats.problems import excess, flaw, gathering, quoted, within
from bot.formats.sheet import identifier
from bot.formats.text import narrow
from bot.formats.values import (
    Fields,
    Reader,
    flag,
    label,
    listing,
    mapping,
    number,
    one_of,
    shape_of,
    table,
    whole,
)
from bot.formats.vocabulary import choose
from engine import limits
from engine.board.cell import Cell, Direction
from engine.board.editing import labelled
from engine.board.grid import GridKind
from engine.board.map import Background, Board, Layout, Light
from engine.board.terrain import STANDARD, EdgeKind, Terrain
from engine.rules import Ruleset

EDGE_KEYS: dict[str, EdgeKind] = {
    "walls": "wall",
    "doors": "door",
    "open_doors": "open_door",
    "windows": "window",
    "secret_doors": "secret_door",
}
_LABEL_KEYS = ("labels", "hidden_labels")
_CELLS = limits.MAP_SIDE**2
_PAINTED = 10 * _CELLS
"""Cells that one key's areas may cover between them, overlaps counted."""
_HEIGHT = 10_000
_IME_SYMBOLS = {"。": ".", "・": ".", "·": ".", "×": "X"}
_SIDE = re.compile(r"(.*[0-9]) ?([^0-9]+)")


def check_size(columns: int, rows: int) -> None:
    if max(columns, rows) > limits.MAP_SIDE:
        raise excess("map_size", columns=columns, rows=rows, limit=limits.MAP_SIDE)
    if min(columns, rows) < 1:
        raise flaw("empty_map")


def open_board(columns: int, rows: int, grid: GridKind = "square") -> Board:
    check_size(columns, rows)
    return Board(Layout(rows=("." * columns,) * rows, grid=grid))


def read_rows(text: str, legend: Mapping[str, Terrain] = STANDARD) -> tuple[str, ...]:
    """Blank lines and spaces count for nothing. Errors give lines as the text numbers them."""
    lines = {n: "".join(line.split()) for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    widths = [len(line) for line in lines.values()]
    check_size(max(widths, default=0), len(lines))
    usual, rows = max(widths, key=widths.count), []
    with gathering() as problems:
        for position, line in lines.items():
            with problems.on_line(position):
                rows.append("".join(_symbol(char, legend) for char in line))
                if len(line) != usual:
                    raise flaw("ragged", count=len(line), usual=usual)
    return tuple(rows)


def _symbol(char: str, legend: Mapping[str, Terrain]) -> str:
    if char in legend:
        return char
    plain = narrow(char)
    for symbol in (plain, plain.swapcase(), _IME_SYMBOLS.get(plain, plain)):
        if symbol in legend:
            return symbol
    raise flaw("unknown_symbol", text=quoted(char), choices=" ".join(legend))


def _rows_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise flaw("not_text", text=quoted(value))
    return value


def _size(value: object) -> list[int]:
    sides = re.split(r"[x×*,]", narrow(value).lower()) if isinstance(value, str) else value
    size: list[int] = listing(partial(whole, low=1, high=10**15), 2, 2)(sides)
    return size


def _legend_symbol(value: object) -> str:
    symbol = narrow(label(value))
    if len(symbol) != 1:
        raise flaw("legend_symbol", text=quoted(value))
    return symbol


def _standard(value: object) -> Terrain:
    return STANDARD[_symbol(_legend_symbol(value), STANDARD)]


_terrain_table = table(shape_of(Terrain, base=_standard))


def _terrain(value: object) -> Terrain:
    if not isinstance(value, dict):
        return _standard(value)
    fields = _terrain_table(value)
    terrain: Terrain = msgspec.structs.replace(fields.pop("base", STANDARD["."]), **fields)
    return terrain


def _edge(value: object) -> tuple[tuple[Cell, Cell], Cell | Direction]:
    """`B2|C2` is the edge between two cells, and `B2:B5 E` one side of each cell of an area."""
    text = narrow(label(value))
    if "|" in text:
        one, _, other = text.partition("|")
        return (measures.cell(one),) * 2, measures.cell(other)
    if match := _SIDE.fullmatch(text):
        return measures.corners(match[1]), Direction(choose(match[2], Direction))
    raise flaw("not_edge", text=text)


read_map: Reader = table(
    {
        "arena": label,
        "size": _size,
        "rows": _rows_text,
        "grid": one_of(get_args(GridKind)),
        "legend": mapping(_legend_symbol, _terrain),
        "elevation": mapping(measures.corners, partial(number, low=-_HEIGHT, high=_HEIGHT), _CELLS),
        "depth": mapping(measures.corners, partial(whole, low=0, high=_HEIGHT), _CELLS),
        "background": identifier,
        "indoors": flag,
        "dark": read_areas,
        "lights": mapping(
            measures.cell, partial(whole, low=0, high=limits.MAP_SIDE), limits.LIGHTS
        ),
        **dict.fromkeys(_LABEL_KEYS, mapping(measures.cell, label, limits.LABELS)),
        **dict.fromkeys((*EDGE_KEYS, "pillars"), listing(_edge, 3 * _CELLS)),
    }
)


def build_board(fields: Fields, rules: Ruleset) -> Board:
    """From what `read_map` gave, with any arena filled in. The rules decide what it leaves open."""
    board = _ground(fields, fields.get("grid", rules.grid))
    changes: Fields = {"indoors": fields.get("indoors", rules.indoors)}
    edges: dict[tuple[Cell, Cell], EdgeKind] = {}
    with gathering() as problems:
        for key in ("elevation", "depth"):
            with problems.at(key):
                changes[key] = _levels(board, fields.get(key, {}), key == "elevation")
        for key, kind in EDGE_KEYS.items():
            with problems.at(key):
                edges |= dict.fromkeys(_edges(board, fields.get(key, [])), kind)
        with problems.at("pillars"):
            edges |= dict.fromkeys(_edges(board, fields.get("pillars", []), corners=True), "wall")
        with problems.at("dark"):
            changes["dark"] = mask_from(board, fields.get("dark", []))
        with problems.at("lights"):
            changes["lights"] = _lights(board, fields.get("lights", {}))
    if "background" in fields:
        changes["background"] = Background(fields["background"])
    return _labelled(board, fields).changed(**changes).with_edges(edges)


def _ground(fields: Fields, grid: GridKind) -> Board:
    legend = fields.get("legend", {})
    if "rows" not in fields:
        with within("size"):
            return open_board(fields["size"][0], fields["size"][1], grid).changed(legend=legend)
    with within("rows"):
        rows = read_rows(fields["rows"], STANDARD | legend)
    return Board(Layout(rows=rows, grid=grid, legend=legend))


def _labelled(board: Board, fields: Fields) -> Board:
    for key in _LABEL_KEYS:
        with within(key):
            for cell in fields.get(key, ()):
                check_on(board, cell)
    public, hidden = (fields.get(key, {}) for key in _LABEL_KEYS)
    if (count := len(public) + len(hidden)) > limits.LABELS:
        raise excess("too_many", count=count, limit=limits.LABELS)
    return labelled(board, public, hidden)


def _lights(board: Board, written: dict[Cell, int]) -> tuple[Light, ...]:
    for cell in written:
        check_on(board, cell)
    return tuple(Light(cell, radius) for cell, radius in written.items())


def _covered(board: Board, areas: list[tuple[Cell, Cell]]) -> Iterator[list[Cell]]:
    for _, last in areas:
        check_on(board, last)
    count = sum((b.x - a.x + 1) * (b.y - a.y + 1) for a, b in areas)
    if count > _PAINTED:
        raise excess("too_many", count=count, limit=_PAINTED)
    for a, b in areas:
        yield [Cell(x, y) for y in range(a.y, b.y + 1) for x in range(a.x, b.x + 1)]


def _levels(board: Board, areas: dict[tuple[Cell, Cell], float], real: bool) -> tuple[Any, ...]:
    levels: list[float] = [0] * (board.width * board.height)
    for cells, level in zip(_covered(board, list(areas)), areas.values(), strict=True):
        for cell in cells:
            levels[board.index(cell)] = level
    return tuple(map(float, levels) if real else levels) if any(levels) else ()


def _edges(
    board: Board, written: list[tuple[tuple[Cell, Cell], Cell | Direction]], corners: bool = False
) -> Iterator[tuple[Cell, Cell]]:
    grid = board.grid
    sides = [side for side in grid.directions if (side in grid.diagonals) == corners]
    covered = _covered(board, [area for area, _ in written])
    for cells, (_, beyond) in zip(covered, written, strict=True):
        named = (s for s in sides if beyond in (s, grid.step(cells[0], s)))
        if (side := next(named, None)) is None:
            raise flaw("no_such_corner" if corners else "no_such_side", cell=cells[0], side=beyond)
        for cell in cells:
            # The rim of the map is closed already.
            if (other := grid.step(cell, side)) in board:
                yield min(cell, other), max(cell, other)
