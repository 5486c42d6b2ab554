"""Scenario files: a ruleset, a map and the units on it."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from bot.formats import measures
from bot.formats.areas import check_on
from bot.formats.documents import Document, localised, read_toml
from bot.formats.fog_table import as_explored, read_explored
from bot.formats.goals import read_goals, with_goals
from bot.formats.imported import Note
from bot.formats.maps import build_board, read_map
from bot.formats.midway import at_midway, read_midway
from bot.formats.pictures import BACKGROUND_SIDE, PORTRAIT_SIDE, Album, from_base64
from bot.formats.problems import Problems, each_of, excess, flaw, gathering, within
from bot.formats.rulesets import read_options, ruleset_from, ruleset_notes, with_options
from bot.formats.sheet import SHEET, identifier, read_named_sheet, team
from bot.formats.shipped import DEFAULT_ARENA, DEFAULT_RULESET, ruleset, ruleset_names, titled
from bot.formats.text import fold
from bot.formats.units import filled, misplaced, populate
from bot.formats.values import (
    Fields,
    distinct,
    flag,
    label,
    listing,
    mapping,
    optional,
    table,
    whole,
)
from bot.formats.vocabulary import find, unknown
from bot.words import Lang
from engine import limits
from engine.battle import Base, Battle
from engine.board.map import Board
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.sighting import looked
from engine.systems.registry import system_of

Rulesets = Mapping[str, Ruleset]
NO_RULESETS: Rulesets = MappingProxyType({})

_TITLE_LENGTH = 100
_DIGEST = re.compile("[0-9a-f]{64}")
_SQUAD = ("team", "trait", "sight", "retreat_at")


class Scenario(NamedTuple):
    battle: Battle
    images: dict[str, bytes]
    notes: tuple[Note, ...]


def _sheets(value: object) -> list[Fields]:
    if isinstance(value, list) and len(value) > limits.UNITS:
        raise excess("too_many_units", count=len(value), limit=limits.UNITS)
    sheets: list[Fields] = listing(read_named_sheet, limits.UNITS)(value)
    return sheets


SECTIONS = {
    "title": lambda value: label(value, _TITLE_LENGTH) if value != "" else "",
    "ruleset": lambda value: ruleset_from(value) if isinstance(value, dict) else label(value),
    "rules": read_options,
    "map": read_map,
    "units": _sheets,
    "squads": mapping(label, table({key: SHEET[key] for key in _SQUAD})),
    "alliances": listing(distinct(team)),
    "bases": listing(table({"at": measures.cell, "team": optional(team)}, "at"), limits.UNITS),
    "goals": read_goals,
    "cleared": listing(team, limits.UNITS),
    "midway": read_midway,
    "explored": read_explored,
    "exploring": flag,
    "from_exploring": flag,
    "past_rounds": lambda value: whole(value, low=0),
    "images": mapping(identifier, from_base64, limits.UNITS + 1),
}


def load_scenario(data: bytes, lang: Lang = "ja", rulesets: Rulesets = NO_RULESETS) -> Battle:
    """A battle that has not started. `rulesets` are those that a server has uploaded."""
    return scenario_from(read_toml(data), lang, rulesets).battle


def scenario_problems(data: bytes, lang: Lang = "ja") -> list[Refusal]:
    """Each error, with its place. Where units stand is judged once everything else is right."""
    try:
        scenario_from(read_toml(data), lang, NO_RULESETS, strict=True)
    except Refusal as refusal:
        return each_of(refusal)
    return []


def scenario_from(
    document: Document, lang: Lang, rulesets: Rulesets, *, strict: bool = False
) -> Scenario:
    """A unit stands where the file puts it, on a wall or on another unit too, unless `strict`."""
    if not document:
        raise flaw("empty")
    document = localised(document, lang)
    sections = table(SECTIONS)(document)
    problems, album = Problems(), _album_for(sections)
    with within("ruleset"):
        rules = _ruleset(sections.get("ruleset", DEFAULT_RULESET), rulesets)
    with problems.at("map"):
        ground, options = _with_arena(sections.get("map", {}), lang)
        ground = _with_picture(ground, "background", sections, album)
        board = build_board(ground, rules)
    with problems.at("units"):
        sheets = _filled_sheets(sections, rules, lang, album)
    problems.settle()
    battle = Battle(
        board=board,
        rules=with_options(rules, options | sections.get("rules", {})),
        title=sections.get("title", ""),
        exploring=sections.get("exploring", False) or not system_of(rules).profile.fights,
        from_exploring=sections.get("from_exploring", False),
        cleared=tuple(filter(None, sections.get("cleared", ()))),
        past_rounds=sections.get("past_rounds", 0),
        alliances=tuple(tuple(filter(None, teams)) for teams in sections.get("alliances", ())),
    )
    with problems.at("bases"):
        battle = battle.changed(bases=_bases(board, sections.get("bases", [])))
    with problems.at("units"):
        battle = populate(battle, sheets, forced=not strict)
    problems.settle()
    with within("goals"):
        battle = with_goals(battle, sections.get("goals", []))
    notes = [Note("misplaced", facts) for facts in misplaced(battle, sheets)]
    if battle.options.zoc != (options | sections.get("rules", {})).get("zoc", rules.options.zoc):
        notes.append(Note("zones_too"))
    for key, written in document.items():
        if find(key, SECTIONS) == "ruleset" and isinstance(written, dict):
            notes += ruleset_notes(written) if battle.options.zoc == rules.options.zoc else ()
    if "midway" in sections and battle.exploring:
        raise flaw("midway_exploring")
    if "midway" in sections:
        battle, said = at_midway(battle, sections["midway"])
        notes += said
    with within("explored"):
        battle = looked(as_explored(battle, sections.get("explored", {})))
    return Scenario(battle, album.images, tuple(notes))


def _ruleset(given: str | Ruleset, uploaded: Rulesets) -> Ruleset:
    if isinstance(given, Ruleset):
        return given
    for name, rules in uploaded.items():
        if fold(name) == fold(given):
            return rules
    if find(given, ruleset_names()):
        return ruleset(given)
    names = [*ruleset_names(), *uploaded]
    raise unknown("unknown_ruleset", given, {fold(name): name for name in names}, names)


def _with_arena(ground: Fields, lang: Lang) -> tuple[Fields, Fields]:
    """The map's keys on top of its arena's, and the arena's options."""
    sources = [key for key in ("arena", "rows", "size") if key in ground]
    if len(sources) > 1:
        raise flaw("map_sources", keys=sources)
    if sources and "arena" not in sources:
        return ground, {}
    with within("arena"):
        arena = titled("arenas", ground.get("arena", DEFAULT_ARENA), lang)
    merged = read_map(arena["map"])
    for key, value in ground.items():
        if key in merged and isinstance(value, dict | list):
            value = merged[key] | value if isinstance(value, dict) else merged[key] + value
        merged[key] = value
    return merged, read_options(arena.get("rules", {}))


