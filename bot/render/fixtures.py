"""What stands on the ground and is not a unit: walls, doors, windows, pillars, bases and goals."""

from collections.abc import Iterator

from bot.render.cache import SPRITES
from bot.render.fog import Fog
from bot.render.lattice import Lattice, between, regular, scaled, turned
from bot.render.layout import Sheet
from bot.render.lettering import centred, plate
from bot.render.palette import BLACK, BROWN, CYAN, PURPLE, WHITE, Colour, mix
from bot.render.sprite import Pen, Sprite, Stamp, plank
from bot.render.teams import SHAPES, Livery
from engine.board.cell import Cell
from engine.board.map import Board
from engine.board.terrain import EdgeKind
from engine.space import Cells

_MASONRY = mix(BLACK, WHITE, 3 / 18)
_TIMBER = mix(BROWN, WHITE, 0.3)


def edges(board: Board, sheet: Sheet, fog: Fog, *, thin: bool) -> Iterator[Stamp]:
    """A pale casing goes under them all first, so that they show on dark ground and join up.

    Over a map's own picture they are `thin`. One that bounds the fog is drawn from its seen side.
    """
    lattice, shown = sheet.lattice, []
    for edge in board.layout.edges:
        near, far = (edge.a, edge.b) if fog.shows(edge.a) else (edge.b, edge.a)
        offsets, offset = lattice.offsets(*near), (far.x - near.x, far.y - near.y)
        if fog.shows(near) and offset in offsets:
            shown.append((edge.kind, offsets.index(offset), sheet.centre(near)))
    # Doors lie over the ends of the walls beside them.
    shown.sort(key=lambda edge: edge[0] != "wall")
    kinds = {(kind, side) for kind, side, _ in shown}
    for casing in (True, False):
        sprites = {kind: _edge(lattice, *kind, casing, thin) for kind in kinds}
        yield from ((sprites[kind, side], *spot) for kind, side, spot in shown)
    for x, y in filter(sheet.window.holds, board.pillars):
        if any(fog.shows(Cell(x + dx, y + dy)) for dx in (0, 1) for dy in (0, 1)):
            left, top = sheet.centre((x, y))
            yield (_pillar(lattice, thin), left + lattice.size // 2, top + lattice.size // 2)


@SPRITES.keep
def _pillar(lattice: Lattice, thin: bool) -> Sprite:
    """Cut like the pillar that fills a cell."""
    pen, radius = lattice.pen(), 0.12 if thin else 0.22
    pen.shape(turned(regular(8, radius), 22.5), _MASONRY, WHITE, 0.03)
    pen.polygon(turned(regular(8, radius * 0.6), 22.5), mix(BLACK, WHITE, 12 / 18))
    return pen.sprite()


@SPRITES.keep
def _edge(lattice: Lattice, kind: EdgeKind, side: int, casing: bool, thin: bool) -> Sprite:
    pen, (start, end) = Pen(lattice.size, 1.7, 1.7), lattice.sides[side]
    hinge, latch = between(start, end, 0.17), between(start, end, 0.83)
    width = (0.045 if thin else 0.14) + casing * (0.045 if thin else 0.06)
    for span in [(start, hinge), (latch, end)] if kind == "open_door" else [(start, end)]:
        pen.line(span, width, WHITE if casing else _MASONRY)
    if casing or kind == "wall":
        return pen.sprite()
    if kind == "secret_door":
        (x, y), sign = between(start, end, 0.5), secret_door(round(lattice.size * 0.36)).image
        return Sprite(centred(pen.image(), sign, round(x * lattice.size), round(y * lattice.size)))
    if kind == "open_door":
        latch = between(between(start, end, 0.55), (0, 0), 0.8)
    half = 0.11 if kind == "door" else 0.05
    colour = mix(CYAN, WHITE, 0.55) if kind == "window" else _TIMBER
    pen.shape(plank(hinge, latch, half), colour, BLACK, 0.035)
    if kind == "door":
        pen.disc(*between(hinge, latch, 0.72), 0.045, BLACK)
    return pen.sprite()


def secret_door(size: int) -> Sprite:
    """The S of dungeon maps, in the purple of all that only the GM sees."""
    return plate("S", max(size, 6), WHITE, PURPLE)


@SPRITES.keep
def goal(lattice: Lattice, livery: Livery) -> Sprite:
    """A flag, in a chequered border that still shows around a token."""
    pen, border = lattice.pen(), scaled(lattice.corners, 0.86)
    pen.loop(border, 0.13, BLACK)
    for start, end in zip(border, [*border[1:], border[0]], strict=True):
        for share in (0.12, 0.44, 0.76):
            dash = between(start, end, share), between(start, end, share + 0.14)
            pen.plank(*dash, 0.09, WHITE)
    pen.shape([(-0.14, -0.26), (0.27, -0.11), (-0.14, 0.05)], livery.colour, WHITE, 0.03)
    for width, colour in ((0.1, WHITE), (0.05, BLACK)):
        pen.line([(-0.16, -0.27), (-0.16, 0.28)], width, colour)
    return pen.sprite()


def footprint(sheet: Sheet, cells: Cells, livery: Livery) -> Iterator[Stamp]:
    """The cells of a big unit, which its token's shape does not show."""
    mat = _mat(sheet.lattice, mix(livery.colour, WHITE, 0.8), livery.colour)
    return ((mat, *sheet.centre(cell)) for cell in cells if sheet.window.holds(cell))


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
