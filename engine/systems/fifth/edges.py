"""Everything on the board that bears on an attack roll."""

from collections.abc import Iterator

from engine.combat.modifiers import Aim
from engine.combat.sight import sight_between
from engine.combat.weapons import bands_of
from engine.space import adjacent, in_water
from engine.strike import Odds, Term
from engine.systems.fifth.conditions import HELPLESS, among, blindness, dodging, incapacitated
from engine.systems.fifth.rolls import own_odds, squeezing
from engine.unit import Unit


def attack_odds(aim: Aim) -> Odds:
    attacker, weapon = aim.attacker, aim.weapon
    terms = [Term(name="modifier", value=attacker.hit if weapon.hit is None else weapon.hit)]
    terms += [Term(name="effects", value=bonus)] if (bonus := attacker.bonus("hit")) else []
    found = Odds(
        terms=tuple(terms), advantage=tuple(_helping(aim)), disadvantage=tuple(_hindering(aim))
    )
    return found + own_odds(aim.battle, attacker, "attacks") + aim.said


def ranged(aim: Aim) -> bool:
    """A spell that reaches no further than a touch is a melee attack."""
    return aim.verb == "shoot" or (aim.verb == "cast" and bands_of(aim.battle, aim.weapon)[-1] > 1)


def sure_critical(aim: Aim) -> bool:
    return aim.distance <= 1 and bool(among(aim.target, "paralysis", "unconscious", "sleep"))


def flanked(aim: Aim) -> bool:
    """Whether an able ally of the attacker is beside the target."""
    allies = aim.battle.allies(aim.attacker)
    return any(
        adjacent(aim.battle, ally, aim.target) and not incapacitated(ally) for ally in allies
    )


def helpers(units: tuple[Unit, ...], attacker: Unit, target: Unit) -> list[Unit]:
    return [u for u in units if u.stance.helps == attacker.id and target.id in u.stance.distracts]


def _helping(aim: Aim) -> Iterator[str]:
    battle, attacker, target = aim.battle, aim.attacker, aim.target
    open_to = among(target, "restrained", *HELPLESS)
    open_to += among(target, "prone") if aim.distance <= 1 else []
    yield from (f"against_{status}" for status in open_to)
    cause = "hiding" if attacker.hidden else blindness(battle, target, attacker)
    if cause and cause not in open_to:
        yield {"invisible": "own_invisible", "blinded": "against_blinded"}.get(cause, cause)
    if squeezing(battle, target):
        yield "target_squeezing"
    if helpers(battle.standing, attacker, target):
        yield "helped"
    if "pack_tactics" in attacker.features and flanked(aim):
        yield "pack_tactics"


def _hindering(aim: Aim) -> Iterator[str]:
    battle, attacker, target = aim.battle, aim.attacker, aim.target
    yield from (f"own_{status}" for status in among(attacker, "prone", "restrained"))
    if cause := blindness(battle, attacker, target):
        yield {"invisible": "against_invisible", "blinded": "own_blinded"}.get(cause, "unseen")
    if aim.distance > 1 and among(target, "prone", "unconscious", "sleep"):
        yield "against_prone"
    if dodging(battle, target) and blindness(battle, target, attacker) is None:
        yield "target_dodging"
    if squeezing(battle, attacker):
        yield "squeezing"
    if ranged(aim) and _at_long_range(aim):
        yield "long_range"
    if ranged(aim) and any(_harries(aim, enemy) for enemy in battle.enemies(attacker)):
        yield "enemy_adjacent"
    if _floundering(aim):
        yield "under_water"


def _at_long_range(aim: Aim) -> bool:
    """Of several bands the last is the long range. A thrown weapon's first is its reach."""
    bands = bands_of(aim.battle, aim.weapon)[int(aim.melee_weapon) :]
    return len(bands) > 1 and aim.range > bands[-2]


def _harries(aim: Aim, enemy: Unit) -> bool:
    battle, attacker = aim.battle, aim.attacker
    return (
        adjacent(battle, enemy, attacker)
        and not (incapacitated(enemy) or enemy.hidden)
        and blindness(battle, enemy, attacker) is None
        and sight_between(battle, enemy, attacker).clear
    )


def _floundering(aim: Aim) -> bool:
    """Under water, only thrusting weapons and born swimmers are unhindered."""
    attacker, weapon = aim.attacker, aim.weapon
    if aim.verb == "cast" or not (attacker.depth and in_water(aim.battle, attacker)):
        return False
    if aim.melee_weapon and (weapon.kind == "dagger" or weapon.element == "piercing"):
        return False
    return ranged(aim) or attacker.swim is None
