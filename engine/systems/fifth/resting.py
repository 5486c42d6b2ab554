"""Short and long rests."""

from msgspec.structs import replace

from engine import counters
from engine.combat import effects
from engine.combat.harm import heal
from engine.dice.sums import parse_sum
from engine.events import Noted
from engine.play import Play
from engine.scores import modifier
from engine.systems.fifth import spells
from engine.systems.fifth.conditions import add_statuses, drop_statuses, exhaustion
from engine.terms import EXHAUSTION
from engine.unit import Stance, Unit, UnitId

_HOUR = 600
"""Turns."""


def short(play: Play, unit: UnitId, dice: int | None) -> None:
    """Unless told how many, it spends hit dice while it lacks as much as one gives on average."""
    _pause(play, unit, _HOUR)
    wanted = {counters.folded(name) for name in play[unit].short_rest}
    _refill(play, unit, [name for name in play[unit].counters if counters.folded(name) in wanted])
    if (pool := _hit_dice(play[unit])) is None:
        return
    die = parse_sum(f"1D{play[unit].hit_die}{modifier(play[unit], 'con'):+}")
    left = play[unit].counters[pool].now
    for _ in range(left if dice is None else min(dice, left)):
        if play[unit].stat("max_hp") - play[unit].hp < (max(1, die.mean) if dice is None else 1):
            break
        counters.change(play, unit, pool, -1)
        rolled = die.roll(play.dice, play[unit].hidden)
        heal(play, unit, max(0, rolled.value), shown=rolled.shown)


def long(play: Play, unit: UnitId) -> None:
    """It takes 1 HP to gain by one. Whoever is stable has that back within hours."""
    if play[unit].down and "stable" not in play[unit].statuses:
        play.emit(Noted(unit, "fifth.too_hurt_to_rest"))
        return
    _pause(play, unit, 8 * _HOUR)
    if level := exhaustion(play[unit]):
        drop_statuses(play, unit, *EXHAUSTION)
        add_statuses(play, unit, *EXHAUSTION[: level - 1][-1:])
        play.emit(Noted(unit, "fifth.less_exhausted"))
    pool = _hit_dice(play[unit])
    _refill(play, unit, [name for name in play[unit].counters if name != pool])
    if pool and (dice := play[unit].counters[pool]).now != dice.most:
        counters.change(play, unit, pool, max(1, (dice.most or 0) // 2))
    drained = tuple(replace(effect, extra_hp=0) for effect in play[unit].effects)
    play.update(unit, extra_hp=0, effects=drained)
    if lost := play[unit].stat("max_hp") - play[unit].hp:
        heal(play, unit, lost)


def _pause(play: Play, unit: UnitId, turns: int) -> None:
    spells.end_concentration(play, unit)
    effects.lift(play, unit, [e for e in play[unit].effects if e.turns and e.turns <= turns])
    left = (replace(e, turns=e.turns - turns) if e.turns else e for e in play[unit].effects)
    play.update(unit, effects=tuple(left))
    weapons = tuple(replace(weapon, spent=False) for weapon in play[unit].weapons)
    play.update(unit, weapons=weapons, stance=Stance())


def _refill(play: Play, unit: UnitId, names: list[str]) -> None:
    for name in names:
        counter = play[unit].counters[name]
        if counter.most is not None and counter.now < counter.most:
            counters.put(play, unit, name, counter.most)


def _hit_dice(unit: Unit) -> str | None:
    return counters.spelling(counters.HIT_DICE, unit.counters)
