"""Weapons, effects and skills: as tables, or in the short form `name/part/part`."""

import re
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import get_args

from bot.formats import abilities, feats, measures, resources
from bot.formats.problems import flaw, quoted
from bot.formats.text import narrow
from bot.formats.values import Fields, Reader, listing, optional, pairs_of, shape_of, table
from bot.formats.vocabulary import choose, find
from engine import limits
from engine.terms import STATUSES, Element, WeaponKind
from engine.unit import Effect, Skill, Weapon

_KINDS: tuple[str, ...] = get_args(WeaponKind)
_ELEMENTS: tuple[str, ...] = get_args(Element)
_SKILL_KINDS = ("strengthen", "weaken", "dispel")
_BAND = re.compile(r"[0-9]+[-~][0-9]+")
_DICE = re.compile(r"[0-9({]|[dD][0-9]")
_LABELS = ("cost", "range", "area", "effect", "damage")
_LONGEST_LABEL = 10
_SIZED = re.compile(r"[0-9.]+ ?-?(?:ft|m|マス)?[ の]*([^0-9]+)")
_PRICE = re.compile(r"(?:[A-Za-z]P|SAN)[ :=-]?[0-9]+|[0-9]+ ?(?:[A-Za-z]P|SAN)", re.IGNORECASE)
_SPACED_PRICE = re.compile(r"(?:[A-Z]P|SAN|cost [a-z]+[0-9]) [0-9]+", re.IGNORECASE)
_POOL = re.compile(r"[A-Za-z]P|SAN", re.IGNORECASE)
_PAUSE = re.compile(r"、|,(?![0-9])")
_SLASHED = re.compile(r"^[^0-9]*/|/(?![0-9]+(?:ft|m|マス)?(?: |$))")
_FAR = re.compile(r"[0-9]+ ?(ft|m|マス)?")

_effect_table = table(
    shape_of(
        Effect,
        tick=resources.tick,
        save=optional(feats.saving_throw),
        save_ends=optional(feats.saving_throw),
        dice=feats.added_dice,
    ),
    "name",
)
_weapon_table = table(
    shape_of(
        Weapon,
        damage=partial(measures.dice, references=True),
        bands=measures.bands,
        extra=feats.parts,
        save=optional(feats.saving_throw),
        hp_pool=optional(measures.dice),
        upcast=optional(feats.upcast),
        teleport=optional(feats.distance),
        cost=abilities.cost,
        range=optional(abilities.reach),
        area=optional(abilities.area),
        effect=optional(lambda value: _landing(value)),
    )
)
_skill_table = table(shape_of(Skill), "name", "kind")


def _spelt_out(value: object, add_part: Callable[[Fields, str], None]) -> object:
    """The table that a short form stands for. Each part is known by its looks."""
    if not isinstance(value, str):
        return value
    name, *parts = re.split("[/／]", value[: limits.MESSAGE_LENGTH])
    fields: Fields = {"name": name}
    for part in filter(None, map(narrow, parts)):
        add_part(fields, part)
    return fields


def _put(fields: Fields, key: str, value: object) -> None:
    if key in fields:
        raise flaw("repeated_key", key=key)
    fields[key] = value


def _landing(value: object) -> Fields:
    """An ability's effect: a table, the short form, or the words of the `effect` command."""
    if isinstance(value, str) and "/" not in narrow(value):
        value = abilities.typed_effect(value)
    effect: Fields = _effect_table(_spelt_out(value, _effect_part))
    return effect


def labelled(part: str) -> tuple[str, str] | None:
    """The key and the value of a part that says what it is: `range 6`, `消費MP3`, `円1`, `MP3`."""
    for end in range(min(len(part), _LONGEST_LABEL), 0, -1):
        head, rest = part[:end], part[end:].lstrip(" :=")
        if part[end - 1 : end + 1].isascii() and part[end - 1 : end + 1].isalpha() and rest:
            continue  # In the middle of a word.
        if key := find(head, _LABELS):
            return key, rest
        if find(head, abilities.SHAPES):
            return "area", part
    if (sized := _SIZED.fullmatch(part)) and find(sized[1], abilities.SHAPES):
        return "area", part
    return ("cost", part) if _PRICE.fullmatch(part) else None


def short_form(text: str) -> str:
    """The short form of a line with spaces between its parts: `Ice Lance 3D6 MP3 range 6`."""
    words = _PAUSE.sub(" ", text).split()
    if _SLASHED.search(narrow(text)):
        return text
    named = next((n for n in range(1, len(words)) if _begins_a_part(words[n])), len(words))
    return "/".join([" ".join(words[:named]), *spaced_parts(" ".join(words[named:]))])


def _begins_a_part(word: str) -> bool:
    """The capital of `Wall of Fire` keeps that word in the name."""
    word = narrow(word)
    if word.isalpha() and word.istitle():
        return False
    return bool(find(word, (*_KINDS, *_ELEMENTS)) or _DICE.match(word) or labelled(word))


