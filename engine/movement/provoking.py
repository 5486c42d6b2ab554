"""Which steps draw a blow, and of equally cheap ways the one that draws fewest."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from engine.movement.areas import Areas
from engine.movement.frame import shifted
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

    def __init__(self, areas: Areas, reaches: dict[UnitId, int]) -> None:
        self._areas, self._frame = areas, areas.frame
        self._enemies, self._reaches = list(reaches), list(reaches.values())
        self._seen = list(map(areas.plainly_seen_by, reaches))
        self._looked_at = self._seen.copy()
        self._all = reduce(or_, self._reaches, 0)
        self._watchers: dict[int, int] = {}

    def provoked(self, state: int, to: int) -> int:
        if not (left := self._watching(state >> 1)) or not (
            left := left & ~self._watching(to >> 1)
        ):
            return 0
        cell = self._frame.bit(state >> 1)
        return sum(bit for bit in _bits(left) if self._in_sight(bit.bit_length() - 1, cell))

    def _watching(self, cell: int) -> int:
        if (found := self._watchers.get(cell)) is None:
            bit, found = self._frame.bit(cell), 0
            for place, cells in enumerate(self._reaches) if bit & self._all else ():
                if cells & bit:
                    found |= 1 << place
            self._watchers[cell] = found
        return found

    def along(self, states: Sequence[int]) -> dict[UnitId, int]:
        """Each enemy that strikes, with the place at which the mover first leaves it."""
        left_at: dict[UnitId, int] = {}
        for place, step in enumerate(pairwise(states) if self._enemies else ()):
            for bit in _bits(self.provoked(*step)):
                left_at.setdefault(self._enemies[bit.bit_length() - 1], place)
        return left_at

    def safe_cells(self, search: Search) -> int:
        """Those with a cheapest way that provokes nobody."""
        frame, strides, ready = search.frame, search.strides, search.reached & search.going
        steps = [step for ways, _ in strides for step in ways]
        risky = [0] * len(steps)
        for place, cells in enumerate(self._reaches):
            if not (inside := (area := frame.in_both(cells)) & ready):
                continue
            leaving = [inside & sources & ~shifted(area, -offset) for offset, sources in steps]
            seen = frame.in_both(self._in_sight(place, frame.in_either(reduce(or_, leaving, 0))))
            risky = [others | out & seen for others, out in zip(risky, leaving, strict=True)]
        if not any(risky):
            return frame.whole
        less = iter(risky)
        safe = [(tuple([(by, at ^ next(less)) for by, at in ways]), p) for ways, p in strides]
        return search.matched_by(safe)

    def _in_sight(self, place: int, cells: int) -> int:
        """Those of them that one enemy sees."""
        if new := cells & ~self._looked_at[place]:
            sees = partial(self._areas.seen_by, self._enemies[place])
            self._seen[place] |= self._frame.mask([*filter(sees, self._frame.indices(new))])
            self._looked_at[place] |= new
        return cells & self._seen[place]


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield bits & -bits
        bits &= bits - 1


class _Trail(NamedTuple):
    leg: int
    state: int
    provoked: int
    before: "_Trail | None"


def safest_way(
    legs: Sequence[Search], ends: Collection[int], watch: Watch, fewest: int = 0
) -> list[int]:
    """The states of a cheapest way, through each leg in turn, to any of the last leg's `ends`.

    Every one of them is known to draw at least `fewest` blows.
    """
    plain = [min(ends)]
    for leg in reversed(legs):
        plain[:1] = leg.path_to(plain[0])
    if (to_beat := len(watch.along(plain))) > fewest:
        for trail in _trails(_ways_to(ends, legs), legs[0].starts, watch, to_beat):
            if trail.state in ends and trail.leg == len(legs) - 1:
                return _states(trail)
    return plain


Ways = list[dict[int, tuple[int, ...]]]
"""For each leg, the states on any cheapest way to the end, each with those that come next.

Where the next leg takes over, a state is followed by itself. The cycle collector lets go of a
tuple of numbers, and there may be one for every cell of the map.
"""


def _ways_to(ends: Collection[int], legs: Sequence[Search]) -> Ways:
    ways: Ways = [{} for _ in legs]
    ways[-1] = dict.fromkeys(ends, ())
    for leg, search in reversed(list(enumerate(legs))):
        found = search.ways_to(ways[leg])
        for state, handed_over in ways[leg].items():
            found[state] = handed_over + found[state]
        ways[leg] = found
        for state, cost in search.starts.items() if leg else ():
            if state in found and search.states_at(state >> 1)[state] == cost:
                ways[leg - 1][state] = (state,)
    return ways


def _trails(ways: Ways, starts: Iterable[int], watch: Watch, to_beat: int) -> Iterator[_Trail]:
    """Cheapest ways that provoke fewer than `to_beat`, the fewest first."""
    rivals = min(_RIVALS, max(1, _TRAILS // sum(map(len, ways))))
    kept: list[dict[int, tuple[int, ...]]] = [{} for _ in ways]
    queues: list[list[_Trail]] = [[] for _ in range(to_beat)]
    queues[0] += [_Trail(0, state, 0, None) for state in starts]
    for queue in queues:
        for trail in queue:  # It grows as it is read.
            leg, state, drawn, _ = trail
            others = kept[leg].get(state, ())
            if others and (len(others) >= rivals or _beaten(drawn, others)):
                continue
            kept[leg][state] = (*others, drawn)
            yield trail
            for to in ways[leg][state]:
                provoked, onward = drawn | watch.provoked(state, to), leg + (to == state)
                full = len(kept[onward].get(to, ())) >= rivals
                if not full and provoked.bit_count() < to_beat:
                    queues[provoked.bit_count()].append(_Trail(onward, to, provoked, trail))


def _beaten(provoked: int, others: tuple[int, ...]) -> bool:
    return any(other | provoked == provoked for other in others)


def _states(last: _Trail) -> list[int]:
    states, trail = [last.state], last
    while trail.before is not None:
        if trail.before.leg == trail.leg:
            states.append(trail.before.state)
        trail = trail.before
    return states[::-1]
