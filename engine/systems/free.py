"""Movement only: the bot measures and draws, and the table rules on the rest."""

from engine.battle import Battle
from engine.strike import Strike
from engine.systems.protocol.economy import Pool
from engine.systems.protocol.phrase import Phrase
from engine.systems.protocol.resolver import Resolver
from engine.systems.protocol.system import Profile, System
from engine.unit import Unit


class MovementOnly(Pool):
    def budget(self, battle: Battle, unit: Unit) -> list[Phrase]:
        return self.movement_left(battle, unit)


class Manual(Resolver):
    """The table rules on everything. The bot gives only the distance."""

    def most_targets(self, unit: Unit) -> int:
        return 1 + unit.stat("extra_targets") + 20

    def checks_reach(self, battle: Battle) -> bool:
        return battle.options.strict

    def rolls_damage(self, strike: Strike) -> bool:
        return bool(strike.weapon.name)


FREE = System(
    name="manual", turns=MovementOnly(), attacks=Manual(), profile=Profile(settles_attacks=False)
)
