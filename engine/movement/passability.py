"""The map as one style of mover finds it: where it can stand, and what each single step costs.

It is worked out a patch at a time, as it is needed, so a range costs what its area costs.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.board.map import Board
from engine.movement.patch import Array, Patch
from engine.movement.style import STEP, Style, ground_cost

LEDGE = 1.5
"""Metres of height from which a step is a ledge."""
CLIFF = 2.0
"""Metres of height beyond which it cannot be walked up."""

FIRM, VOID, SHUT = range(3)
"""Footing, from best to worst."""

_DIAGONALS = np.arange(1, 8, 2)
_LEFT, _RIGHT = _DIAGONALS - 1, (_DIAGONALS + 1) % 8
"""Among a square's directions: the diagonals, and the straight ones to either side of each."""


class Stances(NamedTuple):
    """How the mover stands at each cell, by its whole footprint."""

    footing: Array
    squeezed: Array
    ground: Array
    elevation: Array


def step_cost(style: Style, ground: Any, squeezed: Any, rise: Any) -> Any:
    """Before the diagonal factor, and 0 up a cliff. It takes numbers or arrays of them."""
    cost = style.effort + ground + STEP * squeezed
    if style.scales:
        return cost
    ledge = (rise >= LEDGE) | (style.dearer & (rise <= -LEDGE) & (rise >= -CLIFF))
    return (cost + STEP * style.ledge_cost * ledge) * (rise <= CLIFF)


