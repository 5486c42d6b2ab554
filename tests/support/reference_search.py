"""The movement rules written out slowly and plainly, for the real search to be checked against.

It shares only the stored types with the engine. Costs are in steps, and halves are exact floats.
"""

import heapq
import itertools
from functools import cache

from engine.board.cell import Cell

STRAIGHT = [(0, -1), (1, 0), (0, 1), (-1, 0)]
DIAGONAL = [(1, -1), (1, 1), (-1, 1), (-1, -1)]
FLAT_HEX = {
    0: [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)],
    1: [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)],
}
FACTORS = {"equal": (1, 1), "one_two": (1, 2), "two_one": (2, 1), "double": (2, 2)}


def neighbours(grid, cell, four_way=False):
    """In an order that is the same directions at every cell."""
    if grid == "square":
        offsets = STRAIGHT if four_way else STRAIGHT + DIAGONAL
    elif grid == "hex_flat":
        offsets = FLAT_HEX[cell.x % 2]
    else:
        offsets = [(dx, dy) for dy, dx in FLAT_HEX[cell.y % 2]]
    return [Cell(cell.x + dx, cell.y + dy) for dx, dy in offsets]


def grown(grid, cells, steps, four_way=False):
    cells = set(cells)
    for _ in range(steps):
        cells |= {near for cell in cells for near in neighbours(grid, cell, four_way)}
    return cells


