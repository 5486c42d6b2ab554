"""Ranges beside networkx's Dijkstra, and the worst cases. Run with -s to see the figures."""

import itertools
import random
import statistics
import sys
import time

import networkx
import pytest

from bot.formats import shipped
from engine.actions import Move
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board, Layout
from engine.guidance import legal, on_its_turn
from engine.movement.reach import Allowance
from engine.movement.style import STEP
from engine.systems.registry import new_reach
from engine.unit import Unit
from tests.support.reference_search import Reference

_unseen = itertools.count()


def table(side, units, seed=0, ground="#", share=0.15, ruleset="free", width=1, **options):
    """The first unit stands in the middle. Big units stand in ranks, on ground cleared for them."""
    dice, pitch = random.Random(seed), width + 3 * (width > 1)
    rows = [
        [dice.choice(ground) if dice.random() < share else "." for _ in range(side)]
        for _ in range(side)
    ]
    places = [Cell(x, y) for x, y in itertools.product(range(0, side - width, pitch), repeat=2)]
    middle = places.pop(places.index(Cell(*[side // 2 // pitch * pitch] * 2)))
    pieces = []
    for number, at in enumerate([middle, *dice.sample(places, units - 1)]):
        team = ("blue", "red")[number % 2]
        pieces.append(Unit(id=number, name="u", at=at, team=team, footprint=width, ap=4))
        for dx, dy in itertools.product(range(width), repeat=2):
            rows[at.y + dy][at.x + dx] = "."
    board = Board(Layout(rows=tuple(map("".join, rows))))
    rules = shipped.ruleset(ruleset)
    return Battle(board=board, rules=rules, units=tuple(pieces)).with_options(**options)


def cold(battle):
    """The same table on a map that nothing has been worked out for. A stored map has its hash."""
    board = battle.board.changed(depth=(next(_unseen),))
    assert board.digest
    return battle.changed(board=board)


def range_of(battle, move):
    return new_reach(battle, battle.units[0], Allowance(move * STEP)).stops


def seconds(work, *args):
    """Of this thread's processor time, which other programs disturb less than the clock."""
    began = time.thread_time()
    work(*args)
    return time.thread_time() - began


def graph_of(battle):
    """Cell and parity, with bodies and zones built in, from the reference's rules."""
    reference, graph = Reference(battle, battle.units[0], None), networkx.DiGraph()
    for at, parity in itertools.product(filter(reference.width, battle.board), (0, 1)):
        for to, cost, after in reference.moves(at, parity):
            weight = int(cost * STEP)
            graph.add_edge(node(battle, at, parity), node(battle, to, after), weight=weight)
    return graph


def node(battle, cell, parity):
    return battle.board.index(cell) * 2 + parity


def dijkstra(graph, battle, move):
    start = node(battle, battle.units[0].at, 0)
    cutoff = None if move is None else move * STEP
    return networkx.single_source_dijkstra_path_length(graph, start, cutoff=cutoff)


def as_stops(battle, lengths):
    stops = {battle.board.cell(state // 2): cost for state, cost in reversed(lengths.items())}
    del stops[battle.units[0].at]
    return stops


@pytest.mark.parametrize("zoc", ["stop", "none"])
def test_a_range_is_five_times_networkx_with_its_graph_prebuilt(zoc):
    """The graph has bodies and zones built in, as a battle has once it has been searched."""
    medians = []
    for seed in range(10):
        battle = table(30, 20, seed, diagonal="one_two", zoc=zoc)
        graph = graph_of(battle)
        assert range_of(battle, 12) == as_stops(battle, dijkstra(graph, battle, 12))
        runs = [
            (
                seconds(range_of, battle, 12),
                seconds(dijkstra, graph, battle, 12),
                seconds(range_of, battle.changed(), 12),
                seconds(dijkstra, graph, battle, 12),
            )
            for _ in range(40)
        ]
        medians.append(map(statistics.median, zip(*runs, strict=True)))
    ours, theirs, first, _ = map(statistics.mean, zip(*medians, strict=True))
    print(f"\nzoc {zoc}: {ours * 1e3:.2f} ms, networkx {theirs * 1e3:.2f} ms, {theirs / ours:.1f}x")
    print(f"a battle's first: {first * 1e3:.2f} ms, {theirs / first:.1f}x")
    assert theirs >= 5 * ours
    assert theirs >= 3.5 * first


@pytest.mark.parametrize("ruleset", ["tactics", "d20", "wargame"])
def test_a_short_move_is_cheap(ruleset):
    battles = [table(30, 20, seed, ruleset=ruleset) for seed in range(10)]
    for move in (3, 6):
        took = statistics.mean(
            min(seconds(range_of, b.changed(), move) for _ in range(50)) for b in battles
        )
        print(f"\n{ruleset}, move {move}: {took * 1e6:.0f} µs", end="")
        assert took < 0.001


def test_a_range_costs_what_its_area_costs():
    small = table(20, 8, diagonal="one_two", zoc="stop")
    rows = [row.ljust(200, ".") for row in small.board.layout.rows] + ["." * 200] * 180
    big = small.changed(board=small.board.changed(rows=tuple(rows)))
    assert range_of(small, 6) == range_of(big, 6)
    for name, prepared in (("warm", Battle.changed), ("cold", cold)):
        runs = [[seconds(range_of, prepared(b), 6) for b in (small, big)] for _ in range(100)]
        on_small, on_big = map(statistics.median, zip(*runs, strict=True))
        print(f"\n{name}: 20x20 {on_small * 1e3:.2f} ms, 200x200 {on_big * 1e3:.2f} ms", end="")
        assert on_big < 1.6 * on_small


def test_the_biggest_map_is_searched_exactly():
    battle = table(200, 2, ground="#=3", share=0.3, diagonal="one_two", zoc="stop")
    expected = as_stops(battle, dijkstra(graph_of(battle), battle, None))
    assert len(expected) > 30_000
    assert range_of(battle, 1_000_000) == expected


def test_a_move_across_a_new_big_map_is_five_times_networkx_with_its_graph_building():
    battle = table(200, 20, diagonal="one_two", zoc="stop")
    stops = range_of(battle, 1_000_000)
    goal = max(stops, key=stops.get)

    def ours(battle):
        route = new_reach(battle, battle.units[0], Allowance(None)).route(goal)
        assert route.cost == stops[goal]

    def theirs():
        """Its steps are listed beforehand, so the slow reference is not counted against it."""
        graph = networkx.DiGraph()
        graph.add_weighted_edges_from(steps)
        ends = {node(battle, goal, parity) for parity in (0, 1)}
        lengths = dijkstra(graph, battle, None)
        assert min(lengths[end] for end in ends & lengths.keys()) == stops[goal]

    steps = list(graph_of(battle).edges(data="weight"))
    runs = [(seconds(ours, cold(battle)), seconds(theirs)) for _ in range(3)]
    fast, slow = map(statistics.median, zip(*runs, strict=True))
    print(
        f"\nacross 200x200: {fast * 1e3:.0f} ms, networkx {slow * 1e3:.0f} ms, {slow / fast:.1f}x"
    )
    assert slow >= 5 * fast


WORST = {
    "walls": {},
    "every cell different": {"ground": "123456789=", "share": 0.9, "terrain_cost": "dearer"},
    "zones over all the map": {"zoc": "cost", "zoc_range": 20},
    "engagement": {"zoc": "cost", "engagement": True},
    "opportunity attacks": {"ruleset": "d20"},
    "tactics, among voids": {"ruleset": "tactics", "ground": "_", "share": 0.1},
    "footprint 10": {"ruleset": "d20", "width": 10, "share": 0.002, "pass_enemy": "cost"},
}


@pytest.mark.parametrize("name", WORST)
def test_the_worst_cases_take_under_a_second(name):
    """200x200, 200 units, alternating diagonals and a move of a million, each time from cold."""
    battle = table(200, 200, **{"diagonal": "one_two", **WORST[name]})
    pen = {Cell(x, y): "#" for x in range(186, 200) for y in range(186, 200) if 186 in (x, y)}
    floor = {Cell(x, y): "." for x in range(187, 200) for y in range(187, 200)}
    mover = battle.units[0].changed(move=1_000_000)
    battle = battle.changed(
        board=battle.board.painted(pen | floor),
        units=(mover, *(unit for unit in battle.units[1:] if min(unit.at) < 176)),
    )
    battle = on_its_turn(battle, mover)
    stops = range_of(battle, mover.move)
    assert len(stops) > 1_000

    def overlay(view):
        reach = new_reach(view, mover, Allowance(mover.move * STEP))
        return reach.stops, reach.provoking, reach.falls

    def far_walk(view):
        assert legal(view, mover, [Move("walk", max(stops, key=stops.get))])

    def refusal(view):
        assert not legal(view, mover, [Move("walk", Cell(189, 189))])

    took = {
        work.__name__: min(seconds(work, cold(battle)) for _ in range(2))
        for work in (overlay, far_walk, refusal)
    }
    print(f"\n{name}:", *(f"{work} {t * 1e3:.0f} ms" for work, t in took.items()), sep="  ", end="")
    assert max(took.values()) < 1


def test_memory_stays_flat_over_many_big_maps():
    battle, blocks = table(200, 2, diagonal="one_two"), []
    for _ in range(12):
        range_of(cold(battle), 1_000_000)
        blocks.append(sys.getallocatedblocks())
    print(f"\nthousands of blocks held after each map: {[count // 1000 for count in blocks]}")
    assert blocks[-1] < 1.1 * blocks[5]
