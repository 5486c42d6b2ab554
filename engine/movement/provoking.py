"""Which steps draw a blow, and of equally cheap ways the one that draws fewest."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.movement.ground import Ground
from engine.movement.search import Search
from engine.unit import UnitId

_TRAILS = 30_000
_RIVALS = 32
"""The most trails kept in all, and through one state.

The choice is a set cover, so it needs a bound. Only a gauntlet of many enemies, with a choice at
each, meets it, and the cost of the way chosen is the least in any case.
"""


class Watch:
    """The enemies who strike a mover that leaves their reach. A set of them is a bit each."""

    def __init__(
        self, reaches: dict[UnitId, set[int]], sees: Callable[[UnitId, int], bool]
    ) -> None:
        self._enemies, self._sees = list(reaches), sees
        self._seen: dict[tuple[int, int], bool] = {}
        self.watched: dict[int, int] = {}
        for place, cells in enumerate(reaches.values()):
            for cell in cells:
                self.watched[cell] = self.watched.get(cell, 0) | 1 << place

    def provoked(self, state: int, to: int) -> int:
        left = self.watched.get(state >> 1, 0) & ~self.watched.get(to >> 1, 0)
        return sum(bit for bit in _bits(left) if self._in_sight(bit, state >> 1)) if left else 0

    def along(self, states: Sequence[int]) -> dict[UnitId, int]:
        """Each enemy that strikes, with the place at which the mover first leaves it."""
        places: dict[UnitId, int] = {}
        for place, step in enumerate(pairwise(states) if self.watched else ()):
            for bit in _bits(self.provoked(*step)):
                places.setdefault(self._enemies[bit.bit_length() - 1], place)
        return places

    def _in_sight(self, bit: int, cell: int) -> bool:
        if (bit, cell) not in self._seen:
            self._seen[bit, cell] = self._sees(self._enemies[bit.bit_length() - 1], cell)
        return self._seen[bit, cell]


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield bits & -bits
        bits &= bits - 1


def safe_cells(search: Search, watch: Watch) -> set[int]:
    """The cells with a cheapest way that provokes nobody."""
    safe, watched = set(search.starts), watch.watched
    for state in search.costs:
        if state in safe:
            onward = search.onward(state)
            if state >> 1 in watched:
                onward = [to for to in onward if to not in safe and not watch.provoked(state, to)]
            safe.update(onward)
    least = search.cell_costs()
    return {state >> 1 for state in safe if search.costs[state] == least[state >> 1]}


class _Trail(NamedTuple):
    leg: int
    state: int
    provoked: int
    before: "_Trail | None"


def safest_way(
    legs: Sequence[Search], ends: Collection[int], watch: Watch, ground: Ground
) -> list[int]:
    """The states of a cheapest way, through each leg in turn, to any of the last leg's `ends`."""
    plain = [min(ends)]
    for leg in reversed(legs):
        plain[:1] = leg.path_to(plain[0])
    if to_beat := len(watch.along(plain)):
        for trail in _trails(_ways_to(ends, legs, ground), legs[0].starts, watch, to_beat):
            if trail.state in ends and trail.leg == len(legs) - 1:
                return _states(trail)
    return plain


Ways = list[dict[int, list[tuple[int, int]]]]
"""For each leg, the states on any cheapest way to the end, with each next leg and state."""


def _ways_to(ends: Collection[int], legs: Sequence[Search], ground: Ground) -> Ways:
    ways: Ways = [{} for _ in legs]
    ways[-1] = {end: [] for end in ends}
    brinks = ground.relief.brinks
    for leg, search in reversed(list(enumerate(legs))):
        found, beside = ways[leg], set[int]()
        for state in reversed(search.costs):
            # Only a leap reaches a state that was found from further off than the next cell.
            may_lead = state >> 1 in beside or state >> 1 in brinks
            if may_lead and (onward := [(leg, to) for to in search.onward(state) if to in found]):
                found.setdefault(state, []).extend(onward)
            if state in found:
                beside |= ground.near(ground.cells[state >> 1], 1)
        for state, cost in search.starts.items() if leg else ():
            if state in found and search.costs[state] == cost:
                ways[leg - 1][state] = [(leg, state)]
    return ways


def _trails(ways: Ways, starts: Iterable[int], watch: Watch, to_beat: int) -> Iterator[_Trail]:
    """Cheapest ways that provoke fewer than `to_beat`, the fewest first."""
    rivals = min(_RIVALS, max(1, _TRAILS // sum(map(len, ways))))
    kept: list[defaultdict[int, list[int]]] = [defaultdict(list) for _ in ways]
    queues: list[list[_Trail]] = [[] for _ in range(to_beat)]
    queues[0] += [_Trail(0, state, 0, None) for state in starts]
    for queue in queues:
        for trail in queue:  # It grows as it is read.
            others = kept[trail.leg][trail.state]
            if len(others) >= rivals or _beaten(trail.provoked, others):
                continue
            others.append(trail.provoked)
            yield trail
            for leg, to in ways[trail.leg][trail.state]:
                provoked = trail.provoked | watch.provoked(trail.state, to)
                if provoked.bit_count() < to_beat:
                    queues[provoked.bit_count()].append(_Trail(leg, to, provoked, trail))


def _beaten(provoked: int, others: list[int]) -> bool:
    return any(other | provoked == provoked for other in others)


def _states(last: _Trail) -> list[int]:
    states, trail = [last.state], last
    while trail.before is not None:
        if trail.before.leg == trail.leg:
            states.append(trail.before.state)
        trail = trail.before
    return states[::-1]
