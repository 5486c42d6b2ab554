"""How an attack is aimed, assessed and settled."""

from typing import ClassVar

from engine.actions import AttackVerb
from engine.battle import Battle
from engine.combat import modifiers, weapons
from engine.combat.arcs import arc_of, astride, perched
from engine.combat.harm import hurt
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight, sight_between
from engine.dice.sums import parse_sum
from engine.events import Defended, Struck
from engine.play import Play
from engine.refusal import Refusal
from engine.space import aboard, distance
from engine.strike import Strike, total
from engine.systems.protocol.phrase import Phrase
from engine.unit import Unit, Weapon

ENCIRCLED_BY = 2
_LEVELS_A_TARGET = 10


class Resolver:
    """Weapons with ranges, arcs and sight. The roll is the subclass's."""

    die: ClassVar[int | None] = None

    def arm(
        self, battle: Battle, unit: Unit, verb: AttackVerb, name: str | None = None
    ) -> tuple[AttackVerb, Weapon]:
        return weapons.arm(battle, unit, verb, name)

    def arms(self, battle: Battle, unit: Unit) -> list[tuple[AttackVerb, Weapon]]:
        """Every way in which the unit can attack with what it has ready."""
        verbs: tuple[AttackVerb, ...] = ("attack", "shoot", "cast")
        ways = [(verb, w) for verb in verbs for w in weapons.for_use(battle, unit, verb)]
        ways = ways or [("attack", weapons.bare_hands(battle))]
        if not weapons.for_use(battle, unit, "shoot"):
            thrown = [w for verb, w in ways if verb == "attack"]
            ways += [("shoot", w) for w in thrown if len(weapons.bands_of(battle, w)) > 1]
        return [(verb, weapon) for verb, weapon in ways if verb in battle.rules.deeds]

    def most_targets(self, unit: Unit) -> int:
        return max(1, min(1 + unit.stat("extra_targets"), unit.stat("level") // _LEVELS_A_TARGET))

    def aim(
        self, battle: Battle, attacker: Unit, target: Unit, verb: AttackVerb, weapon: Weapon
    ) -> Aim:
        attacker, target = astride(battle, attacker), astride(battle, target)
        near = distance(battle, attacker, target) <= weapons.reach_of(battle, weapon, verb)
        sight = sight_between(battle, attacker, target) if near else Sight()
        return Aim(battle, attacker, target, verb, weapon, sight)

    def can_harm(self, attacker: Unit, target: Unit) -> bool:
        """Whether it has any means to, wherever the two may stand."""
        return True

    def checks_reach(self, battle: Battle) -> bool:
        return True

    def obstacle(self, aim: Aim) -> Refusal | None:
        """Why the attack cannot be made from where the attacker stands and faces."""
        battle, attacker, target = aim.battle, aim.attacker, aim.target
        if not self.checks_reach(battle):
            return None
        if refusal := range_obstacle(aim, weapons.reach_of(battle, aim.weapon, aim.verb)):
            return refusal
        if aim.melee_weapon and perched(battle, target):
            return Refusal("out_of_range", "perched", target=target)
        if arc_of(battle, attacker, target) != "front":
            return Refusal("not_in_front", "not_in_front", target=target, facing=attacker.facing)
        return sight_obstacle(aim.sight, target)

    def assess(self, aim: Aim) -> Strike:
        return Strike(
            attacker=aim.attacker.id,
            target=aim.target.id,
            weapon=aim.weapon,
            distance=aim.range,
            arc=aim.arc,
            free=aim.free,
            damage_terms=modifiers.damage_terms(aim),
        )

    def counters(self, aim: Aim) -> list[Strike]:
        """The blows with which the target answers at the same moment."""
        return []

    def hits_back(self, battle: Battle, attacker: Unit, target: Unit) -> bool:
        return False

    def losses_back(self, battle: Battle, attacker: Unit, target: Unit) -> int:
        """What the attacker loses to a target that hits back."""
        return 0

    def hits(self, strike: Strike, roll: int) -> bool:
        return False

    def defends(self, strike: Strike) -> bool:
        """Whether the target has a roll of its own against a hit."""
        return False

    def resolve(self, play: Play, strike: Strike) -> int | None:
        """Settles it, or gives the roll of a hit that must wait for its target's player."""
        if self.die is None or play.battle.options.resolution == "manual":
            play.emit(Struck(strike.attacker, strike))
            return None
        roll, target = play.dice.roll(self.die), play[strike.target]
        hit = self.hits(strike, roll)
        play.emit(Struck(strike.attacker, strike, roll, hit))
        play.update(target.id, awake=True)
        if hit and not self.defends(strike):
            self.wound(play, strike)
        elif hit and target.player is not None and not target.auto_defend:
            return roll
        elif hit:
            self.defend(play, strike, rolls=True)
        return None

    def defend(self, play: Play, strike: Strike, *, rolls: bool) -> None:
        roll = play.dice.roll(100) if rolls else None
        avoided = roll is not None and roll <= (strike.defence or 0)
        play.emit(Defended(strike.target, strike, roll, avoided))
        if not avoided:
            self.wound(play, strike)

    def wound(self, play: Play, strike: Strike) -> None:
        rolled = parse_sum(strike.weapon.damage).roll(play.dice)
        terms, source = strike.damage_terms, strike.attacker
        hurt(play, strike.target, rolled.value, terms, source=source, shown=rolled.shown)

    def expected_damage(self, strike: Strike) -> float:
        """The mean roll stands for the dice, so armour that stops only low rolls is overrated."""
        damage = max(0, total(strike.damage_terms, round(parse_sum(strike.weapon.damage).mean)))
        avoided = min(100, strike.defence or 0) if self.defends(strike) else 0
        chance = 100 if strike.chance is None else strike.chance
        return damage * chance * (100 - avoided) / 10_000

    def prospect(self, strike: Strike) -> list[Phrase]:
        """What a preview says of the outcome, before the damage."""
        return [] if strike.chance is None else [Phrase("strike.chance", {"chance": strike.chance})]

    def rolls_damage(self, strike: Strike) -> bool:
        """Whether the weapon's dice are worth showing."""
        return True

    def sheet(self, unit: Unit) -> list[Phrase]:
        """What a unit's sheet says after the profile's stats."""
        return []


def range_obstacle(aim: Aim, reach: int) -> Refusal | None:
    if aboard(aim.battle, aim.target):
        return Refusal("cannot", "aboard", unit=aim.target)
    if aim.range > reach:
        facts = {"target": aim.target, "distance": aim.range, "reach": reach}
        return Refusal("out_of_range", "out_of_range", **facts)
    return None


def sight_obstacle(sight: Sight, target: Unit) -> Refusal | None:
    if sight.murk is not None:
        return Refusal("no_line_of_sight", "murk", target=target, sight=sight.murk)
    if sight.blocker is not None:
        return Refusal("no_line_of_sight", "no_sight", target=target, blocker=sight.blocker)
    return None
