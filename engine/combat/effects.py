"""Giving and lifting effects."""

from engine import limits
from engine.combat.harm import find_footing
from engine.events import EffectBegan, EffectEnded
from engine.play import Play
from engine.refusal import Refusal
from engine.unit import Effect, UnitId


def give(play: Play, target: UnitId, effect: Effect, *, stacks: bool = False) -> None:
    """Unless it stacks, it takes the place of one with the same name."""
    kept = [old for old in play[target].effects if stacks or old.name != effect.name]
    if len(kept) >= limits.EFFECTS:
        raise Refusal("too_big", "too_many_effects", unit=play[target], limit=limits.EFFECTS)
    _bear(play, target, (*kept, effect))
    if turn := play.battle.turn_of(target):
        play.update_turn(target, fresh=(*turn.fresh, effect.name))
    play.emit(EffectBegan(target, effect))
    _cap_hp(play, target)


def lift(play: Play, target: UnitId, ended: list[Effect]) -> None:
    _bear(play, target, tuple(e for e in play[target].effects if e not in ended))
    for effect in ended:
        play.emit(EffectEnded(target, effect))
    _cap_hp(play, target)
    if any("climbing" in effect.statuses for effect in ended):
        find_footing(play, target)


def _bear(play: Play, target: UnitId, effects: tuple[Effect, ...]) -> None:
    play.battle = play.battle.with_units(play[target].bearing(effects))


def _cap_hp(play: Play, target: UnitId) -> None:
    most = max(1, play[target].stat("max_hp"))
    if play[target].hp > most:
        play.update(target, hp=most)
