"""A search of the legal turns for the best exchange.

Harm is valued by how much of a side's fighting power it removes, which makes it worth finishing
the weak and silencing the dangerous. A place costs what enemies could do to the unit there, beyond
what they can do to its allies anyway. So it strikes first, covers its back and stays in line.
Where flanks count for nothing, enemies are expected to strike the nearest, and the fit stand there.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from engine.actions import Action, Face, Gait, Move
from engine.ai import objectives
from engine.ai.arms import Arm, Blow, arms_of, blow_from, can_attack, cells_in_reach, futile
from engine.ai.attacking import actions_of, strike_with
from engine.ai.distances import FAR
from engine.ai.footwork import Stride
from engine.ai.mind import Intent, Mind
from engine.ai.passages import passage
from engine.ai.targets import effect_worth, unanswered
from engine.ai.threat import Menace
from engine.board.cell import Cell, Direction
from engine.combat.arcs import facing_toward
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.movement.style import STEP
from engine.planning import Plan
from engine.space import gap
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit, UnitId

_NEAREST = 6
"""How many enemies, and allies, are reckoned with."""
_BLOWS = 6
"""How many attacks, and places to make one from, are weighed in full."""
_PLACES = 24
_CAUTION = 0.5
"""The weight of harm that may come, against harm done now."""
_SHARED = 0.25
"""The share still counted of harm that an enemy could as well do to an ally."""
_PROGRESS = 0.04
"""What a cell nearer the enemy is worth, in usual blows."""
_FINISHING = 0.5
"""What putting an enemy down is worth on top, in its own blows."""
_DECISIVE = 4
"""How much more a unit counts when a goal turns on it."""


Weakened = tuple[UnitId, float]
"""The target of a blow, and the share of its power that it is likely to keep."""


class Option(NamedTuple):
    score: float
    intent: Intent


def search(mind: Mind) -> Intent | None:
    if not mind.foes or not mind.arms:
        return None
    reckoning = Reckoning(mind)
    view, unit = mind.view, mind.unit
    restless = unit.idle_turns >= mind.playbook.patience or objectives.pressed(view, unit)
    restless &= not objectives.holding_out(view, unit)
    options = list(reckoning.attacks())
    engaged = any(not option.intent.idle for option in options)
    if not restless and not (engaged and not mind.view.rules.counts_troops):
        options += reckoning.positions()
    return max(options, key=lambda option: option.score).intent if options else None


class Reckoning:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.view, self.unit = mind, mind.view, mind.unit
        self.menaces = mind.threat.menaces[:_NEAREST]
        self.allies = sorted(self.view.allies(self.unit), key=mind.nearness)[:_NEAREST]
        self._troops = self.view.rules.counts_troops
        self._frontal = not (self._troops or self.view.options.facing)
        """No rear or encirclement rewards an enemy for going past the nearest."""
        self._breadth = _BLOWS * (2 if self._frontal else 1)
        self._shields: dict[UnitId, tuple[Unit, float] | None] = {}
        self._power: dict[UnitId, float] = {}
        self._elsewhere: dict[UnitId, float] = {}
        self._dangers: dict[tuple[UnitId, Cell, Direction], float] = {}
        decisive = {goal.defeat for goal in self.view.goals}
        self._decisive = decisive | {unit.id for unit in objectives.runners(self.view, self.unit)}
        self.blow = self.worth(mind.foes[0], self.power(self.unit)) or 1.0

    def power(self, unit: Unit) -> float:
        """The damage of its usual attack on the nearest of the other side."""
        if unit.id not in self._power:
            view, resolver = self.view, system_of(self.view.rules).attacks
            rivals = self.mind.foes if view.relation(self.unit, unit) == "ally" else [self.unit]
            rival = rivals[0].changed(at=unit.at)
            damage = (
                resolver.expected_damage(resolver.assess(aim)) * arm.repeats * arm.weapon.rays
                for arm in arms_of(view, unit)
                for aim in [Aim(view, unit, rival, arm.verb, arm.weapon, Sight())]
            )
            self._power[unit.id] = max(0.5, max(damage, default=0))
        return self._power[unit.id]

    def worth(self, victim: Unit, damage: float) -> float:
        life = victim.hp + victim.extra_hp
        weight = self.power(victim) * (_DECISIVE if victim.id in self._decisive else 1)
        return weight * (min(1, damage / life) + _FINISHING * (damage >= life))

    def attacks(self) -> Iterator[Option]:
        blows = ((arm, blow) for arm, blow in self._blows() if not futile(blow.aim))
        exchanges = [(self._exchange(arm, blow), blow) for arm, blow in blows]
        exchanges.sort(key=lambda pair: -pair[0][0])
        best = float("-inf")
        for (value, weakened), blow in exchanges[: self._breadth]:
            if value <= best:
                return
            if planned := strike_with(self.mind, blow):
                for ending in self._endings(planned, weakened):
                    score = value + ending.score
                    best = max(best, score)
                    yield Option(score, ending.intent._replace(goal=blow.target))

    def _blows(self) -> Iterator[tuple[Arm, Blow]]:
        mind, footwork = self.mind, self.mind.footwork
        for target in mind.foes[:_NEAREST]:
            for arm in mind.arms:
                if gap(self.view, self.unit, target) > arm.reach + footwork.farthest:
                    continue
                seen: set[Cell] = set()
                for stride in footwork.strides(target.at, deed_rule(self.view, arm.deed).ap):
                    for cell in self._sample(stride, list(cells_in_reach(stride, target, arm))):
                        if cell not in seen and (blow := blow_from(stride, cell, target, arm)):
                            seen.add(cell)
                            yield arm, blow

    def _sample(self, stride: Stride, cells: list[Cell]) -> list[Cell]:
        """A long weapon works from most cells. Those furthest from the enemy stand for the rest."""
        if len(cells) <= self._breadth:
            return cells
        distance, places = self.view.board.grid.distance, [m.enemy.at for m in self.menaces]
        cells.sort(key=lambda c: (stride.provokes(c), -min(distance(c, p) for p in places), c))
        return cells[: self._breadth]

    def _exchange(self, arm: Arm, blow: Blow) -> tuple[float, Weakened]:
        """What the blow is worth, less what comes straight back."""
        attacker, target, strike = blow.aim.attacker, blow.target, blow.strike
        chance, damage = self._odds(strike)
        damage *= arm.repeats * arm.weapon.rays
        value = chance * self.worth(target, damage + effect_worth(arm.weapon, target))
        if not unanswered(self.view, attacker, target):
            losses = system_of(self.view.rules).attacks.losses_back(blow.scene, attacker, target)
            value -= self.worth(attacker, losses)
        lost = min(1, damage / (target.hp + target.extra_hp))
        # Troops hit more weakly for each one lost. Others hit as hard until they are down.
        return value, (target.id, 1 - (lost if self._troops else chance * (lost == 1)))

    def _odds(self, strike: Strike) -> tuple[float, float]:
        """The chance that it does harm, and how much it then does."""
        expected = partial(system_of(self.view.rules).attacks.expected_harm, self.view)
        damage = expected(replace(strike, chance=None, defence=None))
        return (expected(strike) / damage, damage) if damage else (0, 0)

    def _endings(self, planned: Plan, weakened: Weakened) -> Iterator[Option]:
        """The turn as it is, and with each of the best moves that may follow the attack."""
        after = planned.after
        there = after.by_id[self.unit.id]
        stay = -self._toll(planned) - self.danger(there, weakened)
        yield Option(stay, Intent(planned))
        if system_of(after.rules).turns.attacks_left(after, there):
            return
        gaits: tuple[Gait, ...] = ("step", "walk")
        for gait in gaits if self.danger(there, weakened) else ():
            stride = Stride(after, there, gait)
            cells = self._sample(stride, [c for c in stride.stops if not stride.provokes(c)])
            stands = [self._guarded(stride, cell) for cell in cells]
            safest = min(stands, key=lambda stand: self.danger(stand, weakened), default=None)
            if safest is None or self.danger(safest, weakened) >= self.danger(there, weakened):
                continue
            moves = (Move(gait, safest.at), *self._turn_to(stride, safest))
            if moved := self.mind.plan((*actions_of(planned), *moves)):
                yield Option(-self._toll(moved) - self.danger(safest, weakened), Intent(moved))

    def positions(self) -> Iterator[Option]:
        """The best turn without an attack: as near as is worth the danger."""
        mind, footwork = self.mind, self.mind.footwork
        way = mind.ways.nearest("move", mind.foes)
        if way is None or passage(mind, mind.foes):
            return
        progress = 0 if objectives.holding_out(self.view, self.unit) else _PROGRESS
        left = mind.ways.remaining(way, slack=STEP * footwork.farthest)
        strides = (*reversed(footwork.single), footwork.still)
        stops = {c: s for s in strides for c in s.stops if left(c) < FAR and not s.provokes(c)}
        cells = sorted(stops, key=lambda cell: (left(cell), stops[cell].stops[cell], cell))
        best: tuple[float, Unit] | None = None
        for cell in cells[:: 1 + len(cells) // (2 * _PLACES)]:
            value = -progress * self.blow * left(cell) / STEP
            if best and value <= best[0]:
                break
            stand = self._guarded(stops[cell], cell)
            if mind.shore.strands(stand):
                continue
            if (score := value - self.danger(stand)) > (best[0] if best else float("-inf")):
                best = score, stand
        if best is not None:
            score, stand = best
            actions = (*stops[stand.at].moves_to(stand.at), *self._turn_to(stops[stand.at], stand))
            planned = mind.plan(actions) if actions else None
            yield Option(score, Intent(planned, way.goal, idle=left(stand.at) >= way.cost))

    def _guarded(self, stride: Stride, cell: Cell) -> Unit:
        """The unit at a cell, facing the nearest enemy if it can still turn."""
        stand = stride.unit.changed(at=cell, facing=stride.facing_at(cell))
        if not self.view.options.facing or not (stride.turns_freely or stride.allows("face")):
            return stand
        nearest = min(self.mind.enemies[:_NEAREST], key=lambda e: gap(self.view, stand, e))
        return stand.changed(facing=facing_toward(self.view, stand, nearest))

    def _turn_to(self, stride: Stride, stand: Unit) -> list[Action]:
        turns = stride.gait == "walk" or stand.facing != stride.facing_at(stand.at)
        return [Face(stand.facing)] if self.view.options.facing and turns else []

    def _toll(self, planned: Plan) -> float:
        expected = system_of(self.view.rules).attacks.expected_damage
        return sum(self.worth(self.unit, expected(strike)) for strike in planned.provoked)

    def danger(self, stand: Unit, weakened: Weakened = (0, 1)) -> float:
        total = 0.0
        for menace in self.menaces:
            key = (menace.enemy.id, stand.at, stand.facing)
            share = weakened[1] if menace.enemy.id == weakened[0] else 1
            if not share:
                continue
            if key not in self._dangers:
                reckon = self._harm_to_nearest if self._frontal else self._harm_added
                self._dangers[key] = reckon(menace, stand.changed(riding=None))
            total += share * self._dangers[key]
        return total

    def _harm_added(self, menace: Menace, stand: Unit) -> float:
        """The enemy picks its best victim."""
        harm = self._harm(menace, stand)
        extra = max(0, harm - self._harm_elsewhere(menace)) if harm else 0
        return _CAUTION * (_SHARED * harm + (1 - _SHARED) * extra)

    def _harm_to_nearest(self, menace: Menace, stand: Unit) -> float:
        """The enemy strikes the nearest that it can, so the fit shield the hurt."""
        enemy = menace.enemy

        def nearness(unit: Unit) -> tuple[int, Cell]:
            return gap(self.view, enemy, unit), unit.at

        if enemy.id not in self._shields:
            harms = ((a, self._harm(menace, a)) for a in sorted(self.allies, key=nearness))
            self._shields[enemy.id] = next((pair for pair in harms if pair[1]), None)
        shield, harm = self._shields[enemy.id] or (None, 0)
        if shield is None or nearness(stand) < nearness(shield):
            harm = self._harm(menace, stand) or harm
        return harm

    def _harm_elsewhere(self, menace: Menace) -> float:
        if menace.enemy.id not in self._elsewhere:
            harms = (self._harm(menace, ally) for ally in self.allies)
            self._elsewhere[menace.enemy.id] = max(harms, default=0)
        return self._elsewhere[menace.enemy.id]

    def _harm(self, menace: Menace, victim: Unit) -> float:
        """The worth of an enemy's best blow, less what it would take back."""
        if not can_attack(self.view, menace.enemy, victim):
            return 0
        resolver, harms = system_of(self.view.rules).attacks, [0.0]
        for arm, blow in menace.blows(victim):
            attacker = blow.aim.attacker
            scene = self.view.with_units(attacker, victim)
            strike = resolver.assess(blow.aim._replace(battle=scene))
            chance, damage = self._odds(strike)
            harms.append(chance * self.worth(victim, damage * arm.repeats))
            if not unanswered(scene, attacker, victim):
                harms[-1] -= self.worth(attacker, resolver.losses_back(scene, attacker, victim))
        return max(harms)
