"""Healing, support, wards and skills."""

from msgspec.structs import replace

from engine.actions import Heal, Support, UseSkill, Ward
from engine.acts.draft import Draft
from engine.acts.striking import loose, take_up, targets_of, wedge_obstacle
from engine.acts.sweeping import aim_of, in_turn_order, sweep
from engine.battle import Battle
from engine.board.cell import Cell, Direction
from engine.combat import effects, harm
from engine.combat.arcs import astride
from engine.combat.sight import sight_between
from engine.combat.weapons import for_use, magic_reach, named_weapon, reach_of, rule_of, usual_of
from engine.params import sum_for
from engine.play import Play
from engine.refusal import Refusal
from engine.space import aboard, distance
from engine.systems.protocol.resolver import sight_obstacle
from engine.systems.registry import system_of
from engine.unit import Effect, Unit, UnitId, Weapon


def heal(draft: Draft, action: Heal) -> None:
    spot, resolver = action.at or action.toward, system_of(draft.battle.rules).attacks
    healer, spell = draft.unit, _healing(draft, action.weapon, aimed=spot is not None)
    spell = resolver.as_bonus(draft.battle, healer, spell) if action.bonus else spell
    spell = resolver.from_slot(draft.battle, spell, action.slot) if action.slot else spell
    take_up(draft, "heal", spell)
    if spell.area:
        return _heal_area(
            draft, spell, aim_of(draft, spell, spot, () if spot else (action.target,))
        )
    if spot is not None:
        raise Refusal("cannot", "no_area", unit=healer, aim=spot)
    target = draft.other(action.target)
    if not resolver.can_be_healed(target):
        raise Refusal("cannot", "past_healing", target=target)
    _check_reach(draft, target, reach_of(draft.battle, spell, "heal"))

    def sequel(play: Play) -> None:
        _show_hand(play, healer, [target])
        _mend(play, healer.id, [target], spell)

    if spell.effect and target.id == healer.id:
        draft.step.ap_gained = system_of(draft.battle.rules).turns.ap_gained(spell.effect)
    draft.step.change = lambda play: resolver.use_up(play, healer.id, spell)
    draft.step.sequel, draft.step.uncertain = sequel, True
    return None


def _heal_area(draft: Draft, spell: Weapon, aim: Cell | Direction) -> None:
    """It passes over the healer's enemies."""
    healer, swept = draft.unit, sweep(draft, "heal", spell, aim)

    def friends(battle: Battle) -> list[Unit]:
        mendable = system_of(battle.rules).attacks.can_be_healed
        inside = filter(mendable, in_turn_order(battle, swept.cells))
        return [unit for unit in inside if battle.relation(healer, unit) != "enemy"]

    def change(play: Play) -> None:
        _show_hand(play, healer, friends(draft.battle))
        loose(play, healer.id, spell, swept, friends(draft.battle))

    draft.step.area, draft.step.change = swept.cells, change
    draft.step.sequel = lambda play: _mend(play, healer.id, friends(play.battle), spell)


def _mend(play: Play, healer: UnitId, targets: list[Unit], spell: Weapon) -> None:
    """One roll serves them all."""
    rolled = sum_for(play[healer], spell.damage).roll(play.dice, secret=play[healer].hidden)
    for target in targets:
        if not spell.harmless:
            harm.heal(play, target.id, max(0, rolled.value), healer, rolled.shown)
        system_of(play.battle.rules).attacks.afflict(play, healer, target.id, spell)


def _healing(draft: Draft, name: str | None, *, aimed: bool) -> Weapon:
    battle, unit = draft.battle, draft.unit
    spells = [named_weapon(battle, unit, name)] if name else for_use(battle, unit, "heal")
    if not spells:
        raise Refusal("cannot", "no_healing", unit=unit)
    if rule_of(battle, spells[0]).use != "heal":
        raise Refusal("cannot", "wrong_weapon", name=spells[0].name, deed="heal")
    return usual_of(unit, [spell for spell in spells if aimed and spell.area] or spells)


def support(draft: Draft, action: Support) -> None:
    draft.spend("support")
    targets = targets_of(draft, action.targets)
    for target in targets:
        _check_reach(draft, target, magic_reach(draft.battle))
    draft.uphold(wedge_obstacle(draft.battle, draft.unit, targets))
    _bestow(draft, targets, action.effect)


def ward(draft: Draft, action: Ward) -> None:
    """Walls, glass and enemies stop a ward. The allies whom it covers do not."""
    battle, caster, effect = draft.battle, draft.unit, action.effect
    draft.spend("ward")
    radius = battle.options.ward_radius if action.radius is None else action.radius
    if not 0 <= radius <= magic_reach(battle):
        draft.uphold(Refusal("out_of_range", "ward_too_wide", most=magic_reach(battle)))
    strangers = [other for other in battle.standing if battle.relation(caster, other) != "ally"]
    covered = [
        ally
        for ally in battle.allies(caster)
        if distance(battle, caster, ally) <= radius
        and sight_between(battle, caster, ally, screens=strangers, ward=True).clear
    ]
    if not (effect.changes or effect.resist or effect.statuses or effect.extra_hp):
        effect = replace(effect, changes={"blessing": battle.options.ward_blessing})
    _bestow(draft, [caster, *covered], effect)


def use_skill(draft: Draft, action: UseSkill) -> None:
    battle, unit, target = draft.battle, draft.unit, draft.other(action.target)
    skill = next((s for s in unit.skills if s.name.casefold() == action.name.casefold()), None)
    if skill is None:
        raise Refusal("cannot", "no_such_skill", unit=unit, name=action.name)
    draft.spend("skill")
    for party in (unit, target):
        if aboard(battle, party):
            raise Refusal("cannot", "aboard", unit=party)
    if target.down:
        raise Refusal("cannot", "target_down", target=target)
    if (battle.relation(unit, target) == "ally") == (skill.kind == "weaken"):
        reason = "skill_for_enemies" if skill.kind == "weaken" else "skill_for_allies"
        draft.uphold(Refusal("cannot", reason, name=skill.name))
    draft.within(skill.range, target, distance(battle, unit, target))
    strength = -skill.percent if skill.kind == "weaken" else skill.percent

    def change(play: Play) -> None:
        _show_hand(play, unit, [target])
        if skill.kind == "dispel":
            effects.lift(play, target.id, [e for e in play[target.id].effects if e.strength < 0])
        else:
            effect = Effect(name=skill.name, turns=skill.turns, strength=strength)
            effects.give(play, target.id, effect, stacks=True)

    draft.step.change = change


def _bestow(draft: Draft, targets: list[Unit], effect: Effect) -> None:
    timed = replace(effect, turns=effect.turns or draft.battle.options.effect_turns)

    def change(play: Play) -> None:
        _show_hand(play, draft.unit, targets)
        for target in targets:
            effects.give(play, target.id, timed)

    draft.step.change = change


def _show_hand(play: Play, actor: Unit, targets: list[Unit]) -> None:
    """What is done to a visible unit is seen, and so is whoever did it."""
    if any(not target.hidden for target in targets):
        play.reveal(actor.id, interrupts=True)


def _check_reach(draft: Draft, target: Unit, reach: int) -> None:
    battle = draft.battle
    if target.id == draft.unit.id or not system_of(battle.rules).attacks.checks_reach(battle):
        return
    unit, target = astride(battle, draft.unit), astride(battle, target)
    sight = sight_between(battle, unit, target)
    draft.within(reach, target, distance(battle, unit, target) + sight.extra_range)
    draft.uphold(sight_obstacle(sight, target))
