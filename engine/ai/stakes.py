"""What harm to each unit would cost its side."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from engine.ai import objectives
from engine.ai.arms import Arm, arms_of
from engine.ai.mind import Mind
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId
from engine.views import View

NEAREST = 6
"""How many enemies, and allies, are reckoned with."""
DECISIVE = 4
"""How much more a unit counts when a goal turns on it."""
_RANGED = 1.5
"""How much more troops count that can strike with no blow in return."""
_WIPED_OUT = 0.15
"""What the last of a unit's troops are worth on top, as a share of its full number."""


class Standing(NamedTuple):
    power: float
    hardness: float
    """How long one of its hit points lasts, against others of its side."""
    spare: float
    """A blow's worth of life, since it fights on at its last point and the last blow is wasted."""
    others: list[tuple[float, float]]
    """How long each of the rest of its side lasts, and its power."""


def life_of(unit: Unit) -> int:
    return unit.hp + unit.extra_hp


class Stakes:
    """A side is worth the damage that it deals while it is cut down in the best order.

    So a wound to the next to fall counts most: it also shortens the time that the rest have.
    """

    def __init__(self, mind: Mind) -> None:
        self.view, self.unit, self._foe = mind.view, mind.unit, mind.foes[0]
        self.allies = sorted(self.view.allies(self.unit), key=mind.nearness)[:NEAREST]
        self._sides = {True: [self.unit, *self.allies], False: mind.enemies[:NEAREST]}
        self._resolver = system_of(self.view.rules).attacks
        self._arms: dict[UnitId, list[Arm]] = {}
        self._damages: dict[tuple[UnitId, UnitId], float] = {}
        self._standings: dict[UnitId, Standing] = {}
        decisive = {goal.defeat for goal in self.view.goals}
        self._decisive = decisive | {unit.id for unit in objectives.runners(self.view, self.unit)}
        self.blow = self.worth(self._foe, self._damage(self.unit, self._foe)) or 1.0
        """The worth of its own usual attack."""

    def _damage(self, unit: Unit, rival: Unit) -> float:
        """Of a turn's usual attacks."""
        if (unit.id, rival.id) not in self._damages:
            if unit.id not in self._arms:
                self._arms[unit.id] = arms_of(self.view, unit)
            view, resolver, near = self.view, self._resolver, rival.changed(at=unit.at)
            damage = (
                resolver.expected_damage(resolver.assess(aim)) * arm.repeats * arm.weapon.rays
                for arm in self._arms[unit.id]
                for aim in [Aim(view, unit, near, arm.verb, arm.weapon, Sight())]
            )
            self._damages[unit.id, rival.id] = max(0.5, max(damage, default=0))
        return self._damages[unit.id, rival.id]

    def _standing(self, victim: Unit) -> Standing:
        if victim.id not in self._standings:
            ours = self.view.relation(self.unit, victim) == "ally"
            first, rival = (self.unit, self._foe) if ours else (self._foe, self.unit)

            def hardness(unit: Unit) -> float:
                return self._damage(rival, first) / self._damage(rival, unit)

            others = [
                (life_of(other) * hardness(other), self._damage(other, rival))
                for other in self._sides[ours]
                if other.id != victim.id
            ]
            power, spare = self._damage(victim, rival), self._damage(rival, victim)
            self._standings[victim.id] = Standing(power, hardness(victim), spare, others)
        return self._standings[victim.id]

    def worth(self, victim: Unit, damage: float) -> float:
        life, weight = life_of(victim), DECISIVE if victim.id in self._decisive else 1
        if self.view.rules.counts_troops:
            return weight * _troops_worth(victim, damage)
        power, hardness, spare, others = self._standing(victim)

        def share(hp: float) -> float:
            time = hp * hardness
            return time * power + sum(min(time * rate, lasts * power) for lasts, rate in others)

        left = max(0, life - damage) + spare * (1 - downs(victim, damage))
        return weight * (share(life + spare) - share(left))


def odds_of(view: View, strike: Strike) -> tuple[float, float]:
    """The chance that it does harm, and how much it then does."""
    expected = partial(system_of(view.rules).attacks.expected_harm, view)
    damage = expected(replace(strike, chance=None, defence=None))
    return (expected(strike) / damage, damage) if damage else (0, 0)


def _troops_worth(victim: Unit, losses: float) -> float:
    quality = max(victim.stat("attack"), victim.stat("air_attack")) + victim.stat("defence")
    life = life_of(victim)
    lost = min(life, losses) + _WIPED_OUT * victim.stat("max_hp") * (losses >= life)
    return max(1, quality) * (_RANGED if victim.max_range > 1 else 1) * lost


def downs(victim: Unit, damage: float) -> float:
    """Roughly the chance that dice of this mean put it down."""
    return min(1, max(0, damage / max(1, life_of(victim)) - 0.5))
