"""The ground round a fight as numbers: a cell is a bit, and a set of cells is an integer."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import TypeVar

from engine.board.cell import Cell
from engine.board.grid import Grid
from engine.board.map import Board
from engine.combat.sight import Viewer
from engine.movement.ground import Ground
from engine.movement.style import STEP, Style

_SIDE, _SHIFT = 48, 16
"""A larger map is seen through a window, which moves in strides so that it can be reused."""
_POSTS = 5
"""One cell in this many stands for the places from which a shooter might shoot."""

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """It fills as it is read, and starts afresh when it is full."""

    def __init__(self, work_out: Callable[[_Key], _Value], most: int = 5000) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._work_out(key)
        return value


def spots_in(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def set_of(spots: Iterable[int]) -> int:
    return sum(1 << spot for spot in spots)


class Field:
    """Squares, numbered by column and then row. A spare row keeps the columns apart."""

    def __init__(self, board: Board, style: Style, corner: Cell, *, over_low: bool) -> None:
        self.board, self._ground, self._over_low = board, Ground(board, style), over_low
        self.stride = min(_SIDE, board.height - corner.y) + 1
        columns = range(min(_SIDE, board.width - corner.x))
        self.cells = {
            x * self.stride + y: Cell(corner.x + x, corner.y + y)
            for x in columns
            for y in range(self.stride - 1)
        }
        self.spots = {cell: spot for spot, cell in self.cells.items()}
        self._by_index = {board.index(cell): spot for spot, cell in self.cells.items()}
        self.open = self._where(self._ground.has_room)
        self.low = self._where(lambda cell: board.terrain(cell).look in ("low", "fence"))
        level = not (board.layout.elevation or board.edges or board.source)
        self._walls = self._where(self._hides) if level else None
        self._posts = self._where(lambda cell: (cell.x + 2 * cell.y) % _POSTS == 0)
        self.beside = Memo[int, int](lambda spot: self.grown(1 << spot))
        self.walks = Memo[tuple[int, int], tuple[dict[int, int], int]](self._walk, 300)
        """By start and pace: the cost of each cell with nobody in the way, and those cells."""
        self.lines = Memo[tuple[int, int], tuple[int, ...]](self._lines, 12_000)
        """The cells on which a body would screen each line of sight. None, where there is none."""
        self.stands = Memo[tuple[int, int, int, int], tuple[int, ...]](self._stands)
        """By start, pace, target and reach: where it might strike from, the likeliest first."""

    def _where(self, test: Callable[[Cell], bool]) -> int:
        return set_of(spot for spot, cell in self.cells.items() if test(cell))

    def apart(self, a: int, b: int) -> int:
        stride = self.stride
        across, down = abs(a // stride - b // stride), abs(a % stride - b % stride)
        return across if across > down else down

    def grown(self, cells: int) -> int:
        cells |= cells << 1 | cells >> 1
        return cells | cells << self.stride | cells >> self.stride

    def flood(self, start: int, steps: int, passable: int, halts: int = 0) -> int:
        """Where that many steps lead, whatever they cost."""
        reached, stride, onward = 1 << start, self.stride, ~halts
        for _ in range(steps):
            cells = reached & onward
            cells |= cells << 1 | cells >> 1
            reached |= (cells | cells << stride | cells >> stride) & passable
        return reached

    def _walk(self, key: tuple[int, int]) -> tuple[dict[int, int], int]:
        (start, pace), spots = key, self._by_index
        starts = {self.board.index(self.cells[start]) * 2: 0}
        found = self._ground.search(starts, pace * STEP).cell_costs()
        costs = {spots[index]: cost for index, cost in found.items() if index in spots}
        return costs, set_of(costs)

    def _lines(self, key: tuple[int, int]) -> tuple[int, ...]:
        if self._walls is not None:
            return self._level_lines(min(key), max(key), self._walls)
        board, (a, b) = self.board, map(self.cells.__getitem__, key)
        level = max(board.tier(a), board.tier(b))
        if a == b or not Viewer(board, level, {}, over_low=self._over_low).look(a, b).clear:
            return ()
        between = (line[1:-1] for line in board.grid.lines(a, b))
        return tuple(set_of(self.spots[c] for c in cs if board.tier(c) == level) for cs in between)

    def _level_lines(self, a: int, b: int, walls: int) -> tuple[int, ...]:
        """Where whole cells alone block sight, one line's shape serves wherever it begins."""
        stride = self.stride
        across, down = b // stride - a // stride, b % stride - a % stride
        between, corners = _ray(self.board.grid, across, down, stride)
        near = walls << stride >> a
        if a == b or between & near or any(near & sides == sides for sides in corners):
            return ()
        return (between << a >> stride,)

    def _hides(self, cell: Cell) -> bool:
        terrain = self.board.terrain(cell)
        return terrain.blocks_sight and not (self._over_low and terrain.look == "low")

    def _stands(self, key: tuple[int, int, int, int]) -> tuple[int, ...]:
        """Hand to hand, the cheapest. At a range, the furthest of a sample."""
        start, pace, target, reach = key
        (costs, cells), away = self.walks[start, pace], partial(self.apart, target)
        if reach == 1:
            return tuple(sorted(spots_in(cells & self.beside[target]), key=costs.__getitem__))
        sample = spots_in(cells & (self._posts | 1 << start))
        ranked = sorted((-away(spot), costs[spot], spot) for spot in sample)
        return tuple(spot for far, _, spot in ranked if -far <= reach)


@lru_cache(maxsize=4096)
def _ray(grid: Grid, across: int, down: int, stride: int) -> tuple[int, tuple[int, ...]]:
    """A line from the spot `stride`: the cells that it crosses, and the pairs that it grazes."""

    def bit(x: int, y: int) -> int:
        return 1 << (x + 1) * stride + y

    (line,) = grid.lines(Cell(0, 0), Cell(across, down))
    turns = ((a, b) for a, b in pairwise(line) if a.x != b.x and a.y != b.y)
    corners = tuple(bit(a.x, b.y) | bit(b.x, a.y) for a, b in turns)
    return sum(bit(*cell) for cell in line[1:-1]), corners


_shared = lru_cache(maxsize=3)(Field)


def field_around(board: Board, style: Style, middle: Cell, *, over_low: bool) -> Field:
    def edge(at: int, length: int) -> int:
        return max(0, min(length - _SIDE, (at // _SHIFT - 1) * _SHIFT))

    corner = Cell(edge(middle.x, board.width), edge(middle.y, board.height))
    return _shared(board, style, corner, over_low=over_low)
