"""A unit's counters and params, for its player and the GM."""

import re

from bot.access.authority import leading_unit
from bot.commands import completion
from bot.commands.completion import ANY_UNIT
from bot.commands.registry import Param, command
from bot.formats import fields
from bot.language.accounting import misused, unused
from bot.language.changes import is_change
from bot.language.keywords import keyword, word_and_value
from bot.language.quoting import quoted, unquoted, words_of
from bot.model import shows
from bot.model.call import Call
from bot.model.outcome import Note, Outcome, said
from bot.referee.bearers import named_or_own, speakers_units, which_unit
from bot.referee.change import Stage
from bot.referee.counting import change_counters, check_weapons, entry_note, tell_entry
from bot.referee.saved import saved_units, saved_with
from engine import counters
from engine.dice.lexer import narrow
from engine.dice.spacing import split_comment
from engine.refusal import Refusal
from engine.unit import Unit

_STEPS = ("-1", "+1")
_LISTED = 1500
_FIGURE = re.compile(r"[-+=:0-9({$#@]|[dD][0-9]")
_ANOTHER_FIGURE = re.compile(r"[0-9]$")
_SIGNED = re.compile(r"[^-+=:\s]+ ?[-+]")


def _names(field: str) -> Param:
    def names(call: Call) -> list[str]:
        units, _ = named_or_own(call, call.args)
        return [name for unit in units for name in getattr(unit, field)]

    return Param("name", required=False, complete=completion.offering(names))


_VALUE = Param("value", required=False)


@command("counter", "anyone", ANY_UNIT, _names("counters"), _VALUE)
async def counter(call: Call) -> Outcome:
    """`MP 10` makes one, `MP-3` and `MP=4` change one, and `remove MP` takes it away."""
    units, text = await _subject(call)
    if len(units) > 1:
        return which_unit(call, units, "counter", text)
    unit, plain = units[0], narrow(text)
    if not text:
        return _counters(call, unit)
    sets = (
        "=" in plain and "/" not in plain and counters.spelling(plain.split("=")[0], unit.counters)
    )
    if plain.startswith(":") or _SIGNED.match(plain) or sets:
        if call.open_session is None:
            raise Refusal("no_battle", "saved_counter", prefix=call.prefix)
        return change_counters(call, unit, text)
    name, value = _name_and_value(call, text, "counter_how")
    if value is None:
        name = counters.name_on(unit, name)
    started = call.open_session is not None and call.battle.started
    if counters.spelling(name, unit.counters) and started and not call.is_gm:
        raise Refusal("not_allowed", "counter_is_set", name=name)
    return await _amended(call, unit, "counters", name, value)


def overheard(call: Call, text: str) -> Outcome:
    """`:MP-3`, typed bare."""
    units = speakers_units(call)
    if len(units) > 1:
        return which_unit(call, units, "counter", " ".join(text.split()))
    return change_counters(call, units[0], text)


@command("param", "anyone", ANY_UNIT, _names("params"), _VALUE)
async def param(call: Call) -> Outcome:
    units, text = await _subject(call)
    if len(units) > 1:
        return which_unit(call, units, "param", text)
    unit = units[0]
    if not text:
        listed = call.words.show(f"{name}={value}" for name, value in unit.params.items())
        listed = listed if len(listed) <= _LISTED else listed[:_LISTED] + "…"
        lines = Note("sheet.params", unit=unit, listed=listed or "-")
        how = Note("refusal.param_how", prefix=call.prefix)
        return said(lines, how, about=(unit,), figures=True)
    name, value = _name_and_value(call, text, "param_how")
    return await _amended(call, unit, "params", name, value)


async def _subject(call: Call) -> tuple[list[Unit], str]:
    """In `MP 10` the first word is no unit, even if one's name begins with it."""
    if call.open_session is None:
        return await saved_units(call, call.args)
    words = words_of(call.args)
    figure = len(words) == 2 and _FIGURE.match(narrow(words[1])) and not is_change(words[1])
    if figure or is_change(call.args):
        return speakers_units(call), call.args
    removes = any(keyword(word, "remove") for word in words[:1] + words[-1:])
    if len(words) > 2 and not removes and not any(map(_FIGURE.search, map(narrow, words[:2]))):
        leading_unit(call)  # In `Bob MP 10` the first word can only be a unit.
    return named_or_own(call, call.args)


def _name_and_value(call: Call, text: str, usage: str) -> tuple[str, str | None]:
    """The value is None for `remove NAME`."""
    words = words_of(text)
    for verb, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
        if rest and keyword(verb, "remove"):
            return unquoted(" ".join(rest)), None
    how = misused(text, Refusal("not_understood", usage, prefix=call.prefix))
    if unquoted(words[0]) != words[0] and len(words) > 1:
        return unquoted(words[0]), " ".join(words[1:])
    name, value = word_and_value(text, how)
    if len(name.split()) > 1 or not _FIGURE.match(narrow(value)):
        raise how
    if _ANOTHER_FIGURE.search(narrow(more := split_comment(value)[1])):
        raise unused(more)  # `DEX 13 STR 11` is not one figure.
    return name, value


async def _amended(call: Call, unit: Unit, field: str, name: str, value: str | None) -> Outcome:
    after = fields.with_entry(unit, field, name, value)
    check_weapons(call, unit, after)
    if call.open_session is None:
        return await saved_with(call, after, (field,), entry_note(after, field, name))
    stage = Stage.of(call)
    stage.undoable = True
    stage.play.battle = stage.play.battle.with_units(after)
    tell_entry(stage, after, field, name)
    return stage.close()


def _counters(call: Call, unit: Unit) -> Outcome:
    names = [call.words.term("counter", name) for name in ("HP", *unit.counters)]
    steps = [f"{name}{step}" for name in names for step in _STEPS]
    options = [(step, f"counter {quoted(unit.name)} :{step}") for step in steps]
    lines = Note("sheet.counters", unit=unit, listed=shows.Counters(unit))
    if call.open_session is None:
        return said(lines, Note("refusal.saved_counter", prefix=call.prefix))
    how = Note("refusal.counter_how", prefix=call.prefix)
    return said(lines, how, shows.Options("sheet.change", options), about=(unit,), figures=True)
