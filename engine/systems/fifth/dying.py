"""At 0 HP: death saves, blows to the fallen, and waking."""

from engine.combat.harm import heal
from engine.events import Damaged, Noted, Tested
from engine.play import Play
from engine.systems.fifth import rolls
from engine.systems.fifth.conditions import add_statuses, drop_statuses
from engine.unit import Unit, UnitId

_DC = 10
_ENOUGH = 3


def is_dying(unit: Unit) -> bool:
    settled = "stable" in unit.statuses or "dead" in unit.statuses
    return unit.down and unit.death_saves is not None and not settled


def fall_or_wake(play: Play, unit: Unit) -> None:
    """Brings its statuses into line with its HP. An NPC at 0 is simply down."""
    if unit.down and unit.player is not None and unit.death_saves is None:
        play.update(unit.id, death_saves=(0, 0))
        if "dead" not in unit.statuses:
            add_statuses(play, unit.id, "unconscious", "prone")
            play.emit(Noted(unit.id, "fifth.dying"))
    elif not unit.down and unit.death_saves is not None:
        play.update(unit.id, death_saves=None)
        drop_statuses(play, unit.id, "unconscious", "stable", "dead")
        play.emit(Noted(unit.id, "fifth.wakes"))


def after_damage(play: Play, blow: Damaged) -> None:
    unit = play[blow.unit]
    if not unit.down or unit.player is None or "dead" in unit.statuses:
        return
    if blow.excess >= unit.stat("max_hp"):
        die(play, unit.id, "fifth.killed_outright")
    elif blow.excess and unit.death_saves is not None:
        drop_statuses(play, unit.id, "stable")
        _count(play, unit.id, failures=1 + blow.critical)


def death_save(play: Play, unit: Unit) -> None:
    thrown = rolls.throw(play, rolls.own_odds(play.battle, unit, "saves"), secret=unit.hidden)
    passed = thrown.kept == rolls.DIE or (thrown.kept > 1 and thrown.total >= _DC)
    play.emit(Tested(unit.id, "death", "", thrown, _DC, passed=passed))
    if thrown.kept == rolls.DIE:
        heal(play, unit.id, 1)
    elif not passed:
        _count(play, unit.id, failures=1 + (thrown.kept == 1))
    else:
        _count(play, unit.id, successes=1)


def _count(play: Play, unit: UnitId, successes: int = 0, failures: int = 0) -> None:
    won, lost = play[unit].death_saves or (0, 0)
    won, lost = won + successes, min(_ENOUGH, lost + failures)
    play.update(unit, death_saves=(won, lost))
    play.emit(Noted(unit, "fifth.death_count", {"successes": won, "failures": lost}))
    if lost >= _ENOUGH:
        die(play, unit)
    elif won >= _ENOUGH:
        stabilise(play, unit)


def stabilise(play: Play, unit: UnitId) -> None:
    play.update(unit, death_saves=(0, 0))
    add_statuses(play, unit, "stable")
    play.emit(Noted(unit, "fifth.stable"))


def die(play: Play, unit: UnitId, key: str = "fifth.dies") -> None:
    play.update(unit, death_saves=play[unit].death_saves or (0, 0))
    drop_statuses(play, unit, "stable", "unconscious")
    add_statuses(play, unit, "dead")
    play.emit(Noted(unit, key))
