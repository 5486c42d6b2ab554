"""Where typed values become a unit's fields and a table's options, in either language."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast, get_args, get_type_hints

import msgspec

from bot.formats import measures, resources, units
from bot.formats.problems import flaw, within
from bot.formats.rulesets import OPTIONS, with_options
from bot.formats.sheet import SHEET, TROOPS
from bot.formats.text import fold, narrow
from bot.formats.typed import (
    FIELDS,
    LISTS,
    SCORES,
    TABLES,
    check_value,
    field_for,
    is_initiative_bonus,
    is_speed,
    read_line_sheet,
    speed_in_feet,
)
from bot.formats.values import Fields, is_nothing, items_of, number, whole
from bot.formats.vocabulary import choose, find, name_of
from bot.words import Lang
from engine import limits
from engine.battle import Battle
from engine.counters import spelling
from engine.lengths import in_cells, lengthened
from engine.refusal import Refusal
from engine.rules import Options, Ruleset
from engine.scores import ABILITIES, score
from engine.setup import check_name, check_place, fit_to_rules
from engine.space import level_at
from engine.systems.registry import system_of
from engine.terms import Ability
from engine.unit import Unit

_ATTRIBUTES = {"current_hp": "hp", "troops": "hp", "ap": "ap_left", "max_ap": "ap"}
"""In play, `hp` and `ap` are what is left. On a sheet they are the maximums."""
_ONLY_AT_FIRST = ("template", "forced", "spells")
_NEVER_A_BONUS = ("hp", "max_hp", "current_hp", "troops", "ap", "max_ap", "move", "initiative")
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Unit)}
_CHANGE = re.compile(r"[+-] ?[0-9.]+")


@contextmanager
def as_typed() -> Iterator[None]:
    """What would be a bad file is, when typed, a line that was not understood."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code != "bad_file":
            raise
        raise Refusal("not_understood", refusal.reason, **refusal.facts) from None


@as_typed()
def field_key(text: str) -> str:
    if find(text, ABILITIES):
        return "abilities"
    if find(text, ("height",)):
        return "altitude"  # Only in play: on an imported sheet it is how tall someone is.
    return choose(text, FIELDS, "unknown_key")


def is_field_name(text: str) -> bool:
    return find(text, (*FIELDS, *ABILITIES, "height")) is not None


def measured_in_feet(options: Options) -> bool:
    return options.cell_length.endswith("ft")


def field_names(lang: Lang) -> list[str]:
    return [name_of(key, lang) for key in FIELDS if key not in _ONLY_AT_FIRST]


@as_typed()
def parse_fields(text: str, *, feet: bool = False, scored: bool = False) -> Fields:
    """A checked sheet from `アリス hp=30 命中70 移動:3`. Words before any field are the name.

    With `feet`, `speed=30` is a length.
    """
    return read_line_sheet(text, feet=feet, scored=scored)


def field_value(unit: Unit, key: str) -> Any:
    """What `set_field` changes for a key."""
    field = field_key(key)
    return getattr(unit, "move" if field == "assist" else _ATTRIBUTES.get(field, field), None)


@as_typed()
def set_field(unit: Unit, key: str, value_text: str, battle: Battle) -> Unit:
    """`+3` and `-3` are relative and `=-3` is not. In a list, `+x` adds and `-x` removes."""
    if ability := find(key, ABILITIES):
        signed = _CHANGE.fullmatch(narrow(value_text.strip()))
        figure = (
            score(unit, cast(Ability, ability)) + whole(_signed(value_text))
            if signed
            else value_text
        )
        key, value_text = "abilities", f"{ability} {figure}"
    text = value_text.strip()
    field = field_for(field_key(key), text)
    if system_of(battle.rules).profile.has_abilities and is_initiative_bonus(field, text):
        field, text = "initiative_bonus", "=" + narrow(text).removeprefix("=")
    if is_speed(key) and measured_in_feet(battle.options):
        text = _speed_in_feet(text, battle.options)
    if find(key, ("height",)) and measured_in_feet(battle.options) and narrow(text).isdecimal():
        text += "ft"
    if field != "initiative" or unit.initiative is None:
        check_value(field, text)
    if narrow(text).startswith("=+") and field in _NEVER_A_BONUS:
        raise Refusal("not_understood", "set_or_add", text=text[: limits.NAME_LENGTH])
    with within(key):
        changed = _with_field(unit, field, text, battle)
        units.check_ranges(changed)
    if field == "can_fly" and not changed.can_fly:
        changed = changed.changed(fly=None)
    changed = fit_to_rules(battle, units.with_plain_references(changed))
    if field == "name":
        check_name(battle, changed)
    if field in ("at", "size", "footprint"):
        check_place(battle, changed, changed.at)
    return changed


@as_typed()
def sheet_over(old: Fields, new: Fields) -> Fields:
    return resources.over(old, new)


@as_typed()
def with_more(unit: Unit, field: str, value: object) -> Unit:
    """With more counters, params or palette lines."""
    if not value:
        return unit
    with within(field):
        old = {field: msgspec.to_builtins(getattr(unit, field))}
        merged = resources.over(old, {field: SHEET[field](value)})
    return unit.changed(**{field: msgspec.convert(merged[field], _TYPES[field])})


