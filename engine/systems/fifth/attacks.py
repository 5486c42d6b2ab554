"""Attack rolls, abilities that call for a save, and what they cost in a turn."""

from msgspec.structs import replace

from engine import scores
from engine.actions import Attack, AttackVerb
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat import abilities, weapons
from engine.combat.modifiers import Aim
from engine.dice.sums import parse_sum
from engine.events import Struck
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import WeaponUse
from engine.space import cells_of, height_of, level_of
from engine.strike import Dealt, Odds, Strike, Term, total
from engine.systems.fifth import actions, damage, edges, riders, rolls, sheet, slots, spells
from engine.systems.fifth.conditions import causes, take_stance
from engine.systems.fifth.cover import COVER, covered, covered_from
from engine.systems.protocol.phrase import Phrase
from engine.systems.protocol.resolver import Resolver
from engine.unit import Part, Unit, UnitId, Weapon

_SNEAKED = "sneak_attack"


class Attacks(Resolver):
    die = rolls.DIE
    corner_areas = True

    def arm(
        self, battle: Battle, unit: Unit, verb: AttackVerb, name: str | None = None
    ) -> tuple[AttackVerb, Weapon]:
        """With none named, a Multiattack goes on to its next weapon."""
        if name is None and verb != "cast":
            due = (weapons.carried(unit, name) for name in actions.still_due(battle, unit))
            fitting = (w for w in due if w and weapons.rule_of(battle, w).use == verb)
            name = next((weapon.name for weapon in fitting if not weapon.stowed), None)
        use, weapon = super().arm(battle, unit, verb, name)
        if name is None and verb != "cast" and not _strikes(weapon):
            return verb, weapons.bare_hands(battle)
        return use, weapon

    def arms(self, battle: Battle, unit: Unit) -> list[tuple[AttackVerb, Weapon]]:
        return [(verb, weapon) for verb, weapon in super().arms(battle, unit) if _strikes(weapon)]

    def unusable(self, battle: Battle, unit: Unit, weapon: Weapon) -> Refusal | None:
        if weapon.spent:
            return Refusal("cannot", "fifth.recharging", name=weapon.name, least=weapon.recharge)
        if refusal := super().unusable(battle, unit, weapon):
            return slots.another(unit, weapon) or refusal
        return spells.objection(battle, unit, weapon) or riders.objection(battle, unit, weapon)

    def deed(self, battle: Battle, unit: Unit, use: WeaponUse, weapon: Weapon) -> str:
        return actions.deed_for(battle, unit, use, weapon)

    def as_bonus(self, battle: Battle, unit: Unit, weapon: Weapon) -> Weapon:
        if weapon.action == "bonus":
            return weapon
        actions.check_two_weapons(battle, unit, weapon)
        return replace(damage.off_hand(weapon), action="bonus")

    def from_slot(self, battle: Battle, weapon: Weapon, level: int) -> Weapon:
        return slots.raised(weapon, level)

    def use_up(self, play: Play, unit: UnitId, weapon: Weapon) -> None:
        super().use_up(play, unit, weapon)
        actions.count_attack(play, unit, weapon.name)
        spells.begin(play, unit, weapon)
        riders.note_use(play, unit, weapon)
        if weapon.action == "reaction":
            play.change(reacted=(*play.battle.reacted, unit))

    def declared(self, aim: Aim, attack: Attack) -> Aim:
        said = Odds(
            terms=(Term(name="declared", value=attack.hit),) if attack.hit else (),
            advantage=("declared",) * attack.advantage,
            disadvantage=("declared",) * attack.disadvantage,
            dice=(("declared", attack.dice),) if attack.dice else (),
        )
        if said != Odds() and not _rolls_to_hit(aim):
            raise Refusal("cannot", "fifth.no_attack_roll", name=aim.weapon.name)
        weapon = aim.weapon
        if attack.damage_dice:
            weapon = replace(weapon, damage=weapon.damage + attack.damage_dice)
        return aim._replace(said=said, damage=attack.damage, weapon=weapon)

    def can_be_struck(self, unit: Unit) -> bool:
        return not unit.down or (unit.death_saves is not None and "dead" not in unit.statuses)

    def may_die(self, unit: Unit) -> bool:
        return unit.player is not None

    def can_be_healed(self, unit: Unit) -> bool:
        return "dead" not in unit.statuses

    def catches(self, aim: Aim) -> bool:
        """An area is as tall as it is wide. It is centred on whoever is at its origin."""
        battle, origin = aim.battle, aim.origin
        assert aim.weapon.area is not None and origin is not None
        template = abilities.template_of(aim.weapon.area, battle.options)
        there = [aim.attacker] if template.pointed else battle.standing
        levels = [height_of(battle, u) for u in there if origin in cells_of(battle, u)]
        centre = min(levels, default=battle.board.tier(origin))
        return abs(height_of(battle, aim.target) - centre) <= template.size

    def most_targets(self, unit: Unit) -> int:
        return max(1, 1 + unit.stat("extra_targets"))

    def obstacle(self, aim: Aim) -> Refusal | None:
        if any(unit.id == aim.target.id for unit in causes(aim.battle, aim.attacker, "charmed")):
            return Refusal("cannot", "fifth.charmed", unit=aim.attacker, target=aim.target)
        unearned = riders.objection(aim.battle, aim.attacker, aim.weapon, aim.target)
        return unearned or super().obstacle(aim)

    def assess(self, aim: Aim) -> Strike:
        bonuses = {"bonus": aim.attacker.stat("damage"), "declared": aim.damage}
        if not aim.weapon.name:
            bonuses["bonus"] += scores.modifier(aim.attacker, "str")
            aim = aim._replace(weapon=replace(aim.weapon, element="bludgeoning"))
        strike = Strike(
            attacker=aim.attacker.id,
            target=aim.target.id,
            weapon=abilities.wielded(aim.attacker, aim.weapon),
            distance=aim.range,
            free=aim.free,
            critical=riders.is_critical(aim.battle, aim.attacker, aim.weapon, aim.target),
            damage_terms=tuple(Term(name=name, value=n) for name, n in bonuses.items() if n),
        )
        if aim.weapon.save:
            return _against_a_save(aim, strike, scores.save_of(aim.weapon.save))
        return _against_armour(aim, strike) if _rolls_to_hit(aim) else strike

    def volley(self, play: Play, strikes: tuple[Strike, ...]) -> tuple[Strike, ...]:
        """The damage once, then every save, before any of it has its consequences."""
        if not strikes or play.battle.options.resolution == "manual":
            return strikes
        weapon = strikes[0].weapon
        if weapon.hp_pool:
            return spells.overcome(play, strikes, weapon.hp_pool)
        if not (weapon.save or (weapon.area and strikes[0].odds is None)):
            return strikes
        secret = all(play[strike.target].hidden for strike in strikes)
        rolled = damage.roll_parts(play, damage.parts_of(weapon), secret=secret)
        return tuple(_thrown(play, replace(strike, rolled=rolled)) for strike in strikes)

    def resolve(self, play: Play, strike: Strike) -> int | None:
        if play.battle.options.resolution == "manual":
            return super().resolve(play, strike)
        if strike.throw is None:
            strike = _thrown(play, strike)
        thrown, weapon, target = strike.throw, strike.weapon, play[strike.target]
        hit = _lands(strike)
        critical = hit and not weapon.save and _critical(strike)
        strike, roll = replace(strike, critical=critical), (thrown and thrown.kept) or None
        play.emit(Struck(strike.attacker, strike, roll, hit, secret=target.hidden))
        play.update(target.id, awake=True)
        _spend_edges(play, strike)
        riders.note_roll(play, strike, hit=hit)
        if parts := _damage_of(play, strike, hit=hit):
            magical = sheet.is_magical(play.battle, weapon)
            damage.inflict(
                play, target.id, parts, strike.attacker, magical=magical, critical=critical
            )
        if hit:
            self.afflict(play, strike.attacker, target.id, weapon)
        return None

    def afflict(self, play: Play, source: UnitId, target: UnitId, weapon: Weapon) -> None:
        if effect := spells.landing(play, source, target, weapon):
            super().afflict(play, source, target, replace(weapon, effect=effect))

    def expected_damage(self, strike: Strike) -> float:
        mean = sum(parse_sum(part.damage).mean for part in damage.parts_of(strike.weapon))
        share = 1 if strike.chance is None else strike.chance / 100
        if strike.weapon.save and scores.save_of(strike.weapon.save).half:
            share += (1 - share) / 2
        return max(0, mean + total(strike.damage_terms)) * share if mean else 0

    def expected_harm(self, battle: Battle, strike: Strike) -> float:
        target, magical = battle.by_id[strike.target], sheet.is_magical(battle, strike.weapon)
        whole = kept = 0.0
        for part in damage.parts_of(strike.weapon):
            mean = parse_sum(part.damage).mean
            terms = damage.resistance_terms(target, part.element, magical=magical)
            whole, kept = whole + mean, kept + mean * total(terms, 100) / 100
        return self.expected_damage(strike) * (kept / whole if whole else 1)

    def worst_damage(self, strike: Strike) -> int:
        dice = [parse_sum(part.damage) for part in damage.parts_of(strike.weapon)]
        return total(strike.damage_terms) + sum(2 * each.most for each in dice)

    def routine(self, battle: Battle, unit: Unit, use: WeaponUse, weapon: Weapon) -> list[Weapon]:
        if unit.attacks == 1 or self.deed(battle, unit, use, weapon) not in ("attack", "shoot"):
            return [weapon]
        if isinstance(unit.attacks, int):
            return [weapon] * unit.attacks
        listed = [w for name in unit.attacks if (w := weapons.carried(unit, name))]
        return listed if weapon in listed else [weapon]

    def prospect(self, strike: Strike) -> list[Phrase]:
        if strike.weapon.save:
            return [Phrase("fifth.chance_to_fail", {"chance": strike.chance})]
        return super().prospect(strike)


