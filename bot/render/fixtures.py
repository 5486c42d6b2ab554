"""What stands on the ground and is not a unit: walls, doors, windows, pillars and bases."""

from collections.abc import Iterator

from bot.render.cache import SPRITES
from bot.render.lattice import Lattice, between, scaled
from bot.render.layout import Sheet
from bot.render.palette import BLACK, BROWN, CYAN, WHITE, Colour, mix
from bot.render.sprite import Pen, Sprite, Stamp
from bot.render.teams import SHAPES, Livery
from engine.board.map import Board
from engine.board.terrain import EdgeKind
from engine.space import Cells

_MASONRY = mix(BLACK, WHITE, 3 / 18)
_TIMBER = mix(BROWN, WHITE, 0.3)


def edges(board: Board, sheet: Sheet) -> Iterator[Stamp]:
    """A pale casing goes under them all first, so that they show on dark ground and join up."""
    lattice, shown = sheet.lattice, []
    for edge in board.layout.edges:
        near, far = (edge.a, edge.b) if sheet.window.holds(edge.a) else (edge.b, edge.a)
        offsets, offset = lattice.offsets(*near), (far.x - near.x, far.y - near.y)
        if sheet.window.holds(near) and offset in offsets:
            shown.append((edge.kind, offsets.index(offset), sheet.centre(near)))
    kinds = {(kind, side) for kind, side, _ in shown}
    for casing in (True, False):
        sprites = {kind: _edge(lattice, *kind, casing) for kind in kinds}
        yield from (Stamp(sprites[kind, side], *spot) for kind, side, spot in shown)
    for cell in filter(sheet.window.holds, board.pillars):
        x, y = sheet.centre(cell)
        yield Stamp(_pillar(lattice), x + lattice.size // 2, y + lattice.size // 2)


@SPRITES.keep
def _pillar(lattice: Lattice) -> Sprite:
    pen = lattice.pen()
    pen.disc(0, 0, 0.23, WHITE)
    pen.disc(0, 0, 0.19, _MASONRY)
    return pen.sprite()


@SPRITES.keep
def _edge(lattice: Lattice, kind: EdgeKind, side: int, casing: bool) -> Sprite:
    pen, (start, end) = Pen(lattice.size, 1.6, 1.6), lattice.sides[side]
    hinge, latch = between(start, end, 0.18), between(start, end, 0.82)
    width, colour = (0.21, WHITE) if casing else (0.15, _MASONRY)
    spans = [(start, start), (end, end)] if kind == "open_door" else [(start, end)]
    for span in spans:
        pen.line(span, width, colour)
    if kind == "open_door":
        hinge, latch = start, between(between(start, end, 0.6), (0, 0), 0.62)
    if kind != "wall" and not casing:
        thickness = 0.2 if kind == "door" else 0.1
        pen.line([hinge, latch], thickness + 0.07, BLACK)
        pen.line([hinge, latch], thickness, mix(CYAN, WHITE, 0.55) if kind == "window" else _TIMBER)
    return pen.sprite()


def footprint(sheet: Sheet, cells: Cells, livery: Livery) -> Iterator[Stamp]:
    """The cells of a big unit, which its token's shape does not show."""
    mat = _mat(sheet.lattice, mix(livery.colour, WHITE, 0.55), livery.colour)
    return (Stamp(mat, *sheet.centre(cell)) for cell in cells if sheet.window.holds(cell))


@SPRITES.keep
def _mat(lattice: Lattice, colour: Colour, edge: Colour) -> Sprite:
    pen = lattice.pen()
    pen.shape(scaled(lattice.corners, 0.9), colour, mix(edge, BLACK, 0.2), 0.04)
    return pen.sprite()


@SPRITES.keep
def base(lattice: Lattice, livery: Livery) -> Sprite:
    """A keep with its team's shape on it, in a border that still shows around a token."""
    pen = lattice.pen()
    pen.loop(scaled(lattice.corners, 0.88), 0.12, BLACK)
    pen.loop(scaled(lattice.corners, 0.88), 0.07, livery.colour)
    half = [(0.06, -0.28), (0.06, -0.18), (0.16, -0.18), (0.16, -0.28), (0.28, -0.28), (0.28, 0.26)]
    pen.shape([*half, *((-x, y) for x, y in reversed(half))], livery.colour, BLACK, 0.03)
    pen.polygon(scaled(SHAPES[livery.shape], 0.13, 0, 0.05), livery.ink)
    return pen.sprite()
