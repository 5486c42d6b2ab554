"""Which weapon an action uses, and how far it reaches."""

from engine.actions import AttackVerb
from engine.battle import Battle
from engine.combat.abilities import ranges_of, shortfall
from engine.refusal import Refusal
from engine.rules import WeaponRule, WeaponUse
from engine.unit import Unit, Weapon

_UNLISTED = WeaponRule(use="attack", bands=(1,))


def rule_of(battle: Battle, weapon: Weapon) -> WeaponRule:
    return battle.rules.weapons.get(weapon.kind, _UNLISTED)


def bands_of(battle: Battle, weapon: Weapon) -> tuple[int, ...]:
    """A melee weapon with a normal and a long range is thrown that far, and swung as its kind."""
    rule, ranges = rule_of(battle, weapon), ranges_of(weapon, battle.options)
    if len(ranges) > 1 and rule.use == "attack" and not weapon.area:
        return ((rule.bands or (1,))[0], *ranges)
    return ranges or weapon.bands or rule.bands or (1,)


def reach_of(battle: Battle, weapon: Weapon, verb: WeaponUse) -> int:
    """Melee keeps to the basic band."""
    return bands_of(battle, weapon)[0 if verb == "attack" and not weapon.area else -1]


def band_at(battle: Battle, weapon: Weapon, cells: int) -> int:
    bands = bands_of(battle, weapon)
    return next((band for band, last in enumerate(bands) if cells <= last), len(bands) - 1)


def magic_reach(battle: Battle) -> int:
    return reach_of(battle, Weapon(name="", kind="magic"), "cast")


def ready_weapons(battle: Battle, unit: Unit) -> list[Weapon]:
    """Spells and feats are always ready. The one weapon in hand is the first that is not stowed."""
    ready = [weapon for weapon in unit.weapons if not weapon.stowed]
    if battle.options.weapons_in_hand == "all":
        return ready
    held = [weapon for weapon in ready if weapon.plain and not is_spell(battle, weapon)]
    return [weapon for weapon in ready if weapon not in held[1:]]


def is_spell(battle: Battle, weapon: Weapon) -> bool:
    return rule_of(battle, weapon).use in ("cast", "heal")


def for_use(battle: Battle, unit: Unit, use: WeaponUse) -> list[Weapon]:
    return [weapon for weapon in ready_weapons(battle, unit) if rule_of(battle, weapon).use == use]


def bare_hands(battle: Battle) -> Weapon:
    return Weapon(name="", kind="unarmed", damage=battle.rules.unarmed_damage)


def melee_weapon(battle: Battle, unit: Unit) -> Weapon:
    """For a free attack, which spends nothing."""
    usable = (w for w in for_use(battle, unit, "attack") if w.plain and not shortfall(unit, w))
    return next(usable, None) or bare_hands(battle)


def carried(unit: Unit, name: str) -> Weapon | None:
    return next((w for w in unit.weapons if w.name.casefold() == name.casefold()), None)


def named_weapon(battle: Battle, unit: Unit, name: str) -> Weapon:
    weapon = carried(unit, name)
    if weapon is None:
        raise Refusal("cannot", "no_such_weapon", unit=unit, name=name)
    if weapon not in ready_weapons(battle, unit):
        raise Refusal("cannot", "not_in_hand", unit=unit, name=weapon.name)
    return weapon


def arm(
    battle: Battle, unit: Unit, verb: AttackVerb, name: str | None
) -> tuple[AttackVerb, Weapon]:
    """The weapon for an attack, and the kind of attack that it then is."""
    weapon = named_weapon(battle, unit, name) if name else _usual(battle, unit, verb)
    use = rule_of(battle, weapon).use
    if use == "heal" or (verb == "cast" and use != "cast"):
        raise Refusal("cannot", "wrong_weapon", name=weapon.name, deed=verb)
    return ("shoot" if verb == "shoot" and use == "attack" else use), weapon


def usual_of(unit: Unit, fitting: list[Weapon]) -> Weapon:
    """What is meant when none is named. Nothing is spent on a guess between abilities."""
    if plain := [weapon for weapon in fitting if weapon.plain]:
        return plain[0]
    if len(fitting) > 1:
        raise Refusal("cannot", "which_ability", unit=unit, names=[w.name for w in fitting])
    return fitting[0]


def area_weapon(battle: Battle, unit: Unit, verb: WeaponUse) -> Weapon | None:
    """What is meant when the ground is aimed at and no ability is named."""
    areas = [weapon for weapon in ready_weapons(battle, unit) if weapon.area]
    harmful = [weapon for weapon in areas if rule_of(battle, weapon).use != "heal"]
    fitting = [weapon for weapon in areas if rule_of(battle, weapon).use == verb]
    fitting = fitting or (harmful if verb in ("attack", "shoot") else [])
    return usual_of(unit, fitting) if fitting else None


def _usual(battle: Battle, unit: Unit, verb: AttackVerb) -> Weapon:
    if fitting := for_use(battle, unit, verb):
        return usual_of(unit, fitting)
    if verb == "cast":
        raise Refusal("cannot", "no_magic", unit=unit)
    if verb == "shoot":
        others = for_use(battle, unit, "attack") + for_use(battle, unit, "cast")
        return usual_of(unit, others) if others else bare_hands(battle)
    kinds = (for_use(battle, unit, "shoot"), for_use(battle, unit, "cast"))
    ranged = [usual_of(unit, kind) for kind in kinds if kind]
    if len(ranged) > 1:
        raise Refusal("cannot", "which_ranged", unit=unit, names=[w.name for w in ranged])
    return ranged[0] if ranged else bare_hands(battle)
