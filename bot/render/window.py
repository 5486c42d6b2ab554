"""Which part of the map a picture shows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from bot.scene import Scene
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import UNKNOWN, Board
from engine.space import Cells, cells_of
from engine.unit import Unit

NARROWEST = 12
WIDEST = 16
"""Cells a side. More than this is hard to read on a phone."""
_WIDEST_OVERVIEW = 24
"""When it is nobody's turn, all the units are shown if they fit in this."""
_WIDEST_EMPTY = 60
"""A map with nobody on it has no action to crop to, and is shown whole up to this."""
_NEARLY_WHOLE = WIDEST + 2
_NARROWEST_IN_FOG = 9
_Corners = tuple[int, int, int, int]


class Window(NamedTuple):
    """A rectangle of cells. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def columns(self) -> range:
        return range(self.left, self.right)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom)

    @property
    def span(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)

    def holds(self, cell: tuple[int, int]) -> bool:
        return self.left <= cell[0] < self.right and self.top <= cell[1] < self.bottom

    def cells(self) -> Iterator[Cell]:
        return (Cell(x, y) for y in self.rows for x in self.columns)

    def clipped(self, board: Board) -> "Window":
        """A replay's window may reach past a map that was smaller then."""
        right, bottom = min(self.right, board.width), min(self.bottom, board.height)
        return self._replace(right=right, bottom=bottom)

    def joined(self, other: "Window") -> "Window":
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Window(left, top, max(self.right, other.right), max(self.bottom, other.bottom))


def whole(board: Board) -> Window:
    return Window(0, 0, board.width, board.height)


def bounds(cells: Iterable[Cell]) -> Window:
    xs, ys = zip(*cells, strict=True)
    return Window(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


def units_in(battle: Battle, window: Window) -> list[tuple[Unit, Cells]]:
    """Those of which any part shows, each with all its cells."""
    left, top, right, bottom = window
    found: list[tuple[Unit, Cells]] = []
    for unit in battle.units:
        if unit.width == 1:
            x, y = unit.at
            if left <= x < right and top <= y < bottom:
                found.append((unit, (unit.at,)))
        elif any(map(window.holds, cells := cells_of(battle, unit))):
            found.append((unit, cells))
    return found


def subject(scene: Scene) -> Unit | None:
    """The unit that the picture is about."""
    focus = scene.overlay.focus
    return scene.battle.current if focus is None else scene.battle.by_id.get(focus)


def window_of(scene: Scene) -> Window:
    board = scene.battle.board
    if scene.whole or whole(board).span <= WIDEST:
        return whole(board)
    if scene.around is not None:
        return framed(bounds([scene.around]), board, WIDEST - 1)
    if not scene.battle.units and whole(board).span <= _WIDEST_EMPTY:
        return whole(board)
    core = bounds(essentials(scene) or _overview(scene))
    ranges = [bounds(cells) for cells in _ranges(scene) if cells]
    core = _widened(core, [*ranges, *_nearest_first(scene, core)])
    cut = any(core.joined(each) != core for each in ranges)
    return framed(core, board, WIDEST if cut else NARROWEST)


def _widened(core: Window, wishes: Iterable[_Corners]) -> Window:
    """To take in each of these in turn, if it fits."""
    left, top, right, bottom = core
    columns, rows = max(WIDEST, right - left), max(WIDEST, bottom - top)
    for x0, y0, x1, y1 in wishes:
        if x0 < left or y0 < top or x1 > right or y1 > bottom:
            x0, y0, x1, y1 = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
            if x1 - x0 <= columns and y1 - y0 <= rows:
                left, top, right, bottom = x0, y0, x1, y1
    return Window(left, top, right, bottom)


def picture_window(scene: Scene) -> Window:
    """A picture spends no room on unexplored black, or on a thumbnail to save a column or two."""
    board, window = scene.battle.board, window_of(scene)
    if scene.around is not None:
        return window
    known = explored(board)
    if known != whole(board) and (known.span <= WIDEST or scene.whole):
        wanted = [*essentials(scene), *_occupied(scene)]
        return framed(known.joined(bounds(wanted)) if wanted else known, board, _NARROWEST_IN_FOG)
    return whole(board) if whole(board).span <= _NEARLY_WHOLE else window


def explored(board: Board) -> Window:
    """Around the cells that are known. With none, it is the whole map."""
    if UNKNOWN not in board.symbols:
        return whole(board)
    rows = {y: row for y, row in enumerate(board.layout.rows) if row.strip(UNKNOWN)}
    if not rows:
        return whole(board)
    left = min(len(row) - len(row.lstrip(UNKNOWN)) for row in rows.values())
    right = max(len(row.rstrip(UNKNOWN)) for row in rows.values())
    return Window(left, min(rows), right, max(rows) + 1)


def steady_window(scenes: Sequence[Scene]) -> Window:
    """One window for a whole animation: everywhere that anybody has been."""
    board = scenes[-1].battle.board
    cells = {cell for scene in scenes for cell in (*_occupied(scene), *scene.overlay.path)}
    if not cells or whole(board).span <= WIDEST or any(scene.whole for scene in scenes):
        return whole(board)
    return framed(bounds(cells), board, NARROWEST)


def framed(core: Window, board: Board, least: int, border: int = 1) -> Window:
    """Widens it evenly to `least` cells a side, with a border if there is room, on the map."""
    left, right = _stretch(core.left, core.right, least, border, board.width)
    top, bottom = _stretch(core.top, core.bottom, least, border, board.height)
    return Window(left, top, right, bottom)


def _stretch(start: int, end: int, least: int, border: int, limit: int) -> tuple[int, int]:
    bordered = end - start + 2 * border
    length = min(limit, max(least, bordered if end - start > WIDEST else min(bordered, WIDEST)))
    start = max(0, min((start + end - length) // 2, limit - length))
    return start, start + length


def essentials(scene: Scene) -> list[Cell]:
    """The cells without which the picture would not answer its question."""
    battle, overlay = scene.battle, scene.overlay
    ids = [unit for unit, _ in (*overlay.targets, *overlay.damage)] + [*overlay.caught]
    units = [subject(scene), *map(battle.by_id.get, ids)]
    cells = (cell for unit in units if unit for cell in cells_of(battle, unit))
    return [*cells, *overlay.path, *overlay.area]


def _occupied(scene: Scene) -> list[Cell]:
    return [cell for unit in scene.battle.units for cell in cells_of(scene.battle, unit)]


def _overview(scene: Scene) -> list[Cell]:
    cells, board = _occupied(scene), scene.battle.board
    if not cells:
        return [Cell(board.width // 2, board.height // 2)]
    return cells if bounds(cells).span <= _WIDEST_OVERVIEW else cells[:1]


def _ranges(scene: Scene) -> list[tuple[Cell, ...]]:
    overlay = scene.overlay
    return [overlay.step, overlay.walk, overlay.run, overlay.falls, *overlay.bands, overlay.threat]


def _nearest_first(scene: Scene, core: Window) -> Iterator[_Corners]:
    """The bounds of each unit that stands."""
    x, y = (core.left + core.right) // 2, (core.top + core.bottom) // 2
    for unit in sorted(scene.battle.standing, key=lambda u: max(abs(u.at.x - x), abs(u.at.y - y))):
        left, top = unit.at
        small = unit.width == 1
        yield (left, top, left + 1, top + 1) if small else bounds(cells_of(scene.battle, unit))
