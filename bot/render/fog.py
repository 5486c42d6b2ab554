"""What is not in plain sight: cells never seen are covered; the remembered and the dark, shaded."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bot.render.cache import SPRITES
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

    def paint(self, canvas: Pixels, banks: dict[Tint, int]) -> None:
        """A shade takes the place of a highlight's tint, whose outline and marks still show."""
        lattice = self._sheet.lattice
        inside = lattice.mask.view(bool)
        for name, flags in self._shaded.items():
            keep = np.where(inside, BANK - 1, 255).astype(np.uint8)
            shift = lattice.mask * np.uint8(banks[_SHADES[name]] * BANK)
            for boxes, chosen in self._boxes(canvas, flags):
                boxes[chosen] = boxes[chosen] & keep | shift
            if name == "unseen_tint":
                self._cover(canvas, flags, inside & _hatching(lattice))
        if self.covers:
            self._cover(canvas, self._unseen, inside)

    def _cover(self, canvas: Pixels, flags: NDArray[np.bool_], where: NDArray[np.bool_]) -> None:
        pattern = np.where(_hatching(self._sheet.lattice), ink(_HATCH), ink(_COVER))
        keep, paint = (~where * 255).astype(np.uint8), (pattern * where).astype(np.uint8)
        for boxes, chosen in self._boxes(canvas, flags):
            boxes[chosen] = boxes[chosen] & keep | paint if keep.any() else paint

    def _boxes(
        self, canvas: Pixels, flags: NDArray[np.bool_]
    ) -> Iterator[tuple[Pixels, NDArray[np.bool_]]]:
        """Cells two apart are evenly spaced on every grid, and their boxes do not overlap."""
        sheet = self._sheet
        (width, height), (across, down) = sheet.lattice.box, sheet.lattice.pitch
        every = sliding_window_view(canvas, (height, width), writeable=True)
        for dx, dy in ((0, 0), (0, 1), (1, 0), (1, 1)):
            if (chosen := flags[dy::2, dx::2]).any():
                x, y = sheet.centre((sheet.window.left + dx, sheet.window.top + dy))
                boxes = every[y - height // 2 :: 2 * down, x - width // 2 :: 2 * across]
                yield boxes[: len(chosen), : len(chosen[0])], chosen


@SPRITES.keep
def _hatching(lattice: Lattice) -> NDArray[np.bool_]:
    """Slanting lines, which no terrain has. On squares they run on from cell to cell."""
    ys, xs = np.indices(lattice.mask.shape)
    return np.asarray((xs + ys) % (lattice.size // 2) < max(1, lattice.size // 22))
