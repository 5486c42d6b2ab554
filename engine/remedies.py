"""The nearest legal way to do what was refused."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.actions import Action, Attack, Face, Move
from engine.combat.arcs import facing_toward
from engine.guidance import approach, closest_stop, legal, openings_after_walk, reach_for
from engine.planning import Plan
from engine.unit import Unit
from engine.views import View

Actions = tuple[Action, ...]
_OFFERS = 3


def remedies(view: View, unit: Unit, actions: Sequence[Action]) -> list[Actions]:
    """Legal declarations near an illegal one, best first. None of them falls."""
    done, planned = _legal_part(view, unit, actions)
    if done == len(actions):
        return []
    before, rest = tuple(actions[:done]), tuple(actions[done + 1 :])
    now = planned.after if planned else view
    offers: list[Actions] = []
    for fix in _fixes(now, now.by_id[unit.id], actions[done]):
        whole, short = (*before, *fix, *rest), (*before, *fix)
        offers += [o for o in (whole, short) if (p := legal(view, unit, o)) and not p.falls][:1]
    if isinstance(attack := actions[done], Attack) and before:
        offers += [o for o in _attack_fixes(view, unit, attack) if legal(view, unit, o)][:1]
    offers += [before] if planned and not planned.falls else []
    return [offer for i, offer in enumerate(offers) if offer not in offers[:i]][:_OFFERS]


def _legal_part(view: View, unit: Unit, actions: Sequence[Action]) -> tuple[int, Plan | None]:
    best = None
    for count in range(len(actions)):
        if (planned := legal(view, unit, actions[: count + 1])) is None:
            return count, best
        best = planned
    return len(actions), best


def _fixes(view: View, unit: Unit, action: Action) -> Iterator[Actions]:
    if isinstance(action, Move) and action.to in view.board:
        yield from _move_fixes(view, unit, action)
    elif isinstance(action, Attack) and not view.exploring:
        yield from _attack_fixes(view, unit, action)


def _move_fixes(view: View, unit: Unit, move: Move) -> Iterator[Actions]:
    run = Move("run", move.to)
    ways: list[Actions] = [(Move("walk", move.to),), (Move("step", move.to),), (run,)]
    ways.append((Face(view.board.grid.toward(unit.at, move.to)), run))
    yield from [way for way in ways if legal(view, unit, way)][:1]
    if (walk := reach_for(view, unit, "walk")) and (cell := closest_stop(walk, [move.to])):
        yield (Move("walk", cell),)


def _as_declared(found: Action, attack: Attack) -> Action:
    assert isinstance(found, Attack)
    return attack if attack.weapon else replace(attack, verb=found.verb, weapon=found.weapon)


def _aim_fixes(view: View, unit: Unit, attack: Attack) -> Iterator[Actions]:
    """An area that was aimed behind the caster."""
    if facing := attack.toward or (attack.at and view.board.grid.toward(unit.at, attack.at)):
        yield Face(facing), attack


def _attack_fixes(view: View, unit: Unit, attack: Attack) -> Iterator[Actions]:
    yield from _aim_fixes(view, unit, attack)
    target = view.by_id.get(attack.targets[0]) if attack.targets else None
    if target is None or target.down or target.id == unit.id:
        return
    turn = Face(facing_toward(view, unit, target))
    alone = replace(attack, targets=(target.id,))
    ways: list[Actions] = [(turn, attack), (alone,), (turn, alone)]
    ways = [way for way in ways if way[0] != Face(unit.facing)]
    standing = [way for way in ways if legal(view, unit, way)][:1]
    yield from standing
    walk = reach_for(view, unit, "walk")
    openings = openings_after_walk(view, unit, target, walk, 1) if walk and not standing else []
    # What was named, and the speaker's modifiers, stay in every offer.
    walks = [(opening.actions[0], _as_declared(opening.actions[1], alone)) for opening in openings]
    yield from [way for way in walks if legal(view, unit, way)]
    for ranged in (replace(alone, verb="shoot"), replace(alone, verb="cast")):
        if ranged.verb != attack.verb and not standing:
            yield from [way for way in ((ranged,), (turn, ranged)) if legal(view, unit, way)][:1]
    if not standing and not openings and (cell := approach(view, unit, target)):
        yield (Move("walk", cell),)
