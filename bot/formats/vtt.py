"""Universal VTT maps: a picture, with walls and doors as lines over it."""

import math
import re
from itertools import pairwise
from typing import Any

from bot.formats.areas import mask_from
from bot.formats.imported import Imported, Note, abridged
from bot.formats.maps import open_board
from bot.formats.pictures import background, from_base64
from bot.formats.problems import excess, flaw, quoted, within
from bot.formats.values import flag, number
from bot.formats.vtt_walls import Line, Plan
from engine import limits
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import Point
from engine.board.map import Background, Board, Light
from engine.board.terrain import EdgeKind
from engine.rules import Ruleset

_WALLS = ("line_of_sight", "objects_line_of_sight")
_KEYS = {"format", "resolution", "portals", "image", "lights", "environment", *_WALLS}
_RESOLUTION_KEYS = {"map_size", "map_origin", "pixels_per_grid"}
_PORTAL_KEYS = {"bounds", "closed", "position", "rotation", "freestanding"}
"""`bounds` says all that the last three do."""
_LIGHT_KEYS = {"position", "range"}
_COLOUR = re.compile(r"#?(?:[0-9a-fA-F]{2})?([0-9a-fA-F]{6})")
_GLOOM = 128
"""Of 255: ambient light that is weaker in every colour is darkness."""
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
    with within("lights"):
        lights, left_out = _lights(document, board, origin)
    with within("environment"):
        dark = _is_dark(_table(document.get("environment") or {}))
    everywhere = [(Cell(0, 0), Cell(board.width - 1, board.height - 1))] if dark else []
    board = board.changed(indoors=True, lights=lights, dark=mask_from(board, everywhere))
    if dark:
        notes.append(Note("dark_map", {"count": len(lights)}))
    if left_out:
        notes.append(Note("lights_left_out", {"count": left_out, "limit": limits.LIGHTS}))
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


def _lights(document: dict[str, Any], board: Board, origin: Point) -> tuple[tuple[Light, ...], int]:
    """The strongest of each cell, and how many are off the map or past the limit."""
    radii: dict[Cell, int] = {}
    left_out = 0
    for light in map(_table, _list(document.get("lights"))):
        x, y = _point(light.get("position"))
        cell = Cell(math.floor(x - origin[0]), math.floor(y - origin[1]))
        radius = min(limits.MAP_SIDE, round(number(light.get("range", 0), 0, _FAR)))
        if cell in board and (cell in radii or len(radii) < limits.LIGHTS):
            radii[cell] = max(radius, radii.get(cell, 0))
        else:
            left_out += 1
    return tuple(Light(cell, radius) for cell, radius in radii.items()), left_out


def _is_dark(environment: dict[str, Any]) -> bool:
    ambient = environment.get("ambient_light") or "ffffff"
    if not (colour := _COLOUR.fullmatch(quoted(ambient))):
        raise flaw("unknown_value", text=quoted(ambient))
    return max(bytes.fromhex(colour[1])) < _GLOOM


def _check_length(lines: list[Line], board: Board) -> None:
    longest = board.width + board.height
    length = sum(min(math.dist(*ends), longest) for line in lines for ends in pairwise(line))
    if length > _CROSSINGS:
        raise excess("too_many", count=round(length), limit=_CROSSINGS)


def _unused(document: dict[str, Any]) -> list[str]:
    tables = [("", document, _KEYS), ("resolution.", document["resolution"], _RESOLUTION_KEYS)]
    tables += [("portals.", portal, _PORTAL_KEYS) for portal in document.get("portals") or ()]
    tables += [("lights.", light, _LIGHT_KEYS) for light in document.get("lights") or ()]
    tables += [("environment.", document.get("environment") or {}, {"ambient_light"})]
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