def with_entry(unit: Unit, field: str, name: str, value: str | None) -> Unit:
    """With one counter or param made, or with None removed."""
    if value is not None:
        return with_more(unit, field, {name: value})
    entries = getattr(unit, field)
    if (known := spelling(name, entries)) is None:
        raise Refusal("cannot", "no_param", unit=unit, name=name[: limits.NAME_LENGTH])
    return unit.changed(**{field: {key: one for key, one in entries.items() if key != known}})


def _speed_in_feet(text: str, options: Options) -> str:
    """A change of 10 feet is one of two cells."""
    if not _CHANGE.fullmatch(narrow(text)):
        return speed_in_feet(text)
    sign, figure = _signed(text)[0], _signed(text)[1:]
    length = speed_in_feet(figure)
    return text if length == figure else f"{sign}{in_cells(length, options)}"


def _with_field(unit: Unit, field: str, text: str, battle: Battle) -> Unit:
    if field == "riding" and not is_nothing(text):
        units.linked(battle, unit, field, text)  # A circle is named before any other fault.
    moves_others = field in ("at", "riding") and battle.riders(unit)
    if field in _ONLY_AT_FIRST or moves_others or (field == "at" and unit.riding is not None):
        raise flaw("not_settable", key=field)
    if field in (*TABLES, "palette"):
        return with_more(unit, field, text)
    if field == "assist":
        return units.assisted(unit, SHEET[field](text), battle.rules)
    if field in ("owner", "riding") and not is_nothing(text):
        return units.linked(battle, unit, field, text).by_id[unit.id]
    attribute = _ATTRIBUTES.get(field, field)
    if attribute in ("hp", "max_hp", "ap", "ap_left"):
        return _with_pool(unit, attribute, text, battle)
    value = msgspec.convert(_value(unit, field, text, battle), _TYPES[field])
    return unit.bearing(value) if field == "effects" else unit.changed(**{field: value})


def _with_pool(unit: Unit, attribute: str, text: str, battle: Battle) -> Unit:
    troops = battle.rules.counts_troops and "hp" in attribute
    low, high = int(attribute == "max_hp"), TROOPS if troops else limits.STAT
    if _CHANGE.fullmatch(narrow(text)):
        top = max(unit.hp, unit.stat("max_hp")) if attribute == "hp" else high
        amount = max(low, min(top, high, getattr(unit, attribute) + whole(_signed(text))))
    else:
        amount = whole(narrow(text).removeprefix("="), low, high)
    if attribute == "hp":
        return unit.changed(hp=amount, max_hp=max(unit.max_hp, amount - unit.bonus("max_hp")))
    if attribute == "max_hp":
        return unit.changed(max_hp=amount, hp=min(unit.hp, amount))
    if attribute == "ap":
        return unit.changed(ap=amount, ap_left=max(0, unit.ap_left + amount - unit.ap))
    return unit.changed(ap_left=amount)


def _signed(text: str) -> str:
    return narrow(text).replace(" ", "")


def _value(unit: Unit, field: str, text: str, battle: Battle) -> Any:
    read, old, sign = SHEET[field], getattr(unit, field), narrow(text[:1])
    if field == "at":
        return measures.cell(text)
    if field == "altitude" and isinstance(height := _length_in(text), str):
        return read(level_at(battle, height))
    if field == "resist":
        return {} if is_nothing(text) else {k: v for k, v in (old | read(text)).items() if v}
    if field in SCORES:
        return {} if is_nothing(text) else old | read(text)
    if field in LISTS and sign in ("+", "-") and text[1:]:
        return read(_edited(field, msgspec.to_builtins(old), sign, text[1:]))
    if _CHANGE.fullmatch(narrow(text)) and field == "move" and isinstance(old, str):
        return read(lengthened(old, whole(_signed(text)), battle.options))
    if _CHANGE.fullmatch(narrow(text)) and type(old) in (int, float):
        return read(old + number(_signed(text)))
    return read(text[1:] if sign == "=" else text)


def _length_in(text: str) -> object:
    return measures.length(text) if text[-1:].isalpha() else None


def _edited(field: str, old: list[Any], sign: str, text: str) -> list[Any]:
    """An item that is added takes the place of one of the same name."""
    given = (
        SHEET[field](text)
        if sign == "+" or field in ("tags", "statuses", "immune", "features")
        else items_of(text)
    )
    names, known = {_item_name(item) for item in given}, {_item_name(item) for item in old}
    if sign == "-" and not names <= known:
        raise flaw("unknown_value", text=text[: limits.NAME_LENGTH])
    kept = [item for item in old if _item_name(item) not in names]
    return kept + given if sign == "+" else kept


def _item_name(item: Any) -> str:
    return fold(item["name"] if isinstance(item, dict) else item)


@as_typed()
def option_key(text: str) -> str:
    return choose(text, OPTIONS, "unknown_option")


def option_names(lang: Lang) -> list[str]:
    return [name_of(key, lang) for key in OPTIONS]


def option_values(key: str) -> list[str]:
    """Empty for an option that takes a number or a length."""
    kind = get_type_hints(Options)[option_key(key)]
    return ["true", "false"] if kind is bool else list(get_args(kind))


@as_typed()
def set_option(rules: Ruleset, key: str, value_text: str) -> Ruleset:
    option = option_key(key)
    with within(key):
        return with_options(rules, {option: OPTIONS[option](value_text)})
