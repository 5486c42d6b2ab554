"""Builds small scenes, and reads what is in their pictures."""

import io

import numpy as np
from PIL import Image

from bot.formats.shipped import ruleset
from bot.render.layout import sheet_of
from bot.render.picture import draw
from bot.render.window import picture_window
from bot.scene import Overlay, Scene
from engine.battle import Battle, Turn
from engine.board.cell import parse_cell
from engine.board.map import Board, Layout
from engine.unit import Unit

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def cells(names):
    return tuple(map(parse_cell, names.split()))


def unit(name, at, team="blue", **fields):
    return {"name": name, "at": parse_cell(at), "team": team, "hp": 10, "max_hp": 10} | fields


def field(*units, side=10, rows=None, rules="tactics", current=None, **layout):
    """Units get the ids 1, 2, 3 and so on."""
    return Battle(
        board=Board(Layout(rows=rows or ("." * side,) * side, **layout)),
        rules=ruleset(rules),
        units=tuple(Unit(id=i, **fields) for i, fields in enumerate(units, 1)),
        round=1 if current else 0,
        turns=(Turn(unit=current),) if current else (),
    )


def scene(battle, **overlay):
    return Scene(battle=battle, overlay=Overlay(**overlay))


class Seen:
    """A picture as a viewer gets it: decoded from its file."""

    def __init__(self, shown, images=None):
        self.scene = shown if isinstance(shown, Scene) else Scene(battle=shown)
        self.picture = draw(self.scene, images or {})
        self.image = Image.open(io.BytesIO(self.picture.data)).convert("RGB")
        self.pixels = np.asarray(self.image)
        self.window = picture_window(self.scene)
        self.sheet = sheet_of(self.scene.battle.board.grid.kind, self.window, self.scene.theme)

    def colour(self, name, dx=0.0, dy=0.0):
        """At an offset, in cells, from a cell's centre."""
        (x, y), size = self.sheet.centre(parse_cell(name)), self.sheet.size
        return self.image.getpixel((x + round(dx * size), y + round(dy * size)))

    def cell(self, name, reach=0.3):
        (x, y), half = self.sheet.centre(parse_cell(name)), round(self.sheet.size * reach)
        return self.pixels[y - half : y + half, x - half : x + half]

    def count(self, name, colour, reach=0.5):
        return int((self.cell(name, reach) == colour).all(axis=2).sum())

    def changed(self, other, reach=0.25):
        """The cells whose middles differ between two pictures."""
        names = map(str, self.window.cells())
        return {n for n in names if (self.cell(n, reach) != other.cell(n, reach)).any()}

    @property
    def legend(self):
        return self.pixels[self.sheet.height :]


def greys_apart(a, b):
    """The share of pixels that clearly differ with no colour to go by."""
    return float((np.abs(np.subtract(a, b, dtype=np.float32) @ _LUMA) > 25).mean())
