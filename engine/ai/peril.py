"""What the enemies' next turns would cost a side, by where one of its units stands."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.ai.arms import Arm, Blow, aim_from
from engine.ai.mind import Mind
from engine.ai.stakes import Stakes, life_of
from engine.ai.targets import unanswered
from engine.ai.threat import Menace
from engine.board.cell import Cell, Direction
from engine.space import gap
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId

_MENACES = 4
_WARDS = 3
"""How many of the nearest enemies are expected to strike, and at how many of its allies."""
_RETURNED = 0.6
"""The share counted of what an enemy loses by its own attack, which it makes when that suits it."""
_STRAYING = 0.05
"""The cost of each cell between it and its allies, in usual blows."""

Weakened = tuple[UnitId, float]
"""The target of a blow, and the share of its power that it is likely to keep."""


class Harm(NamedTuple):
    """The best that one enemy's turn can do to one victim."""

    victim: Unit
    damage: float
    returned: float
    """The worth of what the enemy takes back."""
    provokes: bool
    apart: int


Taste = Callable[[Harm, float], tuple[float | Cell, ...]]
"""An enemy takes the harm that this ranks lowest, given the life that its victim has left."""


def _nearest(harm: Harm, life: float) -> tuple[float | Cell, ...]:
    return harm.apart, harm.victim.at


def _softest(harm: Harm, life: float) -> tuple[float | Cell, ...]:
    return harm.provokes, life / harm.damage


class Peril:
    def __init__(self, mind: Mind, stakes: Stakes) -> None:
        self.view, self.stakes = mind.view, stakes
        self.menaces = mind.threat.menaces[:_MENACES]
        self._to_allies: dict[tuple[UnitId, Cell | None], list[Harm]] = {}
        self._choices: dict[tuple[Cell, Direction, bool], list[list[Harm]]] = {}
        self._anyway: dict[Weakened, float] = {}
        self._blows: dict[tuple[UnitId, UnitId, Cell, Direction], list[tuple[Arm, Blow]]] = {}

    def at(self, stand: Unit, weakened: Weakened = (0, 1)) -> float:
        """Beyond what its allies would suffer without it. Below zero where it spares them."""
        key = (stand.at, stand.facing, stand.stance.dodging)
        if key not in self._choices:
            stand = stand.changed(riding=None)
            self._choices[key] = [self._open_to(menace, stand) for menace in self.menaces]
        if weakened not in self._anyway:
            absent = [self._on_allies(menace, None) for menace in self.menaces]
            self._anyway[weakened] = self._cost(absent, weakened)
        added = self._cost(self._choices[key], weakened) - self._anyway[weakened]
        return added + self._straying(stand)

    def _straying(self, stand: Unit) -> float:
        """Where the ruleset rewards surrounding a unit, it does not get ahead of its allies."""
        view, allies = self.view, self.stakes.allies
        if not allies or not (view.options.facing or view.rules.counts_troops):
            return 0
        apart = sum(max(0, view.board.grid.distance(stand.at, ally.at) - 1) for ally in allies)
        return _STRAYING * self.stakes.blow * apart / len(allies)

    def _cost(self, choices: list[list[Harm]], weakened: Weakened) -> float:
        """Nobody knows whether enemies will strike the nearest or the softest."""
        return sum(self._round(choices, weakened, taste) for taste in (_nearest, _softest)) / 2

    def _round(self, choices: list[list[Harm]], weakened: Weakened, taste: Taste) -> float:
        taken: defaultdict[UnitId, float] = defaultdict(float)
        victims, returned = {}, 0.0
        for menace, harms in zip(self.menaces, choices, strict=True):
            left = ((harm, life_of(harm.victim) - taken[harm.victim.id]) for harm in harms)
            if lives := [(harm, life) for harm, life in left if life > 0]:
                harm, _ = min(lives, key=lambda pair: taste(*pair))
                share = weakened[1] if menace.enemy.id == weakened[0] else 1
                victims[harm.victim.id] = harm.victim
                taken[harm.victim.id] += share * harm.damage
                returned += share * harm.returned
        lost = sum(self.stakes.worth(victim, taken[victim.id]) for victim in victims.values())
        return lost - _RETURNED * returned

    def _open_to(self, menace: Menace, stand: Unit) -> list[Harm]:
        """An enemy does not leave the side of one who would strike it for that."""
        holds = self.view.options.opportunity_attacks and gap(self.view, stand, menace.enemy) <= 1
        holder = stand if holds else None
        return [*self._on_allies(menace, holder), *self._harm(menace, stand, holder)]

    def _on_allies(self, menace: Menace, holder: Unit | None) -> list[Harm]:
        key = (menace.enemy.id, holder.at if holder else None)
        if key not in self._to_allies:
            allies = self.stakes.allies[:_WARDS]
            self._to_allies[key] = [h for a in allies for h in self._harm(menace, a, holder)]
        return self._to_allies[key]

    def _harm(self, menace: Menace, victim: Unit, holder: Unit | None) -> list[Harm]:
        harms = (harm for harm in self._harms(menace, victim, holder) if harm.damage)
        return sorted(harms, key=lambda harm: (harm.provokes, -harm.damage))[:1]

    def _harms(self, menace: Menace, victim: Unit, holder: Unit | None) -> Iterator[Harm]:
        view, enemy, resolver = self.view, menace.enemy, system_of(self.view.rules).attacks
        key = (enemy.id, victim.id, victim.at, victim.facing)
        if key not in self._blows:
            self._blows[key] = list(menace.blows(victim))
        for arm, blow in self._blows[key]:
            aim, provokes = blow.aim._replace(target=victim), blow.stride.provokes(blow.at)
            if holder and arm.ranged:
                still = aim_from(view, enemy, victim, arm, turning=True)
                aim, provokes = still or aim, not still
            elif holder:
                provokes |= gap(view, holder, victim) > arm.reach + 1
            scene = view.with_units(aim.attacker, victim, *filter(None, [holder]))
            damage = resolver.expected_harm(scene, resolver.assess(aim._replace(battle=scene)))
            returned = 0.0
            if not unanswered(scene, aim.attacker, victim):
                losses = resolver.losses_back(scene, aim.attacker, victim)
                returned = self.stakes.worth(enemy, losses)
            yield Harm(victim, damage * arm.repeats, returned, provokes, gap(view, enemy, victim))
