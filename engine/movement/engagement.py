"""Engagement: touching units form one group, and leaving a group with an enemy in it costs."""

from collections import defaultdict
from typing import NamedTuple

from engine.battle import Battle
from engine.movement.ground import STEP, Ground
from engine.space import cells_of
from engine.unit import Unit


class Group(NamedTuple):
    members: list[Unit]
    enemy_weight: int
    own_weight: int


class Fights:
    """The groups that the other units form without the mover, and the cells that touch each."""

    def __init__(
        self, battle: Battle, mover: Unit, others: list[Unit], foes: list[Unit], ground: Ground
    ) -> None:
        self._battle, self._ground, self._mover = battle, ground, mover
        self._groups: list[Group] = []
        self._touched: defaultdict[int, set[int]] = defaultdict(set)
        hostile = {foe.id for foe in foes}
        for number, members in enumerate(self._grouped(others)):
            enemy = sum(self._weight(unit) for unit in members if unit.id in hostile)
            self._groups.append(Group(members, enemy, sum(map(self._weight, members)) - enemy))
            for cell in ground.covering(set().union(*map(self._touch, members))):
                self._touched[cell].add(number)

    def members_at(self, cell: int) -> list[Unit]:
        """Everyone else in the fight that a mover at this cell is in."""
        return [unit for number in self._fight(cell) for unit in self._groups[number].members]

    def toll(self, cell: int, to: int) -> int | None:
        """What breaking out adds to a step, or None if it may not be taken."""
        left, options = self._fight(cell), self._battle.options
        if not left or not left.isdisjoint(self._fight(to)) or options.break_out == "free":
            return 0
        if options.break_out == "block":
            return None
        if options.break_out == "cost":
            return STEP * options.break_out_cost
        groups = [self._groups[number] for number in left]
        enemy = sum(group.enemy_weight for group in groups)
        own = self._weight(self._mover) + sum(group.own_weight for group in groups)
        return STEP * max(0, enemy - own + 1)

    def _fight(self, cell: int) -> set[int]:
        touched = self._touched.get(cell, set())
        return touched if any(self._groups[number].enemy_weight for number in touched) else set()

    def _weight(self, unit: Unit) -> int:
        return unit.width if self._battle.options.weigh_by_size else 1

    def _touch(self, unit: Unit) -> set[int]:
        four_way = self._ground.style.diagonal == "none"
        cells = cells_of(self._battle, unit)
        return {index for cell in cells for index in self._ground.near(cell, 1, four_way)}

    def _grouped(self, units: list[Unit]) -> list[list[Unit]]:
        groups: list[tuple[list[Unit], set[int]]] = []
        for unit in units:
            own = [self._battle.board.index(cell) for cell in cells_of(self._battle, unit)]
            joined = [group for group in groups if not group[1].isdisjoint(own)]
            groups = [group for group in groups if group[1].isdisjoint(own)]
            members = [*(member for group in joined for member in group[0]), unit]
            groups.append((members, self._touch(unit).union(*(group[1] for group in joined))))
        return [members for members, _ in groups]
