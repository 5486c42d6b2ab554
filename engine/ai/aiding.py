"""Healing and skills."""

from collections.abc import Iterator
from fractions import Fraction

from engine.actions import Heal, UseSkill
from engine.ai.footwork import Stride, farthest
from engine.ai.mind import Intent, Mind
from engine.ai.playbook import Rule
from engine.ai.targets import attrition, stack_allows
from engine.board.cell import Cell
from engine.combat.weapons import for_use
from engine.space import aboard, gap
from engine.unit import Skill, Unit


def heal(mind: Mind) -> Intent | None:
    """The worst hurt of the standing allies, or itself, that it can heal from where it is."""
    view, unit = mind.view, mind.unit
    spells = [spell for spell in for_use(view, unit, "heal") if not spell.harmless]
    if not spells:
        return None
    named = len(for_use(view, unit, "heal")) > 1
    enough = Fraction(mind.playbook.heal_at, 100)
    hurt = [ally for ally in (unit, *view.allies(unit)) if attrition(ally) >= enough]
    for ally in sorted(hurt, key=lambda ally: (-attrition(ally), mind.nearness(ally))):
        for spell in spells:
            if planned := mind.plan([Heal(ally.id, spell.name if named else None)]):
                return Intent(planned, ally)
    return None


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