def _album_for(sections: Fields) -> Album:
    """With the pictures in use weighed, and none yet decoded."""
    album, images = Album(), sections.get("images", {})
    used = [(sections.get("map", {}).get("background"), BACKGROUND_SIDE)]
    used += [(sheet.get("portrait"), PORTRAIT_SIDE) for sheet in sections.get("units", [])]
    for name, side in dict.fromkeys(used):
        if name in images:
            with within("images"), within(name):
                album.weigh(images[name], side)
    return album


def _with_picture(fields: Fields, key: str, sections: Fields, album: Album) -> Fields:
    """A picture is one in `[images]`, or the hash of one that is stored already."""
    name, images = fields.get(key), sections.get("images", {})
    if name is None or (name not in images and _DIGEST.fullmatch(name)):
        return fields
    with within(key):
        if name not in images:
            raise flaw("unknown_picture", text=name)
        side = PORTRAIT_SIDE if key == "portrait" else BACKGROUND_SIDE
        return fields | {key: album.add(name, images[name], side)}


def _filled_sheets(sections: Fields, rules: Ruleset, lang: Lang, album: Album) -> list[Fields]:
    squads, sheets = sections.get("squads", {}), []
    with gathering() as problems:
        for position, sheet in enumerate(sections.get("units", []), 1):
            with problems.at(f"[{position}]"):
                pictured = _with_picture(sheet, "portrait", sections, album)
                sheets.append(filled(pictured, rules, lang, _squad(squads, sheet)))
    return sheets


def _squad(squads: dict[str, Fields], sheet: Fields) -> Fields:
    """Squads need no table. Where there is one, a name that it lacks is a slip."""
    name = sheet.get("squad")
    if name is None or not squads:
        return {}
    if name not in squads:
        with within("squad"):
            raise unknown("unknown_value", name, {fold(key): key for key in squads}, squads)
    return squads[name]


def _bases(board: Board, written: list[Fields]) -> tuple[Base, ...]:
    with gathering() as problems:
        for position, base in enumerate(written, 1):
            with problems.at(f"[{position}]"):
                check_on(board, base["at"])
                if any(other["at"] == base["at"] for other in written[: position - 1]):
                    raise flaw("repeated_key", key=base["at"])
    return tuple(Base(**base) for base in written)