def spaced_parts(text: str) -> list[str]:
    """A label takes the words up to its figure, and an effect all that follows it."""
    parts: list[str] = []
    words = _PAUSE.sub(" ", narrow(text)).split()
    for word, following in zip_longest(words, words[1:], fillvalue=""):
        if parts and _continues(parts[-1], word, following):
            parts[-1] += f" {word}"
        elif not _only_names_damage(parts, word, following):
            parts.append(word)
    return parts


def _continues(part: str, word: str, following: str) -> bool:
    if is_unfinished(part) or _SPACED_PRICE.fullmatch(f"{part} {word}"):
        return True
    # `cost 3 MP` and `3 MP`, but not `3 MP 2`.
    price = (label[1] if label[0] == "cost" else "") if (label := labelled(part)) else part
    return price.isdecimal() and bool(_POOL.fullmatch(word)) and not following.isdecimal()


def _only_names_damage(parts: list[str], word: str, following: str) -> bool:
    """The last word of `2D6 fire damage`."""
    rolled = any(_DICE.match(part) and not labelled(part) for part in parts)
    return rolled and bool(find(word, ("damage",))) and not _DICE.match(following.lstrip("+-"))


def is_unfinished(part: str) -> bool:
    label = labelled(part)
    return label is not None and (label[0] == "effect" or not re.search("[0-9]", part))


def _is_long_range(fields: Fields, part: str) -> bool:
    """Whether a part is the second figure of `range 80/320ft`, and not damage."""
    if list(fields)[-1] != "range" or not (far := _FAR.fullmatch(part)):
        return False
    return bool(far[1]) or "damage" in fields


def _weapon_part(fields: Fields, part: str) -> None:
    if _BAND.fullmatch(part):
        fields.setdefault("bands", []).append(part)
    elif _is_long_range(fields, part):
        fields["range"] += f"/{part}"
    elif not find(part, (*_KINDS, *_ELEMENTS)) and (named := labelled(part)):
        _put(fields, *named)
    elif _DICE.match(part):
        if "damage" in fields:
            raise flaw("two_damages", first=quoted(fields["damage"]), second=quoted(part))
        _put(fields, "damage", part)
    elif part[-1].isdecimal() and not find(part, _KINDS):
        raise flaw("not_ability_part", text=quoted(part))
    elif (word := choose(part, (*_KINDS, *_ELEMENTS, "stowed"))) == "stowed":
        fields["stowed"] = True
    else:
        _put(fields, "kind" if word in _KINDS else "element", word)


def read_weapon(value: object) -> Fields:
    weapon: Fields = _weapon_table(feats.with_parts(_spelt_out(value, _weapon_part)))
    if any(weapon.get(key) for key in ("teleport", "save", "concentration", "auto_hit", "hp_pool")):
        weapon.setdefault("damage", "0")
    if isinstance(value, str) and weapon.get("effect"):
        weapon.setdefault("damage", "0")  # `Sleep/magic/effect sleep` does nothing else.
    if weapon.get("range") and weapon.get("bands"):
        raise flaw("range_and_bands")
    if "name" not in weapon:
        if "kind" not in weapon:
            raise flaw("missing_key", key="name")
        weapon["name"] = weapon["kind"]
    if isinstance(value, str) and (kind := find(weapon["name"], _KINDS)):
        weapon.setdefault("kind", kind)  # `弓/2D6` is a bow.
    if isinstance(value, str) and (weapon.get("cost") or weapon.get("area")):
        weapon.setdefault("kind", "magic")
    if weapon.get("kind") == "wired" and not (weapon.get("bands") or weapon.get("range")):
        raise flaw("wired_bands", name=quoted(weapon["name"]))
    return weapon


def _effect_part(fields: Fields, part: str) -> None:
    if part.isdecimal():
        _put(fields, "turns", part)
    elif not part[-1].isdecimal() or find(part, STATUSES):
        fields.setdefault("statuses", []).append(choose(part, STATUSES))
    else:
        for key, amount in pairs_of(part):
            if find(key, ("extra_hp",)):
                _put(fields, "extra_hp", amount)
            else:
                group = "resist" if find(key, _ELEMENTS) else "changes"
                _put(fields.setdefault(group, {}), key, amount)


def _skill_part(fields: Fields, part: str) -> None:
    if part[0].isdecimal():
        _put(fields, "percent", part)
    elif part[-1].isdecimal():
        fields.update(pairs_of(part))
    else:
        _put(fields, "kind", choose(part, _SKILL_KINDS))


weapons: Reader = listing(read_weapon, limits.WEAPONS)
effects: Reader = listing(lambda v: _effect_table(_spelt_out(v, _effect_part)), limits.EFFECTS)
skills: Reader = listing(lambda v: _skill_table(_spelt_out(v, _skill_part)), limits.WEAPONS)
