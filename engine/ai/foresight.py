"""The tactician's choice in a fight on foot: the turn with the best forecast."""

from collections.abc import Iterator

from engine.actions import Action, Delay, Maneuver, Minor, Move
from engine.ai import objectives
from engine.ai.arms import Arm, blow_from, futile
from engine.ai.attacking import actions_of, by_merit, strike_with
from engine.ai.courses import Course, Courses
from engine.ai.footwork import farthest
from engine.ai.forecast import Forecast, Taste
from engine.ai.mind import Intent, Mind
from engine.ai.passages import bursts_in, passage
from engine.ai.sketch import Sketch
from engine.ai.stakes import life_of
from engine.ai.targets import effect_worth
from engine.movement.style import STEP
from engine.planning import Plan
from engine.space import gap
from engine.systems.registry import system_of
from engine.turns.order import upcoming
from engine.unit import Unit

_TASTES: tuple[Taste, ...] = ("nearest", "softest")
"""Nobody knows which the enemy has."""
_TURNS = 260
"""How many fighters' turns are forecast in the first pass, which bounds the time."""
_FINALISTS = 5
"""How many courses are followed for a second round."""
_CROWDED = 0.4
"""The share of both that is spent in a crowd, of which the sketch shows only a part."""
_PLANNED = 12
"""How many of the best may turn out to be illegal before it gives up."""


