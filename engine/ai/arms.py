"""A unit's ways to attack, and whether one works from a given cell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.actions import Action, Attack, AttackVerb, Face
from engine.acts.striking import cramped
from engine.ai.footwork import Stride
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.combat.abilities import template_of
from engine.combat.arcs import astride, facing_toward
from engine.combat.modifiers import Aim
from engine.combat.weapons import reach_of, rule_of
from engine.guidance import area_arms, needs_naming
from engine.movement.speed import swimming
from engine.params import sum_for
from engine.space import aboard, gap
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Unit, Weapon
from engine.views import View


class Arm(NamedTuple):
    verb: AttackVerb
    weapon: Weapon
    reach: int
    thrown: bool
    """A melee weapon used beyond its basic band."""
    deed: str
    repeats: float = 1
    """The damage of the whole action that it begins, in blows of its own."""

    @property
    def ranged(self) -> bool:
        """Troops have no weapons: they fight bare-handed, at a range."""
        far_troops = self.weapon.kind == "unarmed" and self.reach > 1
        return not self.thrown and (self.verb != "attack" or far_troops)


def arms_of(view: View, unit: Unit) -> list[Arm]:
    """Those that a whole turn can pay for: the hardest hitting first, and thrown ones last."""
    ap = system_of(view.rules).turns.ap(unit)
    arms = [
        _arm(view, unit, verb, weapon)
        for verb, weapon in system_of(view.rules).attacks.arms(view, unit)
        if deed_rule(view, verb).ap <= ap and not weapon.area and at_will(unit, weapon)
    ]
    if len(arms) > 1:
        arms.sort(key=lambda arm: (arm.thrown, -mean_of(unit, arm.weapon) * arm.repeats))
    return arms


def at_will(unit: Unit, weapon: Weapon) -> bool:
    """It drops no spell that it holds, and leaves to the table what only follows a hit."""
    return weapon.action != "free" and not (weapon.concentration and unit.concentrating)


def mean_of(unit: Unit, weapon: Weapon) -> float:
    parts = (weapon.damage, *(part.damage for part in weapon.extra))
    return sum(sum_for(unit, dice).mean for dice in parts) * weapon.rays


def repeats_of(view: Battle, unit: Unit, verb: AttackVerb, weapon: Weapon) -> float:
    routine = system_of(view.rules).attacks.routine(view, unit, verb, weapon)
    own = mean_of(unit, weapon) if len(routine) > 1 else 0
    return sum(mean_of(unit, each) for each in routine) / own if own > 0 else 1


def _arm(view: View, unit: Unit, verb: AttackVerb, weapon: Weapon) -> Arm:
    reach, thrown = reach_of(view, weapon, verb), rule_of(view, weapon).use != verb
    deed = system_of(view.rules).attacks.deed(view, unit, verb, weapon)
    return Arm(verb, weapon, reach, thrown, deed, repeats_of(view, unit, verb, weapon))


def area_reaches(view: View, unit: Unit) -> Iterator[Arm]:
    """An area threatens as one blow would that reached as far as its edge."""
    for verb, weapon in area_arms(view, unit):
        template = template_of(weapon.area or "", view.options)
        edge = template.size - (template.shape == "square")
        reach = edge if template.pointed else reach_of(view, weapon, verb) + edge
        yield Arm(verb, replace(weapon, area=None, bands=(), range=str(reach)), reach, False, verb)


def can_attack(view: View, unit: Unit, target: Unit) -> bool:
    """Whether it has any means to, wherever the two may stand."""
    if aboard(view, target):
        return False
    return system_of(view.rules).attacks.can_harm(unit, target)


def aim_from(view: Battle, unit: Unit, target: Unit, arm: Arm, *, turning: bool) -> Aim | None:
    """The attack as `unit` stands and faces or, `turning`, with any facing that allows it."""
    unit, target = astride(view, unit), astride(view, target)
    if gap(view, unit, target) > arm.reach:
        return None
    resolver = system_of(view.rules).attacks
    aim = resolver.aim(view, unit, target, arm.verb, arm.weapon)
    if not aim.sight.clear:
        return None
    for facing in _facings(view, unit, target, turning):
        if facing != aim.attacker.facing:
            aim = aim._replace(attacker=unit.changed(facing=facing))
        if resolver.obstacle(aim) is None and cramped([aim]) is None:
            return aim
    return None


def futile(aim: Aim) -> bool:
    """It could change nothing, and two units could otherwise trade such blows for ever."""
    view, target, resolver = aim.battle, aim.target, system_of(aim.battle.rules).attacks
    if aim.weapon.harmless:
        return not takes_hold(aim.weapon, target)
    wet = aim.sight.drowned or swimming(view, aim.attacker) or swimming(view, target)
    proof = 100 in (target.resistance(aim.weapon.element), *target.resist_nonmagical.values())
    return (wet or proof) and not resolver.expected_harm(view, resolver.assess(aim))


def takes_hold(weapon: Weapon, target: Unit) -> bool:
    """It has an effect that the target neither bears nor is immune to."""
    effect = weapon.effect
    if effect is None or any(borne.name == effect.name for borne in target.effects):
        return False
    return not (effect.statuses and set(effect.statuses) <= {*target.immune, *target.conditions})


def _facings(view: Battle, unit: Unit, target: Unit, turning: bool) -> Sequence[Direction]:
    if not (turning and view.options.facing):
        return (unit.facing,)
    toward = facing_toward(view, unit, target)
    return [view.board.grid.turned(toward, notch) for notch in (0, -1, 1)]


class Blow(NamedTuple):
    """An attack at the end of a stride. `plan` has the last word on it."""

    stride: Stride
    aim: Aim

    @property
    def at(self) -> Cell:
        return self.aim.attacker.at

    @property
    def target(self) -> Unit:
        return self.aim.target

    @property
    def scene(self) -> Battle:
        """The view with the attacker in its place."""
        view = self.aim.battle
        return view.with_units(self.aim.attacker) if self.stride.gait else view

    @property
    def strike(self) -> Strike:
        return system_of(self.aim.battle.rules).attacks.assess(self.aim._replace(battle=self.scene))

    @property
    def actions(self) -> tuple[Action, ...]:
        view, attacker, target, verb, weapon, *_ = self.aim
        stride, facing = self.stride, attacker.facing
        usual = stride.facing_at(self.at)
        if stride.turns_freely and stride.gait and view.options.facing:
            usual = facing_toward(view, attacker, target)
        named = weapon.name if needs_naming(view, attacker, verb, weapon) else None
        attack = Attack(verb, (target.id,), named)
        turn = [Face(facing)] if view.options.facing and facing != usual else []
        return (*stride.moves_to(self.at), *turn, attack)


def blow_from(stride: Stride, cell: Cell, target: Unit, arm: Arm) -> Blow | None:
    """It pays to turn only where it must."""
    view = stride.view
    if stride.cover.hides(target, cell):
        return None
    unit = stride.unit.changed(at=cell, facing=stride.facing_at(cell))
    aim = aim_from(view, unit, target, arm, turning=stride.turns_freely)
    if aim is None and view.options.facing and not stride.turns_freely:
        turning = stride.may_turn_for(arm.deed)
        aim = aim_from(view, unit, target, arm, turning=True) if turning else None
    return None if aim is None else Blow(stride, aim)


def cells_in_reach(stride: Stride, target: Unit, arm: Arm) -> Iterator[Cell]:
    """The stops that are near enough to be worth aiming from."""
    if stride.allows(arm.deed):
        view, distance, to = stride.view, stride.view.board.grid.distance, target.at
        limit = arm.reach + astride(view, stride.unit).width + astride(view, target).width - 2
        for cell in stride.stops:
            # The columns alone rule out most, and no grid counts fewer steps than those.
            near = abs(cell[0] - to[0]) <= limit and 0 < distance(cell, to) <= limit
            if near or not stride.gait:
                yield cell
