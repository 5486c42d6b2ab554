"""From sheets to units on a board."""

import re
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from bot.formats import measures, resources, spellbook
from bot.formats.faces import template_face
from bot.formats.problems import each_of, excess, flaw, gathering, within
from bot.formats.sheet import TROOPS, read_sheet
from bot.formats.shipped import required_template
from bot.formats.text import fold
from bot.formats.values import Fields
from bot.formats.vocabulary import find, unknown
from bot.words import Lang
from engine import limits
from engine.battle import Battle
from engine.board.grid import bearing
from engine.counters import spelling
from engine.lengths import lengthened
from engine.params import FIGURES, OF_ABILITIES, REFERENCE
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.setup import add_unit, check_name, check_place, fit_to_rules
from engine.space import centre_of, gap
from engine.unit import Unit, UnitId
from engine.views import concealed, placing_view

_LINKS = ("owner", "riding")
"""Fields that name another unit."""


def filled(sheet: Fields, rules: Ruleset, lang: Lang, squad: Fields | None = None) -> Fields:
    """A sheet over its squad's fields, its template and the ruleset's defaults, in that order."""
    layers = [read_sheet(rules.unit), squad or {}, sheet]
    if sheet.get("template"):
        with within("template"):
            template = required_template(sheet["template"], rules, lang, sheet.get("level"))
        layers.insert(1, template_face(template["name"], sheet.get("name")) | template)
    fields: Fields = {}
    for layer in layers:
        fields = resources.over(fields, layer)
        if rules.counts_troops and "troops" in layer:
            fields["hp"] = layer["troops"]
    if spells := [spell for layer in layers for spell in layer.get("spells", ())]:
        with within("spells"):
            fields |= spellbook.learnt(fields, spells, lang)
    return fields


def unit_from(fields: Fields, rules: Ruleset) -> Unit:
    """The unit of a filled sheet, with no id and no links to others yet."""
    if "name" not in fields:
        raise flaw("missing_key", key="name")
    full: int = fields.get("hp", 1)
    most = min(full, TROOPS) if rules.counts_troops else full
    if fields.get("current_hp", 0) > full:
        raise flaw("above_maximum", hp=fields["current_hp"], limit=full)
    own = {key: value for key, value in fields.items() if key not in _LINKS}
    own |= {"id": 0, "at": measures.cell(fields.get("at", "A1")), "max_hp": max(1, most)}
    unit = msgspec.convert(own | {"hp": min(most, fields.get("current_hp", most))}, Unit)
    if unit.min_range > unit.max_range and "max_range" not in fields:
        unit = unit.changed(max_range=unit.min_range)
    check_ranges(unit)
    if "extra_hp" not in fields:
        unit = unit.changed(effects=()).bearing(unit.effects)
    return assisted(with_plain_references(unit), fields.get("assist", 0), rules)


def with_plain_references(unit: Unit) -> Unit:
    """The rules know a field in a weapon's damage only by its key: `{レベル}` becomes `{level}`."""

    def plain(reference: re.Match[str]) -> str:
        key = find(reference[1], FIGURES)
        own = bool(spelling(reference[1], (*unit.params, *unit.counters)))
        own = own or (key in OF_ABILITIES and not unit.abilities)
        return reference[0] if own or not key else f"{{{key}}}"

    weapons = (replace(one, damage=REFERENCE.sub(plain, one.damage)) for one in unit.weapons)
    return unit.changed(weapons=tuple(weapons))


def check_ranges(unit: Unit) -> None:
    if unit.min_range > unit.max_range:
        raise flaw("range_order", low=unit.min_range, high=unit.max_range)


def assisted(unit: Unit, level: int, rules: Ruleset) -> Unit:
    """A golem's assist level adds to its move."""
    if not level or unit.move is None:
        return unit
    if isinstance(unit.move, str):
        return unit.changed(move=lengthened(unit.move, level, rules.options))
    return unit.changed(move=measures.length(unit.move + level))


def build_unit(fields: Fields, battle_or_rules: Battle | Ruleset, lang: Lang) -> Unit:
    """A unit for `engine.setup.add_unit`. Without `at` it stands on A1, to be placed."""
    rules = battle_or_rules.rules if isinstance(battle_or_rules, Battle) else battle_or_rules
    return unit_from(filled(read_sheet(fields), rules, lang), rules)


def add_sheets(battle: Battle, sheets: Sequence[Fields], lang: Lang) -> Battle:
    """Builds, places, mounts and turns units, which come last in `units`, in the order given."""
    try:
        return populate(battle, [filled(read_sheet(sheet), battle.rules, lang) for sheet in sheets])
    except Refusal as refusal:
        # These sheets come from no file, so their positions would mean nothing to the reader.
        first = each_of(refusal)[0]
        raise first.facts["cause"] if first.facts.get("place", "")[:1] == "[" else first from None


