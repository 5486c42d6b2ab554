"""Action points, contact that holds, and percentile attacks that can be defended."""

from functools import reduce
from operator import and_

from msgspec.structs import replace

from engine.battle import Battle
from engine.combat import modifiers
from engine.combat.arcs import astride, perched
from engine.combat.modifiers import Aim
from engine.edges import walled_off
from engine.movement.contact import Hindrance, Zones
from engine.space import level_of, steerer
from engine.strike import Strike, total
from engine.systems.protocol.economy import Economy
from engine.systems.protocol.phrase import Phrase
from engine.systems.protocol.resolver import Resolver
from engine.systems.protocol.system import Profile, System
from engine.unit import Unit

_HELD_BY = {1: 1, 2: 2, 3: 4}
_HELD_BY_MOST = 6


class ActionPoints(Economy):
    counts_ap = True
    sprints = True

    def ap(self, unit: Unit) -> int:
        return max(0, unit.stat("ap"))

    def budget(self, battle: Battle, unit: Unit) -> list[Phrase]:
        return [Phrase("unit.ap", {"left": unit.ap_left, "most": self.ap(unit)})]


class Percentile(Resolver):
    die = 100

    def assess(self, aim: Aim) -> Strike:
        terms = modifiers.rating_terms(aim)
        rating, defence = total(terms), modifiers.defence_of(aim)
        strike = super().assess(aim)
        return replace(strike, rating=rating, terms=terms, defence=defence, chance=min(100, rating))

    def hits(self, strike: Strike, roll: int) -> bool:
        return roll <= strike.rating

    def defends(self, strike: Strike) -> bool:
        return strike.defence is not None

    def prospect(self, strike: Strike) -> list[Phrase]:
        key = "strike.defence" if self.defends(strike) else "strike.no_defence"
        return [*super().prospect(strike), Phrase(key, {"n": strike.defence})]


class Holding(Zones):
    """Enemies that no ally covers stop a mover, and strike one who leaves them."""

    def survey(self, *, zones: bool = True) -> Hindrance:
        self.others = [astride(self.battle, other) for other in self.others]
        return super().survey(zones=zones)

    def _zones(self, foes: list[Unit], engaged: list[Unit]) -> None:
        if self.options.zoc != "stop":
            return super()._zones(foes, engaged)
        hindrance, radius = self.hindrance, self.options.zoc_range
        reaches = [(each, self.areas.in_contact(each, radius)) for each in self._holders(foes)]
        needed = self.body.held_by or _HELD_BY.get(self.body.width, _HELD_BY_MOST)
        held_at = _in_at_least(needed, [cells for _, cells in reaches])
        hindrance.zone = hindrance.halts = held_at | self._zone_of(engaged)
        if (start := hindrance.frame.bit(self.start)) & held_at:
            self._hold([(holder, cells) for holder, cells in reaches if start & cells])
        return None

    def _holders(self, foes: list[Unit]) -> list[Unit]:
        battle = self.battle
        widest = max((foe.width for foe in foes), default=0)
        near = self._near(self.others, self.options.zoc_range + widest) if foes else []
        friends = [other for other in near if not other.immobile and self._friendly(other)]
        able = (foe for foe in foes if not foe.immobile and steerer(battle, foe) is None)
        return [foe for foe in able if not self._covered(foe, friends)]

    def _friendly(self, other: Unit) -> bool:
        no_teams = self.by_player and self.unit.team is None and other.team is None
        allied = no_teams or self.battle.relation(self.unit, other) == "ally"
        return allied and not self._hostile(other)

    def _covered(self, foe: Unit, friends: list[Unit]) -> bool:
        level, touching = level_of(self.battle, foe), self.areas.touching(foe, friends)
        near = (friend for friend in touching if abs(level_of(self.battle, friend) - level) <= 1)
        return any(not walled_off(self.battle, foe, friend) for friend in near)

    def _hold(self, touching: list[tuple[Unit, int]]) -> None:
        self.hindrance.held = True
        self.hindrance.shifts = reduce(and_, (cells for _, cells in touching))
        for holder, cells in () if perched(self.battle, self.body) else touching:
            if self._strikes(holder) and self.areas.seen_by(holder.id, self.start):
                self.hindrance.watchers[holder.id] = cells


def _in_at_least(needed: int, sets: list[int]) -> int:
    found = [-1] + [0] * needed
    for cells in sets:
        for count in range(needed, 0, -1):
            found[count] |= found[count - 1] & cells
    return found[needed]


TACTICS = System(
    name="percentile",
    turns=ActionPoints(),
    attacks=Percentile(),
    contact=Holding,
    profile=Profile(
        stats=("hit", "defence", "armour", "level"),
        plausible={"hit": (21, 300), "defence": (10, 300), "ap": (1, 10)},
        rates_in_percent=True,
    ),
)
