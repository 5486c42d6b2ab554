"""The parts of the game system, put together."""

from engine.systems.fifth.attacks import Attacks
from engine.systems.fifth.contact import Contact
from engine.systems.fifth.maneuvers import StandardActions
from engine.systems.fifth.turns import Turns
from engine.systems.fifth.upkeep import Consequences
from engine.systems.protocol.system import Profile, System

FIFTH = System(
    name="fifth",
    turns=Turns(),
    attacks=Attacks(),
    contact=Contact,
    maneuvers=StandardActions(),
    upkeep=Consequences(),
    profile=Profile(
        stats=("defence", "hit", "level"),
        plausible={"hit": (-5, 20), "defence": (5, 30), "ap": (0, 10)},
        has_abilities=True,
        reads_stat_blocks=True,
        round_seconds=6,
        status_ids={"paralysis": "paralyzed", "petrification": "petrified"},
    ),
)
