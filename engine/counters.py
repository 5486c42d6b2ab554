"""Named resources such as MP, which stay between 0 and their maximum."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from engine import limits
from engine.events import Counted
from engine.play import Play
from engine.refusal import Refusal
from engine.unit import Counter, Unit, UnitId

HIT_DICE = "hit dice"
_HIT_DICE = re.compile("hit[ _]?dice|hd|ヒット・?ダイス")
_SLOT = re.compile("(?:slot|スロット) ?([1-9])|([1-9])(?:lv|レベル)スロット")


def folded(name: str) -> str:
    """Names on a sheet are alike whatever their width and letter case."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def spelling(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant."""
    wanted, names = folded(name), list(names)
    exact = next((known for known in names if folded(known) == wanted), None)
    if exact is None and (usual := standard(name)):
        return next((known for known in names if standard(known) == usual), None)
    return exact


def standard(name: str) -> str | None:
    """`slot1` or `hit dice`, for a counter that rules know under any of its spellings."""
    if level := slot_level(name):
        return f"slot{level}"
    return HIT_DICE if _HIT_DICE.fullmatch(folded(name)) else None


@lru_cache(maxsize=256)
def slot_level(name: str) -> int:
    """0 for a counter that is no spell slot."""
    found = _SLOT.fullmatch(folded(name))
    return int(found[1] or found[2]) if found else 0


def name_on(unit: Unit, name: str) -> str:
    """A counter's name as the unit's sheet spells it. One that it lacks is refused."""
    if (known := spelling(name, unit.counters)) is None:
        raise Refusal("cannot", "no_counter", unit=unit, name=name[: limits.NAME_LENGTH])
    return known


def read(unit: Unit, name: str) -> int:
    return unit.counters[name_on(unit, name)].now


def with_counter(unit: Unit, name: str, counter: Counter) -> Unit:
    """It takes the place of one of the same name."""
    counters = unit.counters | {spelling(name, unit.counters) or name: counter}
    if len(counters) > limits.COUNTERS:
        raise Refusal("too_big", "too_many_counters", unit=unit, limit=limits.COUNTERS)
    return unit.changed(counters=counters)


def put(play: Play, target: UnitId, name: str, value: int, shown: str = "") -> None:
    """`shown` is the roll that gave the figure."""
    name = name_on(play[target], name)
    counter = play[target].counters[name]
    now = max(0, min(value, limits.STAT if counter.most is None else counter.most))
    play.update(target, counters=play[target].counters | {name: replace(counter, now=now)})
    play.emit(Counted(target, name, counter.now, now, shown))


def change(play: Play, target: UnitId, name: str, amount: int, shown: str = "") -> None:
    put(play, target, name, read(play[target], name) + amount, shown)


def can_pay(unit: Unit, cost: Mapping[str, int]) -> bool:
    return all(
        spelling(name, unit.counters) and read(unit, name) >= amount
        for name, amount in cost.items()
    )


def check_cost(unit: Unit, cost: Mapping[str, int]) -> None:
    for name, amount in cost.items():
        if (left := read(unit, name)) < amount:
            name = name_on(unit, name)
            raise Refusal("cannot", "cannot_pay", unit=unit, counter=name, cost=amount, left=left)


def pay(play: Play, payer: UnitId, cost: Mapping[str, int]) -> None:
    check_cost(play[payer], cost)
    for name, amount in cost.items():
        change(play, payer, name, -amount)


def refilled(unit: Unit) -> Unit:
    """With every counter that has a maximum at it."""
    full = {name: replace(c, now=c.most) for name, c in unit.counters.items() if c.most is not None}
    return unit.changed(counters=unit.counters | full)
