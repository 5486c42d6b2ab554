"""Chooses the tile of every cell in a window, all at once.

A busy bot seldom draws the same map twice running, so this has to be quick with nothing cached.
"""

from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from bot.render.lattice import Lattice
from bot.render.palette import Soil
from bot.render.tiles import SOLID, Tile
from bot.render.window import Window
from engine.board.map import DEFAULT_DEPTH, Board
from engine.board.terrain import Look

Array = NDArray[Any]

_LOOKS: tuple[Look, ...] = get_args(Look)
_SOILS = tuple(Soil)
_OFF_MAP = len(_LOOKS)
_COSTS = 10
_SIDES = 2**6
_FIELD_SIZES = (len(_LOOKS), len(Soil), _COSTS, 4, _SIDES, _SIDES, _SIDES)
"""How many values each field of a `Tile` can have."""

_BASES: dict[Look, Soil] = {
    "rough": Soil.ROUGH,
    "road": Soil.ROAD,
    "wall": Soil.WALL,
    "door": Soil.WALL,
    "closed": Soil.HAZARD,
    "void": Soil.VOID,
    "spring": Soil.WATER,
}
_KIN: dict[Look, tuple[Look | None, ...]] = {
    "wall": ("wall", "door"),
    "road": ("road", "door", "open_door", None),
    "void": ("void", None),
    "water": ("water", None),
    **{look: (look,) for look in ("closed", "spring", "fence", "glass")},
}
"""What each look that has an edge runs on into, without one. None is past the map's edge."""
_SMALLEST_EDGED = 20
"""On cells of fewer pixels, rims and shadows would be only noise."""


def _among(*looks: Look | None) -> Array:
    """For each look's number, and then `_OFF_MAP`, whether it is one of these."""
    return np.array([look in looks for look in (*_LOOKS, None)])


_VARIED = _among("rough", "grass", "void", "forest")
_GREEN = _among("grass", "forest")
_PROPS = _among("low", "high", "fence", "glass", "sword")
"""Things that stand on whatever the map is mostly covered with."""
_SLOPED = ~_among(*SOLID, None)
_JOINS = np.array([_among(*_KIN.get(look, ())) for look in _LOOKS])
_OWN_BASE = np.array([_BASES.get(look, -1) for look in _LOOKS])
_FLOORS = np.array([[Soil.FLOOR, Soil.FLOOR_ALT], [Soil.GRASS, Soil.GRASS_ALT]])
_SLOPES = np.array([Soil.HAZARD, Soil.RAISED, Soil.RAISED_MORE, Soil.RAISED_MOST])
_WATERS = np.array([Soil.SHALLOW, Soil.WATER, Soil.DEEP])


def tile_of(number: int) -> Tile:
    look, base, *rest = map(int, np.unravel_index(number, _FIELD_SIZES))
    return Tile(_LOOKS[look], _SOILS[base], *rest)


def is_edged(lattice: Lattice) -> bool:
    """All that `tile_numbers` asks of a lattice, besides the map's own kind of grid."""
    return lattice.size >= _SMALLEST_EDGED


def tile_numbers(board: Board, window: Window, lattice: Lattice) -> Array:
    """By row and column, what `tile_of` reads."""
    survey = _Survey(board, window)
    sides = survey.sides(lattice) if is_edged(lattice) else (_SIDES - 1, 0, 0)
    fields = (survey.looks, survey.bases(), survey.costs, survey.variants(), *sides)
    return np.asarray(np.ravel_multi_index(fields, _FIELD_SIZES))


