"""From a stat block to a sheet. Whatever no rule applies in full stays on it as text."""

import re
from dataclasses import dataclass, field
from typing import get_args

from bot.formats import feats
from bot.formats.faces import face_for
from bot.formats.problems import flaw
from bot.formats.sheet import read_named_sheet
from bot.formats.statblocks.arming import Arms
from bot.formats.statblocks.block import ABILITIES, CONDITIONS, DAMAGE_TYPES, Block
from bot.formats.statblocks.prose import FEET, tidy
from bot.formats.values import Fields, whole
from bot.formats.vocabulary import find
from bot.words import Lang
from engine.terms import EXHAUSTION, Check

_NONMAGICAL = re.compile(r"(?:from|by) non-?magical (?:weapons|attacks)|\bnon-?magical\b")
_SPEED = re.compile(rf"(?:(walk|fly|swim|climb):? )?(\d+)(?:{FEET})?")
_SENSE = re.compile(rf"(darkvision|blindsight|truesight):? (\d+){FEET}")
_SKILLS: tuple[str, ...] = get_args(Check)
_LONGEST_FIGURE = 500
_HOPPING = 10
"""Feet. A flier that walks no faster starts on the wing."""


@dataclass
class Monster:
    sheet: Fields = field(default_factory=dict)
    as_text: list[str] = field(default_factory=list)
    """The titles of what the table must apply, in part or whole."""
    unread: list[str] = field(default_factory=list)
    guessed: bool = False
    """It lacked its size, its speed or an ability score."""
    cut: bool = False
    """It has more than a sheet holds."""

    def keep(self, title: str, text: str) -> None:
        self.as_text.append(title or f"{text[:24]}…")
        self.sheet.setdefault("traits", []).append(f"{title}: {text}" if title else text)


def monster_from(block: Block, lang: Lang) -> Monster:
    for key, figure in (("name", block.name), ("hp", block.hp), ("ac", block.armour_class)):
        if figure in (None, ""):
            raise flaw("missing_key", key=key)
    monster = Monster(_figures(block), unread=list(block.unread))
    monster.guessed = not (block.size and block.speed and len(block.abilities) == len(ABILITIES))
    for read in (_skills, _speeds, _senses, _defences):
        read(block, monster)
    arms = Arms(monster.sheet["abilities"], lang, block.entries)
    features = [*monster.sheet.get("features", ()), *arms.features]
    monster.sheet |= arms.fields() | {"features": features}
    for title, text in arms.left:
        monster.keep(title, text)
    facts = [f"{key}: {text}" for key, text in block.facts.items() if text and key != "Challenge"]
    texts = [*monster.sheet.get("traits", ()), *(["; ".join(facts)] if facts else ())]
    longest = feats.TRAIT_LENGTH
    monster.cut = len(texts) > feats.TRAITS or any(len(text) > longest for text in texts)
    monster.sheet["traits"] = [tidy(text)[:longest] for text in texts[: feats.TRAITS]]
    weapons = monster.sheet.pop("weapons")  # Each has been checked already.
    given = {key: value for key, value in monster.sheet.items() if value}
    zero = {key: 0 for key in ("defence", "initiative_bonus") if monster.sheet.get(key) == 0}
    monster.sheet = read_named_sheet(given | zero) | {"weapons": weapons}
    return monster


def _figures(block: Block) -> Fields:
    figures = {"hp": block.hp, "ac": block.armour_class, "abilities": block.abilities}
    sheet: Fields = read_named_sheet({"name": block.name} | figures)
    whole(sheet["hp"], low=1)
    creature = block.creature.lower()
    return sheet | {
        "size": block.size,
        "creature": "swarm" if creature.startswith("swarm") else creature,
        "icon": None if face_for(sheet["name"]) else face_for(creature),
        "challenge": block.facts.get("Challenge", "").partition(" ")[0],
        "saves": block.saves,
        "initiative_bonus": block.initiative,
    }


def _skills(block: Block, monster: Monster) -> None:
    for name, bonus in block.skills.items():
        if skill := find(name, _SKILLS):
            monster.sheet.setdefault("checks", {})[skill] = bonus
        else:
            monster.keep("Skill", f"{name} {bonus}")


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", _plain(text)) if item.strip(" -")]


def _plain(text: str) -> str:
    return tidy(text[:_LONGEST_FIGURE]).lower()


def _speeds(block: Block, monster: Monster) -> None:
    sheet, left = monster.sheet, []
    if "hover" in block.speed.lower():
        sheet["features"] = ["hover"]
    for item in _items(re.sub(r"\(hover\)", "", block.speed, flags=re.IGNORECASE)):
        match = _SPEED.match(item)
        key = {None: "move", "walk": "move"}.get(match[1], match[1]) if match else None
        if match and key and key not in sheet:
            sheet[key] = f"{match[2]}ft"
            if match.end() == len(item):
                continue
        left.append(item)
    if block.speed:
        sheet.setdefault("move", "0ft")
    if "fly" in sheet and int(sheet["move"].removesuffix("ft")) <= _HOPPING:
        sheet["mode"] = "fly"
    if left:
        monster.keep("Speed", ", ".join(left))


def _senses(block: Block, monster: Monster) -> None:
    left = []
    for item in _items(block.senses):
        if match := _SENSE.match(item):
            key = "darkvision" if match[1] == "darkvision" else "blindsight"
            monster.sheet[key] = f"{match[2]}ft"
        applied = match and match.end() == len(item) and match[1] != "truesight"
        if not applied and not item.startswith("passive"):
            left.append(item)
    if left:
        monster.keep("Senses", ", ".join(left))


def _defences(block: Block, monster: Monster) -> None:
    for title, text, share in (
        ("Vulnerabilities", block.vulnerabilities, -100),
        ("Resistances", block.resistances, 50),
        ("Immunities", block.immunities, 100),
    ):
        groups = [group.strip() for group in _plain(text).split(";")]
        if left := [group for group in groups if not _defend(monster.sheet, group, share)]:
            monster.keep(title, "; ".join(left))


def _defend(sheet: Fields, group: str, share: int) -> bool:
    """Whether all of it is applied. A proviso holds for the physical types that lead up to it."""
    words = re.findall(r"[a-z']+", _NONMAGICAL.sub(" nonmagical ", group))
    plain = [w for w in words if w in (*DAMAGE_TYPES, *CONDITIONS, "exhaustion")]
    others = [w for w in words if w not in (*plain, "and", "damage", "none", "nonmagical")]
    if "stoneskin" in words or (others and "nonmagical" not in words):
        plain = _before_the_proviso(group, plain)
    for word in plain:
        if word not in DAMAGE_TYPES:
            sheet.setdefault("immune", []).extend(EXHAUSTION if word == "exhaustion" else [word])
        elif "nonmagical" in words and word in ("bludgeoning", "piercing", "slashing"):
            sheet.setdefault("resist_nonmagical", {})[word] = max(0, share)
        else:
            sheet.setdefault("resist", {})[word] = share
    return not others


def _before_the_proviso(group: str, words: list[str]) -> list[str]:
    alone = _items(group)
    return [w for w in words if w in alone and w not in ("bludgeoning", "piercing", "slashing")]
