"""The one path search: Dijkstra over integer costs, with all the places of one cost in one integer.

A state is `cell * 2 + parity`, by the cell's index on the board, where parity is 1 after an odd
number of diagonals under an alternating rule. Inside, each is a bit: see `Stride`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import product

from engine.movement.frame import Frame, places, shifted
from engine.movement.listing import labelled
from engine.movement.steps import Stride, moved

_ENDLESS = 2**30 - 1
_PAGE = 256
"""Costs are filed by their quotient and remainder, since a maze has too many for a set each."""


class Search:
    """The cheapest cost of every state within a budget.

    The mover never enters a `blocked` cell, and goes no further once it enters one that `halts`.
    With a `goal` cell, the search ends as soon as that cell's cost is known, in either parity or
    in `both`. If it `favours_odd`, it goes on from a cell only as it first arrives there, and of
    two at once with the odd parity.
    """

    def __init__(
        self,
        frame: Frame,
        strides: Sequence[Stride],
        starts: Mapping[int, int],
        budget: int | None,
        *,
        blocked: int = 0,
        halts: int = 0,
        goal: int | None = None,
        both: bool = False,
        favours_odd: bool = False,
    ) -> None:
        self.frame, self.strides, self.starts = frame, strides, starts
        self.budget = _ENDLESS if budget is None else budget
        self._blocked, self._halts = blocked, halts
        self._levels: list[int] = []
        """The costs that any state has, cheapest first."""
        self._pages: dict[int, int] = {}
        self._lines: dict[int, int] = {}
        self._first, fronts = 0, dict[int, int]()
        for state, cost in starts.items():
            self._first |= (bit := self._bit(state))
            fronts[cost] = fronts.get(cost, 0) | bit
        self._open = frame.in_both(frame.whole ^ blocked) | self._first
        self.going = frame.in_both(frame.whole ^ halts) | self._first
        """The places from which the mover may go on."""
        goals = 0 if goal is None else frame.in_both(frame.bit(goal))
        self.reached = self._open ^ self._spread(fronts, goals, both, favours_odd)
        self._one_page = self._pages.keys() <= {0}

    def _spread(self, fronts: dict[int, int], goals: int, both: bool, favours_odd: bool) -> int:
        """Gives the places that are left."""
        left, strides, pages, lines = self._open, self.strides, self._pages, self._lines
        while fronts:
            if not (front := fronts.pop(here := min(fronts)) & left):
                continue
            if favours_odd:
                self.going &= ~self._outdone(front, self._open ^ left) | self._first
            left ^= front
            self._levels.append(here)
            page, line = divmod(here, _PAGE)
            pages[page] = pages.get(page, 0) | front
            lines[line] = lines.get(line, 0) | front
            if goals and front & goals and not (both and left & goals):
                break
            spare = self.budget - here
            for ways, prices in strides if spare > 0 and (front := front & self.going) else ():
                onward = 0
                for cost, cells in prices:
                    if cost > spare:
                        continue
                    if not (onward := onward or moved(front, ways)):
                        break
                    if entered := onward & cells:
                        fronts[here + cost] = fronts.get(here + cost, 0) | entered
        return left

    def within(self, budget: int) -> "Search":
        """What a search with this smaller budget would find."""
        part = copy(self)
        part.budget, part.reached = budget, self._within(budget)
        part._levels = self._levels[: bisect_right(self._levels, budget)]
        vars(part).pop("costs", None)
        return part

    def _outdone(self, front: int, earlier: int) -> int:
        frame = self.frame
        return front & (frame.in_both(frame.in_either(earlier)) | front >> frame.size)

    def _bit(self, state: int) -> int:
        return self.frame.bit(state >> 1) << (state & 1) * self.frame.size

    def _state(self, place: int) -> int:
        parity, cell = divmod(place, self.frame.size)
        return (self.frame.base + cell) * 2 + parity

    def _costing(self, cost: int) -> int:
        if self._one_page:
            return self._lines.get(cost, 0)
        page, line = divmod(cost, _PAGE)
        return self._pages.get(page, 0) & self._lines.get(line, 0)

    def _cost(self, bit: int) -> int:
        page = next(page for page, found in self._pages.items() if found & bit)
        return page * _PAGE + next(line for line, found in self._lines.items() if found & bit)

    def arrivals(self, cells: int) -> Iterator[tuple[int, int]]:
        """Each cost, cheapest first, with those of these cells whose least cost it is."""
        whole, size = self.frame.whole, self.frame.size
        cells &= self.frame.in_either(self.reached)
        for cost in self._levels:
            if not cells:
                return
            front = self._costing(cost)
            if found := (front & whole | front >> size) & cells:
                cells ^= found
                yield cost, found

    def cell_costs(self) -> dict[int, int]:
        """By index, cheapest first."""
        frame, found = self.frame, dict[int, int]()
        for at, costs in labelled(self.arrivals(frame.whole), frame.size):
            found.update(zip((at + frame.base).tolist(), costs, strict=True))
        return found

    @cached_property
    def costs(self) -> dict[int, int]:
        """Of every state, cheapest first."""
        frame, found = self.frame, dict[int, int]()
        fronts = ((cost, self._costing(cost)) for cost in self._levels)
        for at, costs in labelled(fronts, self.reached.bit_length()):
            states = (at % frame.size + frame.base) * 2 + at // frame.size
            found.update(zip(states.tolist(), costs, strict=True))
        return found

    def states_at(self, cell: int) -> dict[int, int]:
        """A cell's states that were reached, with their costs."""
        bits = ((state, self._bit(state)) for state in (cell * 2, cell * 2 + 1))
        return {state: self._cost(bit) for state, bit in bits if bit & self.reached}

    def path_to(self, state: int) -> list[int]:
        """The states of one cheapest way, from a start.

        Of equals it takes the one whose dear steps come latest, and then the earlier strides first.
        """
        front, taken = self._bit(state), dict[tuple[int, int], int]()
        cost, length = self._cost(front), 0
        while (start := self._start_among(front, cost)) is None:
            steps = self._steps_into(front, cost)
            dearest, front = max(steps)[0], 0
            for price, rank, offset, sources in steps:
                if price == dearest:
                    front |= sources
                    taken[rank, offset] = taken.get((rank, offset), 0) | sources
            cost, length = cost - dearest, length + 1
        place, ways = self._bit(start).bit_length() - 1, sorted(taken.items())
        path = [start]
        for _ in range(length):
            bit = 1 << place
            for (_, offset), sources in ways:
                if sources & bit:
                    place += offset
                    break
            path.append(self._state(place))
        return path

    def _start_among(self, front: int, cost: int) -> int | None:
        starts = self.starts.items() if front & self._first else ()
        return next((s for s, paid in starts if paid == cost and self._bit(s) & front), None)

    def _steps_into(self, front: int, cost: int) -> list[tuple[int, int, int, int]]:
        """The last steps of cheapest ways to places of one cost: price, rank, offset, sources."""
        rank, steps = 0, []
        for ways, prices in self.strides:
            for price, cells in prices:
                if (entered := front & cells) and (ready := self._costing(cost - price)):
                    ready &= self.going
                    for number, (by, sources) in enumerate(ways, rank):
                        if found := (entered >> by if by > 0 else entered << -by) & ready & sources:
                            steps.append((price, number, by, found))
            rank += len(ways)
        return steps

    def ways_to(self, ends: Iterable[int]) -> dict[int, tuple[int, ...]]:
        """The states on any cheapest way to these, each with those that come next."""
        ways: dict[int, tuple[int, ...]] = dict.fromkeys(ends, ())
        found, taken = sum(map(self._bit, ways)), defaultdict[tuple[int, int], int](int)
        for cost in reversed(self._levels):
            if front := found & self._costing(cost):
                for _, rank, offset, sources in self._steps_into(front, cost):
                    taken[rank, offset] |= sources
                    found |= sources
        for (_, offset), sources in sorted(taken.items()):
            for place in places(sources):
                state = self._state(place)
                ways[state] = (*ways.get(state, ()), self._state(place + offset))
        return ways

    def matched_by(self, strides: Sequence[Stride]) -> int:
        """The cells that are reached as cheaply with only these strides."""
        frame, blocked, halts, found = self.frame, self._blocked, self._halts, 0
        other = Search(frame, strides, self.starts, self.budget, blocked=blocked, halts=halts)
        for cost, cells in self.arrivals(frame.whole):
            found |= cells & frame.in_either(other._costing(cost))
        return found

    def one_further(self, strides: Sequence[Stride]) -> int:
        """The cells that one last stride of these reaches, within the budget."""
        found, within = 0, dict[int, int]()
        for ways, prices in strides:
            for price, cells in prices:
                if price not in within:
                    within[price] = self._within(self.budget - price) & self.going
                found |= moved(within[price], ways) & cells
        return self.frame.in_either(found)

    def _within(self, cost: int) -> int:
        dearer = 0
        for level in reversed(self._levels):
            if level <= cost:
                break
            dearer |= self._costing(level)
        return self.reached ^ dearer

    def last_strides(self, strides: Sequence[Stride], cell: int) -> Iterator[tuple[int, int, int]]:
        """Each way to end at a cell with one of these: its whole cost, last state and the prior."""
        goals, ready = self.frame.in_both(self.frame.bit(cell)), self.reached & self.going
        for ways, prices in strides:
            for (offset, sources), (price, cells) in product(ways, prices):
                for place in places(shifted(cells & goals, -offset) & sources & ready):
                    if (cost := self._cost(1 << place) + price) <= self.budget:
                        yield cost, self._state(place + offset), self._state(place)
