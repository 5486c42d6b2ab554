"""The one path search: Dijkstra over integer costs, with a bucket for each cost."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Mapping

from engine import limits

ExitsOf = Callable[[int], Iterable[tuple[int, int]]]
"""From a state, pairs of the next state and what it costs to get there, which is above 0."""

_UNREACHED = 2**30 - 1
_spare_tables: deque[list[int]] = deque(maxlen=4)
"""A list is far quicker to read than a dict, and a reused one costs nothing for its size."""


class Search:
    """The cheapest cost of every state within a budget. A state is `cell * 2 + parity`.

    The mover never enters a `blocked` cell, and goes no further once it enters one that `halts`.
    With a `goal` cell, the search ends as soon as that cell's cost is known, in either parity or
    in `both`. `relative` exits say what they add to the state, so that many states can share them.
    Given the most that each parity is `worth` over the other, it goes on from only one of a cell's
    states where that is enough. Cells' costs stay exact, but some equally cheap ways are missed.
    """

    def __init__(
        self,
        exits_of: ExitsOf,
        starts: Mapping[int, int],
        budget: int | None,
        *,
        blocked: Iterable[int] = (),
        halts: Container[int] = (),
        goal: int | None = None,
        both: bool = False,
        relative: bool = False,
        worth: tuple[int, int] | None = None,
    ) -> None:
        self._exits_of, self._relative = exits_of, relative
        self._halts, self._worth = halts, worth
        self._goals = () if goal is None else (goal * 2, goal * 2 + 1)
        self._goals_needed = 1 + both
        self._parents: dict[int, int] = {}
        self.starts = starts
        self.costs: dict[int, int] = {}
        """Cheapest first."""
        self._run(_UNREACHED if budget is None else budget, blocked)

    def _run(self, budget: int, blocked: Iterable[int]) -> None:
        try:
            best = _spare_tables.pop()
        except IndexError:
            best = [_UNREACHED] * (2 * limits.MAP_SIDE**2)
        # A blocked state has a cost that nothing beats, which keeps a test out of the inner loop.
        preset = {cell * 2 + parity: -1 for cell in blocked for parity in (0, 1)}
        preset.update(self.starts)
        for state, cost in preset.items():
            best[state] = cost
        self._spread(best, budget)
        for touched in (preset, self._parents):
            for state in touched:
                best[state] = _UNREACHED
        _spare_tables.append(best)

    def _spread(self, best: list[int], budget: int) -> None:
        buckets: defaultdict[int, list[int]] = defaultdict(list)
        for state, cost in self.starts.items():
            buckets[cost].append(state)
        costs, parents, relative = self.costs, self._parents, self._relative
        exits_of, halts, starts, worth = self._exits_of, self._halts, self.starts, self._worth
        while buckets and not (self._goals and self._arrived()):
            here = min(buckets)
            left = budget - here
            for state in buckets.pop(here):
                if best[state] != here:
                    continue
                costs[state] = here
                outdone = worth and best[state ^ 1] + worth[state & 1] <= here
                if left <= 0 or ((outdone or state >> 1 in halts) and state not in starts):
                    continue
                origin = state if relative else 0
                for offset, step in exits_of(state):
                    if here + step < best[origin + offset] and step <= left:
                        to = origin + offset
                        best[to] = cost = here + step
                        parents[to] = state
                        buckets[cost].append(to)

    def _arrived(self) -> bool:
        return sum(map(self.costs.__contains__, self._goals)) >= self._goals_needed

    def goes_on_from(self, state: int) -> bool:
        return state >> 1 not in self._halts or state in self.starts

    def cell_costs(self) -> dict[int, int]:
        return {state >> 1: cost for state, cost in reversed(self.costs.items())}

    def states_at(self, cell: int) -> dict[int, int]:
        """A cell's states that were reached, with their costs."""
        return {s: self.costs[s] for s in (cell * 2, cell * 2 + 1) if s in self.costs}

    def path_to(self, state: int) -> list[int]:
        """The states of one cheapest way, from a start."""
        states = [state]
        while states[-1] in self._parents:
            states.append(self._parents[states[-1]])
        return states[::-1]

    def onward(self, state: int) -> list[int]:
        """The states that have a cheapest way whose last step is from this one."""
        if not self.goes_on_from(state):
            return []
        here, cost_of, origin = self.costs[state], self.costs.get, state * self._relative
        exits = self._exits_of(state)
        return [origin + to for to, step in exits if cost_of(origin + to) == here + step]
