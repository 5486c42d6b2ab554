"""Grapples and shoves, dragging and breaking free."""

from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.grid import bearing
from engine.combat import effects
from engine.combat.harm import fall, put_party
from engine.combat.weapons import bands_of, for_use
from engine.events import Noted, Placed
from engine.play import Play
from engine.space import centre_of, distance, has_room, nearest_room
from engine.strike import Odds
from engine.systems.fifth import rolls
from engine.systems.fifth.conditions import (
    add_statuses,
    causes,
    drop_statuses,
    grappled_by,
    immune,
    incapacitated,
    take_stance,
)
from engine.systems.fifth.sheet import sizes_above
from engine.unit import Unit, UnitId


def overpowers(play: Play, attacker: UnitId, target: UnitId, said: Odds) -> bool:
    """A tie leaves things as they were, and the incapacitated do not resist."""
    if incapacitated(play[target]):
        return True
    own = rolls.check(play, attacker, "athletics", said=said)
    won = own > rolls.check(play, target, rolls.nimblest(play[target]))
    if not won:
        play.emit(Noted(target, "fifth.holds_firm"))
    return won


def seize(play: Play, grappler: UnitId, target: UnitId) -> None:
    add_statuses(play, target, "grappled")
    take_stance(play, target, grappler=grappler)
    play.emit(Noted(grappler, "fifth.grapples", target=target))


def knock_down(play: Play, shover: UnitId, target: UnitId) -> None:
    if immune(play[target], "prone"):
        play.emit(Noted(target, "fifth.immune", {"status": "prone"}))
    else:
        add_statuses(play, target, "prone")
        play.emit(Noted(shover, "fifth.knocks_down", target=target))


def push_to(battle: Battle, shover: Unit, target: Unit) -> Cell | None:
    """The next cell away from the shover, if the target can be forced into it."""
    board = battle.board
    way = board.grid.nearest_direction(
        bearing(centre_of(battle, shover), centre_of(battle, target))
    )
    to = board.grid.step(target.at, way, 1)
    if to not in board or board.barred(target.at, to) or board.tier(to) > board.tier(target.at):
        return None
    over_void = board.terrain(to).passage == "void" and battle.options.void_damage
    return to if has_room(battle, target.changed(mode="fly") if over_void else target, to) else None


def push(play: Play, shover: UnitId, target: UnitId) -> None:
    board, start = play.battle.board, play[target].at
    if (to := push_to(play.battle, play[shover], play[target])) is None:
        play.emit(Noted(target, "fifth.holds_firm"))
        return
    put_party(play, play[target], to)
    play.emit(Noted(shover, "fifth.pushes", {"at": str(to)}, target))
    drop = board.elevation(start) - board.elevation(to)
    if not play[target].flying and (drop > 0 or board.terrain(to).passage == "void"):
        fall(play, target, max(0, drop))


def escape(play: Play, unit: UnitId, said: Odds) -> None:
    """Against an effect's DC if it has one, and else against whoever holds it."""
    held, skill = play[unit], rolls.nimblest(play[unit])
    if bond := next((effect for effect in held.effects if effect.escape is not None), None):
        if rolls.check(play, unit, skill, bond.escape, said) >= (bond.escape or 0):
            effects.lift(play, unit, [bond])
        return
    holders = causes(play.battle, held, "grappled")
    own = rolls.check(play, unit, skill, said=said)
    if not holders:
        play.emit(Noted(unit, "fifth.unknown_grappler"))
    elif own > rolls.check(play, holders[0].id, "athletics"):
        set_free(play, unit, holders[0])
    else:
        play.emit(Noted(holders[0].id, "fifth.holds_firm"))


def set_free(play: Play, unit: UnitId, grappler: Unit) -> None:
    holds = [e for e in play[unit].effects if "grappled" in e.statuses]
    effects.lift(play, unit, [effect for effect in holds if effect.source == grappler.name])
    if play[unit].stance.grappler == grappler.id:
        _let_go(play, unit)


def _let_go(play: Play, unit: UnitId) -> None:
    drop_statuses(play, unit, "grappled")
    take_stance(play, unit, grappler=None)
    play.emit(Noted(unit, "fifth.breaks_free"))


def slip_if_loose(play: Play, unit: Unit) -> None:
    """A grapple ends when the grappler is gone, incapacitated or out of reach."""
    battle, grappler = play.battle, unit.stance.grappler
    if grappler is not None and "grappled" not in unit.statuses:
        take_stance(play, unit.id, grappler=None)
    elif grappler is not None and grappler not in battle.by_id:
        _let_go(play, unit.id)
    elif "grappled" in unit.conditions:
        for holder in causes(battle, unit, "grappled"):
            if incapacitated(holder) or distance(battle, holder, unit) > _reach(battle, holder):
                set_free(play, unit.id, holder)


def _reach(battle: Battle, unit: Unit) -> int:
    return max((bands_of(battle, w)[0] for w in for_use(battle, unit, "attack")), default=1)


def burdened(battle: Battle, unit: Unit) -> bool:
    """Dragging halves its speed, unless whoever it holds is two sizes smaller."""
    return any(sizes_above(unit, held) < 2 for held in grappled_by(battle, unit))


def drag(play: Play, mover: UnitId, path: tuple[Cell, ...]) -> None:
    """Those whom it holds come along behind it."""
    for held in grappled_by(play.battle, play[mover]) if len(path) > 1 else ():
        if distance(play.battle, play[mover], held) > 1:
            to = nearest_room(play.battle, held, path[-2]) or held.at
            put_party(play, held, to)
            play.emit(Placed(held.id, to))
