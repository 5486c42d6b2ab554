"""Universal VTT maps: a picture, with walls and doors as lines over it."""

import math
from itertools import pairwise
from typing import Any

from bot.formats.imported import Imported, Note, abridged
from bot.formats.maps import open_board
from bot.formats.pictures import background, from_base64
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.values import flag, number
from bot.formats.vtt_walls import Line, Plan
from engine.battle import Battle
from engine.board.grid import Point
from engine.board.map import Background, Board
from engine.board.terrain import EdgeKind
from engine.rules import Ruleset

_WALLS = ("line_of_sight", "objects_line_of_sight")
_KEYS = {"format", "resolution", "portals", "image", *_WALLS}
_RESOLUTION_KEYS = {"map_size", "map_origin", "pixels_per_grid"}
_PORTAL_KEYS = {"bounds", "closed", "position", "rotation", "freestanding"}
"""`bounds` says all that the last three do."""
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
    board, notes = _walled(document, board, origin)
    if unused := _unused(document):
        notes.append(Note("ignored_keys", {"keys": unused}))
    images = {}
    if document.get("image"):
        with within("image"):
            digest, picture = background(from_base64(document["image"]))
        board, images = board.changed(background=Background(digest)), {digest: picture}
    battle = Battle(board=board, rules=rules)
    return Imported(kind="map", battle=battle, images=images, notes=tuple(notes))


def _walled(document: dict[str, Any], board: Board, origin: Point) -> tuple[Board, list[Note]]:
    walls: list[Line] = []
    for key in _WALLS:
        with within(key):
            walls += [_line(line, origin) for line in _lines(document.get(key))]
    with within("portals"):
        portals = [_table(portal) for portal in _list(document.get("portals"))]
        bounds = [_line(line, origin) for line in _lines([one.get("bounds") for one in portals])]
        # Dungeondraft's `closed` says whether light is stopped, not whether a door stands open.
        kinds: list[EdgeKind] = [
            "door" if flag(p.get("closed", True)) else "window" for p in portals
        ]
    _check_length(walls + bounds, board)
    plan = Plan(board)
    for wall in walls:
        plan.add_wall(wall)
    placed = [kind for line, kind in zip(bounds, kinds, strict=True) if plan.add_portal(line, kind)]
    counts = {
        "windows": placed.count("window"),
        "stray_portals": len(portals) - len(placed),
        "small_objects": plan.too_small(),
    }
    board = board.with_edges(plan.edges).changed(pillars=tuple(sorted(plan.pillars())))
    return board, [Note(key, {"count": count}) for key, count in counts.items() if count]


def _check_length(lines: list[Line], board: Board) -> None:
    longest = board.width + board.height
    length = sum(min(math.dist(*ends), longest) for line in lines for ends in pairwise(line))
    if length > _CROSSINGS:
        raise excess("too_many", count=round(length), limit=_CROSSINGS)


def _unused(document: dict[str, Any]) -> list[str]:
    tables = [("", document, _KEYS), ("resolution.", document["resolution"], _RESOLUTION_KEYS)]
    tables += [("portals.", portal, _PORTAL_KEYS) for portal in document.get("portals") or ()]
    keys = (
        place + quoted(key)
        for place, table, known in tables
        for key, value in table.items()
        if value and key not in known
    )
    return abridged(keys)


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


def _line(points: list[Any], origin: Point) -> Line:
    return [(x - origin[0] - 0.5, y - origin[1] - 0.5) for x, y in map(_point, points)]
