"""What is not in plain sight: cells never seen are covered; the remembered and the dark, shaded."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bot.render.lattice import Lattice
from bot.render.layout import Sheet
from bot.render.palette import BANK, BLACK, WHITE, Pixels, Tint, ink, mix, rgb
from bot.scene import Scene
from engine.board.cell import Cell
from engine.board.masks import holds, unpacked

_SHADES = {
    "unseen_tint": Tint(rgb("1d1230"), 0.62, shade=True),
    "remembered": Tint(BLACK, 0.42, shade=True),
    "dark": Tint(rgb("1838b8"), 0.24, shade=True),
}
"""By their keys under `picture.legend`. Where two share a cell, the earlier one shades it."""
_COVER, _HATCH = BLACK, mix(BLACK, WHITE, 3 / 18)
HATCHED, COVERED, WASHES = 8, 15, 16
"""A cell's wash is its bank in the palette, to which `HATCHED` may be added, or else `COVERED`."""


def covered(scene: Scene) -> bytes:
    """The mask of the cells of which nothing may show."""
    return b"" if scene.fog_as_tint else scene.unseen


def is_known(scene: Scene, cell: Cell) -> bool:
    unseen = covered(scene)
    return not (unseen and holds(scene.battle.board, unseen, cell))


def shades_of(scene: Scene) -> dict[str, bytes]:
    unseen = scene.unseen if scene.fog_as_tint else b""
    masks = zip(_SHADES, (unseen, scene.remembered, scene.battle.board.layout.dark), strict=True)
    return {name: mask for name, mask in masks if mask}


class Fog:
    """As it lies in one picture's window."""

    def __init__(self, scene: Scene, sheet: Sheet) -> None:
        self._scene, self._sheet = scene, sheet
        self.covers = bool(covered(scene))
        self._shaded: dict[str, NDArray[np.bool_]] = {}
        if self.covers or shades_of(scene):
            self._unseen = taken = self._flags(covered(scene))
            for name, mask in shades_of(scene).items():
                if (flags := self._flags(mask) & ~taken).any():
                    self._shaded[name], taken = flags, taken | flags
        self.tints = [_SHADES[name] for name in self._shaded]

    def _flags(self, mask: bytes) -> NDArray[np.bool_]:
        left, top, right, bottom = self._sheet.window
        return unpacked(self._scene.battle.board, mask)[top:bottom, left:right]

    def shows(self, cell: Cell) -> bool:
        return self._sheet.window.holds(cell) and (not self.covers or is_known(self._scene, cell))

    def legend(self) -> Iterator[tuple[str, Tint]]:
        return ((name, _SHADES[name]) for name in self._shaded)

    def over(self, washes: Pixels, banks: dict[Tint, int]) -> Pixels:
        """A shade takes the place of a highlight's tint, whose outline and marks still show."""
        if not (self.covers or self._shaded):
            return washes
        washes = washes.copy()
        on_map = washes[: len(self._unseen), : self._unseen.shape[1]]
        for name, flags in self._shaded.items():
            on_map[flags] = banks[_SHADES[name]] + HATCHED * (name == "unseen_tint")
        on_map[self._unseen] = COVERED
        return washes


def washed(lattice: Lattice, pixels: Pixels, wash: int) -> Pixels:
    """A cell's ground under a wash."""
    if wash < HATCHED:
        return pixels + np.uint8(wash * BANK)
    # Slanting lines, which no terrain has. On squares they run on from cell to cell.
    ys, xs = np.indices(pixels.shape)
    hatching = (xs + ys) % (lattice.size // 2) < max(1, lattice.size // 22)
    between = ink(_COVER) if wash == COVERED else washed(lattice, pixels, wash - HATCHED)
    return np.where(hatching, ink(_HATCH), between).astype(np.uint8)
