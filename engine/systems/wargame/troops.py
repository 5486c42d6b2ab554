"""The wargame's arithmetic, in exact fractions."""

from fractions import Fraction
from typing import NamedTuple

from engine.battle import Battle
from engine.space import aboard, cells_of, distance
from engine.strike import Term
from engine.systems.protocol.resolver import ENCIRCLED_BY
from engine.terms import IMMOBILE
from engine.unit import Unit
from engine.views import actor_view

_LOSS_AN_ENEMY = 8
_LOSS_A_ZONE = 4
_LEAST_ENCIRCLEMENT = 10
_SUPPORT = Fraction(1, 4)


class Strength(NamedTuple):
    value: Fraction
    terms: tuple[Term, ...]


class Clash(NamedTuple):
    attack: Strength
    defence: Strength
    losses: int


def attack_stat(attacker: Unit, target: Unit) -> int:
    return attacker.stat("air_attack" if target.flying else "attack")


def hits_back(battle: Battle, attacker: Unit, target: Unit) -> bool:
    in_reach = distance(battle, attacker, target) <= 1 and target.min_range <= 1 <= target.max_range
    return in_reach and attack_stat(target, attacker) > 0 and IMMOBILE.isdisjoint(target.conditions)


def adjacent_enemies(battle: Battle, unit: Unit) -> list[Unit]:
    fielded = (enemy for enemy in battle.enemies(unit) if not aboard(battle, enemy))
    return [enemy for enemy in fielded if distance(battle, unit, enemy) <= 1]


def encirclement(battle: Battle, unit: Unit) -> int:
    """The percent of its strength that a unit keeps."""
    if len(adjacent_enemies(battle, unit)) < ENCIRCLED_BY:
        return 100
    board, own = battle.board, cells_of(battle, unit)
    hostile = {cell for enemy in battle.enemies(unit) for cell in cells_of(battle, enemy)}
    taken = {cell for other in battle.standing for cell in cells_of(battle, other)}
    ring = {cell for part in own for cell in board.grid.neighbours(part) if cell in board}
    zoned = [cell for cell in ring - taken if not hostile.isdisjoint(board.grid.neighbours(cell))]
    loss = _LOSS_AN_ENEMY * len(ring & hostile) + _LOSS_A_ZONE * len(zoned)
    return max(_LEAST_ENCIRCLEMENT, 100 - loss)


def clash(battle: Battle, attacker: Unit, target: Unit) -> Clash:
    """A hidden unit neither supports nor encircles, since the figures would give it away."""
    battle = actor_view(battle, attacker)
    melee = distance(battle, attacker, target) <= 1
    attack = _supported(battle, attacker, target, attacking=True, melee=melee)
    defence = _supported(battle, target, attacker, attacking=False, melee=melee)
    a, d = attack.value**2, defence.value**2
    losses = int(target.hp * a / (a + d) + Fraction(1, 2)) if a else 0
    return Clash(attack, defence, losses)


def _supported(battle: Battle, unit: Unit, foe: Unit, *, attacking: bool, melee: bool) -> Strength:
    own = _strength(battle, unit, foe, attacking)
    near = adjacent_enemies(battle, foe) if melee else []
    helpers = [o for o in near if o.id != unit.id and battle.relation(unit, o) == "ally"]
    support = _SUPPORT * sum(_strength(battle, o, foe, attacking).value for o in helpers)
    if not attacking:
        support = min(support, own.value)
    if not support:
        return own
    return Strength(own.value + support, (*own.terms, Term(name="support", value=round(support))))


def _strength(battle: Battle, unit: Unit, foe: Unit, attacking: bool) -> Strength:
    terrain = battle.board.terrain(unit.at)
    stat = max(0, attack_stat(unit, foe) if attacking else unit.stat("defence"))
    shares = {
        "terrain": 100 if unit.flying else terrain.attack if attacking else terrain.defence,
        "encirclement": encirclement(battle, unit),
        "effects": max(0, 100 + sum(effect.strength for effect in unit.effects)),
    }
    value = Fraction(unit.hp * stat)
    terms = [Term(name="strength", value=unit.hp * stat, op="base")]
    for name, share in shares.items():
        if share != 100:
            value *= Fraction(share, 100)
            terms.append(Term(name=name, value=share, op="percent"))
    return Strength(value, tuple(terms))
