"""Damage, healing and falls, and what follows from going down."""

from msgspec.structs import replace

from engine.battle import Battle
from engine.board.cell import Cell
from engine.events import Damaged, Dismounted, Downed, Fell, Healed, Noted, Placed
from engine.lengths import feet_of
from engine.movement.speed import swimming
from engine.play import Play
from engine.space import cells_of, has_room, metres_up, nearest_room, occupant, party_of
from engine.strike import Dealt, Term, total
from engine.unit import Effect, Unit, UnitId
from engine.views import mover_view


def hurt(
    play: Play,
    target: UnitId,
    figure: int,
    terms: tuple[Term, ...] = (),
    *,
    source: UnitId | None = None,
    shown: str = "",
    parts: tuple[Dealt, ...] = (),
    critical: bool = False,
) -> None:
    """Takes `figure`, after `terms`, off extra HP and then HP."""
    unit, amount = play[target], max(0, total(terms, figure))
    absorbed = min(unit.extra_hp, amount)
    hp = max(0, unit.hp - (amount - absorbed))
    play.update(target, hp=hp, extra_hp=unit.extra_hp - absorbed, awake=True)
    if absorbed and unit.effects:
        play.update(target, effects=_drained(unit.effects, absorbed))
    excess = amount - absorbed - (unit.hp - hp)
    shown = shown or str(figure)
    play.emit(Damaged(target, amount, hp, source, shown, terms, parts, excess, critical))
    if hp == 0 and not unit.down:
        go_down(play, target)


def _drained(effects: tuple[Effect, ...], absorbed: int) -> tuple[Effect, ...]:
    """Extra HP that would lapse with an effect goes before the unit's own, the oldest first."""
    left = []
    for effect in effects:
        spent = min(effect.extra_hp, absorbed)
        absorbed -= spent
        left.append(replace(effect, extra_hp=effect.extra_hp - spent))
    return tuple(left)


def heal(
    play: Play, target: UnitId, figure: int, source: UnitId | None = None, shown: str = ""
) -> None:
    unit = play[target]
    if "dead" in unit.statuses:
        play.emit(Noted(target, "past_healing"))
        return
    hp = max(unit.hp, min(unit.stat("max_hp"), unit.hp + figure))
    play.update(target, hp=hp)
    play.emit(Healed(target, hp - unit.hp, hp, source, shown))
    if unit.down and hp:
        find_footing(play, target)


def go_down(play: Play, target: UnitId) -> None:
    """A unit at 0 HP drops from the sky or the saddle, and so does whoever it carried."""
    play.emit(Downed(target))
    unit = play[target]
    play.update(target, statuses=tuple(s for s in unit.statuses if s != "running"), waited=False)
    if unit.riding is not None:
        unseat(play, target)
    elif unit.altitude and "hover" not in unit.features:
        drop_from_the_air(play, target)
    for rider in play.battle.riders(unit):
        unseat(play, rider.id)


def unseat(play: Play, rider: UnitId) -> None:
    play.update(rider, riding=None)
    if play[rider].altitude and (play[rider].down or not play[rider].can_fly):
        drop_from_the_air(play, rider)
    else:
        find_footing(play, rider)
    play.emit(Dismounted(rider, play[rider].at))


def drop_from_the_air(play: Play, target: UnitId) -> None:
    unit = play[target]
    play.update(target, altitude=0, mode="walk" if unit.mode == "fly" else unit.mode)
    fall(play, target, metres_up(play.battle, unit))


def fall(play: Play, target: UnitId, height: float) -> None:
    """Armour counts against the ground, but nothing does against the void."""
    battle, unit = play.battle, play[target]
    void = any(battle.board.terrain(cell).passage == "void" for cell in cells_of(battle, unit))
    metres = int(height)
    figure = battle.options.void_damage if void else metres * battle.options.fall_damage
    if figure and battle.rules.fall_dice and not void:
        play.emit(Fell(target, metres, feet_of(height)))
        figure = 0
    if figure:
        play.emit(Fell(target, None if void else metres))
    if figure and not unit.down:
        armour = 0 if void else max(0, unit.stat("armour"))
        hurt(play, target, figure, (Term(name="armour", value=-armour),) if armour else ())
    # The downed stay in the void, unless they would lie across someone.
    if not (void and play[target].down) or occupant(play.battle, play[target], play[target].at):
        find_footing(play, target)


def find_footing(play: Play, target: UnitId) -> None:
    """Moves a unit that has come to be where it cannot stand to the nearest place where it can.

    A hidden unit that is in the way is met, since going round it would give it away unannounced.
    """
    unit = play[target]
    if unit.riding is not None:
        return
    at = _place_for(mover_view(play.battle, unit), unit)
    while at and (other := occupant(play.battle, unit, at)) and other.hidden:
        play.reveal(target, interrupts=True)
        play.reveal(other.id)
        at = _place_for(mover_view(play.battle, play[target]), unit)
    if at and at != unit.at:
        put_party(play, play[target], at)
        play.emit(Placed(target, at))


def _place_for(view: Battle, unit: Unit) -> Cell | None:
    return unit.at if has_room(view, unit, unit.at) else nearest_room(view, unit, unit.at)


def put_party(play: Play, body: Unit, to: Cell) -> None:
    """Moves a unit with all whom it carries. Out of the water, they breathe."""
    battle, moved = play.battle, []
    for member in party_of(battle, body):
        member = member.changed(at=to, depth=min(member.depth, battle.board.depth(to)))
        dry = member.breath_held and not swimming(battle, member)
        moved.append(member.changed(breath_held=0) if dry else member)
    play.battle = battle.with_units(*moved)
