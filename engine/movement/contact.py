"""How other units hinder a mover: their bodies, their zones, and the blows that leaving draws."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.weapons import bands_of, melee_weapon
from engine.movement.areas import Areas
from engine.movement.engagement import Fights
from engine.movement.frame import Frame
from engine.movement.stances import dearest
from engine.movement.style import STEP
from engine.rules import Passing
from engine.space import aboard, gives_way, may_share, obstacles, party_of, passing, steerer
from engine.unit import Unit, UnitId

_LONGEST_REACH = 20
"""Cells, of an opportunity attack."""


@dataclass
class Hindrance:
    """Sets of a frame's cells, where the mover's `at` would be."""

    frame: Frame
    blocked: int = 0
    no_stop: int = 0
    halts: int = 0
    zone: int = 0
    tolls: list[tuple[int, int]] = field(default_factory=list)
    """Each with the cells that it is paid to enter. They add up."""
    fights: Fights | None = None
    watchers: dict[UnitId, int] = field(default_factory=dict)
    """For each enemy that would strike a mover who leaves it, the cells within its reach."""
    held: bool = False
    shifts: int = 0
    """Where a held mover still touches all who hold it."""

    def is_shift(self, to: Cell) -> bool:
        return bool(self.shifts & self.frame.around(to, 1, 0))


class Zones:
    """Zones of control as the options give them, with opportunity attacks if those are on.

    With a `horizon`, the survey holds good only within that many cells of the mover.
    """

    def __init__(
        self, battle: Battle, unit: Unit, body: Unit, areas: Areas, horizon: int | None
    ) -> None:
        self.battle, self.unit, self.body, self.areas = battle, unit, body, areas
        self.options, self.horizon = battle.options, horizon
        self.start = battle.board.index(body.at)
        party = [member.id for member in party_of(battle, body)]
        self.others = [
            other
            for other in battle.standing
            if other.id not in party and (other.riding is None or not aboard(battle, other))
        ]
        teamless = unit.team is None and all(other.team is None for other in battle.units)
        self.by_player = teamless or self.options.zoc_sides == "npc"
        self.hindrance = Hindrance(areas.frame)

    def survey(self, *, zones: bool = True) -> Hindrance:
        self._bodies()
        if zones and self.options.zoc != "none":
            self._zones(self._foes(self.options.zoc_range), self._engaged_with())
            self.hindrance.halts &= ~self.areas.frame.bit(self.start)
        if self.options.opportunity_attacks and self._draws_blows():
            self._opportunities()
        return self.hindrance

    def _near(self, units: Iterable[Unit], radius: int) -> list[Unit]:
        """Leaves out most of those that the mover cannot come within `radius` of."""
        if self.horizon is None:
            return list(units)
        (x, y), far = self.body.at, self.horizon + radius + self.body.width - 1
        left, right, top, bottom = x - far, x + far, y - far, y + far
        return [
            unit
            for unit in units
            if (left <= (at := unit.at)[0] <= right and top <= at[1] <= bottom)
            or (unit.width > 1 and max(abs(at[0] - x), abs(at[1] - y)) < far + unit.width)
        ]

    def _foes(self, radius: int) -> list[Unit]:
        return list(filter(self._hostile, self._near(self.others, radius)))

    def _hostile(self, other: Unit) -> bool:
        if self.by_player:
            return (self.unit.player is None) != (other.player is None)
        return self.battle.relation(self.unit, other) == "enemy"

    def _draws_blows(self) -> bool:
        """Without teams there are zones, but no enemies to make opportunity attacks."""
        has_enemies = self.unit.team is not None or self.options.zoc_sides == "npc"
        return has_enemies and "invisible" not in self.unit.conditions

    def _strikes(self, foe: Unit) -> bool:
        return not foe.immobile and steerer(self.battle, foe) is None and not self.unit.hidden

    def _bodies(self) -> None:
        battle, body, hindrance, on = self.battle, self.body, self.hindrance, self.areas.on
        met: defaultdict[Passing, list[Unit]] = defaultdict(list)
        fallen: list[Unit] = []
        for other in self._near(obstacles(battle, body), 0):
            (met[passing(battle, body, other)] if other.hp else fallen).append(other)
        tolls: dict[int, int] = {}
        for way, units in met.items():
            if way == "block":
                hindrance.blocked |= on(units)
            elif way != "share":
                hindrance.no_stop |= (cells := on(units))
                if way == "cost":
                    tolls[STEP * self.options.pass_cost] = cells
        for other in fallen:
            if cells := self._over(other):
                toll = STEP * self.options.downed_cost
                tolls[toll] = tolls.get(toll, 0) | cells
        if tolls:
            hindrance.tolls += dearest(tolls).items()

    def _over(self, fallen: Unit) -> int:
        """Where the mover has to climb over it. It may stop there only on a corpse."""
        battle, cells = self.battle, self.areas.around(fallen, 0)
        if gives_way(battle, fallen):
            return 0 if passing(battle, self.body, fallen) == "share" else cells
        if may_share(battle, self.body, fallen):
            return 0
        self.hindrance.no_stop |= cells
        return cells

    def _engaged_with(self) -> list[Unit]:
        if not self.options.engagement:
            return []
        hostile = {other.id for other in self.others if self._hostile(other)}
        fights = self.hindrance.fights = Fights(self.options, self.body, hostile)
        fights.gather(self.areas, self._near(self.others, 1), self.others)
        return fights.members_at(self.start)

    def _zones(self, foes: list[Unit], engaged: list[Unit]) -> None:
        hindrance, options = self.hindrance, self.options
        zone = hindrance.zone = self._zone_of([*foes, *engaged])
        if options.zoc == "stop":
            hindrance.halts = zone
        elif options.zoc == "block":
            hindrance.blocked |= zone
        elif zone:
            hindrance.tolls.append((STEP * options.zoc_cost, zone))

    def _zone_of(self, holders: list[Unit]) -> int:
        areas, radius, zone = self.areas, self.options.zoc_range, 0
        for holder in holders if radius else ():
            zone |= areas.within(holder, radius, areas.four_way)
        return zone and zone & ~areas.wholly_on(holders)

    def _opportunities(self) -> None:
        battle = self.battle
        for foe in self._foes(_LONGEST_REACH):
            reach = min(_LONGEST_REACH, bands_of(battle, melee_weapon(battle, foe))[0])
            if foe.id not in battle.reacted and self._near([foe], reach) and self._strikes(foe):
                self.hindrance.watchers[foe.id] = self.areas.within(foe, reach)
