"""A sketch played forward without dice.

Each blow takes off its mean and adds its variance, which gives the chance that its target still
stands. A fighter's own blows count by that chance.
"""

from collections.abc import Iterable
from copy import copy
from math import exp, log1p, sqrt, tanh
from statistics import fmean
from typing import Literal, Self

from engine.ai.duels import Posture, posture_of
from engine.ai.field import spots_in
from engine.ai.sketch import NEW_ROUND, Sketch
from engine.ai.stakes import life_of

Taste = Literal["nearest", "softest", "dearest"]
"""Whom a fighter strikes: the dearest is the one whose power is taken away for least."""

_GONE = 0.35
"""Below this chance of standing, it is taken off the field."""
_LUCK = 0.09
"""The variance of damage dice, against the square of their mean."""
_LOGISTIC = 1.7
"""Fits the logistic curve to the normal one."""
_SPREAD = 0.2
"""How far its own side can expect to choose who takes the blows."""
_HARRIED = 0.6
"""For how much of the fight a shooter is taken to keep the enemy that is beside it."""
_FREE_BLOWS_BORNE = 1.8
"""It draws a free attack only with life for this many."""
_SHUFFLE = 4
"""Steps that take it anywhere round an enemy."""


class Forecast:
    def __init__(self, sketch: Sketch) -> None:
        units, self.sketch, self.field = [f.unit for f in sketch.fighters], sketch, sketch.field
        self.at = [self.field.spots[unit.at] for unit in units]
        self.life = [float(life_of(unit)) for unit in units]
        self.variance = [0.0] * len(units)
        self.stands = [1.0] * len(units)
        self.posture: list[Posture] = list(map(posture_of, units))
        self.ready = [
            bool(f.free) and f.unit.id not in sketch.view.reacted for f in sketch.fighters
        ]
        """It can still make a free attack."""
        self._scale = sum(map(sqrt, self._strengths())) * fmean(sketch.power)
        """Makes a lead the same whatever the size of the dice."""

    def fork(self) -> Self:
        other = copy(self)
        other.at, other.life, other.variance = self.at[:], self.life[:], self.variance[:]
        other.stands, other.posture, other.ready = self.stands[:], self.posture[:], self.ready[:]
        return other

    def foes(self, who: int) -> list[int]:
        stands = self.stands
        return [foe for foe in self.sketch.rivals[who] if stands[foe] >= _GONE]

    def bodies(self, who: int) -> int:
        """Where the others stand."""
        cells, stands = self.sketch.bystanders, self.stands
        for other, spot in enumerate(self.at):
            if other != who and stands[other] >= _GONE:
                cells |= 1 << spot
        return cells

    def steps(self, foes: list[int], start: int, pace: int, *, safe: bool) -> int:
        """Where it can get round its foes and, if `safe`, without leaving the side of one."""
        field, passable, watched, held = self.field, self.field.open, 0, -1
        for foe in foes:
            passable &= ~(1 << self.at[foe])
            if safe and self.ready[foe]:
                watched |= (zone := field.beside[self.at[foe]])
                if zone >> start & 1:
                    held &= zone
        if held != -1:
            return field.flood(start, min(pace, _SHUFFLE), passable & held)
        return field.flood(start, pace, passable, watched)

    def sight(self, start: int, target: int, bodies: int) -> tuple[bool, bool]:
        """Whether there is a line, and whether it gives cover."""
        lines, cover = self.field.lines[start, target], self.sketch.cover
        screens = bodies | self.field.low if cover else bodies
        for line in lines:
            if not line & screens:
                return True, False
        return cover and bool(lines), cover

    def move(self, who: int, to: int, *, safe: bool) -> None:
        if not safe:
            start, apart = self.at[who], self.field.apart
            ready = [foe for foe in self.foes(who) if self.ready[foe]]
            left = [foe for foe in ready if apart(to, self.at[foe]) > 1]
            # With nobody beside it at the start, it has brushed past one on the way.
            passed = sorted(left, key=lambda f: apart(start, self.at[f]) + apart(to, self.at[f]))
            for foe in [f for f in left if apart(start, self.at[f]) <= 1] or passed[:1]:
                self.ready[foe] = False
                self.hurt(foe, who, 1, *self._free_odds(foe, who))
        self.at[who] = to

    def _free_odds(self, foe: int, who: int) -> tuple[float, float]:
        return self.sketch.odds[foe, -1, who, 1, False, False, ""]

    def dares(self, who: int, foes: list[int]) -> bool:
        blows = (self._free_odds(foe, who)[1] for foe in foes if self.ready[foe])
        return self.life[who] > _FREE_BLOWS_BORNE * max(blows, default=0)

    def harried(self, who: int, spot: int) -> bool:
        if self.sketch.hampered[who] == 1:
            return False
        zone = self.field.beside[spot]
        return any(zone >> self.at[foe] & 1 for foe in self.foes(who))

    def strike(self, who: int, which: int, target: int, blows: float, *, covered: bool) -> None:
        swing, spot = self.sketch.fighters[who].swings[which], self.at[who]
        apart = self.field.apart(spot, self.at[target])
        band = swing.normal + 1 if apart > swing.normal else min(2, apart)
        harried, posture = self.harried(who, spot), self.posture[target]
        odds = self.sketch.odds[who, which, target, band, harried, covered, posture]
        self.hurt(who, target, blows, *odds)

    def hurt(self, by: int, who: int, blows: float, chance: float, damage: float) -> None:
        if chance := chance * self.stands[by]:
            life = self.life[who] = self.life[who] - blows * chance * damage
            self.variance[who] += blows * damage * damage * chance * (1 + _LUCK - min(1, chance))
            self.stands[who] = (
                1 + tanh(_LOGISTIC / 2 * (life - 0.5) / self.variance[who] ** 0.5)
            ) / 2

    def play(self, turns: Iterable[int], taste: Taste) -> None:
        """The enemy has this taste."""
        sketch, ours = self.sketch, self.sketch.sides[0]
        for who in turns:
            if who == NEW_ROUND:
                if sketch.reacts_by_round:
                    self.ready = [bool(fighter.free) for fighter in sketch.fighters]
            elif self.stands[who] >= _GONE:
                self._turn(who, "dearest" if who in ours else taste)

    def _turn(self, who: int, taste: Taste) -> None:
        fighter, start, foes = self.sketch.fighters[who], self.at[who], self._ranked(who, taste)
        pace = fighter.pace // 2 if self.posture[who] == "prone" else fighter.pace
        self.posture[who] = ""
        if not self.sketch.reacts_by_round:
            self.ready[who] = bool(fighter.free)
        if not foes or not fighter.swings:
            return
        bodies = self.bodies(who)
        room = ~(bodies | self.sketch.taken) | 1 << start
        safe, risky = self.steps(foes, start, pace, safe=True) & room, None
        # One that strikes the nearest will draw a blow to do so. Others, only to strike at all.
        for choices in ([foe] for foe in foes) if taste == "nearest" else [foes]:
            if self._attack(who, choices, pace, safe, bodies, safe=True):
                return
            if risky is None:
                dares = self.dares(who, foes)
                risky = self.steps(foes, start, pace, safe=False) & room & ~safe if dares else 0
            if risky and self._attack(who, choices, pace, risky, bodies, safe=False):
                return
        self._close_in(who, foes[0], self.steps(foes, start, pace + fighter.pace, safe=True) & room)

    def _ranked(self, who: int, taste: Taste) -> list[int]:
        foes, sketch, at, life = self.foes(who), self.sketch, self.at, self.life
        if len(foes) < 2:
            return foes
        if taste == "nearest":
            apart, start = self.field.apart, at[who]
            foes.sort(key=lambda foe: (apart(start, at[foe]), at[foe]))
        elif taste == "softest":
            foes.sort(key=lambda foe: life[foe] * sketch.hardness[foe])
        else:
            foes.sort(key=self._price)
        return foes

    def _price(self, who: int) -> float:
        sketch = self.sketch
        life = max(0, self.life[who]) / self.stands[who] + sketch.spare[who]
        return life * sketch.hardness[who] / sketch.power[who]

    def _attack(
        self, who: int, foes: list[int], pace: int, cells: int, bodies: int, *, safe: bool
    ) -> bool:
        field, start = self.field, self.at[who]
        for foe in foes:
            target = self.at[foe]
            for which, swing in enumerate(self.sketch.fighters[who].swings):
                if swing.reach == 1 and not cells & field.beside[target]:
                    continue
                for spot in field.stands[start, pace, target, swing.normal]:
                    if cells >> spot & 1 and (line := self.sight(spot, target, bodies))[0]:
                        self.move(who, spot, safe=safe)
                        self.strike(who, which, foe, swing.blows, covered=line[1])
                        return True
        return False

    def _close_in(self, who: int, foe: int, cells: int) -> None:
        near, start = 1 << self.at[foe], self.at[who]
        for _ in range(self.field.stride):
            near = self.field.grown(near) & self.field.open
            if near & cells:
                self.at[who] = min(spots_in(near & cells), key=lambda s: self.field.apart(s, start))
                return

    def lead(self) -> float:
        """Its side's over the other's. An even exchange leaves it as it is, whoever is ahead."""
        ours, theirs = self._strengths()
        return (ours - theirs) / self._scale

    def _strengths(self) -> tuple[float, float]:
        ours, theirs = self.sketch.sides
        return self._strength(ours, _SPREAD), self._strength(theirs, 0)

    def _strength(self, side: list[int], spread: float) -> float:
        """The damage that a side deals while it is cut down in the best order."""
        sketch, total = self.sketch, 0.0
        counted: list[tuple[float, float]] = []
        for who in side:
            life, stands = self.life[who], self.stands[who]
            if scale := sqrt(self.variance[who]) / _LOGISTIC:
                life = max(0, life) + scale * log1p(exp(-abs(life) / scale))
            time = (life + sketch.spare[who] * stands) * sketch.hardness[who]
            power = sketch.power[who]
            if self.harried(who, self.at[who]):
                power *= 1 - _HARRIED * (1 - sketch.hampered[who])
            total += time * power * min(1, stands / _GONE)
            power *= stands
            for other_time, other_power in counted:
                first, last = time * other_power, other_time * power
                total += min(first, last) + spread * abs(first - last)
            counted.append((time, power))
        return total
