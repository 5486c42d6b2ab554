"""Changes to HP and counters that are typed, and not the result of an action."""

import re

from bot.access.secrecy import is_secret, view_of
from bot.language.accounting import shortened
from bot.language.changes import Change, read_changes
from bot.language.keywords import keyword
from bot.language.names import match_units
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome
from bot.referee.bearers import field_of
from bot.referee.change import Stage
from engine import corrections, counters, limits, params
from engine.dice.sums import parse_sum
from engine.events import Counted
from engine.refusal import Refusal
from engine.turns import ticks
from engine.unit import Unit

_FOR_WHOM = re.compile(r"^(?:@|(?:and|for|to|on) )|(?:に?も|に|の分|へ| too| as well)$")
_OWN_POOLS = ("hp", "extra_hp")


def change_counters(call: Call, unit: Unit, text: str) -> Outcome:
    stage = Stage.of(call)
    stage.undoable = True
    for change in read_changes(text, unit.counters):
        _check_not_for_another(call, unit, change.remark)
        count(stage, [unit], change)
        if change.remark:
            stage.tell(Note("sheet.remark", text=shortened(change.remark)), unit, figures=True)
    corrections.resume(stage.play)
    return stage.close()


def _check_not_for_another(call: Call, unit: Unit, remark: str) -> None:
    """`:SAN-3 Suzuki` may be meant for Suzuki, while `:HP-3 from the orc` is not for the orc."""
    if not (name := _FOR_WHOM.sub("", remark)):
        return
    named = match_units(name, view_of(call.session, call.user), unit)
    others = [other for other in named if other.id != unit.id]
    if others or name in call.message.mentions or keyword(name, "the_party", "all_units"):
        facts = {"unit": unit, "text": shortened(remark), "prefix": call.prefix}
        raise Refusal("not_understood", "change_for_other", **facts)


def count(stage: Stage, units: list[Unit], change: Change) -> None:
    """The dice are rolled once for all, and may name the first unit's figures."""
    play = stage.play
    names = [_pool(unit, change.name) for unit in units]
    amount = parse_sum(params.expand(change.amount, play[units[0].id], field_of))
    rolled = amount.roll(play.dice, secret=all(is_secret(play.battle, unit) for unit in units))
    shown = rolled.shown if rolled.shown != str(rolled.value) else ""
    for unit, name in zip(units, names, strict=True):
        if name in unit.counters and change.sets:
            counters.put(play, unit.id, name, rolled.value, shown)
        elif name == "extra_hp" or change.sets:
            figure = rolled.value + (0 if change.sets else play[unit.id].extra_hp)
            _put_own(stage, play[unit.id], name, figure, shown if change.sets else "")
        else:
            ticks.add(play, unit.id, name, rolled)


def _pool(unit: Unit, name: str) -> str:
    if not counters.spelling(name, unit.counters) and (key := field_of(name)) in _OWN_POOLS:
        return str(key)
    return counters.name_on(unit, name)


def _put_own(stage: Stage, unit: Unit, key: str, figure: int, shown: str) -> None:
    now = max(0, min(figure, unit.stat("max_hp") if key == "hp" else limits.STAT))
    name = "HP" if key == "hp" else stage.words("stat.extra_hp")
    stage.play.emit(Counted(unit.id, name, getattr(unit, key), now, shown))
    corrections.amend(stage.play, unit.changed(**{key: now}))


def entry_note(unit: Unit, field: str, name: str) -> Note:
    known = counters.spelling(name, getattr(unit, field))
    if known is None:
        return Note("sheet.removed", unit=unit, name=name)
    value = unit.params[known] if field == "params" else shows.Level(unit.counters[known])
    return Note("sheet.set", unit=unit, name=known, value=value)


def tell_entry(stage: Stage, unit: Unit, field: str, name: str) -> None:
    told = entry_note(unit, field, name)
    stage.tell(told, unit, figures=True, cover=Note("sheet.changed", unit=unit))


def check_weapons(call: Call, unit: Unit, after: Unit) -> None:
    """Once the fight is on, a weapon's damage is the GM's to change."""
    fixed = call.open_session is not None and call.battle.started and not call.is_gm
    for weapon in unit.weapons:
        before = params.expand(weapon.damage, unit, strict=False)
        if not params.REFERENCE.search(before):
            params.sum_for(after, weapon.damage)
        if fixed and params.expand(weapon.damage, after, strict=False) != before:
            raise Refusal("not_allowed", "weapon_param", name=weapon.name)
