"""Taking back a player's move from under the secret changes that were made after it."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import asdict, replace

from engine.battle import Battle, Turn
from engine.unit import Unit, UnitId


def with_later_changes(earlier: Battle, moved: Battle, now: Battle) -> Battle:
    """The battle before a move, with whatever has changed between that move and now."""
    kept = _changed_fields(earlier, moved, now)
    units = tuple(_unit(earlier, moved, unit) for unit in now.units)
    # A secret turn that has been played since is not owed again.
    played = {turn.unit for turn in moved.turns} - {turn.unit for turn in now.turns}
    same_round = earlier.round == now.round
    queue = _line(earlier.queue, moved.queue, now.queue, now)
    return kept.changed(
        units=units,
        order=_line(earlier.order, moved.order, now.order, now),
        queue=tuple(unit for unit in queue if not (same_round and unit in played)),
        reacted=_line(earlier.reacted, moved.reacted, now.reacted, now),
        turns=_turns(earlier.turns, moved.turns, now.turns, now),
        delayed=_turns(earlier.delayed, moved.delayed, now.delayed, now),
    )


Value = TypeVar("Value", Battle, Unit)


def _changed_fields(earlier: Value, moved: Value, now: Value) -> Value:
    then = asdict(moved)
    return replace(earlier, **{key: new for key, new in asdict(now).items() if new != then[key]})


def _unit(earlier: Battle, moved: Battle, now: Unit) -> Unit:
    if now.id not in earlier.by_id or now.id not in moved.by_id:
        return now
    return _changed_fields(earlier.by_id[now.id], moved.by_id[now.id], now)


def _line(
    earlier: Sequence[UnitId], moved: Sequence[UnitId], now: Sequence[UnitId], battle: Battle
) -> tuple[UnitId, ...]:
    """A hidden unit that has come, gone or changed places does so in the earlier line too."""
    then, since = _ahead(moved, battle), _ahead(now, battle)
    line = [u for u in earlier if u in battle.by_id and then.get(u) == since.get(u)]
    for place, unit in enumerate(now):
        if then.get(unit) != since.get(unit):
            ahead = next((other for other in reversed(now[:place]) if other in line), None)
            line.insert(0 if ahead is None else line.index(ahead) + 1, unit)
    return tuple(line)


def _ahead(line: Sequence[UnitId], battle: Battle) -> dict[UnitId, int]:
    """How many visible units stand before each hidden one."""
    places, seen = {}, 0
    for unit in filter(None, map(battle.by_id.get, line)):
        if unit.hidden:
            places[unit.id] = seen
        else:
            seen += 1
    return places


def _turns(
    earlier: Sequence[Turn], moved: Sequence[Turn], now: Sequence[Turn], battle: Battle
) -> tuple[Turn, ...]:
    then, since = ({turn.unit: turn for turn in turns} for turns in (moved, now))
    kept = (t if then.get(t.unit) == since.get(t.unit) else since.get(t.unit) for t in earlier)
    return tuple(turn for turn in kept if turn and turn.unit in battle.by_id)
