"""Casting, concentration and recharging, and the effects that abilities leave."""

from typing import Literal

from msgspec.structs import replace

from engine import scores
from engine.battle import Battle
from engine.combat import effects
from engine.dice.sums import parse_sum
from engine.events import Noted
from engine.play import Play
from engine.refusal import Refusal
from engine.strike import Strike
from engine.systems.fifth import rolls, sheet
from engine.systems.fifth.actions import mark, marked
from engine.systems.fifth.conditions import among, immune, take_stance
from engine.unit import Effect, Unit, UnitId, Weapon

_QUICK, _LEVELLED = "bonus_spell", "levelled_spell"
_NEW = "new_concentration"
_LEAST_DC = 10
_RECHARGE_DIE = 6


def objection(battle: Battle, unit: Unit, weapon: Weapon) -> Refusal | None:
    """In a turn with a spell cast as a bonus action, any other is a cantrip cast as an action."""
    if weapon.action == "bonus":
        clash = sheet.is_spell(battle, weapon) and marked(battle, unit, _LEVELLED)
    else:
        clash = sheet.takes_a_slot(weapon) and marked(battle, unit, _QUICK)
    return Refusal("once_per_turn", "fifth.bonus_spell", name=weapon.name) if clash else None


def begin(play: Play, caster: UnitId, weapon: Weapon) -> None:
    if weapon.recharge:
        _set_spent(play, caster, _charge_of(weapon), spent=True)
    if sheet.is_spell(play.battle, weapon):
        take_stance(play, caster, stealth=None)
        if weapon.action == "bonus" or sheet.takes_a_slot(weapon):
            mark(play, caster, _QUICK if weapon.action == "bonus" else _LEVELLED)
    if weapon.concentration:
        end_concentration(play, caster)
        play.update(caster, concentrating=weapon.name)
        mark(play, caster, _NEW)


def recharge(play: Play, unit: UnitId) -> None:
    for weapon in {_charge_of(w): w for w in play[unit].weapons}.values():
        if weapon.spent and weapon.recharge:
            roll = play.dice.roll(_RECHARGE_DIE, secret=play[unit].hidden)
            back = roll >= weapon.recharge
            facts: dict[str, str | int] = {"name": _charge_of(weapon), "roll": roll}
            play.emit(Noted(unit, "fifth.recharged" if back else "fifth.not_recharged", facts))
            _set_spent(play, unit, _charge_of(weapon), spent=not back)


def _charge_of(weapon: Weapon) -> str:
    return weapon.shares or weapon.name


def _set_spent(play: Play, unit: UnitId, name: str, *, spent: bool) -> None:
    weapons = (replace(w, spent=spent) if _charge_of(w) == name else w for w in play[unit].weapons)
    play.update(unit, weapons=tuple(weapons))


def held_by(caster: Unit, bearer: Unit) -> list[Effect]:
    return [e for e in bearer.effects if e.concentration and e.source == caster.name]


def end_concentration(play: Play, caster: UnitId) -> None:
    if (name := play[caster].concentrating) is None:
        return
    play.update(caster, concentrating=None)
    play.emit(Noted(caster, "fifth.concentration_ends", {"name": name}))
    for unit in play.battle.units:
        if held := held_by(play[caster], unit):
            effects.lift(play, unit.id, held)


def let_lapse(play: Play, ended: Effect) -> None:
    """A spell is over when the last of its effects is."""
    units = play.battle.units
    for caster in (unit for unit in units if unit.name == ended.source):
        if not any(held_by(caster, unit) for unit in units) and not marked(
            play.battle, caster, _NEW
        ):
            end_concentration(play, caster.id)


def keep_concentration(play: Play, caster: UnitId, damage: int) -> None:
    name, dc = play[caster].concentrating, max(_LEAST_DC, damage // 2)
    if name is not None and not rolls.save(play, caster, "con", dc, against=name):
        end_concentration(play, caster)


def landing(play: Play, source: UnitId, target: UnitId, weapon: Weapon) -> Effect | None:
    """An ability's effect as its target will bear it, unless that shrugs it off."""
    effect, unit = weapon.effect, play[target]
    lapsed = weapon.concentration and play[source].concentrating != weapon.name
    if effect is None or unit.down or lapsed:
        return None
    if effect.statuses and all(immune(unit, status) for status in effect.statuses):
        play.emit(Noted(target, "fifth.immune", {"status": effect.statuses[0]}))
        return None
    if effect.save:
        save, magic = scores.save_of(effect.save), sheet.is_magical(play.battle, weapon)
        if rolls.save(play, target, save.ability, save.dc, against=effect.name, magic=magic):
            return None
    return replace(effect, source=play[source].name, concentration=weapon.concentration, save=None)


def overcome(play: Play, strikes: tuple[Strike, ...], dice: str) -> tuple[Strike, ...]:
    """Those that a pool of HP pays for. The hidden come last, so that they change nothing seen."""
    caster, pool = (
        strikes[0].attacker,
        parse_sum(dice).roll(play.dice, play[strikes[0].attacker].hidden),
    )
    play.emit(Noted(caster, "fifth.hp_pool", {"dice": pool.shown, "hp": pool.value}))
    left, paid = pool.value, []
    for strike in sorted(strikes, key=lambda s: (play[s.target].hidden, play[s.target].hp)):
        unit = play[strike.target]
        if unit.hp <= left and _can_sleep(unit):
            left -= unit.hp
            paid.append(strike)
    if all(play[strike.target].hidden for strike in paid):
        play.emit(Noted(caster, "fifth.overcomes_nobody"))
    return tuple(paid)


def _can_sleep(unit: Unit) -> bool:
    awake = not (unit.down or among(unit, "unconscious", "sleep"))
    return awake and unit.creature != "undead" and not immune(unit, "charmed")


def end_on(play: Play, unit: UnitId, moment: Literal["damage", "turn_start"]) -> None:
    if ended := [effect for effect in play[unit].effects if effect.ends_on == moment]:
        effects.lift(play, unit, ended)


def shake_off(play: Play, unit: UnitId) -> None:
    for effect in play[unit].effects:
        if effect.save_ends:
            save, magic = scores.save_of(effect.save_ends), effect.concentration
            if rolls.save(play, unit, save.ability, save.dc, against=effect.name, magic=magic):
                effects.lift(play, unit, [effect])
