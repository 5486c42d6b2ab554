"""Engagement: touching units form one group, and leaving a group with an enemy in it costs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from engine.movement.areas import Areas
from engine.movement.frame import Frame, shifted
from engine.movement.steps import Step, surcharged
from engine.movement.style import STEP
from engine.rules import Options
from engine.unit import Unit, UnitId


class Group(NamedTuple):
    members: list[Unit]
    enemy_weight: int
    own_weight: int


class Fights:
    """The groups that the other units form without the mover, and the cells that touch each."""

    def __init__(self, options: Options, mover: Unit, hostile: set[UnitId]) -> None:
        self._options, self._mover, self._hostile = options, mover, hostile
        self._groups: list[Group] = []
        self.touched: dict[int, set[int]] = {}
        """For each cell that is in a fight, the groups that it touches."""

    def gather(self, areas: Areas, near: list[Unit], others: list[Unit]) -> None:
        """Finds the groups of the units `near` the mover, which may run far through `others`."""
        touched = defaultdict(set)
        loose, number_of = {unit.id: unit for unit in others}, {}
        for unit in near:
            if unit.id in loose:
                members = _members(areas, unit, loose)
                number_of.update({member.id: len(self._groups) for member in members})
                enemy = sum(self._weight(m) for m in members if m.id in self._hostile)
                self._groups.append(Group(members, enemy, sum(map(self._weight, members)) - enemy))
            for cell in areas.frame.indices(areas.around(unit, 1, areas.four_way)):
                touched[cell].add(number_of[unit.id])
        fighting = {number for number, group in enumerate(self._groups) if group.enemy_weight}
        self.touched = {c: groups for c, groups in touched.items() if groups & fighting}

    def members_at(self, cell: int) -> list[Unit]:
        """Everyone else in the fight that a mover at this cell is in."""
        return [unit for n in self.touched.get(cell, ()) for unit in self._groups[n].members]

    def breaking_out(self, steps: Sequence[Step], frame: Frame) -> list[Step]:
        """With a toll for leaving all the groups that a cell touches, or barred from doing so."""
        cells: defaultdict[frozenset[int], list[int]] = defaultdict(list)
        for cell, touched in self.touched.items():
            cells[frozenset(touched)].append(cell)
        masks = {groups: frame.mask(some) for groups, some in cells.items()}
        beside: defaultdict[int, int] = defaultdict(int)
        for groups, mask in masks.items():
            for number in groups:
                beside[number] |= mask
        fights = [
            (mask, frame.whole ^ reduce(or_, map(beside.__getitem__, groups)), toll)
            for groups, mask in masks.items()
            if (toll := self._toll(groups)) != 0
        ]
        return [_leaving(step, fights) for step in steps]

    def _toll(self, left: frozenset[int]) -> int | None:
        """What breaking out adds to a step, or None if it may not be taken."""
        options = self._options
        if options.break_out != "weighed":
            return {"free": 0, "cost": STEP * options.break_out_cost}.get(options.break_out)
        groups = [self._groups[number] for number in left]
        enemy = sum(group.enemy_weight for group in groups)
        own = self._weight(self._mover) + sum(group.own_weight for group in groups)
        return STEP * max(0, enemy - own + 1)

    def _weight(self, unit: Unit) -> int:
        return unit.width if self._options.weigh_by_size else 1


def _members(areas: Areas, first: Unit, loose: dict[UnitId, Unit]) -> list[Unit]:
    """Takes a unit's whole group out of `loose`."""
    members = [loose.pop(first.id)]
    for member in members:  # It grows as it is read.
        joining = areas.touching(member, loose.values(), areas.four_way)
        members += [loose.pop(unit.id) for unit in joining]
    return members


def _leaving(step: Step, fights: list[tuple[int, int, int | None]]) -> Step:
    """Each fight is its cells, those outside it, and the toll for going from one to the other."""
    entered: defaultdict[int | None, int] = defaultdict(int)
    for inside, outside, toll in fights:
        entered[toll] |= shifted(inside, step.offset) & outside
    for toll, cells in entered.items():
        if toll is None:
            step = step.only_from(~shifted(cells, -step.offset))
        else:
            step = step.at(surcharged(step.prices, cells, toll))
    return step