class _Survey:
    def __init__(self, board: Board, window: Window) -> None:
        self._board, self._window = board, window
        self._xs, self._ys = np.array(window.columns), np.array(window.rows)[:, None]
        self._rimmed_looks, costs = np.divmod(self._kinds(), _COSTS)
        self.looks, self.costs = self._rimmed_looks[1:-1, 1:-1], costs[1:-1, 1:-1]
        self._heights = self._rimmed(board.layout.elevation)

    def _kinds(self) -> Array:
        """The look and cost of the window's cells, and of a rim of one cell around it."""
        board, window = self._board, self._window
        kinds = {ord(s): _LOOKS.index(t.look) * _COSTS + t.cost for s, t in board.legend.items()}
        edge = chr(_OFF_MAP * _COSTS)
        rows = [
            edge + board.layout.rows[y].translate(kinds) + edge
            if 0 <= y < board.height
            else edge * (board.width + 2)
            for y in range(window.top - 1, window.bottom + 1)
        ]
        cells = np.frombuffer("".join(rows).encode("latin-1"), np.uint8)
        return cells.reshape(len(rows), -1)[:, window.left : window.right + 2]

    def _rimmed(self, values: tuple[float, ...]) -> Array | None:
        """As `_kinds`, of a value for each cell. None if the map has none."""
        if not values:
            return None
        board, window = self._board, self._window
        top, bottom = max(window.top - 1, 0), min(window.bottom + 1, board.height)
        rows = np.zeros((len(window.rows) + 2, board.width + 2))
        known = np.reshape(values[top * board.width : bottom * board.width], (-1, board.width))
        rows[top - window.top + 1 : bottom - window.top + 1, 1:-1] = known
        return rows[:, window.left : window.right + 2]

    def variants(self) -> Array:
        x, y = self._xs, self._ys
        return np.asarray((x * 7 + y * 13 + x * y // 3) % 4 * _VARIED[self.looks])

    def bases(self) -> Array:
        board, x, y = self._board, self._xs, self._ys
        # Hexes are striped along their crooked lines, which leads the eye to the right coordinate.
        odd = {"hex_flat": y, "hex_pointy": x}.get(board.grid.kind, x + y) & 1
        lawn = _count(board, "grass") > _count(board, "floor")
        bases = _FLOORS[(_GREEN | _PROPS & lawn)[self.looks].view(np.uint8), odd]
        if self._heights is not None:
            metres = self._heights[1:-1, 1:-1]
            bases = np.where(metres, _SLOPES[np.searchsorted((0, 2, 4), metres)], bases)
        waters = _WATERS[np.searchsorted((10, 30), self._depths())]
        bases = np.where(self.looks == _LOOKS.index("water"), waters, bases)
        own = _OWN_BASE[self.looks]
        return np.where(own < 0, bases, own)

    def _depths(self) -> Array:
        """In feet. What only looks like water has none."""
        board, window = self._board, self._window
        given = self._rimmed(board.layout.depth)
        feet = np.zeros(self.looks.shape) if given is None else given[1:-1, 1:-1]
        feet[feet == 0] = DEFAULT_DEPTH
        if dry := [s for s, t in board.legend.items() if t.look == "water" and not t.water]:
            rows = [list(board.layout.rows[y][window.left : window.right]) for y in window.rows]
            feet[np.isin(rows, dry)] = 0
        return feet

    def sides(self, lattice: Lattice) -> tuple[Array, Array | int, Array | int]:
        """Each tile's `joined`, `shaded` and `brinks`."""
        x, y, window = self._xs, self._ys, self._window
        lanes = (x if lattice.kind == "hex_flat" else y) & 1
        steps = np.array([lattice.offsets(odd, odd) for odd in (0, 1)]) @ (1, len(x) + 2)
        here = (y - window.top + 1) * (len(x) + 2) + (x - window.left + 1)
        across = here[..., None] + steps[lanes]
        beyond, bits = self._rimmed_looks.take(across), 1 << np.arange(len(lattice.sides))
        joined = _JOINS[self.looks[..., None], beyond] @ bits
        if self._heights is None:
            return joined, 0, 0
        rise = self._heights.take(across) - self._heights[1:-1, 1:-1, None]
        rise *= _SLOPED[self.looks][..., None] & _SLOPED[beyond]
        return joined, (rise > 0) @ bits, (rise < 0) @ bits


def _count(board: Board, look: Look) -> int:
    symbols = [symbol for symbol, terrain in board.legend.items() if terrain.look == look]
    return sum(map(board.symbols.count, symbols))
