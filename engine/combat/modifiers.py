"""The arithmetic of an attack, term by term, so that a reply can show it."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.actions import AttackVerb
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.abilities import ranges_of
from engine.combat.arcs import arc_of
from engine.combat.sight import Sight
from engine.combat.weapons import band_at, rule_of
from engine.movement.speed import swimming
from engine.space import distance
from engine.strike import Arc, Odds, Term, total
from engine.unit import Unit, Weapon

BANDS = ("basic", "middle", "far", "extreme")


class Aim(NamedTuple):
    battle: Battle
    attacker: Unit
    target: Unit
    verb: AttackVerb
    weapon: Weapon
    sight: Sight
    free: bool = False
    hit: int = 0
    damage: int = 0
    """The speaker's own modifiers."""
    spot: int | None = None
    """For an area, the range to the aimed cell, which counts for all whom it strikes."""
    origin: Cell | None = None
    """Where an area spreads from."""
    said: Odds = Odds()
    """What the speaker declared of a D20."""

    @property
    def distance(self) -> int:
        return distance(self.battle, self.attacker, self.target)

    @property
    def range(self) -> int:
        """The distance, with what the ground that it crosses adds."""
        return self.distance + self.sight.extra_range if self.spot is None else self.spot

    @property
    def long_range(self) -> bool:
        ranges = ranges_of(self.weapon, self.battle.options)
        return len(ranges) > 1 and self.range > ranges[0]

    @property
    def melee_weapon(self) -> bool:
        """Whether it is swung or thrown."""
        return rule_of(self.battle, self.weapon).use == "attack"

    @property
    def arc(self) -> Arc:
        arc = arc_of(self.battle, self.target, self.attacker)
        return "flank" if arc == "rear" and (self.free or self.weapon.area) else arc


def stat_terms(unit: Unit) -> Iterator[Term]:
    yield Term(name="hit", value=unit.hit, op="base")
    if bonus := unit.bonus("hit"):
        yield Term(name="effects", value=bonus)


def rating_terms(aim: Aim) -> tuple[Term, ...]:
    options = aim.battle.options
    terms = (*stat_terms(aim.attacker), *_percentages(aim), *status_terms(aim))
    if (lack := _breathless(aim)) and (water := aim.battle.rules.water):
        terms += (Term(name="breath", value=-lack * water.breathless_rating),)
    kept = min(max(total(terms), 0), options.rating_cap)
    if kept != total(terms):
        terms += (Term(name="cap" if kept else "floor", value=kept, op="cap"),)
    if aim.arc == "rear" and options.rear_bonus:
        terms += (Term(name="rear", value=options.rear_bonus),)
    return terms


def _percentages(aim: Aim) -> Iterator[Term]:
    battle, water = aim.battle, aim.battle.rules.water
    band, penalties = band_at(battle, aim.weapon, aim.range), rule_of(battle, aim.weapon).penalties
    if not aim.weapon.range and band < len(penalties) and penalties[band]:
        yield Term(name=BANDS[band], value=100 - penalties[band], op="percent")
    in_spring = swimming(battle, aim.target) and battle.board.terrain(aim.target.at).range_cost
    wet = swimming(battle, aim.attacker) or aim.sight.drowned or in_spring
    if water and wet and aim.melee_weapon:
        yield Term(name="water", value=100 - water.melee_loss, op="percent")


def status_terms(aim: Aim) -> Iterator[Term]:
    rules, far = aim.battle.rules.statuses, aim.distance > 1
    for status in aim.target.conditions:
        if status in rules and (value := rules[status].against[far]):
            yield Term(name=f"against_{status}", value=value)
    for status in aim.attacker.conditions:
        if status in rules and (value := rules[status].own[far]):
            yield Term(name=f"own_{status}", value=value)
    if aim.hit:
        yield Term(name="declared", value=aim.hit)


def defence_of(aim: Aim) -> int | None:
    """What the target must roll under, or None where it gets no roll."""
    if aim.free or aim.arc == "rear" or aim.target.immobile:
        return None
    defence, water = max(0, aim.target.stat("defence")), aim.battle.rules.water
    if water and (swimming(aim.battle, aim.target) or aim.sight.drowned) and not _unhindered(aim):
        return defence * (100 - water.defence_loss) // 100
    return defence


def damage_terms(aim: Aim) -> tuple[Term, ...]:
    target, water = aim.target, aim.battle.rules.water
    armour = max(0, target.stat("armour"))
    if aim.arc == "rear":
        armour = armour * (100 - target.rear_armour_loss) // 100
    terms = (
        Term(name="bonus", value=aim.attacker.stat("damage")),
        Term(name="declared", value=aim.damage),
        Term(name="breath", value=-_breathless(aim) * (water.breathless_damage if water else 0)),
        Term(name="water", value=100 - _water_loss(aim), op="percent"),
        Term(name="resist", value=100 - target.resistance(aim.weapon.element), op="percent"),
        Term(name="armour", value=-armour),
        Term(name="blessing", value=-max(0, target.stat("blessing"))),
    )
    return tuple(term for term in terms if term.value != (100 if term.op == "percent" else 0))


def _water_loss(aim: Aim) -> int:
    battle, water = aim.battle, aim.battle.rules.water
    wet = aim.sight.drowned or swimming(battle, aim.attacker) or swimming(battle, aim.target)
    if water is None or not wet or _unhindered(aim):
        return 0
    if aim.verb == "cast" and aim.weapon.element in water.magic_loss:
        return water.magic_loss[aim.weapon.element]
    return rule_of(battle, aim.weapon).water_loss


def _unhindered(aim: Aim) -> bool:
    water = aim.battle.rules.water
    return water is not None and aim.verb == "cast" and aim.weapon.element in water.unhindered


def _breathless(aim: Aim) -> int:
    return turns_without_air(aim.battle, aim.attacker)


def turns_without_air(battle: Battle, unit: Unit) -> int:
    water = battle.rules.water
    if water is None or not unit.breath_held or not swimming(battle, unit):
        return 0
    return max(0, unit.breath_held - water.breath - unit.stat("breath_bonus"))
