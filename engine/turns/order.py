"""Whose turn it is: starting, ending and delaying turns."""

from msgspec.structs import replace

from engine.battle import Battle, Turn
from engine.events import Delayed, Lapsed, RoundBegan, TurnBegan, TurnEnded
from engine.movement.speed import swimming
from engine.play import Play
from engine.refusal import Refusal
from engine.sighting import dormant
from engine.space import steerer
from engine.systems.registry import settle, system_of
from engine.turns import effects
from engine.turns.initiative import moved_behind, ranked, roll
from engine.turns.resuming import take_up
from engine.turns.ticks import take_ticks
from engine.unit import Unit, UnitId


def start(play: Play) -> None:
    if play.battle.started:
        raise Refusal("not_now", "already_started")
    if not play.battle.standing:
        raise Refusal("not_now", "no_units")
    battle = play.battle
    if not system_of(battle.rules).profile.fights:
        raise Refusal("not_now", "only_a_map")
    play.change(exploring=False, from_exploring=battle.exploring or battle.from_exploring)
    if progress := play.battle.suspended:
        take_up(play, progress)
    else:
        roll(play)
    proceed(play)


def takes_turns(battle: Battle, unit: Unit) -> bool:
    """A mount that is being steered moves on its rider's turn."""
    if battle.from_exploring and unit.fogged and dormant(battle, unit):
        return False
    return not unit.down and steerer(battle, unit) is None


def upcoming(battle: Battle) -> list[Unit]:
    """Who is still to go in this round, after the current unit."""
    waiting = (*(turn.unit for turn in battle.turns[1:]), *battle.queue)
    return [unit for unit in map(battle.by_id.__getitem__, waiting) if takes_turns(battle, unit)]


def next_up(battle: Battle) -> Unit | None:
    later = upcoming(battle) or [battle.by_id[unit] for unit in ranked(battle)]
    return next((unit for unit in later if takes_turns(battle, unit)), None)


def end_turn(play: Play, unit: UnitId) -> None:
    _close(play, unit)
    if not play[unit].hidden:
        for turn in play.battle.turns:
            if not takes_turns(play.battle, play[turn.unit]):
                _close(play, turn.unit)
        _lapse_secret_turns(play)
    proceed(play)


def delay(play: Play, unit: UnitId, after: UnitId) -> None:
    """The turn is put by as it stands, so taking it up again refills and ticks nothing."""
    battle = play.battle
    turn = next(turn for turn in battle.turns if turn.unit == unit)
    play.emit(Delayed(unit, after))
    play.change(
        turns=tuple(other for other in battle.turns if other is not turn),
        delayed=(*battle.delayed, replace(turn, delayed=True)),
        order=moved_behind(battle.order, unit, after),
        queue=moved_behind(battle.queue, unit, after),
    )
    proceed(play)


def select(play: Play, unit: UnitId) -> None:
    """Makes another open turn the current one."""
    turns = sorted(play.battle.turns, key=lambda turn: turn.unit != unit)
    play.change(turns=tuple(turns))


def proceed(play: Play) -> None:
    """Opens turns until the channel has someone to wait for, if anyone is left to go."""
    while able := [unit for unit in play.battle.units if takes_turns(play.battle, unit)]:
        open_turns = [play[turn.unit] for turn in play.battle.turns]
        if any(not unit.hidden for unit in open_turns):
            return
        if open_turns and all(unit.hidden for unit in able):
            return
        if not play.battle.queue:
            _begin_round(play)
        for unit in _take_from_queue(play):
            _begin(play, unit)


def fresh_turn(battle: Battle, unit: Unit) -> tuple[Unit, Turn]:
    """The unit as its next turn begins, and that turn."""
    turn = Turn(unit=unit.id, bonus=battle.options.wait_bonus if unit.waited else 0)
    rested = unit.changed(
        ap_left=system_of(battle.rules).turns.ap(unit),
        waited=False,
        statuses=tuple(status for status in unit.statuses if status != "running"),
        breath_held=unit.breath_held + 1 if swimming(battle, unit) else 0,
    )
    return rested, turn


def _lapse_secret_turns(play: Play) -> None:
    if all(play[turn.unit].hidden for turn in play.battle.turns):
        for turn in play.battle.turns:
            _lapse(play, turn.unit)


def _lapse(play: Play, unit: UnitId) -> None:
    if play[unit].hidden and takes_turns(play.battle, play[unit]):
        play.emit(Lapsed(unit))
    _close(play, unit)


def _begin_round(play: Play) -> None:
    order = ranked(play.battle)
    play.change(round=play.battle.round + 1, order=order, queue=order, delayed=())
    if system_of(play.battle.rules).turns.reacts_by_round:
        play.change(reacted=())
    play.emit(RoundBegan(play.battle.round))


def _take_from_queue(play: Play) -> list[UnitId]:
    battle = play.battle
    taken = [battle.queue[0]]
    if system_of(battle.rules).turns.by_team:
        taken = [unit for unit in battle.queue if play[unit].team == play[taken[0]].team]
    play.change(queue=tuple(unit for unit in battle.queue if unit not in taken))
    return taken


def _begin(play: Play, unit: UnitId) -> None:
    if play.battle.turn_of(unit):
        _lapse(play, unit)
    battle = play.battle
    turn = next((turn for turn in battle.delayed if turn.unit == unit), None)
    play.change(delayed=tuple(other for other in battle.delayed if other is not turn))
    if turn is None:
        system_of(battle.rules).turns.come_round(play, play[unit])
        settle(play)
    if not takes_turns(battle, play[unit]):
        take_ticks(play, unit)
        _run_down(play, unit)
        return
    if turn is None:
        rested, turn = fresh_turn(battle, play[unit])
        play.battle = play.battle.with_units(rested)
        system_of(battle.rules).turns.begin_turn(play, rested)
        take_ticks(play, unit)
        settle(play)
        if play[unit].down and any(effect.tick for effect in rested.effects):
            _run_down(play, unit)
            return
    play.change(turns=(*play.battle.turns, turn))
    play.emit(TurnBegan(unit))


def _close(play: Play, unit: UnitId) -> None:
    turn = play.battle.turn_of(unit)
    play.change(turns=tuple(other for other in play.battle.turns if other is not turn))
    play.emit(TurnEnded(unit))
    _run_down(play, unit, turn.fresh if turn else ())


def _run_down(play: Play, unit: UnitId, fresh: tuple[str, ...] = ()) -> None:
    system_of(play.battle.rules).turns.end_turn(play, play[unit])
    effects.tick(play, unit, fresh)
    settle(play)
