"""Keeping within a breath of dry land."""

from engine.battle import Battle
from engine.movement.ground import Ground
from engine.movement.speed import speed, swimming
from engine.movement.style import STEP, style_of
from engine.space import body_of
from engine.unit import Unit


def breath_of(view: Battle, unit: Unit) -> int:
    """How many turns it can begin in water."""
    return (view.rules.water.breath if view.rules.water else 0) + unit.stat("breath_bonus")


class Shore:
    def __init__(self, view: Battle) -> None:
        self._view = view

    def strands(self, unit: Unit) -> bool:
        """Ending this turn there, it could not be out of the water before its breath is."""
        if not swimming(self._view, unit):
            return False
        turns, distance = breath_of(self._view, unit) - unit.breath_held, self.distance(unit)
        pace = speed(self._view, unit)
        # With no shore to make for, or no way to move, nothing is gained by trying.
        return bool(pace) and distance is not None and distance > STEP * (pace or 0) * turns

    def distance(self, unit: Unit) -> int | None:
        """To the nearest dry cell, in half steps."""
        view, board = self._view, self._view.board
        if not swimming(view, unit):
            return 0
        body = body_of(view, unit).changed(at=unit.at)
        ground = Ground(board, style_of(view, body, carrying=False, zircon=False))
        taken = [board.index(other.at) for other in view.units if other.id != unit.id]
        start = {board.index(unit.at) * 2: 0}
        for budget in (4 * STEP, None):
            for index, cost in ground.search(start, budget, taken).cell_costs().items():
                if not board.terrain(board.cell(index)).water:
                    return cost
        return None