def footprint(grid, at, width):
    if grid == "square":
        return {Cell(at.x + dx, at.y + dy) for dx in range(width) for dy in range(width)}
    return grown(grid, [at], width // 2)


class Reference:
    """`sees(enemy, cell)` says whether an enemy has a line to the mover there."""

    def __init__(self, battle, mover, sees):
        self.battle, self.mover, self.sees = battle, mover, sees
        self.board, self.options, self.grid = battle.board, battle.options, battle.board.layout.grid
        self.four_way = self.grid == "square" and self.options.diagonal == "none"
        for name in ("width", "cells", "step", "fight", "in_zone", "touches", "reaching"):
            setattr(self, name, cache(getattr(self, name)))
        self.units = {unit.id: unit for unit in battle.units}
        self.others = [u.id for u in battle.units if u.id != mover.id and u.hp]
        self.foes = [other for other in self.others if self.hostile(self.units[other])]
        self.holding = battle.rules.contact == "holding" and self.options.zoc == "stop"
        self.groups = (
            self.grouped() if self.options.engagement and self.options.zoc != "none" else []
        )
        self.engaged = [unit for group in self.fight(mover.at) for unit in group]
        self.held = self.holding and self.is_held(mover.at)

    # The map.

    def scales(self, unit):
        return unit.flying or unit.mode in ("climb", "jump")

    def fits(self, unit, cells, over_void=False):
        for cell in cells:
            if cell not in self.board:
                return False
            passage = self.board.terrain(cell).passage
            if passage == "closed" or (passage == "wall" and not self.scales(unit)):
                return False
            if passage == "void" and not (unit.flying or over_void):
                return False
        return not any(self.shut(unit, a, b) for a in cells for b in cells)

    def shut(self, unit, a, b):
        return not self.scales(unit) and self.board.edges.get((a, b)) in ("wall", "door", "window")

    def narrower(self, unit):
        less = 1 if self.grid == "square" else 2
        return max(1, unit.width - less) if self.options.squeeze else unit.width

    def width(self, at):
        """How wide the mover is at a cell, even over a void. None if there is no room."""
        for over_void in (False, True):
            for width in (self.mover.width, self.narrower(self.mover)):
                if self.fits(self.mover, footprint(self.grid, at, width), over_void):
                    return width
        return None

    def cells(self, unit_id, at=None):
        unit = self.units[unit_id]
        if at is not None:
            return footprint(self.grid, at, self.width(at))
        whole = footprint(self.grid, unit.at, unit.width)
        fitting = self.fits(unit, whole)
        return whole if fitting else footprint(self.grid, unit.at, self.narrower(unit))

    def own(self, at):
        return self.cells(self.mover.id, at)

    def firm(self, at):
        return self.fits(self.mover, self.own(at))

    def ground(self, at):
        terrains = [self.board.terrain(cell) for cell in self.own(at)]
        if self.mover.flying:
            return max(terrain.fly_cost for terrain in terrains)
        return max(-0.5 if terrain.road else terrain.cost for terrain in terrains)

    def height(self, at):
        return max(self.board.elevation(cell) for cell in self.own(at))

    def crosses_edge(self, at, way, width):
        cells = footprint(self.grid, at, width)
        return any(self.shut(self.mover, c, neighbours(self.grid, c)[way]) for c in cells)

    def is_diagonal(self, way):
        return self.grid == "square" and way >= 4

    def clear(self, at, way):
        to = neighbours(self.grid, at)[way]
        if self.width(to) is None:
            return False
        width = min(self.width(at), self.width(to))
        if not self.is_diagonal(way):
            return not self.crosses_edge(at, way, width)
        dx, dy = DIAGONAL[way - 4]
        open_sides = 0
        for first, second in itertools.permutations([(dx, 0), (0, dy)]):
            side = Cell(at.x + first[0], at.y + first[1])
            open_sides += (
                (self.options.corners == "free" or self.width(side) is not None)
                and not self.crosses_edge(at, STRAIGHT.index(first), width)
                and not self.crosses_edge(side, STRAIGHT.index(second), width)
            )
        return open_sides >= (2 if self.options.corners == "both_open" else 1)

    def landing(self, at, way):
        """The first firm cell that way and the cells of void before it, or None."""
        longest = 1 if self.options.void_jump else 0
        if self.mover.mode == "jump" and self.battle.rules.flight == "mode":
            longest = self.options.jump_distance or 1000
        for leapt in range(longest + 1):
            if not self.clear(at, way):
                return None
            at = neighbours(self.grid, at)[way]
            if self.firm(at):
                return at, leapt
        return None

    def terrain_cost(self, at, to, leapt):
        options, dearer = self.options, self.options.terrain_cost == "dearer"
        cost = 1 + (self.mover.mode in ("climb", "swim", "crawl") and not self.mover.flying)
        cost += max(self.ground(at), self.ground(to)) if dearer and not leapt else self.ground(to)
        cost += self.width(to) < self.mover.width
        rise = 0 if self.scales(self.mover) else self.height(to) - self.height(at)
        if rise > 2 or (rise < -2 and (leapt or options.fall_damage)):
            return None
        return cost + options.ledge_cost * (rise >= 1.5 or (dearer and -2 <= rise <= -1.5))

    # Other units.

    def hostile(self, other):
        if self.options.zoc_sides == "npc" or all(u.team is None for u in self.battle.units):
            return (other.player is None) != (self.mover.player is None)
        return self.relation(other) == "enemy"

    def relation(self, other):
        teams = {self.mover.team, other.team}
        if None in teams:
            return "neutral"
        allied = len(teams) == 1 or any(teams <= set(pact) for pact in self.battle.alliances)
        return "ally" if allied else "enemy"

    def passing(self, other):
        """The way in which it is passed, and what that adds."""
        options, mover = self.options, self.mover
        layers = {u.mode if u.mode in ("fly", "burrow") else "ground" for u in (mover, other)}
        apart = abs(mover.width - other.width) >= 2 or len(layers) == 2
        way = getattr(options, f"pass_{self.relation(other)}")
        if mover.altitude != other.altitude or (options.overlap and apart) or way == "share":
            return "share", 0
        if other.hp == 0:
            return "cost", options.downed_cost
        return way, options.pass_cost * (way == "cost")

    def under(self, at):
        units = [u for u in self.battle.units if u.id != self.mover.id]
        return [self.passing(u) for u in units if self.own(at) & self.cells(u.id)]

    def may_stop(self, at):
        return all(way == "share" for way, _ in self.under(at))

    def level(self, unit, at=None):
        return unit.altitude + (self.board.elevation(at or unit.at) + 0.5) // 2

    def level_with(self, other, at, radius):
        return abs(self.level(self.units[other]) - self.level(self.mover, at)) <= radius

    def touches(self, other, radius, four_way):
        return grown(self.grid, self.cells(other), radius, four_way)

    def within(self, other, at, radius, four_way=False):
        near = self.own(at) & self.touches(other, radius, four_way)
        return bool(near) and self.level_with(other, at, radius)

    def grouped(self):
        groups = [frozenset([unit]) for unit in self.others]
        for a, b in itertools.combinations(self.others, 2):
            if self.cells(a) & self.touches(b, 1, self.four_way):
                joined = frozenset().union(*(group for group in groups if group & {a, b}))
                groups = [group for group in groups if not group & joined] + [joined]
        return groups

    def fight(self, at):
        touched = {
            group
            for group in self.groups
            if any(self.own(at) & self.touches(unit, 1, self.four_way) for unit in group)
        }
        return touched if any(unit in self.foes for g in touched for unit in g) else set()

    def break_out(self, at, to):
        options = self.options
        if not self.fight(at) or self.fight(at) & self.fight(to) or options.break_out == "free":
            return 0
        if options.break_out != "weighed":
            return options.break_out_cost if options.break_out == "cost" else None
        members = [self.mover.id, *(unit for group in self.fight(at) for unit in group)]
        weights = {u: self.units[u].width if options.weigh_by_size else 1 for u in members}
        enemy = sum(weight for unit, weight in weights.items() if unit in self.foes)
        return max(0, enemy - (sum(weights.values()) - enemy) + 1)

    def on_its_side(self, other):
        by_player = self.options.zoc_sides == "npc" or all(not u.team for u in self.battle.units)
        no_teams = by_player and not self.mover.team and not other.team
        return no_teams or self.relation(other) == "ally"

    def parted(self, foe, cells, level):
        """No way of one step, or two round a corner, joins them without crossing a wall."""
        level = max(level, self.level(self.units[foe]))

        def is_open(a, b):
            solid = self.board.edges.get((a, b)) in ("wall", "door")
            return not solid or level > max(self.board.tier(a), self.board.tier(b))

        for a in self.cells(foe):
            for b in cells & grown(self.grid, [a], 1):
                corners = [Cell(a.x, b.y), Cell(b.x, a.y)] if self.grid == "square" else [a]
                if any(is_open(a, corner) and is_open(corner, b) for corner in corners):
                    return False
        return True

    def covered(self, foe):
        return any(
            self.on_its_side(self.units[friend])
            and not self.parted(foe, self.cells(friend), self.level(self.units[friend]))
            and friend not in self.foes
            and self.cells(friend) & self.touches(foe, 1, False)
            and abs(self.level(self.units[friend]) - self.level(self.units[foe])) <= 1
            for friend in self.others
        )

    def holders_at(self, at):
        radius = self.options.zoc_range
        near = [foe for foe in self.foes if self.holds_from(foe, at, radius)]
        return [foe for foe in near if not self.covered(foe)]

    def holds_from(self, foe, at, radius):
        if not self.within(foe, at, radius):
            return False
        level = self.mover.altitude + self.board.tier(at)
        return radius != 1 or not self.parted(foe, self.own(at), level)

    def is_held(self, at):
        needed = self.mover.held_by or {1: 1, 2: 2, 3: 4}.get(self.mover.width, 6)
        return len(self.holders_at(at)) >= needed

    def in_zone(self, at):
        if self.options.zoc == "none":
            return False
        holders = self.engaged if self.holding else self.engaged + self.foes
        radius = self.options.zoc_range
        on_holders = all(any(cell in self.cells(h) for h in holders) for cell in self.own(at))
        near = any(self.within(holder, at, radius, self.four_way) for holder in holders)
        return (radius > 0 and near and not on_holders) or (self.holding and self.is_held(at))

    def reaching(self, at):
        """The enemies who would strike a mover that left them from here."""
        if self.options.opportunity_attacks:
            if self.mover.team is None and self.options.zoc_sides == "team":
                return set()
            reach = {foe: self.units[foe].weapons[0].bands[0] for foe in self.foes}
            return {foe for foe in self.foes if self.within(foe, at, reach[foe])}
        start = self.mover.at
        holders = [h for h in self.holders_at(start) if self.sees(h, start)] if self.held else []
        return {holder for holder in holders if self.holds_from(holder, at, self.options.zoc_range)}

    def provoked(self, at, to):
        return {foe for foe in self.reaching(at) - self.reaching(to) if self.sees(foe, at)}

    # The search.

    def step(self, at, way):
        """The cell reached and the cost of each cell crossed, or None."""
        options, landing = self.options, self.landing(at, way)
        if landing is None:
            return None
        to, leapt = landing
        cost, break_out = self.terrain_cost(at, to, leapt), self.break_out(at, to)
        if cost is None or break_out is None or any(how == "block" for how, _ in self.under(to)):
            return None
        if self.in_zone(to) and options.zoc == "block":
            return None
        cost += break_out + max((toll for _, toll in self.under(to)), default=0)
        cost += options.zoc_cost * (self.in_zone(to) and options.zoc == "cost")
        jumping = self.mover.mode == "jump" and self.battle.rules.flight == "mode"
        return to, [1 if jumping else options.void_jump] * leapt + [cost]

    def moves(self, at, diagonals):
        """Each next cell, with the cost and the count of diagonals after it."""
        if at != self.mover.at and self.options.zoc == "stop" and self.in_zone(at):
            return
        for way in range(len(neighbours(self.grid, at, self.four_way))):
            if step := self.step(at, way):
                total, count = 0, diagonals
                for cost in step[1]:
                    if self.is_diagonal(way):
                        cost, count = cost * FACTORS[self.options.diagonal][count % 2], count + 1
                    total += cost
                yield step[0], total, count % 2

    def best(self, budget, via=(), diagonals=0):
        """For each place to stop, after the waypoints: its least cost, and then fewest blows."""
        queue, least, seen, found = [(0, 0, (), self.mover.at, diagonals, 0)], {}, set(), {}
        while queue:
            cost, blows, provoked, at, count, passed = heapq.heappop(queue)
            while passed < len(via) and at == via[passed] and self.may_stop(at):
                passed += 1
            state = (at, count, passed)
            if least.setdefault(state, cost) < cost or (state, provoked) in seen:
                continue
            seen.add((state, provoked))
            if passed == len(via) and cost > 0 and self.may_stop(at):
                found.setdefault(at, (cost, blows))
            for to, step, after in self.moves(at, count):
                struck = tuple(sorted({*provoked, *self.provoked(at, to)}))
                if cost + step <= budget:
                    heapq.heappush(queue, (cost + step, len(struck), struck, to, after, passed))
        return found if via else {at: best for at, best in found.items() if at != self.mover.at}

    def walk(self, path, diagonals=0):
        """What a path costs and whom it provokes. It fails on a step that is not legal."""
        total, provoked = 0, set()
        for at, to in itertools.pairwise(path):
            ((cost, diagonals),) = [m[1:] for m in self.moves(at, diagonals) if m[0] == to]
            total, provoked = total + cost, provoked | self.provoked(at, to)
        return total, provoked
