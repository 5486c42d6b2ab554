"""What a unit can do next."""

from functools import cached_property

from engine.actions import Gait
from engine.guidance import (
    Opening,
    area_openings,
    nearest_openings,
    on_its_turn,
    openings_here,
    reach_for,
    ways_of,
)
from engine.movement.reach import Reach
from engine.space import gap
from engine.unit import Unit
from engine.views import View

GAITS: tuple[Gait, ...] = ("walk", "run", "step")
_TARGETS_SOUGHT = 8


class Prospects:
    """What a unit can do in its open or next turn, worked out once for a picture and its menus."""

    def __init__(self, view: View, unit: Unit) -> None:
        self.view = on_its_turn(view, unit)
        self.unit = self.view.by_id[unit.id]
        self._reaches: dict[Gait, Reach | None] = {}

    def reach(self, gait: Gait) -> Reach | None:
        if gait not in self._reaches:
            first = next(filter(None, self._reaches.values()), None)
            self._reaches[gait] = reach_for(self.view, self.unit, gait, first)
        return self._reaches[gait]

    @cached_property
    def openings(self) -> list[Opening]:
        """Attacks from where it stands, and on each near enemy out of melee the shortest walk."""
        view, unit, walk = self.view, self.unit, self.reach("walk")
        if not (ways := list(ways_of(view, unit))):
            return []
        found = openings_here(view, unit, ways)
        if not (walk and walk.stop_bits):
            return found
        in_melee = {o.target.id for o in found if o.plan.steps[0].deed == "attack"}
        rest = [enemy for enemy in view.enemies(unit) if enemy.id not in in_melee]
        nearest = sorted(rest, key=lambda enemy: gap(view, unit, enemy))[:_TARGETS_SOUGHT]
        return found + nearest_openings(view, unit, nearest, walk, ways)

    @cached_property
    def sweeps(self) -> list[Opening]:
        """The best aims for its abilities with an area, from where it stands."""
        return area_openings(self.view, self.unit)
