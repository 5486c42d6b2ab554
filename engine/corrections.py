"""What a GM can change by decree. None of it refills AP, ticks an effect or skips a turn."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from engine import fog, limits
from engine.bases import capture_base
from engine.battle import Battle
from engine.board.cell import Cell
from engine.board.map import Board
from engine.board.terrain import Passage
from engine.combat.harm import find_footing, go_down, put_party, unseat
from engine.events import CrowdedOut, Joined, Placed
from engine.giving_way import spare_unit, yield_name
from engine.play import Play
from engine.refusal import Refusal
from engine.rules import Ruleset
from engine.setup import check_name, check_place, fit_to_rules
from engine.sighting import look, vanish
from engine.space import bearer_of, cells_of, fits, footing, has_room, nearest_room, party_of
from engine.systems.registry import settle
from engine.turns import initiative, order
from engine.unit import Unit, UnitId
from engine.views import placing_view, without_units

_NEAR = 5


def admit(play: Play, grown: Battle, near: Cell | None = None) -> Unit:
    """Takes in the last unit of a view that has grown by one. In a fight it rolls initiative.

    A hidden unit gives way to it, since a refusal or a detour would give that one away.
    """
    added = grown.units[-1]
    if len(play.battle.units) >= limits.UNITS:
        spare = spare_unit(play)
        if spare is None or added.player is None:
            raise Refusal("too_big", "too_many_units", limit=limits.UNITS, unseen=spare)
        play.emit(CrowdedOut(spare.id))
        remove(play, spare.id)
    if near is not None:
        crowd = grown if fog.is_in_sight(play.battle, near) else play.battle
        added = added.changed(at=nearest_room(crowd, added, near) or added.at)
    yield_name(play, added)
    if not added.hidden and fog.out_of_sight(play.battle, added):
        added = added.changed(hidden=True, fogged=True)
    before = play.battle
    check_name(before, added)
    play.change(units=(*before.units, added), next_id=grown.next_id)
    play.emit(Joined(added.id, added.at))
    move_hidden_aside(play, before)
    look(play)
    if grown.started:
        initiative.enter(play, added.id)
        order.proceed(play)
    return play[added.id]


def amend(play: Play, after: Unit) -> None:
    """Replaces a unit with an edited copy, and follows through on what the edit implies."""
    yield_name(play, after)
    before, battle = play[after.id], play.battle
    after = fit_to_rules(battle, after)
    check_name(battle, after)
    if _stance(after) != _stance(before):
        check_place(_seen_by(battle, before), after, after.at)
    if after.initiative != before.initiative:
        after = after.changed(tiebreak=())
    play.battle = battle.with_units(after.changed(hidden=before.hidden))
    if after.name != before.name:
        _credit_to(play, before.name, after.name)
    put_party(play, play[after.id], after.at)
    if _stance(after) != _stance(before):
        move_hidden_aside(play, battle)
    if after.down and not before.down:
        go_down(play, after.id)
    elif before.down and not after.down:
        find_footing(play, after.id)
    if (after.initiative, after.team) != (before.initiative, before.team):
        if battle.options.initiative == "sides":
            initiative.keep_with_side(play, before)
        initiative.rerank(play, after.id)
    if after.hidden != before.hidden:
        hide(play, after.id) if after.hidden else play.give_away(after.id, interrupts=False)
    resume(play)


def _credit_to(play: Play, was: str, name: str) -> None:
    """Effects know their source by name."""
    for unit in play.battle.units:
        effects = tuple(replace(e, source=name) if e.source == was else e for e in unit.effects)
        if effects != unit.effects:
            play.update(unit.id, effects=effects)


def _stance(unit: Unit) -> tuple[object, ...]:
    return unit.at, unit.width, unit.altitude, unit.flying


def place(play: Play, unit: UnitId, at: Cell) -> None:
    before = play.battle
    play.update(unit, riding=None)
    check_place(_seen_by(play.battle, play[unit]), play[unit], at)
    put_party(play, play[unit], at)
    if fog.out_of_sight(play.battle, play[unit]):
        vanish(play, unit)
    play.emit(Placed(unit, at))
    if not play[unit].hidden:
        move_hidden_aside(play, before)
    capture_base(play, unit)


def remove(play: Play, unit: UnitId) -> None:
    """Cancels a defence that it is a party to. If it was the current unit, the next one begins."""
    waiting, riders = play.battle.defence, play.battle.riders(play[unit])
    if waiting and unit in (waiting.strike.attacker, waiting.strike.target):
        play.change(defence=None)
    battle, gone = play.battle, play[unit]
    if battle.started and gone.down and gone.team and not gone.hidden:
        play.change(cleared=tuple(dict.fromkeys((*battle.cleared, gone.team))))
    play.change(goals=tuple(g for g in battle.goals if g.defeat != unit or g == battle.won))
    play.battle = without_units(play.battle, {unit})
    for rider in riders:
        unseat(play, rider.id)
    resume(play)


def hide(play: Play, unit: UnitId) -> None:
    """Hides a unit with whatever it rides or carries. A defence involving them is cancelled."""
    body = bearer_of(play.battle, play[unit])
    party = {member.id for member in party_of(play.battle, body)}
    for member in party:
        play.update(member, hidden=True, fogged=False)
    if waiting := play.battle.defence:
        strikes = (waiting.strike, *waiting.strikes)
        if party & {unit for strike in strikes for unit in (strike.attacker, strike.target)}:
            play.change(defence=None)
    resume(play)


def swap_initiative(play: Play, a: UnitId, b: UnitId) -> None:
    first, second = play[a], play[b]
    play.update(a, initiative=second.initiative, tiebreak=second.tiebreak)
    play.update(b, initiative=first.initiative, tiebreak=first.tiebreak)
    if play.battle.options.initiative == "sides":
        initiative.keep_with_side(play, first)
        initiative.keep_with_side(play, second)
    initiative.rerank(play, a, b)


def change_rules(play: Play, rules: Ruleset) -> None:
    before = play.battle
    play.change(rules=rules)
    _refit(play, before, before.units)
    if rules.options.initiative != before.options.initiative and before.started:
        initiative.roll_afresh(play)
    elif rules.options.initiative_order != before.options.initiative_order:
        initiative.reorder(play)
    if rules.options.fog != before.options.fog:
        resume(play)


def change_board(play: Play, board: Board) -> None:
    before = play.battle
    play.change(fog=fog.carried_over(before, board))
    play.change(board=board, bases=tuple(base for base in before.bases if base.at in board))
    play.change(goals=tuple(g for g in before.goals if g.capture is None or g.capture in board))
    for unit in before.units:
        edge = Cell(min(unit.at.x, board.width - 1), min(unit.at.y, board.height - 1))
        play.update(unit.id, at=edge, facing=fit_to_rules(play.battle, unit).facing)
    _refit(play, before, before.units)


def move_hidden_aside(play: Play, before: Battle) -> None:
    """Moves each hidden unit whose cell a visible one has taken since `before`."""
    _refit(play, before, [unit for unit in before.units if unit.hidden])


def _seen_by(battle: Battle, unit: Unit) -> Battle:
    """A visible unit keeps its place against a hidden one, which is moved afterwards."""
    return battle if unit.hidden else placing_view(battle)


def _refit(play: Play, before: Battle, units: Iterable[Unit]) -> None:
    """Moves whoever has lost their footing to the nearest place where they can stand."""
    for old in sorted(units, key=lambda unit: unit.hidden):
        unit = play[old.id]
        if unit.riding is not None:
            continue
        stays = _on_board(play.battle, unit) and unit.at == old.at
        if not stays or (has_room(before, old, old.at) and not _stands(play.battle, unit)):
            seen = _seen_by(play.battle, unit)
            at = nearest_room(seen, unit, _way_out(seen.board, unit))
            if at is None and unit.hidden and _on_board(play.battle, unit):
                continue  # It shares the cell, since a refusal would give it away.
            if at is None:
                raise Refusal("no_room", "board_full", unit=unit)
            put_party(play, unit, at)
            play.emit(Placed(unit.id, at))
        else:
            put_party(play, unit, unit.at)


def _way_out(board: Board, unit: Unit) -> Cell:
    """Where to look for room. From deep in a painted rock, ring by ring would take too long."""
    ground = _ground(board, footing(unit))
    if not len(ground):
        return unit.at
    apart = np.hypot(*(ground - unit.at).T)
    nearest = int(apart.argmin())
    return unit.at if apart[nearest] <= _NEAR else Cell(*ground[nearest].tolist())


@lru_cache(maxsize=2)
def _ground(board: Board, passages: frozenset[Passage]) -> NDArray[np.int64]:
    cells = map(board.cell, range(board.width * board.height))
    return np.array([cell for cell in cells if fits(board, (cell,), passages)], dtype=np.int64)


def _on_board(battle: Battle, unit: Unit) -> bool:
    return all(cell in battle.board for cell in cells_of(battle, unit))


def _stands(battle: Battle, unit: Unit) -> bool:
    return has_room(_seen_by(battle, unit), unit, unit.at)


def resume(play: Play) -> None:
    """Gives the turn to the next unit if a correction has left nobody with it."""
    settle(play)
    look(play)
    if play.battle.started:
        order.proceed(play)


def contested(battle: Battle) -> bool:
    """Whether two hostile sides still stand."""
    teams = {unit.team for unit in battle.standing if unit.team is not None}
    return any(not battle.allied(a, b) for a in teams for b in teams)
