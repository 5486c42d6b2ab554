"""The ways to choose a target."""

from fractions import Fraction

from engine.ai.arms import Blow, takes_hold
from engine.ai.distances import Goal, Ways
from engine.ai.footwork import Footwork, farthest
from engine.ai.mind import Mind
from engine.battle import Battle
from engine.board.cell import Cell
from engine.guidance import on_its_turn
from engine.space import aboard, adjacent, gap
from engine.strike import Strike
from engine.systems.protocol.resolver import ENCIRCLED_BY
from engine.systems.registry import system_of
from engine.unit import Skill, Unit, Weapon
from engine.views import View, without_units

_EFFECT_WORTH = 4
"""In HP: a little more than an average die."""
_PREY_MARGIN = 10
"""Points of defence on a scale of 100, which on a D20 are 2."""


def attrition(unit: Unit) -> Fraction:
    """損耗: the share of its troops or HP that it has lost."""
    return 1 - Fraction(unit.hp, max(1, unit.hp, unit.stat("max_hp")))


def unanswered(view: View, attacker: Unit, target: Unit) -> bool:
    """反撃されない: the target does not hit back at an attacker that stands there."""
    return not system_of(view.rules).attacks.hits_back(view, attacker, target)


def gain(view: Battle, strike: Strike) -> float:
    """戦果: the troops that an attack takes, or the HP that it can be expected to."""
    target = view.by_id[strike.target]
    return min(
        system_of(view.rules).attacks.expected_harm(view, strike), target.hp + target.extra_hp
    )


def effect_worth(weapon: Weapon, target: Unit) -> int:
    return _EFFECT_WORTH if takes_hold(weapon, target) else 0


def worth(view: Battle, strike: Strike) -> float:
    """Its gain, and something for an effect that the target does not have yet."""
    chance = 100 if strike.chance is None else strike.chance
    effect = effect_worth(strike.weapon, view.by_id[strike.target])
    return gain(view, strike) + effect * chance / 100


def finishes(blow: Blow) -> bool:
    """仕留められる敵: none is left, counting from where the blow is struck."""
    return gain(blow.aim.battle, blow.strike) >= blow.target.hp + blow.target.extra_hp


def wounded(mind: Mind) -> Unit | None:
    """手負い: the foe that has lost the greatest share, and of equals the nearest to walk to."""
    if not mind.foes:
        return None
    most = max(map(attrition, mind.foes))
    worst = [foe for foe in mind.foes if attrition(foe) == most]
    way = mind.ways.nearest("move", worst) if len(worst) > 1 else None
    return way.goal if way and isinstance(way.goal, Unit) else worst[0]


def prey(mind: Mind) -> list[Unit]:
    """獲物: the foes whose defence is close to that of the softest."""
    margin = _PREY_MARGIN * (system_of(mind.view.rules).attacks.die or 100) // 100
    softest = min((foe.stat("defence") for foe in mind.foes), default=0)
    return [foe for foe in mind.foes if foe.stat("defence") <= softest + margin]


def air_foes(mind: Mind) -> list[Unit]:
    """空敵: flying foes, for a unit that is no better against the ground than the air."""
    air = mind.unit.stat("air_attack")
    suited = air > 0 and mind.unit.stat("attack") <= air
    return [foe for foe in mind.foes if foe.flying] if suited else []


def blockers(mind: Mind, goals: list[Goal], struck: list[Unit]) -> list[Unit]:
    """経路上の敵: of the enemies that it can strike, those that shut the way to a goal.

    They are lifted together, since lifting one of two in a pass opens nothing.
    """
    if not struck:
        return []
    view = without_units(mind.view, {enemy.id for enemy in struck})
    clear = Ways(view, view.by_id[mind.unit.id])
    way, before = clear.nearest("move", goals), mind.ways.nearest("move", goals)
    if way is None:
        return []
    if before is not None and before.cost <= way.cost:
        detour = clear.nearest("detour", goals)
        if detour is None or mind.ways.nearest("detour", goals):
            return []
        way = detour
    path, near = list(map(view.board.cell, way.cells())), max(1, view.options.zoc_range)
    apart = {e.id: min(gap(view, mind.unit.changed(at=c), e) for c in path) for e in struck}
    return sorted((e for e in struck if apart[e.id] <= near), key=lambda e: apart[e.id] > 0)


def encirclable(mind: Mind, target: Unit) -> bool:
    """包囲可能: enough allies are beside it, or have yet to move and can get there."""
    view, count = mind.view, 0
    yet_to_move = {turn.unit for turn in view.turns} | set(view.queue)
    side = [ally for ally in (mind.unit, *view.allies(mind.unit)) if not aboard(view, ally)]
    taken: set[Cell] = set()
    for ally in sorted(side, key=lambda ally: gap(view, ally, target)):
        if adjacent(view, ally, target):
            count += 1
        elif ally.id in yet_to_move and (places := _places_beside(view, ally, target)):
            # Two who can reach only the same cell are not two.
            count += len(taken | places) > len(taken) or len(places) > 1
            taken |= places
        if count >= ENCIRCLED_BY:
            return True
    return False


def _places_beside(view: View, unit: Unit, target: Unit) -> set[Cell]:
    if gap(view, unit, target) > farthest(view, unit) + 1:
        return set()
    view = on_its_turn(view, unit)
    footwork, distance = Footwork(view, view.by_id[unit.id]), view.board.grid.distance
    near = (c for c in footwork.walk.stops if distance(c, target.at) < unit.width + target.width)
    return {cell for cell in near if adjacent(view, unit.changed(at=cell), target)}


def stack_allows(skill: Skill, target: Unit) -> bool:
    """stack 条件: fewer than the limit are on the target or, to dispel, at least that many."""
    if skill.kind == "dispel":
        return sum(effect.strength < 0 for effect in target.effects) >= max(1, skill.stack or 0)
    sign = 1 if skill.kind == "strengthen" else -1
    return skill.stack is None or sum(e.strength * sign > 0 for e in target.effects) < skill.stack
