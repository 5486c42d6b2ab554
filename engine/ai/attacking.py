"""Choosing an attack, and making the most of the rest of the turn."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from engine.actions import Action, Attack, Gait, Move
from engine.ai.arms import Arm, Blow, aim_from, blow_from, cells_in_reach, futile, mean_of
from engine.ai.distances import FAR
from engine.ai.footwork import Stride
from engine.ai.mind import Intent, Mind
from engine.ai.motion import longest_range
from engine.ai.playbook import Rule
from engine.ai.targets import effect_worth, finishes, gain, unanswered
from engine.board.cell import Cell
from engine.combat.arcs import astride
from engine.combat.weapons import band_at, bands_of
from engine.params import sum_for
from engine.planning import Plan
from engine.space import gap
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit

_WEIGHED = 6
"""Of the ways to strike one target, how many are compared by what they would do."""


def attack(mind: Mind, rule: Rule, targets: Sequence[Unit]) -> Intent | None:
    """A weapon is thrown only when no target can be struck properly."""
    for thrown in (False, True):
        arms = [arm for arm in mind.arms if arm.thrown == thrown]
        for blow in _ranked(mind, rule, targets, arms):
            if planned := strike_with(mind, blow):
                return Intent(_keep_range(mind, blow, planned), blow.target)
    return None


def _ranked(mind: Mind, rule: Rule, targets: Sequence[Unit], arms: list[Arm]) -> Iterable[Blow]:
    blows = (blow for target in targets for blow in _suiting(mind, rule, target, arms))
    if rule.prefer == "soonest":
        return sorted(blows, key=lambda blow: _soonness(mind, blow))
    if rule.prefer == "gain":
        weighed = islice(blows, _WEIGHED * (1 if all(arm.ranged for arm in arms) else 3))
        return sorted(weighed, key=lambda b: (b.stride.provokes(b.at), -gain(mind.view, b.strike)))
    return blows


def _soonness(mind: Mind, blow: Blow) -> tuple[bool, float]:
    """How many such blows would down the target."""
    harm = system_of(mind.view.rules).attacks.expected_harm(mind.view, blow.strike)
    life = blow.target.hp + blow.target.extra_hp
    return blow.stride.provokes(blow.at), life / harm if harm else FAR


def _suiting(mind: Mind, rule: Rule, target: Unit, arms: list[Arm]) -> Iterator[Blow]:
    weighs = rule.prefer == "gain" or rule.only == "finishing"
    for arm in by_merit(mind, target, arms):
        if rule.only == "finishing" and _too_weak(mind, arm, target):
            continue
        blows = blows_at(mind, target, arm, still=rule.only == "standing_still")
        for count, blow in enumerate(blow for blow in blows if not futile(blow.aim)):
            if weighs and count == _WEIGHED:
                break
            if rule.only == "unanswered" and not unanswered(mind.view, blow.aim.attacker, target):
                continue
            if rule.only != "finishing" or finishes(blow):
                yield blow
                if arm.ranged:
                    break


def by_merit(mind: Mind, target: Unit, arms: list[Arm]) -> list[Arm]:
    """An effect counts until the target has it. Nothing is paid for what a free blow would do."""

    view, unit = mind.view, mind.unit

    def merit(arm: Arm) -> tuple[float, bool]:
        kept = (100 - target.resistance(arm.weapon.element)) / 100
        dice = 0 if view.rules.counts_troops else mean_of(unit, arm.weapon) * arm.repeats * kept
        enough = target.hp + target.extra_hp + target.stat("armour")
        value = enough if dice >= enough else min(enough, dice + effect_worth(arm.weapon, target))
        return -value, bool(arm.weapon.cost)

    choosy = target.resist or any(arm.weapon.cost or arm.weapon.effect for arm in arms)
    return sorted(arms, key=merit) if choosy else arms


def _too_weak(mind: Mind, arm: Arm, target: Unit) -> bool:
    """Its dice could not be expected to finish the target, even if it were sure to hit."""
    usual = sum_for(mind.unit, arm.weapon.damage).mean + mind.unit.stat("damage")
    felt = usual * (100 - target.resistance(arm.weapon.element)) / 100
    return not mind.view.rules.counts_troops and felt + 1 < target.hp


def blows_at(mind: Mind, target: Unit, arm: Arm, *, still: bool = False) -> Iterator[Blow]:
    """Ranged ones from the longest range, others for the least effort and risk."""
    view, footwork, deed = mind.view, mind.footwork, deed_rule(mind.view, arm.deed)
    beyond = gap(view, astride(view, mind.unit), astride(view, target)) - arm.reach
    moving = deed.after_moving and not still
    if beyond > 0 and (not moving or beyond > footwork.farthest):
        return
    if arm.ranged and moving:
        yield from longest_range(mind, target, arm)
        return
    risky: list[tuple[Stride, Cell]] = []
    for stride in footwork.strides(target.at, deed.ap) if moving else [footwork.still]:
        for cell in sorted(cells_in_reach(stride, target, arm), key=lambda c: (stride.stops[c], c)):
            if stride.provokes(cell):
                risky.append((stride, cell))
            elif blow := blow_from(stride, cell, target, arm):
                yield blow
    yield from filter(None, (blow_from(stride, cell, target, arm) for stride, cell in risky))


def within_reach(mind: Mind) -> list[Unit]:
    """The foes that it can attack in this turn."""
    return [
        foe for foe in mind.foes if any(next(blows_at(mind, foe, arm), None) for arm in mind.arms)
    ]


def strike_with(mind: Mind, blow: Blow) -> Plan | None:
    """With as many further targets as the attack may take."""
    *before, attack = blow.actions
    planned = mind.plan((*before, attack))
    most = max(blow.aim.weapon.targets, system_of(mind.view.rules).attacks.most_targets(mind.unit))
    assert isinstance(attack, Attack)
    if planned is None or most == 1 or not system_of(mind.view.rules).profile.settles_attacks:
        return planned
    for foe in mind.foes[: 2 * most]:
        wider = replace(attack, targets=(*attack.targets, foe.id))
        if foe.id not in attack.targets and (more := mind.plan((*before, wider))):
            attack, planned = wider, more
    return planned


def actions_of(planned: Plan | None) -> tuple[Action, ...]:
    return tuple(step.action for step in planned.steps) if planned else ()


def _keep_range(mind: Mind, blow: Blow, planned: Plan) -> Plan:
    """One who may not move before shooting makes for the edge of its best band afterwards."""
    view, shooter, target, verb, weapon, *_ = blow.aim
    arm = next(arm for arm in mind.arms if (arm.verb, arm.weapon) == (verb, weapon))
    if not arm.ranged or deed_rule(view, verb).after_moving:
        return planned

    def merit(cell: Cell) -> tuple[int, int]:
        away = gap(view, shooter.changed(at=cell), target)
        return band_at(view, weapon, away), -away

    now, after = merit(shooter.at), planned.after
    gaits: list[Gait] = ["walk", "step"] if now[0] else ["step"]
    for gait in gaits if now != (0, -bands_of(view, weapon)[0]) else ():
        stride = Stride(after, after.by_id[shooter.id], gait)
        better = (cell for cell in stride.stops if merit(cell) < now and not stride.provokes(cell))
        for cell in sorted(better, key=lambda cell: (merit(cell), stride.stops[cell], cell)):
            clear = aim_from(view, shooter.changed(at=cell), target, arm, turning=True)
            if clear and (moved := mind.plan((*actions_of(planned), Move(gait, cell)))):
                return moved
    return planned
