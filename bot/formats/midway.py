"""The `[midway]` table of a scenario: how far its battle had got, with units given by name."""

from functools import partial

import msgspec

from bot.formats.imported import Note
from bot.formats.problems import flaw, quoted, within
from bot.formats.text import fold
from bot.formats.values import Fields, flag, label, listing, mapping, shape_of, table, whole
from engine import limits
from engine.battle import Battle, Progress, Turn
from engine.systems.protocol.economy import rolls_of
from engine.turns.resuming import suspended
from engine.unit import Unit

_LISTS = ("order", "queue", "reacted")
_TURNS = ("turns", "delayed")
_LONGEST = 1000

_names = listing(label, limits.UNITS)
_count = partial(whole, low=0)
_turn = table(shape_of(Turn, unit=label, deeds=listing(label, _LONGEST), spent=_count), "unit")
_unit = table({"ap_left": _count, "waited": flag, "rolls": listing(whole, _LONGEST, 1)}, "rolls")

read_midway = table(
    {
        "round": partial(whole, low=1),
        "units": mapping(label, _unit),
        **dict.fromkeys(_LISTS, _names),
        **dict.fromkeys(_TURNS, listing(_turn, limits.UNITS)),
    },
    *("round", "order", "units"),
)


def midway_of(battle: Battle) -> Fields:
    """Empty for a battle that has never started."""
    if (progress := suspended(battle).suspended) is None:
        return {}
    names = {unit.id: unit.name for unit in battle.units if unit.id in progress.initiatives}
    fields: Fields = {"round": progress.round}
    for key in _LISTS:
        fields[key] = [names[unit] for unit in getattr(progress, key) if unit in names]
    for key in _TURNS:
        turns = (turn for turn in getattr(progress, key) if turn.unit in names)
        fields[key] = [msgspec.to_builtins(turn) | {"unit": names[turn.unit]} for turn in turns]
    fields["units"] = {
        unit.name: {"ap_left": unit.ap_left, "rolls": progress.initiatives[unit.id]}
        | ({"waited": True} if unit.waited else {})
        for unit in battle.units
        if unit.id in names
    }
    return fields


def at_midway(battle: Battle, fields: Fields) -> tuple[Battle, list[Note]]:
    """A unit that was since deleted from the file is named, and one that was added enters late."""
    _check_names(fields)
    present = {fold(unit.name): unit for unit in battle.units}
    units = {name: present[fold(name)] for name in fields["units"] if fold(name) in present}
    ids = {name: unit.id for name, unit in units.items()}
    places: Fields = {key: [ids[n] for n in fields.get(key, ()) if n in ids] for key in _LISTS}
    for key in _TURNS:
        turns = (turn for turn in fields.get(key, ()) if turn["unit"] in ids)
        places[key] = [turn | {"unit": ids[turn["unit"]]} for turn in turns]
    rolls = {unit: fields["units"][name]["rolls"] for name, unit in ids.items()}
    progress = msgspec.convert(places | {"round": fields["round"], "initiatives": rolls}, Progress)
    left = (_as_left(unit, fields["units"][name]) for name, unit in units.items())
    notes = [Note("midway", {"round": progress.round})]
    if gone := [name for name in fields["units"] if name not in units]:
        notes.append(Note("midway_gone", {"names": gone}))
    return battle.with_units(*left).changed(suspended=progress), notes


def _check_names(fields: Fields) -> None:
    lists = {key: fields.get(key, []) for key in _LISTS} | {"units": list(fields["units"])}
    lists |= {key: [turn["unit"] for turn in fields.get(key, ())] for key in _TURNS}
    for key, names in lists.items():
        known, seen = fields["units" if key in ("order", "units") else "order"], set()
        for name in names:
            with within("midway"), within(key):
                if name not in known:
                    raise flaw("unknown_unit", text=quoted(name))
                if fold(name) in seen:
                    raise flaw("repeated_key", key=quoted(name))
            seen.add(fold(name))


def _as_left(unit: Unit, fields: Fields) -> Unit:
    first, *rerolls = fields["rolls"]
    return unit.changed(
        ap_left=fields.get("ap_left", unit.ap_left),
        waited=fields.get("waited", False),
        tiebreak=tuple(rerolls) if rolls_of(unit)[0] == first else (),
    )
