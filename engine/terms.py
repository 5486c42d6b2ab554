"""What a sheet may say: the closed lists of words, and the bounds of its figures."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from engine import limits

Count = Annotated[int, Meta(ge=0, le=limits.STAT)]
Signed = Annotated[int, Meta(ge=-limits.STAT, le=limits.STAT)]
Share = Annotated[int, Meta(ge=0, le=100)]
Resistance = Annotated[int, Meta(ge=-100, le=100)]
Reach = Annotated[int, Meta(ge=0, le=limits.MAP_SIDE)]

Size = Literal["fine", "tiny", "small", "medium", "large", "huge", "gargantuan"]
Mode = Literal["walk", "climb", "swim", "crawl", "fly", "jump", "burrow"]
Status = Literal[
    "fallen",
    "prone",
    "invisible",
    "running",
    "climbing",
    "off_balance",
    "crouching",
    "paralysis",
    "sleep",
    "petrification",
    "blinded",
    "charmed",
    "deafened",
    "frightened",
    "grappled",
    "incapacitated",
    "poisoned",
    "restrained",
    "stunned",
    "unconscious",
    "exhaustion1",
    "exhaustion2",
    "exhaustion3",
    "exhaustion4",
    "exhaustion5",
    "exhaustion6",
    "stable",
    "dead",
]
Tag = Literal["striker", "zircon", "mount", "golem", "transport"]
Element = Literal[
    "fire",
    "water",
    "earth",
    "wind",
    "lightning",
    "light",
    "dark",
    "demonic",
    "acid",
    "bludgeoning",
    "cold",
    "force",
    "necrotic",
    "piercing",
    "poison",
    "psychic",
    "radiant",
    "slashing",
    "thunder",
]
Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
Check = Literal[
    "acrobatics",
    "animal_handling",
    "arcana",
    "athletics",
    "deception",
    "history",
    "insight",
    "intimidation",
    "investigation",
    "medicine",
    "nature",
    "perception",
    "performance",
    "persuasion",
    "religion",
    "sleight_of_hand",
    "stealth",
    "survival",
]
Feature = Literal[
    "pack_tactics",
    "magic_resistance",
    "evasion",
    "flyby",
    "hover",
    "nimble_escape",
    "cunning_action",
]
D20Roll = Literal["attacks", "saves", "checks"]
WeaponKind = Literal[
    "unarmed",
    "dagger",
    "one_handed",
    "two_handed",
    "gun1_one",
    "gun1_two",
    "gun2_one",
    "gun2_two",
    "bow",
    "wired",
    "magic",
    "healing",
]
Stat = Literal[
    "hit",
    "defence",
    "armour",
    "blessing",
    "damage",
    "move",
    "ap",
    "max_hp",
    "level",
    "extra_targets",
    "detection",
    "breath_bonus",
    "attack",
    "air_attack",
]

STATUSES: tuple[Status, ...] = get_args(Status)
IMMOBILE: frozenset[Status] = frozenset({"paralysis", "sleep", "petrification"})
EXHAUSTION: tuple[Status, ...] = tuple(s for s in STATUSES if s.startswith("exhaustion"))
