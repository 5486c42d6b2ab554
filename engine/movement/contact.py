"""How other units hinder a mover: their bodies, their zones, and the blows that leaving draws."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.battle import Battle
from engine.combat.sight import sight_between
from engine.combat.weapons import bands_of, melee_weapon
from engine.movement.engagement import Fights
from engine.movement.ground import STEP, Ground
from engine.space import (
    aboard,
    adjacent,
    cells_of,
    level_of,
    may_share,
    obstacles,
    party_of,
    passing,
    steerer,
)
from engine.unit import IMMOBILE, Unit, UnitId

_HELD_BY = {1: 1, 2: 2, 3: 4}
_HELD_BY_MOST = 6


@dataclass
class Hindrance:
    """Sets of cells, by index, where the mover's `at` would be."""

    blocked: set[int] = field(default_factory=set)
    no_stop: set[int] = field(default_factory=set)
    halts: set[int] = field(default_factory=set)
    zone: set[int] = field(default_factory=set)
    tolls: dict[int, int] = field(default_factory=dict)
    fights: Fights | None = None
    watchers: dict[UnitId, set[int]] = field(default_factory=dict)
    held: bool = False
    shifts: set[int] = field(default_factory=set)
    """Where a held mover still touches all who hold it."""


class Zones:
    """Zones of control as the options give them, with opportunity attacks if those are on."""

    def __init__(self, battle: Battle, unit: Unit, body: Unit, ground: Ground) -> None:
        self.battle, self.unit, self.body, self.ground = battle, unit, body, ground
        self.start = battle.board.index(body.at)
        self.party = {member.id for member in party_of(battle, body)}
        self.others = [
            other
            for other in battle.standing
            if other.id not in self.party and not aboard(battle, other)
        ]
        self.foes = [other for other in self.others if self._hostile(other)]
        self.hindrance = Hindrance()

    def survey(self, *, zones: bool = True) -> Hindrance:
        self._bodies()
        if zones and self.battle.options.zoc != "none":
            self._zones(self._engaged_with())
        if self.battle.options.opportunity_attacks:
            for foe in self.foes:
                if foe.id not in self.battle.reacted and self._strikes(foe):
                    reach = bands_of(self.battle, melee_weapon(self.battle, foe))[0]
                    self.hindrance.watchers[foe.id] = self._within(foe, reach)
        return self.hindrance

    def _hostile(self, other: Unit) -> bool:
        if self.battle.options.zoc_sides == "npc":
            return (self.unit.player is None) != (other.player is None)
        return self.battle.relation(self.unit, other) == "enemy"

    def _strikes(self, foe: Unit) -> bool:
        able = IMMOBILE.isdisjoint(foe.conditions) and steerer(self.battle, foe) is None
        return able and not self.unit.hidden

    def _bodies(self) -> None:
        battle, hindrance, options = self.battle, self.hindrance, self.battle.options
        for other in obstacles(battle, self.body):
            if may_share(battle, self.body, other):
                continue
            cells = self.ground.covering(map(battle.board.index, cells_of(battle, other)))
            way = "cost" if other.down else passing(battle, self.body, other)
            (hindrance.blocked if way == "block" else hindrance.no_stop).update(cells)
            if way == "cost":
                toll = STEP * (options.downed_cost if other.down else options.pass_cost)
                hindrance.tolls.update({c: max(toll, hindrance.tolls.get(c, 0)) for c in cells})

    def _engaged_with(self) -> list[Unit]:
        if not self.battle.options.engagement:
            return []
        self.hindrance.fights = Fights(self.battle, self.body, self.others, self.foes, self.ground)
        return self.hindrance.fights.members_at(self.start)

    def _zones(self, engaged: list[Unit]) -> None:
        hindrance, options = self.hindrance, self.battle.options
        zone = hindrance.zone = self._zone_of([*self.foes, *engaged])
        if options.zoc == "stop":
            hindrance.halts = zone
        elif options.zoc == "block":
            hindrance.blocked |= zone
        else:
            for cell in zone:
                hindrance.tolls[cell] = hindrance.tolls.get(cell, 0) + STEP * options.zoc_cost

    def _zone_of(self, holders: list[Unit]) -> set[int]:
        battle, options = self.battle, self.battle.options
        four_way = self.ground.style.diagonal == "none"
        zone: set[int] = set()
        for holder in holders:
            zone.update(self._around(holder, options.zoc_range, four_way))
        stood_on = (cell for holder in holders for cell in cells_of(battle, holder))
        return self.ground.covering(zone.difference(map(battle.board.index, stood_on)))

    def _within(self, other: Unit, radius: int) -> set[int]:
        return self.ground.covering(self._around(other, radius))

    def _around(self, other: Unit, radius: int, four_way: bool = False) -> Iterable[int]:
        """The cells near a unit, less those where the mover would be too far above or below."""
        board, near = self.battle.board, self.ground.near
        cells = [i for cell in cells_of(self.battle, other) for i in near(cell, radius, four_way)]
        rise = level_of(self.battle, other) - self.body.altitude
        if not board.layout.elevation:
            return cells if abs(rise) <= radius else ()
        return [i for i in cells if abs(rise - board.tier(board.cell(i))) <= radius]


class Holding(Zones):
    """Enemies that no ally covers stop a mover, and strike one who leaves them."""

    def holders(self) -> list[Unit]:
        battle = self.battle
        friends = [o for o in self.others if battle.relation(self.unit, o) == "ally"]
        touched = self._touched_by(friends)
        return [
            foe
            for foe in self.foes
            if steerer(battle, foe) is None
            and not (
                any(battle.board.index(cell) in touched for cell in cells_of(battle, foe))
                and any(adjacent(battle, foe, friend) for friend in friends if friend is not foe)
            )
        ]

    def _touched_by(self, units: list[Unit]) -> set[int]:
        """A quick first test, so that most enemies need no measuring against each ally."""
        cells = (cell for unit in units for cell in cells_of(self.battle, unit))
        return {index for cell in cells for index in self.ground.near(cell, 1)}

    def _zones(self, engaged: list[Unit]) -> None:
        if self.battle.options.zoc != "stop":
            return super()._zones(engaged)
        hindrance, radius = self.hindrance, self.battle.options.zoc_range
        reaches = [(holder, self._within(holder, radius)) for holder in self.holders()]
        needed = self.body.held_by or _HELD_BY.get(self.body.width, _HELD_BY_MOST)
        held_at = _in_at_least(needed, [cells for _, cells in reaches])
        hindrance.zone = hindrance.halts = held_at | self._zone_of(engaged)
        if self.start in held_at:
            self._hold([(holder, cells) for holder, cells in reaches if self.start in cells])
        return None

    def _hold(self, touching: list[tuple[Unit, set[int]]]) -> None:
        self.hindrance.held = True
        self.hindrance.shifts = set.intersection(*(cells for _, cells in touching))
        for holder, cells in touching:
            if self._strikes(holder) and sight_between(self.battle, holder, self.body).clear:
                self.hindrance.watchers[holder.id] = cells


def _in_at_least(needed: int, sets: list[set[int]]) -> set[int]:
    cells = set().union(*sets)
    if needed == 1:
        return cells
    return {cell for cell in cells if sum(cell in each for each in sets) >= needed}


CONTACT_RULES: dict[str, type[Zones]] = {"zones": Zones, "holding": Holding}
