"""Universal VTT maps: a picture, with walls and doors as lines over it."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from bot.formats.imported import Imported
from bot.formats.maps import open_board
from bot.formats.pictures import background, from_base64
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.values import flag, number
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Point
from engine.board.map import Background, Board
from engine.board.terrain import EdgeKind
from engine.rules import Ruleset

Pair = tuple[Cell, Cell]
Segment = tuple[Point, Point]

_POINTS = 100_000
_CROSSINGS = 500_000
_FAR = 10**9


def is_vtt(document: object) -> bool:
    return isinstance(document, dict) and "resolution" in document


def read_vtt(document: dict[str, Any], rules: Ruleset) -> Imported:
    with within("resolution"):
        resolution = _table(document["resolution"])
        with within("map_size"):
            columns, rows = _point(resolution.get("map_size"))
            board = open_board(math.ceil(columns), math.ceil(rows))
        with within("map_origin"):
            origin = _point(resolution.get("map_origin") or {"x": 0, "y": 0})
    board = board.with_edges(_edges(document, board, origin))
    images = {}
    if document.get("image"):
        with within("image"):
            digest, picture = background(from_base64(document["image"]))
        board, images = board.changed(background=Background(digest)), {digest: picture}
    return Imported(kind="map", battle=Battle(board=board, rules=rules), images=images)


def _edges(document: dict[str, Any], board: Board, origin: Point) -> dict[Pair, EdgeKind]:
    lines: list[tuple[EdgeKind, list[Segment]]] = []
    for key in ("line_of_sight", "objects_line_of_sight"):
        with within(key):
            lines += [("wall", _segments(line, origin)) for line in _lines(document.get(key))]
    with within("portals"):
        portals = [_table(portal) for portal in _list(document.get("portals"))]
        bounds = _lines([portal.get("bounds") for portal in portals])
        for portal, line in zip(portals, bounds, strict=True):
            kind: EdgeKind = "door" if flag(portal.get("closed", True)) else "open_door"
            lines.append((kind, _segments(line, origin)))
    length = sum(min(math.dist(*one), board.width + board.height) for _, s in lines for one in s)
    if length > _CROSSINGS:
        raise excess("too_many", count=round(length), limit=_CROSSINGS)
    return {pair: kind for kind, line in lines for one in line for pair in _cut(board, one)}


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise flaw("not_table", text=quoted(value))
    return value


def _list(value: object) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise flaw("not_list", text=quoted(value))
    if len(value or ()) > _POINTS:
        raise excess("too_many", count=len(value or ()), limit=_POINTS)
    return value or []


def _lines(value: object) -> list[list[Any]]:
    lines = [_list(line) for line in _list(value)]
    if (count := sum(map(len, lines))) > _POINTS:
        raise excess("too_many", count=count, limit=_POINTS)
    return lines


def _point(value: object) -> Point:
    point = _table(value)
    if missing := sorted({"x", "y"} - point.keys()):
        raise flaw("missing_key", key=missing[0])
    return number(point["x"], -_FAR, _FAR), number(point["y"], -_FAR, _FAR)


def _segments(line: list[Any], origin: Point) -> list[Segment]:
    """Measured so that the centres of cells are whole numbers."""
    points = [(x - origin[0] - 0.5, y - origin[1] - 0.5) for x, y in map(_point, line)]
    # The nudge takes a wall through the very centre of a cell to one side of it, leaving no leak.
    return list(pairwise((x + 1e-6, y + 2.3e-6) for x, y in points))


def _cut(board: Board, segment: Segment) -> Iterator[Pair]:
    """The neighbours whose centres a line comes between, at whatever angle it runs."""
    (ax, ay), (bx, by) = segment
    for x, y in _crossings(ax, ay, bx, by, board.height):
        if 0 <= x < board.width - 1:
            yield Cell(x, y), Cell(x + 1, y)
    for y, x in _crossings(ay, ax, by, bx, board.width):
        if 0 <= y < board.height - 1:
            yield Cell(x, y), Cell(x, y + 1)


def _crossings(ax: float, ay: float, bx: float, by: float, rows: int) -> Iterator[tuple[int, int]]:
    """Each row of centres that the line crosses, with the column just before the crossing."""
    for y in range(max(0, math.ceil(min(ay, by))), min(rows, math.ceil(max(ay, by)))):
        yield math.floor(ax + (bx - ax) * (y - ay) / (by - ay)), y