class Foresight:
    def __init__(self, mind: Mind) -> None:
        self.mind = mind
        chosen = {foe.id: self._arms_for(foe) for foe in mind.foes[:4]}
        arms = [arm for arm in mind.arms if any(arm in each for each in chosen.values())]
        self.sketch = sketch = Sketch(mind, arms or mind.arms[:1])
        self.now = Forecast(sketch)
        self.courses = Courses(mind, self.now)
        units = {n: sketch.fighters[n].unit for n in sketch.sides[1]}
        self._arms = {n: chosen[unit.id] for n, unit in units.items() if unit.id in chosen}
        self.left = system_of(mind.view.rules).turns.attacks_left(mind.view, mind.unit)
        """Of an action of several attacks that it has begun."""

    def _arms_for(self, foe: Unit) -> list[Arm]:
        """Its best at a range, hand to hand, and to throw."""
        usable = [arm for arm in self.mind.arms if self.mind.footwork.still.allows(arm.deed)]
        ranked = by_merit(self.mind, foe, usable)
        return list({(arm.ranged, arm.thrown): arm for arm in reversed(ranked)}.values())

    def choice(self) -> Intent | None:
        mind = self.mind
        if attacks := self.courses.attacks(self._arms):
            # To dodge only buys time, which is worth nothing with no ally to use it.
            must = mind.impatient or mind.acted or len(self.sketch.sides[0]) == 1
            waits = [] if must else self.courses.positions(None)
            if intent := self._best([*attacks, *waits]):
                return intent
        if mind.acted:
            return None
        return self._delay() or (None if mind.impatient else self._position())

    def withdrawal(self) -> Intent | None:
        return self._best(self.courses.withdrawals())

    def _best(self, courses: list[Course]) -> Intent | None:
        return next(filter(None, map(self._intent, self.ranked(courses)[:_PLANNED])), None)

    def ranked(self, courses: list[Course]) -> list[Course]:
        """By a round's forecast, and the best of those by a second round too."""
        one, two = self.rounds()
        share = _CROWDED if len(self.mind.enemies) > len(self.sketch.sides[1]) else 1
        most = int(share * _TURNS) // len(_TASTES) // max(1, len(one))
        final = int(share * _FINALISTS)
        if len(courses) > most:
            courses = self._likeliest(courses)[:most]
        if len(courses) < 2:
            return courses
        tried = []
        for course in courses:
            after = self.taken(course)
            futures = [after, after.fork()]
            tried.append((course.bias + _lead(futures, one), course, futures))
        tried.sort(key=lambda each: -each[0])
        finalists = [
            (score + course.bias + _lead(futures, two), course)
            for score, course, futures in tried[:final]
        ]
        finalists.sort(key=lambda each: -each[0])
        return [course for _, course in finalists] + [each[1] for each in tried[final:]]

    def _likeliest(self, courses: list[Course]) -> list[Course]:
        """By their own blows alone, which many of them share."""
        leads: dict[tuple[object, ...], float] = {}

        def promise(course: Course) -> float:
            harried = self.now.harried(0, course.there)
            blows = (course.target, course.swing, course.covered, harried, course.safe_in)
            if (key := (*blows, course.safe_out)) not in leads:
                leads[key] = self.taken(course).lead()
            return course.bias + leads[key]

        return sorted(courses, key=promise, reverse=True)

    def rounds(self) -> tuple[list[int], list[int]]:
        """The turns until its own next one, and from that until the one after."""
        turns = self.sketch.turns()
        first = turns.index(0)
        return turns[:first], turns[first : turns.index(0, first + 1)]

    def taken(self, course: Course, before: Forecast | None = None) -> Forecast:
        after = (before or self.now).fork()
        after.move(0, course.there, safe=course.safe_in)
        if course.target is not None:
            swing, target = self.sketch.fighters[0].swings[course.swing], course.target
            after.strike(0, course.swing, target, self.left or swing.blows, covered=course.covered)
            after.life[target] -= effect_worth(swing.arm.weapon, self.sketch.fighters[target].unit)
        after.move(0, course.end, safe=course.safe_out)
        after.posture[0] = course.posture
        return after

    def _intent(self, course: Course) -> Intent | None:
        if course.target is None:
            return self._move(course)
        mind, there = self.mind, self.sketch.field.cells[course.there]
        target, arm = (
            self.sketch.fighters[course.target].unit,
            self.sketch.fighters[0].swings[course.swing].arm,
        )
        stride = mind.footwork.still if there == mind.unit.at else mind.footwork.walk
        blow = blow_from(stride, there, target, arm)
        planned = strike_with(mind, blow) if blow and not futile(blow.aim) else None
        if planned and _may_down(planned, target):
            return Intent(planned, target, unfinished=True)
        planned = planned and self._withdrawn(planned, course)
        return Intent(planned, target) if planned else None

    def _withdrawn(self, planned: Plan, course: Course) -> Plan | None:
        """With attacks still to make, the rest is chosen once this one is rolled."""
        after, rest = planned.after, list(self._ending(course))
        turns = system_of(after.rules).turns
        if not rest or turns.attacks_left(after, after.by_id[planned.unit]):
            return planned
        whole = self.mind.plan((*actions_of(planned), *rest))
        unforeseen = whole and course.safe_out and len(whole.provoked) > len(planned.provoked)
        return None if unforeseen else whole

    def _ending(self, course: Course) -> Iterator[Action]:
        if course.end != course.there:
            yield Move("walk", self.sketch.field.cells[course.end])
        yield from _posing(course)

    def _move(self, course: Course) -> Intent | None:
        mind, cell = self.mind, self.sketch.field.cells[course.end]
        stride = next(s for s in (mind.footwork.still, *mind.footwork.single) if cell in s.stops)
        actions = (*stride.moves_to(cell), *_posing(course))
        planned = mind.plan(actions) if actions else None
        return Intent(planned, idle=True) if planned or not actions else None

    def _delay(self) -> Intent | None:
        """With nobody in reach it lets the enemy come first, and so gains a blow in this round."""
        mind, view = self.mind, self.mind.view
        if mind.unit.hidden or mind.deeds:
            return None
        reach = max(arm.reach for arm in mind.arms) + self.sketch.fighters[0].pace
        foes = (self.sketch.fighters[foe] for foe in self.sketch.sides[1])
        comers = {foe.unit.id for foe in foes if foe.swings and not foe.swings[0].arm.ranged}
        for other in reversed([unit for unit in upcoming(view) if not unit.hidden][:-1]):
            near = gap(view, mind.unit, other) <= reach + farthest(view, other)
            if other.id in comers and near and (planned := mind.plan([Delay(other.id)])):
                return Intent(planned, other)
        return None

    def _position(self) -> Intent | None:
        """The best turn without an attack: as near as is worth the danger."""
        mind = self.mind
        if through := passage(mind, mind.foes):
            return Intent(idle=True) if bursts_in(mind, through) else None
        if (way := mind.ways.nearest("move", mind.foes)) is None:
            return None
        left = mind.ways.remaining(way, slack=STEP * mind.footwork.farthest)
        holds_out = objectives.holding_out(mind.view, mind.unit)
        intent = self._best(self.courses.positions((lambda cell: 0) if holds_out else left))
        there = intent.plan.after.by_id[mind.unit.id] if intent and intent.plan else mind.unit
        return intent and intent._replace(goal=way.goal, idle=left(there.at) >= way.cost)


def _posing(course: Course) -> Iterator[Action]:
    if course.posture:
        yield Maneuver("dodge") if course.posture == "dodging" else Minor("lie")


def _may_down(planned: Plan, target: Unit) -> bool:
    """Where to go afterwards is then better chosen once the dice are rolled."""
    worst = system_of(planned.after.rules).attacks.worst_damage
    return sum(map(worst, planned.strikes)) >= life_of(target)


def _lead(futures: list[Forecast], turns: list[int]) -> float:
    for future, taste in zip(futures, _TASTES, strict=True):
        future.play(turns, taste)
    return sum(future.lead() for future in futures) / len(futures)
