"""Engagement: touching units form one group, and leaving a group with an enemy in it costs."""

from collections import defaultdict
from typing import NamedTuple

from engine.movement.areas import Areas
from engine.movement.style import STEP
from engine.rules import Options
from engine.unit import Unit, UnitId


class Group(NamedTuple):
    members: list[Unit]
    enemy_weight: int
    own_weight: int


class Fights:
    """The groups that the other units form without the mover, and the cells that touch each."""

    def __init__(self, options: Options, mover: Unit, areas: Areas, hostile: set[UnitId]) -> None:
        self._options, self._mover, self._areas, self._hostile = options, mover, areas, hostile
        self._groups: list[Group] = []
        self.touched: dict[int, set[int]] = {}
        """For each cell that is in a fight, the groups that it touches."""

    def gather(self, near: list[Unit], others: list[Unit]) -> None:
        """Finds the groups of the units `near` the mover, which may run far through `others`."""
        areas, touched = self._areas, defaultdict(set)
        loose, number_of = {unit.id: unit for unit in others}, {}
        for unit in near:
            if unit.id in loose:
                members = self._members(unit, loose)
                number_of.update({member.id: len(self._groups) for member in members})
                enemy = sum(self._weight(m) for m in members if m.id in self._hostile)
                self._groups.append(Group(members, enemy, sum(map(self._weight, members)) - enemy))
            for cell in areas.around(unit, 1, areas.four_way):
                touched[cell].add(number_of[unit.id])
        fighting = {number for number, group in enumerate(self._groups) if group.enemy_weight}
        self.touched = {c: groups for c, groups in touched.items() if groups & fighting}

    def members_at(self, cell: int) -> list[Unit]:
        """Everyone else in the fight that a mover at this cell is in."""
        return [unit for n in self.touched.get(cell, ()) for unit in self._groups[n].members]

    def toll(self, cell: int, to: int) -> int | None:
        """What breaking out adds to a step, or None if it may not be taken."""
        left, options = self.touched.get(cell), self._options
        if not left or not left.isdisjoint(self.touched.get(to, ())):
            return 0
        if options.break_out != "weighed":
            return {"free": 0, "cost": STEP * options.break_out_cost}.get(options.break_out)
        groups = [self._groups[number] for number in left]
        enemy = sum(group.enemy_weight for group in groups)
        own = self._weight(self._mover) + sum(group.own_weight for group in groups)
        return STEP * max(0, enemy - own + 1)

    def _weight(self, unit: Unit) -> int:
        return unit.width if self._options.weigh_by_size else 1

    def _members(self, first: Unit, loose: dict[UnitId, Unit]) -> list[Unit]:
        """Takes a unit's whole group out of `loose`."""
        areas, members = self._areas, [loose.pop(first.id)]
        for member in members:  # It grows as it is read.
            joining = areas.touching(member, loose.values(), areas.four_way)
            members += [loose.pop(unit.id) for unit in joining]
        return members