class Relief:
    """Arrays by cell index. Those of steps have a column for each of the grid's directions.

    They hold nothing at a cell until it is surveyed: zeroing a big map's costs more than a range.
    Two threads may survey one patch at once: both write the same values, and `_known` last.
    """

    def __init__(self, board: Board, style: Style) -> None:
        self._board, self._style = board, style
        narrow = board.grid.narrower(style.width) if style.squeeze else style.width
        self.widths = style.width, narrow
        """In full, and where it does not fit."""
        size, ways = board.width * board.height, len(board.grid.directions)
        self.stances = Stances(*(np.empty(size, kind) for kind in ("i1", "?", "i2", "f8")))
        self.clear = np.empty((size, ways), bool)
        """No wall, corner or edge is in the way."""
        self.walks = np.empty((size, ways), np.int16)
        """What a safe step costs, or 0 if there is none."""
        self.falls = np.empty((size, ways), np.int16)
        """What a step that ends in a fall costs, or 0."""
        self.brinks: dict[int, int] = {}
        """The cells so far that are a step from a void or a fall, with a bit for each void."""
        self._known = np.zeros(size, bool)
        self._grounds = {s: ground_cost(style, terrain) for s, terrain in board.legend.items()}
        self._footings = {
            symbol: FIRM if t.passage in style.passages else VOID if t.passage == "void" else SHUT
            for symbol, t in board.legend.items()
        }

    def even_cost(self) -> int | None:
        """What every step costs before the diagonal factor, on a map where all cost the same."""
        board = self._board
        used = [s for s in board.legend if self._footings[s] != SHUT and s in board.symbols]
        kinds = {(self._footings[symbol], self._grounds[symbol]) for symbol in used}
        if len(kinds) != 1 or board.layout.elevation or len(set(self.widths)) > 1:
            return None
        footing, ground = kinds.pop()
        return self._style.effort + ground if footing == FIRM else None

    def survey(self, index: int) -> None:
        """Fills the arrays at this cell, and round it."""
        if not self._known.item(index):
            self.survey_patch(index)

    def survey_patch(self, index: int) -> Array:
        """Gives all the cells that are filled along with this one."""
        patch = Patch(self._board, self._board.cell(index), self._style.width)
        if self._known.item(index):
            return patch.core_indices
        over_walls = self._style.scales and not self._board.layout.indoors
        barriers = patch.barriers() if self._board.edges and not over_walls else None
        stances = self._stances(patch, barriers)
        for whole, part in zip(self.stances, stances, strict=True):
            whole[patch.core_indices] = part[patch.core]
        self._add_steps(patch, stances, self._clear(patch, stances, barriers))
        self._known[patch.core_indices] = True
        return patch.core_indices

    def _stances(self, patch: Patch, barriers: Array | None) -> Stances:
        footings, grounds = patch.terrain(self._footings, SHUT), patch.terrain(self._grounds, 0)
        layers = footings, grounds, patch.elevation()

        def standing(width: int) -> list[Array]:
            footing, *rest = (patch.under(layer, width).max(axis=0) for layer in layers)
            if barriers is not None:
                footing[(patch.under(barriers, width) & patch.inward(width)).any(axis=0)] = SHUT
            return [footing, *rest]

        width, narrow = self.widths
        full = standing(width)
        if narrow == width:
            return Stances(full[0], np.zeros(len(full[0]), bool), full[1], full[2])
        slim = standing(narrow)
        squeezed = slim[0] < full[0]
        footing, ground, elevation = map(np.where, [squeezed] * 3, slim, full)
        return Stances(footing, squeezed, ground, elevation)

    def _clear(self, patch: Patch, stances: Stances, barriers: Array | None) -> Array:
        style = self._style
        room = stances.footing[patch.onward] != SHUT
        straight, by_left, by_right = self._unbarred(patch, stances, barriers)
        clear: Array = room & straight
        if self._board.grid.diagonals:
            sides = room | (style.corners == "free")
            left, right = sides[:, _LEFT] & by_left, sides[:, _RIGHT] & by_right
            passable = left & right if style.corners == "both_open" else left | right
            clear[:, _DIAGONALS] &= passable & (style.diagonal != "none")
        return clear

    def _unbarred(self, patch: Patch, stances: Stances, barriers: Array | None) -> list[Any]:
        """Where nothing bars a step itself, or a diagonal as two of them round each corner."""
        if barriers is None:
            return [True] * 3
        here, there = patch.core[:, None], patch.onward
        shut = np.array([np.bitwise_or.reduce(patch.under(barriers, w)) for w in self.widths])
        narrow = (stances.squeezed[here] | stances.squeezed[there]).astype(int)
        straight = _unset(shut[narrow, here], np.arange(there.shape[1]))
        if not self._board.grid.diagonals:
            return [straight, True, True]
        narrow = narrow[:, _DIAGONALS]
        return [straight] + [
            _unset(shut[narrow, here], first) & _unset(shut[narrow, there[:, first]], second)
            for first, second in ((_LEFT, _RIGHT), (_RIGHT, _LEFT))
        ]

    def _add_steps(self, patch: Patch, stances: Stances, clear: Array) -> None:
        style, here, there = self._style, patch.core[:, None], patch.onward
        ground = stances.ground[there]
        if style.dearer:
            ground = np.maximum(ground, stances.ground[here])
        level = not self._board.layout.elevation
        rise = 0.0 if level else stances.elevation[there] - stances.elevation[here]
        squeezed = stances.squeezed[there] if stances.squeezed.any() else False
        costs = step_cost(style, ground, squeezed, rise) * clear
        self.clear[patch.core_indices] = clear
        if level and not (stances.footing == VOID).any():
            self.walks[patch.core_indices], self.falls[patch.core_indices] = costs, 0
            return
        void = clear & (stances.footing[there] == VOID)
        drop = clear & ~void & (rise < -CLIFF) & (style.falls and not style.scales)
        self.walks[patch.core_indices] = costs * ~(void | drop)
        self.falls[patch.core_indices] = costs * (drop | (void & style.void_falls))
        if (brink := (void | drop).any(axis=1)).any():
            bits = np.packbits(void[brink], axis=1, bitorder="little").ravel()
            self.brinks.update(zip(patch.core_indices[brink].tolist(), bits.tolist(), strict=True))


def _unset(bits: Array, place: Array) -> Array:
    found: Array = (bits >> place) & 1 == 0
    return found