def _strikes(weapon: Weapon) -> bool:
    """Reactions, teleports and boons are no ways to attack."""
    hostile = weapon.save or weapon.hp_pool or weapon.hit is not None or not weapon.harmless
    return bool(hostile) and weapon.action != "reaction" and not weapon.teleport


def _rolls_to_hit(aim: Aim) -> bool:
    """A friend does not duck a blessing."""
    weapon = aim.weapon
    friendly = aim.target.id == aim.attacker.id or (
        aim.battle.relation(aim.attacker, aim.target) == "ally"
    )
    return not (weapon.save or weapon.auto_hit or (weapon.harmless and friendly))


def _against_armour(aim: Aim, strike: Strike) -> Strike:
    odds, cover = edges.attack_odds(aim), _has_cover(aim)
    armour = aim.target.stat("defence") + COVER * cover
    return replace(
        strike,
        weapon=_sneaking(aim, strike.weapon, odds),
        odds=odds,
        rating=total(odds.terms),
        defence=armour,
        cover=cover,
        critical=edges.sure_critical(aim),
        chance=rolls.chance(odds, armour, naturals=True),
    )


def _against_a_save(aim: Aim, strike: Strike, save: scores.Save) -> Strike:
    cover = save.ability == "dex" and _has_cover(aim)
    magic = sheet.is_magical(aim.battle, aim.weapon)
    odds = rolls.save_odds(aim.battle, aim.target, save.ability, cover=cover, magic=magic)
    return replace(strike, odds=odds, defence=save.dc, chance=100 - rolls.chance(odds, save.dc))


