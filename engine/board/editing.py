"""Changes to a map's size and heights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeVar

from engine.board.cell import Cell
from engine.board.map import Board, Label
from engine.board.masks import holds, mask_of

Level = TypeVar("Level", int, float)


def resized(board: Board, width: int, height: int) -> Board:
    """Cut or padded with floor to the east and south. A background would no longer fit."""
    layout = board.layout
    rows = (*layout.rows, *[""] * height)[:height]
    cells = [Cell(x, y) for y in range(height) for x in range(width)]

    def levels(old: Sequence[Level], zero: Level) -> tuple[Level, ...]:
        return tuple(old[board.index(c)] if c in board else zero for c in cells) if old else ()

    cut = board.changed(
        rows=tuple(row[:width].ljust(width, ".") for row in rows),
        elevation=levels(layout.elevation, 0.0),
        depth=levels(layout.depth, 0),
        edges=tuple(
            e for e in layout.edges if all(c.x < width and c.y < height for c in (e.a, e.b))
        ),
        pillars=tuple(c for c in layout.pillars if c.x + 1 < width and c.y + 1 < height),
        background=None,
        labels=tuple(one for one in layout.labels if one.cell.x < width and one.cell.y < height),
        lights=tuple(one for one in layout.lights if one.cell.x < width and one.cell.y < height),
    )
    if not layout.dark:
        return cut
    return cut.changed(dark=mask_of(cut, (c for c in cells if holds(board, layout.dark, c))))


def labels_of(board: Board, *, hidden: bool) -> dict[Cell, str]:
    return {one.cell: one.text for one in board.layout.labels if one.hidden == hidden}


def labelled(board: Board, public: Mapping[Cell, str], hidden: Mapping[Cell, str]) -> Board:
    """A cell may have one of each, so that neither displaces the other."""
    labels = [Label(*item) for item in public.items()]
    labels += [Label(*item, hidden=True) for item in hidden.items()]
    return board.changed(labels=tuple(sorted(labels, key=lambda one: one.cell)))


def levelled(
    board: Board, kind: Literal["elevation", "depth"], cells: Iterable[Cell], level: float
) -> Board:
    number = float if kind == "elevation" else int
    levels = list(getattr(board.layout, kind) or [number(0)] * (board.width * board.height))
    for cell in cells:
        levels[board.index(cell)] = number(level)
    return board.changed(**{kind: tuple(levels) if any(levels) else ()})
