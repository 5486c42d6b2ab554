"""The one path search: Dijkstra over integer costs, with a bucket for each cost."""

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from engine.unit import UnitId

ExitsOf = Callable[[int], Iterable[tuple[int, int]]]
Watchers = Mapping[UnitId, Container[int]]
"""For each enemy that would strike a mover who leaves it, the cells within its reach."""

_NOBODY: frozenset[UnitId] = frozenset()


class Trail(NamedTuple):
    state: int
    steps: int
    provoked: frozenset[UnitId]
    before: "Trail | None"

    def states(self) -> list[int]:
        states: list[int] = []
        trail: Trail | None = self
        while trail is not None:
            states.append(trail.state)
            trail = trail.before
        return states[::-1]


class Search:
    """The cheapest cost of every state within a budget. A state is `cell * 2 + parity`.

    The mover never enters a `blocked` cell, and goes no further once it enters one that `halts`.
    With a `goal` cell, the search ends as soon as that cell's cost is known.
    """

    def __init__(
        self,
        exits_of: ExitsOf,
        starts: Mapping[int, int],
        budget: int | None,
        *,
        blocked: Iterable[int] = (),
        halts: Container[int] = (),
        watchers: Watchers | None = None,
        goal: int | None = None,
    ) -> None:
        self._exits_of = exits_of
        self._starts = starts
        self._halts = halts
        self._watchers = watchers or {}
        self._parents: dict[int, int] = {}
        self.costs: dict[int, int] = {}
        """Cheapest first."""
        self._run(sys.maxsize if budget is None else budget + 1, blocked, goal)

    def _run(self, limit: int, blocked: Iterable[int], goal: int | None) -> None:
        # A blocked state has a cost that nothing beats, which keeps a test out of the inner loop.
        best = {cell * 2 + parity: -1 for cell in blocked for parity in (0, 1)}
        best.update(self._starts)
        buckets: defaultdict[int, list[int]] = defaultdict(list)
        for state, cost in self._starts.items():
            buckets[cost].append(state)
        costs, parents, known = self.costs, self._parents, best.get
        exits_of, halts, starts = self._exits_of, self._halts, self._starts
        while buckets and (goal is None or not (goal * 2 in costs or goal * 2 + 1 in costs)):
            here = min(buckets)
            for state in buckets.pop(here):
                if best[state] != here:
                    continue
                costs[state] = here
                if state >> 1 in halts and state not in starts:
                    continue
                for to, step in exits_of(state):
                    if here + step < known(to, limit):
                        best[to] = cost = here + step
                        parents[to] = state
                        buckets[cost].append(to)

    def goes_on_from(self, state: int) -> bool:
        return state >> 1 not in self._halts or state in self._starts

    def cell_costs(self) -> dict[int, int]:
        return {state >> 1: cost for state, cost in reversed(self.costs.items())}

    def trail_to(self, cell: int) -> Trail | None:
        """The cheapest way there: of equals the one that provokes least, then the shortest."""
        trails = [self.trail(state) for state in (cell * 2, cell * 2 + 1) if state in self.costs]
        return min(trails, key=lambda t: (self.costs[t.state], *_risk(t)), default=None)

    def trail(self, state: int) -> Trail:
        if self._watchers:
            return min(self._safe_trails[state], key=_risk)
        states = [state]
        while states[-1] in self._parents:
            states.append(self._parents[states[-1]])
        trail = Trail(states.pop(), 0, _NOBODY, None)
        for steps, later in enumerate(reversed(states), start=1):
            trail = Trail(later, steps, _NOBODY, trail)
        return trail

    def extended(self, trail: Trail, to: int) -> Trail:
        here, there = trail.state >> 1, to >> 1
        left = [u for u, reach in self._watchers.items() if here in reach and there not in reach]
        return Trail(to, trail.steps + 1, trail.provoked.union(left), trail)

    @cached_property
    def _safe_trails(self) -> dict[int, list[Trail]]:
        """Every cheapest way to each state that no other beats by provoking fewer of the same."""
        trails: defaultdict[int, list[Trail]] = defaultdict(list)
        for state, cost in self.costs.items():
            if self._starts.get(state) == cost:
                trails[state] = [Trail(state, 0, _NOBODY, None)]
            if not self.goes_on_from(state):
                continue
            for to, step in self._exits_of(state):
                if self.costs.get(to) == cost + step:
                    for trail in trails[state]:
                        _keep_if_unbeaten(trails[to], self.extended(trail, to))
        return trails


_RIVALS = 16
"""Trails kept for one state. Only a gauntlet of many enemies, with a choice at each, has more."""


def _risk(trail: Trail) -> tuple[int, int]:
    return len(trail.provoked), trail.steps


def _keep_if_unbeaten(trails: list[Trail], new: Trail) -> None:
    if any(old.provoked <= new.provoked and _risk(old) <= _risk(new) for old in trails):
        return
    trails[:] = [old for old in trails if not new.provoked <= old.provoked]
    trails.append(new)
    if len(trails) > _RIVALS:
        trails.remove(max(trails, key=_risk))
