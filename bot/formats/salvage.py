"""Opens an encounter that is stored as a scenario, even one that an upload of it would fail.

The bot wrote that text from a real battle, so it needs none of the checks on what people type.
"""

import tomllib
from contextlib import suppress

import msgspec

from bot.formats.scenario import NO_RULESETS, load_scenario, scenario_from
from bot.formats.sheet import read_sheet
from bot.formats.units import unit_from
from bot.formats.values import Fields
from bot.words import Lang
from engine.battle import Battle
from engine.refusal import Refusal
from engine.unit import Unit

_OPTIONAL = {field.name for field in msgspec.structs.fields(Unit) if field.default is None}


def stored_scenario(text: str, lang: Lang) -> Battle:
    with suppress(Refusal):
        return load_scenario(text.encode(), lang)
    document = tomllib.loads(text)
    sheets, title = document.pop("units", []), document.pop("title", "")
    alliances = tuple(map(tuple, document.pop("alliances", ())))
    battle = scenario_from(document, lang, NO_RULESETS).battle
    units = tuple(_unit(battle, sheet, number) for number, sheet in enumerate(sheets, 1))
    battle = battle.changed(title=title, alliances=alliances, units=units, next_id=len(units) + 1)
    return _linked(battle, sheets)


def _unit(battle: Battle, sheet: Fields, number: int) -> Unit:
    given = {k: None if v == "none" and k in _OPTIONAL else v for k, v in sheet.items()}
    unit = unit_from(read_sheet(battle.rules.unit) | given, battle.rules)
    return unit.changed(id=number, ap_left=unit.ap)


def _linked(battle: Battle, sheets: list[Fields]) -> Battle:
    """Of units that ride in a circle, the one with the most seats is left on foot."""
    ids = {unit.name: unit.id for unit in battle.units}
    seats = {unit.id: unit.seats for unit in battle.units}
    for number, sheet in sorted(enumerate(sheets, 1), key=lambda pair: seats[pair[0]]):
        mount = below = ids.get(sheet.get("riding", ""))
        while below not in (None, number):
            below = battle.by_id[below or number].riding
        unit = battle.by_id[number].changed(owner=ids.get(sheet.get("owner", "")))
        if mount is not None and below is None:
            unit = unit.changed(riding=mount, altitude=battle.by_id[mount].altitude)
        battle = battle.with_units(unit)
    return battle