def _has_cover(aim: Aim) -> bool:
    battle, origin, area = aim.battle, aim.origin, aim.weapon.area
    template = abilities.template_of(area, battle.options) if area else None
    if origin is None or template is None or template.pointed:
        return covered_from(battle, aim.attacker, aim.target)
    corner = template.shape == "circle" and battle.board.grid.diagonals
    shifts = (0, -1) if corner else (0,)
    around = [Cell(origin.x + dx, origin.y + dy) for dx in shifts for dy in shifts]
    level = min(level_of(battle, aim.target), battle.board.tier(origin))
    return covered(battle, [cell for cell in around if cell in battle.board], level, aim.target)


def _sneaking(aim: Aim, weapon: Weapon, odds: Odds) -> Weapon:
    """The weapon, with the dice of a Sneak Attack if this is one."""
    dice, turn = aim.attacker.sneak_attack, aim.battle.turn_of(aim.attacker.id)
    if not dice or aim.verb == "cast" or weapon.kind in ("unarmed", "two_handed"):
        return weapon
    if (turn and _SNEAKED in turn.marks) or odds.edge < 0 or not (odds.edge or edges.flanked(aim)):
        return weapon
    return replace(weapon, extra=(*weapon.extra, Part(damage=dice, element=weapon.element)))


