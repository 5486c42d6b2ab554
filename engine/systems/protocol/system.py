"""A game system: all that differs between rulesets and is not a number in their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.movement.contact import Zones
from engine.systems.protocol.economy import Economy
from engine.systems.protocol.maneuvers import Maneuvers
from engine.systems.protocol.resolver import Resolver
from engine.systems.protocol.upkeep import Upkeep
from engine.terms import Stat, Status


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Plain facts, for the code that shows, imports and plays units."""

    stats: tuple[Stat, ...] = ()
    """Those that a sheet shows."""
    plausible: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """By sheet field, the bounds outside which an imported figure belongs to another game."""
    rates_in_percent: bool = False
    settles_attacks: bool = True
    """If not, the table rules on them, so there are no odds to show and nothing to simulate."""
    needs_sight: bool = True
    counterattacks: bool = False
    fights: bool = True
    """If not, its tables are always exploring."""
    keeps_hp: bool = True
    shares_channel: bool = False
    """Another bot runs the game, so whatever is not about the map is left to that one."""
    has_abilities: bool = False
    """Sheets have ability scores, and initiative takes a bonus."""
    reads_stat_blocks: bool = False
    """A server's monsters and the built-in spells are written for this game."""
    round_seconds: int | None = None
    """How long a round is in the story, where the game says."""
    status_ids: Mapping[Status, str] = field(default_factory=dict)
    """What programs are told that a status is called, where the game has its own word."""


@dataclass(frozen=True, kw_only=True, eq=False)
class System:
    name: str
    """The `resolver` of its rulesets, which is stored. It ends the keys of its locale entries."""
    turns: Economy
    attacks: Resolver
    contact: type[Zones] = Zones
    maneuvers: Maneuvers = field(default_factory=Maneuvers)
    upkeep: Upkeep = field(default_factory=Upkeep)
    profile: Profile
