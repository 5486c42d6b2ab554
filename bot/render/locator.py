"""A thumbnail of the whole map, with the units and a frame around the part that is shown."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from bot.render.cache import GROUNDS, SPRITES
from bot.render.fog import covered
from bot.render.lattice import scaled
from bot.render.layout import Sheet
from bot.render.palette import BLACK, GOLD, Pixels, Soil
from bot.render.sprite import Patch, Pen, Spot, Sprite, Stamp
from bot.render.teams import SHAPES, Livery, liveries_of
from bot.render.window import explored
from bot.scene import Scene
from engine.board.map import Board
from engine.board.masks import unpacked
from engine.board.terrain import Terrain

_EMS = 5.5
_FEW_UNITS = 30
_SOILS = {
    "water": Soil.WATER,
    "spring": Soil.WATER,
    "void": Soil.VOID,
    "forest": Soil.LEAF_LIGHT,
    "grass": Soil.GRASS,
    "rough": Soil.ROUGH,
    "road": Soil.ROAD,
}


class Locator:
    def __init__(self, scene: Scene, sheet: Sheet) -> None:
        self._battle, self._sheet = scene.battle, sheet
        self._unseen, board = covered(scene), scene.battle.board
        scale = _EMS * sheet.text / max(board.width / 1.6, board.height)
        self.size: Spot = max(8, round(board.width * scale)), max(8, round(board.height * scale))
        if sheet.window.joined(explored(board)) == sheet.window:
            self.size = 0, 0
        self._left, self._top = sheet.width - sheet.margin // 2 - self.size[0], sheet.height

    def paint(self, canvas: Pixels) -> None:
        board, size = self._battle.board, self.size
        if size[0]:
            thumbnail = GROUNDS.fetch((board.digest, size), lambda: _thumbnail(board, size))
            thumbnail.press(canvas, self._left, self._top)
            if self._unseen:
                unseen = Image.fromarray(unpacked(board, self._unseen))
                over = np.asarray(unseen.resize(size, Image.Resampling.NEAREST))
                place = canvas[self._top :, self._left :][: size[1], : size[0]]
                place[1:-1, 1:-1][over[1:-1, 1:-1]] = Soil.OUTLINE

    def stamps(self) -> Iterator[Stamp]:
        if not self.size[0]:
            return
        left, top, right, bottom = self._sheet.window
        (x0, y0), (x1, y1) = self._spot(left, top), self._spot(right, bottom)
        yield Stamp(_frame(x1 - x0, y1 - y0), (x0 + x1) // 2, (y0 + y1) // 2)
        liveries = liveries_of(self._battle)
        size = self._sheet.text // (2 if len(self._battle.standing) <= _FEW_UNITS else 4)
        pins = {team: _pin(livery, size) for team, livery in liveries.items()}
        for unit in self._battle.standing:
            yield Stamp(pins[unit.team], *self._spot(unit.at.x + 0.5, unit.at.y + 0.5))

    def _spot(self, x: float, y: float) -> Spot:
        board, (width, height) = self._battle.board, self.size
        return self._left + int(x * width / board.width), self._top + int(y * height / board.height)


def _soil(terrain: Terrain) -> Soil:
    return _SOILS.get(terrain.look, Soil.FLOOR if terrain.passage == "open" else Soil.WALL)


def _thumbnail(board: Board, size: Spot) -> Patch:
    soils = {ord(symbol): int(_soil(terrain)) for symbol, terrain in board.legend.items()}
    cells = "".join(board.layout.rows).translate(soils).encode("ascii")
    image = Image.frombytes("L", (board.width, board.height), cells)
    pixels = np.array(image.resize(size, Image.Resampling.NEAREST))
    pixels[[0, -1]] = pixels[:, [0, -1]] = Soil.WALL
    return Patch(pixels, np.ones_like(pixels), (0, 0))


@SPRITES.keep
def _frame(width: int, height: int) -> Sprite:
    pen, x, y = Pen(1, width + 8, height + 8), width / 2, height / 2
    for thickness, colour in ((6, BLACK), (3, GOLD)):
        pen.loop([(-x, -y), (x, -y), (x, y), (-x, y)], thickness, colour)
    return pen.sprite()


@SPRITES.keep
def _pin(livery: Livery, size: int) -> Sprite:
    pen = Pen(size, 1.2, 1.2)
    pen.shape(scaled(SHAPES[livery.shape], 0.34), livery.colour, livery.ink, 0.09)
    return pen.sprite()
