"""A stat block's traits and actions as weapons, counters and features."""

import re
from collections.abc import Iterator

from bot.formats import gear
from bot.formats.statblocks.actions import is_restricted, weapon_from
from bot.formats.statblocks.block import Entry
from bot.formats.statblocks.casting import casting_from
from bot.formats.statblocks.multiattack import attacks_from
from bot.formats.statblocks.prose import Prose, tidy
from bot.formats.values import Fields
from bot.words import Lang
from engine import limits
from engine.refusal import Refusal

_LONGEST_TEXT = 4_000
_FEATURES = (
    "pack tactics",
    "magic resistance",
    "evasion",
    "flyby",
    "nimble escape",
    "cunning action",
)
_OPTION = re.compile(r"(?:^|(?<=[.:] ))((?:[A-Z][a-z]+ ){1,2}Breath)\. ")
_HEADINGS = {"legendary": "Legendary", "lair": "Lair", "reaction": "Reaction", "bonus": "Bonus"}
_LIMIT = re.compile(r"recharge (\d)(?: ?- ?6)?|(\d)/day|recharges after[a-z ]+rest")


class Arms:
    def __init__(self, abilities: dict[str, int], lang: Lang, entries: list[Entry]) -> None:
        self.features: list[str] = []
        self.left: list[tuple[str, str]] = []
        """The title and the text of each that is not applied in full."""
        self._abilities, self._lang = abilities, lang
        self._weapons: dict[str, Fields] = {}
        self._counters: dict[str, int] = {}
        self._others: Fields = {}
        self._magical = False
        self._entries = list(_with_options(entries))
        for entry in sorted(self._entries, key=lambda one: _name(one).lower() == "multiattack"):
            if not self._apply(entry):
                heading = f"[{_HEADINGS[entry.section]}] " if entry.section in _HEADINGS else ""
                self.left.append((f"{heading}{entry.title}".strip(), entry.text))

    def fields(self) -> Fields:
        """Attacks come before spells, since the first weapon is the usual one."""
        weapons = sorted(self._weapons.values(), key=lambda weapon: weapon["kind"] == "magic")
        if self._magical:
            weapons = [weapon | {"magical": True} for weapon in weapons]
        hit = next((weapon["hit"] for weapon in weapons if "hit" in weapon), None)
        return self._others | {"weapons": weapons, "counters": self._counters, "hit": hit}

    def _apply(self, entry: Entry) -> bool:
        """Whether nothing of it is left for the table."""
        name, text = _name(entry).lower(), entry.text[:_LONGEST_TEXT]
        if name in _FEATURES:
            self.features.append(name.replace(" ", "_"))
            return True
        if "weapon attacks are magical" in text:
            self._magical = True
            return text.count(".") <= 1
        if name == "sneak attack" and (dice := re.search(r"\((\d{1,2}d6)\)", text)):
            self._others["sneak_attack"] = dice[1]
            return True
        if "spellcasting" in name:
            weapons, counters = casting_from(text, self._abilities, self._lang)
            self._counters |= counters
            for weapon in weapons:
                self._add(weapon)
            return False
        if name == "multiattack":
            names = [key for key, w in self._weapons.items() if "hit" in w and not w.get("cost")]
            traits = " ".join(one.text for one in self._entries if one.section == "trait")
            self._others["attacks"], whole = attacks_from(text, names, traits)
            return whole
        return entry.section in ("action", "bonus") and bool(name) and self._arm(entry, text)

    def _arm(self, entry: Entry, text: str) -> bool:
        """Breaths under one heading share its recharge or its uses."""
        options = _OPTION.split(text)[1:]
        ways = list(zip(options[::2], options[1::2], strict=True)) or [(_name(entry), text)]
        whole = [self._arm_with(entry, *way, shared=len(ways) > 1) for way in ways]
        return all(whole)

    def _arm_with(self, entry: Entry, name: str, text: str, *, shared: bool) -> bool:
        weapon = weapon_from(prose := Prose(text))
        if weapon is None:
            return False
        name = name[: limits.NAME_LENGTH].strip()
        pool = _name(entry)[: limits.NAME_LENGTH].strip() if shared else name
        weapon["name"] = name
        weapon |= {"action": "bonus"} if entry.section == "bonus" else {}
        if "effect" in weapon:
            weapon["effect"]["name"] = name
        proviso = entry.title.lower().partition("(")[2]
        limit = _LIMIT.search(proviso)
        if limit and limit[1]:
            weapon |= {"recharge": int(limit[1])} | ({"shares": pool} if shared else {})
        elif limit:
            weapon["cost"] = {pool: 1}
        if not self._add(weapon):
            return False
        if limit and not limit[1] and pool not in self._counters:
            self._counters[pool] = int(limit[2] or 1)
            if not limit[2]:
                self._others.setdefault("short_rest", []).append(pool)
        plain = not (_LIMIT.sub("", proviso).strip("() ") or is_restricted(prose))
        return plain and prose.spent

    def _add(self, weapon: Fields) -> bool:
        """An action with figures that no weapon can have costs the monster only that action."""
        if weapon["name"] in self._weapons or len(self._weapons) == limits.WEAPONS:
            return False
        try:
            (self._weapons[weapon["name"]],) = gear.weapons([weapon])
        except Refusal:
            return False
        return True


def _name(entry: Entry) -> str:
    return entry.title.partition("(")[0].strip(" .")


def _with_options(entries: list[Entry]) -> Iterator[Entry]:
    """The breaths that follow `Breath Weapons` are parts of it."""
    held: Entry | None = None
    for raw in entries:
        entry = Entry(raw.section, tidy(raw.title), tidy(raw.text))
        if held and "following breath" in held.text and entry.title.endswith("Breath"):
            held = held._replace(text=f"{held.text} {entry.title}. {entry.text}")
            continue
        if held:
            yield held
        held = entry if entry.title or entry.text else None
    if held:
        yield held
