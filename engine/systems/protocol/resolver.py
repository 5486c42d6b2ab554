"""How an attack is aimed, assessed and settled."""

from collections.abc import Sequence
from math import ceil, floor
from typing import ClassVar

from engine import limits
from engine.actions import Attack, AttackVerb
from engine.battle import Battle
from engine.board import shapes
from engine.board.cell import Cell
from engine.combat import abilities, effects, modifiers, weapons
from engine.combat.arcs import arc_of, astride, perched
from engine.combat.harm import hurt
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight, sight_between
from engine.dice.sums import parse_sum
from engine.events import Defended, Struck
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import WeaponUse
from engine.space import aboard, distance
from engine.strike import Strike, total
from engine.systems.protocol.phrase import Phrase
from engine.unit import Unit, UnitId, Weapon

ENCIRCLED_BY = 2
_LEVELS_A_TARGET = 10


class Resolver:
    """Weapons with ranges, arcs and sight. The roll is the subclass's."""

    die: ClassVar[int | None] = None
    corner_areas: ClassVar[bool] = False
    """Circles of squares are centred on a corner, and cones are as wide as they are far."""

    def arm(
        self, battle: Battle, unit: Unit, verb: AttackVerb, name: str | None = None
    ) -> tuple[AttackVerb, Weapon]:
        return weapons.arm(battle, unit, verb, name)

    def arms(self, battle: Battle, unit: Unit) -> list[tuple[AttackVerb, Weapon]]:
        """Every way in which the unit can attack with what it has ready and can pay for."""
        verbs: tuple[AttackVerb, ...] = ("attack", "shoot", "cast")
        ways = [(verb, w) for verb in verbs for w in weapons.for_use(battle, unit, verb)]
        ways = [(verb, w) for verb, w in ways if self.unusable(battle, unit, w) is None]
        if not any(weapons.for_use(battle, unit, verb) for verb in verbs):
            ways = [("attack", weapons.bare_hands(battle))]
        if not weapons.for_use(battle, unit, "shoot"):
            thrown = [w for verb, w in ways if verb == "attack" and not w.area]
            ways += [("shoot", w) for w in thrown if len(weapons.bands_of(battle, w)) > 1]
        return [(verb, weapon) for verb, weapon in ways if verb in battle.rules.deeds]

    def unusable(self, battle: Battle, unit: Unit, weapon: Weapon) -> Refusal | None:
        """Why the unit cannot use an ability now, wherever it is aimed."""
        return abilities.shortfall(unit, weapon)

    def deed(self, battle: Battle, unit: Unit, use: WeaponUse, weapon: Weapon) -> str:
        """The row of the ruleset's deeds that using it takes."""
        return use

    def as_bonus(self, battle: Battle, unit: Unit, weapon: Weapon) -> Weapon:
        """The weapon as it is when it is used for a bonus action, if it can be."""
        raise Refusal("cannot", "not_in_ruleset", deed="bonus", ruleset=battle.rules.name)

    def from_slot(self, battle: Battle, weapon: Weapon, level: int) -> Weapon:
        """The spell as it is when it is cast from a slot of this level."""
        raise Refusal("cannot", "fifth.takes_no_slot", name=weapon.name)

    def use_up(self, play: Play, unit: UnitId, weapon: Weapon) -> None:
        """What using it costs, hit or miss. Planning rehearses this, so it rolls nothing."""
        abilities.pay(play, unit, weapon)

    def declared(self, aim: Aim, attack: Attack) -> Aim:
        """With the speaker's own modifiers."""
        if attack.advantage or attack.disadvantage or attack.dice or attack.damage_dice:
            raise Refusal("cannot", "no_advantage_here", ruleset=aim.battle.rules.name)
        return aim._replace(hit=attack.hit, damage=attack.damage)

    def area(
        self, battle: Battle, template: abilities.Template, aim: shapes.Aim, body: Sequence[Cell]
    ) -> list[Cell]:
        return shapes.area_cells(battle.board, *template, aim, body, fifth=self.corner_areas)

    def can_be_struck(self, unit: Unit) -> bool:
        return not unit.down

    def may_die(self, unit: Unit) -> bool:
        """Whether, once it is down, the rules go on to decide if it lives."""
        return False

    def can_be_healed(self, unit: Unit) -> bool:
        return True

    def catches(self, aim: Aim) -> bool:
        """Whether an area strikes a unit that is over or under one of its cells."""
        return True

    def volley(self, play: Play, strikes: tuple[Strike, ...]) -> tuple[Strike, ...]:
        """The strikes of one attack, with whatever is rolled once for them all."""
        return strikes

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
            weapon=abilities.wielded(aim.attacker, aim.weapon),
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
        """Settles it, or gives the roll of a hit that must wait for its target's player.

        Only an area strikes a hidden unit. That is a secret, and a pause for it would tell.
        """
        target = play[strike.target]
        if self.die is None or play.battle.options.resolution == "manual":
            play.emit(Struck(strike.attacker, strike, secret=target.hidden))
            return None
        roll = play.dice.roll(self.die, secret=target.hidden)
        hit = self.hits(strike, roll)
        play.emit(Struck(strike.attacker, strike, roll, hit, secret=target.hidden))
        play.update(target.id, awake=True)
        if hit and not self.defends(strike):
            self.wound(play, strike)
        elif hit and target.player is not None and not (target.auto_defend or target.hidden):
            return roll
        elif hit:
            self.defend(play, strike, rolls=True)
        return None

    def defend(self, play: Play, strike: Strike, *, rolls: bool) -> None:
        roll = play.dice.roll(100, secret=play[strike.target].hidden) if rolls else None
        avoided = roll is not None and roll <= (strike.defence or 0)
        play.emit(Defended(strike.target, strike, roll, avoided))
        if not avoided:
            self.wound(play, strike)

    def wound(self, play: Play, strike: Strike) -> None:
        if not strike.weapon.harmless:
            secret = play[strike.target].hidden
            rolled = parse_sum(strike.weapon.damage).roll(play.dice, secret=secret)
            terms, source = strike.damage_terms, strike.attacker
            hurt(play, strike.target, rolled.value, terms, source=source, shown=rolled.shown)
        self.afflict(play, strike.attacker, strike.target, strike.weapon)

    def afflict(self, play: Play, source: UnitId, target: UnitId, weapon: Weapon) -> None:
        """An ability's effect lands on whoever is left standing, and has room for one more."""
        unit, effect = play[target], weapon.effect
        if effect is None or unit.down:
            return
        if sum(old.name != effect.name for old in unit.effects) < limits.EFFECTS:
            effects.give(play, target, effect)

    def expected_damage(self, strike: Strike) -> float:
        """The mean roll stands for the dice, so armour that stops only low rolls is overrated."""
        if strike.weapon.harmless:
            return 0
        mean = parse_sum(strike.weapon.damage).mean
        damage = sum(max(0, total(strike.damage_terms, to(mean))) for to in (floor, ceil)) / 2
        avoided = min(100, strike.defence or 0) if self.defends(strike) else 0
        chance = 100 if strike.chance is None else strike.chance
        return damage * chance * (100 - avoided) / 10_000

    def expected_harm(self, battle: Battle, strike: Strike) -> float:
        """With whatever the target takes off that is not among the strike's own terms."""
        return self.expected_damage(strike)

    def worst_damage(self, strike: Strike) -> int:
        """The most that it can do."""
        return max(0, total(strike.damage_terms, parse_sum(strike.weapon.damage).most))

    def routine(self, battle: Battle, unit: Unit, use: WeaponUse, weapon: Weapon) -> list[Weapon]:
        """The weapon of each attack in a whole action that uses this one."""
        return [weapon]

    def prospect(self, strike: Strike) -> list[Phrase]:
        """What a preview says of the outcome, before the damage."""
        return [] if strike.chance is None else [Phrase("strike.chance", {"chance": strike.chance})]

    def rolls_damage(self, strike: Strike) -> bool:
        """Whether the weapon's dice are worth showing."""
        return not strike.weapon.harmless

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
