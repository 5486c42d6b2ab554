"""A map alone: the group keeps its sheets, dice and initiative in another bot."""

from engine.battle import Battle
from engine.systems.protocol.economy import Economy
from engine.systems.protocol.phrase import Phrase
from engine.systems.protocol.resolver import Resolver
from engine.systems.protocol.system import Profile, System
from engine.unit import Unit


class NoTurns(Economy):
    wording = "map"

    def budget(self, battle: Battle, unit: Unit) -> list[Phrase]:
        return []


MAP_ONLY = System(
    name="none",
    turns=NoTurns(),
    attacks=Resolver(),
    profile=Profile(settles_attacks=False, fights=False, keeps_hp=False, shares_channel=True),
)
