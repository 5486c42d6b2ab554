"""Healing and skills."""

from collections.abc import Iterator
from fractions import Fraction

from engine.actions import Heal, UseSkill
from engine.ai.arms import mean_of
from engine.ai.distances import Ways
from engine.ai.footwork import Stride, farthest
from engine.ai.mind import Intent, Mind
from engine.ai.playbook import Rule
from engine.ai.stepping import close_in
from engine.ai.targets import attrition, stack_allows
from engine.board.cell import Cell
from engine.combat.weapons import for_use, reach_of
from engine.guidance import may
from engine.planning import Plan
from engine.space import aboard, gap
from engine.systems.registry import system_of
from engine.turns.deeds import deed_rule
from engine.unit import Skill, Unit, Weapon

_TRIED = 6
"""Of the cells from which an ally might be healed, how many of the nearest are planned."""


def heal(mind: Mind) -> Intent | None:
    """The worst hurt ally, or itself: at once if it can, and else by going to where it can."""
    view, unit = mind.view, mind.unit
    spells = [spell for spell in ready_spells(mind) if not spell.harmless]
    spells.sort(key=lambda spell: (spell.action == "action", -mean_of(unit, spell)))
    needs = [(a, s) for a in _hurt(mind) for s in spells if _worth_it(mind, a, s)] if spells else []
    for ally, spell in needs:
        if planned := _heal_now(mind, ally, spell):
            return Intent(planned, ally)
    for ally, spell in () if mind.acted else needs:
        reach = reach_of(view, spell, "heal")
        # A fighter does not leave the fight to bring round a potion.
        if ally.id != unit.id and (reach > 1 or not spell.cost):
            ways = Ways(view, unit, within=reach)
            way = ways.nearest("move", [ally])
            if way and (intent := close_in(mind, ally, ways.remaining(way))).plan:
                return intent
    return None


def ready_spells(mind: Mind) -> list[Weapon]:
    """What it has to heal or to help with, and can pay for in this turn."""
    view, unit, resolver = mind.view, mind.unit, system_of(mind.view.rules).attacks
    return [
        spell
        for spell in for_use(view, unit, "heal")
        if spell.action != "reaction" and not (spell.concentration and unit.concentrating)
        if may(view, unit, resolver.deed(view, unit, "heal", spell))
        if resolver.unusable(view, unit, spell) is None
    ]


def _hurt(mind: Mind) -> list[Unit]:
    """The dying too, where the game has them."""
    view, enough = mind.view, Fraction(mind.playbook.heal_at, 100)
    side = (other for other in view.units if view.relation(mind.unit, other) == "ally")
    living = filter(system_of(view.rules).attacks.can_be_struck, side)
    hurt = [ally for ally in living if attrition(ally) >= enough]
    return sorted(hurt, key=lambda ally: (-attrition(ally), mind.nearness(ally)))


def _worth_it(mind: Mind, ally: Unit, spell: Weapon) -> bool:
    """An action and a cost are not spent on less than its own attack would do."""
    if ally.down or spell.action != "action" or not spell.cost or not mind.foes:
        return True
    free = (arm for arm in mind.arms if not arm.weapon.cost)
    attack = max((mean_of(mind.unit, arm.weapon) * arm.repeats for arm in free), default=0)
    return mean_of(mind.unit, spell) > attack


def _heal_now(mind: Mind, ally: Unit, spell: Weapon) -> Plan | None:
    view, unit, walk = mind.view, mind.unit, mind.footwork.walk
    action = Heal(ally.id, spell.name if len(for_use(view, unit, "heal")) > 1 else None)
    if planned := mind.plan([action]):
        return planned
    if not deed_rule(view, "heal").after_moving:
        return None
    reach, cover = reach_of(view, spell, "heal"), walk.cover
    near = (cell for cell in walk.stops if gap(view, unit.changed(at=cell), ally) <= reach)
    seen = (cell for cell in near if not cover.hides(ally, cell))
    cells = sorted(seen, key=lambda cell: (walk.provokes(cell), walk.stops[cell], cell))[:_TRIED]
    return next(filter(None, (mind.plan((*walk.moves_to(c), action)) for c in cells)), None)


def use_skill(mind: Mind, rule: Rule) -> Intent | None:
    skills = (skill for kind in rule.kinds for skill in mind.unit.skills if skill.kind == kind)
    for skill in skills:
        for target in _candidates(mind, skill):
            for stride, cell in _places(mind, skill, target):
                if planned := mind.plan((*stride.moves_to(cell), UseSkill(skill.name, target.id))):
                    return Intent(planned, target, idle=skill.kind != "dispel")
    return None


def _candidates(mind: Mind, skill: Skill) -> Iterator[Unit]:
    """Strength is kept for allies who can be in the fight before it wears off."""
    view, unit = mind.view, mind.unit
    side = sorted(view.allies(unit), key=mind.nearness)
    units = {"weaken": mind.enemies, "strengthen": side, "dispel": [*side, unit]}[skill.kind]
    for target in units:
        if stack_allows(skill, target) and not aboard(view, target):
            reach = farthest(view, target) + target.max_range
            near = (gap(view, target, enemy) <= reach for enemy in mind.enemies)
            if skill.kind != "strengthen" or any(near):
                yield target


def _places(mind: Mind, skill: Skill, target: Unit) -> list[tuple[Stride, Cell]]:
    """Where it stands if that will do, or else as far from the enemy as the skill allows."""
    view, unit, footwork = mind.view, mind.unit, mind.footwork
    if gap(view, unit, target) <= skill.range:
        return [(footwork.still, unit.at)]
    near = [c for c in footwork.walk.stops if gap(view, unit.changed(at=c), target) <= skill.range]
    distance = view.board.grid.distance
    near.sort(key=lambda c: (-min((distance(c, e.at) for e in mind.enemies), default=0), c))
    return [(footwork.walk, cell) for cell in near[:1]]
