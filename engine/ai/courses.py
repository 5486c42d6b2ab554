"""The turns that are worth a forecast: one of each kind that the enemy would answer alike."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.actions import Maneuver, Minor
from engine.ai.arms import Arm
from engine.ai.distances import FAR, Remaining
from engine.ai.duels import Posture
from engine.ai.field import set_of, spots_in
from engine.ai.forecast import Forecast
from engine.ai.mind import Mind
from engine.ai.targets import attrition
from engine.movement.style import STEP

_FIRING_POSTS = 2
"""From how many of the nearest places to strike it looks for a way out afterwards."""

# What a forecast is too short or too rough to see, in its own measure. Found by self-play.
_PROGRESS = 0.025
"""For each cell less of its way, in a turn with no attack."""
_ALOOF, _CLOSE = 0.045, 0.025
"""For each cell from the nearest foe: a shooter's gain, and anyone else's loss."""
_STRAYING, _EFFORT = 0.008, 0.0001
"""For each cell from each ally, and for each half step."""
_FINISHING = 0.45
"""For the share of its life that the target has lost."""
_RASH, _DODGING, _LYING = 0.3, 0.2, 0.1
"""For drawing a free attack, for a dodge, and for lying down where it will need its whole walk."""


class Course(NamedTuple):
    """A move, then an attack or none, and a second move."""

    there: int
    end: int
    target: int | None = None
    swing: int = 0
    covered: bool = False
    safe_in: bool = True
    safe_out: bool = True
    posture: Posture = ""
    bias: float = 0


class Courses:
    def __init__(self, mind: Mind, now: Forecast) -> None:
        self.mind, self.now, self.sketch, self.field = mind, now, now.sketch, now.field
        self._foes, self._bodies, self._start = now.foes(0), now.bodies(0), now.at[0]
        walk, spots = mind.footwork.walk, self.field.spots
        self._costs = {spots[c]: cost for c, cost in sorted(walk.stops.items()) if c in spots}
        self._risky = set_of(spot for spot in self._costs if walk.provokes(self.field.cells[spot]))
        self._costs[self._start] = 0
        self._budget = walk.reach.allowance.budget or 0 if walk.reach else 0
        self._dares = now.dares(0, self._foes)
        self._shoots = self.sketch.fighters[0].swings[0].arm.ranged
        self._places: dict[int, tuple[tuple[int, ...], float]] = {}
        self._outlooks = [self._outlook(foe) for foe in self._foes]

    def _outlook(self, foe: int) -> tuple[int, int, int | None]:
        """Where a foe is, how near its nearest other victim is, and what it can walk up to."""
        field, spot, fighter = self.field, self.now.at[foe], self.sketch.fighters[foe]
        others = (field.apart(spot, self.now.at[ally]) for ally in self.sketch.sides[0][1:])
        shoots = any(swing.arm.ranged for swing in fighter.swings)
        near = None if shoots else field.grown(field.walks[spot, fighter.pace][1])
        return spot, min(others, default=field.stride), near

    def _place(self, spot: int) -> tuple[tuple[int, ...], float]:
        """How it looks to each foe to end a turn there, and the bias of doing so."""
        if spot not in self._places:
            apart, looks, nearest = self.field.apart, [], self.field.stride
            for at, other, near in self._outlooks:
                away = apart(at, spot)
                exposed = (
                    self.now.sight(at, spot, self._bodies)[0] if near is None else near >> spot & 1
                )
                looks.append(0 if away <= 1 else 2 - exposed + 2 * (away < other))
                nearest = min(nearest, away)
            straying = sum(apart(spot, self.now.at[ally]) for ally in self.sketch.sides[0][1:])
            bias = (_ALOOF if self._shoots else -_CLOSE) * nearest - _STRAYING * straying
            self._places[spot] = tuple(looks), bias
        return self._places[spot]

    def attacks(self, arms: dict[int, list[Arm]]) -> list[Course]:
        """With the arms that suit each target."""
        found = [
            course
            for which, swing in enumerate(self.sketch.fighters[0].swings)
            for target in arms
            if swing.arm in arms[target]
            for course in self._attacks(which, target)
        ]
        return found + self._lying(found)

    def _attacks(self, which: int, target: int) -> list[Course]:
        swing, at = self.sketch.fighters[0].swings[which], self.now.at[target]
        finishing = _FINISHING * float(attrition(self.sketch.fighters[target].unit))
        best: dict[tuple[object, ...], Course] = {}
        for rank, (flaws, cost, there, covered) in enumerate(sorted(self._posts(which, target))):
            safe = not self._risky >> there & 1
            ends = [(there, 0, True)]
            if safe and rank < _FIRING_POSTS:
                ends += self._ways_out(there, at if swing.reach == 1 else None)
            for end, further, safe_out in ends:
                looks, bias = self._place(end)
                bias += finishing - _EFFORT * (cost + further) - _RASH * (not (safe and safe_out))
                # Each side of a foe shuts other ways, so hand to hand every cell is its own kind.
                side = end if swing.reach == 1 and end == there else None
                kind = (flaws, safe_out, looks, side)
                if kind not in best or bias > best[kind].bias:
                    best[kind] = Course(
                        there, end, target, which, covered, safe, safe_out, "", bias
                    )
        return list(best.values())

    def _posts(self, which: int, target: int) -> Iterator[tuple[tuple[bool, ...], int, int, bool]]:
        """Where it can strike from, with what is wrong with each and what it costs to get there."""
        swing, at, now = self.sketch.fighters[0].swings[which], self.now.at[target], self.now
        footwork = self.mind.footwork
        walks, stays = footwork.walk.allows(swing.arm.deed), footwork.still.allows(swing.arm.deed)
        for spot, cost in self._costs.items():
            away, risky = self.field.apart(spot, at), bool(self._risky >> spot & 1)
            if away > swing.reach or (risky and not self._dares) or not (walks if cost else stays):
                continue
            seen, covered = now.sight(spot, at, self._bodies)
            if seen:
                flaws = (risky, now.harried(0, spot), away > swing.normal, covered)
                yield flaws, cost, spot, covered

    def _ways_out(self, there: int, struck: int | None) -> list[tuple[int, int, bool]]:
        """Where the rest of its walk can take it, at what cost, and whether without a blow."""
        now, left = self.now, self._budget - self._costs[there]
        costs, cells = self.field.walks[there, self.sketch.fighters[0].pace]
        cells &= ~(self._bodies | self.sketch.taken | 1 << there)
        safe = now.steps(self._foes, there, left // STEP, safe=True)
        cells &= now.steps(self._foes, there, left // STEP, safe=False) if self._dares else safe
        if struck is not None:  # It could as well have struck from there.
            cells &= ~self.field.beside[struck]
        return [(s, costs[s], bool(safe >> s & 1)) for s in spots_in(cells) if costs[s] <= left]

    def withdrawals(self) -> list[Course]:
        """With what is left of its walk, once its attacks are made."""
        best: dict[tuple[object, ...], Course] = {}
        for spot, cost in self._costs.items():
            safe = not self._risky >> spot & 1
            looks, bias = self._place(spot)
            bias -= _EFFORT * cost + _RASH * (not safe)
            kind = (looks, safe, spot if 0 in looks and not self._shoots else None)
            if (safe or self._dares) and (kind not in best or bias > best[kind].bias):
                best[kind] = Course(self._start, spot, safe_out=safe, bias=bias)
        return [*best.values(), *self._lying(list(best.values()))]

    def positions(self, left: Remaining | None) -> list[Course]:
        """With no attack. It may run, given what is `left` of its way, and else must dodge."""
        mind, spots = self.mind, self.field.spots
        dodges = mind.plan([Maneuver("dodge")]) is not None
        stops = {spot: cost for spot, cost in self._costs.items() if not self._risky >> spot & 1}
        walked = set(stops)
        if left is None and not dodges:
            return []
        for run in mind.footwork.single[1:] if left else ():
            ran = (c for c in sorted(run.stops) if c in spots and not run.provokes(c))
            stops = {spots[cell]: run.stops[cell] for cell in ran} | stops
        best: dict[tuple[object, ...], Course] = {}
        for spot, cost in stops.items():
            if (way := left(self.field.cells[spot]) if left else 0) == FAR:
                continue
            looks, bias = self._place(spot)
            bias -= _PROGRESS * way / STEP + _EFFORT * cost
            posture: Posture = "dodging" if dodges and spot in walked else ""
            bias -= _DODGING * bool(posture)
            if (looks, posture) not in best or bias > best[looks, posture].bias:
                best[looks, posture] = Course(self._start, spot, posture=posture, bias=bias)
        return list(best.values())

    def _lying(self, courses: list[Course]) -> list[Course]:
        """Where the rules make that a smaller mark for a shooter, with no foe beside it."""
        view, field = self.mind.view, self.field
        shot_at = any(near is None for _, _, near in self._outlooks)
        if not shot_at or "prone" not in view.rules.statuses:
            return []
        near = 0
        for spot, _, _ in self._outlooks:
            near |= field.beside[spot]
        clear = [course for course in courses if not near >> course.end & 1]
        if not clear or self.mind.plan([Minor("lie")]) is None:
            return []
        price = 0 if self._shoots else _LYING
        return [course._replace(posture="prone", bias=course.bias - price) for course in clear]
