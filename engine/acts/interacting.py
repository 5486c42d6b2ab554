"""Looking about, handling things and doors, and whatever the table rules on itself."""

from msgspec.structs import replace

from engine import fog, limits
from engine.actions import Do, Door, Minor, MinorVerb, Seek, Sense
from engine.acts.draft import Draft
from engine.acts.moving import movement_objection
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board
from engine.combat.effects import lift
from engine.combat.sight import sight_between
from engine.combat.weapons import carried, is_spell, ready_weapons
from engine.edges import walled_off
from engine.events import Did, DoorMoved, Sought
from engine.play import Play
from engine.refusal import Refusal
from engine.space import cells_of, distance
from engine.systems.registry import system_of
from engine.terms import Status
from engine.unit import Counter, Unit, Weapon

_POSTURES: dict[str, tuple[Status, ...]] = {
    "crouch": ("crouching",),
    "lie": ("prone",),
    "stand": (),
}
_LOW: frozenset[Status] = frozenset({"crouching", "prone", "fallen"})


def sense(draft: Draft, action: Sense) -> None:
    draft.spend("sense")
    draft.step.change = lambda play: play.emit(Did(draft.unit.id, "sense", action.text))


def do(draft: Draft, action: Do) -> None:
    if action.ap < 0:
        raise Refusal("not_understood", "negative_ap")
    draft.spend("do")
    draft.step.ap = action.ap
    draft.step.change = lambda play: play.emit(Did(draft.unit.id, "do", action.text))


def seek(draft: Draft, action: Seek) -> None:
    seeker, radius = draft.unit, draft.unit.stat("detection")
    if radius <= 0:
        draft.uphold(Refusal("cannot", "no_detection", unit=seeker))
    draft.spend("seek")

    def change(play: Play) -> None:
        battle = play.battle
        screens = [u for u in battle.standing if not u.hidden and "striker" not in seeker.tags]
        found = [
            unit
            for unit in battle.units
            if unit.hidden
            and battle.relation(seeker, unit) == "enemy"
            and distance(battle, seeker, unit) <= radius
            and sight_between(battle, seeker, unit, screens=screens).clear
        ]
        play.emit(Sought(seeker.id, len(found)))
        for unit in found:
            play.reveal(unit.id)

    draft.step.change = change


def minor(draft: Draft, action: Minor) -> None:
    unit = draft.unit
    draft.spend("bonus" if action.bonus else action.verb)
    effort = _effort_to_rise(draft) if action.verb in ("stand", "crouch") else 0
    weapon = _weapon_meant(draft, action)
    changed = [_after_minor(unit, action, weapon)]
    if action.verb == "hand_over":
        if weapon and _is_a_supply(unit, weapon):
            changed = _with_one_given(draft, _receiver(draft, action, None), weapon)
        else:
            changed.append(_receiver(draft, action, weapon))

    def change(play: Play) -> None:
        for after in changed:
            play.update(after.id, weapons=after.weapons, statuses=after.statuses)
            if action.verb == "hand_over":
                play.update(after.id, counters=after.counters)
        if action.verb in ("stand", "crouch"):
            play.update_turn(unit.id, spent=draft.turn.spent + effort)
            lift(play, unit.id, [e for e in unit.effects if effort and e.statuses == ("prone",)])
        if not changed[-1].hidden:
            play.reveal(unit.id, interrupts=True)
        play.emit(Did(unit.id, action.verb, weapon.name if weapon else action.item, action.target))

    draft.step.change = change


def _effort_to_rise(draft: Draft) -> int:
    battle, unit, turns = draft.battle, draft.unit, system_of(draft.battle.rules).turns
    if (cost := turns.cost_to_stand(battle, unit)) is None:
        draft.uphold(Refusal("cannot", "cannot_move", unit=unit))
    draft.uphold(movement_objection(draft, cost or 0, "stand"))
    return cost or 0


def _weapon_meant(draft: Draft, action: Minor) -> Weapon | None:
    """Anything that is not one of the unit's weapons is an item that the table keeps track of."""
    if not action.item:
        return _usual_weapon(draft.battle, draft.unit, action.verb)
    weapon = carried(draft.unit, action.item)
    if weapon is None and action.verb in ("equip", "sheathe"):
        raise Refusal("cannot", "no_such_weapon", unit=draft.unit, name=action.item)
    return weapon


def _usual_weapon(battle: Battle, unit: Unit, verb: MinorVerb) -> Weapon | None:
    """With none named, one puts away the weapon in hand, and draws the first that is not."""
    ready = ready_weapons(battle, unit)
    if verb == "equip":
        return next((weapon for weapon in unit.weapons if weapon not in ready), None)
    held = (weapon for weapon in ready if not is_spell(battle, weapon))
    return next(held, None) if verb in ("sheathe", "drop") else None


