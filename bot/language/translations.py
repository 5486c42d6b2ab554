"""What else the shipped spells and weapons are called, since tables mix their languages."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

import assets
from bot.language.text import fold
from bot.language.vocabulary import load, split


def names_for(weapon: str) -> frozenset[str]:
    """Folded: its own name, its translation, and each without its middle dots."""
    own = fold(weapon)
    names = _groups().get(own, frozenset([own]))
    return names | {name.replace("・", "") or name for name in names}


def by_name(weapons: list[str]) -> dict[str, str]:
    """A weapon's own name comes before another's translation."""
    others = {name: weapon for weapon in reversed(weapons) for name in names_for(weapon)}
    return others | {fold(weapon): weapon for weapon in reversed(weapons)}


@cache
def _groups() -> dict[str, frozenset[str]]:
    groups: dict[str, frozenset[str]] = {}
    for entry in _entries():
        names = frozenset(map(fold, (*entry["name"].values(), *entry.get("also", ()))))
        names = names.union(*(groups.get(name, ()) for name in names if name in _short()))
        groups |= {name: groups.get(name, frozenset()) | names for name in names}
    return groups


def _short() -> set[str]:
    return set(map(fold, load("names")["abilities"]))


def _entries() -> Iterator[dict[str, Any]]:
    for name, short in load("names")["abilities"].items():
        yield {"name": {"en": name}, "also": split(short)}
    for file in sorted(assets.ROOT.glob("spells/*.toml")):
        yield from tomllib.loads(file.read_text(encoding="utf-8")).values()
    for file in sorted(assets.ROOT.glob("templates/*.*.toml")):
        for template in tomllib.loads(file.read_text(encoding="utf-8")).values():
            for sheet in (template, *template.get("levels", {}).values()):
                yield from sheet.get("weapons", ())
