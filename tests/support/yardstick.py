"""A far deeper search than the tactician's, to measure it by where dice are rolled.

It is told the enemy's trait, and forecasts every course that the tactician can think of. The best
are then played out many times on the sketch, with dice. Those are not the battle's, and every
course meets the same ones.
"""

import random
from functools import partial
from itertools import cycle
from unittest.mock import patch

from engine.ai import tactician
from engine.ai.forecast import Forecast
from engine.ai.foresight import Foresight
from engine.ai.playing import play_turn

_FINALISTS = 8
_ROUNDS, _ROLLS = 3, 20
_TASTES = {"charge": "nearest", "focus": "softest"}


def yardstick(playouts):
    """Plays a turn as `play_turn` does, with the deeper search in place of the tactician's."""

    def player(play, unit, playbook):
        with patch.object(tactician, "Foresight", partial(_DeepSight, playouts=playouts)):
            play_turn(play, unit, playbook)

    return player


class _Playout(Forecast):
    """Each fighter reads its rolls from a list of its own."""

    def with_rolls(self, rolls):
        other = self.fork()
        other.rolls = list(map(cycle, rolls))
        return other

    def hurt(self, by, who, blows, chance, damage):
        for _ in range(round(blows)):
            to_hit, size = next(self.rolls[by]), 0.5 + next(self.rolls[by])
            self.life[who] -= (to_hit < chance) * size * damage
        self.stands[who] = float(self.life[who] > 0.5)


class _DeepSight(Foresight):
    def __init__(self, mind, playouts):
        super().__init__(mind)
        self._start, self._taste = _Playout(self.sketch), _TASTES[mind.foes[0].trait]
        chance = random.Random(str(self.now.life))
        self._rolls = [
            [[chance.random() for _ in range(_ROLLS)] for _ in self.sketch.fighters]
            for _ in range(playouts)
        ]
        self._first, self._later = self.rounds()

    def ranked(self, courses):
        if len(courses) < 2:
            return courses
        courses = sorted(courses, key=self._forecast, reverse=True)
        return sorted(courses[:_FINALISTS], key=self._outlook, reverse=True) + courses[_FINALISTS:]

    def _forecast(self, course):
        future = self.taken(course)
        future.play(self._first, self._taste)
        return course.bias + future.lead()

    def _outlook(self, course):
        """The mean lead at the end of each round."""
        total = 0
        for rolls in self._rolls:
            future = self.taken(course, self._start.with_rolls(rolls))
            for turns in (self._first, *[self._later] * (_ROUNDS - 1)):
                future.play(turns, self._taste)
                total += future.lead()
        return course.bias + total / (len(self._rolls) * _ROUNDS)