def _after_minor(unit: Unit, action: Minor, weapon: Weapon | None) -> Unit:
    if action.verb in _POSTURES:
        upright = (status for status in unit.statuses if status not in _LOW)
        return unit.changed(statuses=(*upright, *_POSTURES[action.verb]))
    if weapon is None or action.verb in ("take_out", "use"):
        return unit
    rest = tuple(other for other in unit.weapons if other is not weapon)
    if action.verb == "equip":
        return unit.changed(weapons=(replace(weapon, stowed=False), *rest))
    if action.verb == "sheathe":
        return unit.changed(weapons=(*rest, replace(weapon, stowed=True)))
    return unit.changed(weapons=rest)


def _is_a_supply(unit: Unit, weapon: Weapon) -> bool:
    """Potions are one ability, and a counter that no rest refills."""
    counted = [name in unit.counters and unit.counters[name].most is None for name in weapon.cost]
    return weapon.kind == "healing" and counted == [True]


def _with_one_given(draft: Draft, receiver: Unit, weapon: Weapon) -> list[Unit]:
    giver, ((name, amount),) = draft.unit, weapon.cost.items()
    if refusal := system_of(draft.battle.rules).attacks.unusable(draft.battle, giver, weapon):
        raise refusal
    if carried(receiver, weapon.name) is None:
        if len(receiver.weapons) >= limits.WEAPONS:
            raise Refusal("too_big", "hands_full", unit=receiver, limit=limits.WEAPONS)
        receiver = receiver.changed(weapons=(*receiver.weapons, weapon))
    changed = []
    for unit, more in ((giver, -amount), (receiver, amount)):
        held = unit.counters.get(name, Counter(now=0))
        counters = unit.counters | {name: replace(held, now=held.now + more)}
        changed.append(unit.changed(counters=counters))
    return changed


def _receiver(draft: Draft, action: Minor, weapon: Weapon | None) -> Unit:
    if action.target is None or action.target == draft.unit.id:
        raise Refusal("not_understood", "no_target")
    receiver = draft.other(action.target)
    draft.within(1, receiver, distance(draft.battle, draft.unit, receiver))
    if walled_off(draft.battle, draft.unit, receiver):
        draft.uphold(Refusal("out_of_range", "walled_off", target=receiver))
    if weapon is None:
        return receiver
    if len(receiver.weapons) >= limits.WEAPONS:
        raise Refusal("too_big", "hands_full", unit=receiver, limit=limits.WEAPONS)
    return receiver.changed(weapons=(*receiver.weapons, replace(weapon, stowed=True)))


def door(draft: Draft, action: Door) -> None:
    battle, unit = draft.battle, draft.unit
    draft.spend("door")
    doors = doors_near(battle, unit, opening=action.open)
    if action.at is not None:
        doors = {at: edge for at, edge in doors.items() if at == action.at}
    if not doors:
        raise Refusal("out_of_range", "no_closed_door" if action.open else "no_open_door")
    if len(doors) > 1:
        raise Refusal("not_understood", "which_door", cells=sorted(doors))
    ((at, inside),) = doors.items()
    if other := None if action.open else _in_doorway(battle, at, inside):
        raise Refusal("no_room", "occupied", cell=at, other=other)

    def change(play: Play) -> None:
        play.give_away(unit.id)
        if hidden := None if action.open else _in_doorway(play.battle, at, inside):
            play.give_away(hidden.id, interrupts=False)
            return
        board = _swung(play.battle.board, at, inside, action.open)
        play.change(board=board, fog=fog.carried_over(play.battle, board))
        play.emit(DoorMoved(unit.id, at, action.open))

    draft.step.change = change


def doors_near(battle: Battle, unit: Unit, *, opening: bool) -> dict[Cell, Cell | None]:
    """Each door's cell or, for one on an edge, the cell beyond it with the one before it."""
    board, kind = battle.board, "door" if opening else "open_door"
    doors: dict[Cell, Cell | None] = {}
    for own in cells_of(battle, unit):
        for cell in filter(board.__contains__, board.grid.neighbours(own)):
            if board.edges.get((own, cell)) == kind:
                doors[cell] = own
            elif board.terrain(cell).look == kind and not board.barred(own, cell):
                doors.setdefault(cell, None)
    return doors


def _in_doorway(battle: Battle, at: Cell, inside: Cell | None) -> Unit | None:
    doorway = {at, inside or at}
    return next((u for u in battle.units if doorway.issubset(cells_of(battle, u))), None)


def _swung(board: Board, at: Cell, inside: Cell | None, opened: bool) -> Board:
    if inside is not None:
        swung = board.with_edges({(inside, at): "open_door" if opened else "door"})
    else:
        swung = board.painted({at: "/" if opened else "+"})
    return Board(swung.layout, _swung(board.source, at, inside, opened)) if board.source else swung
