"""A search of the legal turns for the best exchange.

Each turn is worth the harm that it does (`stakes`), less the harm that the enemies' next turns
would then do to its side (`peril`). So it strikes first, finishes what it has begun, covers its
back and shields the weak.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from msgspec.structs import replace

from engine.actions import Action, Face, Maneuver
from engine.ai import objectives
from engine.ai.arms import Arm, Blow, blow_from, cells_in_reach, futile
from engine.ai.attacking import actions_of, strike_with
from engine.ai.distances import FAR
from engine.ai.footwork import Stride
from engine.ai.foresight import Foresight
from engine.ai.mind import Intent, Mind
from engine.ai.passages import bursts_in, passage
from engine.ai.peril import Peril, Weakened
from engine.ai.sketch import suits
from engine.ai.stakes import NEAREST, Stakes, downs, life_of, odds_of
from engine.ai.targets import effect_worth, unanswered
from engine.board.cell import Cell
from engine.combat.arcs import facing_toward
from engine.guidance import legal
from engine.movement.style import STEP
from engine.planning import Plan
from engine.space import gap
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit
from engine.views import View

_BLOWS = 6
"""How many attacks, and places to make one from, are weighed in full."""
_PLACES = 24
_STEPS = 2
"""After an attack, how many steps are tried with a walk to follow."""
_PROGRESS = 0.03
"""What a cell nearer the enemy is worth, in usual blows."""


class Option(NamedTuple):
    score: float
    intent: Intent


def search(mind: Mind) -> Intent | None:
    if not mind.foes or not mind.arms:
        return None
    if suits(mind):
        return Foresight(mind).choice()
    best = max(options(mind), key=lambda option: option.score, default=None)
    return best.intent if best else None


def withdrawal(mind: Mind) -> Intent | None:
    """The rest of a turn whose attacks are made."""
    wanted = mind.foes and mind.arms and suits(mind) and "lie" not in mind.deeds
    return Foresight(mind).withdrawal() if wanted else None


def options(mind: Mind) -> list[Option]:
    reckoning = Reckoning(mind)
    attacks = list(reckoning.attacks())
    if mind.impatient:
        return attacks
    if attacks and not mind.view.rules.counts_troops:
        return [*attacks, *reckoning.dodging()]
    return [*attacks, *reckoning.positions()]


class Reckoning:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.view, self.unit = mind, mind.view, mind.unit
        self.stakes = Stakes(mind)
        self.peril = Peril(mind, self.stakes)
        self._troops = self.view.rules.counts_troops
        self._breadth = _BLOWS * (1 if self._troops or self.view.options.facing else 2)
        # Each place takes longer to judge in a crowd, or with a big body to measure from.
        big = any(unit.width > 1 for unit in (self.unit, *mind.enemies[:NEAREST]))
        if big or len(mind.enemies) > NEAREST:
            self._breadth //= 2

    def attacks(self) -> Iterator[Option]:
        blows = ((arm, blow) for arm, blow in self._blows() if not futile(blow.aim))
        exchanges = [(self._exchange(arm, blow), blow) for arm, blow in blows]
        exchanges.sort(key=lambda pair: -pair[0][0])
        best, relief = float("-inf"), 0.0
        for (value, weakened), blow in exchanges[: self._breadth]:
            if value + relief <= best:
                return
            if planned := strike_with(self.mind, blow):
                for ending in self._endings(planned, weakened):
                    score = value + ending.score
                    best, relief = max(best, score), max(relief, ending.score)
                    yield Option(score, ending.intent._replace(goal=blow.target))

    def _blows(self) -> Iterator[tuple[Arm, Blow]]:
        mind, footwork = self.mind, self.mind.footwork
        for target in mind.foes[:NEAREST]:
            for arm in mind.arms:
                if gap(self.view, self.unit, target) > arm.reach + footwork.farthest:
                    continue
                seen: set[Cell] = set()
                for stride in footwork.strides(target.at, deed_rule(self.view, arm.deed).ap):
                    for cell in self._sample(stride, list(cells_in_reach(stride, target, arm))):
                        if cell not in seen and (blow := blow_from(stride, cell, target, arm)):
                            seen.add(cell)
                            yield arm, blow

    def _sample(self, stride: Stride, cells: list[Cell], most: int | None = None) -> list[Cell]:
        """A long weapon works from most cells. Those furthest from the enemy stand for the rest."""
        most = self._breadth if most is None else most
        if len(cells) <= most:
            return cells
        distance, places = self.view.board.grid.distance, [m.enemy.at for m in self.peril.menaces]
        cells.sort(key=lambda c: (stride.provokes(c), -min(distance(c, p) for p in places), c))
        return cells[:most]

    def _exchange(self, arm: Arm, blow: Blow) -> tuple[float, Weakened]:
        """What the blow is worth, less what comes straight back."""
        attacker, target, strike = blow.aim.attacker, blow.target, blow.strike
        chance, damage = odds_of(self.view, strike)
        blows = arm.repeats * arm.weapon.rays
        outcomes, effect = _outcomes(chance, damage, blows), effect_worth(arm.weapon, target)
        value = sum(odds * self.stakes.worth(target, dealt + effect) for odds, dealt in outcomes)
        if not unanswered(self.view, attacker, target):
            losses = system_of(self.view.rules).attacks.losses_back(blow.scene, attacker, target)
            value -= self.stakes.worth(attacker, losses)
        # Troops hit more weakly for each one lost. Others hit as hard until they are down.
        felled = sum(odds * downs(target, dealt) for odds, dealt in outcomes)
        lost = min(1, damage * blows / life_of(target)) if self._troops else felled
        return value, (target.id, 1 - lost)

    def _endings(self, planned: Plan, weakened: Weakened) -> Iterator[Option]:
        """The turn as it is, and with each of the best moves that may follow the attack."""
        after = planned.after
        there = after.by_id[self.unit.id]
        least = self.peril.at(there, weakened)
        yield Option(-self._toll(planned) - least, Intent(planned))
        if system_of(after.rules).turns.attacks_left(after, there) or not least:
            return
        for stride in self._withdrawals(after, there):
            cells = self._sample(stride, [c for c in stride.stops if not stride.provokes(c)])
            stands = [self._guarded(stride, cell) for cell in cells]
            safest = min(stands, key=lambda stand: self.peril.at(stand, weakened), default=None)
            if safest is None or (peril := self.peril.at(safest, weakened)) >= least:
                continue
            moves = (*stride.moves_to(safest.at), *self._turn_to(stride, safest))
            if moved := self.mind.plan((*actions_of(planned), *moves)):
                least = peril
                yield Option(-self._toll(moved) - peril, Intent(moved))

    def _withdrawals(self, after: View, there: Unit) -> Iterator[Stride]:
        """A step, a walk, and a step out of contact with a walk from there."""
        step = Stride(after, there, "step")
        yield step
        yield Stride(after, there, "walk")
        for cell in self._sample(step, list(step.stops), _STEPS):
            if stepped := legal(after, there, moves := step.moves_to(cell)):
                yield Stride(stepped.after, stepped.after.by_id[there.id], "walk", moves)

    def dodging(self) -> Iterator[Option]:
        """Where it would draw enough blows, to spoil them is worth more than its own."""
        if planned := self.mind.plan([Maneuver("dodge")]):
            stand = self.unit.changed(stance=replace(self.unit.stance, dodging=True))
            yield Option(-self.peril.at(stand), Intent(planned, idle=True))

    def positions(self) -> Iterator[Option]:
        """The best turn without an attack: as near as is worth the danger."""
        mind, footwork = self.mind, self.mind.footwork
        way = mind.ways.nearest("move", mind.foes)
        through = passage(mind, mind.foes)
        if through and bursts_in(mind, through):
            yield Option(-self.peril.at(self.unit), Intent(idle=True))
        if way is None or through:
            return
        progress = 0 if objectives.holding_out(self.view, self.unit) else _PROGRESS
        left = mind.ways.remaining(way, slack=STEP * footwork.farthest)
        strides = (*reversed(footwork.single), footwork.still)
        stops = {c: s for s in strides for c in s.stops if left(c) < FAR and not s.provokes(c)}
        cells = sorted(stops, key=lambda cell: (left(cell), stops[cell].stops[cell], cell))
        best: tuple[float, Unit] | None = None
        for cell in cells[:: 1 + len(cells) // (2 * _PLACES)]:
            value = -progress * self.stakes.blow * left(cell) / STEP
            if best and value <= best[0]:
                break
            stand = self._guarded(stops[cell], cell)
            if mind.shore.strands(stand):
                continue
            if (score := value - self.peril.at(stand)) > (best[0] if best else float("-inf")):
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
        nearest = min(self.mind.enemies[:NEAREST], key=lambda e: gap(self.view, stand, e))
        return stand.changed(facing=facing_toward(self.view, stand, nearest))

    def _turn_to(self, stride: Stride, stand: Unit) -> list[Action]:
        turns = stride.gait == "walk" or stand.facing != stride.facing_at(stand.at)
        return [Face(stand.facing)] if self.view.options.facing and turns else []

    def _toll(self, planned: Plan) -> float:
        expected = system_of(self.view.rules).attacks.expected_damage
        return sum(self.stakes.worth(self.unit, expected(strike)) for strike in planned.provoked)


def _outcomes(chance: float, damage: float, blows: float) -> list[tuple[float, float]]:
    """For each number of hits but none, its odds and its damage."""
    rolls = max(1, round(blows))
    each = damage * blows / rolls
    return [
        (comb(rolls, hits) * chance**hits * (1 - chance) ** (rolls - hits), each * hits)
        for hits in range(1, rolls + 1)
    ]
