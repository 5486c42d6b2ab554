"""A map with nothing on it that players have not found."""

import numpy as np
from msgspec.structs import replace

from engine.board.cell import Cell
from engine.board.keeping import kept, weight_of
from engine.board.map import UNKNOWN, Board, Veil
from engine.board.masks import packed, unpacked
from engine.board.terrain import Edge, Terrain
from engine.board.visibility import wall_cells

_NOTHING = Terrain(look="closed", passage="closed")


@kept(8, weight_of)
def _undisclosed(board: Board) -> Board:
    edges = (replace(e, kind="wall") if e.kind == "secret_door" else e for e in board.layout.edges)
    labels = (label for label in board.layout.labels if not label.hidden)
    return board.changed(edges=tuple(edges), labels=tuple(labels))


def without_secrets(board: Board) -> Board:
    """Its secret doors are walls, and its hidden labels are gone."""
    return _undisclosed(board) if board.has_secrets else board


def _with_its_source(veiled: Board) -> int:
    return weight_of(veiled) + weight_of(veiled.source or veiled)


@kept(24, _with_its_source)
def under_veil(true: Board, veil: Veil) -> Board:
    """The known cells as they were last seen. All others are alike, and nothing can enter them."""
    board = without_secrets(true)
    if veil.cells:
        board = board.painted(dict(veil.cells))
    if veil.edges:
        board = board.with_edges({(a, b): kind for a, b, kind in veil.edges})
    layout, known = board.layout, unpacked(board, veil.known)
    codes = np.where(known, board.codes, np.uint32(ord(UNKNOWN)))
    text = codes.tobytes().decode("utf-32-le")
    # What is on the far side of a wall cell has not been seen with it.
    floor = (known & ~wall_cells(board)).ravel().tobytes()
    seen, width = known.ravel().tobytes(), board.width

    def bounds_floor(edge: Edge) -> int:
        return floor[edge.a.y * width + edge.a.x] or floor[edge.b.y * width + edge.b.x]

    def touches_floor(pillar: Cell) -> bool:
        return any(floor[board.index(pillar) + step] for step in (0, 1, width, width + 1))

    def levels(values: tuple[float, ...]) -> tuple[float, ...]:
        kept = np.where(known.ravel(), values, 0) if values else np.zeros(0)
        return tuple(kept.tolist()) if kept.any() else ()

    shown = replace(
        layout,
        rows=tuple(text[start : start + width] for start in range(0, len(text), width)),
        legend={s: t for s, t in layout.legend.items() if s in text} | {UNKNOWN: _NOTHING},
        elevation=levels(layout.elevation),
        depth=levels(layout.depth),
        edges=tuple(filter(bounds_floor, layout.edges)),
        pillars=tuple(filter(touches_floor, board.pillars)),
        labels=tuple(label for label in layout.labels if seen[board.index(label.cell)]),
        lights=tuple(light for light in layout.lights if seen[board.index(light.cell)]),
        dark=layout.dark and packed(unpacked(board, layout.dark) & known),
    )
    return Board(shown, source=true, veil=veil)
