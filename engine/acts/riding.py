"""Mounting, clinging and getting off."""

from engine.actions import Dismount, Mount
from engine.acts.draft import Draft
from engine.bases import capture_base
from engine.battle import Battle
from engine.board.cell import Cell
from engine.combat.harm import find_footing, put_party
from engine.edges import walled_off
from engine.events import Dismounted, Mounted
from engine.play import Play
from engine.refusal import Refusal
from engine.setup import off_board
from engine.space import can_board, cells_of, distance, gap, has_room, party_of
from engine.unit import Unit


def mount(draft: Draft, action: Mount) -> None:
    battle, unit = draft.battle, draft.unit
    draft.spend("cling" if action.cling else "mount")
    if unit.riding is not None:
        raise Refusal("not_now", "carried", unit=unit, carrier=draft.other(unit.riding))
    carrier = _carrier(draft, action)
    if carrier in party_of(battle, unit) or carrier.down or carrier.riding is not None:
        raise Refusal("cannot", "cannot_ride", carrier=carrier)
    if action.cling:
        draft.within(1, carrier, distance(battle, unit, carrier))
        if walled_off(battle, unit, carrier):
            draft.uphold(Refusal("out_of_range", "walled_off", target=carrier))
    else:
        draft.uphold(_mounting_obstacle(battle, unit, carrier))

    def change(play: Play) -> None:
        if unit.hidden != carrier.hidden:
            play.clash(unit.id, carrier.id)
        put_party(play, play[unit.id], carrier.at)
        play.update(unit.id, riding=carrier.id)
        for member in party_of(play.battle, play[unit.id]):
            play.update(member.id, altitude=carrier.altitude)
        if not action.cling:
            play.update(carrier.id, facing=unit.facing)
        play.emit(Mounted(unit.id, carrier.id))

    draft.step.change = change


def _carrier(draft: Draft, action: Mount) -> Unit:
    if action.carrier is not None:
        return draft.other(action.carrier)
    battle, unit = draft.battle, draft.unit
    mounts = [other for other in battle.standing if other.seats and other.id != unit.id]
    if not mounts:
        raise Refusal("cannot", "no_mount")
    return min(mounts, key=lambda other: distance(battle, unit, other))


def _mounting_obstacle(battle: Battle, unit: Unit, carrier: Unit) -> Refusal | None:
    if carrier.seats and battle.options.mounts == "golems" and "golem" not in carrier.tags:
        return Refusal("cannot", "golems_only")
    if not can_board(battle, unit, carrier):
        return Refusal("cannot", "cannot_ride", carrier=carrier)
    if gap(battle, unit, carrier) or unit.altitude != carrier.altitude:
        return Refusal("out_of_range", "mount_elsewhere", carrier=carrier, cell=carrier.at)
    return None


def dismount(draft: Draft, action: Dismount) -> None:
    battle, unit = draft.battle, draft.unit
    if action.to is not None and action.to not in battle.board:
        raise off_board(battle, action.to)
    draft.spend("dismount")
    if unit.riding is None:
        raise Refusal("not_now", "not_riding", unit=unit)
    carrier = draft.other(unit.riding)
    if carrier.altitude and not unit.can_fly:
        raise Refusal("cannot", "land_first", carrier=carrier)
    places = landing_places(battle, unit)
    if not places:
        raise Refusal("no_room", "nowhere_to_dismount", carrier=carrier)
    to = places[0] if action.to is None else action.to
    if to not in places:
        raise Refusal("unreachable", "dismount_beside", carrier=carrier, cells=places)

    def change(play: Play) -> None:
        play.update(unit.id, riding=None)
        put_party(play, play[unit.id], to)
        find_footing(play, unit.id)
        play.emit(Dismounted(unit.id, play[unit.id].at))
        capture_base(play, unit.id)

    draft.step.change = change


def landing_places(battle: Battle, rider: Unit) -> list[Cell]:
    """The free cells beside a rider's carrier."""
    if rider.riding is None:
        return []
    board, under = battle.board, cells_of(battle, battle.by_id[rider.riding])
    afoot = rider.changed(riding=None)
    beside = {
        cell
        for part in under
        for cell in board.grid.neighbours(part)
        if cell not in under and not board.barred(part, cell)
    }
    return sorted(cell for cell in beside if has_room(battle, afoot, cell))
