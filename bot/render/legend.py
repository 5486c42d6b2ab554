"""The last lines of the picture, which name the marks in use that a newcomer could not guess."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bot.render import highlights
from bot.render.cache import SPRITES
from bot.render.highlights import Style
from bot.render.lattice import lattice_of
from bot.render.layout import Sheet
from bot.render.lettering import caption
from bot.render.palette import BANK, Soil, Tint
from bot.render.sprite import Patch, Placed, Spot, Sprite, Stamp
from bot.render.tiles import Tile, tile_pixels

Icon = tuple[Stamp, ...]
"""Stamps around the origin."""


class Entry(NamedTuple):
    icon: Icon | Style | Tint
    text: str


def icon_size(sheet: Sheet) -> int:
    return 2 * round(sheet.text * 0.7)


def icon_of(*sprites: Sprite) -> Icon:
    return tuple((sprite, 0, 0) for sprite in sprites)


def _icon_width(icon: Icon | Style | Tint, size: int) -> int:
    if isinstance(icon, Style | Tint):
        return size
    return max((max(size, sprite.width) for sprite, _, _ in icon), default=0)


class Legend:
    """Entries flow from left to right, in the width that the locator leaves."""

    def __init__(self, sheet: Sheet, entries: list[Entry], top: int, locator: Spot) -> None:
        self._size = size = icon_size(sheet)
        self._swatches: list[tuple[Style | Tint, Spot]] = []
        self._stamps: list[Stamp] = []
        left, gap, line = sheet.margin // 2, sheet.text // 3, size * 4 // 3
        right = sheet.width - left - locator[0]
        x, y = left, top + line // 2
        for icon, text in entries:
            room = _icon_width(icon, size)
            words = caption(text, sheet.text, sheet.theme, right - left - room - 2 * gap)
            width = room + gap + words.width + gap
            if x > left and x + width > right:
                x, y = left, y + line
            self._add_icon(icon, x + room // 2, y)
            self._stamps.append((words, x + room + gap + words.anchor[0], y))
            x += width + 2 * gap
        used = y + line // 2 - sheet.height if entries else top - sheet.height
        self.height = max(used, locator[1]) + gap if used or locator[1] else 0
        """Of all that is under the sheet."""

    def _add_icon(self, icon: Icon | Style | Tint, x: int, y: int) -> None:
        if isinstance(icon, Style | Tint):
            self._swatches.append((icon, (x, y)))
        else:
            self._stamps += [(sprite, x + dx, y + dy) for sprite, dx, dy in icon]

    def floors(self, banks: dict[Tint, int]) -> Iterator[Placed]:
        """The tinted ground of the swatches."""
        for style, (x, y) in self._swatches:
            tint = style.tint if isinstance(style, Style) else style
            yield _floor(self._size, banks.get(tint, 0) if tint else 0), x, y

    def stamps(self) -> Iterator[Stamp]:
        """A swatch is a real cell with its highlight, so it cannot differ from the map."""
        lattice = lattice_of("square", self._size)
        for style, spot in self._swatches:
            if isinstance(style, Style):
                yield (highlights.swatch(lattice, style.name), *spot)
        yield from self._stamps


@SPRITES.keep
def _floor(size: int, bank: int) -> Patch:
    pixels = tile_pixels(lattice_of("square", size), Tile("floor", Soil.FLOOR))
    return Patch(pixels + np.uint8(bank * BANK), np.ones(pixels.shape, bool), (size // 2,) * 2)
