"""Melee, shots, spells and free attacks."""

from engine.actions import Attack, AttackVerb
from engine.acts.draft import Draft
from engine.acts.sweeping import Sweep, aim_of, covered, in_turn_order, sweep
from engine.acts.teleporting import teleport
from engine.battle import Battle
from engine.board.cell import Direction
from engine.combat.arcs import WEDGE, astride, facing_toward, fit_wedge, open_flanks, perched
from engine.combat.modifiers import Aim
from engine.combat.sight import Sight
from engine.combat.weapons import area_weapon, melee_weapon, rule_of
from engine.events import Faced, Swept
from engine.movement.speed import swimming
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import WeaponUse
from engine.space import body_of, distance
from engine.strike import Strike
from engine.systems.registry import system_of
from engine.unit import Unit, UnitId, Weapon


def attack(draft: Draft, action: Attack) -> None:
    battle, resolver = draft.battle, system_of(draft.battle.rules).attacks
    spot, name = action.at or action.toward, action.weapon
    if spot is not None and name is None:
        meant = area_weapon(battle, draft.unit, action.verb)
        name = meant.name if meant else None
    verb, weapon = resolver.arm(battle, draft.unit, action.verb, name)
    weapon = resolver.as_bonus(battle, draft.unit, weapon) if action.bonus else weapon
    weapon = resolver.from_slot(battle, weapon, action.slot) if action.slot else weapon
    take_up(draft, verb, weapon)
    if weapon.teleport:
        return teleport(draft, weapon, None if action.targets else action.at)
    if weapon.harmless and (action.damage or action.damage_dice):
        raise Refusal("cannot", "deals_no_damage", name=weapon.name)
    if weapon.area:
        return _strike_area(draft, action, verb, weapon)
    if spot is not None:
        raise Refusal("cannot", "no_area", unit=draft.unit, aim=spot)
    return _strike_targets(draft, action, verb, weapon)


def take_up(draft: Draft, use: WeaponUse, weapon: Weapon) -> None:
    """Not even the GM's word pays a cost."""
    resolver = system_of(draft.battle.rules).attacks
    draft.spend(resolver.deed(draft.battle, draft.unit, use, weapon))
    if refusal := resolver.unusable(draft.battle, draft.unit, weapon):
        raise refusal


def loose(play: Play, caster: UnitId, weapon: Weapon, swept: Sweep, caught: list[Unit]) -> None:
    """What an area's caster does, before anyone is touched."""
    if swept.facing != play[caster].facing:
        turn_to(play, caster, swept.facing)
    play.emit(Swept(caster, weapon.name, swept.cells, any(not unit.hidden for unit in caught)))
    system_of(play.battle.rules).attacks.use_up(play, caster, weapon)


def _strike_area(draft: Draft, action: Attack, verb: AttackVerb, weapon: Weapon) -> None:
    resolver = system_of(draft.battle.rules).attacks
    aim = aim_of(draft, weapon, action.at or action.toward, action.targets)
    swept = sweep(draft, verb, weapon, aim)
    view, actor = draft.battle, draft.unit.id  # Holding the draft would tie its step into a cycle.

    def aims_in(battle: Battle) -> list[Aim]:
        caster = astride(battle, battle.by_id[actor]).changed(facing=swept.facing)
        first = Aim(battle, caster, caster, verb, weapon, Sight())
        first = first._replace(spot=swept.range, origin=swept.origin)
        # The true map may have walls that its caster has not seen.
        same = battle.board is view.board
        cells = swept.cells if same else covered(battle, caster, weapon, aim)
        units = filter(resolver.can_be_struck, in_turn_order(battle, cells))
        aims = (first._replace(target=astride(battle, unit)) for unit in units)
        return [resolver.declared(aim, action) for aim in aims if resolver.catches(aim)]

    seen = aims_in(view)
    spread = _spread(seen) if seen else []

    def unseen(battle: Battle) -> tuple[Strike, ...]:
        aims = aims_in(battle)
        inside = {aim.target.id for aim in aims}
        return tuple(map(resolver.assess, aims + [a for a in spread if a.target.id not in inside]))

    def change(play: Play) -> None:
        play.clash(actor, *(aim.target.id for aim in seen if not aim.target.hidden))
        loose(play, actor, weapon, swept, [aim.target for aim in seen + spread])

    draft.step.strikes = tuple(map(resolver.assess, seen + spread))
    draft.step.area, draft.step.unseen, draft.step.change = swept.cells, unseen, change


def _strike_targets(draft: Draft, action: Attack, verb: AttackVerb, weapon: Weapon) -> None:
    resolver = system_of(draft.battle.rules).attacks
    boon = weapon.harmless and not weapon.save
    named = action.targets or ((draft.unit.id,) if boon else ())
    targets = targets_of(draft, named, max(weapon.targets, weapon.rays))
    for target in targets:
        if target.id == draft.unit.id and not boon:
            raise Refusal("cannot", "own_target")
        if not resolver.can_be_struck(target):
            raise Refusal("cannot", "target_down", target=target)
    aims = [resolver.declared(aim, action) for aim in _best_stand(draft, targets, verb, weapon)]
    attacker = aims[0].attacker
    turned = attacker.facing != draft.unit.facing
    aims = _each_dart(aims, action.shares, weapon)
    aims += _spread(aims)
    draft.step.strikes = tuple(map(resolver.assess, aims))
    draft.step.counters = tuple(blow for aim in aims for blow in resolver.counters(aim))

    def change(play: Play) -> None:
        play.clash(attacker.id, *(aim.target.id for aim in aims))
        if turned:
            turn_to(play, attacker.id, attacker.facing)
        resolver.use_up(play, attacker.id, weapon)

    draft.step.change = change


