"""A stat block as it is printed, whatever file it came in."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "slashing", "thunder"),
)
CONDITIONS = (
    *("blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)

Section = Literal["trait", "action", "bonus", "reaction", "legendary", "lair"]


class Entry(NamedTuple):
    """A trait or an action."""

    section: Section
    title: str
    """With its limits, as in `Fire Breath (Recharge 5-6)`."""
    text: str


@dataclass
class Block:
    """Figures are as the file has them, and are checked when the sheet is made."""

    name: object = None
    size: str = ""
    creature: str = ""
    armour_class: object = None
    hp: object = None
    initiative: object = None
    abilities: dict[str, object] = field(default_factory=dict)
    saves: dict[str, object] = field(default_factory=dict)
    skills: dict[str, object] = field(default_factory=dict)
    speed: str = ""
    senses: str = ""
    vulnerabilities: str = ""
    resistances: str = ""
    immunities: str = ""
    """To damage and to conditions. In all three, `;` parts what has different provisos."""
    entries: list[Entry] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    """What has no part in a fight, such as its languages, by its label."""
    unread: list[str] = field(default_factory=list)
    """Keys that mean nothing to us."""