def populate(battle: Battle, sheets: Sequence[Fields], *, forced: bool = False) -> Battle:
    """Adds the units of filled sheets. A refusal's place is the sheet's position among several."""
    if (count := len(battle.units) + len(sheets)) > limits.UNITS:
        raise excess("too_many_units", count=count, limit=limits.UNITS)
    first = battle.next_id
    numbered = dict(enumerate(sheets, first))
    with gathering() as problems:
        for number in sorted(numbered, key=lambda n: _precedence(numbered[n])):
            with problems.at(f"[{number - first + 1}]"):
                battle = _added(battle.changed(next_id=number), numbered[number], forced)
    units = sorted(battle.units, key=lambda unit: unit.id)
    battle = battle.changed(units=tuple(units), next_id=first + len(sheets))
    with gathering() as problems:
        for number, sheet in numbered.items():
            for key in filter(sheet.get, _LINKS):
                with problems.at(f"[{number - first + 1}].{key}"):
                    battle = linked(battle, battle.by_id[number], key, sheet[key])
    unturned = (battle.by_id[n] for n, sheet in numbered.items() if "facing" not in sheet)
    return battle.with_units(*(_facing_the_enemy(battle, unit) for unit in unturned))


def _precedence(sheet: Fields) -> tuple[bool, bool, bool]:
    """Chosen cells go before automatic ones, and a mount before whoever stands on its cell."""
    loose = bool(sheet.get("riding") or sheet.get("forced"))
    return bool(sheet.get("riding")), "at" not in sheet, loose or not sheet.get("seats")


def _added(battle: Battle, sheet: Fields, forced: bool) -> Battle:
    unit = unit_from(sheet, battle.rules)
    if not (sheet.get("riding") or (sheet.get("forced", forced) and "at" in sheet)):
        return add_unit(battle, unit, auto_place="at" not in sheet)
    unit = fit_to_rules(battle, unit.changed(id=battle.next_id, ap_left=unit.ap))
    check_name(battle, unit)
    if not sheet.get("riding"):
        # A rider's place is checked only against the edge of the map.
        check_place(battle, unit.changed(riding=unit.id), unit.at)
    return battle.changed(units=(*battle.units, unit))


def misplaced(battle: Battle, sheets: Sequence[Fields]) -> Iterator[Fields]:
    """Each unit that could not have moved to where it stands, and why. Hidden ones stay unsaid."""
    seen = [pair for pair in zip(battle.units, sheets, strict=True) if not pair[0].hidden]
    seen.sort(key=lambda pair: _precedence(pair[1]))
    for count, (unit, sheet) in enumerate(seen):
        try:
            check_place(battle.changed(units=tuple(u for u, _ in seen[:count])), unit, unit.at)
        except Refusal as refusal:
            if not sheet.get("forced"):
                yield {"name": unit.name, "cause": refusal}


def named(battle: Battle, name: str) -> Unit:
    exact = [unit for unit in battle.units if unit.name == name]
    alike = [unit for unit in battle.units if fold(unit.name) == fold(name)]
    if found := exact or alike:
        return found[0]
    seen = {fold(unit.name): unit.name for unit in placing_view(battle).units}
    raise unknown("unknown_unit", name, seen, ())


def linked(battle: Battle, unit: Unit, key: str, name: str) -> Battle:
    """With the unit's `owner` or `riding` set to a named unit."""
    other = named(battle, name)
    if key == "owner":
        return battle.with_units(unit.changed(owner=other.id))
    if unit.id in _carriers(battle, other):
        raise flaw("rides_itself", name=unit.name)
    if other.seats and sum(rider.id != unit.id for rider in battle.riders(other)) >= other.seats:
        raise flaw("no_seat", name=other.name, seats=other.seats)
    battle = battle.with_units(unit.changed(riding=other.id))
    party = [one for one in battle.units if unit.id in _carriers(battle, one)]
    return battle.with_units(*(one.changed(at=other.at, altitude=other.altitude) for one in party))


def _carriers(battle: Battle, unit: Unit) -> list[UnitId]:
    """The unit, what it rides, what that rides, and so on."""
    chain = [unit.id]
    while (below := battle.by_id[chain[-1]].riding) is not None:
        chain.append(below)
    return chain


def _facing_the_enemy(battle: Battle, unit: Unit) -> Unit:
    # Turning toward a hidden enemy would give it away.
    enemies = [enemy for enemy in battle.enemies(unit) if not concealed(battle, enemy)]
    if not enemies:
        return unit
    nearest = min(enemies, key=lambda enemy: gap(battle, unit, enemy))
    degrees = bearing(centre_of(battle, unit), centre_of(battle, nearest))
    return unit.changed(facing=battle.board.grid.nearest_direction(degrees))
