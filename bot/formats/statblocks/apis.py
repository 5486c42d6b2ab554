"""Monsters in the JSON of 5e-database and of Open5e's two versions, which share most keys."""

import re
from collections.abc import Iterator

from bot.formats.problems import flaw, quoted, within
from bot.formats.statblocks.block import ABILITIES, ABILITY_NAMES, Block, Entry, Section
from bot.formats.values import Fields

_TELLING = {"hit_points", "armor_class", "challenge_rating", "ability_scores", "special_abilities"}
_SECTIONS: dict[str, Section] = {
    "special_abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "lair_actions": "lair",
}
_ACTION_TYPES: dict[str, Section] = {
    "BONUS_ACTION": "bonus",
    "REACTION": "reaction",
    "LEGENDARY_ACTION": "legendary",
    "LAIR_ACTION": "lair",
}
_SENSES = ("darkvision", "blindsight", "tremorsense", "truesight")
_FACTS = {"alignment": "Alignment", "languages": "Languages", "challenge_rating": "Challenge"}
_FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}
_OF_THE_CATALOGUE = re.compile(
    r"index|slug|key|url|document.*|updated_at|page_no|v2_converted_path|.*_all|modifiers"
)
"""Addresses in the source, and figures that follow from others."""


def entries_of(document: object) -> list[object] | None:
    """A list, a page of results or one monster. None if it holds no monsters."""
    if isinstance(document, dict):
        document = document.get("results", document.get("monsters", [document]))
    if not isinstance(document, list):
        return None
    found = any(isinstance(one, dict) and not _TELLING.isdisjoint(one) for one in document)
    return document if found else None


def read_block(entry: object) -> Block:
    left = {key: value for key, value in _table(entry).items() if value not in (None, "", [], {})}
    left |= _table(left.pop("resistances_and_immunities", {}))
    left |= _table(left.pop("ability_scores", {}))
    block = Block(
        name=left.pop("name", None),
        size=_text(left.pop("size", "")),
        creature=_text(left.pop("type", "")),
        armour_class=_armour_class(left.pop("armor_class", None)),
        hp=left.pop("hit_points", None),
        initiative=left.pop("initiative_bonus", None),
        abilities={name[:3]: left.pop(name) for name in ABILITY_NAMES if name in left},
        speed=_lengths(left.pop("speed", None) or left.get("speed_all", "")),
        senses=_senses(left),
        vulnerabilities=_defences(left, "damage_vulnerabilities"),
        resistances=_defences(left, "damage_resistances"),
        immunities="; ".join(_defences(left, f"{of}_immunities") for of in ("damage", "condition")),
    )
    _take_bonuses(left, block)
    for key, section in _SECTIONS.items():
        with within(key):
            block.entries += _entries(left.pop(key, []), section)
    left["challenge_rating"] = _challenge(left)
    block.facts = {label: _text(left.pop(key, "")) for key, label in _FACTS.items()}
    block.unread = [quoted(key) for key in left if not _OF_THE_CATALOGUE.fullmatch(key)]
    return block


def _table(value: object) -> Fields:
    if not isinstance(value, dict):
        raise flaw("not_table", text=quoted(value))
    return value


def _tables(value: object) -> list[Fields]:
    return [_table(item) for item in (value if isinstance(value, list) else [value])]


def _text(value: object) -> str:
    """A word may come as a reference to its own record, and several as a list."""
    if isinstance(value, list):
        return "; ".join(_text(item) for item in value if not isinstance(item, list))
    if isinstance(value, dict):
        value = value.get("name", value.get("as_string"))
    return str(value) if isinstance(value, str | int | float) else ""


def _challenge(left: Fields) -> str:
    keys = ("challenge_rating_text", "challenge_rating", "challenge_rating_decimal", "cr")
    rating = next(filter(None, [_text(left.pop(key, "")) for key in keys]), "")
    rating = rating.rstrip("0").rstrip(".") if "." in rating else rating
    return _FRACTIONS.get(rating, rating)


def _armour_class(value: object) -> object:
    """Of several, the first needs no spell or change of shape."""
    return _tables(value)[0].get("value") if isinstance(value, list | dict) else value


def _lengths(value: object) -> str:
    """`{"walk": 30, "fly": "60 ft.", "hover": true}` as it is printed."""
    if not isinstance(value, dict):
        return _text(value)
    parts = []
    for key, length in value.items():
        name, text = key.replace("_", " "), _text(length).removesuffix(".0")
        if length is True:
            parts.append(f"({name})")
        elif key != "unit" and (length or (key == "walk" and text == "0")):
            bare = text.isdecimal() and "passive" not in name
            parts.append(f"{name} {text}{' ft.' * bare}")
    return ", ".join(parts)


def _senses(left: Fields) -> str:
    left.pop("normal_sight_range", None)
    ranges = {sense: left.pop(f"{sense}_range", None) for sense in _SENSES}
    ranges["passive_perception"] = left.pop("passive_perception", None)
    return _lengths(left.pop("senses", ranges))


def _defences(left: Fields, key: str) -> str:
    """Only the text for display has provisos such as `from nonmagical attacks`."""
    listed = _text(left.pop(key, ""))
    return _text(left.pop(f"{key}_display", "")) or listed


def _take_bonuses(left: Fields, block: Block) -> None:
    saves = _table(left.pop("saving_throws", {}))
    saves |= {name: left.pop(f"{name}_save") for name in ABILITY_NAMES if f"{name}_save" in left}
    block.skills = _table(left.pop("skills", {})) | _table(left.pop("skill_bonuses", {}))
    if "perception" in left:
        block.skills["perception"] = left.pop("perception")
    for one in _tables(left.pop("proficiencies", [])):
        kind, _, name = _text(one.get("proficiency")).lower().partition(": ")
        (block.skills if kind == "skill" else saves)[name] = one.get("value")
    block.saves = {k[:3]: v for k, v in saves.items() if k[:3] in ABILITIES and v is not None}


def _entries(value: object, section: Section) -> Iterator[Entry]:
    def place(one: Fields) -> int:
        order = one.get("order_in_statblock", one.get("order"))
        return order if isinstance(order, int) else 0

    for one in sorted(_tables(value), key=place):
        title = _text(one.get("name")) + _limit(one.get("usage") or one.get("usage_limits"))
        kind = _ACTION_TYPES.get(_text(one.get("action_type")), section)
        yield Entry(kind, title, _text(one.get("desc", one.get("description"))))


def _limit(usage: object) -> str:
    """As a printed title has it."""
    if not isinstance(usage, dict):
        return ""
    kind = _text(usage.get("type")).lower()
    figure = _text(usage.get("min_value") or usage.get("times") or usage.get("param"))
    if "rest" in kind:
        return " (Recharges after a Rest)"
    if not figure:
        return ""
    return (
        f" (Recharge {figure}{'-6' * (figure != '6')})"
        if "recharge" in kind
        else f" ({figure}/Day)"
    )
