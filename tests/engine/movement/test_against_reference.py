"""The search agrees with the plainly written one, on random boards and options."""

import random

import pytest

from engine.movement.reach import Allowance
from engine.movement.style import STEP
from engine.systems.registry import new_reach
from tests.support.random_tables import even_table, random_table
from tests.support.reference_search import Reference


def check(seed, table=random_table):
    dice = random.Random(seed)
    battle = table(dice)
    mover, budget, parity = battle.units[0], dice.choice([1, 3, 5, 8, 14]), dice.randrange(2)
    allowance = Allowance(budget * STEP, parity=parity)
    reach = new_reach(battle, mover, allowance)
    areas = new_reach(battle, mover, allowance).areas
    reference = Reference(battle, mover, lambda foe, at: areas.seen_by(foe, battle.board.index(at)))

    best = reference.best(budget, diagonals=parity)
    assert {at: cost / STEP for at, cost in reach.stops.items()} == {
        at: cost for at, (cost, _) in best.items()
    }
    assert set(reach.provoking) == {at for at, (_, blows) in best.items() if blows}

    def check_routes(via, best):
        cells = list(battle.board)
        for to in dice.sample(sorted(best), min(6, len(best))) + dice.sample(cells, 2):
            # Half reuse the range's search, and half search for the one cell.
            route = dice.choice([reach, new_reach(battle, mover, allowance)]).route(to, via)
            if to not in best:
                assert route is None or (route.falls and (bool(via) or to in reach.falls))
                continue
            cost, provoked = reference.walk(route.path, parity)
            assert (route.cost / STEP, len(route.provoked)) == (cost, len(provoked)) == best[to]
            assert {enemy for enemy, _ in route.provoked} == provoked
            assert (route.path[0], route.path[-1], route.falls) == (mover.at, to, False)
            passed = iter(route.path)
            assert all(waypoint in passed for waypoint in via)

    check_routes((), best)
    if len(best) > 1:
        via = dice.sample(sorted(best), dice.choice([1, 1, 2]))
        check_routes(via, reference.best(budget, via, parity))


@pytest.mark.parametrize(("table", "count"), [(random_table, 150), (even_table, 50)])
def test_ranges_and_routes_are_those_of_the_reference(table, count):
    for seed in range(count):
        try:
            check(seed, table)
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise
