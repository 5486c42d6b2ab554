"""A movement pool and one action, with 1D20 and a bonus against defence."""

from msgspec.structs import replace

from engine.combat import modifiers
from engine.combat.modifiers import Aim
from engine.strike import Strike, total
from engine.systems.protocol.economy import Pool
from engine.systems.protocol.resolver import Resolver
from engine.systems.protocol.system import Profile, System
from engine.unit import Unit


class RollOver(Resolver):
    die = 20

    def most_targets(self, unit: Unit) -> int:
        return max(1, 1 + unit.stat("extra_targets"))

    def assess(self, aim: Aim) -> Strike:
        terms = (*modifiers.stat_terms(aim.attacker), *modifiers.status_terms(aim))
        bonus, defence = total(terms), aim.target.stat("defence")
        chance = 5 * min(20, max(0, 21 + bonus - defence))
        strike = super().assess(aim)
        return replace(strike, rating=bonus, terms=terms, defence=defence, chance=chance)

    def hits(self, strike: Strike, roll: int) -> bool:
        return roll + strike.rating >= (strike.defence or 0)


D20 = System(
    name="d20",
    turns=Pool(),
    attacks=RollOver(),
    profile=Profile(
        stats=("hit", "defence", "armour", "level"),
        plausible={"hit": (-5, 20), "defence": (5, 30), "ap": (0, 10)},
        round_seconds=6,
    ),
)