def _each_dart(aims: list[Aim], shares: tuple[int, ...], weapon: Weapon) -> list[Aim]:
    if not shares:
        return aims + [aims[ray % len(aims)] for ray in range(len(aims), weapon.rays)]
    if sum(shares) != weapon.rays or not all(shares):
        facts = {"name": weapon.name, "darts": weapon.rays, "count": sum(shares)}
        raise Refusal("cannot", "wrong_shares", **facts)
    return [aim for aim, darts in zip(aims, shares, strict=True) for _ in range(darts)]


def targets_of(draft: Draft, ids: tuple[UnitId, ...], allowed: int = 1) -> list[Unit]:
    targets = [draft.other(unit) for unit in dict.fromkeys(ids)]
    most = max(allowed, system_of(draft.battle.rules).attacks.most_targets(draft.unit))
    if not targets:
        raise Refusal("not_understood", "no_target")
    if len(targets) > most:
        draft.uphold(Refusal("too_many_targets", "too_many_targets", count=len(targets), most=most))
    return targets


def free_attacks(battle: Battle, enemies: list[UnitId], mover: Unit) -> tuple[Strike, ...]:
    """The blows of those whom a mover leaves. They are melee, so a perch is safe from them."""
    mover = astride(battle, mover)
    if perched(battle, mover):
        return ()
    aims = (
        Aim(battle, enemy, mover, "attack", melee_weapon(battle, enemy), Sight(), free=True)
        for enemy in (astride(battle, battle.by_id[unit]) for unit in enemies)
    )
    return tuple(map(system_of(battle.rules).attacks.assess, aims))


def wedge_obstacle(battle: Battle, caster: Unit, targets: list[Unit]) -> Refusal | None:
    if battle.options.facing and not fit_wedge(battle, caster, targets):
        return Refusal("too_many_targets", "outside_wedge", degrees=WEDGE)
    return None


def turn_to(play: Play, unit: UnitId, facing: Direction) -> None:
    """A rider turns the mount that it steers."""
    for turning in {unit, body_of(play.battle, play[unit]).id}:
        play.update(turning, facing=facing)
    play.emit(Faced(unit, facing))


def _best_stand(draft: Draft, targets: list[Unit], verb: AttackVerb, weapon: Weapon) -> list[Aim]:
    """Aims from the first facing that allows the attack, or else objects to the first facing."""
    battle, resolver = draft.battle, system_of(draft.battle.rules).attacks
    tried: list[tuple[list[Aim], Refusal]] = []
    for facing in _facings(draft, targets):
        unit = draft.unit.changed(facing=facing)
        aims = [resolver.aim(battle, unit, target, verb, weapon) for target in targets]
        refusal = next(filter(None, map(resolver.obstacle, aims)), None) or cramped(aims)
        if refusal is None:
            return aims
        tried.append((aims, refusal))
    draft.uphold(tried[0][1])
    return tried[0][0]


def _facings(draft: Draft, targets: list[Unit]) -> list[Direction]:
    """After a walk the unit turns toward its target, unless it has just chosen a facing."""
    battle, unit = draft.battle, draft.unit
    if not battle.options.facing or not draft.turns_freely:
        return [unit.facing]
    toward = [facing_toward(battle, unit, target) for target in targets]
    chosen = [unit.facing] if draft.turn.deeds[-1] == "face" else []
    between = battle.board.grid.directions if len(targets) > 1 else ()
    return list(dict.fromkeys([*chosen, *toward, unit.facing, *between]))


def cramped(aims: list[Aim]) -> Refusal | None:
    battle, attacker, _, verb, weapon, *_ = aims[0]
    options = battle.options
    if verb == "cast":
        return wedge_obstacle(battle, attacker, [aim.target for aim in aims])
    if aims[0].melee_weapon and options.facing and options.melee_room:
        needed, room = rule_of(battle, weapon).room, open_flanks(battle, attacker)
        if room < needed:
            return Refusal("no_room", "no_melee_room", needed=needed, open=room)
    return None


def _spread(aims: list[Aim]) -> list[Aim]:
    """Lightning that touches water also strikes everyone in the water around its caster."""
    first = aims[0]
    battle, caster, water = first.battle, first.attacker, first.battle.rules.water
    if water is None or first.verb != "cast" or first.weapon.element != "lightning":
        return []
    if not any(swimming(battle, unit) for unit in (caster, *(aim.target for aim in aims))):
        return []
    named = {caster.id, *(aim.target.id for aim in aims)}
    return [
        first._replace(target=other, sight=Sight())
        for other in battle.standing
        if other.id not in named
        and swimming(battle, other)
        and distance(battle, caster, other) <= water.lightning_radius
    ]
