"""Ruleset files, which extend a shipped ruleset, and the options that a table can change."""

from typing import Any, get_args

import msgspec

from bot.formats import measures
from bot.formats.documents import read_toml
from bot.formats.imported import Note
from bot.formats.problems import flaw, gathering, quoted, within
from bot.formats.sheet import SHEET, read_sheet
from bot.formats.shipped import base_of, ruleset, ruleset_names
from bot.formats.units import unit_from
from bot.formats.values import Fields, Reader, label, mapping, one_of, shape_of, table
from bot.formats.vocabulary import find
from engine.rules import Deed, Options, Ruleset, WeaponRule
from engine.terms import WeaponKind

OPTIONS = shape_of(Options, cell_length=measures.cell_length)
read_options: Reader = table(OPTIONS)

_MACHINERY = ("economy", "contact", "resolver", "flight")
"""These name code that works only in the shipped combinations, so `extends` alone sets them."""
_PERSONAL = frozenset(
    {"name", "nicknames", "at", "player", "portrait", "owner", "riding", "template"}
    | {"current_hp", "troops", "assist", "forced"}
)
"""Fields that make no sense as a default for every unit."""


def load_ruleset(data: bytes) -> Ruleset:
    return ruleset_from(read_toml(data))


def ruleset_from(document: object) -> Ruleset:
    return with_options(*_as_written(document))


def ruleset_notes(document: object) -> tuple[Note, ...]:
    """What `ruleset_from` sets although the document does not."""
    rules, options = _as_written(document)
    return () if with_options(rules, options) == rules else (Note("zones_too"),)


def _as_written(document: object) -> tuple[Ruleset, Fields]:
    """With the options that it gives."""
    if not isinstance(document, dict):
        raise flaw("not_table", text=quoted(document))
    extends = [value for key, value in document.items() if find(key, ("extends",))]
    if not extends:
        raise flaw("missing_key", key="extends")
    with within("extends"):
        base = ruleset(label(extends[0]))
    changes = table(_shape(base), "name")(document)
    del changes["extends"]
    try:
        rules = msgspec.convert(_merged(_plain(base), changes), Ruleset)
    except msgspec.ValidationError as error:
        raise flaw("incomplete", detail=str(error)) from None
    _check(rules)
    return rules, changes.get("options", {})


def _shape(base: Ruleset) -> dict[str, Reader]:
    weapon = table(shape_of(WeaponRule, bands=measures.bands))
    shape = shape_of(
        Ruleset,
        name=_new_name,
        extends=label,
        options=read_options,
        deeds=mapping(one_of(dict.fromkeys((*base.deeds, "face"))), table(shape_of(Deed))),
        weapons=mapping(one_of(get_args(WeaponKind)), weapon),
        unarmed_damage=measures.dice,
        unit=table({key: _default(read) for key, read in SHEET.items() if key not in _PERSONAL}),
    )
    return shape | {key: _unchanged(getattr(base, key)) for key in _MACHINERY}


def _new_name(value: object) -> str:
    name = label(value)
    if find(name, ruleset_names()):
        raise flaw("shipped_name", name=name)
    return name


def _unchanged(fixed: str) -> Reader:
    def read(value: object) -> str:
        if value != fixed:
            raise flaw("machinery", value=fixed)
        return fixed

    return read


def _default(read: Reader) -> Reader:
    """A default is checked now and kept as it was written, which is a number or text."""

    def read_default(value: object) -> int | str:
        if not isinstance(value, int | float | str):
            raise flaw("not_text", text=quoted(value))
        read(value)
        return value if type(value) is int else str(value)

    return read_default


def _check(rules: Ruleset) -> None:
    with gathering() as problems:
        for kind, weapon in rules.weapons.items():
            with problems.at(f"weapons.{kind}"):
                if not weapon.bands and kind != "wired":
                    raise flaw("missing_key", key="bands")
        with problems.at("unit"):
            unit_from(read_sheet(rules.unit) | {"name": "unit"}, rules)
        with problems.at("altitudes"):
            if not 0 == rules.altitudes[0] < rules.altitudes[1] < rules.altitudes[2]:
                raise flaw("altitudes")


def _plain(value: Any) -> Any:
    """As plain data, defaults included."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(value) if isinstance(value, tuple) else value


def _merged(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: _merged(base.get(key), item) for key, item in changes.items()}
    return changes


def _changes(base: Any, merged: Any) -> Any:
    if isinstance(base, dict) and isinstance(merged, dict):
        return {k: _changes(base.get(k), item) for k, item in merged.items() if item != base.get(k)}
    return "" if merged is None else merged


def with_options(rules: Ruleset, options: Fields) -> Ruleset:
    """Engagement needs zones, so switching it on brings them unless `zoc` is given too."""
    if options.get("engagement") and rules.options.zoc == "none":
        options = {"zoc": "stop"} | options
    return msgspec.structs.replace(rules, options=msgspec.structs.replace(rules.options, **options))


def ruleset_document(rules: Ruleset) -> Fields:
    """How a ruleset differs from the shipped one that it extends."""
    base = base_of(rules)
    changes: Fields = _changes(_plain(base), _plain(rules))
    if rules.options.engagement and rules.options.zoc == "none":
        changes.setdefault("options", {})["zoc"] = "none"  # Left out, it would be read as stop.
    return {"name": rules.name, "extends": base.name} | changes
