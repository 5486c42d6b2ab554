"""The data files under assets/, found by their id or by their name in either language."""

import tomllib
from collections.abc import Mapping
from functools import cache

import msgspec

import assets
from bot.formats.documents import Document, localised
from bot.formats.problems import flaw
from bot.formats.sheet import read_sheet
from bot.formats.text import fold
from bot.formats.values import Fields
from bot.formats.vocabulary import choose, find, unknown
from bot.words import LANGS, Lang
from engine.rules import Ruleset
from engine.systems.registry import system_of

DEFAULT_RULESET = "tactics"
DEFAULT_ARENA = "open"
_PLAIN_TEMPLATES = "free"
"""For a ruleset with none of its own: they have no figure that belongs to one game."""


@cache
def documents(folder: str) -> dict[str, Document]:
    files = sorted((assets.ROOT / folder).glob("*.toml"))
    return {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}


def titled(folder: str, name: str, lang: Lang) -> Document:
    """An arena or a scenario."""
    shelf = documents(folder)
    spelt = {text: key for key, file in shelf.items() for text in (*file["title"].values(), key)}
    keys = {fold(text): key for text, key in spelt.items()}
    if fold(name) not in keys and (key := find(name, shelf)):
        name = key
    if fold(name) not in keys:
        written = {fold(text): text for text in spelt}
        raise unknown(f"unknown_{folder}", name, written, offered(folder, lang))
    document: Document = localised(shelf[keys[fold(name)]], lang)
    return document


def offered(folder: str, lang: Lang) -> list[str]:
    """What to type for each arena or scenario. The ids are English, and shorter than the titles."""
    return [key if lang == "en" else file["title"][lang] for key, file in documents(folder).items()]


def ruleset_names() -> list[str]:
    return sorted(documents("rulesets"), key=lambda name: name != DEFAULT_RULESET)


def ruleset(name: str) -> Ruleset:
    return _ruleset(choose(name, ruleset_names(), "unknown_ruleset"))


@cache
def _ruleset(name: str) -> Ruleset:
    return msgspec.convert(documents("rulesets")[name], Ruleset)


def base_of(rules: Ruleset) -> Ruleset:
    """The shipped ruleset that this one is, or extends. Each has a game system of its own."""
    system = system_of(rules)
    return next(
        base for base in map(_ruleset, ruleset_names()) if system_of(base).name == system.name
    )


def templates(ruleset_name: str, lang: Lang, *, levelled: bool | None = None) -> list[str]:
    """Display names, of all or of those that come in levels or do not.

    An uploaded ruleset has those of `base_of` it.
    """
    entries = _templates(ruleset(ruleset_name)).values()
    return [one["name"][lang] for one in entries if levelled in (None, "levels" in one)]


def _templates(rules: Ruleset) -> Mapping[str, Document]:
    return _templates_of(base_of(rules).name)


@cache
def _templates_of(ruleset_name: str) -> Mapping[str, Document]:
    """A ruleset's may be in several files: `5e.classes.toml`, `5e.monsters.toml`."""
    shelf = documents("templates")
    files = [file for stem, file in shelf.items() if stem.partition(".")[0] == ruleset_name]
    return {key: one for file in files or [shelf[_PLAIN_TEMPLATES]] for key, one in file.items()}


@cache
def _template_keys(ruleset_name: str) -> dict[str, str]:
    entries = _templates_of(ruleset_name).items()
    others = {fold(name): key for key, entry in entries for name in entry.get("also", ())}
    names = {fold(entry["name"][lang]): key for key, entry in entries for lang in LANGS}
    return others | names | {fold(key): key for key, _ in entries}


def _entry(name: str, rules: Ruleset) -> Document | None:
    key = _template_keys(base_of(rules).name).get(fold(name))
    return None if key is None else _templates(rules)[key]


def is_template(name: str, rules: Ruleset) -> bool:
    return _entry(name, rules) is not None


def levels(name: str, rules: Ruleset) -> list[int]:
    """Those at which a class is ready. Any other template has none."""
    return [int(level) for level in (_entry(name, rules) or {}).get("levels", ())]


def template(name: str, rules: Ruleset, lang: Lang, level: int | None = None) -> Fields | None:
    """A template's sheet, with its `name` in `lang`. A class is at its first level unless given."""
    entry = _entry(name, rules)
    if entry is None:
        return None
    sheet = {key: value for key, value in entry.items() if key not in ("also", "levels")}
    if ready := levels(name, rules):
        level = ready[0] if level is None else level
        if level not in ready:
            raise flaw("class_level", name=entry["name"][lang], level=level, levels=ready)
        sheet |= entry["levels"][str(level)] | {"level": level}
    found: Fields = read_sheet(localised(sheet, lang))
    return found


def required_template(name: str, rules: Ruleset, lang: Lang, level: int | None = None) -> Fields:
    if (sheet := template(name, rules, lang, level)) is not None:
        return sheet
    base = base_of(rules).name
    written = {fold(text): text for each in LANGS for text in templates(base, each)}
    reason = (
        "unknown_monster_template" if system_of(rules).profile.has_abilities else "unknown_template"
    )
    raise unknown(reason, name, written, templates(base, lang))
