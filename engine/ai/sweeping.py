"""Choosing an ability with an area: several foes, and no friend."""

from collections.abc import Iterator, Sequence

from engine.actions import Action
from engine.ai.arms import at_will
from engine.ai.mind import Intent, Mind
from engine.ai.targets import worth
from engine.guidance import area_arms, area_openings, legal, may
from engine.planning import Plan
from engine.systems.registry import system_of
from engine.unit import Unit

_PLACES = 3
"""How many cells it tries walking to, where no aim will do from its own."""


def or_sweep(mind: Mind, targets: Sequence[Unit], other: Intent | None) -> Intent | None:
    """An area that catches one of the targets, if it does more than the `other` choice.

    One with a cost is kept for a crowd while there is another way to attack.
    """
    view, unit, resolver = mind.view, mind.unit, system_of(mind.view.rules).attacks
    deeds = (resolver.deed(view, unit, *arm) for arm in area_arms(view, unit))
    if not targets or not any(may(view, unit, deed) for deed in deeds):
        return other
    rival = other.plan if other and other.plan and other.plan.strikes else None
    best, most = other, _worth(mind, rival) * _repeats(mind, rival) if rival else 0
    wanted = {target.id for target in targets}
    for planned in _sweeps(mind):
        strikes = planned.strikes
        goal = next((strike.target for strike in strikes if strike.target in wanted), None)
        wasteful = rival and len(strikes) == 1 and strikes[0].weapon.cost
        usable = not wasteful and at_will(unit, strikes[0].weapon)
        if goal is not None and usable and (value := _worth(mind, planned)) > most:
            best, most = Intent(planned, mind.view.by_id[goal]), value
    return best


def _worth(mind: Mind, planned: Plan) -> float:
    return sum(worth(mind.view, strike) for strike in planned.strikes)


def _repeats(mind: Mind, planned: Plan) -> float:
    name = planned.strikes[0].weapon.name
    return next((arm.repeats for arm in mind.arms if arm.weapon.name == name), 1)


def _sweeps(mind: Mind) -> Iterator[Plan]:
    for moves in _stands(mind):
        moved = legal(mind.view, mind.unit, moves)
        if moved is None:
            continue
        openings = area_openings(moved.after, moved.after.by_id[mind.unit.id], most=1)
        plans = list(filter(None, (mind.plan((*moves, *each.actions)) for each in openings)))
        yield from (planned for planned in plans if planned.strikes)
        if any(len(planned.strikes) >= min(2, len(mind.enemies)) for planned in plans):
            return


def _stands(mind: Mind) -> Iterator[tuple[Action, ...]]:
    """Where it is, then the safe cells that are nearest to the nearest enemy."""
    yield ()
    walk, distance = mind.footwork.walk, mind.view.board.grid.distance
    if mind.enemies and any(walk.allows(verb) for verb, _ in area_arms(mind.view, mind.unit)):
        safe = (cell for cell in walk.stops if not walk.provokes(cell))
        near = sorted(safe, key=lambda c: (distance(c, mind.enemies[0].at), walk.stops[c], c))
        yield from map(walk.moves_to, near[:_PLACES])