def _thrown(play: Play, strike: Strike) -> Strike:
    if strike.odds is None:
        return strike
    return replace(strike, throw=rolls.throw(play, strike.odds, secret=play[strike.target].hidden))


def _lands(strike: Strike) -> bool:
    thrown = strike.throw
    if thrown is None:
        return True
    reached = rolls.passes(thrown, strike.defence or 0)
    if strike.weapon.save:
        return not reached
    return thrown.kept == rolls.DIE or (reached and thrown.kept > 1)


def _critical(strike: Strike) -> bool:
    return strike.critical or (strike.throw is not None and strike.throw.kept == rolls.DIE)


def _spend_edges(play: Play, strike: Strike) -> None:
    """An attack gives away whoever was hiding, and uses up the help that it had."""
    take_stance(play, strike.attacker, stealth=None)
    if strike.odds and "helped" in strike.odds.advantage:
        for helper in edges.helpers(play.battle.units, play[strike.attacker], play[strike.target]):
            take_stance(play, helper.id, helps=None, distracts=())


def _damage_of(play: Play, strike: Strike, *, hit: bool) -> list[Dealt]:
    weapon, target = strike.weapon, play[strike.target]
    if weapon.save:
        share = _share(target, scores.save_of(weapon.save), saved=not hit)
        parts = [replace(part, terms=share) for part in strike.rolled or ()]
        return [] if damage.NONE in share else damage.with_bonuses(strike, parts)
    if not hit:
        return []
    if strike.rolled is not None:
        return damage.with_bonuses(strike, strike.rolled)
    listed = damage.parts_of(weapon)
    parts = list(damage.roll_parts(play, listed, critical=strike.critical, secret=target.hidden))
    for place, part in enumerate(listed):
        if part.save:
            save = scores.save_of(part.save)
            saved = rolls.save(play, target.id, save.ability, save.dc, against=weapon.name)
            parts[place] = replace(parts[place], terms=_share(target, save, saved=saved))
    own = weapons.carried(play[strike.attacker], weapon.name)
    if own and len(weapon.extra) > len(own.extra):
        actions.mark(play, strike.attacker, _SNEAKED)
    return damage.with_bonuses(strike, parts)


def _share(target: Unit, save: scores.Save, *, saved: bool) -> tuple[Term, ...]:
    if save.half and save.ability == "dex" and "evasion" in target.features:
        return (damage.NONE if saved else replace(damage.HALF, name="evasion"),)
    return ((damage.HALF if save.half else damage.NONE),) if saved else ()
