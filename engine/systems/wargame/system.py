"""The wargame's turns and attacks."""

from msgspec.structs import replace

from engine.actions import Attack, AttackVerb
from engine.battle import Battle
from engine.combat.harm import hurt
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.combat.weapons import bands_of, named_weapon, ready_weapons
from engine.events import Struck
from engine.play import Play
from engine.refusal import Refusal
from engine.space import aboard
from engine.strike import Strike, Term, total
from engine.systems.protocol.economy import Economy, Rank
from engine.systems.protocol.phrase import Phrase
from engine.systems.protocol.resolver import Resolver, range_obstacle
from engine.systems.protocol.system import Profile, System
from engine.systems.wargame import troops
from engine.unit import Unit, Weapon


class Phases(Economy):
    wording = "phases"
    by_team = True
    moves_first = True

    def roll_initiative(self, play: Play) -> None:
        """Nobody rolls."""

    def rank(self, battle: Battle) -> Rank:
        """Teams go in the order in which they were added."""
        teams = list(dict.fromkeys(u.team for u in sorted(battle.units, key=lambda u: u.hidden)))
        return lambda unit: (teams.index(battle.by_id[unit].team), unit)


class Troops(Resolver):
    """Ranges are the unit's own, sight plays no part, and no die is rolled."""

    def arm(
        self, battle: Battle, unit: Unit, verb: AttackVerb, name: str | None = None
    ) -> tuple[AttackVerb, Weapon]:
        """An ability has its own cost, range, area and effect. The losses are still the clash's."""
        if name is None:
            return "attack", Weapon(name="", kind="unarmed", bands=(unit.max_range,))
        weapon = named_weapon(battle, unit, name)
        if weapon.kind == "healing":
            raise Refusal("cannot", "wrong_weapon", name=weapon.name, deed="attack")
        return "attack", replace(weapon, bands=(unit.max_range,))

    def arms(self, battle: Battle, unit: Unit) -> list[tuple[AttackVerb, Weapon]]:
        armed = unit.stat("attack") > 0 or unit.stat("air_attack") > 0
        ready = (w for w in ready_weapons(battle, unit) if w.kind != "healing")
        names = [w.name for w in ready if self.unusable(battle, unit, w) is None]
        return [self.arm(battle, unit, "attack", name) for name in (None, *names)] if armed else []

    def declared(self, aim: Aim, attack: Attack) -> Aim:
        if attack.hit:
            raise Refusal("cannot", "no_roll_to_modify")
        return super().declared(aim, attack)

    def most_targets(self, unit: Unit) -> int:
        return 1

    def aim(
        self, battle: Battle, attacker: Unit, target: Unit, verb: AttackVerb, weapon: Weapon
    ) -> Aim:
        return Aim(battle, attacker, target, verb, weapon, Sight())

    def can_harm(self, attacker: Unit, target: Unit) -> bool:
        return troops.attack_stat(attacker, target) > 0

    def obstacle(self, aim: Aim) -> Refusal | None:
        attacker, target = aim.attacker, aim.target
        if aboard(aim.battle, attacker):
            return Refusal("cannot", "aboard", unit=attacker)
        if not self.can_harm(attacker, target):
            reason = "no_air_attack" if target.flying else "no_ground_attack"
            return Refusal("cannot", reason, unit=attacker, target=target)
        if aim.distance < attacker.min_range:
            facts = {"target": target, "distance": aim.distance, "least": attacker.min_range}
            return Refusal("out_of_range", "too_near", **facts)
        return range_obstacle(aim, bands_of(aim.battle, aim.weapon)[-1])

    def assess(self, aim: Aim) -> Strike:
        clash = troops.clash(aim.battle, aim.attacker, aim.target)
        own = (Term(name="declared", value=aim.damage),) if aim.damage else ()
        return Strike(
            attacker=aim.attacker.id,
            target=aim.target.id,
            weapon=aim.weapon,
            distance=aim.distance,
            free=aim.free,
            rating=round(clash.attack.value),
            terms=clash.attack.terms,
            defence=round(clash.defence.value),
            damage_terms=(Term(name="troops", value=clash.losses, op="base"), *own),
        )

    def counters(self, aim: Aim) -> list[Strike]:
        battle, attacker, target = aim.battle, aim.attacker, aim.target
        if aim.free or aim.weapon.area or not troops.hits_back(battle, attacker, target):
            return []
        back = self.aim(battle, target, attacker, *self.arm(battle, target, "attack"))
        return [self.assess(back._replace(free=True))]

    def hits_back(self, battle: Battle, attacker: Unit, target: Unit) -> bool:
        return troops.hits_back(battle, attacker, target)

    def losses_back(self, battle: Battle, attacker: Unit, target: Unit) -> int:
        return troops.clash(battle, target, attacker).losses

    def resolve(self, play: Play, strike: Strike) -> int | None:
        """Both blows are worked out before either lands."""
        battle, attacker, target = play.battle, play[strike.attacker], play[strike.target]
        aim = self.aim(battle, attacker, target, "attack", strike.weapon)
        own = sum(term.value for term in strike.damage_terms if term.name == "declared")
        blows = [
            self.assess(aim._replace(damage=own)),
            *self.counters(aim._replace(free=strike.free)),
        ]
        manual = battle.options.resolution == "manual"
        for blow in blows:
            secret = play[blow.target].hidden
            play.emit(Struck(blow.attacker, blow, hit=None if manual else True, secret=secret))
            if not manual and not blow.weapon.harmless:
                hurt(play, blow.target, total(blow.damage_terms), source=blow.attacker)
        if not manual:
            self.afflict(play, attacker.id, target.id, strike.weapon)
        return None

    def expected_damage(self, strike: Strike) -> float:
        return 0 if strike.weapon.harmless else max(0, total(strike.damage_terms))

    def prospect(self, strike: Strike) -> list[Phrase]:
        return [Phrase("strike.losses", {"troops": self.expected_damage(strike)})]

    def rolls_damage(self, strike: Strike) -> bool:
        return False

    def sheet(self, unit: Unit) -> list[Phrase]:
        reach = "unit.bands" if unit.min_range == unit.max_range else "unit.range"
        facts = {"least": unit.min_range, "most": unit.max_range, "bands": unit.max_range}
        seats = [Phrase("unit.seats", {"seats": unit.seats})] if unit.seats else []
        return [Phrase(reach, facts), *seats]


WARGAME = System(
    name="troops",
    turns=Phases(),
    attacks=Troops(),
    profile=Profile(
        stats=("attack", "air_attack", "defence"),
        plausible={"attack": (10, 1000), "air_attack": (10, 1000), "defence": (10, 1000)},
        needs_sight=False,
        counterattacks=True,
    ),
)
