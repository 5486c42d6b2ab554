"""A thumbnail of the whole map, with the units and a frame around the part that is shown."""

from collections.abc import Hashable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.render.cache import GROUNDS, SPRITES
from bot.render.canvas import Canvas
from bot.render.fog import covered
from bot.render.lattice import scaled
from bot.render.layout import Sheet
from bot.render.palette import BLACK, GOLD, Pixels, Soil
from bot.render.sprite import Pen, Spot, Sprite, Stamp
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

    def key(self, top: int, bottom: int) -> Hashable:
        """All that decides what `paint` puts on these rows."""
        if not self._reaches(top, bottom):
            return None
        return self._battle.board.digest, self._unseen, *self.size, self._left, self._top - top

    def paint(self, canvas: Canvas) -> None:
        if self._reaches(canvas.top, canvas.bottom):
            rows = self._thumbnail()[max(0, canvas.top - self._top) : canvas.bottom - self._top]
            under = canvas.pixels[max(0, self._top - canvas.top) :, self._left :]
            under[: len(rows), : self.size[0]] = rows

    def _reaches(self, top: int, bottom: int) -> bool:
        return max(top, self._top) < min(bottom, self._top + self.size[1])

    def _thumbnail(self) -> Pixels:
        board, (width, height) = self._battle.board, self.size
        soils = GROUNDS.fetch((_soils, board.digest), lambda: _soils(board))
        if self._unseen:
            soils = np.where(unpacked(board, self._unseen), np.uint8(Soil.OUTLINE), soils)
        pixels = soils.take(_nearest(board.width, width), 1).take(_nearest(board.height, height), 0)
        pixels[:: height - 1] = pixels[:, :: width - 1] = int(Soil.WALL)
        return pixels

    def stamps(self) -> Iterator[Stamp]:
        if not self.size[0]:
            return
        left, top, right, bottom = self._sheet.window
        (x0, y0), (x1, y1) = self._spot(left, top), self._spot(right, bottom)
        yield (_frame(x1 - x0, y1 - y0), (x0 + x1) // 2, (y0 + y1) // 2)
        liveries = liveries_of(self._battle)
        size = self._sheet.text // (2 if len(self._battle.standing) <= _FEW_UNITS else 4)
        pins = {team: _pin(livery, size) for team, livery in liveries.items()}
        board, (width, height) = self._battle.board, self.size
        for unit in self._battle.standing:
            x, y = unit.at
            x, y = int((x + 0.5) * width / board.width), int((y + 0.5) * height / board.height)
            yield pins[unit.team], self._left + x, self._top + y

    def _spot(self, x: int, y: int) -> Spot:
        board, (width, height) = self._battle.board, self.size
        return self._left + int(x * width / board.width), self._top + int(y * height / board.height)


def _soil(terrain: Terrain) -> Soil:
    return _SOILS.get(terrain.look, Soil.FLOOR if terrain.passage == "open" else Soil.WALL)


def _soils(board: Board) -> Pixels:
    soils = {ord(symbol): int(_soil(terrain)) for symbol, terrain in board.legend.items()}
    cells = board.symbols.translate(soils).encode("ascii")
    return np.frombuffer(cells, np.uint8).reshape(board.height, board.width)


@SPRITES.keep
def _nearest(cells: int, pixels: int) -> NDArray[np.intp]:
    """The cell under each pixel of a line."""
    line = Image.fromarray(np.arange(cells, dtype=np.int32)[None])
    return np.asarray(line.resize((pixels, 1), Image.Resampling.NEAREST), np.intp).ravel()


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
