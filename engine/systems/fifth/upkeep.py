"""What follows from a change, whoever made it: the GM's decree, a fall or a blow."""

from msgspec.structs import replace

from engine import events as kinds
from engine.combat import effects
from engine.combat.harm import drop_from_the_air, go_down
from engine.events import Event, Noted
from engine.movement.speed import speed
from engine.play import Play
from engine.strike import Dealt
from engine.systems.fifth import actions, damage, dying, grappling, resting, spells
from engine.systems.fifth.conditions import (
    add_statuses,
    among,
    drop_statuses,
    exhaustion,
    immune,
    incapacitated,
    take_stance,
)
from engine.systems.protocol.upkeep import Rest, Upkeep
from engine.terms import EXHAUSTION, Element
from engine.unit import Part, Unit, UnitId

_FEET_A_DIE, _MOST_DICE = 10, 20


class Consequences(Upkeep):
    def settle(self, play: Play) -> None:
        """Each consequence may have its own, so it goes on until nothing more happens."""
        while True:
            while play.unsettled:
                event = play.unsettled.popleft()
                if getattr(event, "unit", None) in play.battle.by_id:
                    _answer(play, event)
            before = play.battle
            for unit in play.battle.units:
                _conform(play, unit)
            if play.battle.units == before.units and not play.unsettled:
                return

    def harm(
        self, play: Play, target: UnitId, figure: int, shown: str, element: Element | None
    ) -> None:
        damage.inflict(play, target, [Dealt(value=figure, shown=shown, element=element)])

    def rest(self, play: Play, unit: UnitId, kind: Rest, dice: int | None = None) -> bool:
        if "dead" not in play[unit].statuses:
            resting.short(play, unit, dice) if kind == "short" else resting.long(play, unit)
            self.settle(play)
        return True


def _answer(play: Play, event: Event) -> None:
    match event:
        case kinds.Damaged() if event.amount:
            spells.end_on(play, event.unit, "damage")
            dying.after_damage(play, event)
            if not incapacitated(play[event.unit]):
                spells.keep_concentration(play, event.unit, event.amount)
        case kinds.Fell(feet=int(feet)):
            _hit_the_ground(play, event.unit, feet)
        case kinds.Moved():
            grappling.drag(play, event.unit, event.path)
        case kinds.EffectBegan():
            _keep_greater_extra_hp(play, event)
            if (more := actions.gained(event.effect)) and play.battle.turn_of(event.unit):
                play.update(event.unit, ap_left=play[event.unit].ap_left + more)
        case kinds.EffectEnded() if event.effect.concentration:
            spells.let_lapse(play, event.effect)


def _hit_the_ground(play: Play, unit: UnitId, feet: int) -> None:
    dice, count = play.battle.rules.fall_dice, min(_MOST_DICE, feet // _FEET_A_DIE)
    if dice and count:
        parts = [Part(damage=dice, element="bludgeoning")] * count
        before = play[unit].hp + play[unit].extra_hp
        damage.inflict(play, unit, damage.roll_parts(play, parts, secret=play[unit].hidden))
        if play[unit].hp + play[unit].extra_hp < before:
            add_statuses(play, unit, "prone")


def _keep_greater_extra_hp(play: Play, event: kinds.EffectBegan) -> None:
    """Temporary HP do not add up."""
    unit, new = play[event.unit], event.effect
    if not new.extra_hp or new not in unit.effects or (old := unit.extra_hp - new.extra_hp) <= 0:
        return
    newer = new.extra_hp > old
    kept = (e if (e == new) == newer else replace(e, extra_hp=0) for e in unit.effects)
    play.update(unit.id, effects=tuple(kept), extra_hp=max(old, new.extra_hp))
    play.emit(Noted(unit.id, "fifth.temporary_hp", {"hp": play[unit.id].extra_hp}))


def _conform(play: Play, unit: Unit) -> None:
    dying.fall_or_wake(play, unit)
    if unit.effects:
        _end_orphans(play, play[unit.id])
    if unit.conditions:
        _shed_immunities(play, play[unit.id])
        _succumb(play, play[unit.id])
    grappling.slip_if_loose(play, play[unit.id])
    if unit.down or unit.conditions:
        unit = play[unit.id]
        if incapacitated(unit):
            spells.end_concentration(play, unit.id)
            take_stance(play, unit.id, dodging=False, readied=None)
        grounded = "prone" in unit.conditions or speed(play.battle, unit) == 0
        if unit.altitude and unit.riding is None and grounded and "hover" not in unit.features:
            drop_from_the_air(play, unit.id)


def _end_orphans(play: Play, unit: Unit) -> None:
    """Effects whose caster has left the battle, or has been made to stop concentrating."""
    held = [effect for effect in unit.effects if effect.concentration and effect.source]
    casters = {other.name for other in play.battle.units if other.concentrating} if held else ()
    if orphans := [effect for effect in held if effect.source not in casters]:
        effects.lift(play, unit.id, orphans)


def _shed_immunities(play: Play, unit: Unit) -> None:
    barred = [status for status in unit.conditions if immune(unit, status)]
    if not barred:
        return
    drop_statuses(play, unit.id, *barred)
    left = (
        replace(e, statuses=tuple(s for s in e.statuses if s not in barred)) for e in unit.effects
    )
    play.update(unit.id, effects=tuple(left))
    for status in barred:
        play.emit(Noted(unit.id, "fifth.immune", {"status": status}))


def _succumb(play: Play, unit: Unit) -> None:
    lesser = EXHAUSTION[: max(0, exhaustion(unit) - 1)]
    if not set(lesser).isdisjoint(unit.statuses):
        drop_statuses(play, unit.id, *lesser)
    if unit.hp > unit.stat("max_hp"):
        play.update(unit.id, hp=unit.stat("max_hp"))
    lying = "prone" in unit.conditions or immune(unit, "prone")
    if among(unit, "unconscious", "sleep") and not lying:
        add_statuses(play, unit.id, "prone")
    if not unit.down and (exhaustion(unit) == len(EXHAUSTION) or "dead" in unit.statuses):
        play.update(unit.id, hp=0)
        go_down(play, unit.id)
        dying.die(play, unit.id)
